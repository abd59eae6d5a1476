"""The team brief: what a coach and an owner insist on, from a TOML file that they edit."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from simulator.league.auction import Auction
from simulator.league.errors import UserError, check_format
from simulator.league.players import Position
from simulator.records.files.reading import read_toml
from simulator.records.roster import Roster
from simulator.squad.constraints import (
    Constraint,
    CountConstraint,
    exclude,
    lock,
    overseas_cap,
    places,
    price_cap,
    squad_size,
)
from simulator.squad.season import runs_per_win
from simulator.squad.shapes import FRONT_LINE, POSITIONS
from simulator.valuation.impact.facts import season_limit
from simulator.valuation.value import season_length, value_params_for

if TYPE_CHECKING:
    from simulator.squad.strength import SideStrength

FORMAT = 1
NUMBERS = ("left_handers", "overseas_max", "squad_min", "squad_max")
BY_POSITION = ("side", "squad", "home_cover")


@dataclass(frozen=True)
class Brief:
    """A team's demands. Fields are the file's keys, players are indices in `auction.players`, and money is lakh."""

    captain: tuple[int, ...] = ()
    plays: tuple[int, ...] = ()
    lock: tuple[int, ...] = ()
    exclude: tuple[int, ...] = ()
    left_handers: int = 0
    overseas_max: int | None = None
    squad_min: int = 0
    squad_max: int | None = None
    max_price: int | None = None
    win_price: int | None = None
    at_most_one: tuple[tuple[int, ...], ...] = ()
    side: Mapping[Position, int] = field(default_factory=dict)
    squad: Mapping[Position, int] = field(default_factory=dict)
    home_cover: Mapping[Position, int] = field(default_factory=dict)
    price_caps: Mapping[int, int] = field(default_factory=dict)

    def lakh_per_win(self, auction: Auction) -> float:
        """What the owner will pay for one more win in a season: `win_price`, or what franchises have paid for one."""
        if self.win_price:
            return self.win_price
        season_runs = value_params_for(auction).runs_for_limit * season_length(auction)
        return season_limit(auction) * runs_per_win(auction) / season_runs

    def also(self, auction: Auction, lock: Iterable[str] = (), exclude: Iterable[str] = ()) -> Brief:
        """This brief with more players locked or excluded, by name."""
        find = Roster(auction).find
        return replace(self, lock=(*self.lock, *map(find, lock)), exclude=(*self.exclude, *map(find, exclude)))

    def constraints(self, auction: Auction, team: str, strength: SideStrength) -> list[Constraint]:
        """The brief as optimiser constraints. `side` and `plays` also change strength: see `SideStrength.of`."""
        self._check_holders(auction, team)
        self._check_regulars(auction, team, strength)
        rows: list[Constraint] = [lock(auction, player) for player in dict.fromkeys(self.lock)]
        rows += [exclude(auction, player) for player in dict.fromkeys(self.exclude)]
        rows += [price_cap(auction, lakh, player) for player, lakh in self.price_caps.items()]
        if self.max_price is not None:
            rows.append(price_cap(auction, self.max_price))
        if self.overseas_max is not None:
            rows.append(overseas_cap(auction, self.overseas_max))
        if self.squad_min or self.squad_max is not None:
            rows.append(squad_size(self.squad_min, self.squad_max))
        if self.captain:
            names = ", ".join(auction.players[player].name for player in self.captain)
            rows.append(CountConstraint(f"a captain from {names}", self.captain, least=1))
        for players in self.at_most_one:
            names = ", ".join(auction.players[player].name for player in players)
            rows.append(CountConstraint(f"at most one of {names}", players, most=1))
        return rows + self._minimums(auction, strength)

    def _minimums(self, auction: Auction, strength: SideStrength) -> list[CountConstraint]:
        # A weak player must not meet a minimum. By impact he must rank among the league's starters, or its reserves.
        rank = (-np.nan_to_num(strength.impact, nan=-np.inf)).argsort(kind="stable").argsort()
        starter, cover = (rank < layer.size * len(auction.teams) for layer in strength.layers)
        left = np.array([bool(player.left_handed) for player in auction.players], dtype=np.bool_)
        batting = ~np.isin(strength.positions, FRONT_LINE)
        wanted = [("left-handed among the batters, good enough to start", left & batting & starter, self.left_handers)]
        for index, position in enumerate(POSITIONS):
            plays = strength.positions == index
            at_home = plays & ~strength.overseas
            wanted += [
                (f"as {position} for the side", plays, self.side.get(position, 0)),
                (f"as {position} in the squad", plays, self.squad.get(position, 0)),
                (f"from home as {position}, good enough to cover", at_home & cover, self.home_cover.get(position, 0)),
            ]
        return [
            CountConstraint(f"at least {least} {words}", places(who), least) for words, who, least in wanted if least
        ]

    def _check_regulars(self, auction: Auction, team: str, strength: SideStrength) -> None:
        def names(players: Iterable[int]) -> str:
            return ", ".join(auction.players[player].name for player in sorted(players))

        if others := set(self.plays) - set(auction.squad(team)):
            raise UserError(f"`plays` is for players whom {team} hold, not for {names(others)}. `lock` buys one.")
        if self.plays and set(self.plays) - set(strength.side(auction.squad(team)).players):
            raise UserError(f"No legal side has room for all in `plays`: {names(self.plays)}.")

    def _check_holders(self, auction: Auction, team: str) -> None:
        for player, held in enumerate(auction.held, start=len(auction.lots)):
            if player in self.lock and held.team != team:
                raise UserError(f"Cannot lock {held.player.name}: {held.team} hold him, so he is not in the auction.")
            if player in self.exclude and held.team == team:
                raise UserError(f"Cannot exclude {held.player.name}: {team} already hold him.")


def read_brief(path: str | Path | None, auction: Auction) -> Brief:
    """The brief in a file, or an empty one if there is no path. One `UserError` lists every problem."""
    if path is None:
        return Brief()
    return amended(Brief(), read_toml(Path(path)), auction, path)


def amended(brief: Brief, given: dict[str, Any], auction: Auction, path: str | Path) -> Brief:
    """`brief` with the values of a TOML table in place of its own. Messages name `path` as the table's source."""
    from simulator.squad.brief_schema import brief_fields

    check_format(path, given.pop("format", FORMAT), FORMAT)
    return replace(brief, **brief_fields(given, auction, path))
