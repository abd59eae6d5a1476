"""What the room shows a bidder, and what it asks of him."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum

from simulator.engine.random_keys import Keys
from simulator.engine.state import State, Terms
from simulator.league.arrays import Flags, Floats, Ints


class Round(StrEnum):
    FULL = "called in full"
    ACCELERATED = "accelerated"
    RECALL = "recall"
    CLOSING = "making up the minimum"


@dataclass
class View:
    """The public facts of a batch of runs, read-only and always current.

    `luck(purpose)` gives (runs,) keys for a bidder's own chance; it cannot give those of the draw.
    `rounds_left` counts the rounds of nomination after this one.
    """

    terms: Terms
    state: State
    seats: Ints
    luck: Callable[[str], Keys]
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
        """(runs, lots) whom any of its teams wants called in the round that is opening."""

    def match_limits(self) -> Floats:
        """The most at which it would use a card on `state.offered`."""
        return self.limits()

    def final_bids(self) -> Floats:
        """What it raises `state.price` to, when it leads and the old team has said that it will match."""
        return self.limits()

    def avoided_lots(self) -> Flags | bool:
        """(seats, lots) whom it takes last, if it has to make up the minimum squad."""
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
    """The teams that bid in one way. `bidder` is called anew for each batch."""

    seats: tuple[int, ...]
    bidder: Callable[[View], Bidder]
