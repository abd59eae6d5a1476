"""A CSV, TSV or Excel file as grids of text."""

import csv
import io
import re
import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from simulator.league.errors import UserError
from simulator.records.files.problems import warn
from simulator.records.files.reading import decode, read_bytes

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

MAX_UNZIPPED_BYTES = 200_000_000
MAX_SHEET_CELLS = 10_000_000
TABLE_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


@dataclass(frozen=True)
class Grid:
    """One way to see a file: a sheet of a workbook, or text cut at one delimiter. `marks` are its decimal marks."""

    rows: Callable[[], Iterable[list[str]]]
    marks: str = "."
    sheet: str | None = None


def grids(path: Path) -> list[Grid]:
    raw = read_bytes(path)
    if raw.startswith(_WORKBOOK_STARTS):
        return _sheets(path, raw)
    if raw.startswith(b"%PDF"):
        raise UserError(f"{path}: is a PDF. Copy its table into a spreadsheet, and save that as CSV or Excel.")
    content = decode(raw)
    if "\0" in content:
        raise UserError(f"{path}: is not text or a workbook. Save it as CSV (UTF-8) or Excel.")
    if "\ufffd" in content:
        warn(f"{path}: has damaged characters, shown as \ufffd.")
    marks = {",": ".", ";": ".,", "\t": ".,", "|": ".,"}
    return [Grid(partial(_cut, path, content, d), marks[d]) for d in marks if d == "," or d in content]


def _cut(path: Path, content: str, delimiter: str) -> Iterator[list[str]]:
    reader = csv.reader(io.StringIO(content, newline=""), delimiter=delimiter, skipinitialspace=True)
    try:
        yield from reader
    except csv.Error as error:
        raise UserError(f"{path}, row {reader.line_num}: {error}. Is a quotation mark left open?") from None


def _sheets(path: Path, raw: bytes) -> list[Grid]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        if raw.startswith(b"PK"):
            _check_unzipped(path, raw)
        book = CalamineWorkbook.from_filelike(io.BytesIO(raw))
        names = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
        sheets = {name: _cells(book.get_sheet_by_name(name, load_merged_cells=True)) for name in names}
    except (CalamineError, zipfile.BadZipFile, OSError, RuntimeError) as error:
        raise UserError(f"{path}: cannot be opened as a workbook ({error}). Is it damaged or locked?") from None
    return [Grid(partial(_as_text, rows), sheet=name) for name, rows in sheets.items()]


def _cells(sheet: "CalamineSheet") -> list[list[Any]]:
    """A cell merged down several rows, such as a team beside its players, counts for each."""
    from python_calamine import MergedCellsNotSupported

    rows: list[list[Any]] = sheet.to_python(skip_empty_area=False)
    with suppress(MergedCellsNotSupported):
        for (top, column), (bottom, _) in sheet.merged_cell_ranges:
            for row in rows[top + 1 : bottom + 1]:
                row[column : column + 1] = rows[top][column : column + 1]
    return rows


def _as_text(rows: Iterable[Iterable[object]]) -> Iterator[list[str]]:
    # Fifteen digits are what Excel shows, so a formula's 2.3000000000000003 is 2.3.
    return ([f"{cell:.15g}" if isinstance(cell, float) else str(cell) for cell in row] for row in rows)


def _check_unzipped(path: Path, raw: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(raw)) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_UNZIPPED_BYTES:
            raise UserError(f"{path}: unzips to more than the limit of {MAX_UNZIPPED_BYTES // 10**6} MB.")
        for name in archive.namelist():
            if name.startswith("xl/worksheets/"):
                with archive.open(name) as sheet:
                    _check_reach(path, sheet.read(4096))


def _check_reach(path: Path, start_of_sheet: bytes) -> None:
    """A sheet is held as a full rectangle, so one stray cell in a far corner would fill the memory."""
    if corner := re.search(rb'<dimension ref="\w+:([A-Z]{1,3}\d{1,7})"', start_of_sheet):
        from xlsxwriter.utility import xl_cell_to_rowcol

        cell = corner[1].decode()
        row, column = xl_cell_to_rowcol(cell)
        if (row + 1) * (column + 1) > MAX_SHEET_CELLS:
            raise UserError(f"{path}: a sheet reaches {cell}, past the limit of {MAX_SHEET_CELLS:,} cells.")
