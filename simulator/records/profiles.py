"""Anyone on record, whether or not he is in an auction: finding him by name, and what the lists say of him."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cache, partial

from simulator.league.errors import unknown_name_error
from simulator.league.leagues import LEAGUE_OF_GENDER
from simulator.league.names import compacted, without_tags
from simulator.league.players import Player, Role
from simulator.records.auctions import open_auction, shipped_names
from simulator.records.biographies import biography_ids, with_biography
from simulator.records.cache import cached
from simulator.records.matches.record import whole_record
from simulator.records.names.aliases import aliases, early_names
from simulator.records.names.spelling import fits, parts, similarity, typed_parts, words, written_out
from simulator.records.roster import namesakes_error

_LASTING_FACTS = ("country", "born", "left_handed", "bowling", "left_arm")

# A gender, and a Cricsheet id or else the key of a listed player who has no match.
Person = tuple[str, str]


def with_blanks_from(player: Player, other: Player | None) -> Player:
    """The player with his missing country, birth date, hand and bowling style taken from `other`."""
    blanks = [name for name in _LASTING_FACTS if other and getattr(player, name) is None]
    return replace(player, **{name: getattr(other, name) for name in blanks}) if blanks else player


@cache
def profiles(gender: str) -> dict[str, Player]:
    """Each player's latest entry on a shipped list, with its blanks filled, by Cricsheet id or else by key.

    Read only the facts that do not change, since the entry may be later than the date in question. One who has only a
    biography has an empty name.
    """

    def merge() -> dict[str, Player]:
        men = biography_ids() if gender == "male" else []
        found = {person: with_biography(Player(person, "", Role.BATTER, cricsheet_id=person)) for person in men}
        for name in shipped_names(LEAGUE_OF_GENDER[gender]):
            for player in open_auction(name).players:
                person = player.cricsheet_id or player.key
                found[person] = with_blanks_from(player, found.get(person) or found.pop(player.key, None))
        return found

    return cached(("profiles", gender), merge)


def _names(gender: str) -> dict[str, set[str]]:
    """Every name that each person has had on a list or a scorecard."""
    names = {person: set(own) for person, own in aliases(gender).names.items()}
    early = [(player.name, player.cricsheet_id or "") for player in early_names(9999)] if gender == "male" else []
    for name, person in [*whole_record(gender).long_form.names, *early]:
        names.setdefault(person, set()).add(name)
    return names


def _fitting(name: str, names: set[str], listed: Player | None) -> bool:
    """A typed word may stand for a scorecard's initial, unless a list gives his name in full."""
    typed = typed_parts(name)
    in_full = {without_tags(listed.name)} if listed and listed.name else names
    return any(fits(typed, parts(known), spelt_out=known in in_full) for known in names)


def find_anyone(text: str, genders: Iterable[str] = LEAGUE_OF_GENDER) -> Person:
    """The one player whom a name or Cricsheet id means. A `UserError` lists the namesakes or the nearest names."""
    everyone = {(gender, person): own for gender in genders for person, own in _names(gender).items()}
    if by_id := [person for person in everyone if person[1] == text.strip().lower()]:
        return by_id[0]
    name = written_out(text)
    typed, spelling = words(name), compacted(name)
    surname = typed[-1] if typed else "?"
    # Plain ASCII names are ruled out without splitting them, which is slow over every name on record.
    letters = set(surname)
    near = {
        person: own
        for person, own in everyone.items()
        if any((not known.isascii() or letters <= set(known.lower())) and surname in words(known) for known in own)
    }
    listed = {person: profiles(person[0]).get(person[1]) for person in near}
    exact = [person for person, own in near.items() if spelling in map(compacted, own)]
    found = (
        [person for person in exact if listed[person]]
        or exact
        or [person for person, own in near.items() if any(set(typed) <= set(words(known)) for known in own)]
        or [person for person, own in near.items() if _fitting(name, own, listed[person])]
    )
    if len(found) == 1:
        return found[0]
    if not found:
        known = (known for own in everyone.values() for known in own)
        raise unknown_name_error("player", text, known, partial(similarity, name))
    described = sorted((_describe(person, everyone[person]) for person in found), reverse=True)
    raise namesakes_error(text, [line for _, line in described])


def _describe(person: Person, names: set[str]) -> tuple[int, str]:
    """How many matches he has on record, and a line that tells him from his namesakes."""
    record = whole_record(person[0])
    played = [rows["team"][rows["player"] == person[1]] for rows in (record.appearances, record.long_form.appearances)]
    teams = [team for part in played for team in part]
    about = f"{max(sorted(set(teams)), key=teams.count)}, {len(teams)} matches" if teams else "no match"
    return len(teams), f"'{person[1]}' {max(sorted(names), key=len)} ({about})"
