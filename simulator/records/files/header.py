"""Finding a table's header in a file, and telling which column is which."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from simulator.league.errors import UserError
from simulator.league.names import normalised
from simulator.records.files.columns import NAME_PARTS, clean, label_of
from simulator.records.files.columns import PLAYER as PLAYER
from simulator.records.files.columns import Column as Column
from simulator.records.files.columns_file import Meaning, check_placed, meanings_by_place
from simulator.records.files.grids import Grid, grids
from simulator.records.files.problems import warn

MAX_COLUMNS = 200
_ROWS_ABOVE_HEADER = 50


@dataclass(frozen=True)
class Header:
    """Row `number` of `grid`. `stated` is what the user's columns file says, by place in the row."""

    grid: Grid
    number: int
    titles: list[str]
    stated: Mapping[int, Meaning]


def places_of(
    titles: Sequence[str],
    columns: Sequence[Column],
    stated: Mapping[int, Meaning],
    fits: Callable[[Column, int], bool] = lambda column, place: True,
) -> dict[str, list[int]]:
    """Where each column stands: as `stated`, or else by its own name, an alias, or a doubtful header that `fits`."""
    labels = ["" if place in stated else label_of(cell) for place, cell in enumerate(titles[:MAX_COLUMNS])]
    places = {meaning.name: [place] for place, meaning in stated.items() if meaning.name}
    name_is_stated = PLAYER.name in places
    wishes = [(False, rank, c, n) for c in columns for rank, n in enumerate((c.name, *c.aliases))]
    wishes += [(True, rank, c, n) for c in columns for rank, n in enumerate(c.doubtful)]
    for doubtful, _, column, heading in sorted(wishes, key=lambda wish: wish[:2]):
        if column.name not in places and (label := label_of(heading)) in labels:
            place = labels.index(label)
            if not doubtful or fits(column, place):
                places[column.name], labels[place] = [place], ""
    first, last = (
        places.pop(part, []) or [i for i, label in enumerate(labels) if label in spellings and not name_is_stated][:1]
        for part, spellings in NAME_PARTS.items()
    )
    if last and any(column.name == PLAYER.name for column in columns):
        places[PLAYER.name] = (first or places.get(PLAYER.name, [])) + last
    return places


def find_header(path: Path, columns: Sequence[Column], meanings: Sequence[Meaning]) -> Header:
    """The grid and row that name the most columns, which also settles the delimiter and the sheet."""
    required = {column.name for column in columns if column.required}
    found, failures = [], []
    for grid in grids(path):
        try:
            for number, row in enumerate(islice(grid.rows(), _ROWS_ABOVE_HEADER), 1):
                if filled := sum(bool(cell.strip()) for cell in row):
                    stated = meanings_by_place(row[:MAX_COLUMNS], meanings)
                    places = places_of(row, columns, stated)
                    named_so = normalised(grid.sheet or "") == normalised(path.stem)
                    known = len(places) + sum(meaning.name is None for meaning in stated.values())
                    found.append(((len(required & places.keys()), named_so, known, filled > 1), grid, number, row))
                    if required <= places.keys() and len(places) > 1 and filled > 1:
                        break
        except UserError as error:
            # Text cut at the wrong delimiter can seem to have a quotation mark left open.
            failures.append(error)
    if failures and not any(score[2] for score, *_ in found):
        raise failures[0]
    if not found:
        raise UserError(f"{path}: is empty. Expected a header with {', '.join(sorted(required)) or 'column names'}.")
    score, grid, number, row = max(found, key=lambda entry: entry[0])
    if others := sorted({g.sheet or "" for s, g, _, _ in found if s[0] == score[0] and s[2] and g.sheet != grid.sheet}):
        warn(f"{path}: sheet {grid.sheet!r} was read, and not {', '.join(map(repr, others))}.")
    titles = [clean(cell) for cell in row]
    if any(titles[MAX_COLUMNS:]):
        raise UserError(f"{path}: has more than the limit of {MAX_COLUMNS} columns.")
    titles = titles[:MAX_COLUMNS]
    stated = meanings_by_place(titles, meanings)
    check_placed(path, titles, meanings, stated)
    return Header(grid, number, titles, stated)
