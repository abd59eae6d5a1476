"""The small fits behind a price forecast. They take milliseconds, where importing scikit-learn takes seconds."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, logit

from simulator.league.arrays import Flags, Floats
from simulator.valuation.interfaces import PRICE_LEVELS

# Standard scores beyond this are cut back, so that nothing is forecast from far outside what has been seen.
_FARTHEST = 4.0


def standardised(train: Floats, *others: Floats) -> list[Floats]:
    """`train` and `others` in standard scores of `train`. A blank is the mean; a column that never varies is 0."""
    known = np.isfinite(train)
    count = np.maximum(known.sum(axis=0), 1)
    mean = np.where(known, train, 0).sum(axis=0) / count
    spread = np.sqrt((np.where(known, train - mean, 0) ** 2).sum(axis=0) / count)
    scale = np.where(spread > 1e-9, spread, np.inf)
    return [np.nan_to_num((rows - mean) / scale).clip(-_FARTHEST, _FARTHEST) for rows in (train, *others)]


def log_odds(train: Floats, happened: Flags, new: Floats, penalty: float) -> Floats:
    """(new,) from a ridge logistic regression, fitted by Newton's method."""
    design = np.column_stack([train, np.ones(len(train))])
    ridge = np.append(np.full(train.shape[1], penalty), 1e-3)
    slopes = np.zeros(design.shape[1])
    for _ in range(8):
        chance = expit(design @ slopes)
        curvature = (design.T * (chance * (1 - chance))) @ design + np.diag(ridge)
        slopes += np.linalg.solve(curvature, design.T @ (happened - chance) - ridge * slopes)
    return np.asarray(new @ slopes[:-1] + slopes[-1])


def _kernel(left: Floats, right: Floats) -> Floats:
    """A constant, a linear part, and a smooth part that lets like players be priced alike."""
    dot = left @ right.T / left.shape[1]
    return np.asarray(1 + dot + np.exp(dot - (left**2).mean(axis=1)[:, None] / 2 - (right**2).mean(axis=1) / 2))


def kernel_ridge(train: Floats, target: Floats, weights: Floats, new: Floats) -> tuple[Floats, Floats]:
    """The estimate for each training row from all the others, and for each new row."""
    inverse = np.linalg.inv(_kernel(train, train) + np.diag(1 / weights))
    dual = inverse @ target
    parts = [_kernel(part, train) @ dual for part in np.array_split(new, len(new) // 2000 + 1)]
    return target - dual / np.diag(inverse), np.concatenate(parts)


@dataclass(frozen=True)
class Censored:
    """A logistic distribution with linear centre and log scale, fitted where low values show only as a floor."""

    centre: Floats
    log_scale: Floats

    @classmethod
    def fit(cls, design: Floats, seen: Floats, at_floor: Flags, weights: Floats) -> "Censored":
        """`design` starts with a constant and a point estimate; the slopes on its other columns are shrunk."""
        width = design.shape[1]
        ridge = np.concatenate([[0.01, 0.01], np.ones(width - 2), [0.01], np.full(width - 1, 10.0)])

        def cost(slopes: Floats) -> tuple[float, Floats]:
            log_scale = design @ slopes[width:]
            gap = (seen - design @ slopes[:width]) * np.exp(-log_scale)
            below = np.logaddexp(0, -gap)
            loss = np.where(at_floor, below, log_scale + gap + 2 * below)
            pull = weights * np.where(at_floor, -expit(-gap), 1 - 2 * expit(-gap))
            gradient = [-(pull * np.exp(-log_scale)) @ design, (weights * ~at_floor - pull * gap) @ design]
            return float(weights @ loss + ridge @ slopes**2), np.concatenate(gradient) + 2 * ridge * slopes

        best = minimize(cost, np.zeros(2 * width), jac=True, method="BFGS").x
        return cls(best[:width], best[width:])

    def quantiles(self, design: Floats) -> Floats:
        """(rows, PRICE_LEVELS), before any floor."""
        return np.asarray(
            (design @ self.centre)[:, None] + np.exp(design @ self.log_scale)[:, None] * logit(PRICE_LEVELS)
        )
