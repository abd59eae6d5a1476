"""A mock auction, held by the engine from the eve until it needs an answer that the user has not yet given.

The same seed and answers always give the same day, so nothing but the answers has to be kept, and undo is exact.
"""

from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Literal, NoReturn

import numpy as np

from scenarios.history.entries import Answered, Passed, Sold
from simulator.engine.bidder import BidderGroup, View
from simulator.engine.room import run_auction
from simulator.engine.setup import AuctionSetup
from simulator.engine.state import MATCHED, NOBODY
from simulator.league.arrays import Floats
from simulator.league.auction import Auction
from strategies.strategy import MakeBidder
from strategies.wrappers import BidderWrapper

Kind = Literal["bid", "match", "raise"]


@dataclass(frozen=True)
class PracticeQuestion:
    """Whether to bid or match at `ask_lakh`, or how far to raise it. `rival` holds the bid, or the card."""

    call: int
    kind: Kind
    lot: int
    ask_lakh: int
    rival: str | None


@dataclass
class MockAuction:
    """`question` is None once the auction is over."""

    hammers: list[Sold | Passed] = field(default_factory=list)
    question: PracticeQuestion | None = None


@dataclass(frozen=True)
class _Script:
    """We stayed out of any of the first `settled` calls that has no answer, and skip a later lot not `wanted`."""

    auction: Auction
    answers: dict[tuple[int, str], Answered]
    settled: int
    wanted: Collection[int] | None


class _PausedError(Exception):
    pass


def run_mock_auction(
    auction_setup: AuctionSetup,
    seed: int,
    answers: Iterable[Answered],
    settled: int = 0,
    wanted: Collection[int] | None = None,
) -> MockAuction:
    """Our desk is the first of `auction_setup`. Its own bidder nominates for us, and bids once we answer "finish"."""
    auction, mock = auction_setup.start.auction, MockAuction()
    ours, *rivals = auction_setup.bidder_groups
    script = _Script(auction, {(answer.call, answer.question): answer for answer in answers}, settled, wanted)
    paddle = BidderGroup(ours.seats, partial(_Paddle, script, mock, ours.bidder))
    with suppress(_PausedError):
        sales = run_auction(replace(auction_setup, bidder_groups=(paddle, *rivals)), range(1), seed).sales
        # Sides that are short are made up without a hammer.
        for lot, team, price, _ in sales[sum(isinstance(hammer, Sold) for hammer in mock.hammers) :].tolist():
            mock.hammers.append(Sold(auction.players[lot].key, auction.codes[team], price))
    return mock


class _Paddle(BidderWrapper):
    def __init__(self, script: _Script, mock: MockAuction, inner: MakeBidder, view: View) -> None:
        super().__init__(inner, view)
        self.script, self.mock, self.team = script, mock, int(view.seats[0])
        self.finishing = self.bidding = False

    def limits(self) -> Floats:
        script, base = self.script, int(self.view.terms.opening[self.lot])
        self.finishing |= self._answer("finish") is not None
        if self.finishing:
            return self.inner.limits()
        self.bidding = True
        waits = len(self.mock.hammers) >= script.settled and (script.wanted is None or self.lot in script.wanted)
        if waits and not self._answer("bid") and base <= self.ceiling:
            self._pause("bid", base, NOBODY)
        return self._given("bid")

    def match_limits(self) -> Floats:
        if self.finishing:
            return self.inner.match_limits()
        self._ask_again_if_outbid()
        if self.holder == self.team and self._answer("bid") and not self._answer("match"):
            self._pause("match", self.price, self.leader)
        return self._given("match")

    def final_bids(self) -> Floats:
        if self.finishing:
            return self.inner.final_bids()
        if self.leader == self.team and not self._answer("raise"):
            self._pause("raise", self.price, self.holder)
        return self._given("raise")

    def hammer_falls(self) -> None:
        if not self.finishing:
            self._ask_again_if_outbid()
            if self._is_beaten("match") and self.price <= self.ceiling:
                self._pause("match", self.price, self.leader)
        state, auction = self.view.state, self.script.auction
        key, under = auction.players[self.lot].key, int(state.underbidder[0])
        if self.leader == NOBODY:
            self.mock.hammers.append(Passed(key))
        else:
            matched = bool(state.ledger[0, state.sold[0] - 1, MATCHED])
            underbidder = None if under == NOBODY else auction.codes[under]
            self.mock.hammers.append(Sold(key, auction.codes[self.leader], self.price, matched, underbidder))
        self.inner.hammer_falls()

    @property
    def lot(self) -> int:
        return int(self.view.state.lot[0])

    @property
    def leader(self) -> int:
        return int(self.view.state.leader[0])

    @property
    def price(self) -> int:
        return int(self.view.state.price[0])

    @property
    def holder(self) -> int:
        return int(self.view.terms.rtm_team[self.lot])

    @property
    def ceiling(self) -> int:
        return int(self.view.state.ceiling[0, self.view.terms.overseas[self.lot], self.team])

    def _ask_again_if_outbid(self) -> None:
        """Looks once a lot, as the bidding ends and before any card changes who leads."""
        was_bidding, self.bidding = self.bidding, False
        if was_bidding and self._is_beaten("bid"):
            ask = self.script.auction.rules.ladder.above(self.price)
            if ask <= self.ceiling:
                self._pause("bid", ask, self.leader)

    def _is_beaten(self, kind: Kind) -> bool:
        answer = self._answer(kind)
        return answer is not None and not answer.firm and self.leader not in (self.team, NOBODY)

    def _answer(self, kind: str) -> Answered | None:
        return self.script.answers.get((len(self.mock.hammers), kind))

    def _given(self, kind: Kind) -> Floats:
        answer = self._answer(kind)
        return np.array([[answer.lakh if answer else 0]], np.float32)

    def _pause(self, kind: Kind, ask: int, rival: int) -> NoReturn:
        code = None if rival == NOBODY else self.script.auction.codes[rival]
        self.mock.question = PracticeQuestion(len(self.mock.hammers), kind, self.lot, ask, code)
        raise _PausedError
