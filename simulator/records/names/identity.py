"""Whether two entries on auction lists are one person, and the key that identifies him across auctions.

Keys come from what a list prints. Having a Cricsheet id would reveal that a player went on to play, so it is not used.
"""

from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from dataclasses import replace
from itertools import combinations, count

from simulator.league.auction import Auction
from simulator.league.names import normalised, without_tags
from simulator.league.players import Player
from simulator.records.names.countries import countries_differ
from simulator.records.names.spelling import blocking_keys, compare, fits, parts, words

# A blocking key that more held players share than this is no evidence, and would make the search quadratic.
_MAX_BLOCK = 20


def same_birthday(a: Player, b: Player) -> bool:
    """Whether both birth dates are known and equal, allowing for a swapped day and month."""
    if a.born is None or b.born is None:
        return False
    return a.born.year == b.born.year and {a.born.month, a.born.day} == {b.born.month, b.born.day}


def _match_strength(new: Player, old: Player) -> int:
    """A rank from 1 to 6 of how surely two entries are one person; 0 if they are not."""
    ours, theirs = set(words(new.name)), set(words(old.name))
    if same_birthday(new, old):
        if ours == theirs:
            return 6
        # If each name has a word that the other lacks, one shared word is too few: they could be twins.
        words_needed = 2 if ours - theirs and theirs - ours else 1
        return 5 if len(ours & theirs) >= words_needed else 0
    if new.country and old.country and (new.overseas != old.overseas or countries_differ(new.country, old.country)):
        return 0
    if new.born and old.born:
        # A misprinted date. Among uncapped home players, a namesake is likelier.
        return int(ours == theirs and (new.overseas or (new.capped and old.capped)))
    if new.born and old.capped and not new.capped and new.role != old.role:
        # An uncapped namesake of a capped player.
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
    `roleless` are the indexes of players whose role is not given; of namesakes, each is taken for the capped one.
    """
    entries: dict[object, list[tuple[int, int, Player]]] = defaultdict(list)
    for auction in known:
        for old_index, old in enumerate(auction.players):
            for lookup in _lookup_keys(old, by_id):
                entries[lookup].append((auction.season, old_index, old))

    candidates = []
    for row, new in enumerate(players):
        if new.key:
            continue
        for lookup in _lookup_keys(new, by_id):
            for old_season, old_index, old in entries.get(lookup, ()):
                strength = _match_strength(replace(new, role=old.role, capped=True) if row in roleless else new, old)
                if by_id and new.cricsheet_id and old.cricsheet_id:
                    strength = 7 if new.cricsheet_id == old.cricsheet_id else 0
                if strength:
                    # A list that we already hold keeps its keys, whatever other seasons suggest.
                    is_copy = old_season == season and (new.name, new.role, new.capped) == (
                        old.name,
                        old.role,
                        old.capped,
                    )
                    candidates.append((not is_copy, -strength, abs(old_season - season), row, old_index, old.key))

    keys = [player.key for player in players]
    taken = set(keys)
    for *_, row, _, key in sorted(candidates):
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


def _lookup_keys(player: Player, by_id: bool) -> list[object]:
    """An earlier entry is compared with this player only if it shares one of these values."""
    keys = [frozenset(words(player.name)), player.born, player.cricsheet_id if by_id else None]
    return [lookup for lookup in keys if lookup]


def latest_entry(name: str, auctions: Sequence[Auction]) -> Player | None:
    """The player in the last of `auctions` in which exactly one has this whole name."""
    for auction in reversed(auctions):
        found = [player for player in auction.players if words(player.name) == words(name)]
        if len(found) == 1:
            return found[0]
    return None


def _may_be_same(listed: Player, held: Player) -> bool:
    if listed.cricsheet_id and held.cricsheet_id:
        return False
    if listed.born and held.born and not same_birthday(listed, held):
        return False
    if listed.country and held.country and listed.country != held.country:
        return False
    spelling = compare(parts(listed.name), parts(held.name), {})
    word_left = spelling["listed word left"] or spelling["recorded word left"]
    by_initials = spelling["same end"] and spelling["initials"] and not word_left
    return not spelling["clash"] and bool(spelling["two words"] or by_initials)


def _listed_twice(auction: Auction) -> Iterator[tuple[Player, Player]]:
    """Pairs of lots of which one's name is a shorter form of the other's: `V Kohli` and `Virat Kohli`."""
    groups = defaultdict(list)
    for lot in auction.lots:
        if name := parts(without_tags(lot.player.name)):
            groups[name[0][0], name[-1]].append((name, lot.player))
    for group in (group for group in groups.values() if len(group) <= _MAX_BLOCK):
        for (ours, one), (theirs, other) in combinations(group, 2):
            if one.name != other.name and (fits(ours, theirs, spelt_out=True) or fits(theirs, ours, spelt_out=True)):
                yield other, one


def _listed_and_held(auction: Auction) -> Iterator[tuple[Player, Player]]:
    """Pairs of a listed and a held player whose names share a blocking key."""
    by_block = defaultdict(list)
    for held in auction.held:
        if not any(map(str.isdigit, held.player.name)):
            for block in blocking_keys(parts(held.player.name)):
                by_block[block].append(held)
    for lot in auction.lots if by_block else ():
        groups = (by_block.get(block, []) for block in sorted(blocking_keys(parts(lot.player.name))))
        for held in dict.fromkeys(held for group in groups if len(group) <= _MAX_BLOCK for held in group):
            yield lot.player, held.player


def possible_doubles(auction: Auction, known: Sequence[Auction]) -> Iterator[tuple[Player, Player]]:
    """Pairs of a listed player and another, listed or held, who may be one person under two spellings.

    At most one of a pair has a Cricsheet id. Two whom the `known` auctions tell apart are left out.
    """
    keys = {key for old in known for key in old.index_of}
    for listed, other in (*_listed_and_held(auction), *_listed_twice(auction)):
        if not {listed.key, other.key} <= keys and _may_be_same(listed, other):
            yield listed, other
