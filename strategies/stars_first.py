"""A preset that spends most of its purse on the dearest players."""

from dataclasses import dataclass, replace

import numpy as np

from simulator.league.arrays import Floats
from simulator.valuation.board import Board
from strategies.agent.bidder import biased_config
from strategies.strategy import Briefing, MakeBidder, Strategy, setting


@dataclass(frozen=True)
class StarsFirst(Strategy):
    """Pays a premium for the dearest names on the list, and saves little for the rest."""

    name = "stars-first"
    premium: float = setting(1.6, 1.0, 2.5)
    stars_per_team: float = setting(2.5, 1.0, 5.0)

    def premiums(self, board: Board) -> Floats:
        """(lots,) what it adds to the log of the going rate."""
        rank = (-board.prices.p_sold * board.prices.mean).argsort().argsort()
        return np.asarray(np.log(self.premium) * (rank < self.stars_per_team * len(board.auction.teams)))

    def prepare(self, briefing: Briefing, seats: tuple[int, ...]) -> MakeBidder:
        config = biased_config(briefing.board, ("a star", ""), self.premiums(briefing.board)[:, None])
        return replace(config, thrift=0.05).prepare(briefing, seats)
