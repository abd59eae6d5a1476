"""A past auction's results, as limits that give them back when they are run through the room."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path

import numpy as np

from simulator.engine.bidder import Bidder, Desk, View
from simulator.engine.room import hold
from simulator.engine.sitting import Sitting, Start
from simulator.engine.state import NOBODY, matchable, read_only
from simulator.league.arrays import Flags, Floats, Ints
from simulator.league.auction import Auction
from simulator.league.errors import UserError
from simulator.league.money import crore
from simulator.league.results import Progress, Results
from simulator.records.auctions import open_auction, open_results


@dataclass(frozen=True, eq=False)
class Record:
    """`winner`, `price` (lakh) and `matched` are (lots,). `losing_bids` is (lots, teams) lakh, 0 for none.

    The rest is empty until it is `completed`: the (lot, team) bids that are `inferred`, the lots on which the old team
    `declined` to match a final raise, and the `openings` of lots that can reach their price only by starting at it.
    """

    auction: Auction
    results: Results
    winner: Ints
    price: Ints
    matched: Flags
    losing_bids: Ints
    inferred: frozenset[tuple[int, int]] = frozenset()
    declined: frozenset[int] = frozenset()
    openings: Mapping[int, int] = field(default_factory=dict)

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
            lot, team = auction.index_of[bid.player], seat(bid.team)
            if team != winner[lot]:
                # Only a side whose bid was matched can have lost at the price itself.
                bids[lot, team] = max(min(bid.lakh, price[lot] - (not matched[lot])), bids[lot, team])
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
        hold(Sitting(Start(self.auction), (desk,), self.order, openings, desk.seats), range(1), 0)

    @property
    def ceilings(self) -> Ints:
        """(lots, teams) the most that each side could have bid when he came up."""
        return self._means[0]

    @cached_property
    def _means(self) -> tuple[Ints, Ints]:
        """The ceilings, and (lots,) the team that then had a card to use on him, or NOBODY."""
        ceilings, holders = np.zeros_like(self.losing_bids), np.full(len(self.winner), NOBODY)

        def look(bidder: Bidder) -> None:
            terms, state = bidder.view.terms, bidder.view.state
            lot = state.lot[0]
            ceilings[lot] = state.ceiling[0, terms.overseas[lot]]
            if matchable(terms, state, 0, lot):
                holders[lot] = terms.rtm_team[lot]

        self.watch(partial(Recorded, self), look)
        return ceilings, holders

    @cached_property
    def completed(self) -> tuple[Record, list[int]]:
        """With what the record lacks inferred, and the lots whose recorded bids do not give their price."""
        (ceilings, holders), ladder = self._means, self.auction.rules.ladder
        final_raise = self.auction.rules.right_to_match == "final-raise"
        bids, inferred, declined, openings, unexplained = np.minimum(self.losing_bids, ceilings), set(), set(), {}, []
        for lot in np.flatnonzero(self.winner != NOBODY).tolist():
            price, base, row = int(self.price[lot]), self.auction.lots[lot].base_price_lakh, bids[lot]
            leader = winner = int(self.winner[lot])
            if self.matched[lot]:
                leader = self._matched_rival(lot)
                if row[leader] < price:
                    inferred.add((lot, leader))
                # The side that matched had no need to bid, but would not have let him go unsold.
                row[leader], row[winner] = price, base * (price > base)
            others = np.where(np.arange(len(row)) == leader, 0, row)
            under, last_losing = int(others.argmax()), ladder.legal_bid(price - 1, base)
            hammer = ladder.above(int(others[under])) if others[under] >= base else base
            reachable = hammer < price == ladder.legal_bid(price, base)
            if hammer == price or (reachable and self.matched[lot] and final_raise):
                continue
            unexplained.append(lot)
            if reachable and self.matched[lot]:
                row[winner] = last_losing
            elif reachable and final_raise and under == holders[lot] and row[under] >= base:
                # The old team's figure is the bid that it offered to match, so its own bids stopped short of that.
                claimed_at, row[under] = row[under], 0
                if row.max() < (rung_before := ladder.legal_bid(claimed_at - 1, base)):
                    row[under] = rung_before
                declined.add(lot)
            elif reachable and others[under] >= base and ceilings[lot, under] >= last_losing:
                row[under] = last_losing
                inferred.add((lot, under))
            else:
                openings[lot] = price
        filled = replace(self, losing_bids=bids, openings=openings)
        return replace(filled, inferred=frozenset(inferred), declined=frozenset(declined)), unexplained

    def _matched_rival(self, lot: int) -> int:
        """Whose bid was matched: of those who could pay the price, the highest on record, or else the richest."""
        ceilings, winner = self.ceilings[lot], self.winner[lot]
        able = [team for team, most in enumerate(ceilings) if team != winner and most >= self.price[lot]]
        if not able:
            raise UserError(
                f"{self.auction.codes[winner]} cannot have matched {crore(self.price[lot])} for "
                f"{self.auction.players[lot].name}: no other side could bid that when he came up. "
                "Check his rtm and sale_order."
            )
        return max(able, key=lambda team: (self.losing_bids[lot, team], ceilings[team]))

    def sitting(self, start: Start, desks: tuple[Desk, ...], taken_over: Collection[str] = ()) -> Sitting:
        """The rest of the day from `start`, in the real order.

        A side that really ended short of the minimum squad is left so, unless its code is among the `taken_over`.
        """
        auction, to_come = self.auction, set(start.to_come.tolist())
        excused = tuple(
            seat
            for seat, code in enumerate(auction.codes)
            if code not in taken_over
            and len(auction.squad(code)) + (self.winner == seat).sum() < auction.rules.squad_min
        )
        order = tuple(lot for lot in self.order if lot in to_come)
        return Sitting(start, desks, order, self.completed[0].openings, excused)

    def replay(self) -> Sitting:
        everyone = tuple(range(len(self.auction.teams)))
        return self.sitting(Start(self.auction), (Desk(everyone, partial(Recorded, self.completed[0])),))


def open_record(name_or_folder: str | Path) -> Record:
    """A shipped year, a folder with results, or the journal of an auction day."""
    if Path(str(name_or_folder)).is_file():
        from scenarios.history.journal import read_journal

        journal = read_journal(name_or_folder)
        return Record.of(journal.auction, journal.results)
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


class _Watched(Recorded):
    def __init__(
        self, record: Record, watcher: Callable[[View], Bidder], look: Callable[[Bidder], None], view: View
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
