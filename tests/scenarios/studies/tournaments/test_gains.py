import numpy as np
import pytest
from scipy import stats

from scenarios.studies.tournaments.gains import Gain, intervals, summary


def gain(wins, hindsight=None, surprise=None):
    wins = np.array(wins, float)
    return Gain(wins, wins * 0 if hindsight is None else np.array(hindsight, float), surprise, 0.5, 100)


def test_the_expected_interval_is_that_of_a_paired_t_test():
    mine, theirs = np.random.default_rng(0).normal(7, 1, (2, 30))
    row = intervals([gain(mine).over(gain(theirs))])
    assert (row["wins_gain_low"], row["wins_gain_high"]) == pytest.approx(
        tuple(stats.ttest_rel(mine, theirs).confidence_interval())
    )
    assert np.isnan(row["hindsight_gain"])


def test_seats_that_share_their_draws_do_not_narrow_the_interval():
    one = gain([1, 2, 6])
    assert intervals([one + one, one]) == pytest.approx(intervals([one]), nan_ok=True)


@pytest.mark.parametrize("runs", [2, 2000])
def test_hindsight_is_clustered_by_auction_however_many_runs(runs):
    seasons = [gain([0] * runs, [mean] * runs, np.zeros(1)) for mean in (2.4, 0.0, 0.6, -0.2, -0.1)]
    row = intervals([*seasons, gain([0] * runs)])
    # Mean 0.54, standard deviation 1.0854, and t(4) = 2.7764.
    assert (row["hindsight_gain"], row["hindsight_gain_high"]) == pytest.approx((0.54, 1.8877), abs=1e-3)


def test_one_auction_takes_its_error_from_the_players_seasons():
    row = intervals([gain([0] * 5000, [1] * 5000, np.array([0.3, -0.4]))])
    assert row["hindsight_gain_high"] == pytest.approx(1 + 1.96 * 0.5, abs=1e-3)


def test_the_worst_tenth_is_each_seats_own():
    runs = np.arange(20.0)
    seats = gain(runs).over(gain([1])) + gain(runs[::-1]).over(gain([2]))
    assert summary([seats])["worst_tenth_gain"] == pytest.approx((-0.5 - 1.5) / 2)
