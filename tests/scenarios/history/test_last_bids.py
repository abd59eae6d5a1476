import numpy as np
import pytest

from scenarios.history.last_bids import LimitBounds, fit_motives, limit_bounds
from scenarios.history.record import open_record
from scenarios.studies.opening import open_board
from strategies.agent.market_params import AFFINITIES
from strategies.market import FITTED_MOTIVES
from strategies.strategy import Briefing


def made_up_sales(spread, wealth, former, sales=500, teams=6):
    """Plain English auctions. Each side is seen to the rung, if it came near the price; the winner only from below."""
    luck = np.random.default_rng(0)
    features = {name: np.zeros((sales, teams)) for name in (*FITTED_MOTIVES, *AFFINITIES)}
    features["wealth"], features["need"] = luck.normal(size=(2, sales, teams))
    features["former"] = np.eye(teams)[luck.integers(teams, size=sales)]
    limits = wealth * features["wealth"] + spread * (former * features["former"] + luck.normal(size=(sales, teams)))
    limits -= np.sort(limits, axis=1)[:, [-2]] + 0.01
    won, bid = limits > 0, limits > -0.6
    rung = np.floor(limits / 0.05) * 0.05
    low = np.where(won, 0, np.where(bid, rung, -np.inf))
    high = np.where(won, np.inf, np.where(bid, rung + 0.05, -0.6))
    return LimitBounds(features, luck.integers(2, size=sales).astype(float), low, high, np.zeros(sales, bool))


def test_planted_parameters_are_recovered_from_last_bids():
    market_params = fit_motives([made_up_sales(spread=0.3, wealth=0.35, former=1.2)])
    assert market_params.spread == pytest.approx((0.3, 0.3), abs=0.03)
    assert market_params.wealth == pytest.approx((0.35, 0.35), abs=0.04)
    assert market_params.former == pytest.approx(1.2, abs=0.2)
    # Need played no part, so it sinks to its floor, half of its prior.
    assert market_params.need == (0.05, 0.05)


def test_lone_bids_show_which_teams_are_keener():
    sales, teams = 400, 5
    features = {name: np.zeros((sales, teams)) for name in (*FITTED_MOTIVES, *AFFINITIES)}
    features["former"][:, 0] = 1

    def pull(buyers):
        won = np.eye(teams, dtype=bool)[buyers]
        bounds = np.where(won, 0, -np.inf), np.where(won, np.inf, 0.1)
        return fit_motives([LimitBounds(features, np.zeros(sales), *bounds, np.ones(sales, bool))]).former

    fair = np.arange(sales) % teams
    assert pull(fair) == 0.25
    assert pull(np.where(np.arange(sales) % 2, 0, fair)) > 0.8


def test_starcs_winner_is_bounded_below_and_those_who_left_early_on_both_teams():
    record = open_record("2024")
    seen, codes = limit_bounds(record, Briefing(open_board("2024"))), record.auction.codes
    # MI and DC left him near 10 crore, GT at 24.5, and KKR paid 24.75.
    (row,) = np.flatnonzero(np.isclose(seen.low[:, codes.index("GT")], np.log(2450 / 2475)))
    low, high = (dict(zip(codes, 2475 * np.exp(bound[row]), strict=True)) for bound in (seen.low, seen.high))
    assert (low["KKR"], high["KKR"]) == (2475, np.inf)
    assert 900 < low["MI"] < high["MI"] < 1100
    assert low["CSK"] == 0
