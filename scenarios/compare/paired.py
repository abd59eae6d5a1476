"""What an arm's runs are boiled down to, and differences between two arms that met the same luck."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from scipy.special import stdtrit

from simulator.engine.outcome import Outcome
from simulator.engine.state import LOT, PRICE, TEAM
from simulator.league.arrays import Floats, Ints
from simulator.league.auction import Auction
from simulator.squad.season import wins
from simulator.squad.strength import Strength

CONFIDENCE = 0.95
# Sales are summed over this many groups of runs, the same in both arms, so that memory does not grow with the runs.
GROUPS = 50


class Difference(NamedTuple):
    before: Floats
    after: Floats
    change: Floats
    low: Floats
    high: Floats

    def columns(self, stem: str, unit: str = "") -> dict[str, Floats]:
        names = ("_before", "_after", "_change", "_change_low", "_change_high")
        return {f"{stem}{name}{unit}": values for name, values in zip(names, self, strict=True)}


def paired(before: Floats, after: Floats, of_before: Floats | float = 1, of_after: Floats | float = 1) -> Difference:
    """The means of two (runs or groups, n) arrays, or their ratios to the counts `of_`, with the change's interval.

    A ratio's error is that of its linear part, which for a mean is the usual paired error.
    """
    means, errors, groups = [], [], len(before)
    with np.errstate(invalid="ignore", divide="ignore"):
        for amounts, counts in ((before, of_before), (after, of_after)):
            total = np.broadcast_to(counts, amounts.shape).sum(axis=0)
            means.append(amounts.sum(axis=0) / total)
            errors.append((amounts - means[-1] * counts) / total)
        spread = np.sqrt(((errors[1] - errors[0]) ** 2).sum(axis=0) * groups / (groups - 1))
    change = means[1] - means[0]
    margin = stdtrit(groups - 1, (1 + CONFIDENCE) / 2) * spread
    return Difference(means[0], means[1], change, change - margin, change + margin)


def season_wins(measures: Sequence[Strength], auction: Auction, outcome: Outcome) -> Floats:
    """(measures, runs, teams) expected wins."""
    return wins(np.array([measure.runs(outcome.state.squads) for measure in measures]), auction)


@dataclass(frozen=True)
class Played:
    wins: Floats  # (measures, runs, teams)
    spent: Floats  # (runs, teams) lakh
    size: Ints  # (runs, teams) players
    buys: Ints  # (n,) each distinct (lot × teams + team) × GROUPS + group, in order
    times: Floats  # (n,) how often it happened
    paid: Floats  # (n,) lakh in all

    @classmethod
    def of(cls, measures: Sequence[Strength], auction: Auction, outcome: Outcome) -> Played:
        sales, purses = outcome.sales.astype(np.int64), np.array([team.purse_lakh for team in auction.teams], float)
        buys = (sales[:, LOT] * len(purses) + sales[:, TEAM]) * GROUPS + outcome.sale_runs % GROUPS
        summed = _summed(buys, np.ones(len(buys)), sales[:, PRICE])
        return cls(season_wins(measures, auction, outcome), purses - outcome.state.purse, outcome.state.size, *summed)

    @classmethod
    def join(cls, parts: Sequence[Played]) -> Played:
        def joined(name: str, axis: int = 0) -> Any:
            return np.concatenate([getattr(part, name) for part in parts], axis=axis)

        summed = _summed(joined("buys"), joined("times"), joined("paid"))
        return cls(joined("wins", axis=1), joined("spent"), joined("size"), *summed)

    @property
    def group_runs(self) -> Floats:
        """(groups, 1) how many runs each has."""
        return np.bincount(np.arange(len(self.spent)) % GROUPS)[:, None].astype(float)

    def by_lot(self, amounts: Floats, lots: Ints) -> Floats:
        """(groups, lots) sums of `times` or `paid`."""
        return self._by(self.buys // GROUPS // self.spent.shape[1], amounts, lots)

    def by_buy(self, amounts: Floats, lots: Ints, teams: Ints) -> Floats:
        """(groups, n) the same for n pairs of a lot and its buyer."""
        return self._by(self.buys // GROUPS, amounts, lots * self.spent.shape[1] + teams)

    def chances(self, lots: int) -> Floats:
        """(lots, teams) that each side buys him."""
        runs, teams = self.spent.shape
        return np.asarray(np.bincount(self.buys // GROUPS, self.times, lots * teams).reshape(lots, teams) / runs)

    def _by(self, marks: Ints, amounts: Floats, wanted: Ints) -> Floats:
        column = np.full(max(marks.max(initial=0), wanted.max(initial=0)) + 1, len(wanted))
        column[wanted] = np.arange(len(wanted))
        groups, width = len(self.group_runs), len(wanted) + 1
        sums = np.bincount(self.buys % GROUPS * width + column[marks], amounts, groups * width)
        return sums.reshape(groups, width)[:, :-1].astype(float)


def _summed(buys: Ints, times: Floats, paid: Floats | Ints) -> tuple[Ints, Floats, Floats]:
    distinct, place = np.unique(buys, return_inverse=True)
    return distinct, np.bincount(place, times).astype(float), np.bincount(place, paid).astype(float)
