"""Writing single cells of a user's CSV file or Excel workbook. Every other cell keeps its exact content."""

import csv
import io
import re
import zipfile
from collections.abc import Mapping
from pathlib import Path
from xml.dom import minidom

from bs4.dammit import EncodingDetector, UnicodeDammit
from xlsxwriter.utility import xl_cell_to_rowcol, xl_rowcol_to_cell

from simulator.league.errors import UserError
from simulator.records.files.grids import Grid
from simulator.records.files.spreadsheets import escaped
from simulator.records.files.workbook import sheet_parts

# Values by row and column, both counted from 0. An empty text clears the cell.
Cells = Mapping[tuple[int, int], str | int]


def with_cells(path: Path, grid: Grid, cells: Cells) -> bytes:
    """The content of the file, of which `grid` is the table, once these cells are set."""
    raw = path.read_bytes()
    return _in_text(raw, grid.delimiter, cells) if grid.sheet is None else _in_workbook(path, raw, grid.sheet, cells)


def _in_text(raw: bytes, delimiter: str, cells: Cells) -> bytes:
    """Only the rows that change are written anew. The encoding and the line ends stay."""
    body, _ = EncodingDetector.strip_byte_order_mark(raw)
    decoded = UnicodeDammit(raw, user_encodings=["utf-8", "cp1252"])
    lines = io.StringIO(decoded.unicode_markup, newline="").readlines()
    line_end = next((end for end in ("\r\n", "\r") if lines[0].endswith(end)), "\n")
    lines[-1] += "" if lines[-1].endswith(("\r", "\n")) else line_end
    reader, rows, texts, used = csv.reader(lines, delimiter=delimiter, skipinitialspace=True), [], [], 0
    for row in reader:
        rows.append(row)
        texts.append("".join(lines[used : reader.line_num]))
        used = reader.line_num
    for (at, column), value in sorted(cells.items()):
        if at == len(rows):
            rows.append([""] * max(map(len, rows)))
            texts.append("")
        rows[at] += [""] * (column + 1 - len(rows[at]))
        rows[at][column] = escaped(value) if isinstance(value, str) else str(value)
        csv.writer(written := io.StringIO(), delimiter=delimiter, lineterminator=line_end).writerow(rows[at])
        texts[at] = written.getvalue()
    try:
        return raw.removesuffix(body) + "".join(texts).encode(decoded.original_encoding or "utf-8")
    except UnicodeEncodeError:  # the old encoding lacks a letter of the new text
        return "".join(texts).encode("utf-8-sig")


def _in_workbook(path: Path, raw: bytes, sheet: str, cells: Cells) -> bytes:
    """Edits the sheet's XML. A spreadsheet library would drop the results of formulas, and charts that it lacks."""
    source = zipfile.ZipFile(io.BytesIO(raw)) if raw.startswith(b"PK") else None
    part = sheet_parts(source).get(sheet) if source else None
    if source is None or part is None:
        raise UserError(f"{path}: the app edits only .xlsx, .xlsm and CSV files. Save it as one of those.")
    document = minidom.parseString(source.read(part))
    for (row, column), value in cells.items():
        _set_cell(path, document, row, column, value)
    for stale in document.getElementsByTagNameNS("*", "dimension"):
        if stale.parentNode:
            stale.parentNode.removeChild(stale)
    # Excel recalculates a workbook that an older version saved, so formulas that use these cells catch up.
    book = re.sub(rb'calcId="\d+"', b'calcId="0"', source.read("xl/workbook.xml"))
    changed = {part: document.toxml("utf-8"), "xl/workbook.xml": book}
    with zipfile.ZipFile(result := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name in source.namelist():
            archive.writestr(name, changed.get(name) or source.read(name))
    return result.getvalue()


def _set_cell(path: Path, document: minidom.Document, row: int, column: int, value: str | int) -> None:
    data = document.getElementsByTagNameNS("*", "sheetData")[0]

    def element(name: str) -> minidom.Element:
        return document.createElement(f"{data.prefix}:{name}" if data.prefix else name)

    def child_at(parent: minidom.Element, name: str, index: int, address: str) -> minidom.Element:
        """The row or cell at this index, made if it is missing. One with no address follows the one before it."""
        at, later = -1, None
        for child in (node for node in parent.childNodes if isinstance(node, minidom.Element)):
            own = child.getAttribute("r")
            at = at + 1 if not own else int(own) - 1 if own.isdecimal() else xl_cell_to_rowcol(own)[1]
            if at == index:
                return child
            if at > index:
                later = child
                break
        (made := element(name)).setAttribute("r", address)
        parent.insertBefore(made, later)
        return made

    line = child_at(data, "row", row, str(row + 1))
    cell = child_at(line, "c", column, address := xl_rowcol_to_cell(row, column))
    if cell.getElementsByTagNameNS("*", "f"):
        raise UserError(f"{path}: cell {address} holds a formula, which the app will not replace. Change it in Excel.")
    for owner, attribute in ((line, "spans"), (cell, "t")):
        if owner.hasAttribute(attribute):
            owner.removeAttribute(attribute)
    for old in list(cell.childNodes):
        cell.removeChild(old)
    if isinstance(value, int):
        cell.appendChild(element("v")).appendChild(document.createTextNode(str(value)))
    elif value:  # an inline string is never taken for a formula
        cell.setAttribute("t", "inlineStr")
        cell.appendChild(element("is")).appendChild(element("t")).appendChild(document.createTextNode(value))
