"""A practice auction: the engine plays the auctioneer and the rivals, and the user bids for one team."""

from collections.abc import Collection
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import numpy as np

from scenarios.history.entries import Answered, Asked, Called, Entry, Marked, Rated, Sold, Undone
from scenarios.history.journal import Journal
from scenarios.history.record import AuctionRecord
from scenarios.history.takeover import among_real_rivals
from scenarios.live.day import Day
from scenarios.live.mock import MockAuction, PracticeQuestion
from scenarios.live.plan_bidder import plan_bidder, sheet_in_force, taking_over
from scenarios.live.wording import name_of, outcome
from scenarios.studies.planning.advice import LIVE_EFFORT
from simulator.engine.batches import Effort
from simulator.engine.bidder import BidderGroup
from simulator.engine.setup import AuctionSetup
from simulator.league.errors import UserError
from simulator.league.money import crore
from simulator.league.results import Progress
from simulator.valuation.scouting import apply_scouting
from strategies.catalogue import DEFAULT_FIELD, strategy_from
from strategies.optimizer import Optimizer
from strategies.strategy import Briefing, bidder_groups

# `skip` stops at a player if our limit would win him in at least this share of his forecast sales.
_IN_REACH = 0.25


class Practice(Day):
    """`question` is what the room is waiting for, and None once the auction is over."""

    def __init__(self, path: Path, effort: Effort = LIVE_EFFORT) -> None:
        super().__init__(path, effort)
        self.question: PracticeQuestion | None = None
        self._mock: MockAuction | None = None
        self._planned: tuple[object, MockAuction] | None = None
        self._play()

    @cached_property
    def auction_setup(self) -> AuctionSetup:
        """The whole auction. Our bidder group is the first."""
        return self._setup_from(Progress())

    @property
    def by_the_plan(self) -> MockAuction:
        """The same auction on the same random draws, with the plan now in force bidding for us throughout."""
        instructions = self.now.journal.brief, self.now.journal.scouting
        if self._planned is None or self._planned[0] != instructions:
            setup = self._with_plan(self.auction_setup)
            self._planned = instructions, MockAuction(setup, self.setup.seed, [Answered(0, "finish", 0, True)])
        return self._planned[1]

    @property
    def news(self) -> str:
        """What came of the user's last move, if it was an answer: who got the player, or who leads for him."""
        effective, question = self.now.journal.effective, self.question
        last = next(
            (r.entry for r in effective.kept if r.move == effective.last_move and isinstance(r.entry, Answered)), None
        )
        if last is None or last.question == "finish":
            return ""
        if question and question.call == last.call:
            did = {"bid": "hold the bid", "match": "have the highest bid", "raise": "will match"}[question.kind]
            return f"{question.rival} {did} for {self.auction.players[question.lot].name}"
        result = effective.hammers[last.call]
        name = name_of(self.auction, result.player)
        if not isinstance(result, Sold):
            return f"{name} went unsold"
        if result.team == self.setup.team:
            return f"We won {name} at {crore(result.price_lakh)}{', with our card' if result.rtm else ''}"
        we_bid = any(answer.lakh for answer in self._answers if answer.call == last.call)
        return (
            f"We lost {name}: {outcome(result)}"
            if we_bid
            else f"{name} {'was' if result.rtm else 'went'} {outcome(result)}"
        )

    def advised_raise(self) -> int | None:
        """The final raise to make, which is the ask if we should stay. None if that is not the question."""
        now, question = self.now, self.question
        if question is None or question.kind != "raise" or (price := now.walk_away) is None:
            return None
        if question.ask_lakh > price.lakh:
            return question.ask_lakh
        return (now.advice.informed or now.advice.adviser).final_raise(question.lot, question.ask_lakh, price).lakh

    def bid(self, lakh: int | None = None) -> None:
        """Bid or match at the ask, or as far as `lakh`. We pay only what it takes.

        A final raise is to `lakh`, or else as advised, and all of it is paid.
        """
        with self._lock:
            question, seat = self.open_question, self.now.seat
            advised = self.advised_raise()
            lakh = (advised or question.ask_lakh) if lakh is None else lakh
            most = int(seat.state.ceiling[0, int(self.auction.players[question.lot].overseas), seat.index])
            if not question.ask_lakh <= lakh <= most:
                raise UserError(f"We can go from {crore(question.ask_lakh)} to {crore(most)}, not to {crore(lakh)}.")
            self._play(Answered(question.call, question.kind, lakh, question.kind == "raise", advised))

    def drop_out(self) -> None:
        """Go no further on this lot."""
        with self._lock:
            self._play(self._dropping_out())

    def skip(self, player: str | None = None) -> None:
        """Stay out until this player is called, or the next on our sheet or within the plan's reach."""
        with self._lock:
            adviser, answer = self.now.advice.adviser, self._dropping_out()
            if player is None:
                in_reach = adviser.limits >= adviser.seat.briefing.board.prices.at(_IN_REACH)
                on_sheet = [lot for lot, lakh in sheet_in_force(self.now.journal).items() if lakh]
                self._play(answer, {*np.flatnonzero(in_reach).tolist(), *adviser.seat.brief.lock, *on_sheet})
                return
            lot = self.roster.find(player)
            if (mock := self._advance(answer, {lot})).question is None:
                raise UserError(f"{self.auction.players[lot].name} will not be called again, or we could not bid.")
            self._record_move(mock, answer)

    def finish(self) -> None:
        """Let the plan bid for us from the start of this lot, with the instructions and the sheet now in force."""
        with self._lock:
            self._play(Answered(self.open_question.call, "finish", 0, firm=True))

    def record(self, *entries: Entry) -> None:
        if not all(isinstance(entry, Marked | Rated | Undone) for entry in entries):
            raise UserError("In practice the room records the sales. Bid, pass or skip.")
        with self._lock:
            super().record(*entries)
            self._play()

    @property
    def open_question(self) -> PracticeQuestion:
        if self.question is None:
            raise UserError("The auction is over. Undo to go back into it.")
        return self.question

    @property
    def _answers(self) -> list[Answered]:
        return self.now.journal.effective.answers

    def _dropping_out(self) -> Answered:
        """The answer that drops out. A bid that we have already made still counts toward the price."""
        question = self.open_question
        so_far = [a.lakh for a in self._answers if (a.call, a.question) == (question.call, question.kind)]
        return Answered(question.call, question.kind, max(so_far, default=0), True, self.advised_raise())

    def _play(self, answer: Answered | None = None, wanted: Collection[int] | None = None) -> None:
        if answer is None and self.now.journal.effective.hammers and self.now.block is None:
            self.question = None  # the auction is over, so there is nothing to replay
            self._changed()
        else:
            self._record_move(self._advance(answer, wanted), answer)

    def _advance(self, answer: Answered | None, wanted: Collection[int] | None) -> MockAuction:
        """Give the paused room the `answer`, and run it on to its next question.

        The room is replayed from the journal if the two differ, as on opening, an undo or a refused move. It is also
        replayed for a "finish", which seats another bidder and takes back our answers on the present lot.
        """
        answers, hammers, mock = self._answers, self.now.journal.effective.hammers, self._mock
        self._mock = None  # so that a room which is interrupted on its way is not used again
        if answer and answer.question == "finish":
            return self._replay([*answers, answer])
        if mock is None or (mock.answers, mock.hammers) != (answers, hammers):
            mock = self._replay(answers)
        if answer:
            mock.answer(answer, wanted)
        self._mock = mock
        return mock

    def _replay(self, answers: list[Answered]) -> MockAuction:
        """The room after these answers.

        If the models or match data have changed, the rivals would not bid as the journal says that they did. A new room
        then starts from the journal's last sale.
        """
        hammers, block = self.now.journal.effective.hammers, self.now.block

        def played(setup: AuctionSetup, before: int) -> MockAuction:
            if answers and answers[-1].question == "finish":
                setup = self._with_plan(setup, answers[-1].call - before)
            return MockAuction(setup, self.setup.seed, answers, len(hammers), hammers[:before])

        mock = played(self.auction_setup, 0)
        later = mock.hammers[len(hammers) :]
        called = later[0].player if later else mock.question and self.auction.players[mock.question.lot].key
        if mock.hammers[: len(hammers)] == hammers and (block is None or block.player == called):
            return mock
        return played(self._setup_from(self.now.seat.briefing.progress), len(hammers))

    def _setup_from(self, progress: Progress) -> AuctionSetup:
        """The auction from this point, with our instructions as they were on the eve. Rivals see none of them."""
        setup, public = self.setup, Briefing(self.unscouted, progress)
        board, seat = apply_scouting(self.unscouted, setup.scouting), self.auction.codes.index(setup.team)
        ours = bidder_groups(replace(Journal(setup).briefing(board), progress=progress), {seat: Optimizer()})
        if setup.results is not None:
            return among_real_rivals(AuctionRecord.of(self.auction, setup.results), public, ours)
        field = {other: strategy_from(DEFAULT_FIELD) for other in range(len(self.auction.teams)) if other != seat}
        return AuctionSetup(public.start, (*ours, *bidder_groups(public, field)))

    def _with_plan(self, setup: AuctionSetup, after_calls: int | None = None) -> AuctionSetup:
        """`setup` with the plan now in force in our seat, throughout or after some lots."""
        ours, *rivals = setup.bidder_groups
        plan = plan_bidder(self.now.journal, replace(self.now.seat.briefing, progress=setup.start.progress))
        bidder = plan if after_calls is None else taking_over(after_calls, ours.bidder, plan)
        return replace(setup, bidder_groups=(BidderGroup(ours.seats, bidder), *rivals))

    def _record_move(self, mock: MockAuction, answer: Answered | None) -> None:
        """Write the answer and all that followed it to the journal, as one move."""
        effective = self.now.journal.effective
        entries: list[Entry] = [self._asked(self.open_question.ask_lakh), answer] if answer else []
        entries += mock.hammers[len(effective.hammers) :]
        if mock.question:
            block, key = effective.after(entries).block, self.auction.players[mock.question.lot].key
            if block is None or block.player != key:
                entries.append(Called(key))
            elif isinstance(frozen := next(iter(entries), None), Asked):
                entries.append(Asked(key, mock.question.ask_lakh, frozen.figure))
            elif block.ask_lakh not in (None, mock.question.ask_lakh):  # the rivals of a new room bid otherwise
                entries.append(self._asked(mock.question.ask_lakh))
        if entries:
            super().record(*entries)
        self.question = mock.question
        self._changed()
