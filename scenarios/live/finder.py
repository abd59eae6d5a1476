"""Players by the first few letters of any part of their names, the likeliest to be called first."""

from functools import lru_cache

from scenarios.live.day import Day
from simulator.engine.state import PASSED, TO_COME
from simulator.league.names import normalised
from simulator.records.roster import Roster, written_out

# RapidFuzz's score out of 100, at which one wrong letter in a surname still finds him.
_CLOSE_ENOUGH = 72


@lru_cache(maxsize=2)
def _names(roster: Roster) -> list[str]:
    return [f" {normalised(player.name)}" for player in roster.auction.players]


def _called(day: Day, text: str) -> list[int]:
    """Those whose whole name this is, on this list or on scorecards. One word may be only the start of a name."""
    return day.roster.as_listed(text) or (day.roster.as_known(text) if " " in normalised(text) else [])


def named(day: Day, text: str) -> list[int]:
    """Places in `auction.players` of all who are called so, or have a word that begins with each one typed."""
    typed = [f" {word}" for word in normalised(written_out(text)).split()]
    if text.startswith(("#", "@")) or not typed:
        return day.roster.matches(text)
    begun = [place for place, name in enumerate(_names(day.roster)) if all(word in name for word in typed)]
    return list(dict.fromkeys(_called(day, text) + begun))


def find(day: Day, text: str) -> list[int]:
    """Those to come in the set in hand, then later sets, those passed over, the sold and the held."""
    found = named(day, text) or day.roster.matches(text) or _misspelt(day, text)
    lots, owner, set_no = day.auction.lots, day.now.seat.state.owner[0], set_in_hand(day)
    called = _called(day, text)

    def turn(place: int) -> tuple[bool, int, bool, int]:
        in_part = place not in called
        if place >= len(lots):
            return in_part, 3, False, place
        return in_part, {TO_COME: 0, PASSED: 1}.get(int(owner[place]), 2), lots[place].set_no < set_no, place

    return sorted(found, key=turn)


def set_in_hand(day: Day) -> int:
    """The set of the last player called."""
    now, auction = day.now, day.auction
    last = now.block or next(reversed(now.journal.standing.hammers), None)
    return (auction.lot(last.player) if last else auction.lots[0]).set_no


def up_next(day: Day) -> list[int]:
    """Those not yet called, from the set in hand on."""
    seat, set_no = day.now.seat, set_in_hand(day)
    to_come = seat.briefing.start.to_come.tolist()
    if day.now.block:
        del to_come[0]
    return sorted(to_come, key=lambda lot: day.auction.lots[lot].set_no < set_no)


def _misspelt(day: Day, text: str) -> list[int]:
    from rapidfuzz import fuzz, process

    if " " in normalised(text) and day.roster.is_known(text) and not day.roster.fitting(text):
        # The name is rightly spelt, and is of someone who is not in this auction.
        return []
    near = process.extract(normalised(text), _names(day.roster), scorer=fuzz.partial_ratio, score_cutoff=_CLOSE_ENOUGH)
    return [place for _, score, place in near if score == near[0][1]]
