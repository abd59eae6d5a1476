import numpy as np
import pytest
from scipy import stats

from scenarios.compare.paired import paired


def test_the_interval_of_a_mean_is_the_paired_t_interval():
    before, noise = np.random.default_rng(0).normal(size=(2, 12))
    after = before + 0.3 + 0.1 * noise
    found = paired(before, after)
    assert (found.low, found.high) == pytest.approx(stats.ttest_rel(after, before).confidence_interval())


def test_the_interval_of_a_ratio_holds_the_truth_nineteen_times_in_twenty():
    random = np.random.default_rng(1)
    sold = random.binomial(40, [[[0.5]], [[0.7]]], size=(2, 50, 2000))
    paid = random.normal(sold * np.array([200, 230])[:, None, None], 80 * np.sqrt(sold))
    found = paired(paid[0], paid[1], sold[0], sold[1])
    assert np.mean((found.low < 30) & (found.high > 30)) == pytest.approx(0.95, abs=0.015)
