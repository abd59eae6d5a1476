"""The room's SimPy timeline, its named events, and the observers that wait for them.

An observer is a SimPy process. It can read or change the room at each event, pause the auction, or cancel it:

    class PriceList(Observer):
        def watch(self, room):
            while (yield room.timeline.wait_for(RoomEvent.HAMMER_FALLS)):
                print(room.state.price)
"""

import threading
from abc import ABC, abstractmethod
from collections.abc import Generator
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, Protocol

import simpy

from simulator.engine.bidder import Bidder, Round
from simulator.engine.random_keys import Keys
from simulator.engine.state import State, Terms
from simulator.league.arrays import Flags, Floats, Ints

Process = Generator[simpy.Event, Any, None]


class RoomEvent(Enum):
    """In the order in which they happen. An event is published if it happens in any run of the batch."""

    SET_OPENS = auto()  # a set, or a round of nominated players
    LOT_CALLED = auto()  # `state.lot` is on the block, and no team has been asked yet
    LIMITS_IN = auto()  # `state.leader` and `state.price` show how the bidding ends
    MATCH_OFFERED = auto()  # for `state.offered`; `bids` holds how far each team would match
    FINAL_RAISE = auto()  # the old team has claimed him, and `state.price` includes the leader's raise
    HAMMER_FALLS = auto()  # the sale is recorded. This is the only event of `Round.CLOSING`


class Timeline(simpy.Environment):
    """A SimPy environment on which the auctioneer publishes events, and waits for the observers to deal with each."""

    auctioneer: simpy.Process

    def __init__(self) -> None:
        super().__init__()
        self._waiting: dict[simpy.Event, tuple[RoomEvent, ...]] = {}
        self._pauses: list[simpy.Event] = []
        self._closed = False

    def wait_for(self, *kinds: RoomEvent) -> simpy.Event:
        """The next event of these kinds. Its value is the kind, or None if the auction ends first."""
        if self._closed:
            return self.timeout(0)
        event = self.event()
        self._waiting[event] = kinds
        return event

    def pause(self) -> simpy.Event:
        """Hold the auctioneer at the present event until the event that is returned succeeds."""
        self._pauses.append(self.event())
        return self._pauses[-1]

    def cancel(self) -> None:
        """End the auction where it stands, by interrupting the auctioneer."""
        self.auctioneer.interrupt()

    def publish(self, kind: RoomEvent) -> Process:
        """Wake the observers that wait for `kind`, and return when they have all finished and none holds a pause."""
        if self._waiting and (woken := [event for event, kinds in self._waiting.items() if kind in kinds]):
            for event in woken:
                del self._waiting[event]
                event.succeed(kind)
            yield self.timeout(1)
            while self._pauses:
                yield self._pauses.pop()
                yield self.timeout(1)  # an observer that waited for the same pause goes first

    def close(self) -> None:
        """Tell the waiting observers that the auction has ended."""
        self._closed = True
        while self._waiting:
            self._waiting.popitem()[0].succeed(None)


class ObservedRoom(Protocol):
    """What an observer may read. Unlike a bidder's `View`, it includes every team's limits."""

    timeline: Timeline
    terms: Terms
    state: State
    round: Round
    order_is_drawn: bool  # False if the lots are called in a given order
    bidders: list[Bidder]  # one for each of the setup's bidder groups
    answers: list[Floats]  # (runs, seats) lakh: each bidder's last answer, as it gave it
    bids: Ints  # (runs, teams) lakh: the same answers, clipped to what each team may bid
    match_limit: Ints  # (runs,) lakh: how far the old team would match, once it has claimed the player
    matched: Flags  # (runs,) whether the sale used a right-to-match card

    def rng_keys(self, purpose: str) -> Keys: ...


class Observer(ABC):
    """Follows an auction without bidding in it."""

    @abstractmethod
    def watch(self, room: ObservedRoom) -> Process:
        """The process that follows one batch of runs."""


@dataclass(frozen=True)
class CancelWhenSet(Observer):
    """Cancels the auction at the next lot after another thread sets `flag`."""

    flag: threading.Event

    def watch(self, room: ObservedRoom) -> Process:
        while (yield room.timeline.wait_for(RoomEvent.LOT_CALLED)):
            if self.flag.is_set():
                room.timeline.cancel()
