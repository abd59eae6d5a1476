"""The rules of one auction and of the season that follows. Field names are the keys of `[rules]`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from simulator.league.errors import UserError
from simulator.league.ladder import Ladder
from simulator.league.players import Player

# The fewest players who make a side. An Impact Player is optional.
ELEVEN = 11
# The kinds of player on which `keep_max` can set a limit.
KEEP_GROUPS: dict[str, Callable[[Player], bool]] = {
    "total": lambda player: True,
    "capped": lambda player: player.capped,
    "uncapped": lambda player: not player.capped,
    "home": lambda player: not player.overseas,
    "capped_home": lambda player: player.capped and not player.overseas,
    "overseas": lambda player: player.overseas,
}


@dataclass(frozen=True)
class Rules:
    """The figures of one auction. `retention.py` applies those on retention, and the engine those on bidding."""

    squad_min: int = 18
    squad_max: int = 25
    overseas_max: int = 8
    increments_lakh: tuple[tuple[int, int], ...] = ((0, 5), (100, 10), (200, 20), (500, 25))
    right_to_match: Literal["none", "match", "final-raise"] = "none"

    # The season's salary limit, of which a team must spend a share. Without it, each purse stands for the limit.
    purse_limit_lakh: int | None = None
    min_spend_share: float = 0.75
    overseas_fee_cap_lakh: int | None = None

    # The last list number before the accelerated round. None calls every lot.
    called_in_full: int | None = None
    recall_rounds: int = 2

    # A mega auction limits whom a team may keep, by retention and right to match together.
    mega: bool = False
    keep_max: tuple[tuple[str, int], ...] = ()
    retain_max: int | None = None
    cards_max: int | None = None
    # Entry n - 1 holds the slabs for keeping n capped players.
    capped_slabs_lakh: tuple[tuple[int, ...], ...] = ()
    uncapped_slab_lakh: int = 0
    # Whether slabs are set against the capped fees in total, or player by player.
    slabs_in_total: bool = False

    # With points, every amount that is named `_lakh` is a number of points.
    money: Literal["rupees", "points"] = "rupees"
    gender: Literal["male", "female"] = "male"
    side_overseas_max: int = 4
    impact_player: bool = False
    season_matches: int = 14
    playoff_places: int = 4

    def __post_init__(self) -> None:
        if not 0 <= self.squad_min <= self.squad_max or self.squad_max < 1:
            raise UserError(f"squad_min ({self.squad_min}) must lie between 0 and squad_max ({self.squad_max}).")
        if not 0 <= self.min_spend_share <= 1:
            raise UserError(f"min_spend_share ({self.min_spend_share}) must lie between 0 and 1.")
        for name in ("overseas_max", "side_overseas_max", "recall_rounds", "season_matches", "playoff_places"):
            if getattr(self, name) < 0:
                raise UserError(f"{name} ({getattr(self, name)}) cannot be negative.")
        Ladder(self.increments_lakh)

    @property
    def ladder(self) -> Ladder:
        return Ladder(self.increments_lakh)

    @property
    def side_size(self) -> int:
        """Players who take part in a match."""
        return ELEVEN + self.impact_player
