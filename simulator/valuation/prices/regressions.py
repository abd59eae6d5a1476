"""The small fits behind a price forecast. Together they take less time than importing scikit-learn does."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, logit

from simulator.league.arrays import Flags, Floats
from simulator.valuation.interfaces import PRICE_LEVELS

# Standard scores beyond this are cut back, so that nothing is forecast from far outside what has been seen.
_FARTHEST = 4.0
# The rest were chosen on the auctions to 2024, leaving out one at a time.
_ODDS_PENALTY, _ODDS_SMOOTH, _LANDMARKS = 150.0, 0.4, 200
_KERNEL_LINEAR, _KERNEL_SMOOTH = 0.4, 1.5


@dataclass(frozen=True)
class Standardiser:
    """Standard scores, times `emphasis`. A blank is the mean, and a column that never varied is 0."""

    mean: Floats
    spread: Floats
    emphasis: Floats | float = 1.0

    @classmethod
    def fit(cls, rows: Floats) -> Standardiser:
        known = np.isfinite(rows)
        count = np.maximum(known.sum(axis=0), 1)
        mean = np.where(known, rows, 0).sum(axis=0) / count
        spread = np.sqrt((np.where(known, rows - mean, 0) ** 2).sum(axis=0) / count)
        return cls(mean, np.where(spread > 1e-9, spread, np.inf))

    def __call__(self, rows: Floats) -> Floats:
        scores = np.nan_to_num((rows - self.mean) / self.spread).clip(-_FARTHEST, _FARTHEST)
        return np.asarray(scores * self.emphasis)


def _likeness(left: Floats, right: Floats) -> Floats:
    """(left, right): a Gaussian kernel on the mean squared difference."""
    dot = left @ right.T / left.shape[1]
    return np.asarray(np.exp(dot - (left**2).mean(axis=1)[:, None] / 2 - (right**2).mean(axis=1) / 2))


@dataclass(frozen=True)
class KernelModel:
    """A linear function of a row, plus bumps around some `landmarks` so that like players are treated alike."""

    constant: float
    slopes: Floats
    landmarks: Floats
    heights: Floats

    def __call__(self, rows: Floats) -> Floats:
        parts = np.array_split(rows, len(rows) // 2000 + 1)  # a very long list needs no more memory than a short one
        bumps = np.concatenate([_likeness(part, self.landmarks) @ self.heights for part in parts])
        return np.asarray(self.constant + rows @ self.slopes + bumps)


def fit_odds(rows: Floats, steps: Flags) -> KernelModel:
    """The log odds of the first of some nested outcomes, `steps` (rows, outcomes), by ridge logistic regression.

    The outcomes share their slopes, so that a bidding war also teaches who sells.
    """
    landmarks = rows[:: len(rows) // _LANDMARKS + 1]
    values, vectors = np.linalg.eigh(_likeness(landmarks, landmarks))
    whiten = vectors * np.sqrt(_ODDS_SMOOTH * _ODDS_PENALTY / (values.clip(0) + 1e-6))
    design = np.column_stack([rows, _likeness(rows, landmarks) @ whiten])
    width = design.shape[1]
    ridge = np.append(np.full(width, _ODDS_PENALTY), np.full(steps.shape[1], 1e-2))
    fitted = np.zeros(len(ridge))
    for _ in range(6):  # Newton's method
        chance = expit((design @ fitted[:width])[:, None] + fitted[width:])
        miss, doubt = steps - chance, chance * (1 - chance)
        weighted, cross = design * np.sqrt(doubt.sum(axis=1))[:, None], design.T @ doubt
        curvature = np.block([[weighted.T @ weighted, cross], [cross.T, np.diag(doubt.sum(axis=0))]])
        gradient = np.append(design.T @ miss.sum(axis=1), miss.sum(axis=0))
        fitted += np.linalg.solve(curvature + np.diag(ridge), gradient - ridge * fitted)
    columns = rows.shape[1]
    return KernelModel(fitted[width], fitted[:columns], landmarks, whiten @ fitted[columns:width])


def fit_level(rows: Floats, target: Floats, weights: Floats) -> tuple[KernelModel, Floats]:
    """Kernel ridge regression, and its estimate of each row from all the others."""
    linear = _KERNEL_LINEAR / rows.shape[1]
    kernel = 1 + linear * rows @ rows.T + _KERNEL_SMOOTH * _likeness(rows, rows)
    inverse = np.linalg.inv(kernel + np.diag(1 / weights))
    dual = inverse @ target
    return KernelModel(dual.sum(), linear * dual @ rows, rows, _KERNEL_SMOOTH * dual), target - dual / np.diag(inverse)


@dataclass(frozen=True)
class CensoredRegression:
    """A logistic distribution with linear centre and log scale, fitted where low values show only as a floor."""

    centre: Floats
    log_scale: Floats

    @classmethod
    def fit(cls, design: Floats, seen: Floats, at_floor: Flags, weights: Floats) -> CensoredRegression:
        """`design` starts with a constant and a point estimate; the slopes on its other columns are shrunk."""
        width = design.shape[1]
        ridge = np.concatenate([[0.01, 0.01], np.full(width - 2, 0.3), [0.01], np.full(width - 1, 2.0)])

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

    def odds_above(self, design: Floats, floor: Floats) -> Floats:
        """(rows,) the log odds of a value above its `floor`."""
        return np.asarray((design @ self.centre - floor) * np.exp(-design @ self.log_scale))

    def quantiles(self, design: Floats) -> Floats:
        """(rows, PRICE_LEVELS), before any floor."""
        centre, scale = design @ self.centre, np.exp(design @ self.log_scale)
        return np.asarray(centre[:, None] + scale[:, None] * logit(PRICE_LEVELS))
