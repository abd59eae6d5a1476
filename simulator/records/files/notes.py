"""Messages about a table's columns: how they were read, and how to have them read otherwise."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from simulator.league.errors import UserError
from simulator.records.files.cells import (
    OTHER_CURRENCIES,
    TOO_SMALL,
    UNIT_UNKNOWN,
    Context,
    header_words,
    is_amount,
    text,
)
from simulator.records.files.header import IGNORE, NEEDS_VALUE, Column, Header, columns_file, label_of, toml_line
from simulator.records.files.problems import some_of
from simulator.records.files.workbook import UNCALCULATED

# On RapidFuzz's scale of 0 to 100, above which a heading is offered as a spelling of a column's.
_ALIKE = 75
# No player has cost 30 crore. This only chooses which unit a message offers first.
_LIKELY_LAKH = 30
# No purse has reached 200 crore, so a larger number is not offered as lakh.
_LARGEST_PURSE_LAKH = 20_000


def _similarity(column: Column, heading: str) -> float:
    from rapidfuzz import fuzz  # only a mistake pays for the import

    return max(fuzz.ratio(label_of(heading), label_of(name)) for name in (column.name, *column.aliases))


def _is_foreign(context: Context) -> bool:
    """Whether the heading or the first cell names a currency other than the rupee."""
    return not OTHER_CURRENCIES.isdisjoint(header_words(" ".join((context.header, *context.cells[:1]))[:400]))


def _could_be(column: Column, context: Context) -> bool:
    """Whether the cells suit the column. Text must be mostly words, and small numbers may be money in crore."""
    if _is_foreign(context):
        return False
    if column.kind is text:
        return 2 * sum(cell[:1].isalpha() for cell in context.cells) > len(context.cells)
    if column.name.endswith("_lakh") and column.fits(Context(context.header, context.cells, context.marks, "crore")):
        return True
    return column.fits(context)


def _candidate_rank(column: Column, context: Context) -> tuple[bool, bool, int, float]:
    """A sort key for how likely these cells are to be the column. Names are the text with most distinct cells."""
    similarity = 0 if _is_foreign(context) else _similarity(column, context.header)
    return _could_be(column, context), similarity >= _ALIKE, len(set(context.cells)) * (column.kind is text), similarity


def _repeats_its_label(context: Context) -> bool:
    """Whether the supposed heading is `Label: value`, and most cells under it start with the same label."""
    label, _, value = context.header.partition(":")
    return bool(value) and 2 * sum(cell.startswith(f"{label}:") for cell in context.cells) > len(context.cells)


def check_has_header(path: Path, header: Header, given: Sequence[Context], *, by_amounts: bool) -> None:
    """Refuses a header with a cell that is also found under it or, `by_amounts`, that is an amount like those."""
    for context in () if any(map(_repeats_its_label, given)) else given:
        heading = context.header
        if heading in context.cells or (by_amounts and is_amount(heading) and any(map(is_amount, context.cells))):
            raise UserError(
                f"{path}, row {header.number}: the table seems to have no header, as {heading[:40]!r} is like the "
                "cells under it. Add a row at the top that names each column."
            )


def missing_columns(path: Path, header: Header, missing: Sequence[Column], spare: Sequence[Context]) -> UserError:
    """The error for missing columns. It suggests for each the likeliest `spare` one, by cells and heading."""
    if labelled := [repr(context.header[:40]) for context in spare if _repeats_its_label(context)]:
        return UserError(
            f"{path}, row {header.number}: the table has no header, and its cells carry their own labels, as in "
            f"{some_of(labelled, 3)}. Put the labels in one row at the top, and leave only the values under them."
        )
    left, lines = list(spare), []
    for column in sorted(missing, key=lambda column: column.kind is text):
        scores = [_candidate_rank(column, context) for context in left]
        likeliest = left.pop(scores.index(max(scores))) if any(any(score[:2]) for score in scores) else None
        lines.append(toml_line(likeliest.header if likeliest else "YOUR HEADING", column.short_name))
    names = ", ".join(sorted(column.name for column in missing))
    shown = some_of([repr(title[:40]) for title in header.titles if title], 30)
    return UserError(
        f"{path}, row {header.number}: no column for {names}. The header has {shown}. "
        "If that row is not a header, add one above it. "
        f"If the column is there under another heading, say so in a file {columns_file(path)}. "
        "Any heading below is a guess, so check it:\n  " + "\n  ".join(lines)
    )


def unread_columns(path: Path, unread: Sequence[Context], free: Sequence[Column]) -> str:
    """The warning for columns that were not understood. `free` are those that the table could still give."""
    message = f"{path}: not understood, and so not used: {some_of([repr(c.header[:40]) for c in unread], 12)}."
    if any(map(_is_foreign, unread)):
        message += " Money is read only in rupees."
    where = columns_file(path).name
    if not free:
        return f"{message} To hear no more of one, put a line such as {toml_line(unread[0].header, IGNORE)} in {where}."
    nearest = {column.name: max(unread, key=lambda c: _similarity(column, c.header)) for column in free}
    ranked = sorted(free, key=lambda column: -_similarity(column, nearest[column.name].header))
    best, context = ranked[0], nearest[ranked[0].name]
    if _similarity(best, context.header) >= _ALIKE and _could_be(best, context):
        example = f'{toml_line(context.header, best.short_name)} in {where}, or "{IGNORE}" to leave it out'
    else:
        example = f"{toml_line(unread[0].header, IGNORE)} in {where}, or a column's name in place of {IGNORE}"
    offered = some_of([column.short_name for column in ranked], 6)
    return f"{message} Columns that could be given: {offered}. To say what one is, put a line such as {example}."


def bad_cell(path: Path, column: Column, context: Context, cell: str, complaint: str) -> str:
    """The message for a cell that cannot be parsed, with a line for the columns file if its unit is the trouble."""
    if complaint == NEEDS_VALUE:
        return f"{context.header} is {repr(cell) if cell else 'empty'}, but {complaint}."
    message = f"{shown_cell(cell)} under {context.header!r} {complaint}."
    if complaint.startswith((UNIT_UNKNOWN, TOO_SMALL)) and context.bare_amounts.largest < _LARGEST_PURSE_LAKH:
        unit, other = ("crore", "lakh") if context.bare_amounts.largest < _LIKELY_LAKH else ("lakh", "crore")
        stated = toml_line(context.header, f"{column.short_name} in {unit}")
        return f"{message} If the column is in {unit}, put {stated} in {columns_file(path)}; likewise for {other}."
    return message


def shown_cell(cell: str) -> str:
    return f"cell {cell.removeprefix(UNCALCULATED)}" if cell.startswith(UNCALCULATED) else repr(cell[:60])


def how_read(path: Path, header: Header, rows: int, headings: Mapping[str, str], units: Mapping[str, str]) -> str:
    """The note that says how a table was read. `headings` and `units` are by column name."""
    taken = []
    for name, heading in headings.items():
        short = name.removesuffix("_lakh")
        meaning = short if label_of(heading) == label_of(name) else f"{heading[:40]!r} as {short}"
        taken.append(f"{meaning} in {units[name]}" if name in units else meaning)
    sheet = f" of sheet {header.grid.sheet!r}" if header.grid.sheet else ""
    following = f", following {columns_file(path).name}" if header.stated else ""
    count = f"{rows:,} row{'s' * (rows != 1)}"
    return f"{path}: read {count} under the header in row {header.number}{sheet}{following}: {', '.join(taken)}."
