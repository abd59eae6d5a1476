"""A past auction's results, and the `AuctionSetup` that replays them in the engine."""

from __future__ import annotations

from collections.abc import Collection
from functools import cached_property, partial
from pathlib import Path

import numpy as np

from scenarios.history.inference import infer_missing_bids
from scenarios.history.recorded import RecordedBidder, RecordedSales
from simulator.engine.bidder import BidderGroup
from simulator.engine.setup import AuctionSetup, StartingState
from simulator.engine.state import NOBODY
from simulator.league.auction import Auction
from simulator.league.errors import UserError
from simulator.league.money import adopt
from simulator.league.results import Progress, Results
from simulator.records.auctions import open_auction, open_results


class AuctionRecord(RecordedSales):
    """A real auction, from which a replay or a takeover can be set up."""

    @classmethod
    def of(cls, auction: Auction, results: Results) -> AuctionRecord:
        """Raises a `UserError` if a sale in `results` breaks the rules."""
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
                # Only a team whose bid was matched can have lost at the price itself.
                most = price[lot] if matched[lot] else price[lot] - 1
                bids[lot, team] = max(min(bid.lakh, most), bids[lot, team])
        return cls(auction, results, winner, price, matched, bids)

    def before(self, lot: int) -> Progress:
        """The real sales and passes before a lot was called, with that lot on the block."""
        if lot not in self.order:
            raise UserError(
                f"{self.auction.players[lot].name} is not on record as called, so the day cannot start there."
            )
        keys = [self.auction.players[earlier].key for earlier in self.order[: self.order.index(lot)]]
        sales = {sale.player: sale for sale in self.results.sales}
        made = tuple(sales[key] for key in keys if key in sales)
        return Progress(made, tuple(key for key in keys if key not in sales), self.auction.players[lot].key)

    @cached_property
    def completed(self) -> AuctionRecord:
        """The record with its missing bids inferred."""
        return self if self.is_complete else infer_missing_bids(self)

    def auction_setup(
        self, start: StartingState, bidder_groups: tuple[BidderGroup, ...], taken_over: Collection[str] = ()
    ) -> AuctionSetup:
        """The rest of the day from `start`, in the real order.

        A team that really ended short of the minimum squad is left so, unless its code is among the `taken_over`.
        """
        auction, to_come = self.auction, set(start.to_come.tolist())
        exempt = tuple(
            seat
            for seat, code in enumerate(auction.codes)
            if code not in taken_over
            and len(auction.squad(code)) + (self.winner == seat).sum() < auction.rules.squad_min
        )
        order = tuple(lot for lot in self.order if lot in to_come)
        return AuctionSetup(start, bidder_groups, order, self.completed.openings, exempt)

    def replay(self) -> AuctionSetup:
        """The whole auction, with every team bidding as it really did."""
        everyone = tuple(range(len(self.auction.teams)))
        return self.auction_setup(
            StartingState(self.auction), (BidderGroup(everyone, partial(RecordedBidder, self.completed)),)
        )


def open_record(name_or_folder: str | Path) -> AuctionRecord:
    """A shipped year, a folder with results, or the journal of an auction day."""
    if Path(str(name_or_folder)).is_file():
        from scenarios.history.journal import read_journal  # SQLite and msgspec are not needed for the rest

        journal = read_journal(name_or_folder)
        adopt(journal.auction.money)
        return AuctionRecord.of(journal.auction, journal.results)
    auction, results = open_auction(name_or_folder), open_results(name_or_folder)
    if results is None:
        raise UserError(f"{auction.name} has no results, so it cannot be replayed. To forecast it, use simulate.")
    return AuctionRecord.of(auction, results)
