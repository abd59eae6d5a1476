"""The one reader of users' tables: the rows under the header, each cell read as its column's kind."""

from collections.abc import Iterable, Sequence
from itertools import islice, takewhile, zip_longest
from pathlib import Path
from typing import Any

from simulator.league.errors import UserError
from simulator.league.names import plain
from simulator.records.files.cells import CURRENCY, UNITS, Context, text
from simulator.records.files.grids import Grid
from simulator.records.files.header import MAX_COLUMNS, Column, clean, find_header, label_of, places_of
from simulator.records.files.problems import Problems, warn

MAX_ROWS = 100_000
_BLANKS = {"", "-", "--", "–", "—", "#n/a", "#ref!", "#value!", "#div/0!", "#name?", "#num!", "#null!", "n/a"}
_BLANK_WORDS = {"na", "n.a.", "nan", "null", "nil"}


class Row(dict[str, Any]):
    """Values by column name, None where blank or absent. `where` is the file and row, for messages."""

    __slots__ = ("number", "where")
    number: int
    where: str


def _body(
    path: Path, grid: Grid, start: int, header: list[str], max_rows: int, problems: Problems
) -> dict[int, list[str]]:
    """Rows by number, as wide as the header, without empty ones, totals and repeats of the header."""
    body: dict[int, list[str]] = {}
    width = len(header)
    for number, raw in enumerate(islice(grid.rows(), start, None), start + 1):
        if not any(raw):
            continue
        row = [clean(cell) for cell in raw]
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


def _with_units(header: list[str], body: dict[int, list[str]]) -> list[str]:
    """A first row of nothing but units, such as `(Rs crore)`, is taken out of the body and into the header."""
    words = set(plain(" ".join(next(iter(body.values()), ()))).split())
    if not words & UNITS.keys() or words - {*UNITS, *CURRENCY, "in"}:
        return header
    return [f"{title} {unit}".strip() for title, unit in zip(header, body.pop(min(body)), strict=True)]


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
    places = places_of(header, columns)
    for name, at in places.items():
        joined = cells[at[0]] if len(at) == 1 else list(map(_full_name, cells[at[0]], cells[at[1]]))
        contexts[name] = Context(header[at[0]], joined, grid.marks)
    used = {place for at in places.values() for place in at}
    unread = []
    for place, title in enumerate(header):
        if place in used or not any(cells[place]):
            continue
        if twin := next((c for c in contexts.values() if title and label_of(c.header) == label_of(title)), None):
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
            if ignore is not None and label_of(title) not in ignore:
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
    grid, start, header = find_header(path, columns)
    if any(header[MAX_COLUMNS:]):
        raise UserError(f"{path}: has more than the limit of {MAX_COLUMNS} columns.")
    header = header[:MAX_COLUMNS]
    body = _body(path, grid, start, header, max_rows, noted)
    header = _with_units(header, body)
    if sum(column.required for column in columns) > 1:
        _drop_footnotes(path, body)
    unwanted = None if ignore is None else {label_of(name) for name in ignore}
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
