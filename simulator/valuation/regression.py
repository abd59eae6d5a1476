"""Standardisation, ridge regression and ridge logistic regression, shared by all the default models.

They are written in NumPy because importing scikit-learn takes longer than all of a rating's or a price model's fits.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from simulator.league.arrays import Flags, Floats

# Standard scores are clipped to this, so that no forecast extrapolates far beyond the training data.
_MAX_SCORE = 4.0


@dataclass(frozen=True)
class Standardiser:
    """Converts columns to standard scores, times `emphasis`. A missing value, or a constant column, scores 0."""

    mean: Floats
    spread: Floats
    emphasis: Floats | float = 1.0

    @classmethod
    def fit(cls, rows: Floats, weight: Floats | float = 1.0) -> Self:
        """Takes each column's weighted mean and standard deviation. A constant column's `spread` is infinite."""
        known = np.isfinite(rows)
        weights = (known.T * weight).T
        total = np.maximum(weights.sum(axis=0), 1e-300)
        mean = (np.where(known, rows, 0) * weights).sum(axis=0) / total
        spread = np.sqrt((np.where(known, rows - mean, 0) ** 2 * weights).sum(axis=0) / total)
        return cls(mean, np.where(spread > 1e-9, spread, np.inf))

    def __call__(self, rows: Floats) -> Floats:
        scores = np.nan_to_num((rows - self.mean) / self.spread).clip(-_MAX_SCORE, _MAX_SCORE)
        return np.asarray(scores * self.emphasis)


@dataclass(frozen=True)
class LinearModel:
    """A fitted linear model of named columns. A logistic one returns probabilities."""

    columns: tuple[str, ...]
    slopes: Floats
    intercept: float
    logistic: bool = False

    def __call__(self, rows: pd.DataFrame) -> Floats:
        # A matrix product's rounding would make a player's figure depend on who else is on the list.
        score = (rows[list(self.columns)].to_numpy(float) * self.slopes).sum(axis=1) + self.intercept
        return np.asarray(1 / (1 + np.exp(-score)) if self.logistic else score)


def solve_ridge(
    design: Floats, targets: Floats | Flags, weight: Floats, penalties: tuple[float, float], logistic_steps: int = 0
) -> tuple[Floats, Floats]:
    """Returns the slopes that all `targets` (rows, targets) share, and an intercept for each, by Newton's method.

    `penalties` are the ridge penalties of a slope and of an intercept. The model is linear, which takes one step, or
    logistic if a number of `logistic_steps` is given.
    """
    width = design.shape[1]
    ridge = np.repeat(penalties, [width, targets.shape[1]])
    fitted = np.zeros(len(ridge))
    for _ in range(logistic_steps or 1):
        score = (design @ fitted[:width])[:, None] + fitted[width:]
        mean = 1 / (1 + np.exp(-score)) if logistic_steps else score
        variance = weight[:, None] * (mean * (1 - mean) if logistic_steps else np.ones_like(mean))
        residual = weight[:, None] * (targets - mean)
        weighted, cross = design * np.sqrt(variance.sum(axis=1))[:, None], design.T @ variance
        hessian = np.block([[weighted.T @ weighted, cross], [cross.T, np.diag(variance.sum(axis=0))]])
        gradient = np.append(design.T @ residual.sum(axis=1), residual.sum(axis=0))
        fitted += np.linalg.solve(hessian + np.diag(ridge), gradient - ridge * fitted)
    return fitted[:width], fitted[width:]


def fit_ridge(
    rows: pd.DataFrame, target: Floats, weight: Floats, penalty: float, *, logistic: bool = False
) -> LinearModel:
    """Fits a weighted ridge regression on standardised columns. `penalty` is in the units of `weight`."""
    x = rows.to_numpy(float)
    scale = Standardiser.fit(x, weight)
    design = (x - scale.mean) / scale.spread
    slopes, (intercept,) = solve_ridge(design, target[:, None], weight, (penalty, 1e-6), 8 if logistic else 0)
    slopes = slopes / scale.spread
    return LinearModel(tuple(rows.columns), slopes, float(intercept - slopes @ scale.mean), logistic)
