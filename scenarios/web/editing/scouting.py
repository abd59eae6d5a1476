"""Edits to one player's row of a scouting table."""

from collections.abc import Mapping
from pathlib import Path

from scenarios.web.editing.cells import with_cells
from scenarios.web.workspace import TeamFiles
from simulator.league.errors import UserError
from simulator.records.files.header import label_of
from simulator.records.files.problems import Problems
from simulator.records.files.tables import Row, Table
from simulator.valuation.scouting.table import read_scouting_table

# The heading under which each column is added to a table that lacks it.
HEADINGS = {
    "grade": "Grade",
    "impact": "Impact",
    "matches_missed": "Misses",
    "price_lakh": "Expected price",
    "notes": "Notes",
}
NEW_TABLE = f"Player,{','.join(HEADINGS.values())}\n".encode("utf-8-sig")  # with the mark, Excel reads it as UTF-8
_GENERAL_NOTES = ("notes", "note", "comments", "comment", "remarks", "remark")


def _notes_column(table: Table) -> str | None:
    """The column of general notes, as opposed to one such as `Strengths`."""
    notes = {name: heading for name, heading in table.headings.items() if name.startswith("notes")}
    return next(
        (name for name, heading in notes.items() if name == "notes" or label_of(heading) in _GENERAL_NOTES), None
    )


def _row_of(files: TeamFiles, table: Table, player: int, is_reported: bool) -> Row | None:
    """His row. A name that only fits him is not his, unless the table `is_reported` to say something about him."""
    roster = files.opened.roster
    finders = (roster.as_listed, roster.matches) if is_reported else ()
    return next((row for find in finders for row in table if find(row["name"]) == [player]), None)


def note_on(files: TeamFiles, player: int) -> str:
    """The text of his cell of general notes. The table must have a report on him."""
    table = read_scouting_table(files.scouting, Problems())
    row, column = _row_of(files, table, player, True), _notes_column(table)
    return str(row[column] or "") if row and column else ""


def with_opinion(
    files: TeamFiles, path: Path, player: int, is_reported: bool, values: Mapping[str, str | int]
) -> bytes:
    """The table at `path` with these values, by column name, in his row. A row or column is added if need be."""
    table = read_scouting_table(path, Problems())
    header, grid = table.source, table.source.grid
    cells: dict[tuple[int, int], str | int] = {}
    if row := _row_of(files, table, player, is_reported):
        at = row.number - 1
    else:
        at, columns = sum(1 for _ in grid.rows()), table.indexes["name"]  # two for a first name and a surname
        parts = files.written_name(player).split(" ", len(columns) - 1)
        cells |= {(at, column): part for column, part in zip(columns, parts, strict=False)}
    width = max(map(len, grid.rows()))
    for name, value in values.items():
        if found := table.indexes.get((_notes_column(table) if name == "notes" else name) or ""):
            cells[at, found[0]] = value
        elif value != "":
            if label_of(HEADINGS[name]) in map(label_of, header.titles):
                instead = " Give an impact instead." if name == "grade" else ""
                raise UserError(f"{path}: its column {HEADINGS[name]!r} is read as something else.{instead}")
            cells |= {(header.number - 1, width): HEADINGS[name], (at, width): value}
            width += 1
    return with_cells(path, grid, cells)
