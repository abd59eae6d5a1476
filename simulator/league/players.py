"""A player, as an auction list describes him."""

from dataclasses import dataclass
from datetime import date
from enum import StrEnum


class Role(StrEnum):
    """The role printed on the list. Squad constraints go by it."""

    BATTER = "batter"
    KEEPER = "keeper"
    ALLROUNDER = "allrounder"
    BOWLER = "bowler"


class Position(StrEnum):
    """A player's position in a side, judged from how he has lately been used.

    Whoever bowls close to a full quota is a front-line bowler (the last three), however well he bats.
    """

    OPENER = "opener"
    MIDDLE = "middle order"
    KEEPER = "keeper"
    ALLROUNDER = "all-rounder"
    NEW_BALL = "new-ball pace"
    DEATH = "death pace"
    SPIN = "spinner"


class Bowling(StrEnum):
    """A style of bowling."""

    PACE = "pace"
    FINGER_SPIN = "finger spin"
    WRIST_SPIN = "wrist spin"


@dataclass(frozen=True, slots=True)
class Player:
    """`key` is Warroom's identifier for him, the same in every auction. What the list does not give is None."""

    key: str
    name: str
    role: Role
    overseas: bool = False
    capped: bool = False
    country: str | None = None
    cricsheet_id: str | None = None
    born: date | None = None
    left_handed: bool | None = None
    bowling: Bowling | None = None
    left_arm: bool | None = None

    def age(self, on: date) -> float | None:
        return None if self.born is None else (on - self.born).days / 365.25
