"""A preset that saves its purse for the later sets."""

from dataclasses import dataclass

import numpy as np

from strategies.agent.bidder import biased_config
from strategies.strategy import Briefing, MakeBidder, Strategy, setting


@dataclass(frozen=True)
class LateSets(Strategy):
    """Bids well under the going rate until a share of the room's money is gone, then uses its fuller purse."""

    name = "late-sets"
    wait: float = setting(0.45, 0.1, 0.9)
    early_discount: float = setting(0.5, 0.1, 0.9)

    def prepare(self, briefing: Briefing, seats: tuple[int, ...]) -> MakeBidder:
        board = briefing.board
        sets = np.unique([lot.set_no for lot in board.auction.lots], return_inverse=True)[1]
        spend = np.bincount(sets, board.prices.p_sold * board.prices.mean)
        early = (spend.cumsum() - spend)[sets] / max(spend.sum(), 1) < self.wait
        bias = np.log(max(1 - self.early_discount, 1e-3)) * early[:, None]
        return biased_config(board, ("", "waiting for the later sets"), bias).prepare(briefing, seats)
