"""The price model's kernel and censored regressions. Together they take less time than importing scikit-learn."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, logit

from simulator.league.arrays import Flags, Floats
from simulator.valuation.interfaces import PRICE_LEVELS
from simulator.valuation.regression import solve_ridge

# These were chosen by leave-one-auction-out cross-validation on the auctions to 2024.
_ODDS_PENALTY, _ODDS_SMOOTH, _LANDMARKS = 150.0, 0.4, 200
_KERNEL_LINEAR, _KERNEL_SMOOTH = 0.4, 1.5


def _gaussian_kernel(left: Floats, right: Floats) -> Floats:
    """(left, right): a Gaussian kernel on the mean squared difference."""
    dot = left @ right.T / left.shape[1]
    return np.asarray(np.exp(dot - (left**2).mean(axis=1)[:, None] / 2 - (right**2).mean(axis=1) / 2))


@dataclass(frozen=True)
class KernelModel:
    """A linear function of a row, plus Gaussian radial basis functions centred on the `landmarks`."""

    constant: float
    slopes: Floats
    landmarks: Floats
    coefficients: Floats

    def __call__(self, rows: Floats) -> Floats:
        parts = np.array_split(rows, len(rows) // 2000 + 1)  # a very long list needs no more memory than a short one
        smooth = np.concatenate([_gaussian_kernel(part, self.landmarks) @ self.coefficients for part in parts])
        return np.asarray(self.constant + rows @ self.slopes + smooth)


def fit_odds(rows: Floats, events: Flags) -> KernelModel:
    """Fits the log odds of the first of the nested `events` (rows, events), by ridge logistic regression.

    The kernel uses the Nyström approximation. The events share their slopes, so sales above the base price also inform
    who sells.
    """
    landmarks = rows[:: len(rows) // _LANDMARKS + 1].copy()  # laid out as it is when read from the cache
    values, vectors = np.linalg.eigh(_gaussian_kernel(landmarks, landmarks))
    whiten = vectors * np.sqrt(_ODDS_SMOOTH * _ODDS_PENALTY / (values.clip(0) + 1e-6))
    design = np.column_stack([rows, _gaussian_kernel(rows, landmarks) @ whiten])
    slopes, intercepts = solve_ridge(design, events, np.ones(len(rows)), (_ODDS_PENALTY, 1e-2), logistic_steps=6)
    columns = rows.shape[1]
    return KernelModel(intercepts[0], slopes[:columns], landmarks, whiten @ slopes[columns:])


def fit_level(rows: Floats, target: Floats, weights: Floats) -> tuple[KernelModel, Floats]:
    """Fits kernel ridge regression, and returns it with each row's leave-one-out estimate."""
    linear = _KERNEL_LINEAR / rows.shape[1]
    kernel = 1 + linear * rows @ rows.T + _KERNEL_SMOOTH * _gaussian_kernel(rows, rows)
    inverse = np.linalg.inv(kernel + np.diag(1 / weights))
    dual = inverse @ target
    return KernelModel(dual.sum(), linear * dual @ rows, rows, _KERNEL_SMOOTH * dual), target - dual / np.diag(inverse)


@dataclass(frozen=True)
class CensoredRegression:
    """A left-censored (Tobit) regression with logistic errors, whose centre and log scale are both linear."""

    centre: Floats
    log_scale: Floats

    @classmethod
    def fit(cls, design: Floats, observed: Floats, censored: Flags, weights: Floats) -> CensoredRegression:
        """`design` starts with a constant and a point estimate; the slopes on its other columns are shrunk."""
        width = design.shape[1]
        ridge = np.concatenate([[0.01, 0.01], np.full(width - 2, 0.3), [0.01], np.full(width - 1, 2.0)])

        def cost(slopes: Floats) -> tuple[float, Floats]:
            log_scale = design @ slopes[width:]
            gap = (observed - design @ slopes[:width]) * np.exp(-log_scale)
            below = np.logaddexp(0, -gap)
            loss = np.where(censored, below, log_scale + gap + 2 * below)
            residual = weights * np.where(censored, -expit(-gap), 1 - 2 * expit(-gap))
            gradient = [-(residual * np.exp(-log_scale)) @ design, (weights * ~censored - residual * gap) @ design]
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
