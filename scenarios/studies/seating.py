"""Which team bids by which strategy, as a user gives it."""

from collections.abc import Mapping, Sequence

from simulator.league.auction import Auction
from simulator.league.errors import UserError
from simulator.league.teams import find_team
from strategies.strategy import Strategy

# Such as `{"CSK": "optimizer"}`, or as typed: `["CSK=optimizer"]`.
Seating = Mapping[str, str | Strategy] | Sequence[str]


def by_team(auction: Auction, seating: Seating | None) -> dict[str, str | Strategy]:
    """The given strategies, by team code."""
    seated: dict[str, str | Strategy] = {}
    typed = [seating] if isinstance(seating, str) else seating or ()
    for team, strategy in typed.items() if isinstance(typed, Mapping) else map(_split, typed):
        if (code := find_team(auction, team)) in seated:
            raise UserError(f"{code} is given two strategies.")
        seated[code] = strategy
    return seated


def _split(text: str) -> tuple[str, str]:
    team, _, strategy = text.partition("=")
    if not strategy.strip() or ":" in team:
        raise UserError(f"Cannot read {text!r} as a team and its strategy. Write TEAM=NAME, as in CSK=optimizer.")
    return team.strip(), strategy.strip()
