from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from scenarios.history.record import open_record
from scenarios.history.takeover import take_over, winners_margin
from scenarios.studies.opening import open_board
from simulator.engine.room import run_auction
from simulator.records.roster import find_player
from strategies.agent.market_params import interpolate, market_params_before, price_level
from strategies.bid_sheet import BidSheet, SheetLine
from strategies.strategy import Briefing


@cache
def day():
    return open_record("2022"), Briefing(open_board("2022"))


def outbid(name, lakh, toughness=1, team="PBKS", runs=400):
    """The team's only bid of the day, made as that lot comes up."""
    record, briefing = day()
    lot = find_player(record.auction, name)
    sheet = BidSheet((SheetLine(name, lakh),), fill=False)
    auction_setup = take_over(record, replace(briefing, progress=record.before(lot)), {team: sheet}, toughness)
    return lot, run_auction(auction_setup, range(runs), 0).state


def won(name, lakh, toughness=1):
    lot, state = outbid(name, lakh, toughness)
    return (state.owner[:, lot] == day()[0].auction.codes.index("PBKS")).mean()


def test_one_step_over_the_real_price_seldom_buys_him():
    # KKR paid 12.25 crore.
    assert won("Shreyas Iyer", 1200) == 0
    assert won("Shreyas Iyer", 1250) < 0.25
    assert won("Shreyas Iyer", 2500) > 0.8


def test_the_chance_of_outlasting_the_winner_is_exponential_in_the_log_of_the_bid():
    record, briefing = day()
    margin = winners_margin(briefing)[find_player(record.auction, "Shreyas Iyer")]
    for toughness in (1, 2):
        expected = 1 - (1225 / 1612.5) ** (1 / (toughness * margin))
        assert won("Shreyas Iyer", 1600, toughness) == pytest.approx(expected, abs=0.07)


def test_the_margin_is_the_gap_between_the_two_keenest_of_ten():
    briefing = day()[1]
    spread = interpolate(market_params_before(briefing.board.auction.date).spread, price_level(briefing.board))
    # The top two of ten standard normal draws have means 1.539 and 1.001.
    np.testing.assert_allclose(winners_margin(briefing) / spread, 0.538, atol=0.04)


def test_a_rival_that_loses_its_dearest_buy_spends_the_money_on_others():
    lot, state = outbid("Shreyas Iyer", 4000, runs=100)
    kkr = day()[0].auction.codes.index("KKR")
    assert (state.owner[:, lot] != kkr).mean() > 0.9
    assert state.purse[:, kkr].mean() < 0.25 * 1225
