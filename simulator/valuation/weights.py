"""The weights that bidders give to lift and to the grade, on top of each player's impact."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from simulator.league.arrays import Floats

if TYPE_CHECKING:
    from simulator.valuation.board import Board

# Runs a season for a unit of a side's summed log lift, and for one of a player's `grade_points`.
# They are the `weight` that `backtest ratings` gives on the auctions to 2023.
LIFT_RUNS = 0.0
GRADE_RUNS = 0.0


def grade_points(board: Board) -> Floats:
    """(players,) the expected grade, from 3 for an A to 0 for a D or for too little play."""
    points = 3 * board.column("p_a") + 2 * board.column("p_b") + board.column("p_c")
    return np.asarray(points * (1 - board.column("p_little_play")))
