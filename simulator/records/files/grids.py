"""A CSV, TSV or Excel file as grids of text."""

import io
import re
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any
from xml.etree.ElementTree import ParseError

from simulator.league.errors import UserError
from simulator.records.files.delimited import delimited_rows
from simulator.records.files.formulas import UNCALCULATED, uncalculated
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
    return [Grid(partial(delimited_rows, path, content, d), marks[d]) for d in marks if d == "," or d in content]


def _sheets(path: Path, raw: bytes) -> list[Grid]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        formulas = {}
        if raw.startswith(b"PK"):
            with zipfile.ZipFile(io.BytesIO(raw)) as archive:
                _check_unzipped(path, archive)
                formulas = uncalculated(archive)
        book = CalamineWorkbook.from_filelike(io.BytesIO(raw))
        names = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
        sheets = {
            name: _cells(path, book.get_sheet_by_name(name, load_merged_cells=True), formulas.get(name, []))
            for name in names
        }
    except (CalamineError, zipfile.BadZipFile, zlib.error, ParseError, OSError, RuntimeError, ValueError) as error:
        raise UserError(f"{path}: cannot be opened as a workbook ({error}). Is it damaged or locked?") from None
    return [Grid(partial(_as_text, rows), sheet=name) for name, rows in sheets.items()]


def _cells(path: Path, sheet: "CalamineSheet", formulas: list[tuple[int, int]]) -> list[list[Any]]:
    """A cell merged down several rows, such as a team beside its players, counts for each."""
    from python_calamine import MergedCellsNotSupported

    rows: list[list[Any]] = sheet.to_python(skip_empty_area=False)
    if formulas:
        _mark_uncalculated(path, rows, formulas)
    with suppress(MergedCellsNotSupported):
        for (top, column), (bottom, _) in sheet.merged_cell_ranges:
            for row in rows[top + 1 : bottom + 1]:
                row[column : column + 1] = rows[top][column : column + 1]
    return rows


def _mark_uncalculated(path: Path, rows: list[list[Any]], formulas: list[tuple[int, int]]) -> None:
    """A formula with no result may lie outside the rectangle of cells that have values, which then grows."""
    from xlsxwriter.utility import xl_rowcol_to_cell

    height = max(len(rows), *(row + 1 for row, _ in formulas))
    width = max(len(rows[0]) if rows else 0, *(column + 1 for _, column in formulas))
    _check_reach(path, xl_rowcol_to_cell(height - 1, width - 1))
    rows.extend([] for _ in range(height - len(rows)))
    for cells in rows:
        cells.extend([""] * (width - len(cells)))
    for row, column in formulas:
        rows[row][column] = UNCALCULATED + xl_rowcol_to_cell(row, column)


def _as_text(rows: Iterable[Iterable[object]]) -> Iterator[list[str]]:
    # Fifteen digits are what Excel shows, so a formula's 2.3000000000000003 is 2.3.
    return ([f"{cell:.15g}" if isinstance(cell, float) else str(cell) for cell in row] for row in rows)


def _check_unzipped(path: Path, archive: zipfile.ZipFile) -> None:
    if sum(member.file_size for member in archive.infolist()) > MAX_UNZIPPED_BYTES:
        raise UserError(f"{path}: unzips to more than the limit of {MAX_UNZIPPED_BYTES // 10**6} MB.")
    for name in archive.namelist():
        if name.startswith("xl/worksheets/"):
            with archive.open(name) as sheet:
                if corner := re.search(rb'<dimension ref="\w+:([A-Z]{1,3}\d{1,7})"', sheet.read(4096)):
                    _check_reach(path, corner[1].decode())


def _check_reach(path: Path, corner: str) -> None:
    """A sheet is held as a full rectangle, so one stray cell in a far corner would fill the memory."""
    from xlsxwriter.utility import xl_cell_to_rowcol

    row, column = xl_cell_to_rowcol(corner)
    if (row + 1) * (column + 1) > MAX_SHEET_CELLS:
        raise UserError(f"{path}: a sheet reaches {corner}, past the limit of {MAX_SHEET_CELLS:,} cells.")
