"""A preset that bids up prices to use up its rivals' purses."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from simulator.engine.bidder import View
from simulator.league.arrays import Floats
from strategies.agent.bidder import baseline_config, going_rate
from strategies.strategy import Briefing, MakeBidder, Strategy, setting
from strategies.wrappers import BidderWrapper


@dataclass(frozen=True)
class BidUp(Strategy):
    """Also bids on players whom it does not want, up to a price that runs a given risk of being left with one."""

    name = "bid-up"
    risk: float = setting(0.25, 0.02, 0.6)

    def prepare(self, briefing: Briefing, seats: tuple[int, ...]) -> MakeBidder:
        board, prices = briefing.board, briefing.board.prices
        # It is left with him if he would have gone unsold, or for less than its bid.
        level = 1 - (1 - self.risk) / np.maximum(prices.p_sold, 1e-9)
        steps = prices.quantiles.shape[1]
        push = prices.quantiles[np.arange(len(level)), np.clip(level * steps, 0, steps - 1).astype(int)] * (level > 0)
        return partial(
            _Pusher, push.astype(np.float32), baseline_config(board, going_rate(board)).prepare(briefing, seats)
        )


class _Pusher(BidderWrapper):
    def __init__(self, push: Floats, inner: MakeBidder, view: View) -> None:
        super().__init__(inner, view)
        self.push = push

    def limits(self) -> Floats:
        state = self.view.state
        # Being left with a player must not cost it more than a third of its purse.
        push = np.minimum(self.push[state.lot, None], state.purse[:, self.view.seats] / np.float32(3))
        own = self.inner.limits()
        self.pushing = push[0] > own[0]
        return np.maximum(own, push)

    def reasons(self) -> list[str]:
        said = zip(self.pushing, self.inner.reasons(), strict=True)
        return ["bidding a rival up" if pushing else reason for pushing, reason in said]
