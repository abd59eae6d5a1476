"""The one regression that the ratings use. It is a few lines of NumPy, since scikit-learn takes longer to import
than all of them take to fit."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from simulator.league.arrays import Floats

_NEWTON_STEPS = 8


@dataclass(frozen=True)
class LinearModel:
    """A fitted linear predictor of named columns; a logistic one gives chances."""

    columns: tuple[str, ...]
    slopes: Floats
    intercept: float
    logistic: bool = False

    def __call__(self, rows: pd.DataFrame) -> Floats:
        # Summed row by row, so that a player's figure does not depend on who else is on the list.
        score = (rows[list(self.columns)].to_numpy(float) * self.slopes).sum(axis=1) + self.intercept
        return np.asarray(1 / (1 + np.exp(-score)) if self.logistic else score)


def fit_ridge(
    rows: pd.DataFrame, target: Floats, weight: Floats, penalty: float, *, logistic: bool = False
) -> LinearModel:
    """Ridge regression on standardised columns. `penalty` is the weight of evidence that halves a slope."""
    x = rows.to_numpy(float)
    mean = np.average(x, axis=0, weights=weight)
    spread = np.sqrt(np.average((x - mean) ** 2, axis=0, weights=weight))
    spread[spread < 1e-9] = np.inf
    design = np.column_stack([(x - mean) / spread, np.ones(len(x))])
    ridge = np.diag([*[penalty] * x.shape[1], 1e-6])
    slopes = np.zeros(design.shape[1])
    for _ in range(_NEWTON_STEPS if logistic else 1):
        fitted = 1 / (1 + np.exp(-design @ slopes)) if logistic else design @ slopes
        curve = weight * fitted * (1 - fitted) if logistic else weight
        gradient = design.T @ (weight * (target - fitted)) - ridge @ slopes
        slopes += np.linalg.solve((design.T * curve) @ design + ridge, gradient)
    raw = slopes[:-1] / spread
    return LinearModel(tuple(rows.columns), raw, float(slopes[-1] - raw @ mean), logistic)
