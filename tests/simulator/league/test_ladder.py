import numpy as np
import pytest

from simulator.league.errors import UserError
from simulator.league.ladder import Ladder
from simulator.league.rules import Rules

IPL = Rules().ladder


@pytest.mark.parametrize(("price", "next_bid"), [(30, 35), (95, 100), (100, 110), (125, 130), (480, 500), (2675, 2700)])
def test_the_next_bid(price, next_bid):
    assert IPL.above(price) == next_bid


@pytest.mark.parametrize(("limit", "base", "bid"), [(124, 125, 0), (129, 125, 125), (524.9, 30, 500), (np.nan, 30, 0)])
def test_the_highest_bid_within_a_limit(limit, base, bid):
    assert IPL.legal_bid(limit, base) == bid


def test_a_band_starts_at_its_own_price_even_off_the_step_before():
    ladder = Ladder(((0, 7), (20, 30), (25, 10)))
    assert ladder.rungs(35).tolist() == [0, 7, 14, 20, 25, 35, 45]
    assert ladder.round_down(np.array([0, 19, 20, 24, 25, 44])).tolist() == [0, 14, 20, 20, 25, 35]


@pytest.mark.parametrize("bands", [(), ((5, 5),), ((0, 0),), ((0, 5), (0, 10))])
def test_a_ladder_that_cannot_be_climbed_is_refused(bands):
    with pytest.raises(UserError, match="increments_lakh"):
        Ladder(bands)
