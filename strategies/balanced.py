"""A preset that spreads its purse evenly over the squad."""

from dataclasses import dataclass

import numpy as np

from simulator.league.arrays import Floats
from simulator.valuation.board import Board
from strategies.agent.bidder import baseline_config, going_rate
from strategies.strategy import Briefing, MakeBidder, Strategy, setting


@dataclass(frozen=True)
class Balanced(Strategy):
    """Pays a little over the going rate, but values no one above a few times the average sale."""

    name = "balanced"
    premium: float = setting(1.2, 0.8, 2.0)
    most: float = setting(2.0, 1.0, 5.0)

    def worth(self, board: Board) -> Floats:
        """(lots,) log lakh."""
        most = np.log(self.most * board.prices.average_sale)
        return np.asarray(np.minimum(going_rate(board) + np.log(self.premium), most))

    def prepare(self, briefing: Briefing, seats: tuple[int, ...]) -> MakeBidder:
        return baseline_config(briefing.board, self.worth(briefing.board)).prepare(briefing, seats)
