"""Each strategy that people argue about does what its name says, against the market in the same seat."""

from functools import cache

import numpy as np

from scenarios.studies.opening import open_board
from simulator.engine.room import run_auction
from simulator.engine.state import LOT, PRICE, TEAM
from strategies.catalogue import strategy_from
from strategies.strategy import Briefing, seat_teams

RUNS, SEAT = 100, "RCB"


@cache
def briefing():
    return Briefing(open_board("2022"))


@cache
def buys(name, ours=True):
    auction_setup = seat_teams(briefing(), strategy_from("market"), {SEAT: strategy_from(name)})
    sales = run_auction(auction_setup, range(RUNS), 0).sales
    return sales[(sales[:, TEAM] == briefing().board.auction.codes.index(SEAT)) == ours]


def share_of_spend(name, chosen):
    sales = buys(name)
    return sales[chosen(sales), PRICE].sum() / sales[:, PRICE].sum()


def test_stars_first_spends_most_on_the_dearest_and_balanced_least():
    stars, market, balanced = (
        share_of_spend(name, lambda sales: sales[:, PRICE] >= 800) for name in ("stars-first", "market", "balanced")
    )
    assert stars > market
    assert balanced < market - 0.1


def test_a_bargain_hunter_gets_more_runs_for_a_crore():
    values = briefing().strength.values
    hunter, market = (values[buys(n)[:, LOT]].sum() / buys(n)[:, PRICE].sum() for n in ("bargain-hunter", "market"))
    assert hunter > 1.2 * market


def test_waiting_moves_the_spending_to_the_late_sets():
    late, market = (share_of_spend(name, lambda sales: sales[:, LOT] >= 45) for name in ("late-sets", "market"))
    assert late > market + 0.05


def test_buying_back_brings_home_more_of_last_years_side():
    former = np.array([lot.previous_team == SEAT for lot in briefing().board.auction.lots])
    back, balanced = (former[buys(name)[:, LOT]].sum() / RUNS for name in ("buy-back", "balanced"))
    assert back > balanced + 1.5


def test_bidding_up_makes_rivals_pay_more_for_the_first_sets():
    def paid(name):
        sales = buys(name, ours=False)
        return sales[sales[:, LOT] < 10, PRICE].mean()

    assert paid("bid-up:risk=0.5") > paid("bid-up:risk=0.02")
