"""A preset that spreads its purse evenly over the squad."""

from dataclasses import dataclass

import numpy as np

from strategies.agent.bidder import baseline_config, going_rate
from strategies.strategy import Briefing, MakeBidder, Strategy, setting


@dataclass(frozen=True)
class Balanced(Strategy):
    """Pays a little over the going rate, but values no one above a few times the average sale."""

    name = "balanced"
    premium: float = setting(1.2, 0.8, 2.0)
    most: float = setting(2.0, 1.0, 5.0)

    def prepare(self, briefing: Briefing, seats: tuple[int, ...]) -> MakeBidder:
        board = briefing.board
        worth = np.minimum(going_rate(board) + np.log(self.premium), np.log(self.most * board.prices.average_sale))
        return baseline_config(board, worth).prepare(briefing, seats)
