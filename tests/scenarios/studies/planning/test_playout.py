import numpy as np
import pytest

from scenarios.studies.opening import open_board
from scenarios.studies.planning import playout
from scenarios.studies.planning.playout import interpolate_break_even, wins_at
from scenarios.studies.planning.team_context import TeamContext
from simulator.engine.batches import Effort
from simulator.engine.room import run_auction
from simulator.records.roster import find_player
from strategies.market import Market
from strategies.strategy import Briefing

RICH = 10**9  # a purse so deep that every lakh hurts the same


@pytest.fixture(scope="module")
def seat():
    return TeamContext(Briefing(open_board("2025")), "CSK", Market())


def test_the_break_even_is_read_between_the_prices_either_side_of_it():
    gains = np.array([[-0.9], [0.3], [0.1], [-0.3]])
    assert interpolate_break_even(np.array([900.0, 100, 300, 500]), gains, RICH).lakh == pytest.approx(350)


def test_one_price_and_a_rate_give_the_break_even_and_its_interval():
    found = interpolate_break_even(np.array([400.0]), np.array([[0.0, 0.2] * 50]), RICH, rate=0.001)
    assert (found.low_lakh, found.lakh, found.high_lakh) == pytest.approx((483.55, 500, 516.45))


@pytest.mark.parametrize(("gain", "lakh"), [(0.2, 700), (-0.2, 0), (0, 0)])
def test_when_money_is_of_no_use_he_is_worth_all_or_nothing(gain, lakh):
    assert interpolate_break_even(np.array([100.0, 200]), np.full((2, 5), gain), 700).lakh == lakh


@pytest.mark.parametrize(("name", "by_card"), [("Rishabh Pant", 0), ("Devon Conway", 1)])
def test_winning_buys_him_first_at_the_price_and_spends_a_card_on_its_own(seat, name, by_card):
    lot = find_player(seat.auction, name)
    outcome = run_auction(playout._winning(seat.calling(lot), lot, 333), range(10), 0)
    assert outcome.state.ledger[:, 0].tolist() == [[lot, seat.index, 333, by_card]] * 10


def test_when_we_lose_him_a_rival_buys_him_and_pays(seat):
    lot = find_player(seat.auction, "KL Rahul")
    end = run_auction(playout._losing(seat.calling(lot), lot), range(20), 0).state
    assert (end.owner[:, lot] != seat.index).all()
    sold_first = end.ledger[end.ledger[:, 0, 0] == lot, 0]
    assert len(sold_first) > 15
    assert np.median(sold_first[:, 2]) > 800


def test_a_star_is_worth_having_at_his_base_price_and_not_for_the_whole_purse(seat):
    lost, cheap, dear = wins_at(seat, find_player(seat.auction, "KL Rahul"), [None, 200, 5000], Effort(40)).mean(axis=1)
    assert dear < lost < cheap
