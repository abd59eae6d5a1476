"""Writing CSV files, with text escaped so that a spreadsheet does not run it as a formula."""

import csv
import io
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from simulator.records.files.atomic_write import atomic_write

# A spreadsheet runs a CSV cell that starts with one of these (OWASP, "CSV Injection").
_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")


def escaped(cell: str) -> str:
    return f"'{cell}" if _FORMULA.match(cell) else cell


def unescaped(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell, 1) else cell


def write_table(path: Path, rows: Sequence[Mapping[str, object]], header: Sequence[str] = ()) -> None:
    """A CSV file that `read_table` reads back."""

    def cell(value: object) -> object:
        if isinstance(value, str):
            return escaped(value)
        return int(value) if isinstance(value, bool) else value

    header = header or list(rows[0])
    lines = io.StringIO()
    csv.writer(lines, lineterminator="\n").writerows([header, *([cell(row.get(n)) for n in header] for row in rows)])
    content = lines.getvalue()
    with atomic_write(path) as file:
        # Excel needs the byte-order mark to show accents.
        file.write(content.encode("utf-8" if content.isascii() else "utf-8-sig"))
