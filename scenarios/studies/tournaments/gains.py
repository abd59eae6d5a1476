"""Gains in wins, kept run by run so that any two can be paired, and the intervals around them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace

import numpy as np

from simulator.league.arrays import Floats, Ints

_LEVEL = 0.975
_WORST_SHARE = 0.1


@dataclass(frozen=True)
class Gain:
    """Sums over some `seats` of one auction. `wins` and `hindsight` are (runs,).

    `luck` is (players,): the wins in hindsight that are owed to each player's season. It is None, and `hindsight`
    means nothing, where the season is not known.
    """

    wins: Floats
    hindsight: Floats
    luck: Floats | None
    playoffs: float
    left_lakh: float
    playoffs_gain: float = 0
    worst_tenth: float = 0
    seats: int = 1
    has_baseline: bool = True

    @classmethod
    def of(cls, wins: Floats, hindsight: Floats, playoffs: Floats, left_lakh: Ints, luck: Floats | None) -> Gain:
        """One seat's figures, over nothing."""
        return cls(wins, hindsight, luck, float(playoffs.mean()), float(left_lakh.mean()))

    def over(self, other: Gain) -> Gain:
        """What it gains on another way of filling the same seats, run for run."""
        wins = self.wins - other.wins
        return replace(
            self,
            wins=wins,
            hindsight=self.hindsight - other.hindsight,
            luck=None if self.luck is None or other.luck is None else self.luck - other.luck,
            playoffs_gain=self.playoffs - other.playoffs,
            worst_tenth=float(np.sort(wins)[: max(1, round(len(wins) * _WORST_SHARE))].mean()),
        )

    def __add__(self, other: Gain) -> Gain:
        if self.has_baseline != other.has_baseline:
            return self if self.has_baseline else other
        pairs = ((getattr(self, field.name), getattr(other, field.name)) for field in fields(self))
        total = Gain(*(None if mine is None else mine + theirs for mine, theirs in pairs))  # type: ignore[arg-type]
        return replace(total, has_baseline=self.has_baseline)


def paired(gains: Sequence[Gain], wins: str = "wins_gain", hindsight: str = "hindsight_gain") -> dict[str, float]:
    """The mean gains of a seat, with 95% intervals, from one `Gain` for each auction. Auctions count equally.

    Auctions, and the seats of copycats, share their luck, so the error is that of each run's mean over them.
    """
    gains = _with_baseline(gains)
    by_run = np.mean([gain.wins / gain.seats for gain in gains], axis=0)
    return {**_interval(wins, by_run), **_in_hindsight(hindsight, gains)}


def summary(gains: Sequence[Gain]) -> dict[str, float]:
    """`paired`, and the other figures of the average seat."""
    names = {
        "worst_tenth_gain": "worst_tenth",
        "p_playoffs": "playoffs",
        "p_playoffs_gain": "playoffs_gain",
        "left_lakh": "left_lakh",
    }
    gains = _with_baseline(gains)
    means = {column: float(np.mean([getattr(g, name) / g.seats for g in gains])) for column, name in names.items()}
    return {**paired(gains), **means}


def _with_baseline(gains: Sequence[Gain]) -> Sequence[Gain]:
    return [gain for gain in gains if gain.has_baseline] or gains


def _in_hindsight(name: str, gains: Sequence[Gain]) -> dict[str, float]:
    """More runs do not make a season less lucky, so each auction is one observation.

    One auction alone has no spread. Its error is then that of its players' seasons, each taken as independent.
    """
    known = [(gain.hindsight / gain.seats, gain.luck / gain.seats) for gain in gains if gain.luck is not None]
    if len(known) != 1:
        return _interval(name, np.array([by_run.mean() for by_run, _ in known]))
    by_run, luck = known[0]
    return _interval(name, by_run, float((luck**2).sum()))


def _interval(name: str, sample: Floats, variance: float = 0) -> dict[str, float]:
    """Student's interval for the mean of `sample`, with any further `variance` of that mean."""
    from scipy.special import stdtrit

    mean, half, size = float(sample.mean()) if len(sample) else np.nan, np.nan, len(sample)
    if size > 1:
        half = float(stdtrit(size - 1, _LEVEL) * np.sqrt(sample.var(ddof=1) / size + variance))
    return {name: mean, f"{name}_low": mean - half, f"{name}_high": mean + half}
