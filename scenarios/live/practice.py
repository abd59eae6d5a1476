"""A practice auction: the engine plays the auctioneer and the rivals, and the user bids for one team."""

from collections.abc import Collection
from functools import cached_property
from pathlib import Path

import numpy as np

from scenarios.history.entries import Answered, Asked, Called, Entry, Marked, Rated, Undone
from scenarios.history.record import AuctionRecord
from scenarios.history.takeover import among_real_rivals
from scenarios.live.day import Day
from scenarios.live.mock import MockAuction, PracticeQuestion
from scenarios.studies.planning.advice import LIVE_EFFORT
from simulator.engine.batches import Effort
from simulator.engine.setup import AuctionSetup
from simulator.league.errors import UserError
from simulator.league.money import crore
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
        self._play()

    @cached_property
    def auction_setup(self) -> AuctionSetup:
        """Our bidder group is the first. The rivals see none of our scouting."""
        setup, public = self.setup, Briefing(self.unscouted)
        board, seat = apply_scouting(self.unscouted, setup.scouting), self.auction.codes.index(setup.team)
        ours = bidder_groups(
            Briefing(board, briefs={setup.team: setup.brief}, horizon=setup.horizon), {seat: Optimizer()}
        )
        if setup.results is not None:
            return among_real_rivals(AuctionRecord.of(self.auction, setup.results), public, ours)
        field = {other: strategy_from(DEFAULT_FIELD) for other in range(len(self.auction.teams)) if other != seat}
        return AuctionSetup(public.start, (*ours, *bidder_groups(public, field)))

    @cached_property
    def by_the_plan(self) -> MockAuction:
        """The same auction on the same random draws, with the plan bidding for us throughout."""
        return MockAuction(self.auction_setup, self.setup.seed, [Answered(0, "finish", 0, True)])

    def bid(self, lakh: int | None = None) -> None:
        """Bid or match at the ask, or as far as `lakh`. We pay only what it takes, except in a final raise."""
        with self._lock:
            question, seat = self._open_question, self.now.seat
            lakh = question.ask_lakh if lakh is None else lakh
            most = int(seat.state.ceiling[0, int(self.auction.players[question.lot].overseas), seat.index])
            if not question.ask_lakh <= lakh <= most:
                raise UserError(f"We can go from {crore(question.ask_lakh)} to {crore(most)}, not to {crore(lakh)}.")
            self._play(Answered(question.call, question.kind, lakh, firm=question.kind == "raise"))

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
                on_sheet = [lot for lot, lakh in self.setup.sheet.items() if lakh]
                self._play(answer, {*np.flatnonzero(in_reach).tolist(), *adviser.seat.brief.lock, *on_sheet})
                return
            lot = self.roster.find(player)
            if (mock := self._advance(answer, {lot})).question is None:
                raise UserError(f"{self.auction.players[lot].name} will not be called again, or we could not bid.")
            self._record_move(mock, answer)

    def finish(self) -> None:
        """Let the plan bid for us, from the start of this lot to the end of the auction."""
        with self._lock:
            self._play(Answered(self._open_question.call, "finish", 0, firm=True))

    def record(self, *entries: Entry) -> None:
        if not all(isinstance(entry, Marked | Rated | Undone) for entry in entries):
            raise UserError("In practice the room records the sales. Bid, pass or skip.")
        with self._lock:
            super().record(*entries)
            self._play()

    @property
    def _open_question(self) -> PracticeQuestion:
        if self.question is None:
            raise UserError("The auction is over. Undo to go back into it.")
        return self.question

    @property
    def _answers(self) -> list[Answered]:
        return [row.entry for row in self.now.journal.effective.kept if isinstance(row.entry, Answered)]

    def _dropping_out(self) -> Answered:
        """The answer that drops out. A bid that we have already made still counts toward the price."""
        question = self._open_question
        so_far = [a.lakh for a in self._answers if (a.call, a.question) == (question.call, question.kind)]
        return Answered(question.call, question.kind, max(so_far, default=0), firm=True)

    def _play(self, answer: Answered | None = None, wanted: Collection[int] | None = None) -> None:
        self._record_move(self._advance(answer, wanted), answer)

    def _advance(self, answer: Answered | None, wanted: Collection[int] | None) -> MockAuction:
        """Give the paused room the `answer`, and run it on to its next question.

        The room is replayed from the journal if the two differ, as on opening, an undo or a refused move. It is also
        replayed for a "finish" in the middle of a lot, which takes back our answers on that lot.
        """
        answers, hammers, mock = self._answers, self.now.journal.effective.hammers, self._mock
        if answer and answer.question == "finish" and answers and answers[-1].call == answer.call:
            answers, answer = [*answers, answer], None
        self._mock = None  # so that a room which is interrupted on its way is not used again
        if mock is None or (mock.answers, mock.hammers) != (answers, hammers):
            mock = MockAuction(self.auction_setup, self.setup.seed, answers, len(hammers))
            if mock.hammers[: len(hammers)] != hammers:
                raise UserError(
                    f"{self.path}: this practice began with other models or match data, so its rivals would not bid "
                    "as they did. It can still be replayed. To practise, name a new journal."
                )
        if answer:
            mock.answer(answer, wanted)
        self._mock = mock
        return mock

    def _record_move(self, mock: MockAuction, answer: Answered | None) -> None:
        """Write the answer and all that followed it to the journal, as one move."""
        effective = self.now.journal.effective
        entries: list[Entry] = [self._asked(self._open_question.ask_lakh), answer] if answer else []
        entries += mock.hammers[len(effective.hammers) :]
        if mock.question:
            block, key = effective.after(entries).block, self.auction.players[mock.question.lot].key
            if block is None or block.player != key:
                entries.append(Called(key))
            elif isinstance(frozen := next(iter(entries), None), Asked):
                entries.append(Asked(key, mock.question.ask_lakh, frozen.figure))
        if entries:
            super().record(*entries)
        self.question = mock.question
        self._changed()
