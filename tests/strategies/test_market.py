"""`reappraise` keeps each lot's price forecast, so whatever moves here comes out of the bidding."""

from dataclasses import replace

import numpy as np
import pytest

from scenarios.studies.opening import open_board
from simulator.engine.room import run_auction
from simulator.engine.tally import Tally
from simulator.league.players import Position
from simulator.valuation.appraisal import reappraise
from simulator.valuation.interfaces import PriceForecast
from strategies.market import Market
from strategies.strategy import Briefing, seat_teams


def mean_prices(briefing, players, runs=400):
    tally = Tally.from_outcome(run_auction(seat_teams(briefing, Market()), range(runs), 0))
    lots = [briefing.board.auction.index_of[player.key] for player in players]
    return tally.per_run(tally.price)[lots] * tally.runs / tally.sold[lots]


def rise(eve, players, **changes):
    changed = Briefing(reappraise(eve.board, replace(eve.board.auction, **changes)))
    return mean_prices(changed, players) / mean_prices(eve, players) - 1


def dearest(eve, count, wanted=lambda player: True):
    ranked = np.argsort(-eve.board.prices.p_sold * eve.board.prices.mean)
    return [player for lot in ranked if wanted(player := eve.board.auction.players[lot])][:count]


def test_more_money_in_the_room_raises_prices(eve):
    teams = tuple(replace(team, purse_lakh=team.purse_lakh * 13 // 10) for team in eve.board.auction.teams)
    rises = rise(eve, dearest(eve, 40), teams=teams)
    assert rises.min() > 0.05
    assert 0.15 < rises.mean() < 0.45


def test_fewer_good_keepers_raises_the_price_of_the_rest_more_than_that_of_others(eve):
    keepers = dearest(eve, 12, lambda player: player.role == "keeper")
    others = dearest(eve, 30, lambda player: player.role == "bowler")
    rises = rise(
        eve, keepers[6:] + others, lots=tuple(x for x in eve.board.auction.lots if x.player not in keepers[:6])
    )
    assert rises[:6].mean() > max(rises[6:].mean(), 0) + 0.1


def test_five_times_the_teams_and_players_does_not_make_the_stars_dearer(eve):
    def copies(entries, **fields):
        return tuple(
            replace(entry, **{name: renamed(getattr(entry, name), copy) for name, renamed in fields.items()})
            for entry in entries
            for copy in range(5)
        )

    def code(team, copy):
        return team and team + "'" * copy

    def twin(player, copy):
        return replace(player, key=code(player.key, copy))

    auction, stars = eve.board.auction, dearest(eve, 20)
    large = replace(
        auction,
        teams=copies(auction.teams, code=code),
        lots=copies(auction.lots, player=twin, previous_team=code, rtm_team=code),
        held=copies(auction.held, player=twin, team=code),
    )
    prices = PriceForecast(eve.board.prices.p_sold.repeat(5), eve.board.prices.quantiles.repeat(5, axis=0))
    board = replace(reappraise(eve.board, large), prices=prices)
    # They come a little cheaper, since a star's former side is one bidder in fifty.
    assert 0.88 < mean_prices(Briefing(board), stars, 40).sum() / mean_prices(eve, stars).sum() < 1.02


@pytest.mark.parametrize("year", ["2023", "2024"])
def test_the_room_leaves_the_money_that_the_forecast_does(year):
    board = open_board(year)
    tally = Tally.from_outcome(run_auction(seat_teams(Briefing(board), Market()), range(200), 0))
    assert tally.per_run(tally.price).sum() == pytest.approx(board.prices.p_sold @ board.prices.mean, rel=0.03)


@pytest.mark.parametrize("year", ["2025", "2026"])
def test_no_team_ends_without_a_spinner(year):
    board = open_board(year)
    squads = run_auction(seat_teams(Briefing(board), Market()), range(200), 0).state.squads
    spins = np.append(board.players["position"] == Position.SPIN, False)
    assert spins[squads].any(axis=2).all()
