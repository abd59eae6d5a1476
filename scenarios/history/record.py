"""A past auction's results, as limits that give them back when they are run through the room."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path

import numpy as np

from simulator.engine.bidder import Bidder, Desk, View
from simulator.engine.room import hold
from simulator.engine.sitting import Sitting, Start
from simulator.engine.state import NOBODY, read_only
from simulator.league.arrays import Flags, Floats, Ints
from simulator.league.auction import Auction
from simulator.league.errors import UserError
from simulator.league.results import Progress, Results
from simulator.records.auctions import open_auction, open_results


@dataclass(frozen=True, eq=False)
class Record:
    """`winner`, `price` (lakh) and `matched` are (lots,). `losing_bids` is (lots, teams) lakh, 0 for none."""

    auction: Auction
    results: Results
    winner: Ints
    price: Ints
    matched: Flags
    losing_bids: Ints

    @classmethod
    def of(cls, auction: Auction, results: Results) -> Record:
        Start(auction, Progress(results.sales)).state  # noqa: B018 - refuses an illegal sale, with the reason
        lots, seat = len(auction.lots), auction.codes.index
        winner, price, matched = np.full(lots, NOBODY), np.zeros(lots, int), np.zeros(lots, bool)
        bids = np.zeros((lots, len(auction.teams)), int)
        for sale in results.sales:
            lot = auction.index_of[sale.player]
            winner[lot], price[lot], matched[lot] = seat(sale.team), sale.price_lakh, sale.rtm
        for bid in results.bids:
            lot = auction.index_of[bid.player]
            if seat(bid.team) != winner[lot]:
                # Only a side whose bid was matched can have lost at the price itself.
                bids[lot, seat(bid.team)] = max(min(bid.lakh, price[lot] - (not matched[lot])), 0)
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

    def watch(self, watcher: Callable[[View], Bidder], look: Callable[[Bidder], None]) -> None:
        """Play the day through. `watcher` sits in for every team, and `look` is handed it as each lot comes up."""
        openings = {lot: int(self.price[lot]) for lot in self.order if self.winner[lot] != NOBODY}
        desk = Desk(tuple(range(len(self.auction.teams))), partial(_Watched, self, watcher, look))
        hold(Sitting(Start(self.auction), (desk,), self.order, openings), range(1), 0)

    @cached_property
    def ceilings(self) -> Ints:
        """(lots, teams) the most that each side could have bid when he came up."""
        ceilings = np.zeros_like(self.losing_bids)

        def look(bidder: Bidder) -> None:
            lot = bidder.view.state.lot[0]
            ceilings[lot] = bidder.view.state.ceiling[0, bidder.view.terms.overseas[lot]]

        self.watch(partial(Recorded, self), look)
        return ceilings

    @cached_property
    def completed(self) -> tuple[Record, dict[int, int]]:
        """With the bids that the record lacks inferred, and the lots that must open at their price for want of them."""
        bids, openings, rules = np.minimum(self.losing_bids, self.ceilings), {}, self.auction.rules
        for lot in np.flatnonzero(self.winner != NOBODY).tolist():
            price, base = int(self.price[lot]), self.auction.lots[lot].base_price_lakh
            if self.matched[lot] and bids[lot].max() < price:
                rivals = np.where(np.arange(bids.shape[1]) == self.winner[lot], -1, self.ceilings[lot])
                bids[lot, rivals.argmax()] = price
            # Where a card was used, the bidding was won by the top loser.
            under = np.sort(np.append(bids[lot], [0, 0]))[-1 - self.matched[lot]]
            under = max(under, base) if self.matched[lot] and price > base else under
            hammer = rules.ladder.above(int(under)) if under >= base else base
            if hammer != price and not (hammer < price and self.matched[lot] and rules.right_to_match == "final-raise"):
                openings[lot] = price
        return replace(self, losing_bids=bids), openings

    def sitting(self, start: Start, desks: tuple[Desk, ...]) -> Sitting:
        """The rest of the day from `start`, in the real order."""
        to_come = set(start.to_come.tolist())
        return Sitting(start, desks, tuple(lot for lot in self.order if lot in to_come), self.completed[1])

    def replay(self) -> Sitting:
        everyone = tuple(range(len(self.auction.teams)))
        return self.sitting(Start(self.auction), (Desk(everyone, partial(Recorded, self.completed[0])),))


def open_record(name_or_folder: str | Path) -> Record:
    auction, results = open_auction(name_or_folder), open_results(name_or_folder)
    if results is None:
        raise UserError(f"{auction.name} has no results, so it cannot be replayed. To forecast it, use simulate.")
    return Record.of(auction, results)


class Recorded(Bidder):
    """Bids as the record says: a loser to his last bid, and a winner to the price."""

    def __init__(self, record: Record, view: View) -> None:
        super().__init__(view)
        self.record = record
        self.wins = record.winner[:, None] == view.seats
        base = (view.terms.opening * (record.price > view.terms.opening))[:, None]
        # The side that matched had no need to bid, but would not have let him go unsold.
        self.bids = np.where(self.wins, base, record.losing_bids[:, view.seats]).astype(np.float32)

    def winning_limit(self) -> Floats:
        """(runs,) lakh."""
        return self.record.price[self.view.state.lot].astype(np.float32)

    def limits(self) -> Floats:
        lot = self.view.state.lot
        return np.where(self.wins[lot] & ~self.record.matched[lot, None], self.winning_limit()[:, None], self.bids[lot])

    def match_limits(self) -> Floats:
        lot = self.view.state.lot
        return (self.wins[lot] & self.record.matched[lot, None]) * self.winning_limit()[:, None]

    def final_bids(self) -> Floats:
        return self.bids[self.view.state.lot]

    def nominations(self) -> Flags:
        return np.zeros(self.view.state.owner.shape, bool)

    def reasons(self) -> list[str]:
        lot = self.view.state.lot[0]
        return [
            "as recorded" if won or bid else "no bid on record"
            for won, bid in zip(self.wins[lot], self.bids[lot], strict=True)
        ]


class _Watched(Recorded):
    def __init__(
        self, record: Record, watcher: Callable[[View], Bidder], look: Callable[[Bidder], None], view: View
    ) -> None:
        # If lots open at their price, and every rival bids it where a card was used, each sale comes out as it did.
        ready = np.zeros_like(record.losing_bids) + (record.price * record.matched)[:, None]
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
