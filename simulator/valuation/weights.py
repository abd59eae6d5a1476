"""The weights that bidders give to lift and to the grade, on top of each player's impact."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from simulator.league.arrays import Floats
from simulator.valuation.grades.scale import grades_below_a

if TYPE_CHECKING:
    from simulator.valuation.board import Board

# Runs a season for a unit of a side's summed log lift, and for one of a player's `grade_points`.
# They are the `weight` that `backtest ratings` gives on the auctions to 2023.
LIFT_RUNS = 0.0
GRADE_RUNS = 0.0


def grade_points(board: Board) -> Floats:
    """(players,) the classifier's expected grade, from 3 for an A to 0 for a D or for too little play.

    It moves by a point for each grade that scouting has moved him on the board.
    """
    points = 3 * board.column("p_a") + 2 * board.column("p_b") + board.column("p_c")
    points *= 1 - board.column("p_little_play")
    if "impact_unscouted" not in board.players:
        return points
    ours, theirs = (
        grades_below_a(board.column(name), board.auction.rules.season_matches)
        for name in ("impact_unscouted", "impact")
    )
    return np.where(board.players["scouted"], (points + ours - theirs).clip(0, 3), points)
