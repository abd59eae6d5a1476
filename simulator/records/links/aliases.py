"""The other names by which a player is known: those on the shipped lists, and those on his scorecards."""

from collections import defaultdict
from functools import cache, lru_cache

from simulator.league.names import squeezed
from simulator.records.auctions import shipped_auctions
from simulator.records.matches.record import Record, whole_record


def bearer(spelling: str, gender: str) -> tuple[str | None, str | None]:
    """The key and Cricsheet id, as far as known, of the one person who has had this `squeezed` name."""
    if listed := _on_lists(gender).get(spelling):
        return next(iter(listed.items())) if len(listed) == 1 else (None, None)
    ids = _on_scorecards(whole_record(gender)).get(spelling, set())
    return None, next(iter(ids)) if len(ids) == 1 else None


@cache
def _on_lists(gender: str) -> dict[str, dict[str, str | None]]:
    """By spelling, the id of each key that has had it."""
    bearers: dict[str, dict[str, str | None]] = defaultdict(dict)
    for auction in shipped_auctions():
        if auction.rules.gender == gender:
            for player in auction.players:
                bearers[squeezed(player.name)][player.key] = player.cricsheet_id
    return bearers


@lru_cache(maxsize=1)
def _on_scorecards(record: Record) -> dict[str, set[str]]:
    bearers = defaultdict(set)
    for name, cricsheet_id in record.names:
        bearers[squeezed(name)].add(cricsheet_id)
    return bearers
