"""A team's batting, bowling and experience requirement points (BARP, BORP, ERP), from what its squad lacks."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from simulator.league.arrays import Floats
from simulator.league.errors import UserError
from simulator.league.players import Position
from simulator.valuation.mvp import mvp_weights

if TYPE_CHECKING:
    from simulator.valuation.board import Board

NEEDS = ("batting", "bowling", "experience")
# The proven players that a squad needs: seven batters and six bowlers, two reserves of each, and six veterans.
WANTED = np.array([9.0, 8.0, 6.0])
# A full squad still values all three, and the points never add up to 0.
FLOOR = np.array([1.0, 1.0, 1.0])

_BATS_AND_BOWLS = {
    Position.OPENER: (1.0, 0.0),
    Position.MIDDLE: (1.0, 0.0),
    Position.KEEPER: (1.0, 0.0),
    Position.ALLROUNDER: (0.6, 0.5),
    Position.NEW_BALL: (0.0, 1.0),
    Position.DEATH: (0.0, 1.0),
    Position.SPIN: (0.0, 1.0),
}
# Judged: a player with no recent match counts as 0.4 of a proven one, and one with a season of matches as a whole.
_UNPROVEN, _PROVEN_MATCHES = 0.4, 14
# A veteran has played one in twenty of the league's matches: about four IPL seasons, by 2025.
_VETERAN_PEX = 0.05


def contributions(board: Board) -> Floats:
    """(players, 3) the batting, bowling and experience that each player supplies, from 0 to 1."""
    skills = np.array([_BATS_AND_BOWLS[position] for position in Position])[board.positions]
    proven = np.interp(board.column("recent_matches"), [0, _PROVEN_MATCHES], [_UNPROVEN, 1])
    return np.column_stack([skills * proven[:, None], np.minimum(board.column("pex") / _VETERAN_PEX, 1)])


def requirement_points(board: Board, squad: Sequence[int]) -> Floats:
    """(3,) BARP, BORP and ERP of a squad, given as indices into `auction.players`."""
    return np.asarray(FLOOR + np.maximum(0, WANTED - contributions(board)[list(squad)].sum(axis=0)))


def read_points(given: str | Sequence[float]) -> Floats:
    """(3,) requirement points that a user has set, as three numbers or as text such as `5,3,1`."""
    try:
        points = [float(part) for part in (given.replace(",", " ").split() if isinstance(given, str) else given)]
    except ValueError:
        points = []
    if len(points) != len(NEEDS) or min(points) < 0 or not 0 < sum(points) < math.inf:
        raise UserError(
            f"Cannot read {given!r} as requirement points. Give three numbers for batting, bowling and experience, "
            "none negative and not all 0, as in 5,3,1."
        )
    return np.array(points)


def need_weights(board: Board) -> Floats:
    """(players, 3) each one's `mvp_weights`."""
    return mvp_weights(board.column("pbt"), board.column("pbw"), board.column("pex"))


def mvp(board: Board, points: Floats) -> Floats:
    """(players,) each one's MVP for a team with these requirement points."""
    return np.asarray(need_weights(board) @ (points / points.sum()))
