"""A listed and a held player who may be one person under two spellings."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from simulator.league.auction import Auction, Held
from simulator.league.players import Player
from simulator.records.folders.keys import same_birthday
from simulator.records.links.spellings import compare, handles, parts

# A word and an initial that more held players share say nothing, and would make the search quadratic.
_MOST_ALIKE = 20


def _may_be_one(listed: Player, held: Player) -> bool:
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


def possible_doubles(auction: Auction, known: Sequence[Auction]) -> Iterator[tuple[Player, Held]]:
    """Pairs of like names, of which at most one has a record. Two whom `known` auctions tell apart are left out."""
    by_handle = defaultdict(list)
    for held in auction.held:
        if not any(map(str.isdigit, held.player.name)):
            for handle in handles(parts(held.player.name)):
                by_handle[handle].append(held)
    keys = {key for old in known for key in old.index_of}
    for lot in auction.lots if by_handle else ():
        groups = (by_handle.get(handle, []) for handle in sorted(handles(parts(lot.player.name))))
        for held in dict.fromkeys(held for group in groups if len(group) <= _MOST_ALIKE for held in group):
            if not {lot.player.key, held.player.key} <= keys and _may_be_one(lot.player, held.player):
                yield lot.player, held
