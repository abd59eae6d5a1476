"""A CSV, TSV or Excel file as grids of text."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from simulator.league.errors import UserError
from simulator.records.files.problems import warn
from simulator.records.files.reading import decode, read_bytes
from simulator.records.files.workbook import read_sheets

TABLE_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_NUMBER = re.compile(r"\s*(₹|rs\.?)?\s*[-+.]?\d", re.IGNORECASE)
_LINE_BREAK = re.compile(r"\r\n?|\n")


@dataclass(frozen=True)
class Grid:
    """One possible reading of a file: a sheet, or text split at one delimiter. `marks` are its decimal marks."""

    rows: Callable[[], Iterable[list[str]]]
    marks: str = "."
    sheet: str | None = None
    delimiter: str = ","


def grids(path: Path) -> list[Grid]:
    """Every possible reading of a file. `find_header` chooses among them."""
    raw = read_bytes(path)
    if raw.startswith(_WORKBOOK_STARTS):
        return [Grid(partial(_as_text, rows), sheet=name) for name, rows in read_sheets(path, raw).items()]
    if raw.startswith(b"%PDF"):
        raise UserError(f"{path}: is a PDF. Copy its table into a spreadsheet, and save that as CSV or Excel.")
    content = decode(raw)
    if "\0" in content:
        raise UserError(f"{path}: is not text or a workbook. Save it as CSV (UTF-8) or Excel.")
    if "\ufffd" in content:
        warn(f"{path}: has damaged characters, shown as \ufffd.")
    marks = {",": ".", ";": ".,", "\t": ".,", "|": ".,"}
    delimiters = [d for d in marks if d == "," or d in content]
    return [Grid(partial(_delimited_rows, path, content, d), marks[d], delimiter=d) for d in delimiters]


def _as_text(rows: Iterable[Iterable[object]]) -> Iterator[list[str]]:
    # Fifteen digits are what Excel shows, so a formula's 2.3000000000000003 is 2.3.
    return ([f"{cell:.15g}" if isinstance(cell, float) else str(cell) for cell in row] for row in rows)


def _delimited_rows(path: Path, content: str, delimiter: str) -> Iterator[list[str]]:
    """Parse delimited text, refusing a quotation mark that is left open and would absorb the rows after it."""
    lines: list[str] = []  # those of the row being read
    ended = False

    def feed() -> Iterator[str]:
        nonlocal ended
        for line in io.StringIO(content, newline=""):
            lines.append(line)
            yield line
        ended = True

    number = 1
    try:
        for row in csv.reader(feed(), delimiter=delimiter, skipinitialspace=True):
            # The reader asks for a line past the last only from inside a quoted cell. That does no harm if the cell
            # has taken in no other cell.
            never_closed = ended and (delimiter in row[-1] or _LINE_BREAK.search(row[-1].rstrip()))
            if never_closed or (len(lines) > 1 and not ended and _closed_by_a_later_row(row, lines, delimiter)):
                raise UserError(
                    f"{path}, row {number}: a quotation mark opens here and is not closed on this row, so what follows "
                    f"it would be lost. Close it or remove it: {lines[0].strip()[:80]}"
                )
            yield row
            number += 1
            lines.clear()
    except csv.Error as error:
        raise UserError(f"{path}, row {number}: {error}. Is a quotation mark left open?") from None


def _closed_by_a_later_row(row: Sequence[str], lines: Sequence[str], delimiter: str) -> bool:
    """Whether a cell of several lines is really several rows."""
    d = re.escape(delimiter)
    for cell in re.finditer(rf'(?:^|(?<={d})) *"((?:[^"]|"")*+)"([^{d}\r\n]*)', "".join(lines)):
        # Text straight after the closing mark shows that the mark was meant to open a cell of its own.
        if _LINE_BREAK.search(cell[1]) and cell[2].strip() and cell[1].rstrip(" ")[-1] in (delimiter, "\r", "\n"):
            return True
    index = next(index for index, cell in enumerate(row) if _LINE_BREAK.search(cell))
    joined = delimiter.join(cell if _LINE_BREAK.search(cell) else cell.replace(delimiter, "") for cell in row)
    first, *later = (line.split(delimiter) for line in _LINE_BREAK.split(joined))
    spaced = f"{delimiter} " in lines[0].partition('"')[0]
    return len(first) >= len(row) and any(_is_row_like(cells, first, index, spaced) for cells in later)


def _is_row_like(cells: Sequence[str], first: Sequence[str], quoted: int, spaced: bool) -> bool:
    """Whether a later line has the shape of the `first`, in which the cell at `quoted` opens the quotation.

    Prose has a space after each comma, and a row has none unless the file is `spaced`.
    """
    if len(cells) < 2 or (not spaced and all(cell.startswith(" ") for cell in cells[1:])):
        return False
    if bool(_NUMBER.match(cells[0])) != bool(_NUMBER.match(first[0])):
        return False
    numbers = [index for index, cell in enumerate(first) if index != quoted and _NUMBER.match(cell)]
    if any(_NUMBER.match(cells[index]) for index in numbers if 0 < index < len(cells)):
        return len(cells) >= quoted
    return len(cells) == len(first) and not spaced
