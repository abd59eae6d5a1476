"""Gains in wins, kept run by run so that any two can be paired, and their confidence intervals."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from scenarios.compare.paired import interval_columns, paired
from simulator.league.arrays import Floats

EXPECTED, HINDSIGHT = interval_columns("wins_gain"), interval_columns("hindsight_gain")
_WORST_SHARE = 0.1
_MEANS = ("worst_tenth_gain", "p_playoffs", "p_playoffs_gain", "left_lakh")


@dataclass(frozen=True)
class Gain:
    """Figures summed over some `seats` of one auction. Wins and odds are NaN for a seat that cannot field a side."""

    wins: Floats  # (runs,) expected wins
    hindsight: Floats  # (runs,) wins in the season that followed; meaningless if `surprise` is None
    surprise: Floats | None  # (players,) wins in hindsight due to each player's beating or missing his forecast
    p_playoffs: float
    left_lakh: float
    p_playoffs_gain: float = 0
    worst_tenth_gain: float = 0
    seats: int = 1
    has_baseline: bool = True  # whether what it was measured against fields a side

    def over(self, other: Gain) -> Gain:
        """What it gains, run for run, on another way of bidding in the same seats."""
        wins = self.wins - other.wins
        return replace(
            self,
            wins=wins,
            hindsight=self.hindsight - other.hindsight,
            surprise=None if self.surprise is None or other.surprise is None else self.surprise - other.surprise,
            p_playoffs_gain=self.p_playoffs - other.p_playoffs,
            worst_tenth_gain=float(np.sort(wins)[: max(1, round(len(wins) * _WORST_SHARE))].mean()),
            has_baseline=self.has_baseline and other.has_baseline and not np.isnan(other.p_playoffs),
        )

    def __add__(self, other: Gain) -> Gain:
        """A seat with no baseline is left out, so that it does not blank the figures of the rest."""
        if self.has_baseline != other.has_baseline:
            return self if self.has_baseline else other
        names = ("wins", "hindsight", "seats", *_MEANS, *(() if self.surprise is None else ("surprise",)))
        return replace(self, **{name: getattr(self, name) + getattr(other, name) for name in names})


def intervals(gains: Sequence[Gain]) -> dict[str, float]:
    """The average seat's gains with their intervals, from one `Gain` for each auction. Auctions count equally.

    Auctions, and the seats of copycats, share their random draws, so an observation is one run's mean over them.
    """
    gains = _with_baseline(gains)
    by_run = np.mean([gain.wins / gain.seats for gain in gains], axis=0)
    return {**_interval("wins_gain", by_run), **_hindsight_interval(gains)}


def summary(gains: Sequence[Gain]) -> dict[str, float]:
    """`intervals`, and the other figures of the average seat."""
    means = {name: float(np.mean([getattr(g, name) / g.seats for g in _with_baseline(gains)])) for name in _MEANS}
    return {**intervals(gains), **means}


def _with_baseline(gains: Sequence[Gain]) -> Sequence[Gain]:
    return [gain for gain in gains if gain.has_baseline] or gains


def _hindsight_interval(gains: Sequence[Gain]) -> dict[str, float]:
    """Every run is scored on the same real season, so the error is clustered: each auction is one observation.

    With one auction, the error is instead that of its players' seasons, each taken as independent.
    """
    known = [(gain.hindsight / gain.seats, gain.surprise / gain.seats) for gain in gains if gain.surprise is not None]
    if len(known) != 1:
        return _interval("hindsight_gain", np.array([by_run.mean() for by_run, _ in known]))
    by_run, surprise = known[0]
    return _interval("hindsight_gain", by_run, float((surprise**2).sum()))


def _interval(name: str, gains: Floats, extra_variance: float = 0) -> dict[str, float]:
    return paired(np.zeros_like(gains), gains, extra_variance=extra_variance).interval(name)
