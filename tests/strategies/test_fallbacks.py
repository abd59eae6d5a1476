import numpy as np
import pytest

from scenarios.studies.opening import open_board
from scenarios.studies.planning.advice import Adviser
from simulator.engine.batches import Effort
from simulator.league.results import Progress, Sale
from simulator.records.roster import find_player
from strategies.agent.state import missed_lots
from strategies.strategy import Briefing


@pytest.fixture(scope="module")
def board():
    return open_board("2025")


def after(board, *sales, on_block=None):
    def key(name):
        return board.auction.players[find_player(board.auction, name)].key

    made = tuple(Sale(key(name), team, 1000, underbidder=under) for name, team, under in sales)
    return Briefing(board, Progress(made, on_block=on_block and key(on_block)))


def test_a_miss_stands_until_the_team_buys_one_of_his_kind(board):
    missed = ("Jos Buttler", "GT", "RCB")
    assert list(missed_lots(after(board, missed, ("Mitchell Starc", "RCB", None))).values()) == [0]
    assert missed_lots(after(board, missed, ("KL Rahul", "RCB", None))) == {}


def test_a_recorded_underbidder_goes_higher_for_the_fallback(board):
    salt = find_player(board.auction, "Phil Salt")
    plain, told = (
        Adviser(after(board, ("Jos Buttler", "GT", under), on_block="Phil Salt"), "CSK", effort=Effort(200)).room
        for under in (None, "RCB")
    )
    rise = told.to_beat[:, salt] - plain.to_beat[:, salt]
    assert rise.min() == 0 < rise.max()
    assert np.all(told.keenest[rise > 0, salt] == board.auction.codes.index("RCB"))
