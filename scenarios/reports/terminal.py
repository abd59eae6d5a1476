"""Findings in a terminal: the answer, then tables that fit its width.

Only `Text` is given to Rich, never a string, so nothing that a user typed is read as markup.
"""

import shutil
from textwrap import fill, wrap
from typing import Literal

import pandas as pd
from rich.box import Box
from rich.cells import cell_len
from rich.console import Console
from rich.table import Table
from rich.text import Text

from scenarios.reports.columns import DisplayColumn, columns_of, legend
from scenarios.reports.content import Content, TableView
from scenarios.reports.wording import printable

# No border but a rule under the headings, in characters that every encoding has.
_BOX = Box("    \n    \n -- \n    \n    \n    \n    \n    \n", ascii=True)
# Between two columns: a space of padding, and the box's blank divider.
_GAP = 2
# Text longer than this is a sentence or a list: it wraps rather than push other columns out.
_PROSE_WIDTH = 26
# A notebook has no terminal to measure.
_NOTEBOOK_WIDTH = 110
# The provenance that a terminal shows, since the command as typed may not. Files carry all of it.
_FOOTER = ("runs", "seed")
# Lines that start so are for pasting into a shell, and are never wrapped.
_TO_PASTE = ("warroom ", "--strategy ")


def show(findings: Content) -> None:
    """Print the findings."""
    width = shutil.get_terminal_size().columns
    lines, complete = _body(findings, width)
    lines += _footer(
        findings, "" if complete else "For the rest, add --out NAME.html, --out NAME.xlsx or --json.", width
    )
    console = Console(width=width, soft_wrap=True)
    for line in lines:
        console.print(line)


def as_text(findings: Content) -> str:
    """What a terminal shows, for a reader in Python: it ends with the names of the tables."""
    width = shutil.get_terminal_size((_NOTEBOOK_WIDTH, 0)).columns
    lines = _body(findings, width)[0] + _footer(findings, f"Tables: {', '.join(findings.tables)}.", width)
    return "\n".join(line.plain for line in lines)


def _footer(findings: Content, hint: str, width: int) -> list[Text]:
    facts = ", ".join(f"{name} {findings.provenance[name]}" for name in _FOOTER if name in findings.provenance)
    last = f"{facts.capitalize()}. {hint}".strip() if facts else hint
    lines = [*findings.notes, last] if last else findings.notes
    return _paragraphs(["", *lines], width, "dim") if lines else []


def _body(findings: Content, width: int) -> tuple[list[Text], bool]:
    """The lines of the answer and the tables, and whether they show everything."""
    lines = _paragraphs([findings.title], width, "bold") + _paragraphs(findings.answer, width)
    views = {name: view for name, view in findings.views.items() if not view.page_only}
    complete = all(name in views or not len(table) for name, table in findings.tables.items())
    for name, view in views.items():
        table, whole = _table(findings[name], view, width)
        lines += _paragraphs(["", view.title], width, "bold cyan") + table
        complete &= whole
    if more := [view.title.partition(":")[0] for view in findings.views.values() if view.page_only]:
        lines += _paragraphs(["", f"Also on the page: {'; '.join(more)}."], width)
    return lines, complete


def _paragraphs(paragraphs: list[str], width: int, style: str = "") -> list[Text]:
    """Lines wrapped to the width. Line breaks and indents are kept, since a printed decision tree needs them."""
    lines = []
    for line in (printable(line) for paragraph in paragraphs for line in paragraph.split("\n")):
        indent = " " * min(len(line) - len(line.lstrip()), width // 2)
        if line.lstrip().startswith(_TO_PASTE):
            lines.append(line)
        else:
            lines += wrap(line, width, subsequent_indent=indent, break_on_hyphens=False) or [""]
    return [Text(line, style) for line in lines]


def _table(table: pd.DataFrame, view: TableView, width: int) -> tuple[list[Text], bool]:
    """The lines of a table and its caption, and whether they show all of it."""
    if table.empty:
        return [Text("None.")], True
    shown = table.iloc[: view.rows]
    columns = columns_of(shown, view.columns or list(table.columns), view.exact)
    columns = [column for column in columns if any(column.cells())] or columns
    grid = _rich_table(columns, width)
    kept, dropped = columns[: len(grid.columns)], columns[len(grid.columns) :]
    lines = []
    for segments in Console(width=width).render_lines(grid, pad=False):
        lines.append(Text.assemble(*((segment.text, segment.style or "") for segment in segments)))
        lines[-1].rstrip()
    left_out = [f"First {len(shown):,} of {len(table):,} rows."] if len(shown) < len(table) else []
    if dropped:
        left_out.append(f"Widen the window for: {', '.join(column.spec.heading for column in dropped)}.")
    if caption := " ".join([*left_out, legend(column.spec.name for column in kept)]).strip():
        lines += _paragraphs([caption], width, "dim")
    return lines, not left_out and len(view.columns) in (0, len(table.columns))


def _rich_table(columns: list[DisplayColumn], width: int) -> Table:
    """A table of as many of the columns as fit, from the left. Rich shares the spare width among those of prose."""
    cells = [column.cells() for column in columns]
    longest = [max(map(cell_len, texts), default=0) for texts in cells]
    headings = _fitted_headings([column.heading for column in columns], longest, width)
    grid = Table(box=_BOX, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0), border_style="dim")
    for column, title, length in zip(columns, headings, longest, strict=False):
        justify: Literal["left", "right"] = "right" if column.numeric else "left"
        grid.add_column(Text(title), justify=justify, no_wrap=length <= _PROSE_WIDTH, overflow="fold")
    cells = cells[: len(headings)]
    if all(column.no_wrap for column in grid.columns):  # Rich is slow for each cell, so one tall row is much quicker
        cells = [["\n".join(texts)] for texts in cells]
    for row in zip(*cells, strict=True):
        grid.add_row(*map(Text, row))
    return grid


def _fitted_headings(headings: list[str], longest: list[int], width: int) -> list[str]:
    """The headings of the columns that fit, each broken into lines. `longest` is each column's longest cell.

    Left to itself, Rich would squeeze every column in, and break names and ranges before it broke a heading.
    """
    widths: list[int] = []
    spare = width + _GAP
    for title, length in zip(headings, longest, strict=True):
        needed = max([min(length, _PROSE_WIDTH), 1, *map(cell_len, title.split())])
        if widths and needed + _GAP > spare:
            break
        widths.append(needed)
        spare -= needed + _GAP
    headings = headings[: len(widths)]
    if sum(map(max, longest, map(cell_len, headings))) - sum(widths) <= spare:
        return headings
    fitted = []
    for title, column_width in zip(headings, widths, strict=True):
        while spare > 0 and len(wrap(title, column_width)) > 2:
            column_width, spare = column_width + 1, spare - 1
        fitted.append(fill(title, column_width))
    return fitted
