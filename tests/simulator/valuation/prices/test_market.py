from dataclasses import replace
from datetime import date

import numpy as np
import pytest

from simulator.league.players import Role
from simulator.records.auctions import open_auction
from simulator.records.past import before
from simulator.valuation.prices.features import price_features
from simulator.valuation.prices.market import MarketPrices
from simulator.valuation.prices.totals import share_spent


def forecast(auction):
    return MarketPrices().forecast(auction, before(auction.date, auction.rules.gender))


def with_players(auction, change):
    return replace(auction, lots=tuple(replace(lot, player=change(lot.player)) for lot in auction.lots))


@pytest.mark.parametrize("year", ["2022", "2023"])
def test_expected_sales_and_spend_follow_the_shares_of_earlier_auctions(year):
    auction = open_auction(year)
    prices, inputs = forecast(auction), price_features(auction, before(auction.date))
    filled, spent = inputs.training_set.markets["filled"].median(), share_spent(inputs, auction.season)
    assert prices.p_sold.sum() == pytest.approx(filled * inputs.market.slots, rel=1e-4)
    assert prices.p_sold @ prices.mean == pytest.approx(spent * inputs.market.purse_lakh, rel=1e-4)


def test_a_later_past_shows_nothing_of_the_auction_or_after_it():
    auction = open_auction("2023")
    later = MarketPrices().forecast(auction, before(date(2026, 6, 1)))
    np.testing.assert_array_equal(later.quantiles, forecast(auction).quantiles)
    assert price_features(auction, before(auction.date)).training_set.outcomes["season"].max() == 2022


def test_an_id_with_no_earlier_match_tells_nothing():
    auction = open_auction("2022")
    played = set(before(auction.date).appearances["player"])
    stripped = with_players(auction, lambda p: p if p.cricsheet_id in played else replace(p, cricsheet_id=None))
    assert stripped != auction
    np.testing.assert_array_equal(forecast(stripped).p_sold, forecast(auction).p_sold)
    np.testing.assert_array_equal(forecast(stripped).quantiles, forecast(auction).quantiles)


def test_ten_times_the_money_gives_ten_times_the_prices(game):
    small, large = forecast(game()), forecast(game(purse=50_000, bases=(200, 500, 1000, 2000)))
    np.testing.assert_allclose(large.quantiles, 10 * small.quantiles, rtol=1e-4)
    np.testing.assert_allclose(large.p_sold, small.p_sold, rtol=1e-4)


def test_ten_times_the_list_and_teams_gives_the_same_prices(game):
    small, large = forecast(game(lots=64)), forecast(game(lots=640, teams=40))
    np.testing.assert_allclose(large.mean[:64], small.mean, rtol=1e-3)


def test_more_money_in_the_purses_raises_prices():
    auction = open_auction("2024")
    richer = replace(auction, teams=tuple(replace(team, purse_lakh=team.purse_lakh + 1000) for team in auction.teams))
    assert np.mean(forecast(richer).mean > forecast(auction).mean) > 0.95


def test_teams_without_keepers_make_keepers_dearer():
    auction = open_auction("2024")
    held = [
        replace(each, player=replace(each.player, role=Role.BATTER)) if each.player.role is Role.KEEPER else each
        for each in auction.held
    ]
    keepers = np.array([lot.player.role is Role.KEEPER for lot in auction.lots])
    assert forecast(replace(auction, held=tuple(held))).mean[keepers].sum() > forecast(auction).mean[keepers].sum()


@pytest.mark.parametrize("on", [date(2007, 1, 1), date(2018, 1, 27), date(2023, 12, 19)])
def test_a_game_among_friends_spends_its_money_on_those_who_ask_most(game, on):
    auction = game(on=on)
    prices, base = forecast(auction), np.array([lot.base_price_lakh for lot in auction.lots])
    assert 36 < prices.p_sold.sum() <= 44
    assert 0.85 * 20_000 < prices.p_sold @ prices.mean <= 20_000
    assert prices.mean[base == 200].min() > prices.mean[base == 20].max()
    assert (prices.quantiles >= base[:, None]).all()
    assert (np.diff(prices.quantiles) >= 0).all()
    assert prices.quantiles.max() <= 5000


def test_poor_teams_buy_only_what_they_can_pay_for(game):
    auction = game(purse=150)
    prices = forecast(auction)
    assert prices.p_sold @ prices.mean == pytest.approx(600, rel=0.02)
    assert not prices.p_sold[[lot.base_price_lakh > 150 for lot in auction.lots]].any()
    assert not forecast(game(purse=0)).p_sold.any()


def test_the_order_is_used_on_an_official_list_but_not_by_alphabet():
    auction = open_auction("2024")
    by_name = replace(auction, lots=tuple(sorted(auction.lots, key=lambda lot: lot.player.name)))
    assert "list_rank" in price_features(auction, before(auction.date)).informative
    assert "list_rank" not in price_features(by_name, before(auction.date)).informative


def test_a_womens_auction_is_priced_from_the_womens_record(game):
    auction = game(purse=1200, squad=12, bases=(30,))
    rows = before(auction.date, "female").appearances
    star = rows.loc[rows["name"] == "NR Sciver-Brunt", "player"].iloc[0]
    auction = with_players(auction, lambda p: replace(p, cricsheet_id=star) if p.key == "p58" else p)
    assert forecast(replace(auction, rules=replace(auction.rules, gender="female"))).mean.argmax() == 58
