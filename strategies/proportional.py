"""The naive control."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from simulator.engine.bidder import Bidder, Round, View
from simulator.league.arrays import Flags, Floats
from simulator.valuation.needs import mvp
from strategies.strategy import Briefing, MakeBidder, Strategy, setting


@dataclass(frozen=True)
class Proportional(Strategy):
    """Bids its money per open place, in proportion to the player's MVP against that of a typical buy."""

    name = "proportional"
    scale: float = setting(1.0, 0.5, 3.0)

    def prepare(self, briefing: Briefing, seats: tuple[int, ...]) -> MakeBidder:
        start = briefing.start
        points = mvp(briefing.board, np.ones(3))[: len(start.auction.lots)]
        open_places = int((start.terms.squad_max - start.state.size).sum())
        ranks = (-points).argsort(kind="stable").argsort()
        typical = points[ranks < max(open_places, 1)].mean() if len(points) else 1
        return partial(_Bidder, (self.scale * points / max(typical, 1e-9)).astype(np.float32), ranks < open_places)


class _Bidder(Bidder):
    def __init__(self, shares: Floats, shortlist: Flags, view: View) -> None:
        super().__init__(view)
        self.shares, self.shortlist = shares, shortlist
        self.all_seats = len(view.seats) == view.state.purse.shape[1]

    def limits(self) -> Floats:
        state, seats = self.view.state, slice(None) if self.all_seats else self.view.seats
        limits = state.purse[:, seats].astype(np.float32)
        limits /= np.maximum(self.view.terms.squad_max - state.size[:, seats], 1).astype(np.float32)
        limits *= self.shares[state.lot, None]
        return limits

    def nominations(self) -> Flags:
        # Whoever it has twice let go will not suit it a third time.
        return self.shortlist[None] & (self.view.round is Round.ACCELERATED or self.view.rounds_left > 0)

    def reasons(self) -> list[str]:
        return [f"{self.shares[self.view.state.lot[0]]:.2f} times its money per open place"] * len(self.view.seats)
