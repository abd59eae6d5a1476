"""The auction room: a SimPy simulation that takes a whole batch of runs through the auction together.

The auctioneer, each bidder and each observer is a process. `Room._sell` is the sale of one lot, and the hammer price is
set by `find_winners_and_prices` in `hammer.py`.
"""

from collections.abc import Callable
from concurrent.futures import CancelledError

import numpy as np
import simpy

from simulator.compiled import bound
from simulator.engine import hammer
from simulator.engine.bidder import Round, View
from simulator.engine.calling_order import calling_queue, draw_sets, stages_along
from simulator.engine.observers import Observer, Process, RoomEvent, Timeline
from simulator.engine.outcome import Outcome
from simulator.engine.random_keys import Keys, random_bits, run_keys, uniforms
from simulator.engine.setup import AuctionSetup
from simulator.engine.state import MOST_LAKH, NOBODY, TO_COME, read_only
from simulator.league.arrays import Floats, Ints


def run_auction(setup: AuctionSetup, runs: range, seed: int, *observers: Observer) -> Outcome:
    """Run the auction to its end. Raises `CancelledError` if an observer cancels it."""
    room = Room(setup, runs, seed, *observers)
    room.timeline.run()
    if not room.finished:
        raise CancelledError
    return Outcome(runs, room.state)


class Room:
    """One batch of runs. `timeline.run()` advances it until it ends, is paused or is cancelled.

    `ObservedRoom` describes the attributes. While `manual_group` is the index of a bidder group, that group's bidder is
    asked for no amounts, and another process gives them through `enter_bids`.
    """

    def __init__(self, setup: AuctionSetup, runs: range, seed: int, *observers: Observer) -> None:
        self.setup, self.start, self.runs, self.seed = setup, setup.start, runs, seed
        self.state = state = self.start.state.repeated(rows := len(runs) * setup.copies)
        self.terms = terms = self.start.terms._replace(opening=self.start.terms.opening.copy())
        terms.opening[list(setup.openings)] = list(setup.openings.values())
        self.round, self.order_is_drawn, self.finished = Round.FULL, setup.order is None, False
        self.manual_group: int | None = None
        self._some_kept = False
        self.bids = np.zeros_like(state.purse)
        self.match_limit, self.matched = np.zeros_like(state.price), np.zeros(rows, bool)

        self._find_winners = bound(hammer.find_winners_and_prices, terms, state, self.bids, self.rng_keys("ties"))
        self._record_sales = bound(hammer.record_sales, terms, state, self.matched)
        if self.start.auction.rules.right_to_match != "none":
            self._collect_claims = bound(hammer.collect_rtm_claims, terms, state, self.bids, self.match_limit)
            self.take_final_raises = bound(hammer.take_final_raises, terms, state, self.bids)
            self._resolve_claims = bound(hammer.resolve_rtm_claims, terms, state, self.match_limit, self.matched)

        def bidder_keys(purpose: str) -> Keys:
            return run_keys(seed, f"bidder: {purpose}", runs).repeat(setup.copies)

        # The views get copies of the seats, since a bidder could alter its own.
        self._seats = [np.array(group.seats, np.int32) for group in setup.bidder_groups]
        public, rounds = (read_only(self.start.terms), read_only(state)), self.start.recalls_left + 1
        self.bidders = [
            group.bidder(View(*public, seats.copy(), bidder_keys, rounds_left=rounds))
            for group, seats in zip(setup.bidder_groups, self._seats, strict=True)
        ]
        self.answers: list[Floats] = [np.zeros((rows, len(seats)), np.float32) for seats in self._seats]

        self.timeline = Timeline()
        self._request = self.timeline.event()
        for group in range(len(self.bidders)):
            self.timeline.process(self._bidder(group))
        for observer in (*setup.observers, *observers):
            self.timeline.process(observer.watch(self))
        self.timeline.auctioneer = self.timeline.process(self._auctioneer())

    def rng_keys(self, purpose: str) -> Keys:
        return run_keys(self.seed, purpose, self.runs).repeat(self.setup.copies)

    def enter_bids(self, group: int, amounts: Floats, lots: Ints) -> None:
        """Enter a group's `amounts` (runs, seats) for `lots` (runs,) in `bids`, clipped to what its teams may bid."""
        seats = self._seats[group]
        self.answers[group] = amounts = np.ascontiguousarray(amounts, np.float32)
        if amounts.shape != (len(lots), len(seats)):
            name = type(self.bidders[group]).__name__
            raise ValueError(f"{name} answered with shape {amounts.shape}, not (runs, seats)")
        hammer.clip_to_legal_bids(self.terms.overseas, self.state.ceiling, lots, seats, amounts, self.bids)

    def _auctioneer(self) -> Process:
        try:
            yield from self._draw_releases()
            yield from self._call_all_rounds()
            yield from self._make_up_minimum()
            self.finished = True
        except simpy.Interrupt as interrupt:
            interrupt.__traceback__ = None
        # That traceback, or a process left waiting, would keep the room's arrays until the next garbage collection.
        self._request.succeed(None)
        self.timeline.close()

    def _bidder(self, group: int) -> Process:
        while respond := (yield self._request):
            respond(group)

    def _request_all(self, respond: Callable[[int], None]) -> simpy.Event:
        """Have each bidder's process call `respond` with its group's index.

        The auctioneer waits on the same event, and resumes last because SimPy wakes processes in the order they waited.
        """
        request, self._request = self._request, self.timeline.event()
        return request.succeed(respond)

    def _ask(self, question: str, lots: Ints) -> simpy.Event:
        """Fill `bids` with the answers of the `Bidder` method named `question`."""

        def respond(group: int) -> None:
            if group != self.manual_group:
                self.enter_bids(group, getattr(self.bidders[group], question)(), lots)

        return self._request_all(respond)

    def _sell(self) -> Process:
        """Sell `state.lot` in every run."""
        state, publish = self.state, self.timeline.publish
        yield from publish(RoomEvent.LOT_CALLED)
        yield self._ask("limits", state.lot)
        self.set_hammer_prices()
        yield from publish(RoomEvent.LIMITS_IN)
        if self._offers:
            yield self._ask("match_limits", state.offered)
            yield from publish(RoomEvent.MATCH_OFFERED)
            if self._collect_claims() and self.start.auction.rules.right_to_match == "final-raise":
                yield self._ask("final_bids", state.offered)
                self.take_final_raises()
                yield from publish(RoomEvent.FINAL_RAISE)
            self._resolve_claims()
        self._record_sales()
        yield from publish(RoomEvent.HAMMER_FALLS)
        self.matched.fill(False)
        yield self._request_all(lambda group: self.bidders[group].hammer_falls())

    def set_hammer_prices(self) -> None:
        """Set each run's leader and hammer price from `bids`. Call it again after changing a limit at `LIMITS_IN`."""
        self._offers = self._find_winners()

    def _draw_releases(self) -> Process:
        """In each run, give every lot who turns out not to be released back to his team, at last season's fee.

        Bidders are told of it as of a sale, so they need nothing new. It is then struck from the ledger.
        """
        auction, state, terms = self.start.auction, self.state, self.terms
        doubtful = np.flatnonzero((auction.p_listed < 1) & (state.owner[0] == TO_COME))
        if not len(doubtful):
            return
        kept = np.zeros(state.owner.shape, bool)
        kept[:, doubtful] = uniforms(self.rng_keys("releases"), terms.lot_keys[doubtful]) >= auction.p_listed[doubtful]
        teams, fees = np.zeros((2, len(auction.lots)), np.int32)
        teams[doubtful] = [auction.codes.index(auction.lots[lot].previous_team or "") for lot in doubtful]
        fees[doubtful] = [auction.lots[lot].last_fee_lakh for lot in doubtful]
        runs, sold, paid = np.arange(len(kept)), state.sold.copy(), state.paid.copy()
        state.underbidder[:] = NOBODY
        for lots in calling_queue(doubtful.astype(np.int16)[None], 0, kept)[0]:
            team = teams[lots]
            # An edited squad may leave a team no room or money for him.
            has_room = state.ceiling[runs, terms.overseas[lots], team] > 0
            stays = (lots != NOBODY) & has_room & (fees[lots] <= state.purse[runs, team])
            state.lot[:], state.leader[:] = np.where(stays, lots, NOBODY), np.where(stays, team, NOBODY)
            state.price[:] = fees[lots]
            self._record_sales()
            yield self._request_all(lambda group: self.bidders[group].hammer_falls())
        state.lot[:] = state.leader[:] = NOBODY
        state.ledger[np.arange(state.ledger.shape[1]) >= sold[:, None]] = 0
        state.sold[:], state.paid[:], self._some_kept = sold, paid, True

    def _call_all_rounds(self) -> Process:
        start, state = self.start, self.state
        resumed = start.in_recall and self.order_is_drawn
        if not self.order_is_drawn:
            given = np.array(self.setup.order, np.int32)
            yield from self._call_in_turn(given, stages_along(start, given))
        elif not resumed:
            order = draw_sets(start, start.to_come, start.sets, self.rng_keys("draw"))
            yield from self._call_in_turn(order[:, : start.called_in_full].T, np.arange(start.called_in_full))
            yield from self._call_nominated(Round.ACCELERATED, order, start.recalls_left)
        state.stage[:] = len(start.to_come)
        list_order = np.arange(state.owner.shape[1], dtype=np.int16)[None]
        for rounds_left in reversed(range(start.recalls_left)):
            yield from self._call_nominated(Round.RECALL, list_order, rounds_left, resumed)
            resumed = False

    def _call_in_turn(self, lots: Ints, stages: Ints) -> Process:
        last_set = None
        for lot, stage in zip(lots, stages, strict=True):
            self.state.stage[:] = stage
            if last_set != (last_set := self.start.sets[min(stage, len(self.start.sets) - 1)]):
                yield from self.timeline.publish(RoomEvent.SET_OPENS)
                yield self._request_all(lambda group: self.bidders[group].set_opens())
            self.state.lot[:] = lot
            if self._some_kept:
                self.state.lot[self.state.owner[np.arange(len(self.bids)), lot] >= 0] = NOBODY
            yield from self._sell()

    def _call_nominated(self, round_: Round, order: Ints, rounds_left: int, resumed: bool = False) -> Process:
        """A recall that is `resumed` starts with the lot on the block, and leaves out those already called in it."""
        state, accelerated = self.state, round_ is Round.ACCELERATED
        first = self.start.called_in_full if accelerated else 0
        nominated = np.zeros(state.owner.shape, bool)
        self.round = round_
        state.lot[:] = NOBODY
        if accelerated:
            state.stage[:] = first

        def nominate(group: int) -> None:
            bidder = self.bidders[group]
            bidder.view.round, bidder.view.rounds_left = round_, rounds_left
            bidder.set_opens()
            np.logical_or(nominated, bidder.nominations(), out=nominated)

        yield from self.timeline.publish(RoomEvent.SET_OPENS)
        yield self._request_all(nominate)
        nominated &= state.owner == TO_COME if accelerated else state.owner < 0
        if resumed:
            nominated &= ~self.start.called_in_recall
            if (key := self.start.progress.on_block) is not None:
                state.lot[:] = block = self.start.auction.index_of[key]
                nominated[:, block] = False
                yield from self._sell()
        for lots, stages in zip(*calling_queue(order, first, nominated), strict=True):
            state.lot[:] = lots
            if accelerated:
                state.stage[:] = stages
            yield from self._sell()

    def _make_up_minimum(self) -> Process:
        """Teams under the minimum squad take the cheapest players left at base price, in a random order of teams."""
        state, terms, base = self.state, self.terms, self.start.terms.opening
        self.round = Round.CLOSING
        priority = random_bits(self.rng_keys("closing"), terms.team_keys) | np.uint64(1)
        short = state.size < terms.squad_min
        short[:, list(self.setup.exempt_from_minimum)] = False
        avoided = np.zeros((len(terms.team_keys), len(base)), bool)
        for bidder, seats in zip(self.bidders, self._seats, strict=True):
            avoided[seats] = bidder.avoided_lots()
        while len(runs := np.flatnonzero(short.any(axis=1))) and len(base):
            teams = (priority[runs] * short[runs]).argmax(axis=1)
            no_slot = (terms.overseas == 1) & (state.overseas[runs, teams] >= terms.overseas_max)[:, None]
            available = (state.owner[runs] < 0) & ~no_slot & (base <= state.purse[runs, teams, None])
            lots = np.where(available, base + MOST_LAKH * avoided[teams], 2 * MOST_LAKH).argmin(axis=1)
            buys = available.any(axis=1)
            state.lot[:] = NOBODY
            state.lot[runs[buys]], state.leader[runs], state.price[runs] = lots[buys], teams, base[lots]
            self._record_sales()
            yield from self.timeline.publish(RoomEvent.HAMMER_FALLS)
            short[runs, teams] = buys & (state.size[runs, teams] < terms.squad_min)
