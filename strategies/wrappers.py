"""Bidders made of other bidders."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial, reduce
from typing import NamedTuple

import numpy as np

from simulator.engine.bidder import Bidder, BidderGroup, Round, View
from simulator.league.arrays import Flags, Floats
from strategies.strategy import MakeBidder


class BidderWrapper(Bidder):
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

    def avoided_lots(self) -> Flags | bool:
        return self.inner.avoided_lots()

    def set_opens(self) -> None:
        self.inner.set_opens()

    def hammer_falls(self) -> None:
        self.inner.hammer_falls()

    def reasons(self) -> list[str]:
        return self.inner.reasons()


class ForcedBid(NamedTuple):
    """The lakh to which a side must `bid` and `match` for a lot, and the `reason` that the log gives."""

    bid: int = 0
    match: int = 0
    reason: str = "as it was told"


def with_forced_bids(bidder_group: BidderGroup, lot: int, orders: Mapping[int, ForcedBid]) -> BidderGroup:
    """The same desk, but for one lot, on which the teams in `orders` do as they are told.

    He must come up at the same turn in every run, as he does when he is on the block or the order is fixed.
    """
    own = [orders.get(seat) for seat in bidder_group.seats]
    return BidderGroup(bidder_group.seats, partial(_Told, lot, own, bidder_group.bidder)) if any(own) else bidder_group


class _Told(BidderWrapper):
    def __init__(self, lot: int, orders: Sequence[ForcedBid | None], inner: MakeBidder, view: View) -> None:
        super().__init__(inner, view)
        self.lot, self.orders = lot, orders
        self.bound = np.array([order is not None for order in orders])
        self.bids = np.array([order.bid if order else 0 for order in orders], np.float32)
        self.matches = np.array([order.match if order else 0 for order in orders], np.float32)

    def limits(self) -> Floats:
        return self._but(self.bids, self.inner.limits())

    def match_limits(self) -> Floats:
        return self._but(self.matches, self.inner.match_limits())

    def final_bids(self) -> Floats:
        return self._but(self.bids, self.inner.final_bids())

    def avoided_lots(self) -> Flags:
        him = np.arange(len(self.view.terms.opening)) == self.lot
        return np.asarray(self.inner.avoided_lots() | (self.bound[:, None] & him))

    def reasons(self) -> list[str]:
        own = self.inner.reasons()
        if self.view.state.lot[0] != self.lot:
            return own
        return [order.reason if order else reason for order, reason in zip(self.orders, own, strict=True)]

    def _but(self, ordered: Floats, own: Floats) -> Floats:
        view = self.view
        # Only in a recall can he be on the block in another run and not in the first.
        if view.round is Round.RECALL or view.state.lot[0] == self.lot:
            return np.where((view.state.lot == self.lot)[:, None] & self.bound, ordered, own)
        return own


class PerSeatBidders(Bidder):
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

    def avoided_lots(self) -> Flags:
        return np.vstack([np.broadcast_to(m.avoided_lots(), (1, len(self.view.terms.opening))) for m in self.members])

    def set_opens(self) -> None:
        for member in self.members:
            member.view.round, member.view.rounds_left = self.view.round, self.view.rounds_left
            member.set_opens()

    def hammer_falls(self) -> None:
        for member in self.members:
            member.hammer_falls()

    def reasons(self) -> list[str]:
        return [reason for member in self.members for reason in member.reasons()]
