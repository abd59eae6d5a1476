"""A past auction's results, and the sitting that gives them back when it is run through the room."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path

import numpy as np

from scenarios.history.inference import infer_missing_bids
from scenarios.history.recorded import BiddingPower, RecordedBidder, bidding_power_of
from simulator.engine.bidder import BidderGroup
from simulator.engine.setup import AuctionSetup, StartingState
from simulator.engine.state import NOBODY
from simulator.league.arrays import Flags, Ints
from simulator.league.auction import Auction
from simulator.league.errors import UserError
from simulator.league.results import Progress, Results
from simulator.records.auctions import open_auction, open_results


@dataclass(frozen=True, eq=False)
class AuctionRecord:
    """`winner`, `price` (lakh) and `matched` are (lots,). `losing_bids` is (lots, teams) lakh, 0 for none.

    The rest is empty until it is `completed`: the lots whose price is `unexplained` by the bids on record, the
    (lot, team) bids that are `inferred`, the lots on which the old team `declined` to match a final raise, and the
    `openings` of lots that can reach their price only by starting at it.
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

    @classmethod
    def of(cls, auction: Auction, results: Results) -> AuctionRecord:
        StartingState(auction, Progress(results.sales)).check()
        lots, seat = len(auction.lots), auction.codes.index
        winner, price, matched = np.full(lots, NOBODY), np.zeros(lots, int), np.zeros(lots, bool)
        bids = np.zeros((lots, len(auction.teams)), int)
        for sale in results.sales:
            lot = auction.index_of[sale.player]
            winner[lot], price[lot], matched[lot] = seat(sale.team), sale.price_lakh, sale.rtm
        for bid in results.bids:
            lot, team = auction.index_of[bid.player], seat(bid.team)
            if team != winner[lot]:
                # Only a side whose bid was matched can have lost at the price itself.
                most = price[lot] if matched[lot] else price[lot] - 1
                bids[lot, team] = max(min(bid.lakh, most), bids[lot, team])
        return cls(auction, results, winner, price, matched, bids)

    @cached_property
    def order(self) -> tuple[int, ...]:
        keys = dict.fromkeys([*self.results.order, *(sale.player for sale in self.results.sales)])
        return tuple(self.auction.index_of[key] for key in keys)

    def before(self, lot: int) -> Progress:
        """The real state of the day as a lot came up."""
        if lot not in self.order:
            raise UserError(
                f"{self.auction.players[lot].name} is not on record as called, so the day cannot start there."
            )
        keys = [self.auction.players[earlier].key for earlier in self.order[: self.order.index(lot)]]
        sales = {sale.player: sale for sale in self.results.sales}
        made = tuple(sales[key] for key in keys if key in sales)
        return Progress(made, tuple(key for key in keys if key not in sales), self.auction.players[lot].key)

    @cached_property
    def means(self) -> BiddingPower:
        return bidding_power_of(self)

    @cached_property
    def completed(self) -> AuctionRecord:
        """With what the record lacks inferred."""
        return self if self.is_complete else infer_missing_bids(self)

    def auction_setup(
        self, start: StartingState, bidder_groups: tuple[BidderGroup, ...], taken_over: Collection[str] = ()
    ) -> AuctionSetup:
        """The rest of the day from `start`, in the real order.

        A side that really ended short of the minimum squad is left so, unless its code is among the `taken_over`.
        """
        auction, to_come = self.auction, set(start.to_come.tolist())
        exempt_from_minimum = tuple(
            seat
            for seat, code in enumerate(auction.codes)
            if code not in taken_over
            and len(auction.squad(code)) + (self.winner == seat).sum() < auction.rules.squad_min
        )
        order = tuple(lot for lot in self.order if lot in to_come)
        return AuctionSetup(start, bidder_groups, order, self.completed.openings, exempt_from_minimum)

    def replay(self) -> AuctionSetup:
        everyone = tuple(range(len(self.auction.teams)))
        return self.auction_setup(
            StartingState(self.auction), (BidderGroup(everyone, partial(RecordedBidder, self.completed)),)
        )


def open_record(name_or_folder: str | Path) -> AuctionRecord:
    """A shipped year, a folder with results, or the journal of an auction day."""
    if Path(str(name_or_folder)).is_file():
        from scenarios.history.journal import read_journal  # SQLite and msgspec are not needed for the rest

        journal = read_journal(name_or_folder)
        return AuctionRecord.of(journal.auction, journal.results)
    auction, results = open_auction(name_or_folder), open_results(name_or_folder)
    if results is None:
        raise UserError(f"{auction.name} has no results, so it cannot be replayed. To forecast it, use simulate.")
    return AuctionRecord.of(auction, results)
