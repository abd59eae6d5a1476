"""A preset that spends most of its purse on the dearest players."""

from dataclasses import dataclass, replace

import numpy as np

from strategies.agent.bidder import biased_config
from strategies.strategy import Briefing, MakeBidder, Strategy, setting


@dataclass(frozen=True)
class StarsFirst(Strategy):
    """Pays a premium for the dearest names on the list, and saves little for the rest."""

    name = "stars-first"
    premium: float = setting(1.6, 1.0, 2.5)
    stars_per_team: float = setting(2.5, 1.0, 5.0)

    def prepare(self, briefing: Briefing, seats: tuple[int, ...]) -> MakeBidder:
        board = briefing.board
        rank = (-board.prices.p_sold * board.prices.mean).argsort().argsort()
        star = rank < self.stars_per_team * len(board.auction.teams)
        config = biased_config(board, ("a star", ""), np.log(self.premium) * star[:, None])
        return replace(config, thrift=0.05).prepare(briefing, seats)
