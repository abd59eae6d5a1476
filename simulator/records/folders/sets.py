"""Inferring sets and list numbers for lots that have none, from the list alone and never from results."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from simulator.league.auction import Auction, Lot
from simulator.league.players import Bowling, Role

# Stands for a number that the list does not give.
MISSING = -1
# The usual size of a set on the official lists.
_SET_SIZE = 8
# Lots called in full for each open squad slot: the median of the six auctions whose cut-off was published.
_CALLED_PER_SLOT = 0.91
_GROUPS = ("BA", "AL", "WK", "FA", "SP")
_GROUP_OF = {Role.BATTER: "BA", Role.ALLROUNDER: "AL", Role.KEEPER: "WK", Role.BOWLER: "BO"}


def _kind(lot: Lot) -> str:
    return ("" if lot.player.capped else "U") + _GROUP_OF[lot.player.role]


def _split(lots: Sequence[Lot]) -> list[Sequence[Lot]]:
    parts = max(1, round(len(lots) / _SET_SIZE))
    return [lots[len(lots) * part // parts : len(lots) * (part + 1) // parts] for part in range(parts)]


def deal(lots: Sequence[Lot]) -> list[tuple[str, Sequence[Lot]]]:
    """Sets by code, in the league's order: a round of capped roles, a round of uncapped ones, and again.

    Those who come first in `lots` go into the earlier sets.
    """
    groups: dict[tuple[bool, int], list[Lot]] = {}
    for lot in lots:
        spins = lot.player.bowling in (Bowling.FINGER_SPIN, Bowling.WRIST_SPIN)
        group = _GROUP_OF[lot.player.role].replace("BO", "SP" if spins else "FA")
        groups.setdefault((not lot.player.capped, _GROUPS.index(group)), []).append(lot)
    sets = {
        (round_no, *group): part
        for group, members in groups.items()
        for round_no, part in enumerate(_split(members), 1)
    }
    return [
        (f"{'U' if uncapped else ''}{_GROUPS[group]}{round_no}", part)
        for (round_no, uncapped, group), part in sorted(sets.items())
    ]


def _find_sets(lots: Sequence[Lot]) -> list[tuple[str, Sequence[Lot]]]:
    """Sets for a list that has none: cut where the role changes, or else by list number, or else by `deal`."""
    stretches = [list(stretch) for _, stretch in groupby(lots, _kind)]
    # In random order, stretches of one kind of player average under two lots.
    if len(lots) >= 3 * len(stretches):
        rounds: Counter[str] = Counter()
        sets = []
        for part in (part for stretch in stretches for part in _split(stretch)):
            rounds[_kind(part[0])] += 1
            sets.append((f"{_kind(part[0])}{rounds[_kind(part[0])]}", part))
        return sets
    if all(lot.list_no != MISSING for lot in lots):
        return [(f"S{number}", part) for number, part in enumerate(_split(lots), 1)]
    return deal(sorted(lots, key=lambda lot: -lot.base_price_lakh))


def _marked(lot: Lot, *names: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys((*lot.inferred, *names)))


def fill_sets(lots: Sequence[Lot]) -> tuple[Lot, ...]:
    """The lots in order of set and list number, with what was `MISSING` filled in and marked."""
    lots = sorted(lots, key=lambda lot: (lot.list_no == MISSING, lot.list_no))
    if all(lot.set_no == MISSING and not lot.set_code for lot in lots):
        lots = [
            replace(lot, set_no=number, set_code=code, inferred=_marked(lot, "set_no", "set_code"))
            for number, (code, members) in enumerate(_find_sets(lots), 1)
            for lot in members
        ]
    number_of = {lot.set_code: lot.set_no for lot in reversed(lots) if lot.set_no != MISSING and lot.set_code}
    code_of = {number: code for code, number in number_of.items()}
    last_set = max(0, *(lot.set_no for lot in lots))
    for code in dict.fromkeys(lot.set_code for lot in sorted(lots, key=lambda lot: not lot.set_code)):
        if code not in number_of:
            number_of[code] = last_set = int(code) if code.isdecimal() and len(code) < 9 else last_set + 1

    filled = []
    for lot in lots:
        if lot.set_no == MISSING:
            lot = replace(lot, set_no=number_of[lot.set_code], inferred=_marked(lot, "set_no"))
        if not lot.set_code:
            code = code_of.get(lot.set_no, "LATE" if lot.set_no == number_of[""] else f"S{lot.set_no}")
            lot = replace(lot, set_code=code, inferred=_marked(lot, "set_code"))
        filled.append(lot)
    filled.sort(key=lambda lot: lot.set_no)
    last = max(0, *(lot.list_no for lot in lots))
    for index, lot in enumerate(filled):
        if lot.list_no == MISSING:
            last += 1
            filled[index] = replace(lot, list_no=last, inferred=_marked(lot, "list_no"))
    return tuple(filled)


def join_set(lot: Lot, listed: Sequence[Lot]) -> Lot:
    """Puts a late addition in the first set of his role and capped status that has a player no dearer than he."""
    alike = sorted((other for other in listed if _kind(other) == _kind(lot)), key=lambda other: other.set_no)
    if not alike:
        return lot
    nearest = next((other for other in alike if other.base_price_lakh <= lot.base_price_lakh), alike[-1])
    return replace(lot, set_no=nearest.set_no, set_code=nearest.set_code, inferred=_marked(lot, "set_no", "set_code"))


def likely_called_in_full(auction: Auction) -> int:
    """The list number that ends the last set before the accelerated round, judged from the open squad slots."""
    slots = len(auction.teams) * auction.rules.squad_max - len(auction.held)
    reached = auction.lots[: max(1, round(_CALLED_PER_SLOT * slots))][-1].set_no
    # Late additions to early sets carry high numbers, so the cut-off is the last number before any later set.
    later = [lot.list_no for lot in auction.lots if lot.set_no > reached]
    return max(1, min(later) - 1) if later else max(lot.list_no for lot in auction.lots)
