"""Finding the formulas of an `.xlsx` workbook that no spreadsheet has calculated."""

import io
import re
from collections.abc import Iterator
from xml.etree import ElementTree
from zipfile import ZipFile

# Followed by the cell's address, this stands in a grid for such a formula.
UNCALCULATED = "#uncalculated "
_FORMULA_TAG = re.compile(rb"<(\w+:)?f[ >/]")


def uncalculated(archive: ZipFile) -> dict[str, list[tuple[int, int]]]:
    """By sheet name, the row and column of each, counted from 0.

    A program that writes a formula stores no result (openpyxl) or 0 (XlsxWriter), and asks for a full calculation on
    loading. A spreadsheet drops that request when it saves, so a 0 in a workbook without it is a real result.
    """
    parts = set(archive.namelist())
    if not {"xl/workbook.xml", "xl/_rels/workbook.xml.rels"} <= parts:
        return {}
    book = ElementTree.fromstring(archive.read("xl/workbook.xml"))
    pending = any(entry.get("fullCalcOnLoad") in ("1", "true") for entry in book.iterfind("{*}calcPr"))
    relations = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {relation.get("Id"): relation.get("Target", "") for relation in relations}
    found = {}
    for sheet in book.iterfind("{*}sheets/{*}sheet"):
        target = next((targets.get(value, "") for key, value in sheet.items() if key.endswith("}id")), "")
        part = target[1:] if target.startswith("/") else f"xl/{target}"
        if part in parts and _FORMULA_TAG.search(content := archive.read(part)):
            found[sheet.get("name", "")] = list(_without_result(content, pending))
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
