"""Findings in a terminal: the answer, then tables that fit its width."""

import shutil
import sys
from textwrap import wrap

import pandas as pd
from rich.cells import cell_len, set_cell_size
from rich.console import Console
from rich.text import Text

from scenarios.reports.columns import Column, columns_of
from scenarios.reports.findings import Findings, View
from scenarios.reports.wording import heading, key_to, printable, provenance

_GAP = "  "
# Text longer than this is a sentence or a list: it wraps rather than push other columns out.
_PROSE_WIDTH = 26


def show(findings: Findings) -> None:
    """Print the findings. Only `Text` reaches Rich, so nothing that a user typed is read as markup."""
    width = shutil.get_terminal_size().columns
    encoding = sys.stdout.encoding or "utf-8"
    console = Console(width=width, soft_wrap=True)
    for line, style in _lines(findings, width):
        console.print(Text(line.encode(encoding, "replace").decode(encoding), style))


def _lines(findings: Findings, width: int) -> list[tuple[str, str]]:
    lines = _paragraphs([findings.title], width, "bold") + _paragraphs(findings.answer, width, "")
    held_back = [name for name, table in findings.tables.items() if name not in findings.views and len(table)]
    cut = False
    for name, view in findings.views.items():
        table, whole = _table(findings[name], view, width)
        lines += [("", ""), *_paragraphs([view.title], width, "bold cyan"), *table]
        cut |= not whole
    footer = list(findings.notes)
    if cut or held_back:
        more = f" (also {', '.join(heading(name).lower() for name in held_back)})" if held_back else ""
        footer.append(f"For every row, column and table{more}, add --out report.html, --out report.xlsx or --json.")
    if findings.provenance:
        footer.append("; ".join(f"{name}: {value}" for name, value in provenance(findings.provenance).items()))
    return lines + [("", "")] * bool(footer) + _paragraphs(footer, width, "dim")


def _paragraphs(paragraphs: list[str], width: int, style: str) -> list[tuple[str, str]]:
    """Wrapped to the width. Line breaks and indents are kept, since a printed tree needs them."""
    lines = []
    for line in (printable(line) for paragraph in paragraphs for line in paragraph.split("\n")):
        indent = " " * min(len(line) - len(line.lstrip()), width // 2)
        lines += wrap(line, width, subsequent_indent=indent, break_on_hyphens=False) or [""]
    return [(line, style) for line in lines]


def _table(table: pd.DataFrame, view: View, width: int) -> tuple[list[tuple[str, str]], bool]:
    """The lines of a table, and whether they show all of it."""
    if table.empty:
        return [("None.", "")], True
    shown = table.iloc[: view.rows]
    columns = columns_of(shown, view.columns or list(table.columns))
    columns = [column for column in columns if any(column.cells())] or columns
    cells = [column.cells() for column in columns]
    widths = _widths(columns, cells, width)
    columns, dropped, cells = columns[: len(widths)], columns[len(widths) :], cells[: len(widths)]

    def row(texts: tuple[str, ...], sink: bool = False) -> list[str]:
        blocks = [[t] if cell_len(t) <= w else wrap(t, w) for t, w in zip(texts, widths, strict=True)]
        height = max(map(len, blocks))
        blocks = [[""] * (height - len(b)) + b if sink else b + [""] * (height - len(b)) for b in blocks]
        return [_GAP.join(map(_pad, line, widths, columns)).rstrip() for line in zip(*blocks, strict=True)]

    lines = [(line, "bold") for line in row(tuple(column.heading for column in columns), sink=True)]
    lines.append((_GAP.join("-" * w for w in widths), "dim"))
    lines.append(("\n".join(line for texts in zip(*cells, strict=True) for line in row(texts)), ""))
    left_out = [f"First {len(shown):,} of {len(table):,} rows."] if len(shown) < len(table) else []
    if dropped:
        left_out.append(f"Widen the window for: {', '.join(heading(column.name) for column in dropped)}.")
    if caption := " ".join([*left_out, key_to(column.name for column in columns)]).strip():
        lines += _paragraphs([caption], width, "dim")
    return lines, not left_out and len(view.columns) in (0, len(table.columns))


def _pad(cell: str, width: int, column: Column) -> str:
    return cell.rjust(width) if column.numeric else set_cell_size(cell, width)


def _widths(columns: list[Column], cells: list[list[str]], room: int) -> list[int]:
    """A width for each column that fits, from the left. Spare room unwraps prose first, then headings."""
    longest = [max(map(cell_len, texts), default=0) for texts in cells]
    widths: list[int] = []
    for column, length in zip(columns, longest, strict=True):
        needed = max([min(length, _PROSE_WIDTH), 1, *map(cell_len, column.heading.split())])
        if widths and needed > room:
            break
        widths.append(needed)
        room -= needed + len(_GAP)
    room += len(_GAP)
    two_lines = [_narrowest(column.heading) for column in columns]
    for wanted in (two_lines, longest):
        for place in sorted(range(len(widths)), key=wanted.__getitem__):
            extra = max(0, min(wanted[place] - widths[place], room))
            widths[place] += extra
            room -= extra
    one_line = [max(width, cell_len(column.heading)) for width, column in zip(widths, columns, strict=False)]
    return one_line if sum(one_line) - sum(widths) <= room else widths


def _narrowest(title: str) -> int:
    """The least width at which a heading takes two lines."""
    words = title.split()
    return min((max(len(" ".join(words[:n])), len(" ".join(words[n:]))) for n in range(len(words))), default=0)
