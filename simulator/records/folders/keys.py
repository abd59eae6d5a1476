"""One key for a player across auctions, from what a list prints and never from his having a Cricsheet id."""

from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from dataclasses import replace
from itertools import count

from simulator.league.auction import Auction
from simulator.league.names import normalised
from simulator.league.players import Player


def same_birthday(a: Player, b: Player) -> bool:
    """Lists swap day and month now and then."""
    if a.born is None or b.born is None:
        return False
    return a.born.year == b.born.year and {a.born.month, a.born.day} == {b.born.month, b.born.day}


def _likeness(new: Player, old: Player) -> int:
    """How surely two entries are one man; 0 if they are not."""
    ours, theirs = set(normalised(new.name).split()), set(normalised(old.name).split())
    if same_birthday(new, old):
        if ours == theirs:
            return 6
        # If each name has a word that the other lacks, one shared word is too few: they could be twins.
        words_needed = 2 if ours - theirs and theirs - ours else 1
        return 5 if len(ours & theirs) >= words_needed else 0
    if new.country and old.country and new.overseas != old.overseas:
        return 0
    if new.born and old.born:
        # A misprinted date. Among uncapped home players, a namesake is likelier.
        return int(ours == theirs and (new.overseas or (new.capped and old.capped)))
    if new.born and old.capped and not new.capped and new.role != old.role:
        # An unknown who shares a star's name.
        return 0
    return 2 + (new.role == old.role) + (new.capped == old.capped) if ours == theirs else 0


def _fresh_keys(player: Player) -> Iterator[str]:
    slug = normalised(player.name).replace(" ", "-") or "player"
    yield slug
    if player.born:
        yield f"{slug}-{player.born:%Y%m%d}"
    yield from (f"{slug}-{number}" for number in count(2))


def assign_keys(
    players: Sequence[Player],
    season: int,
    known: Sequence[Auction],
    *,
    by_id: bool = False,
    roleless: Container[int] = (),
) -> list[str]:
    """Each player's key: the one he came with, the one he has in a `known` auction, or a new one.

    Only the building of the shipped data goes `by_id`, which joins spellings that nothing else would. The
    `roleless` are the places of players whose role is not given; of namesakes, each is taken for the capped one.
    """
    index: dict[object, list[tuple[int, int, Player]]] = defaultdict(list)
    for auction in known:
        for place, old in enumerate(auction.players):
            for mark in _marks(old, by_id):
                index[mark].append((auction.season, place, old))

    claims = []
    for row, new in enumerate(players):
        if new.key:
            continue
        for mark in _marks(new, by_id):
            for then, place, old in index.get(mark, ()):
                likeness = _likeness(replace(new, role=old.role, capped=True) if row in roleless else new, old)
                if by_id and new.cricsheet_id and old.cricsheet_id:
                    likeness = 7 if new.cricsheet_id == old.cricsheet_id else 0
                if likeness:
                    # A list that we already hold keeps its keys, whatever other seasons suggest.
                    copy = then == season and (new.name, new.role, new.capped) == (old.name, old.role, old.capped)
                    claims.append((not copy, -likeness, abs(then - season), row, place, old.key))

    keys = [player.key for player in players]
    taken = set(keys)
    for *_, row, _, key in sorted(claims):
        if not keys[row] and key not in taken:
            keys[row] = key
            taken.add(key)
    taken |= {player.key for auction in known for player in auction.players}
    fresh: dict[object, Iterator[str]] = {}
    for row, player in enumerate(players):
        if not keys[row]:
            options = fresh.setdefault((normalised(player.name), player.born), _fresh_keys(player))
            keys[row] = next(key for key in options if key not in taken)
            taken.add(keys[row])
    return keys


def _marks(player: Player, by_id: bool) -> list[object]:
    marks = [frozenset(normalised(player.name).split()), player.born, player.cricsheet_id if by_id else None]
    return [mark for mark in marks if mark]
