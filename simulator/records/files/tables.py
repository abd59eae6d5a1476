"""The one reader of users' tables: the rows under the header, each cell read as its column's kind."""

import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import islice, takewhile, zip_longest
from pathlib import Path
from typing import Any

from simulator.league.errors import UserError
from simulator.league.money import POINT_WORDS
from simulator.records.files import notes
from simulator.records.files.cells import CURRENCY, OTHER_CURRENCIES, UNITS, Context, header_words
from simulator.records.files.header import (
    BLANKS,
    IGNORE,
    NEEDS_VALUE,
    PLAYER,
    Column,
    Header,
    clean,
    column_indexes,
    columns_file,
    find_header,
    heading_at,
    label_of,
    read_meanings,
    toml_line,
)
from simulator.records.files.problems import Problems, ReadingNote, warn
from simulator.records.files.workbook import UNCALCULATED

MAX_ROWS = 100_000
# A row that starts with one of these sums up the table, or is a code fence.
_NOT_DATA = ("total", "totals", "grand total", "sum", "```")
_NOT_PLAYERS = (*_NOT_DATA, "average", "mean")
# The words of a row of units.
_MONEY_WORDS = {*UNITS, *CURRENCY, *OTHER_CURRENCIES, *POINT_WORDS}
_UNIT_WORDS = {
    *("runs", "balls", "overs", "wickets", "wkts", "matches", "innings", "years", "yrs", "rpo", "percent", "pct"),
    *("unit", "units", "text", "number", "count", "date", "dd", "mm", "yy", "yyyy"),
}
_JOINING_WORDS = {"in", "per", "a", "an", "100", "ball", "over", "wicket", "match", "season", "y", "n", "yes", "no"}
_MAYBE_UNITS = " If this row holds units or notes for the headings, put them in the header or delete the row."


class Row(dict[str, Any]):
    """Values by column name, None where blank or absent. `where` is the file and row, for messages."""

    __slots__ = ("number", "where")
    number: int
    where: str

    @property
    def file(self) -> str:
        return self.where.rpartition(", row ")[0]


class Table(list[Row]):
    """The rows, and how they were read.

    `header` is the file's own. `headings` gives, by column name, the heading that served for each column that the
    file has. `stated` are the columns that the user's columns file names. `captions` are the sheet's name and the
    rows above the header. `source` is where in the file the header was found, and `indexes` each column.
    """

    header: Sequence[str]
    headings: dict[str, str]
    stated: set[str]
    captions: Sequence[str]
    source: Header
    indexes: dict[str, list[int]]


def _body(
    path: Path, header: Header, max_rows: int, problems: Problems, not_data: Sequence[str]
) -> dict[int, list[str]]:
    """Rows by number, as wide as the header, without empty ones, totals, code fences and repeats of the header."""
    body: dict[int, list[str]] = {}
    width = len(header.titles)
    for number, raw in enumerate(islice(header.grid.rows(), header.number, None), header.number + 1):
        if not any(raw):
            continue
        row = [clean(cell) for cell in raw]
        first = next(filter(None, row), "")
        repeats_header = all(cell in ("", title) for cell, title in zip_longest(row, header.titles))
        if repeats_header or first.casefold().rstrip(":") in not_data:
            continue
        if any(row[width:]):
            what = f"has {len(row)} cells under a header of {width}. Put quotes round a value that holds a comma."
            problems.add(f"{path}, row {number}", what, cause="too many cells")
            continue
        body[number] = row[:width] + [""] * (width - len(row))
        if len(body) > max_rows:
            raise UserError(f"{path}: has more than the limit of {max_rows:,} rows.")
    return body


def _with_units(header: list[str], body: dict[int, list[str]]) -> list[str]:
    """A first row of nothing but units is taken out of the body. Those of money, such as `Rs cr`, join the header."""
    row = next(iter(body.values()), [])
    words = [set(header_words(cell)) for cell in row]
    known = _MONEY_WORDS | _UNIT_WORDS | _JOINING_WORDS
    if not all(own <= known for own in words) or not any(own - _JOINING_WORDS for own in words):
        return header
    del body[min(body)]
    is_money = [(bool(own & _MONEY_WORDS) or "₹" in cell) for own, cell in zip(words, row, strict=True)]
    return [
        f"{title} {cell}".strip() if money else title for title, cell, money in zip(header, row, is_money, strict=True)
    ]


def _drop_footnotes(path: Path, body: dict[int, list[str]]) -> None:
    """Removes rows of a single cell that stand below the table with an empty row between."""
    lone = list(takewhile(lambda number: sum(map(bool, body[number])) == 1, reversed(body)))
    if 0 < len(lone) < len(body) and lone[-1] - 1 not in body:
        texts = [next(filter(None, body.pop(number)))[:40] for number in reversed(lone)]
        warn(f"{path}, row {lone[-1]}: taken as a note below the table, and not used: {texts[0]!r}.")


def _section_titles(body: dict[int, list[str]], indexes: Mapping[str, Sequence[int]]) -> set[int]:
    """The numbers of the rows whose only cell is a word in the first column, if that column is not read."""
    if any(0 in own for own in indexes.values()):
        return set()
    return {number for number, row in body.items() if row[0][:1].isalpha() and not any(row[1:])}


def _contexts(
    path: Path, header: Header, body: Iterable[list[str]], columns: Sequence[Column], ignore: set[str] | None
) -> tuple[dict[str, Context], dict[str, str], dict[str, list[int]]]:
    """Each column's cells, heading and indexes, in the file's order.

    A column that is not understood is reported. A missing one, or two of one meaning, are refused.
    """
    titles, stated = header.titles, header.stated
    cells = list(zip(*body, strict=True)) or [() for _ in titles]
    given = [
        Context(heading_at(titles, index), column, header.grid.marks, stated[index].unit if index in stated else None)
        for index, column in enumerate(cells)
    ]
    indexes = column_indexes(titles, columns, stated, lambda column, index: column.fits(given[index]))
    used = {index for at in indexes.values() for index in at} | stated.keys()
    spare = []
    for index, title in enumerate(titles):
        if index in used or not any(cells[index]):
            continue
        same = (at[0] for at in indexes.values() if at[0] not in stated and label_of(titles[at[0]]) == label_of(title))
        if title and (duplicate := next(same, None)) is not None:
            if cells[duplicate] != cells[index]:
                unused = toml_line(f"column {index + 1}" if title in titles[:index] else title, IGNORE)
                raise UserError(
                    f"{path}: the columns {titles[duplicate]!r} and {title!r} mean the same. "
                    f"Remove one, or put {unused} in {columns_file(path)}."
                )
            continue
        unlabelled = (c for c in columns if c.unlabelled and not title and c.name not in indexes)
        if column := next((c for c in unlabelled if c.fits(given[index])), None):
            indexes[column.name] = [index]
        else:
            spare.append(given[index])
    unread = [context for context in spare if label_of(context.header) not in (ignore or ())]
    missing = [column for column in columns if column.required and column.name not in indexes]
    if missing or used == stated.keys():
        notes.check_has_header(path, header, given, by_amounts=not used)
    if missing:
        raise notes.missing_columns(path, header, missing, unread)
    if ignore is not None and unread:
        warn(notes.unread_columns(path, unread, [column for column in columns if column.name not in indexes]))
    contexts, headings = {}, {}
    for name, at in sorted(indexes.items(), key=lambda entry: entry[1]):
        first = given[at[0]]
        contexts[name] = replace(first, cells=list(map(_full_name, first.cells, cells[at[1]]))) if at[1:] else first
        headings[name] = " + ".join(given[index].header for index in at)
    return contexts, headings, indexes


def _full_name(first: str, last: str) -> str:
    if last.startswith(UNCALCULATED):
        return last
    first, last = ("" if part.lower() in BLANKS else part for part in (first, last))
    return first if last in ("", ".") or first.endswith(f" {last}") else f"{first} {last}".strip()


def read_table(
    path: str | Path,
    columns: Sequence[Column],
    *,
    ignore: Iterable[str] | None = (),
    max_rows: int = MAX_ROWS,
    problems: Problems | None = None,
) -> Table:
    """The rows of a CSV, TSV or Excel file. `ignore` names headers that are understood but not wanted; None, all.

    One `UserError` lists every bad cell. Given `problems`, they are added to it instead, and read as None.
    A `ReadingNote` says how the table was read, unless every column in use is headed with its own name.
    """
    path, collected = Path(path), problems or Problems()
    unwanted = None if ignore is None else {label_of(name) for name in ignore}
    header = find_header(path, columns, read_meanings(path, columns, unwanted))
    of_players = any(column.name == PLAYER.name for column in columns)
    body = _body(path, header, max_rows, collected, _NOT_PLAYERS if of_players else _NOT_DATA)
    header = replace(header, titles=_with_units(header.titles, body))
    if sum(column.required or column.blanks for column in columns) > 1:
        _drop_footnotes(path, body)
    contexts, headings, indexes = _contexts(path, header, body.values(), columns, unwanted)
    empty = dict.fromkeys(column.name for column in columns)
    table = Table(Row(empty) for _ in body)
    table.header, table.headings, table.captions = header.titles, headings, header.captions
    table.source, table.indexes = header, indexes
    table.stated = {meaning.name for meaning in header.stated.values() if meaning.name}
    for row, number in zip(table, body, strict=True):
        row.number, row.where = number, f"{path}, row {number}"
    bad = []
    for column in columns:
        if context := contexts.get(column.name):
            values, complaints = column.read(context)
            for row, cell in zip(table, context.cells, strict=True):
                row[column.name] = values.get(cell)
                if cell in complaints:
                    bad.append((row, column, cell, complaints[cell]))
    titles = _section_titles(body, indexes)
    table[:], bad = (row for row in table if row.number not in titles), [b for b in bad if b[0].number not in titles]
    for row, column, cell, complaint in sorted(bad, key=lambda entry: entry[0].number):
        what = notes.bad_cell(path, column, contexts[column.name], cell, complaint)
        if column.name == PLAYER.name and complaint == NEEDS_VALUE and row.number == header.number + 1:
            what += _MAYBE_UNITS
        collected.add(row.where, what, cause=f"{column.name} {complaint}", value=notes.shown_cell(cell))
    if problems is None:
        collected.stop_if_any()
    if table and not bad and any(heading != name for name, heading in headings.items()):
        units = {name: " and ".join(sorted(c.units_taken)) for name, c in contexts.items() if c.units_taken}
        warnings.warn(notes.how_read(path, header, len(table), headings, units), ReadingNote, stacklevel=2)
    return table
