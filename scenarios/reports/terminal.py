"""Findings in a terminal: the answer, then tables that fit its width."""

import shutil
from textwrap import wrap

import pandas as pd
from rich.cells import cell_len, set_cell_size
from rich.console import Console
from rich.text import Text

from scenarios.reports.columns import DisplayColumn, columns_of
from scenarios.reports.findings import Findings, TableView
from scenarios.reports.wording import heading, key_to, printable

_GAP = "  "
# Text longer than this is a sentence or a list: it wraps rather than push other columns out.
_PROSE_WIDTH = 26
# A notebook has no terminal to measure.
_NOTEBOOK_WIDTH = 110
# Of what reproduces a result, a terminal shows what the command typed above it may not. Files carry it all.
_FOOTER = ("runs", "seed")
_TO_PASTE = ("warroom ", "--strategy ")


def show(findings: Findings) -> None:
    """Print the findings. Only `Text` reaches Rich, so nothing that a user typed is read as markup."""
    width = shutil.get_terminal_size().columns
    console = Console(width=width, soft_wrap=True)
    lines, whole = _lines(findings, width)
    footer = _footer(findings, "" if whole else "For the rest, add --out NAME.html, --out NAME.xlsx or --json.")
    for line, style in lines + _paragraphs(footer, width, "dim"):
        console.print(Text(line, style))


def as_text(findings: Findings) -> str:
    """What a terminal shows, for a reader in Python: it ends with the names to index by."""
    width = shutil.get_terminal_size((_NOTEBOOK_WIDTH, 0)).columns
    footer = _paragraphs(_footer(findings, f"Tables: {', '.join(findings.tables)}."), width, "")
    return "\n".join(line for line, _ in _lines(findings, width)[0] + footer)


def _footer(findings: Findings, more: str) -> list[str]:
    facts = ", ".join(f"{name} {findings.provenance[name]}" for name in _FOOTER if name in findings.provenance)
    last = f"{facts.capitalize()}. {more}".strip() if facts else more
    lines = [*findings.notes, last] if last else findings.notes
    return ["", *lines] if lines else []


def _lines(findings: Findings, width: int) -> tuple[list[tuple[str, str]], bool]:
    """The answer and the tables, and whether those are all that there is."""
    lines = _paragraphs([findings.title], width, "bold") + _paragraphs(findings.answer, width, "")
    views = {name: view for name, view in findings.views.items() if not view.page_only}
    cut = any(name not in views and len(table) for name, table in findings.tables.items())
    for name, view in views.items():
        table, whole = _table(findings[name], view, width)
        lines += [("", ""), *_paragraphs([view.title], width, "bold cyan"), *table]
        cut |= not whole
    if more := [view.title.partition(":")[0] for view in findings.views.values() if view.page_only]:
        lines += _paragraphs(["", f"Also on the page: {'; '.join(more)}."], width, "")
    return lines, not cut


def _paragraphs(paragraphs: list[str], width: int, style: str) -> list[tuple[str, str]]:
    """Wrapped to the width. Line breaks and indents are kept, since a printed tree needs them, and commands whole."""
    lines = []
    for line in (printable(line) for paragraph in paragraphs for line in paragraph.split("\n")):
        indent = " " * min(len(line) - len(line.lstrip()), width // 2)
        if line.lstrip().startswith(_TO_PASTE):
            lines.append(line)
        else:
            lines += wrap(line, width, subsequent_indent=indent, break_on_hyphens=False) or [""]
    return [(line, style) for line in lines]


def _table(table: pd.DataFrame, view: TableView, width: int) -> tuple[list[tuple[str, str]], bool]:
    """The lines of a table, and whether they show all of it."""
    if table.empty:
        return [("None.", "")], True
    shown = table.iloc[: view.rows]
    columns = columns_of(shown, view.columns or list(table.columns), view.exact)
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


def _pad(cell: str, width: int, column: DisplayColumn) -> str:
    return cell.rjust(width) if column.numeric else set_cell_size(cell, width)


def _widths(columns: list[DisplayColumn], cells: list[list[str]], room: int) -> list[int]:
    """A width for each column that fits, from the left. Spare room is shared among prose, then unwraps headings."""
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
        short = sorted((wanted[place] - width, place) for place, width in enumerate(widths) if wanted[place] > width)
        for done, (lacks, place) in enumerate(short):
            extra = min(lacks, room // (len(short) - done) if wanted is longest else room)
            widths[place] += extra
            room -= extra
    one_line = [max(width, cell_len(column.heading)) for width, column in zip(widths, columns, strict=False)]
    return one_line if sum(one_line) - sum(widths) <= room else widths


def _narrowest(title: str) -> int:
    """The least width at which a heading takes two lines."""
    words = title.split()
    return min((max(len(" ".join(words[:n])), len(" ".join(words[n:]))) for n in range(len(words))), default=0)
