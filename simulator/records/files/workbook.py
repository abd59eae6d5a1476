"""Reading an Excel or OpenDocument workbook, within limits of size, with formulas that were never calculated marked."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any
from xml.etree import ElementTree

from simulator.league.errors import UserError

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

MAX_UNZIPPED_BYTES = 200_000_000
MAX_SHEET_CELLS = 10_000_000

# Followed by the cell's address, this stands in a grid for such a formula.
UNCALCULATED = "#uncalculated "
_FORMULA_TAG = re.compile(rb"<(\w+:)?f[ >/]")


def read_sheets(path: Path, raw: bytes) -> dict[str, list[list[Any]]]:
    """The rows of each visible sheet, by its name. `raw` is the content of `path`."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        formulas = {}
        if raw.startswith(b"PK"):
            with zipfile.ZipFile(io.BytesIO(raw)) as archive:
                _check_unzipped(path, archive)
                formulas = _uncalculated(archive)
        book = CalamineWorkbook.from_filelike(io.BytesIO(raw))
        names = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
        return {
            name: _cells(path, book.get_sheet_by_name(name, load_merged_cells=True), formulas.get(name, []))
            for name in names
        }
    except (
        CalamineError,
        zipfile.BadZipFile,
        zlib.error,
        ElementTree.ParseError,
        OSError,
        RuntimeError,
        ValueError,
    ) as error:
        raise UserError(f"{path}: cannot be opened as a workbook ({error}). Is it damaged or locked?") from None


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
    _check_size(path, xl_rowcol_to_cell(height - 1, width - 1))
    rows.extend([] for _ in range(height - len(rows)))
    for cells in rows:
        cells.extend([""] * (width - len(cells)))
    for row, column in formulas:
        rows[row][column] = UNCALCULATED + xl_rowcol_to_cell(row, column)


def _check_unzipped(path: Path, archive: zipfile.ZipFile) -> None:
    if sum(member.file_size for member in archive.infolist()) > MAX_UNZIPPED_BYTES:
        raise UserError(f"{path}: unzips to more than the limit of {MAX_UNZIPPED_BYTES // 10**6} MB.")
    for name in archive.namelist():
        if name.startswith("xl/worksheets/"):
            with archive.open(name) as sheet:
                if corner := re.search(rb'<dimension ref="\w+:([A-Z]{1,3}\d{1,7})"', sheet.read(4096)):
                    _check_size(path, corner[1].decode())


def _check_size(path: Path, corner: str) -> None:
    """A sheet is held as a full rectangle, so one stray cell in a far corner would fill the memory."""
    from xlsxwriter.utility import xl_cell_to_rowcol

    row, column = xl_cell_to_rowcol(corner)
    if (row + 1) * (column + 1) > MAX_SHEET_CELLS:
        raise UserError(f"{path}: a sheet reaches {corner}, past the limit of {MAX_SHEET_CELLS:,} cells.")


def _uncalculated(archive: zipfile.ZipFile) -> dict[str, list[tuple[int, int]]]:
    """The row and column, from 0, of each formula without a result, by sheet name.

    A program that writes a formula stores no result (openpyxl) or 0 (XlsxWriter), and asks for a full calculation on
    loading. A spreadsheet drops that request when it saves, so a 0 in a workbook without it is a real result.
    """
    if not (parts := sheet_parts(archive)):
        return {}
    book = ElementTree.fromstring(archive.read("xl/workbook.xml"))
    pending = any(entry.get("fullCalcOnLoad") in ("1", "true") for entry in book.iterfind("{*}calcPr"))
    return {
        name: list(_without_result(content, pending))
        for name, part in parts.items()
        if _FORMULA_TAG.search(content := archive.read(part))
    }


def sheet_parts(archive: zipfile.ZipFile) -> dict[str, str]:
    """The name in the archive of each sheet's XML, by the sheet's name. It is empty unless this is .xlsx or .xlsm."""
    parts = set(archive.namelist())
    if not {"xl/workbook.xml", "xl/_rels/workbook.xml.rels"} <= parts:
        return {}
    relations = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {relation.get("Id"): relation.get("Target", "") for relation in relations}
    found = {}
    for sheet in ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind("{*}sheets/{*}sheet"):
        target = next((targets.get(value, "") for key, value in sheet.items() if key.endswith("}id")), "")
        if (part := target[1:] if target.startswith("/") else f"xl/{target}") in parts:
            found[sheet.get("name", "")] = part
    return found


def _without_result(sheet: bytes, pending: bool) -> Iterator[tuple[int, int]]:
    from xlsxwriter.utility import xl_cell_to_rowcol

    row = -1
    for _, element in ElementTree.iterparse(io.BytesIO(sheet)):
        if element.tag.rpartition("}")[2] != "row":
            continue
        # A row or cell with no address follows the one before it.
        row, column = int(element.get("r", row + 2)) - 1, -1
        for cell in element.iterfind("{*}c"):
            address = re.fullmatch(r"[A-Z]{1,3}\d+", cell.get("r", ""))
            column = xl_cell_to_rowcol(address[0])[1] if address else column + 1
            if cell.find("{*}f") is not None:
                result = cell.findtext("{*}v", "")
                if result in ("", "0") if pending else not result and cell.get("t") not in ("str", "inlineStr"):
                    yield row, column
        element.clear()
