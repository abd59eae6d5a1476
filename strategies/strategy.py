"""What a strategy is, what it is told beforehand, and how strategies are seated."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from hashlib import sha256
from typing import ClassVar

from simulator.engine.bidder import Bidder, BidderGroup, View
from simulator.engine.setup import AuctionSetup, StartingState
from simulator.league.results import Progress
from simulator.squad.brief import Brief
from simulator.squad.strength import SideStrength
from simulator.valuation.board import Board

MakeBidder = Callable[[View], Bidder]


@dataclass(frozen=True, eq=False)
class Briefing:
    """All that a strategy may know before it bids. `briefs` are by team, and `horizon` counts seasons."""

    board: Board
    progress: Progress = field(default_factory=Progress)
    briefs: Mapping[str, Brief] = field(default_factory=dict)
    horizon: int = 1

    @cached_property
    def start(self) -> StartingState:
        return StartingState(self.board.auction, self.progress)

    @cached_property
    def strength(self) -> SideStrength:
        """The measure of every team's squad in the coming season."""
        return SideStrength.of(self.board)

    @cached_property
    def digest(self) -> str:
        """Changes with the board or the progress, for keys of the cache."""
        board = self.board
        numbers = board.players.select_dtypes("number").to_numpy(float)
        arrays = (numbers, board.positions, board.prices.p_sold, board.prices.quantiles, board.pairs.log_lift)
        text = repr((board.auction, self.progress)).encode()
        return sha256(b"".join([text, *(array.tobytes() for array in arrays)])).hexdigest()


class Strategy(ABC):
    """A frozen dataclass whose fields are its settings. A field with `between` in its metadata can be tuned."""

    name: ClassVar[str]

    def __init_subclass__(cls) -> None:
        if "name" not in vars(cls):
            cls.name = cls.__name__

    @abstractmethod
    def prepare(self, briefing: Briefing, seats: tuple[int, ...]) -> MakeBidder:
        """Do the work that all runs share, and return what makes the bidder for a batch of them."""


def setting(default: float, low: float, high: float) -> float:
    """A numeric setting, with the range that `tune` searches."""
    return field(default=default, metadata={"between": (low, high)})


def bidder_groups(briefing: Briefing, seated: Mapping[int, Strategy]) -> tuple[BidderGroup, ...]:
    """Group the teams that have the same strategy, since one bidder for all of them is quicker."""
    groups: dict[int, tuple[int, ...]] = {}
    for seat, strategy in sorted(seated.items()):
        first = next((other for other in groups if seated[other] == strategy), seat)
        groups[first] = (*groups.get(first, ()), seat)
    return tuple(BidderGroup(seats, seated[first].prepare(briefing, seats)) for first, seats in groups.items())


def seat_teams(briefing: Briefing, field: Strategy, chosen: Mapping[str, Strategy] | None = None) -> AuctionSetup:
    """Every team bids as `field`, but for those whose code is in `chosen`."""
    codes = briefing.board.auction.codes
    return AuctionSetup(
        briefing.start, bidder_groups(briefing, {i: (chosen or {}).get(c, field) for i, c in enumerate(codes)})
    )
