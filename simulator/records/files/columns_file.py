"""`STEM.columns.toml`, in which a user says what the columns of the table beside it are."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from simulator.league.errors import UserError, unknown_name_error
from simulator.records.files.cells import header_words, unit_in
from simulator.records.files.columns import NAME_PARTS, PLAYER, Column, clean, label_of
from simulator.records.files.problems import Problems
from simulator.records.files.reading import read_toml

IGNORE = "ignore"
_EXAMPLE = 'Each line is like "Base Price" = "base_price in crore", with straight quotes on both sides.'


@dataclass(frozen=True)
class Meaning:
    """What one line says: `heading` is the column `name`, or is not to be read if that is None."""

    heading: str
    name: str | None
    unit: str | None = None


def columns_file(table: Path) -> Path:
    return table.with_name(f"{table.stem}.columns.toml")


def heading_at(header: Sequence[str], place: int) -> str:
    """A column with no heading goes by its number."""
    return header[place] or f"column {place + 1}"


def line(heading: str, meaning: str) -> str:
    """A line of the file, ready to be copied."""
    return f'{json.dumps(heading, ensure_ascii=False)} = "{meaning}"'


def read_meanings(table: Path, columns: Sequence[Column], unwanted: set[str] | None) -> list[Meaning]:
    """Empty if the table has no such file. `unwanted` are the labels of columns that this reading passes over."""
    path, problems, meanings = columns_file(table), Problems(), list[Meaning]()
    if not path.exists():
        for misnamed in (Path(f"{table}.columns.toml"), Path(f"{path}.txt")):
            if misnamed.exists():
                raise UserError(f"{misnamed}: is read only under the name {path.name}. Rename it.")
        return []
    try:
        given = read_toml(path)
    except UserError as error:
        raise UserError(f"{error} {_EXAMPLE}") from None
    for heading, value in given.items():
        with problems.at(f"{path}, {heading[:60]!r}"):
            meaning = _meaning(heading, value, columns, unwanted)
            if twin := next((other for other in meanings if other.name and other.name == meaning.name), None):
                raise UserError(f"{twin.heading!r} is already {twin.name}. Keep one of the two lines.")
            meanings.append(meaning)
    problems.stop_if_any()
    return meanings


def _meaning(heading: str, value: object, columns: Sequence[Column], unwanted: set[str] | None) -> Meaning:
    if not isinstance(value, str):
        raise UserError(f"should be given the name of a column. {_EXAMPLE}")
    named, _, unit_words = " ".join(header_words(value)).partition(" in ")
    label = label_of(named)
    own = {label_of(column.name): column.name for column in columns}
    if PLAYER.name in own:
        own |= {spelling: part for part, spellings in NAME_PARTS.items() for spelling in spellings}
    aliases = {label_of(alias): column.name for column in reversed(columns) for alias in column.aliases}
    # A file can be read twice for different columns, so `price` may be the other reading's, and not an alias here.
    if label == IGNORE or (label not in own and label in (unwanted or ())):
        return Meaning(heading, None)
    if not (name := own.get(label) or aliases.get(label)):
        if unwanted is None:
            return Meaning(heading, None)
        raise unknown_name_error("column", value[:60], [*(column.short_name for column in columns), IGNORE])
    unit = None if value.strip() == name else unit_in(unit_words or named)
    if unit_words and (unit is None or label_of(f"{named} {unit_words}") != label):
        raise unknown_name_error("unit", unit_words[:60], ("crore", "lakh", "rupees"))
    if unit and not name.endswith("_lakh"):
        raise UserError(f"{name} is not money, so it takes no unit. Write {line(heading, name)}.")
    return Meaning(heading, name, unit)


def _comparable(heading: str) -> str:
    return clean(heading).casefold().replace(" ", "").replace("’", "'")


def meanings_by_place(header: Sequence[str], meanings: Sequence[Meaning]) -> dict[int, Meaning]:
    """A line names its column by heading, or as `column 3`. Of two columns with one heading, it names the first."""
    headings = [_comparable(cell) for cell in header] if meanings else []
    placed = {}
    for meaning in meanings:
        wanted = _comparable(meaning.heading)
        numbered = re.fullmatch(r"column([1-9]\d{0,2})", wanted)
        if wanted in headings:
            placed[headings.index(wanted)] = meaning
        elif numbered and int(numbered[1]) <= len(header):
            placed[int(numbered[1]) - 1] = meaning
    return placed


def check_placed(table: Path, header: Sequence[str], meanings: Sequence[Meaning], at: Mapping[int, Meaning]) -> None:
    """Refuses a line that names no column of the table, or one that a later line names again."""
    problems = Problems()
    for meaning in (meaning for meaning in meanings if meaning not in at.values()):
        if meanings_by_place(header, [meaning]):
            problems.add(columns_file(table), f"the column {meaning.heading!r} has two lines. Keep one.")
        else:
            headings = [heading_at(header, place) for place in range(len(header))]
            problems.add(
                columns_file(table), str(unknown_name_error(f"heading of {table.name}", meaning.heading[:60], headings))
            )
    problems.stop_if_any()
