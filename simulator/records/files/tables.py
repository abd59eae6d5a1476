"""The one reader of users' tables: it finds the header, tells the columns apart and reads every cell."""

import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice, takewhile, zip_longest
from pathlib import Path
from typing import Any

from simulator.league.errors import UserError
from simulator.league.names import plain
from simulator.records.files.cells import CURRENCY, UNITS, Context, Kind, text
from simulator.records.files.grids import Grid, grids
from simulator.records.files.problems import Problems, warn
from simulator.records.files.replacing import replacing

MAX_ROWS = 100_000
MAX_COLUMNS = 200
_ROWS_ABOVE_HEADER = 50
_BLANKS = {"", "-", "--", "–", "—", "#n/a", "#ref!", "#value!", "#div/0!", "#name?", "#num!", "#null!", "n/a"}
_BLANK_WORDS = {"na", "n.a.", "nan", "null", "nil"}
_FORMULA = ("=", "+", "-", "@")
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


class Row(dict[str, Any]):
    """Values by column name, None where blank or absent. `where` is the file and row, for messages."""

    __slots__ = ("number", "where")
    number: int
    where: str


@lru_cache(maxsize=4096)
def _label(header: str) -> str:
    """`Reserve Price Rs\\nLakh` is `reserveprice`, and `2024 Team` is `yearteam`."""
    words = plain(re.sub(r"(?<!\d)20\d\d(?!\d)", " year ", header[:200])).split()
    return "".join(word for word in words if word not in UNITS and word not in (*CURRENCY, "in")) or "".join(words)


def _clean(cell: str) -> str:
    cell = " ".join((cell if cell.isascii() and cell.isprintable() else cell.translate(_INVISIBLE)).split())
    return cell[1:] if cell[:1] == "'" and cell[1:].startswith(_FORMULA) else cell


def _places(header: Sequence[str], columns: Sequence[Column]) -> dict[str, list[int]]:
    """Where each column stands. A column's own name comes before another's alias."""
    labels = [_label(cell) for cell in header[:MAX_COLUMNS]]
    places: dict[str, list[int]] = {}
    wishes = [(rank > 0, rank, c.name, _label(n)) for c in columns for rank, n in enumerate((c.name, *c.aliases))]
    for *_, name, label in sorted(wishes, key=lambda wish: wish[:2]):
        if name not in places and label in labels:
            places[name] = [labels.index(label)]
            labels[places[name][0]] = ""
    first, last = (next((i for i, label in enumerate(labels) if label in part), None) for part in _NAME_PARTS)
    if last is not None and any(column.name == PLAYER.name for column in columns):
        places[PLAYER.name] = places.get(PLAYER.name, []) if first is None else [first]
        places[PLAYER.name].append(last)
    return places


def _find_header(path: Path, columns: Sequence[Column]) -> tuple[Grid, int, list[str]]:
    """The grid and row that name the most columns, which also settles the delimiter and the sheet."""
    required = {column.name for column in columns if column.required}
    found = []
    for grid in grids(path):
        for number, row in enumerate(islice(grid.rows(), _ROWS_ABOVE_HEADER), 1):
            if any(cell.strip() for cell in row):
                places = _places(row, columns)
                named_so = plain(grid.sheet or "") == plain(path.stem)
                found.append(((len(required & places.keys()), named_so, len(places)), grid, number, row))
                if required <= places.keys() and len(places) > 1:
                    break
    if not found:
        raise UserError(f"{path}: is empty. Expected a header with {', '.join(sorted(required)) or 'column names'}.")
    score, grid, number, header = max(found, key=lambda entry: entry[0])
    if missing := sorted(required - _places(header, columns).keys()):
        shown = ", ".join(repr(_clean(cell)[:40]) for cell in header[:30] if cell.strip())
        raise UserError(f"{path}, row {number}: no column for {', '.join(missing)}. The header has {shown}.")
    if others := sorted({g.sheet or "" for s, g, _, _ in found if s[0] == score[0] and s[2] and g.sheet != grid.sheet}):
        warn(f"{path}: sheet {grid.sheet!r} was read, and not {', '.join(map(repr, others))}.")
    return grid, number, [_clean(cell) for cell in header]


def _body(
    path: Path, grid: Grid, start: int, header: list[str], max_rows: int, problems: Problems
) -> dict[int, list[str]]:
    """Rows by number, as wide as the header, without empty ones, totals and repeats of the header."""
    body: dict[int, list[str]] = {}
    width = len(header)
    for number, raw in enumerate(islice(grid.rows(), start, None), start + 1):
        if not any(raw):
            continue
        row = [_clean(cell) for cell in raw]
        first = next(filter(None, row), "")
        repeats_header = all(cell in ("", title) for cell, title in zip_longest(row, header))
        if repeats_header or first.casefold().rstrip(":") in ("total", "totals", "grand total", "sum"):
            continue
        if any(row[width:]):
            what = f"has {len(row)} cells under a header of {width}. Put quotes round a value that holds a comma."
            problems.add(f"{path}, row {number}", what)
            continue
        body[number] = row[:width] + [""] * (width - len(row))
        if len(body) > max_rows:
            raise UserError(f"{path}: has more than the limit of {max_rows:,} rows.")
    return body


def _drop_footnotes(path: Path, body: dict[int, list[str]]) -> None:
    """Lone cells below the table, with an empty row between."""
    lone = list(takewhile(lambda number: sum(map(bool, body[number])) == 1, reversed(body)))
    if 0 < len(lone) < len(body) and lone[-1] - 1 not in body:
        notes = [next(filter(None, body.pop(number)))[:40] for number in reversed(lone)]
        warn(f"{path}, row {lone[-1]}: taken as a note below the table, and not used: {notes[0]!r}.")


def _read_column(column: Column, context: Context) -> tuple[dict[str, Any], dict[str, str]]:
    """The value of each distinct cell, and the complaint about each bad one."""
    values: dict[str, Any] = {}
    complaints = {}
    for cell in set(context.cells):
        lowered = cell.lower()
        if lowered in _BLANKS or (lowered in _BLANK_WORDS and not (column.required and column.kind is text)):
            if column.required and not column.blanks:
                complaints[cell] = f"{context.header} is {repr(cell) if cell else 'empty'}, but needs a value."
            continue
        try:
            values[cell] = column.kind(cell, context)
        except UserError as error:
            complaints[cell] = f"{cell[:60]!r} under {context.header!r} {error}."
    return values, complaints


def _contexts(
    path: Path,
    header: list[str],
    body: Iterable[list[str]],
    grid: Grid,
    columns: Sequence[Column],
    ignore: set[str] | None,
) -> dict[str, Context]:
    """Each column's cells. One that is not understood is reported, and two of one meaning are refused."""
    cells = list(zip(*body, strict=True)) or [() for _ in header]
    contexts = {}
    places = _places(header, columns)
    for name, at in places.items():
        joined = cells[at[0]] if len(at) == 1 else list(map(_full_name, cells[at[0]], cells[at[1]]))
        contexts[name] = Context(header[at[0]], joined, grid.marks)
    used = {place for at in places.values() for place in at}
    unread = []
    for place, title in enumerate(header):
        if place in used or not any(cells[place]):
            continue
        if twin := next((c for c in contexts.values() if title and _label(c.header) == _label(title)), None):
            if tuple(twin.cells) != cells[place]:
                raise UserError(f"{path}: the columns {twin.header!r} and {title!r} mean the same. Remove one.")
            continue
        context = Context(title or f"column {place + 1}", cells[place], grid.marks)
        for column in (c for c in columns if c.unlabelled and not title and c.name not in contexts):
            values, complaints = _read_column(column, context)
            if len(values) > len(complaints):
                contexts[column.name] = context
                break
        else:
            if ignore is not None and _label(title) not in ignore:
                unread.append(repr(context.header[:40]))
    if unread:
        free = ", ".join(column.name for column in columns if column.name not in contexts)
        hint = f" Columns that could be given: {free}." if free else ""
        warn(f"{path}: not understood, and so not used: {', '.join(unread)}.{hint}")
    return contexts


def _full_name(first: str, last: str) -> str:
    first, last = ("" if part.lower() in _BLANKS else part for part in (first, last))
    return first if last in ("", ".") or first.endswith(f" {last}") else f"{first} {last}".strip()


def read_table(
    path: str | Path,
    columns: Sequence[Column],
    *,
    ignore: Iterable[str] | None = (),
    max_rows: int = MAX_ROWS,
    problems: Problems | None = None,
) -> list[Row]:
    """The rows of a CSV, TSV or Excel file. `ignore` names headers that are understood but not wanted; None, all.

    One `UserError` lists every bad cell. Given `problems`, they are added to it instead, and read as None.
    """
    path, noted = Path(path), problems or Problems()
    grid, start, header = _find_header(path, columns)
    if any(header[MAX_COLUMNS:]):
        raise UserError(f"{path}: has more than the limit of {MAX_COLUMNS} columns.")
    header = header[:MAX_COLUMNS]
    body = _body(path, grid, start, header, max_rows, noted)
    if sum(column.required for column in columns) > 1:
        _drop_footnotes(path, body)
    unwanted = None if ignore is None else {_label(name) for name in ignore}
    contexts = _contexts(path, header, body.values(), grid, columns, unwanted)
    empty = dict.fromkeys(column.name for column in columns)
    rows = [Row(empty) for _ in body]
    for row, number in zip(rows, body, strict=True):
        row.number, row.where = number, f"{path}, row {number}"
    bad = []
    for column in columns:
        if context := contexts.get(column.name):
            values, complaints = _read_column(column, context)
            for row, cell in zip(rows, context.cells, strict=True):
                row[column.name] = values.get(cell)
                if cell in complaints:
                    bad.append((row, complaints[cell]))
    for row, complaint in sorted(bad, key=lambda entry: entry[0].number):
        noted.add(row.where, complaint)
    if problems is None:
        noted.stop_if_any()
    return rows


def write_table(path: Path, rows: Sequence[Mapping[str, object]], header: Sequence[str] = ()) -> None:
    """A CSV file that `read_table` reads back, and in which a spreadsheet takes no text for a formula."""

    def cell(value: object) -> object:
        if isinstance(value, str) and value.startswith(_FORMULA):
            return f"'{value}"
        return int(value) if isinstance(value, bool) else value

    header = header or list(rows[0])
    lines = io.StringIO()
    csv.writer(lines, lineterminator="\n").writerows([header, *([cell(row.get(n)) for n in header] for row in rows)])
    content = lines.getvalue()
    with replacing(path) as file:
        # Excel needs the byte-order mark to show accents.
        file.write(content.encode("utf-8" if content.isascii() else "utf-8-sig"))
