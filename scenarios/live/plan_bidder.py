"""The plan as a bidder in a practice: the `optimizer`, with the locks, exclusions, ratings and sheet in force."""

from collections.abc import Collection
from functools import partial

import numpy as np

from scenarios.history.journal import Journal, StoredSheet
from simulator.engine.bidder import Bidder, View
from simulator.league.arrays import Flags, Floats
from strategies.bid_sheet import BidSheet, SheetLine
from strategies.optimizer import Optimizer
from strategies.strategy import Briefing, MakeBidder
from strategies.wrappers import BidderWrapper


def sheet_in_force(journal: Journal) -> dict[int, int]:
    """The sheet's limit by lot, in lakh. An exclusion overrules it, and so does a lock made on the day."""
    overruled = {*journal.brief.exclude, *_locked_on_the_day(journal)}
    return {lot: lakh for lot, lakh in journal.setup.sheet.items() if lot not in overruled}


def plan_bidder(journal: Journal, briefing: Briefing) -> MakeBidder:
    """What bids for our team from the point in `briefing`, which has the journal's brief and scouting."""
    setup, players = journal.setup, journal.auction.players
    seats = (journal.auction.codes.index(setup.team),)
    if not (setup.sheet or setup.whole_sheet):
        return Optimizer().prepare(briefing, seats)
    stored = setup.whole_sheet or StoredSheet(
        tuple(SheetLine(f"@{players[lot].key}", lakh) for lot, lakh in setup.sheet.items())
    )
    in_force = sheet_in_force(journal)
    lines = tuple(line for line, lot in zip(stored.lines, setup.sheet, strict=True) if lot in in_force)
    by_sheet = BidSheet(lines, stored.fill, others_lakh=stored.others_lakh, orders=stored.orders).prepare(
        briefing, seats
    )
    if locked := _locked_on_the_day(journal):
        return partial(_LocksFirst, locked, Optimizer().prepare(briefing, seats), by_sheet)
    return by_sheet


def taking_over(call: int, earlier: MakeBidder, later: MakeBidder) -> MakeBidder:
    """`later`, which takes over after `call` lots. Until then `earlier` nominates, as it did in the lots played."""
    return partial(_TakingOver, call, earlier, later)


def _locked_on_the_day(journal: Journal) -> set[int]:
    return {*journal.brief.lock} - {*journal.setup.brief.lock}


class _WithSecond(BidderWrapper):
    """`inner` answers, and a `second` bidder follows the same auction. There is one run."""

    def __init__(self, second: MakeBidder, inner: MakeBidder, view: View) -> None:
        super().__init__(inner, view)
        self.second = second(view)

    def set_opens(self) -> None:
        self.inner.set_opens()
        self.second.set_opens()

    def hammer_falls(self) -> None:
        self.inner.hammer_falls()
        self.second.hammer_falls()


class _TakingOver(_WithSecond):
    def __init__(self, call: int, earlier: MakeBidder, later: MakeBidder, view: View) -> None:
        super().__init__(earlier, later, view)
        self.calls_to_go = call

    def nominations(self) -> Flags:
        return (self.second if self.calls_to_go >= 0 else self.inner).nominations()

    def hammer_falls(self) -> None:
        super().hammer_falls()
        self.calls_to_go -= 1


class _LocksFirst(_WithSecond):
    """The optimizer bids for the `locked` lots, whatever the sheet allows for players who are not on it."""

    def __init__(self, locked: Collection[int], optimizer: MakeBidder, by_sheet: MakeBidder, view: View) -> None:
        super().__init__(optimizer, by_sheet, view)
        self.locked = np.isin(np.arange(len(view.terms.opening)), list(locked))

    @property
    def _bidder(self) -> Bidder:
        return self.second if self.locked[self.view.state.lot[0]] else self.inner

    def limits(self) -> Floats:
        return self._bidder.limits()

    def match_limits(self) -> Floats:
        return self._bidder.match_limits()

    def final_bids(self) -> Floats:
        return self._bidder.final_bids()

    def nominations(self) -> Flags:
        return np.asarray(self.inner.nominations() | self.locked)
