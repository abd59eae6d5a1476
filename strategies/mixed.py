"""The rivals that advice assumes: a mixture of the ways in which a room might bid."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from simulator.league.arrays import Floats
from simulator.valuation.board import Board
from strategies.agent.bidder import going_rate
from strategies.balanced import Balanced
from strategies.market import Market
from strategies.mvp import Mvp
from strategies.stars_first import StarsFirst
from strategies.strategy import Briefing, MakeBidder, Strategy


@dataclass(frozen=True)
class Mixed(Strategy):
    """Bids as `market`, but in three runs of four leans toward the values of `balanced`, `stars-first` or `mvp`."""

    name = "mixed"

    def prepare(self, briefing: Briefing, seats: tuple[int, ...]) -> MakeBidder:
        config = replace(Market().agent_config(briefing, seats), leanings=_leanings(briefing.board))
        return config.prepare(briefing, seats)


@lru_cache(maxsize=4)
def _leanings(board: Board) -> Floats:
    """(lots, 4) what each way of leaning adds to the log of the room's view."""
    lots = len(board.auction.lots)
    balanced = Balanced().worth(board) - going_rate(board)
    mvp = sum(Mvp().tilts(board, []).values(), np.zeros(len(board.players)))[:lots]
    leanings = np.column_stack([np.zeros(lots), balanced, StarsFirst().premiums(board), mvp])
    # The room has the same money however it leans, so what it adds to some prices it must take from the rest.
    spend = board.prices.p_sold * board.prices.mean + 1e-9
    leanings -= np.log(np.average(np.exp(leanings), axis=0, weights=spend)) if lots else 0
    return leanings
