"""Bidders made of other bidders."""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce

import numpy as np

from simulator.engine.bidder import Bidder, View
from simulator.league.arrays import Flags, Floats
from strategies.strategy import MakeBidder


class Overlay(Bidder):
    """Passes every question and event to `inner`, unless a subclass takes it."""

    def __init__(self, inner: MakeBidder, view: View) -> None:
        super().__init__(view)
        self.inner = inner(view)

    def limits(self) -> Floats:
        return self.inner.limits()

    def nominations(self) -> Flags:
        return self.inner.nominations()

    def match_limits(self) -> Floats:
        return self.inner.match_limits()

    def final_bids(self) -> Floats:
        return self.inner.final_bids()

    def shunned(self) -> Flags | bool:
        return self.inner.shunned()

    def set_opens(self) -> None:
        self.inner.set_opens()

    def hammer_falls(self) -> None:
        self.inner.hammer_falls()

    def reasons(self) -> list[str]:
        return self.inner.reasons()


class Panel(Bidder):
    """A bidder of its own for each seat."""

    def __init__(self, makers: Sequence[MakeBidder], view: View) -> None:
        super().__init__(view)
        self.members = [make(replace(view, seats=view.seats[i : i + 1])) for i, make in enumerate(makers)]

    def limits(self) -> Floats:
        return np.hstack([member.limits() for member in self.members])

    def nominations(self) -> Flags:
        return reduce(np.logical_or, (member.nominations() for member in self.members))

    def match_limits(self) -> Floats:
        return np.hstack([member.match_limits() for member in self.members])

    def final_bids(self) -> Floats:
        return np.hstack([member.final_bids() for member in self.members])

    def shunned(self) -> Flags:
        return np.vstack([np.broadcast_to(m.shunned(), (1, len(self.view.terms.opening))) for m in self.members])

    def set_opens(self) -> None:
        for member in self.members:
            member.view.round, member.view.rounds_left = self.view.round, self.view.rounds_left
            member.set_opens()

    def hammer_falls(self) -> None:
        for member in self.members:
            member.hammer_falls()

    def reasons(self) -> list[str]:
        return [reason for member in self.members for reason in member.reasons()]
