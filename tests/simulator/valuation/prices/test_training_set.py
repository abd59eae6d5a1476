from datetime import date

import numpy as np
import pytest

from simulator.records.auctions import open_auction
from simulator.records.past import before
from simulator.valuation.prices.features import price_features
from simulator.valuation.prices.form_features import FormFeatures
from simulator.valuation.prices.market_size import market_size_of
from simulator.valuation.prices.training_set import price_training_set

WPL = ("wpl-2023", "wpl-2026")


def test_the_2024_auction_had_77_slots_and_30_of_them_overseas():
    market = market_size_of(open_auction("2024"))
    assert (market.purse_lakh, market.richest_lakh, market.slots, market.overseas_slots) == (26295, 3815, 77, 30)


def test_an_earlier_lot_is_learned_as_it_looked_before_its_own_auction():
    auction = open_auction("2022")
    training_set, then = (
        price_training_set(before(date(2023, 12, 19))),
        price_features(auction, before(auction.date)).lots,
    )
    learned = training_set.features[training_set.outcomes["season"] == 2022]
    np.testing.assert_allclose(learned[then.columns], then, atol=1e-9)


def test_kohlis_973_runs_of_2016_count_only_once_he_has_made_them():
    past = before(date(2018, 1, 27))
    kohli = [past.appearances.loc[past.appearances["name"] == "V Kohli", "player"].iloc[0]]
    start, end = (FormFeatures(past).totals(kohli, date(2016, month, 1))["bat_runs_career"][0, 0] for month in (4, 6))
    assert end - start == 973


def test_last_pay_is_in_the_money_of_its_own_auction():
    auction = open_auction("2024")
    lots = price_features(auction, before(auction.date)).lots
    brook = [lot.player.name for lot in auction.lots].index("Harry Brook")
    assert lots["last_pay"][brook] ** 2 == pytest.approx(1325 / (20650 / 87))  # 13.25 crore in 2023


def test_the_wpl_learns_from_both_leagues_and_knows_only_its_own_pay():
    first, later = (price_features(auction, before(auction.date, "female")) for auction in map(open_auction, WPL))
    ipl = price_training_set(before(date(2025, 11, 27)).known_to(open_auction("wpl-2026")))
    assert later.training_set.outcomes["sold"].sum() == ipl.outcomes["sold"].sum() + 87
    assert not first.lots["last_fee"].any()
    # Deepti Sharma cost 260 lakh in 2023, when there were 6,000 lakh for 90 slots.
    deepti = open_auction("wpl-2026").index_of["deepti-sharma"]
    assert later.lots["last_fee"][deepti] == pytest.approx(np.sqrt(260 / (6000 / 90)))
