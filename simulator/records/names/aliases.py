"""The other names by which a player is known: those on the shipped lists, and those on his scorecards."""

import csv
from collections import defaultdict
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from simulator.league.leagues import LEAGUE_OF_GENDER, LEAGUES
from simulator.league.names import compacted
from simulator.league.players import Player, Role
from simulator.records.names.spelling import parts
from simulator.records.shipped import SHIPPED, shipped_names

if TYPE_CHECKING:
    from simulator.records.matches.record import MatchRecord

EARLY_SALES = SHIPPED / "early_sales.csv"


def _named_in(table: Path, before_season: int | None = None) -> list[Player]:
    """Only the name, key and id in each row of a shipped table.

    The folder reader is not used, because it looks up names itself. This module is below it.
    """
    with table.open(encoding="utf-8-sig", newline="") as file:
        return [
            Player(row.get("key", ""), row["name"], Role.BATTER, cricsheet_id=row["cricsheet_id"] or None)
            for row in csv.DictReader(file)
            if before_season is None or int(row["season"]) < before_season
        ]


def early_names(before_season: int) -> list[Player]:
    """The names and ids of the players sold from 2008 to 2017, up to the season before this one."""
    return [player for player in _named_in(EARLY_SALES, before_season) if player.cricsheet_id]


class Aliases:
    """An index of who has had which name. A person is identified by his Cricsheet id, or else by his shipped key."""

    def __init__(self, record: "MatchRecord") -> None:
        self._record = record
        listed = [
            player
            for name in shipped_names(LEAGUE_OF_GENDER[record.gender])
            for table in (SHIPPED / name / "lots.csv", SHIPPED / name / "squads.csv")
            if table.exists()
            for player in _named_in(table)
        ]
        self._ids = {player.key: player.cricsheet_id for player in listed if player.cricsheet_id}
        self._keys = {player.key for player in listed}
        # The people who have had each `compacted` name.
        self.on_lists: dict[str, set[str]] = {}
        self.on_scorecards: dict[str, set[str]] = {}
        self.names: dict[str, set[str]] = defaultdict(set)
        for people, pairs in (
            (self.on_lists, [(player.name, self.person(player)) for player in listed]),
            (self.on_scorecards, record.names),
        ):
            for name, person in pairs:
                people.setdefault(compacted(name), set()).add(person)
                self.names[person].add(name)

    def person(self, player: Player) -> str:
        return player.cricsheet_id or self._ids.get(player.key, player.key)

    def is_new(self, player: Player) -> bool:
        """Whether he has neither an id nor an entry on a shipped list, and so could be anyone on a scorecard."""
        return not player.cricsheet_id and player.key not in self._keys

    @cached_property
    def in_auction_leagues(self) -> set[str]:
        """Those who have played in a league that holds auctions."""
        appearances = self._record.appearances
        return set(appearances["player"][appearances["competition"].isin(LEAGUES)])

    @cached_property
    def by_surname(self) -> dict[str, dict[str, set[str]]]:
        """For each surname, the people who have it and the first letters of their names."""
        found: dict[str, dict[str, set[str]]] = {}
        for person, names in self.names.items():
            for name in filter(None, map(parts, names)):
                found.setdefault(name[-1], {}).setdefault(person, set()).add(name[0][0])
        return found


_of_record = lru_cache(maxsize=2)(Aliases)


def aliases(gender: str) -> Aliases:
    """The index for the men's or women's game. It is rebuilt after matches are imported."""
    from simulator.records.matches.record import whole_record  # slow to import, and a listed name needs no alias

    return _of_record(whole_record(gender))
