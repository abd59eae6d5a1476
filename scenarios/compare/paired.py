"""The paired t interval for the difference between two cases played on common random numbers."""

from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit

from simulator.league.arrays import Floats

CONFIDENCE = 0.95


class Difference(NamedTuple):
    """Two means, the change from one to the other, and the ends of its confidence interval."""

    before: Floats
    after: Floats
    change: Floats
    low: Floats
    high: Floats

    def columns(self, stem: str, unit: str = "") -> dict[str, Floats]:
        names = ("_before", "_after", "_change", "_change_low", "_change_high")
        return {f"{stem}{name}{unit}": values for name, values in zip(names, self, strict=True)}

    def interval(self, name: str) -> dict[str, float]:
        """A single change and its interval, as the cells `name`, `name_low` and `name_high`."""
        return dict(zip(interval_columns(name), map(float, (self.change, self.low, self.high)), strict=True))


def interval_columns(name: str) -> tuple[str, str, str]:
    return name, f"{name}_low", f"{name}_high"


def paired(
    before: Floats,
    after: Floats,
    counts_before: Floats | float = 1,
    counts_after: Floats | float = 1,
    *,
    extra_variance: float = 0,
) -> Difference:
    """The change in the mean of two (observations, ...) arrays whose rows are pairs. One pair gives no interval.

    With counts, each figure is a ratio of sums, such as lakh per sale, and its error comes from the delta method.
    `extra_variance` is variance of the change that the observations do not show.
    """
    means, residuals, pairs = [], [], len(before)
    with np.errstate(invalid="ignore", divide="ignore"):
        for amounts, counts in ((before, counts_before), (after, counts_after)):
            total = np.broadcast_to(counts, amounts.shape).sum(axis=0)
            means.append(amounts.sum(axis=0) / total)
            residuals.append((amounts - means[-1] * counts) / total)
        variance = ((residuals[1] - residuals[0]) ** 2).sum(axis=0) * pairs / (pairs - 1)
    change = means[1] - means[0]
    margin = stdtrit(pairs - 1, (1 + CONFIDENCE) / 2) * np.sqrt(variance + extra_variance)
    return Difference(means[0], means[1], change, change - margin, change + margin)
