import numpy as np
import pytest

from scenarios.studies.opening import open_board
from scenarios.studies.planning.playout import buying_at, interpolate_break_even, net_wins_at
from scenarios.studies.planning.team_context import TeamContext
from simulator.engine.batches import Effort
from simulator.engine.room import run_auction
from simulator.records.roster import find_player
from simulator.squad.brief import Brief
from strategies.market import Market
from strategies.strategy import Briefing

RICH = 10**9  # a purse so deep that every lakh hurts the same


@pytest.fixture(scope="module")
def seat():
    return TeamContext(Briefing(open_board("2025")), "CSK", Market())


def test_the_break_even_is_read_between_the_prices_either_side_of_it():
    gains = np.array([[-0.9], [0.3], [0.1], [-0.3]])
    assert interpolate_break_even(np.array([900.0, 100, 300, 500]), gains, RICH, 0.001).lakh == pytest.approx(350)


def test_one_price_and_a_rate_give_the_break_even_and_its_error():
    found = interpolate_break_even(np.array([400.0]), np.array([[0.0, 0.2] * 50]), RICH, rate=0.001)
    assert (found.lakh, found.error_lakh) == pytest.approx((500, 10))


def test_a_gain_that_does_not_fall_with_the_price_still_has_a_finite_break_even():
    found = interpolate_break_even(np.array([100.0, 200]), np.full((2, 5), 0.2), RICH, rate=0.001)
    assert found.lakh == pytest.approx(150 + 0.2 / 0.0005)


def test_net_wins_count_money_left_at_the_price_of_a_win_and_keep_the_league_level(seat):
    owner = seat.with_brief(Brief(win_price=5000))
    outcome = run_auction(owner.auction_setup, range(5), 0)
    wins = owner.net_wins(outcome, seed=0) - outcome.state.purse / 5000
    assert wins.sum(axis=1) == pytest.approx(70)  # ten teams play 70 matches
    assert 0 < np.abs(wins - owner.league_wins(outcome.state)).max() < 0.3


def test_a_players_true_skill_is_the_same_in_a_run_whoever_buys_him(seat):
    lot = find_player(seat.auction, "KL Rahul")
    outcome = run_auction(buying_at(seat.calling(lot), lot, [333, None]), range(200), 0)
    won, lost = (seat.skill_draws(outcome, 0) * (outcome.state.squads == lot)).sum(axis=(1, 2)).reshape(-1, 2).T
    assert (won == lost)[outcome.state.owner[1::2, lot] >= 0].all()
    assert won.std() == pytest.approx(seat.rating_error[lot], rel=0.15)


@pytest.mark.parametrize(("name", "by_card"), [("Rishabh Pant", 0), ("Devon Conway", 1)])
def test_winning_buys_him_first_at_the_price_and_spends_a_card_on_its_own(seat, name, by_card):
    lot = find_player(seat.auction, name)
    outcome = run_auction(buying_at(seat.calling(lot), lot, [333]), range(10), 0)
    assert outcome.state.ledger[:, 0].tolist() == [[lot, seat.index, 333, by_card]] * 10


def test_prices_that_share_a_batch_give_what_each_gives_alone(seat):
    lot, prices = find_player(seat.auction, "KL Rahul"), [None, 333, 2000]
    alone = [net_wins_at(seat, lot, [price], Effort(10))[0] for price in prices]
    assert np.array_equal(net_wins_at(seat, lot, prices, Effort(10)), alone)


def test_when_we_lose_him_a_rival_buys_him_and_pays(seat):
    lot = find_player(seat.auction, "KL Rahul")
    end = run_auction(buying_at(seat.calling(lot), lot, [None]), range(20), 0).state
    assert (end.owner[:, lot] != seat.index).all()
    sold_first = end.ledger[end.ledger[:, 0, 0] == lot, 0]
    assert len(sold_first) > 15
    assert np.median(sold_first[:, 2]) > 800


def test_a_star_is_worth_having_at_his_base_price_and_not_for_the_whole_purse(seat):
    lost, cheap, dear = net_wins_at(seat, find_player(seat.auction, "KL Rahul"), [None, 200, 5000], Effort(40)).mean(
        axis=1
    )
    assert dear < lost < cheap
