"""Which rows of a statistics table are of players in this auction. A doubtful row is left out, never guessed at."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from pathlib import Path

from simulator.league.names import compacted
from simulator.records.files.problems import rows_text, some_of, warn
from simulator.records.files.tables import Row
from simulator.records.names.spelling import parts, written_out
from simulator.records.roster import Roster

# A surname that more people than this have had, on scorecards or lists, is too common to go with a mere initial.
_RARE_SURNAME = 5
_SHOWN = 30


def _is_distinctive(roster: Roster, index: int, name: str) -> bool:
    """Whether a name that only fits a player ends in his surname, a rare one that nobody else has with that initial."""
    player, typed = roster.auction.players[index], parts(name)
    if not typed or typed[-1] != parts(written_out(player.name))[-1]:
        return False
    person = roster.aliases.person(player)
    others = [first for other, first in roster.aliases.by_surname.get(typed[-1], {}).items() if other != person]
    return len(others) < _RARE_SURNAME and not any(len(typed) == 1 or typed[0][0] in first for first in others)


def _is_shared(roster: Roster, index: int, name: str) -> bool:
    """Whether scorecards give this name to several people, and it is not his name on this list."""
    spelling, listed = compacted(name), compacted(roster.auction.players[index].name)
    return spelling != listed and len(roster.aliases.on_scorecards.get(spelling, ())) > 1


def _scorecard_namesakes(roster: Roster, found: dict[int, int], names: Sequence[str]) -> list[int]:
    """In a table that spells names as scorecards do, the rows whose name is a listed player's but another's on those.

    There `Rohit Sharma` is not India's captain, who is `RG Sharma`.
    """
    aliases, as_scored, as_listed, doubtful = roster.aliases, 0, 0, []
    for at, index in found.items():
        player = roster.auction.players[index]
        people = aliases.on_scorecards.get(compacted(names[at]), set())
        if aliases.person(player) in people:
            as_scored += compacted(names[at]) != compacted(player.name)
        elif player.cricsheet_id and people:
            doubtful.append(at)
        elif player.cricsheet_id:
            as_listed += 1
    return doubtful if as_scored > as_listed else []


def _warn_of_unused(path: Path, roster: Roster, left_out: Sequence[Row], used: Collection[int]) -> None:
    players = roster.auction.players
    by_name: dict[str, list[int]] = defaultdict(list)
    for row in left_out:
        by_name[row["name"]].append(row.number)
    doubts, outsiders = [], []
    for name, numbers in by_name.items():
        if near := roster.near_misses(written_out(name), used):
            could_be = some_of([f"{players[index].name} ({roster.handle(index)})" for index in near], 3)
            doubts.append(f"\n  {rows_text(numbers)}, {name!r}: {could_be}")
        else:
            outsiders += [repr(name)] * len(numbers)
    if outsiders:
        rows = "1 row is of a player" if len(outsiders) == 1 else f"{len(outsiders):,} rows are of players"
        warn(f"{path}: {rows} not in this auction, and so not used: {some_of(outsiders, 3)}.")
    if doubts:
        more = f"\n  and {len(doubts) - _SHOWN:,} more" if len(doubts) > _SHOWN else ""
        warn(
            f"{path}: not used, because the name is misspelt, repeated or could be someone else's. If a row is of the "
            f"player named here, give him one row and write what is in the brackets as his name:"
            f"{''.join(doubts[:_SHOWN])}{more}"
        )


def players_in(path: Path, rows: Sequence[Row], roster: Roster, taken: Collection[int]) -> list[tuple[Row, int]]:
    """The rows that are surely of one player here, each with his index. Notes say what became of the rest.

    `taken` are the indexes of those whom the table's other rows are about.
    """
    names = [written_out(row["name"]) for row in rows]
    found, fitted = {}, {}
    for at, row in enumerate(rows):
        exact = roster.as_listed(row["name"]) or roster.as_known(row["name"])
        if len(exact) == 1:
            found[at] = exact[0]
        elif not exact and not roster.is_known(row["name"]) and len(fitting := roster.matches(row["name"])) == 1:
            fitted[at] = fitting[0]
    if len(found) + len(fitted) == len(rows):
        # Nothing shows that the table goes beyond this auction, so its names are taken as they are anywhere else.
        return [(rows[at], index) for at, index in sorted((found | fitted).items())]

    for at in _scorecard_namesakes(roster, found, names):
        del found[at]
    found = {at: index for at, index in found.items() if not _is_shared(roster, index, names[at])}
    named = {*found.values(), *taken}
    found |= {at: p for at, p in fitted.items() if p not in named and _is_distinctive(roster, p, names[at])}
    rows_of: dict[int, list[int]] = defaultdict(list)
    for at, index in found.items():
        rows_of[index].append(at)
    sure = {
        own_rows[0]: index
        for index, own_rows in rows_of.items()
        if all(rows[at] == rows[own_rows[0]] for at in own_rows)
    }
    used = set(sure.values())
    _warn_of_unused(path, roster, [row for at, row in enumerate(rows) if found.get(at) not in used], {*used, *taken})
    return [(rows[at], index) for at, index in sorted(sure.items())]
