"""What every built-in strategy must do. A new one is tested here without being named."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from scenarios.studies.forecast import log_table
from simulator.engine.room import run_auction
from simulator.league.auction import Team
from simulator.valuation.appraisal import reappraise
from strategies.catalogue import built_in
from strategies.strategy import Briefing, seat_teams
from tests.made_up_auctions import assert_legal, sales_by_run

# Every so-manyth lot of 2025, the purses, and rules.
ODD = {
    "nobody listed": (slice(0), [900, 900], {}),
    "one lot": (slice(1), [900, 900], {}),
    "one team": (slice(0, None, 12), [5000], {}),
    "eighteen teams": (slice(0, None, 9), [1500] * 18, {"squad_min": 2, "squad_max": 3, "called_in_full": 0}),
    "no overseas places": (slice(0, None, 9), [3000] * 2, {"overseas_max": 0, "recall_rounds": 0}),
    "purses too small": (slice(0, None, 12), [0, 29, 100], {"squad_min": 5}),
}


@cache
def odd(eve, case):
    lots, purses, rules = ODD[case]
    auction = eve.board.auction
    teams = tuple(Team(code, purse, 1) for code, purse in zip([*auction.codes, *"ABCDEFGH"], purses, strict=False))
    changed = replace(auction, lots=auction.lots[lots], teams=teams, held=(), rules=replace(auction.rules, **rules))
    return Briefing(reappraise(eve.board, changed))


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("case", ODD)
@pytest.mark.parametrize("name", built_in())
def test_it_survives_an_odd_auction_and_logs_the_run_that_it_played(eve, name, case):
    briefing = odd(eve, case)
    auction_setup = seat_teams(briefing, built_in()[name]())
    outcome, log = run_auction(auction_setup, range(20), 3), log_table(auction_setup, 17, 3)
    assert_legal(briefing.board.auction, outcome)
    sold = log[log["event"] == "sold"]
    auction = briefing.board.auction
    played = [
        (auction.lots[lot].list_no, auction.codes[team], price) for lot, team, price, _ in sales_by_run(outcome)[16]
    ]
    assert list(zip(sold["list_no"], sold["team"], sold["price_lakh"], strict=True)) == played


@pytest.mark.parametrize("name", built_in())
def test_it_nominates_and_bids_when_the_accelerated_round_is_the_only_one(eve, name):
    auction = odd(eve, "no overseas places").board.auction
    rules = replace(auction.rules, called_in_full=0, squad_min=0, overseas_max=8)
    briefing = Briefing(reappraise(eve.board, replace(auction, rules=rules)))
    assert np.min(run_auction(seat_teams(briefing, built_in()[name]()), range(5), 0).state.size) >= 3
