"""`reappraise` keeps each lot's price forecast, so whatever moves here comes out of the bidding."""

from dataclasses import replace

import numpy as np

from simulator.engine.room import hold
from simulator.engine.tally import Tally
from simulator.valuation.appraisal import reappraise
from strategies.market import Market
from strategies.strategy import Briefing, seat_teams


def mean_prices(briefing, players):
    tally = Tally.of(None, hold(seat_teams(briefing, Market()), range(400), 0))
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
    assert rises[:6].mean() > max(rises[6:].mean(), 0) + 0.02
