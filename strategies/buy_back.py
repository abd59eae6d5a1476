"""Keep last year's side together."""

from dataclasses import dataclass, replace

import numpy as np

from strategies.planner.steady import leaning
from strategies.planner.ties import TIES, last_teams
from strategies.strategy import Briefing, MakeBidder, Strategy, setting


@dataclass(frozen=True)
class BuyBack(Strategy):
    """Pays a premium for its own former players, and goes further still with a right-to-match card."""

    name = "buy-back"
    premium: float = setting(1.8, 1.0, 3.0)

    def prepare(self, briefing: Briefing, seats: tuple[int, ...]) -> MakeBidder:
        former = last_teams(briefing.board.auction)[:, list(seats)]
        character = leaning(briefing.board, TIES["former"], np.log(self.premium) * former)
        return replace(character, loyalty=1.25).prepare(briefing, seats)
