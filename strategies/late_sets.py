"""Let the others spend first."""

from dataclasses import dataclass

import numpy as np

from strategies.agent.baseline import biased_config, share_spent_before
from strategies.strategy import Briefing, MakeBidder, Strategy, setting


@dataclass(frozen=True)
class LateSets(Strategy):
    """Bids well under the going rate until a share of the room's money is gone, then uses its fuller purse."""

    name = "late-sets"
    wait: float = setting(0.45, 0.1, 0.9)
    early_discount: float = setting(0.5, 0.1, 0.9)

    def prepare(self, briefing: Briefing, seats: tuple[int, ...]) -> MakeBidder:
        early = share_spent_before(briefing.board) < self.wait
        lean = np.log(max(1 - self.early_discount, 1e-3)) * early[:, None]
        return biased_config(briefing.board, ("", "waiting for the later sets"), lean).prepare(briefing, seats)
