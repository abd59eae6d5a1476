"""The kernels run as plain Python too, which lets a debugger step through them."""

import os
import pickle
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

from simulator.engine.room import run_auction
from simulator.league.auction import Team
from simulator.valuation.appraisal import reappraise
from strategies.catalogue import built_in
from strategies.strategy import Briefing, seat_teams
from tests.made_up_auctions import sales_by_run

CHILD = """
import pickle, sys
from tests.strategies.test_uncompiled import sales_of_each
sys.stdout.buffer.write(pickle.dumps(sales_of_each(pickle.load(sys.stdin.buffer))))
"""


def sales_of_each(board):
    briefing = Briefing(board)
    return {
        name: sales_by_run(run_auction(seat_teams(briefing, make()), range(2), 1)) for name, make in built_in().items()
    }


def test_every_built_in_bidder_makes_the_same_sales_without_compilation(eve):
    real = eve.board.auction
    teams = tuple(Team(code, 2500, 1) for code in real.codes[:3])
    rules = replace(real.rules, squad_min=4, squad_max=6, overseas_max=2)
    board = reappraise(eve.board, replace(real, lots=real.lots[:240:8], teams=teams, held=(), rules=rules))
    done = subprocess.run(
        [sys.executable, "-W", "error::RuntimeWarning", "-c", CHILD],
        input=pickle.dumps(board),
        stdout=subprocess.PIPE,
        cwd=Path(__file__).parents[2],
        env=os.environ | {"NUMBA_DISABLE_JIT": "1"},
        check=True,
    )
    compiled = sales_of_each(board)
    assert all(all(runs) for runs in compiled.values())
    assert pickle.loads(done.stdout) == compiled
