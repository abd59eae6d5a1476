"""A naive baseline, and the shortest example of a strategy with its own `Bidder`."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from simulator.compiled import at, bound, kernel
from simulator.engine.bidder import Bidder, Round, View
from simulator.engine.state import State, Terms
from simulator.league.arrays import Flags, Floats, Ints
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
        open_slots = int((start.terms.squad_max - start.state.size).sum())
        ranks = (-points).argsort(kind="stable").argsort()
        typical = points[ranks < max(open_slots, 1)].mean() if len(points) else 1
        return partial(_Bidder, (self.scale * points / max(typical, 1e-9)).astype(np.float32), ranks < open_slots)


@kernel
def _share_purses(terms: Terms, state: State, seats: Ints, shares: Floats, limits: Floats) -> None:
    for run in range(len(limits)):
        share = shares[state.lot[run]]
        for seat in range(len(seats)):
            places = max(terms.squad_max - state.size[run, at(seats[seat])], 1)
            limits[run, seat] = np.float32(state.purse[run, at(seats[seat])]) / np.float32(places) * share


class _Bidder(Bidder):
    def __init__(self, shares: Floats, shortlist: Flags, view: View) -> None:
        super().__init__(view)
        self.shares, self.shortlist = shares, shortlist
        self.last_limits = np.zeros((view.runs, len(view.seats)), np.float32)
        self.share_purses = bound(_share_purses, view.terms, view.state, view.seats, shares, self.last_limits)

    def limits(self) -> Floats:
        self.share_purses()
        return self.last_limits

    def match_limits(self) -> Floats:
        return self.last_limits

    def final_bids(self) -> Floats:
        return self.last_limits

    def nominations(self) -> Flags:
        # It nominates nobody in the last recall, having passed on everyone twice.
        return self.shortlist[None] & (self.view.round is Round.ACCELERATED or self.view.rounds_left > 0)

    def reasons(self) -> list[str]:
        return [f"{self.shares[self.view.state.lot[0]]:.2f} times its money per open place"] * len(self.view.seats)
