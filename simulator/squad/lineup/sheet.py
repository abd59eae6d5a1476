"""A picked line-up, as a frozen team sheet."""

from dataclasses import dataclass

# The overs in the powerplay, the middle and the death, and the most that one bowler may have in an innings.
PHASE_OVERS, BOWLER_OVERS = (6, 10, 4), 4


@dataclass(frozen=True)
class Selection:
    """One player of a line-up. `overs` are his in the powerplay, the middle and the death.

    `bats_at` is 12 for the bowler who is out of the side while it bats, where the rules have an impact player.
    """

    player: int
    bats_at: int
    overs: tuple[int, ...]


@dataclass(frozen=True)
class Lineup:
    """`selections` are in batting order, and players are indices in `auction.players`.

    Batting first, `bowling_substitute` comes in for `batting_substitute` at the change of innings; batting second, the
    reverse. Both are None without a twelfth player. A squad that cannot field eleven leaves batting positions open,
    and perhaps overs and the gloves. `gaps` are phrases such as "no left-hander in the top six", the gravest first.
    """

    selections: tuple[Selection, ...]
    keeper: int | None = None
    captain: int | None = None
    batting_substitute: int | None = None
    bowling_substitute: int | None = None
    gaps: tuple[str, ...] = ()

    @property
    def players(self) -> tuple[int, ...]:
        return tuple(selection.player for selection in self.selections)
