"""The interface between the room and a strategy: the `View` that a `Bidder` sees, and the questions it answers."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum

from simulator.engine.random_keys import Keys
from simulator.engine.state import State, Terms
from simulator.league.arrays import Flags, Floats, Ints


class Round(StrEnum):
    """The phases of an auction, in order."""

    FULL = "called in full"
    ACCELERATED = "accelerated"
    RECALL = "recall"
    CLOSING = "making up the minimum"


@dataclass
class View:
    """The public facts of a batch of runs, read-only and always current.

    `seats` are the indices of the bidder's teams. `rng_keys(purpose)` gives (runs,) keys for the bidder's own random
    draws, independent of the room's. `rounds_left` counts the rounds of nomination after this one.
    """

    terms: Terms
    state: State
    seats: Ints
    rng_keys: Callable[[str], Keys]
    round: Round = Round.FULL
    rounds_left: int = 0

    @property
    def runs(self) -> int:
        return len(self.state.lot)


class Bidder(ABC):
    """Bids for the teams in `view.seats`, in all runs at once. Amounts are (runs, seats) lakh.

    The room clips each answer to what is legal, and ignores it in runs where the question does not arise.
    """

    def __init__(self, view: View) -> None:
        self.view = view

    @abstractmethod
    def limits(self) -> Floats:
        """The most it will bid for `state.lot`."""

    @abstractmethod
    def nominations(self) -> Flags:
        """(runs, lots) the players whom any of its teams wants called in the round that is opening."""

    def match_limits(self) -> Floats:
        """The most at which it would use a card on `state.offered`."""
        return self.limits()

    def final_bids(self) -> Floats:
        """What it raises `state.price` to, when it leads and the old team has said that it will match."""
        return self.limits()

    def avoided_lots(self) -> Flags | bool:
        """(seats, lots) the players whom it takes last, if it has to make up the minimum squad."""
        return False

    def set_opens(self) -> None:  # noqa: B027
        """A set, or a round of nominated players, is about to be called."""

    def hammer_falls(self) -> None:  # noqa: B027
        """`state.lot` has gone to `state.leader` at `state.price`, or been passed over."""

    def reasons(self) -> list[str]:
        """For the log: why each of its teams has the limit that it just gave, in the first run."""
        return [""] * len(self.view.seats)


@dataclass(frozen=True)
class BidderGroup:
    """The teams that share one bidder. `bidder` makes a new one for each batch of runs."""

    seats: tuple[int, ...]
    bidder: Callable[[View], Bidder]
