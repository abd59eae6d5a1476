"""A real auction's sales and bids as arrays, a bidder that repeats them, and a replay for observers."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from simulator.engine.bidder import Bidder, BidderGroup, View
from simulator.engine.observers import ObservedRoom, Observer, Process, RoomEvent
from simulator.engine.room import run_auction
from simulator.engine.setup import AuctionSetup, StartingState
from simulator.engine.state import NOBODY, matchable, read_only
from simulator.league.arrays import Flags, Floats, Ints
from simulator.league.auction import Auction
from simulator.league.money import crore
from simulator.league.results import Results


class BiddingPower(NamedTuple):
    """What each team could do as each lot was called."""

    ceilings: Ints  # (lots, teams) lakh: the most that it could have bid
    holders: Ints  # (lots,) the team that could have used a right-to-match card on him, or NOBODY


@dataclass(frozen=True, eq=False)
class RecordedSales:
    """`winner`, `price` (lakh) and `matched` are (lots,). `losing_bids` is (lots, teams) lakh, 0 for none.

    `infer_missing_bids` fills in the rest: the lots whose price is `unexplained` by the bids on record, the (lot, team)
    bids that are `inferred`, the lots on which the old team `declined` to match a final raise, and the `openings` of
    lots that can reach their price only by starting at it.
    """

    auction: Auction
    results: Results
    winner: Ints
    price: Ints
    matched: Flags
    losing_bids: Ints
    is_complete: bool = False
    unexplained: tuple[int, ...] = ()
    inferred: frozenset[tuple[int, int]] = frozenset()
    declined: frozenset[int] = frozenset()
    openings: Mapping[int, int] = field(default_factory=dict)

    @cached_property
    def order(self) -> tuple[int, ...]:
        """The lots in the order in which they were called."""
        keys = dict.fromkeys([*self.results.order, *(sale.player for sale in self.results.sales)])
        return tuple(self.auction.index_of[key] for key in keys)

    @cached_property
    def bidding_power(self) -> BiddingPower:
        power = BiddingPower(np.zeros_like(self.losing_bids), np.full(len(self.winner), NOBODY))

        def note(bidder: Bidder) -> None:
            terms, state = bidder.view.terms, bidder.view.state
            lot = state.lot[0]
            power.ceilings[lot] = state.ceiling[0, terms.overseas[lot]]
            if matchable(terms, state, 0, lot):
                power.holders[lot] = terms.rtm_team[lot]

        replay_to_bidder(self, partial(RecordedBidder, self), note)
        return power


class RecordedBidder(Bidder):
    """Bids as the record says: a loser to his last bid, and a winner to the price."""

    def __init__(self, record: RecordedSales, view: View) -> None:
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
        """(runs,) lakh: how far the real winner of the lot on the block would go."""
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


def replay_to_bidder(
    record: RecordedSales, make_bidder: Callable[[View], Bidder], on_lot: Callable[[Bidder], None]
) -> None:
    """Replay the real sales to a bidder that takes no part in them, and pass it to `on_lot` as each lot is called."""
    everyone = tuple(range(len(record.auction.teams)))
    # Each sale comes out as it did if the lot opens at its price, and every rival bids that where a card was used.
    openings = {lot: int(record.price[lot]) for lot in record.order if record.winner[lot] != NOBODY}
    rival_bids = (record.price * record.matched)[:, None] * (record.winner[:, None] != everyone)
    teams = BidderGroup(everyone, partial(RecordedBidder, replace(record, losing_bids=rival_bids)))
    setup = AuctionSetup(StartingState(record.auction), (teams,), record.order, openings, exempt_from_minimum=everyone)
    run_auction(setup, range(1), 0, _PassiveBidder(record.losing_bids, make_bidder, on_lot))


@dataclass(frozen=True)
class _PassiveBidder(Observer):
    """Tells a bidder of each sale and its real underbidder, without asking it to bid."""

    losing_bids: Ints
    make_bidder: Callable[[View], Bidder]
    on_lot: Callable[[Bidder], None]

    def watch(self, room: ObservedRoom) -> Process:
        view, underbidder = room.bidders[0].view, np.zeros(1, np.int32)
        bidder = self.make_bidder(replace(view, state=read_only(view.state._replace(underbidder=underbidder))))
        while event := (yield room.timeline.wait_for(RoomEvent.LOT_CALLED, RoomEvent.HAMMER_FALLS)):
            if event is RoomEvent.LOT_CALLED:
                self.on_lot(bidder)
            else:
                bids = self.losing_bids[room.state.lot[0]]
                underbidder[0] = bids.argmax() if bids.any() else NOBODY
                bidder.hammer_falls()
