import numpy as np
import pytest
from scipy.special import expit

from simulator.valuation.prices.regressions import CensoredRegression, fit_level, fit_odds
from simulator.valuation.regression import Standardiser


def test_a_blank_is_the_mean_and_a_constant_column_is_ignored():
    scale = Standardiser.fit(np.array([[1.0, 5, np.nan], [3, 5, np.nan], [np.nan, 5, np.nan]]))
    assert scale(np.array([[3, 9, 1], [np.nan, 5, 2], [99, 5, 3]])).tolist() == [[1, 0, 0], [0, 0, 0], [4, 0, 0]]


def test_each_held_out_estimate_is_that_of_a_fit_without_the_row():
    rng = np.random.default_rng(0)
    rows, target, weights = rng.normal(size=(12, 3)), rng.normal(size=12), rng.uniform(0.5, 1, 12)
    refitted = [fit_level(*(np.delete(each, n, 0) for each in (rows, target, weights)))[0](rows)[n] for n in range(12)]
    np.testing.assert_allclose(fit_level(rows, target, weights)[1], refitted)


def test_the_odds_of_the_first_of_two_nested_outcomes_are_recovered():
    rng = np.random.default_rng(0)
    rows = rng.normal(size=(8000, 2))
    odds = rows[:, 0] - 1
    keenness = odds + rng.logistic(size=len(rows))
    fitted = fit_odds(rows, np.column_stack([keenness > 0, keenness > 1]))
    assert np.abs(expit(fitted(rows)) - expit(odds)).mean() < 0.02


def test_a_distribution_is_recovered_though_half_of_it_lies_under_the_floor():
    rng = np.random.default_rng(0)
    design = np.column_stack([np.ones(5000), rng.normal(size=5000)])
    value = 1 + 2 * design[:, 1] + 0.5 * rng.logistic(size=5000)
    fitted = CensoredRegression.fit(design, np.maximum(value, 1), value <= 1, np.ones(5000))
    assert fitted.centre == pytest.approx([1, 2], abs=0.08)
    assert fitted.log_scale == pytest.approx([np.log(0.5), 0], abs=0.08)
    # A centre of 3 lies four scales above the floor.
    assert fitted.odds_above(np.array([[1.0, 1.0]]), np.ones(1)) == pytest.approx([4], abs=0.3)
