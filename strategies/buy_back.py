"""A preset that buys back last season's players."""

from dataclasses import dataclass, replace

import numpy as np

from strategies.agent.bidder import biased_config
from strategies.agent.market_params import AFFINITIES, last_teams
from strategies.strategy import Briefing, MakeBidder, Strategy, setting


@dataclass(frozen=True)
class BuyBack(Strategy):
    """Pays a premium for its own former players, and goes further still with a right-to-match card."""

    name = "buy-back"
    premium: float = setting(1.8, 1.0, 3.0)

    def prepare(self, briefing: Briefing, seats: tuple[int, ...]) -> MakeBidder:
        former = last_teams(briefing.board.auction)[:, list(seats)]
        config = biased_config(briefing.board, AFFINITIES["former"], np.log(self.premium) * former)
        return replace(config, loyalty=1.25).prepare(briefing, seats)
