"""The simulated auction behind a practice: one run of the engine, which pauses whenever the user must answer.

The same seed and answers always give the same auction. So a journal stores only the answers, and a practice is resumed
or undone by replaying them.
"""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from scenarios.history.entries import Answered, Passed, Sold
from simulator.engine.bidder import Round
from simulator.engine.observers import Process, RoomEvent
from simulator.engine.room import Room
from simulator.engine.setup import AuctionSetup
from simulator.engine.state import NOBODY

QuestionKind = Literal["bid", "match", "raise"]
_OUR_GROUP = 0


@dataclass(frozen=True)
class PracticeQuestion:
    """Whether to bid or match at `ask_lakh`, or how far to raise it.

    `call` counts the lots called before this one. `rival` holds the highest bid or, for a raise, the card.
    """

    call: int
    kind: QuestionKind
    lot: int
    ask_lakh: int
    rival: str | None


class MockAuction:
    """Runs until it needs an answer that is not among `answers`, and then waits with that `question`.

    The user's team is the first bidder group of `setup`. That group's bidder still nominates, and takes over the
    bidding after a "finish" answer. The user stayed out of any of the first `settled` calls that has no answer.
    `hammers` are the sales and passes so far, beginning with those made `before` the start of `setup`. `question`
    is None once the auction is over.
    """

    def __init__(
        self,
        setup: AuctionSetup,
        seed: int,
        answers: Iterable[Answered],
        settled: int = 0,
        before: Sequence[Sold | Passed] = (),
    ) -> None:
        self.answers = list(answers)
        self.hammers: list[Sold | Passed] = list(before)
        self.question: PracticeQuestion | None = None
        self._latest: dict[tuple[int, str], Answered] = {
            (answer.call, answer.question): answer for answer in self.answers
        }
        self._settled = settled
        self._wanted: Collection[int] | None = None
        self._auction, self._seat = setup.start.auction, setup.bidder_groups[_OUR_GROUP].seats[0]
        self._room = room = Room(setup, range(1), seed)
        room.manual_group = _OUR_GROUP
        room.timeline.process(self._user())
        room.timeline.process(self._record_hammers())
        room.timeline.run()

    def answer(self, answer: Answered, wanted: Collection[int] | None = None) -> None:
        """Answer the question and run on to the next. If `wanted` is given, the user stays out of all other lots.

        A "finish" must be the first answer on its lot, since the bidder takes over from the lot's opening bid.
        """
        self.answers.append(answer)
        self._latest[answer.call, answer.question] = answer
        self.question, self._wanted = None, wanted
        self._answered.succeed()
        self._room.timeline.run()

    def _user(self) -> Process:
        room = self._room
        steps = {
            RoomEvent.LOT_CALLED: self._open_bidding,
            RoomEvent.LIMITS_IN: self._bid_on,
            RoomEvent.MATCH_OFFERED: self._consider_match,
            RoomEvent.FINAL_RAISE: self._final_raise,
        }
        while room.manual_group is not None and (event := (yield room.timeline.wait_for(*steps))):
            yield from steps[event]()

    def _open_bidding(self) -> Process:
        opening = int(self._room.terms.opening[self._lot])
        skipped = len(self.hammers) < self._settled or (self._wanted is not None and self._lot not in self._wanted)
        if not (skipped or self._given("bid") or self._given("finish")) and opening <= self._ceiling:
            yield from self._ask("bid", opening, NOBODY)
        if self._given("finish"):
            self._room.manual_group = None
        else:
            self._enter("bid")

    def _bid_on(self) -> Process:
        """Ask again each time the user is outbid. The rivals' limits stand, so only the price is set again."""
        while self._may_go_higher("bid") and self._leader not in (self._seat, NOBODY):
            if (ask := self._auction.rules.ladder.above(self._price)) > self._ceiling:
                return
            yield from self._ask("bid", ask, self._leader)
            self._enter("bid")
            self._room.set_hammer_prices()

    def _consider_match(self) -> Process:
        if self._holder == self._seat and self._given("bid") and not self._given("match"):
            yield from self._ask("match", self._price, self._leader)
        self._enter("match")

    def _final_raise(self) -> Process:
        room = self._room
        if self._leader == self._seat:
            if not self._given("raise"):
                yield from self._ask("raise", self._price, self._holder)
            self._enter("raise")
            room.take_final_raises()
        elif self._may_go_higher("match") and room.match_limit[0] < self._price <= self._ceiling:
            yield from self._ask("match", self._price, self._leader)
            self._enter("match")
            room.match_limit[0] = room.bids[0, self._seat]

    def _ask(self, kind: QuestionKind, ask_lakh: int, rival: int) -> Process:
        """Pause the room until `answer` is called."""
        self.question = PracticeQuestion(len(self.hammers), kind, self._lot, ask_lakh, self._code(rival))
        self._answered = self._room.timeline.pause()
        yield self._answered

    def _record_hammers(self) -> Process:
        room = self._room
        while (yield room.timeline.wait_for(RoomEvent.HAMMER_FALLS)):
            if self._lot == NOBODY:  # a team under the minimum squad could afford nobody
                continue
            key, buyer = self._auction.players[self._lot].key, self._code(self._leader)
            underbidder = None if room.round is Round.CLOSING else self._code(int(room.state.underbidder[0]))
            matched = bool(room.matched[0])
            self.hammers.append(Passed(key) if buyer is None else Sold(key, buyer, self._price, matched, underbidder))

    def _given(self, kind: str) -> Answered | None:
        """The user's latest answer of this kind on the present lot."""
        return self._latest.get((len(self.hammers), kind))

    def _may_go_higher(self, kind: QuestionKind) -> bool:
        return (answer := self._given(kind)) is not None and not answer.firm

    def _enter(self, kind: QuestionKind) -> None:
        lakh = answer.lakh if (answer := self._given(kind)) else 0
        self._room.enter_bids(_OUR_GROUP, np.array([[lakh]], np.float32), self._room.state.lot)

    def _code(self, seat: int) -> str | None:
        return None if seat == NOBODY else self._auction.codes[seat]

    @property
    def _lot(self) -> int:
        return int(self._room.state.lot[0])

    @property
    def _leader(self) -> int:
        return int(self._room.state.leader[0])

    @property
    def _price(self) -> int:
        return int(self._room.state.price[0])

    @property
    def _holder(self) -> int:
        return int(self._room.terms.rtm_team[self._lot])

    @property
    def _ceiling(self) -> int:
        return int(self._room.state.ceiling[0, self._room.terms.overseas[self._lot], self._seat])
