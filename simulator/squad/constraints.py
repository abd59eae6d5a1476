"""A team's squad, purse and options at one point in an auction, and the constraints on its finished squad."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from simulator.league.arrays import Flags, Floats, Ints
from simulator.league.auction import Auction
from simulator.league.errors import UserError
from simulator.league.money import crore
from simulator.league.players import Role
from simulator.squad.shapes import POSITIONS
from simulator.squad.strength import SideStrength

BOWLING_ROLES = (Role.BOWLER, Role.ALLROUNDER)


@dataclass(frozen=True, eq=False)
class Situation:
    """What a team holds, and what it can buy.

    `held` are indices in `auction.players`. `prices` (lakh) and `available` are (lots,).
    `spent_lakh`, in this auction so far, matters only to the minimum spend. `runs_a_lakh` is what money left
    unspent is worth; at 0 the best squad is simply the strongest.
    """

    auction: Auction
    held: Sequence[int]
    purse_lakh: int
    prices: Floats | Ints
    available: Flags
    spent_lakh: int = 0
    runs_a_lakh: float = 0

    @classmethod
    def on_the_eve(cls, auction: Auction, team: str, prices: Floats | Ints) -> Situation:
        """Before the first lot, with every player available."""
        purse = auction.teams[auction.codes.index(team)].purse_lakh
        return cls(auction, auction.squad(team), purse, prices, np.ones(len(auction.lots), dtype=np.bool_))

    @cached_property
    def lakh(self) -> Ints:
        """(lots,) the prices in whole lakh."""
        return np.rint(np.where(self.available, self.prices, 0)).astype(np.int64)

    def priced(self, lot: int, lakh: int) -> Situation:
        """With this lot on offer at this price."""
        prices, available = self.lakh.copy(), self.available.copy()
        prices[lot], available[lot] = lakh, True
        return replace(self, prices=prices, available=available)


@dataclass(frozen=True)
class CountConstraint:
    """The squad must have from `least` to `most` of `players`: indices in `auction.players`, or None for all."""

    name: str
    players: tuple[int, ...] | None
    least: int = 0
    most: int | None = None

    def among(self, squad: Sequence[int]) -> int:
        return len(squad) if self.players is None else len(set(squad).intersection(self.players))

    def holds(self, squad: Sequence[int]) -> bool:
        return self.least <= self.among(squad) <= (len(squad) if self.most is None else self.most)


@dataclass(frozen=True)
class PriceCap:
    """The most that the owner allows for each of `players`, or for anyone if that is None."""

    name: str
    players: tuple[int, ...] | None
    lakh: int


Constraint = CountConstraint | PriceCap


class Infeasible(UserError):
    """No squad is possible. `names` are a minimal set of constraints that cannot all hold."""

    def __init__(self, names: Sequence[str]) -> None:
        super().__init__(names)
        self.names = tuple(names)

    def __str__(self) -> str:
        lead = "This cannot be met" if len(self.names) == 1 else "These cannot all hold"
        return f"No squad is possible. {lead}: {'; '.join(self.names)}."


def lock(auction: Auction, player: int) -> CountConstraint:
    return CountConstraint(f"lock {auction.players[player].name}", (player,), least=1)


def exclude(auction: Auction, player: int) -> CountConstraint:
    return CountConstraint(f"exclude {auction.players[player].name}", (player,), most=0)


def price_cap(auction: Auction, lakh: int, player: int | None = None) -> PriceCap:
    if player is None:
        return PriceCap(f"at most {crore(lakh)} for anyone", None, lakh)
    return PriceCap(f"at most {crore(lakh)} for {auction.players[player].name}", (player,), lakh)


def squad_size(least: int = 0, most: int | None = None) -> CountConstraint:
    bounds = [f"at least {least}"] if least > 0 else []
    if most is not None:
        bounds.append(f"at most {most}")
    return CountConstraint(f"{' and '.join(bounds)} players", None, least, most)


def overseas_cap(auction: Auction, most: int) -> CountConstraint:
    return CountConstraint(f"at most {most} overseas", places(player.overseas for player in auction.players), most=most)


def role_minimum(auction: Auction, roles: Sequence[Role], least: int) -> CountConstraint:
    members = places(player.role in roles for player in auction.players)
    return CountConstraint(f"at least {least} listed as {' or '.join(roles)}", members, least)


def places(flags: Iterable[object]) -> tuple[int, ...]:
    """The indices of the true flags."""
    return tuple(index for index, flag in enumerate(flags) if flag)


def default_constraints(situation: Situation) -> list[CountConstraint]:
    """What every squad is held to: its size, the overseas limit, a keeper and five who bowl, in that order."""
    auction, rules = situation.auction, situation.auction.rules
    abroad = sum(auction.players[player].overseas for player in situation.held)
    return [
        squad_size(rules.squad_min, max(rules.squad_max, len(situation.held))),
        overseas_cap(auction, max(rules.overseas_max, abroad)),
        role_minimum(auction, [Role.KEEPER], 1),
        role_minimum(auction, BOWLING_ROLES, 5),
    ]


def position_limits(strength: SideStrength, situation: Situation) -> list[CountConstraint]:
    """Cap each position at one more than the side and its cover can use, but allow two more than are held.

    Strength counts a reserve the same in any position, and would let spare money buy a seventh spinner.
    """
    counts = []
    for index, position in enumerate(POSITIONS):
        plays = strength.positions == index
        most = max(strength.layers[-1].quotas[index].most + 1, int(plays[list(situation.held)].sum()) + 2)
        counts.append(CountConstraint(f"at most {most} as {position}", places(plays), most=most))
    return counts


def highest_allowed_bids(players: Ints, constraints: Iterable[Constraint], purse_lakh: Ints | int) -> Ints:
    """The most that the purse and the owner allow for each of `players`."""
    most = np.full(len(players), purse_lakh, np.int64)
    for cap in (cap for cap in constraints if isinstance(cap, PriceCap)):
        applies = True if cap.players is None else np.isin(players, cap.players)
        np.minimum(most, cap.lakh, out=most, where=applies)
    return most
