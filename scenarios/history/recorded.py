"""Bidders who do as a record says, and watching a real day through them."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from simulator.engine.bidder import Bidder, BidderGroup, View
from simulator.engine.room import run_auction
from simulator.engine.setup import AuctionSetup, StartingState
from simulator.engine.state import NOBODY, matchable, read_only
from simulator.league.arrays import Flags, Floats, Ints
from simulator.league.money import crore

if TYPE_CHECKING:
    from scenarios.history.record import AuctionRecord


class RecordedBidder(Bidder):
    """Bids as the record says: a loser to his last bid, and a winner to the price."""

    def __init__(self, record: AuctionRecord, view: View) -> None:
        super().__init__(view)
        self.record = record
        self.wins = record.winner[:, None] == view.seats
        self.bids = record.losing_bids[:, view.seats].astype(np.float32)
        # Where a match was declined, the old team would have paid anything short of the price, and the winner bid it.
        self.declined = np.isin(np.arange(len(record.price)), list(record.declined))[:, None]
        last_losing = record.auction.rules.ladder.round_down((record.price - 1).clip(0))[:, None]
        self.claims = (self.declined * last_losing * (view.terms.rtm_team[:, None] == view.seats)).astype(np.float32)
        self.raises = np.where(self.declined & self.wins, record.price[:, None], self.bids).astype(np.float32)

    def winning_limit(self) -> Floats:
        """(runs,) lakh."""
        return np.asarray(self.record.price[self.view.state.lot], np.float32)

    def limits(self) -> Floats:
        lot = self.view.state.lot
        return np.where(self.wins[lot] & ~self.record.matched[lot, None], self.winning_limit()[:, None], self.bids[lot])

    def match_limits(self) -> Floats:
        lot = self.view.state.lot
        return np.where(
            self.wins[lot] & self.record.matched[lot, None], self.winning_limit()[:, None], self.claims[lot]
        )

    def final_bids(self) -> Floats:
        return self.raises[self.view.state.lot]

    def nominations(self) -> Flags:
        return np.zeros(self.view.state.owner.shape, bool)

    def reasons(self) -> list[str]:
        lot = int(self.view.state.lot[0])

        def reason(team: int, won: bool, bid: float, claim: float) -> str:
            if claim:
                return "it is inferred to have claimed him, and declined the final raise"
            if won and self.record.matched[lot]:
                return "it means to use its right to match"
            if (lot, team) in self.record.inferred:
                return "inferred from the price"
            if 0 < bid < self.record.openings.get(lot, 0):
                return f"its last bid on record is {crore(bid)}"
            return "as recorded" if won or bid else "no bid on record"

        return list(map(reason, self.view.seats.tolist(), self.wins[lot], self.bids[lot], self.claims[lot]))


class _Watched(RecordedBidder):
    def __init__(
        self, record: AuctionRecord, watcher: Callable[[View], Bidder], look: Callable[[Bidder], None], view: View
    ) -> None:
        # If lots open at their price, and every rival bids it where a card was used, each sale comes out as it did.
        ready = (record.price * record.matched)[:, None] * (record.winner[:, None] != view.seats)
        super().__init__(replace(record, losing_bids=ready), view)
        self.real_bids, self.underbidder, self.look = record.losing_bids, np.zeros(1, np.int32), look
        self.watcher = watcher(replace(view, state=read_only(view.state._replace(underbidder=self.underbidder))))

    def limits(self) -> Floats:
        self.look(self.watcher)
        return super().limits()

    def hammer_falls(self) -> None:
        # The watcher is told who the underbidder really was.
        bids = self.real_bids[self.view.state.lot[0]]
        self.underbidder[0] = bids.argmax() if bids.any() else NOBODY
        self.watcher.hammer_falls()


def watch(record: AuctionRecord, watcher: Callable[[View], Bidder], look: Callable[[Bidder], None]) -> None:
    """Play the day through. `watcher` sits in for every team, and `look` is handed it as each lot comes up."""
    openings = {lot: int(record.price[lot]) for lot in record.order if record.winner[lot] != NOBODY}
    bidder_group = BidderGroup(tuple(range(len(record.auction.teams))), partial(_Watched, record, watcher, look))
    run_auction(
        AuctionSetup(StartingState(record.auction), (bidder_group,), record.order, openings, bidder_group.seats),
        range(1),
        0,
    )


class BiddingPower(NamedTuple):
    """What the sides had as each lot came up."""

    ceilings: Ints  # (lots, teams) the most that each could have bid
    holders: Ints  # (lots,) the team that had a card to use on him, or NOBODY


def bidding_power_of(record: AuctionRecord) -> BiddingPower:
    means = BiddingPower(np.zeros_like(record.losing_bids), np.full(len(record.winner), NOBODY))

    def look(bidder: Bidder) -> None:
        terms, state = bidder.view.terms, bidder.view.state
        lot = state.lot[0]
        means.ceilings[lot] = state.ceiling[0, terms.overseas[lot]]
        if matchable(terms, state, 0, lot):
            means.holders[lot] = terms.rtm_team[lot]

    watch(record, partial(RecordedBidder, record), look)
    return means
