"""Bidders that change or combine the answers of other bidders. To watch an auction, write an `Observer` instead."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial, reduce
from typing import NamedTuple

import numpy as np

from simulator.engine.bidder import Bidder, BidderGroup, Round, View
from simulator.league.arrays import Flags, Floats
from strategies.strategy import MakeBidder


class BidderWrapper(Bidder):
    """Passes every question and event to `inner`, unless a subclass overrides it."""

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
    """The limits in lakh to which a team must `bid` and `match` for a lot, and the `reason` that the log gives."""

    bid: int = 0
    match: int = 0
    reason: str = "as it was told"


def with_forced_bids(group: BidderGroup, lot: int, forced: Mapping[int, ForcedBid]) -> BidderGroup:
    """The same group, except that on one lot the teams in `forced` (by seat) make those bids.

    The lot must be called at the same turn in every run, as it is when it is on the block or the order is fixed.
    """
    own = [forced.get(seat) for seat in group.seats]
    return BidderGroup(group.seats, partial(_ForcedBidder, lot, own, group.bidder)) if any(own) else group


class _ForcedBidder(BidderWrapper):
    def __init__(self, lot: int, forced: Sequence[ForcedBid | None], inner: MakeBidder, view: View) -> None:
        super().__init__(inner, view)
        self.lot, self.forced = lot, forced
        self.is_forced = np.array([bid is not None for bid in forced])
        self.bids = np.array([bid.bid if bid else 0 for bid in forced], np.float32)
        self.matches = np.array([bid.match if bid else 0 for bid in forced], np.float32)

    def limits(self) -> Floats:
        return self._override(self.bids, self.inner.limits())

    def match_limits(self) -> Floats:
        return self._override(self.matches, self.inner.match_limits())

    def final_bids(self) -> Floats:
        return self._override(self.bids, self.inner.final_bids())

    def avoided_lots(self) -> Flags:
        is_lot = np.arange(len(self.view.terms.opening)) == self.lot
        return np.asarray(self.inner.avoided_lots() | (self.is_forced[:, None] & is_lot))

    def reasons(self) -> list[str]:
        own = self.inner.reasons()
        if self.view.state.lot[0] != self.lot:
            return own
        return [bid.reason if bid else reason for bid, reason in zip(self.forced, own, strict=True)]

    def _override(self, amounts: Floats, own: Floats) -> Floats:
        view = self.view
        # Only in a recall can he be on the block in another run and not in the first.
        if view.round is Round.RECALL or view.state.lot[0] == self.lot:
            return np.where((view.state.lot == self.lot)[:, None] & self.is_forced, amounts, own)
        return own


class PerSeatBidders(Bidder):
    """Combines one bidder for each seat into a bidder for the group."""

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
