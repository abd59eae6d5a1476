"""The rivals that advice assumes: a mixture of the ways in which a room might bid."""

from dataclasses import dataclass, replace

import numpy as np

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
        board, lots = briefing.board, len(briefing.board.auction.lots)
        balanced = Balanced().worth(board) - going_rate(board)
        mvp = sum(Mvp().tilts(board, []).values(), np.zeros(len(board.players)))[:lots]
        leanings = np.column_stack([np.zeros(lots), balanced, StarsFirst().premiums(board), mvp])
        # The room has the same money however it leans, so what it adds to some prices it must take from the rest.
        spend = board.prices.p_sold * board.prices.mean + 1e-9
        leanings -= np.log(np.average(np.exp(leanings), axis=0, weights=spend)) if lots else 0
        return replace(Market().agent_config(briefing, seats), leanings=leanings).prepare(briefing, seats)
