from dataclasses import replace

import numpy as np
import pytest

from scenarios.studies.opening import open_board
from scenarios.studies.planning.advice import Adviser, WalkAway
from scenarios.studies.planning.playout import net_wins_at
from scenarios.studies.planning.reasons import reason
from simulator.engine.batches import Effort
from simulator.engine.room import run_auction
from simulator.league.results import Progress, Sale
from simulator.records.roster import find_player
from simulator.squad.brief import Brief
from simulator.valuation.scouting import Report, apply_scouting
from strategies.bid_sheet import BidSheet, SheetLine
from strategies.market import Market
from strategies.optimizer import Optimizer
from strategies.strategy import Briefing, seat_teams

SMALL = Effort(60)


@pytest.fixture(scope="module")
def board():
    return open_board("2025")


@pytest.fixture(scope="module")
def at_start(board):
    return Adviser(Briefing(board), "CSK", effort=Effort(200))


@pytest.fixture(scope="module")
def rahul(board):
    return find_player(board.auction, "KL Rahul")


def adviser(board, *sales, on_block=None, **brief):
    key = [player.key for player in board.auction.players]
    made = tuple(Sale(key[lot], team, lakh) for lot, team, lakh in sales)
    progress = Progress(made, on_block=None if on_block is None else key[on_block])
    return Adviser(Briefing(board, progress, {"CSK": Brief(**brief)}), "CSK", effort=SMALL)


def test_under_the_played_price_he_is_a_gain_and_over_it_a_loss_on_another_seed(at_start, rahul):
    price = at_start.played(rahul, Effort(150))
    assert price.low_lakh < price.lakh < price.high_lakh
    prices = [None, round(0.75 * price.lakh), round(1.25 * price.lakh)]
    lost, under, over = net_wins_at(at_start.seat, rahul, prices, Effort(200, seed=7)).mean(axis=1)
    assert over < lost < under


def test_acting_on_a_price_that_is_not_played_out_costs_under_a_tenth_of_a_win(at_start, rahul):
    """At a true walk-away price, buying him and losing him give the same wins.

    So the gap between them is the most that a team can lose by trusting the price. A plan gives its wins to one
    decimal, and the gap should be too small to show there.
    """
    price = at_start.quick(rahul).lakh
    lost, bought = net_wins_at(at_start.seat, rahul, [None, price], Effort(400, seed=7)).mean(axis=1)
    assert bought == pytest.approx(lost, abs=0.1)
    assert price % 25 == 0  # bids above 5 crore rise by 25 lakh


def test_the_chance_of_winning_is_how_often_that_limit_wins(board, rahul):
    advice = adviser(board, on_block=rahul)
    limit = int(advice.room.cost_at(0.5)[rahul])
    setup = seat_teams(
        advice.seat.briefing, advice.seat.field, {"CSK": BidSheet((SheetLine("KL Rahul", limit),), False)}
    )
    won = run_auction(setup, range(SMALL.runs), SMALL.seed).state.owner[:, rahul] == advice.seat.index
    assert advice.room.p_win(rahul, limit) == pytest.approx(won.mean(), abs=0.05)
    assert (advice.room.p_win(rahul, 0), advice.room.p_win(rahul, 12000)) == (0, 1)


def test_a_rival_can_pay_its_purse_less_the_slots_that_it_must_fill(at_start, rahul):
    rivals = {rival.team: rival for rival in at_start.room.rivals(rahul, 9)}
    assert (rivals["LSG"].most_lakh, rivals["LSG"].has_card) == (6900 - 12 * 30, True)
    assert "CSK" not in rivals


def test_a_keeper_is_worth_less_to_a_team_that_bought_a_keeper_than_to_one_that_bought_a_bowler(board, rahul):
    """The purse, the open slots and the players left are the same in both cases, so only the need differs."""
    pant, bowler = (find_player(board.auction, name) for name in ("Rishabh Pant", "Arshdeep Singh"))
    with_keeper = adviser(board, (rahul, "CSK", 2000), (bowler, "RCB", 2000))
    with_bowler = adviser(board, (rahul, "RCB", 2000), (bowler, "CSK", 2000))
    assert with_keeper.quick(pant).lakh < with_bowler.quick(pant).lakh


def test_a_player_who_is_sold_has_no_price(board, rahul):
    after = adviser(board, (rahul, "CSK", 2000))
    assert (after.played(rahul).lakh, reason(after, rahul, after.quick(rahul))) == (0, "Sold to CSK.")


@pytest.mark.parametrize(("key", "lakh"), [("max_price", 800), ("price_caps", 600), ("exclude", 0)])
def test_every_kind_of_price_obeys_the_brief(board, rahul, key, lakh):
    advice = adviser(board, **{key: {"max_price": 810, "price_caps": {rahul: 610}, "exclude": (rahul,)}[key]})
    assert [advice.quick(rahul).lakh, advice.played(rahul, SMALL).lakh] == [lakh] * 2


@pytest.mark.parametrize("key", ["lock", "captain"])
def test_losing_a_player_whom_the_brief_demands_does_not_stop_the_advice(board, rahul, key):
    advice = adviser(board, (rahul, "DC", 1400), **{key: (rahul,)})
    assert advice.quick(find_player(board.auction, "Rishabh Pant")).lakh > 800


def test_the_range_is_the_error_in_his_rating(board, rahul):
    sure = replace(board, players=board.players.assign(impact_error=0.0))
    doubtful, certain = (adviser(each).quick(rahul) for each in (board, sure))
    assert certain.low_lakh == certain.lakh == certain.high_lakh == doubtful.lakh
    assert doubtful.low_lakh + 200 < doubtful.lakh < doubtful.high_lakh - 200


def test_the_optimizer_bids_the_quick_price(board, rahul):
    advice = adviser(board, on_block=rahul)
    limit = advice.quick(rahul).lakh
    for rival_limit, ours in (limit - 100, True), (limit + 100, False):
        others = dict.fromkeys(board.auction.codes, BidSheet((SheetLine("KL Rahul", 0),), False))
        seated = others | {"CSK": Optimizer(), "RCB": BidSheet((SheetLine("KL Rahul", rival_limit),), False)}
        end = run_auction(seat_teams(advice.seat.briefing, Market(), seated), range(1), 0).state
        assert (end.owner[0, rahul] == advice.seat.index) == ours


def test_fallbacks_come_in_later_sets_and_the_last_lot_has_none(at_start, rahul):
    lots, others = at_start.seat.auction.lots, at_start.fallbacks(rahul)
    assert others
    assert all(other.walk_away_lakh >= max(at_start.quick(other.lot).lakh, 1) for other in others)
    assert all(lots[other.lot].set_no > lots[rahul].set_no for other in others)
    assert all(lots[other.lot].player.role == "keeper" for other in others)
    assert at_start.fallbacks(len(lots) - 1) == []


def test_we_match_only_for_our_own_and_only_up_to_the_price(at_start, rahul):
    conway, price = find_player(at_start.seat.auction, "Devon Conway"), WalkAway(600, 600, 600, "quick")
    assert [at_start.should_match(conway, lakh, price) for lakh in (600, 625)] == [True, False]
    assert not at_start.should_match(rahul, 200, price)


def test_the_final_raise_stops_just_past_what_the_old_team_can_pay(board, rahul):
    pant = find_player(board.auction, "Rishabh Pant")
    advice = adviser(board, (pant, "LSG", 6000), on_block=rahul)  # LSG may now pay 900 - 11 * 30
    raised = advice.final_raise(rahul, 500, WalkAway(2000, 2000, 2000, "quick"))
    assert (raised.lakh, raised.p_win) == (575, 1)
    assert advice.final_raise(rahul, 500, WalkAway(400, 400, 400, "quick")).lakh == 500


def test_a_player_with_no_record_needs_scouting(at_start):
    unknown = int(np.flatnonzero(at_start.seat.briefing.board.players["t20_matches"] == 0)[0])
    assert reason(at_start, unknown, at_start.quick(unknown)).startswith("Needs scouting")


@pytest.mark.parametrize("name", ["Rahul Tripathi", "Prithvi Shaw", "Jos Buttler", "Umesh Yadav"])
def test_a_better_grade_never_lowers_a_price_and_his_own_changes_nothing(board, name):
    lot = find_player(board.auction, name)
    key, own = board.auction.players[lot].key, board.players["grade"][lot]
    prices = {grade: adviser(apply_scouting(board, [Report(key, grade=grade)])).quick(lot).lakh for grade in "DCBA"}
    assert list(prices.values()) == sorted(prices.values())
    assert prices["D"] < prices["A"]
    assert prices[own] == adviser(board).quick(lot).lakh
