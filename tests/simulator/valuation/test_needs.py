import numpy as np
import pytest

from scenarios.studies.opening import open_board
from simulator.league.errors import UserError
from simulator.records.roster import find_player
from simulator.valuation.needs import FLOOR, WANTED, mvp, read_points, requirement_points


@pytest.fixture(scope="module")
def board():
    return open_board("2025")


def test_buying_bowlers_shifts_need_and_mvp_toward_batting(board):
    bowlers = [find_player(board.auction, name) for name in ("Rabada", "Y Chahal", "Boult", "Harshal Patel")]
    empty, with_attack = requirement_points(board, []), requirement_points(board, bowlers)
    assert empty == pytest.approx(WANTED + FLOOR)
    assert empty - with_attack == pytest.approx([0, 4, 4], abs=0.3)
    change = mvp(board, with_attack) - mvp(board, empty)
    assert change[find_player(board.auction, "Buttler")] > 0


def test_a_squad_that_lacks_nothing_has_the_floor(board):
    assert requirement_points(board, range(len(board.players))) == pytest.approx(FLOOR)


def test_points_can_be_typed():
    assert np.array_equal(read_points("5, 3,0"), [5, 3, 0])


@pytest.mark.parametrize("text", ["", "5,3", "a,b,c", "0,0,0", "5,-1,1", "1,nan,1", "inf,1,1"])
def test_points_that_cannot_be_used_are_refused(text):
    with pytest.raises(UserError, match="three numbers"):
        read_points(text)
