"""Tables that a user uploads: keeping them, showing how they are read, and putting them to use.

An upload is only ever given to the table reader, and only under a name that is made here.
"""

import re
import shutil
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import count, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import tomlkit

from scenarios.web.editing.edits import at_revision, scouting_with
from scenarios.web.editing.scouting import Values, editable_values
from scenarios.web.workspace import TeamFiles
from simulator.league.errors import UserError, unknown_name_error
from simulator.records.auctions import open_auction
from simulator.records.files.atomic_write import atomic_write
from simulator.records.files.grids import TABLE_SUFFIXES
from simulator.records.files.header import (
    IGNORE,
    NAME_PARTS,
    Meaning,
    clean,
    column_indexes,
    columns_file,
    find_header,
    heading_at,
    meanings_by_index,
)
from simulator.records.files.problems import Problems, writing_to
from simulator.records.files.reading import read_toml
from simulator.records.files.tables import read_table
from simulator.records.folders import columns as list_columns
from simulator.records.folders.folder import LOTS_UNUSED
from simulator.valuation.scouting import read_scouting
from simulator.valuation.scouting import table as scouting_table

FOLDER = "uploads"
KINDS = {"scouting": scouting_table.COLUMNS, "list": list_columns.LIST}
_EXAMPLES, _EXAMPLE_ROWS = 3, 30
_UNITS = ("crore", "lakh", "rupees")


@dataclass(frozen=True)
class ColumnReading:
    """One column of an upload. `stated` is what the user has said it is, and `read_as` what it is taken for."""

    heading: str
    examples: list[str]
    stated: str
    read_as: str


@dataclass(frozen=True)
class OwnEdit:
    """A cell in which our table differs from an upload. `player` is an index, and `what` a column's name."""

    player: int
    what: str
    ours: str | int
    theirs: str | int


def unused_name(folder: Path, stem: str, suffix: str) -> Path:
    """A path whose stem no file has, since a columns file goes by the stem alone."""
    taken = {path.name.lower().partition(".")[0] for path in folder.glob("*")}
    stems = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
    return folder / (next(stem for stem in stems if stem.lower() not in taken) + suffix)


def keep_upload(folder: Path, given_name: str, content: bytes) -> Path:
    """Write an upload under a plain form of its own name, replacing nothing."""
    given = Path(given_name.replace("\\", "/"))
    if given.suffix.lower() not in TABLE_SUFFIXES:
        raise UserError(f"{given.name[:80]}: is not a table. Choose a file ending in {', '.join(TABLE_SUFFIXES)}.")
    stem = re.sub(r"\W+", "-", given.stem)[:60].strip("-") or "table"
    with writing_to(folder / FOLDER):
        (folder / FOLDER).mkdir(exist_ok=True)
        with atomic_write(path := unused_name(folder / FOLDER, stem, given.suffix.lower())) as file:
            file.write(content)
    return path


def uploaded(folder: Path) -> dict[str, Path]:
    return {path.name: path for path in sorted((folder / FOLDER).glob("*")) if path.suffix in TABLE_SUFFIXES}


def find_upload(folder: Path, name: str) -> Path:
    if name not in (found := uploaded(folder)):
        raise unknown_name_error("upload", name, found)
    return found[name]


def meanings_offered(kind: str) -> dict[str, str]:
    """The words for each thing that a columns file may say of a column."""
    offered = {IGNORE: "Leave it out"}
    for column in KINDS[kind]:
        words = column.short_name.replace("_", " ").capitalize()
        offered[column.name] = words
        if column.name.endswith("_lakh"):
            offered |= {f"{column.short_name} in {unit}": f"{words}, in {unit}" for unit in _UNITS}
    return offered | {part: part.capitalize() for part in NAME_PARTS}


def column_readings(path: Path, kind: str) -> list[ColumnReading]:
    """How each column is read. If the table is refused, this is as far as its headings are understood."""
    given = read_toml(columns_file(path)) if columns_file(path).exists() else {}
    meanings = [Meaning(heading, str(value)) for heading, value in given.items()]
    header = find_header(path, KINDS[kind], meanings)
    titles = [heading_at(header.titles, at) for at in range(len(header.titles))]
    stated = {at: meaning.name or "" for at, meaning in meanings_by_index(header.titles, meanings).items()}
    found = column_indexes(header.titles, KINDS[kind], header.stated)
    read_as = {at: name for name, indexes in found.items() for at in indexes}
    with suppress(UserError):
        if kind == "scouting":
            table = scouting_table.read_scouting_table(path, Problems())
        else:
            table = read_table(path, KINDS[kind], ignore=LOTS_UNUSED, problems=Problems())
        read_as = {at: name for name, indexes in table.indexes.items() for at in indexes}
    rows = list(islice(header.grid.rows(), header.number, header.number + _EXAMPLE_ROWS))
    offered = meanings_offered(kind)
    return [
        ColumnReading(
            title,
            list(dict.fromkeys(clean(row[at])[:40] for row in rows if at < len(row) and row[at]))[:_EXAMPLES],
            stated.get(at, ""),
            offered.get(re.sub(r"_\d+$", "", read_as.get(at, "")), ""),
        )
        for at, title in enumerate(titles)
    ]


def state_columns(path: Path, kind: str, stated: Mapping[int, str]) -> None:
    """Write the upload's columns file. `stated` has a meaning, or nothing, for each column by index."""
    headings, offered = [column.heading for column in column_readings(path, kind)], meanings_offered(kind)
    lines = {}
    for at, meaning in stated.items():
        if meaning and (meaning not in offered or at >= len(headings)):
            raise unknown_name_error("column", meaning[:60], offered)
        if meaning:
            is_unique = [heading.casefold() for heading in headings].count(headings[at].casefold()) == 1
            lines[headings[at] if is_unique else f"column {at + 1}"] = meaning
    with writing_to(path.parent), atomic_write(columns_file(path)) as file:
        file.write(tomlkit.dumps(lines).encode())


def check_scouting(path: Path, auction: str | Path) -> list[str]:
    """What the table would give, in words. It runs in a worker, which collects the notes on its reading."""
    reports = read_scouting(path, open_auction(auction))
    return [f"It has a report on {len(reports):,} player{'s' * (len(reports) != 1)} in this auction."]


def check_list(path: Path, auction: str | Path, mega: bool) -> list[str]:
    """What an auction made from this list would hold, in words. Nothing is kept."""
    from scenarios.api import new

    with TemporaryDirectory() as scratch:
        made = new(new_auction_folder(Path(scratch), path), auction, mega=mega, official_list=path)
    return [line for line in made.answer if scratch not in line]


def new_auction_folder(folder: Path, upload: Path) -> Path:
    """Where the auction of an uploaded list goes. A year in the name would decide its season, so it is kept."""
    return unused_name(folder, f"{upload.stem.lower()}-auction", "")


def origin_file(files: TeamFiles) -> Path:
    """Holds the name of the upload from which the team's scouting table began."""
    return files.folder / FOLDER / f".{files.stem}-scouting.origin"


def edits_lacking(files: TeamFiles, upload: Path) -> list[OwnEdit]:
    """What has been changed in the team's table since it was uploaded, and is otherwise in this upload.

    All of a table that never was an upload counts as changed. One that cannot be read has nothing to carry over.
    """
    began: Values = {}
    with suppress(OSError, UserError):
        began = editable_values(files, find_upload(files.folder, origin_file(files).read_text("utf-8")))
    if not files.scouting.exists():
        return []
    try:
        ours, theirs = editable_values(files, files.scouting), editable_values(files, upload)
    except UserError:
        return []
    edits = (OwnEdit(*cell, ours.get(cell, ""), theirs.get(cell, "")) for cell in {**began, **ours})
    return [edit for edit in edits if edit.ours not in (edit.theirs, began.get((edit.player, edit.what), ""))]


def use_as_scouting(files: TeamFiles, upload: Path, revision: str, keep_edits: bool) -> None:
    """Make an upload the team's scouting table. The table that it replaces is kept among the uploads."""
    reported = {report.player for report in read_scouting(upload, files.auction)}
    old, target = files.scouting, files.scouting.with_suffix(upload.suffix)
    with at_revision(files, revision):
        values = {(edit.player, edit.what): edit.ours for edit in edits_lacking(files, upload)} if keep_edits else {}
        content = scouting_with(files, upload, reported, values) if values else upload.read_bytes()
        for path in {old, target}:
            if path.exists():
                kept = keep_upload(files.folder, f"{path.stem}-replaced{path.suffix}", path.read_bytes())
                if columns_file(path).exists():
                    shutil.copy(columns_file(path), columns_file(kept))
        columns_file(target).unlink(missing_ok=True)
        written = {columns_file(target): columns_file(upload).read_bytes()} if columns_file(upload).exists() else {}
        for path, data in (written | {target: content, origin_file(files): upload.name.encode()}).items():
            with atomic_write(path) as file:
                file.write(data)
        if old != target:
            old.unlink(missing_ok=True)
