"""The winner's curse: a player whom the other teams let go under his forecast price gives less than his rating.

The runs lost fall with the square root of the price, to none at the forecast. A price above it earns no credit, since
our own bidding can cause one. `simulator/valuation/value.py` has the fit.
"""

import math
from typing import NamedTuple

import numpy as np

from simulator.compiled import at, kernel, step
from simulator.league.arrays import Floats, Ints
from simulator.valuation.board import Board


class Curse(NamedTuple):
    """All (lots,). `runs` are lost if nobody else bids, so that he goes at `base`, and none from `under` lakh up."""

    runs: Floats
    under: Floats
    base: Floats

    def at(self, squads: Ints, paid: Ints) -> Floats:
        """The runs lost by each player of `squads`, of any shape, at the lakh `paid` for him."""
        lost = np.zeros(squads.size, np.float32)
        _fill_runs_lost(self, np.array(squads, np.int32).ravel(), np.array(paid, np.float32).ravel(), lost)
        return lost.reshape(squads.shape)


NO_CURSE = Curse(*np.zeros((3, 0)))


def curse_of(board: Board) -> Curse:
    """A rating with no `curse_runs` column has no curse."""
    base = board.auction.base_prices.astype(float)
    if "curse_runs" not in board.players:
        return Curse(0 * base, base, base)
    return Curse(board.column("curse_runs")[: len(base)], board.column("curse_under_lakh")[: len(base)], base)


@step
def runs_lost(curse: Curse, lot: int, lakh: float) -> float:
    """The runs that a lot loses by being bought at this price."""
    if lakh <= curse.base[at(lot)]:
        return float(curse.runs[at(lot)])
    if lakh >= curse.under[at(lot)]:
        return 0.0
    return float(curse.runs[at(lot)] * (1 - math.sqrt(lakh / curse.under[at(lot)])))


@kernel
def _fill_runs_lost(curse: Curse, players: Ints, paid: Floats, lost: Floats) -> None:
    for index in range(len(players)):
        if paid[index] > 0 and 0 <= players[index] < len(curse.runs):
            lost[index] = runs_lost(curse, players[index], paid[index])
