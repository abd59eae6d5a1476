"""The other names by which a player is known: those on the shipped lists, and those on his scorecards."""

from collections import defaultdict
from functools import cached_property, lru_cache

from simulator.league.names import compacted
from simulator.league.players import Player
from simulator.league.rules import AUCTION_LEAGUES
from simulator.records.auctions import shipped_auctions
from simulator.records.links.spellings import parts
from simulator.records.matches.record import MatchRecord, whole_record


class Aliases:
    """Who has had which name. A person is his Cricsheet id or, if he has none, his key on the shipped lists."""

    def __init__(self, record: MatchRecord) -> None:
        self._record = record
        listed = [p for auction in shipped_auctions() if auction.rules.gender == record.gender for p in auction.players]
        self._ids = {player.key: player.cricsheet_id for player in listed if player.cricsheet_id}
        self._keys = {player.key for player in listed}
        # The people who have had each `compacted` name.
        self.on_lists: dict[str, set[str]] = {}
        self.on_scorecards: dict[str, set[str]] = {}
        self.names: dict[str, set[str]] = defaultdict(set)
        for bearers, pairs in (
            (self.on_lists, [(player.name, self.person(player)) for player in listed]),
            (self.on_scorecards, record.names),
        ):
            for name, person in pairs:
                bearers.setdefault(compacted(name), set()).add(person)
                self.names[person].add(name)

    def person(self, player: Player) -> str:
        return player.cricsheet_id or self._ids.get(player.key, player.key)

    def is_new(self, player: Player) -> bool:
        """Whether nothing yet says who he is, so that he could be anyone on a scorecard."""
        return not player.cricsheet_id and player.key not in self._keys

    @cached_property
    def in_auction_leagues(self) -> set[str]:
        """Those who have played in a league that holds auctions."""
        appearances = self._record.appearances
        return set(appearances["player"][appearances["competition"].isin(AUCTION_LEAGUES)])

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
    return _of_record(whole_record(gender))
