"""A preset that buys impact where it is cheap."""

from dataclasses import dataclass

import numpy as np

from strategies.agent.bidder import baseline_config
from strategies.strategy import Briefing, MakeBidder, Strategy, setting


@dataclass(frozen=True)
class BargainHunter(Strategy):
    """Bids for a player's impact alone, at a discount on what the room pays for a run."""

    name = "bargain-hunter"
    discount: float = setting(0.2, 0.0, 0.6)

    def prepare(self, briefing: Briefing, seats: tuple[int, ...]) -> MakeBidder:
        prices = briefing.board.prices
        impact = np.maximum(briefing.strength.values[: len(prices.p_sold)], 0.01)
        lakh_per_run = (prices.p_sold * prices.mean).sum() / max((prices.p_sold * impact).sum(), 1e-9)
        worth = np.log(np.maximum(impact * lakh_per_run * (1 - self.discount), 1e-3))
        return baseline_config(briefing.board, worth).prepare(briefing, seats)
