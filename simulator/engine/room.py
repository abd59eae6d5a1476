"""The auction room: one SimPy timeline, on which the auctioneer and the franchises carry a whole batch of runs."""

from collections.abc import Callable, Generator
from typing import Any

import numpy as np
import simpy

from simulator.compiled import bound
from simulator.engine.bid_log import BidLog
from simulator.engine.bidder import Bidder, Round, View
from simulator.engine.calling_order import calling_queue, draw_sets, stages_along
from simulator.engine.hammer import (
    clip_to_legal_bids,
    collect_rtm_claims,
    find_winners_and_prices,
    record_sales,
    resolve_rtm_claims,
)
from simulator.engine.outcome import Outcome
from simulator.engine.random_keys import Keys, random_bits, run_keys
from simulator.engine.setup import AuctionSetup
from simulator.engine.state import MOST_LAKH, NOBODY, TO_COME, read_only
from simulator.league.arrays import Floats, Ints

Process = Generator[simpy.Event, Any, None]
Announcement = Callable[[Bidder], None]


def run_auction(auction_setup: AuctionSetup, runs: range, seed: int, bid_log: BidLog | None = None) -> Outcome:
    """Run the auction to its end. `bid_log`, if given, take down the first of the runs."""
    room = _Room(auction_setup, runs, seed, bid_log)
    room.clock.process(room.auctioneer())
    room.clock.run()
    return Outcome(runs, room.state)


class _Room:
    def __init__(self, auction_setup: AuctionSetup, runs: range, seed: int, bid_log: BidLog | None) -> None:
        self.auction_setup, self.start, self.bid_log = auction_setup, auction_setup.start, bid_log
        self.rules = self.start.auction.rules
        self.state = self.start.state.repeated(len(runs))
        self.terms = self.start.terms._replace(opening=self.start.terms.opening.copy())
        self.terms.opening[list(auction_setup.openings)] = list(auction_setup.openings.values())
        self.luck: Callable[[str], Keys] = lambda purpose: run_keys(seed, purpose, runs)
        self.sheet = np.zeros_like(self.state.purse)
        # The most that the old team would match, and whether it has.
        self.most, self.matched = np.zeros_like(self.state.price), np.zeros(len(runs), bool)
        self.final_raise = self.rules.right_to_match == "final-raise"
        bids = self.terms, self.state, self.sheet
        self.find_winners_and_prices = bound(find_winners_and_prices, *bids, self.luck("ties"))
        self.settle = bound(record_sales, self.terms, self.state, self.matched)
        if self.rules.right_to_match != "none":
            self.collect_rtm_claims = bound(collect_rtm_claims, *bids, self.most)
            self.resolve_rtm_claims = bound(resolve_rtm_claims, *bids, self.most, self.final_raise, self.matched)
        self.round = Round.FULL

        def own_luck(purpose: str) -> Keys:
            return run_keys(seed, f"bidder: {purpose}", runs)

        terms, public = read_only(self.start.terms), read_only(self.state)
        rounds = self.start.recalls_left + 1
        self.bidders = [
            bidder_group.bidder(
                View(terms, public, np.array(bidder_group.seats, np.int32), own_luck, rounds_left=rounds)
            )
            for bidder_group in auction_setup.bidder_groups
        ]
        # Kept apart from the views, which a bidder could alter.
        self.seats = {
            id(b): np.array(bidder_group.seats, np.int32)
            for b, bidder_group in zip(self.bidders, auction_setup.bidder_groups, strict=True)
        }
        self.clock = simpy.Environment()
        self.announcement = self.clock.event()
        for bidder in self.bidders:
            self.clock.process(self._franchise(bidder))

    def auctioneer(self) -> Process:
        start, state = self.start, self.state
        resumed = start.in_recall and self.auction_setup.order is None
        if self.auction_setup.order is not None:
            given = np.array(self.auction_setup.order, np.int32)
            yield from self._call_in_turn(given, stages_along(start, given))
        elif not resumed:
            order = draw_sets(start, start.to_come, start.sets, self.luck("draw"))
            yield from self._call_in_turn(order[:, : start.called_in_full].T, np.arange(start.called_in_full))
            yield from self._call_nominated(Round.ACCELERATED, order, start.recalls_left)
        state.stage[:] = len(start.to_come)
        listed = np.arange(state.owner.shape[1], dtype=np.int16)[None]
        for rounds_left in reversed(range(start.recalls_left)):
            yield from self._call_nominated(Round.RECALL, listed, rounds_left, resumed)
            resumed = False
        self._make_up_minimum()
        # The franchises go home, so that nothing keeps the room's arrays alive.
        self.announcement.succeed(None)

    def _franchise(self, bidder: Bidder) -> Process:
        while respond := (yield self.announcement):
            respond(bidder)

    def _announce(self, respond: Announcement) -> simpy.Event:
        """Wake every franchise; the event returned comes when all have responded."""
        made, self.announcement = self.announcement, self.clock.event()
        made.succeed(respond)
        return self.clock.timeout(1)

    def _ask(self, question: Callable[[Bidder], Floats], lots: Ints) -> simpy.Event:
        """Have the sheet filled with every team's answer, clipped to what it may bid."""

        def respond(bidder: Bidder) -> None:
            seats = self.seats[id(bidder)]
            answers = np.ascontiguousarray(question(bidder), np.float32)
            if answers.shape != (len(lots), len(seats)):
                raise ValueError(f"{type(bidder).__name__} answered with shape {answers.shape}, not (runs, seats)")
            clip_to_legal_bids(self.terms.overseas, self.state.ceiling, lots, seats, answers, self.sheet)

        return self._announce(respond)

    def _call_in_turn(self, lots: Ints, stages: Ints) -> Process:
        last_set = None
        for lot, stage in zip(lots, stages, strict=True):
            self.state.stage[:] = stage
            if last_set != (last_set := self.start.sets[min(stage, len(self.start.sets) - 1)]):
                yield self._announce(lambda bidder: bidder.set_opens())
            self.state.lot[:] = lot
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

        def respond(bidder: Bidder) -> None:
            bidder.view.round, bidder.view.rounds_left = round_, rounds_left
            bidder.set_opens()
            np.logical_or(nominated, bidder.nominations(), out=nominated)

        yield self._announce(respond)
        nominated &= state.owner == TO_COME if accelerated else state.owner < 0
        if resumed:
            nominated &= ~self.start.called_in_recall
            if (key := self.start.progress.on_block) is not None:
                state.lot[:] = block = self.start.auction.index_of[key]
                nominated[:, block] = False
                yield from self._sell()
        for lots, places in zip(*calling_queue(order, first, nominated), strict=True):
            state.lot[:] = lots
            if accelerated:
                state.stage[:] = places
            yield from self._sell()

    def _sell(self) -> Process:
        yield self._ask(lambda bidder: bidder.limits(), self.state.lot)
        offers = self.find_winners_and_prices()
        if self.bid_log is not None:
            # A given order is a real day's, on which every side with a limit is known to have bid.
            luck = self.luck("turns to bid")[:1] if self.auction_setup.order is None else None
            self.bid_log.bidding(self.round, self.terms, self.state, self.sheet, self.bidders, luck)
        if offers:
            yield from self._offer_match()
        self.settle()
        if self.bid_log is not None:
            self.bid_log.hammer(self.round, self.state, self.matched)
        self.matched.fill(False)
        yield self._announce(lambda bidder: bidder.hammer_falls())

    def _offer_match(self) -> Process:
        state = self.state
        bid_log = self.bid_log if state.offered[0] != NOBODY else None
        holder, leader = int(self.terms.rtm_team[state.offered[0]]), int(state.leader[0])
        yield self._ask(lambda bidder: bidder.match_limits(), state.offered)
        claims = self.collect_rtm_claims()
        if bid_log is not None:
            bid_log.claim(state, holder, int(self.most[0]))
        if claims and self.final_raise:
            yield self._ask(lambda bidder: bidder.final_bids(), state.offered)
        self.resolve_rtm_claims()
        if bid_log is not None and state.offered[0] != NOBODY:
            bid_log.match(state, leader, holder, int(self.most[0]))

    def _make_up_minimum(self) -> None:
        """Sides still short take the cheapest players left at base price, one at a time in a drawn order."""
        state, terms, base = self.state, self.terms, self.start.terms.opening
        turn = random_bits(self.luck("closing"), terms.team_keys) | np.uint64(1)
        short = state.size < terms.squad_min
        short[:, list(self.auction_setup.exempt_from_minimum)] = False
        avoided_lots = np.zeros((len(terms.team_keys), len(base)), bool)
        for bidder in self.bidders:
            avoided_lots[self.seats[id(bidder)]] = bidder.avoided_lots()
        while len(runs := np.flatnonzero(short.any(axis=1))) and len(base):
            teams = (turn[runs] * short[runs]).argmax(axis=1)
            barred = (terms.overseas == 1) & (state.overseas[runs, teams] >= terms.overseas_max)[:, None]
            able = (state.owner[runs] < 0) & ~barred & (base <= state.purse[runs, teams, None])
            lots = np.where(able, base + MOST_LAKH * avoided_lots[teams], 2 * MOST_LAKH).argmin(axis=1)
            prices, buys = base[lots], able.any(axis=1)
            state.lot[:] = NOBODY
            state.lot[runs[buys]], state.leader[runs], state.price[runs] = lots[buys], teams, prices
            self.settle()
            if self.bid_log is not None:
                self.bid_log.closing(state)
            short[runs, teams] = buys & (state.size[runs, teams] < terms.squad_min)
