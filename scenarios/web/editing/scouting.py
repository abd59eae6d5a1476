"""Edits to players' rows of a scouting table."""

from collections.abc import Callable, Container, Mapping
from functools import cache
from pathlib import Path

from scenarios.web.editing.cells import with_cells
from scenarios.web.workspace import TeamFiles
from simulator.league.errors import UserError
from simulator.league.money import crore
from simulator.records.files.header import label_of
from simulator.records.files.problems import Problems
from simulator.records.files.tables import Row, Table
from simulator.valuation.scouting import read_scouting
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

# The values of cells, by a player's index and the column's name. An empty text is a blank cell.
Values = Mapping[tuple[int, str], str | int]


def _notes_column(table: Table) -> str | None:
    """The column of general notes, as opposed to one such as `Strengths`."""
    notes = {name: heading for name, heading in table.headings.items() if name.startswith("notes")}
    return next(
        (name for name, heading in notes.items() if name == "notes" or label_of(heading) in _GENERAL_NOTES), None
    )


def _row_finder(files: TeamFiles, table: Table) -> Callable[[int], Row | None]:
    """Finds the row of a player on whom the table reports. A name that only fits him counts after one that is his."""
    finders = cache(files.opened.roster.as_listed), cache(files.opened.roster.matches)
    return lambda player: next((row for find in finders for row in table if find(row["name"]) == [player]), None)


def _note_in(table: Table, row: Row | None) -> str:
    return str(row[column] or "") if row and (column := _notes_column(table)) else ""


def note_on(files: TeamFiles, player: int) -> str:
    """The text of his cell of general notes. The table must have a report on him."""
    table = read_scouting_table(files.scouting, Problems())
    return _note_in(table, _row_finder(files, table)(player))


def editable_values(files: TeamFiles, path: Path) -> Values:
    """All that the table at `path` says in the columns that the app edits."""
    table = read_scouting_table(path, Problems())
    values: dict[tuple[int, str], str | int] = {}
    row_of = _row_finder(files, table)
    for report in read_scouting(path, files.auction):
        player, impact = files.auction.index_of[report.player], report.impact
        said: dict[str, str | int] = {
            "grade": report.grade or "",
            "impact": "" if impact is None else int(impact) if impact == int(impact) else f"{impact:g}",
            "matches_missed": report.matches_missed or "",
            "price_lakh": "" if report.price_lakh is None else crore(report.price_lakh),
            "notes": _note_in(table, row_of(player)) if report.notes else "",
        }
        values |= {(player, name): value for name, value in said.items() if value != ""}
    return values


def with_values(files: TeamFiles, path: Path, reported: Container[str], values: Values) -> bytes:
    """The table at `path` with these values. `reported` has the keys of its players. Rows and columns are added."""
    table = read_scouting_table(path, Problems())
    header, grid, row_of = table.source, table.source.grid, _row_finder(files, table)
    height, width = sum(1 for _ in grid.rows()), max(map(len, grid.rows()))
    cells: dict[tuple[int, int], str | int] = {}
    rows: dict[int, int] = {}
    for player in dict.fromkeys(player for player, _ in values):
        if files.auction.players[player].key in reported and (row := row_of(player)):
            rows[player] = row.number - 1
        else:
            name_columns = table.indexes["name"]  # two for a first name and a surname
            parts = files.written_name(player).split(" ", len(name_columns) - 1)
            cells |= {(height, column): part for column, part in zip(name_columns, parts, strict=False)}
            rows[player], height = height, height + 1
    names = {name: _notes_column(table) if name == "notes" else name for name in HEADINGS}
    columns = {name: found[0] for name, own in names.items() if (found := table.indexes.get(own or ""))}
    for (player, name), value in values.items():
        if name not in columns and value != "":
            if label_of(HEADINGS[name]) in map(label_of, header.titles):
                instead = " Give an impact instead." if name == "grade" else ""
                raise UserError(f"{path}: its column {HEADINGS[name]!r} is read as something else.{instead}")
            cells[header.number - 1, width] = HEADINGS[name]
            columns[name], width = width, width + 1
        if name in columns:
            cells[rows[player], columns[name]] = value
    return with_cells(path, grid, cells)
