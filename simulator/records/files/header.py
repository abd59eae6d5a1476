"""Finding a table's header in a file, and telling which column is which."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from pathlib import Path

from simulator.league.errors import UserError
from simulator.league.names import plain
from simulator.records.files.cells import CURRENCY, UNITS, Kind, text
from simulator.records.files.grids import Grid, grids
from simulator.records.files.problems import warn
from simulator.records.files.spreadsheets import unescaped

MAX_COLUMNS = 200
_ROWS_ABOVE_HEADER = 50
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200e\u200f\u2060\ufeff\u00ad\x1a"))
_NAME_PARTS = (("firstname", "givenname", "forename", "first"), ("surname", "lastname", "familyname", "last"))


@dataclass(frozen=True)
class Column:
    """`aliases` are other headers, the likeliest first; case, punctuation and money units do not count.

    A `required` column must be there, and be filled in every row unless `blanks`. An `unlabelled` one is also known
    by its cells, under an empty header.
    """

    name: str
    kind: Kind = text
    aliases: tuple[str, ...] = ()
    required: bool = False
    blanks: bool = False
    unlabelled: bool = False


# Also made from first name and surname, where a table has those apart.
PLAYER = Column("name", aliases=("player", "player name", "full name", "players", "cricketer"), required=True)


@lru_cache(maxsize=4096)
def label_of(header: str) -> str:
    """`Reserve Price Rs\\nLakh` is `reserveprice`, and `2024 Team` is `yearteam`."""
    words = plain(re.sub(r"(?<!\d)20\d\d(?!\d)", " year ", header[:200])).split()
    return "".join(word for word in words if word not in UNITS and word not in (*CURRENCY, "in")) or "".join(words)


def clean(cell: str) -> str:
    """Without invisible characters or spare spaces."""
    visible = cell if cell.isascii() and cell.isprintable() else cell.translate(_INVISIBLE)
    return " ".join(unescaped(visible.lstrip()).split())


def places_of(header: Sequence[str], columns: Sequence[Column]) -> dict[str, list[int]]:
    """Where each column stands. A column's own name comes before another's alias."""
    labels = [label_of(cell) for cell in header[:MAX_COLUMNS]]
    places: dict[str, list[int]] = {}
    wishes = [(rank, c.name, label_of(n)) for c in columns for rank, n in enumerate((c.name, *c.aliases))]
    for _, name, label in sorted(wishes, key=lambda wish: wish[0]):
        if name not in places and label in labels:
            places[name] = [labels.index(label)]
            labels[places[name][0]] = ""
    first, last = (next((i for i, label in enumerate(labels) if label in part), None) for part in _NAME_PARTS)
    if last is not None and any(column.name == PLAYER.name for column in columns):
        places[PLAYER.name] = places.get(PLAYER.name, []) if first is None else [first]
        places[PLAYER.name].append(last)
    return places


def find_header(path: Path, columns: Sequence[Column]) -> tuple[Grid, int, list[str]]:
    """The grid and row that name the most columns, which also settles the delimiter and the sheet."""
    required = {column.name for column in columns if column.required}
    found = []
    for grid in grids(path):
        for number, row in enumerate(islice(grid.rows(), _ROWS_ABOVE_HEADER), 1):
            if any(cell.strip() for cell in row):
                places = places_of(row, columns)
                named_so = plain(grid.sheet or "") == plain(path.stem)
                found.append(((len(required & places.keys()), named_so, len(places)), grid, number, row))
                if required <= places.keys() and len(places) > 1:
                    break
    if not found:
        raise UserError(f"{path}: is empty. Expected a header with {', '.join(sorted(required)) or 'column names'}.")
    score, grid, number, header = max(found, key=lambda entry: entry[0])
    if missing := sorted(required - places_of(header, columns).keys()):
        shown = ", ".join(repr(clean(cell)[:40]) for cell in header[:30] if cell.strip())
        raise UserError(f"{path}, row {number}: no column for {', '.join(missing)}. The header has {shown}.")
    if others := sorted({g.sheet or "" for s, g, _, _ in found if s[0] == score[0] and s[2] and g.sheet != grid.sheet}):
        warn(f"{path}: sheet {grid.sheet!r} was read, and not {', '.join(map(repr, others))}.")
    return grid, number, [clean(cell) for cell in header]
