"""Finding players as a name is typed on auction day, with those who will be called soonest first."""

from scenarios.live.day import Day
from simulator.engine.state import PASSED, TO_COME
from simulator.records.names.spelling import words, written_out


def _exact(day: Day, text: str) -> list[int]:
    """Those whose whole name this is, on this list or on scorecards. A single word may be an unfinished name."""
    return day.roster.as_listed(text) or (day.roster.as_known(text) if len(words(text)) > 1 else [])


def named(day: Day, text: str) -> list[int]:
    """Indexes in `auction.players` of all who have this name, or have a word that begins with each one typed."""
    if text.startswith(("#", "@")) or not words(written_out(text)):
        return day.roster.matches(text)
    return list(dict.fromkeys(_exact(day, text) + day.roster.starting_with(text)))


def find(day: Day, text: str) -> list[int]:
    """Whole-name matches first. Within that: the current set, later sets, the passed over, the sold and the held."""
    found = named(day, text) or day.roster.matches(text) or day.roster.near_in_part(text)
    lots, owner, set_no = day.auction.lots, day.now.seat.state.owner[0], _current_set(day)
    exact = _exact(day, text)

    def rank(index: int) -> tuple[bool, int, bool, int]:
        is_partial = index not in exact
        if index >= len(lots):
            return is_partial, 3, False, index
        return is_partial, {TO_COME: 0, PASSED: 1}.get(int(owner[index]), 2), lots[index].set_no < set_no, index

    return sorted(found, key=rank)


def _current_set(day: Day) -> int:
    """The earlier set of the last two results, so that one wrong name from a later set does not move it."""
    auction, hammers = day.auction, day.now.journal.effective.hammers
    return min([auction.lots[0].set_no, *(auction.lot(hammer.player).set_no for hammer in hammers[-2:])][-2:])


def up_next(day: Day) -> list[int]:
    """The lots not yet called, from the current set on."""
    seat, set_no = day.now.seat, _current_set(day)
    to_come = seat.briefing.start.to_come.tolist()
    if day.now.block:
        del to_come[0]
    return sorted(to_come, key=lambda lot: day.auction.lots[lot].set_no < set_no)
