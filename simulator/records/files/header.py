"""Finding a table's header in a file, and telling which column is which.

A reader describes what it wants as `Column`s, which are matched to the headings by name or alias. A user can override
the matching in a columns file, `STEM.columns.toml`, beside the table.
"""

import json
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, chain, islice, pairwise, zip_longest
from pathlib import Path
from typing import Any

from simulator.league.errors import UserError, unknown_name_error
from simulator.league.money import POINT_WORDS
from simulator.league.names import normalised
from simulator.records.files.cells import CURRENCY, UNITS, Context, Kind, header_words, text, unit_in
from simulator.records.files.grids import Grid, grids
from simulator.records.files.problems import Problems, warn
from simulator.records.files.reading import read_toml
from simulator.records.files.spreadsheets import unescaped
from simulator.records.files.workbook import UNCALCULATED

BLANKS = {"", "-", "--", "–", "—", "#n/a", "#ref!", "#value!", "#div/0!", "#name?", "#num!", "#null!", "n/a"}
_BLANK_WORDS = {"na", "n.a.", "nan", "null", "nil", "tbd", "tbc"}
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200e\u200f\u2060\ufeff\u00ad\x1a"))
NAME_PARTS = {
    "first name": ("firstname", "givenname", "forename", "first"),
    "surname": ("surname", "lastname", "familyname", "last"),
}
NEEDS_VALUE = "needs a value"
NOT_CALCULATED = (
    "is a formula that was never calculated. Open the workbook in Excel, or recalculate it in LibreOffice, "
    "and save it; or put values in place of the formulas"
)
IGNORE = "ignore"
_EXAMPLE = 'Each line is like "Base Price" = "base_price in crore", with straight quotes on both sides.'
MAX_COLUMNS = 200
_ROWS_ABOVE_HEADER = 50


@dataclass(frozen=True)
class Column:
    """A column that a table may have. `kind` parses its cells.

    `aliases` are other headings, the likeliest first; case, punctuation and money units do not count. A `required`
    column must be there, and be filled in every row unless `blanks`. Under one of its `doubtful` headings, or under an
    empty one if it is `unlabelled`, a column is taken only if most of its cells can be parsed.
    """

    name: str
    kind: Kind = text
    aliases: tuple[str, ...] = ()
    required: bool = False
    blanks: bool = False
    unlabelled: bool = False
    doubtful: tuple[str, ...] = ()

    @property
    def short_name(self) -> str:
        """The name without its unit."""
        return self.name.removesuffix("_lakh")

    def read(self, context: Context) -> tuple[dict[str, Any], dict[str, str]]:
        """Parse each distinct cell. Returns the values of the good cells and the complaints about the bad, by text."""
        values: dict[str, Any] = {}
        complaints = {}
        for cell in set(context.cells):
            lowered = cell.lower()
            if lowered in BLANKS or (lowered in _BLANK_WORDS and not (self.required and self.kind is text)):
                if self.required and not self.blanks:
                    complaints[cell] = NEEDS_VALUE
            elif cell.startswith(UNCALCULATED):
                complaints[cell] = NOT_CALCULATED
            else:
                try:
                    values[cell] = self.kind(cell, context)
                except UserError as error:
                    complaints[cell] = str(error)
        return values, complaints

    def fits(self, context: Context) -> bool:
        """Whether most of the filled cells are of this column's kind."""
        values, complaints = self.read(context)
        bad = sum(complaints.get(cell, NEEDS_VALUE) != NEEDS_VALUE for cell in context.cells)
        return sum(cell in values for cell in context.cells) > bad


# Also made from first name and surname, where a table has those apart.
PLAYER = Column(
    "name",
    aliases=(
        *("player", "player name", "full name", "players", "cricketer", "players name", "player names"),
        *("players names", "name of player", "name of the player", "player full name", "cricketer name"),
        *("players list", "player list", "list of players", "names"),
    ),
    required=True,
)


@lru_cache(maxsize=4096)
def label_of(header: str) -> str:
    """A heading normalised for matching: `Reserve Price Rs Lakh` is `reserveprice`, and `2024 Team` is `yearteam`."""
    words = header_words(re.sub(r"(?<!\d)20\d\d(?!\d)", " year ", header[:200]))
    return "".join(word for word in words if word not in (*UNITS, *CURRENCY, *POINT_WORDS, "in")) or "".join(words)


def clean(cell: str) -> str:
    """Without invisible characters or spare spaces."""
    visible = cell if cell.isascii() and cell.isprintable() else cell.translate(_INVISIBLE)
    return " ".join(unescaped(visible.lstrip()).split())


@dataclass(frozen=True)
class Meaning:
    """One line of a columns file: `heading` is the column `name`, or is not to be read if that is None."""

    heading: str
    name: str | None
    unit: str | None = None


def columns_file(table: Path) -> Path:
    return table.with_name(f"{table.stem}.columns.toml")


def heading_at(header: Sequence[str], index: int) -> str:
    """A column with no heading goes by its number."""
    return header[index] or f"column {index + 1}"


def toml_line(heading: str, meaning: str) -> str:
    """A line of a columns file, ready to be copied."""
    return f'{json.dumps(heading, ensure_ascii=False)} = "{meaning}"'


def read_meanings(table: Path, columns: Sequence[Column], unwanted: set[str] | None) -> list[Meaning]:
    """The lines of a table's columns file, if any. `unwanted` are the labels that this reader ignores."""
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
            if duplicate := next((other for other in meanings if other.name and other.name == meaning.name), None):
                raise UserError(f"{duplicate.heading!r} is already {duplicate.name}. Keep one of the two lines.")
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
        raise unknown_name_error("unit", unit_words[:60], ("crore", "million", "lakh", "thousands", "rupees"))
    if unit and not name.endswith("_lakh"):
        raise UserError(f"{name} is not money, so it takes no unit. Write {toml_line(heading, name)}.")
    return Meaning(heading, name, unit)


def _comparable(heading: str) -> str:
    return clean(heading).casefold().replace(" ", "").replace("’", "'")


def meanings_by_index(header: Sequence[str], meanings: Sequence[Meaning]) -> dict[int, Meaning]:
    """Match a columns file's lines to the header, by heading or as `column 3`.

    Of two columns with one heading, a line names the first.
    """
    headings = [_comparable(cell) for cell in header] if meanings else []
    found = {}
    for meaning in meanings:
        wanted = _comparable(meaning.heading)
        numbered = re.fullmatch(r"column([1-9]\d{0,2})", wanted)
        if wanted in headings:
            found[headings.index(wanted)] = meaning
        elif numbered and int(numbered[1]) <= len(header):
            found[int(numbered[1]) - 1] = meaning
    return found


def _check_meanings(table: Path, header: Sequence[str], meanings: Sequence[Meaning], at: Mapping[int, Meaning]) -> None:
    """Refuses a line that names no column of the table, or one that a later line names again."""
    problems = Problems()
    for meaning in (meaning for meaning in meanings if meaning not in at.values()):
        if meanings_by_index(header, [meaning]):
            problems.add(columns_file(table), f"the column {meaning.heading!r} has two lines. Keep one.")
        else:
            headings = [heading_at(header, index) for index in range(len(header))]
            problems.add(
                columns_file(table), str(unknown_name_error(f"heading of {table.name}", meaning.heading[:60], headings))
            )
    problems.stop_if_any()


@dataclass(frozen=True)
class Header:
    """Row `number` of `grid`. `stated` is what the user's columns file says, by index in the row."""

    grid: Grid
    number: int
    titles: list[str]
    stated: Mapping[int, Meaning]

    @property
    def captions(self) -> list[str]:
        """The sheet's name and the rows above the header."""
        above = (clean(" ".join(row)) for row in islice(self.grid.rows(), self.number - 1))
        return list(filter(None, (self.grid.sheet, *above)))


def column_indexes(
    titles: Sequence[str],
    columns: Sequence[Column],
    stated: Mapping[int, Meaning],
    fits: Callable[[Column, int], bool] = lambda column, index: True,
) -> dict[str, list[int]]:
    """Each column's index in `titles`: as `stated`, or by its name, an alias or a doubtful heading that `fits`.

    The player's name has two indexes if the first name and surname are in separate columns.
    """
    labels = ["" if index in stated else label_of(cell) for index, cell in enumerate(titles[:MAX_COLUMNS])]
    indexes = {meaning.name: [index] for index, meaning in stated.items() if meaning.name}
    name_is_stated = PLAYER.name in indexes
    candidates = [(False, rank, c, n) for c in columns for rank, n in enumerate((c.name, *c.aliases))]
    candidates += [(True, rank, c, n) for c in columns for rank, n in enumerate(c.doubtful)]
    for doubtful, _, column, heading in sorted(candidates, key=lambda candidate: candidate[:2]):
        if column.name not in indexes and (label := label_of(heading)) in labels:
            index = labels.index(label)
            if not doubtful or fits(column, index):
                indexes[column.name], labels[index] = [index], ""
    first, last = (
        indexes.pop(part, []) or [i for i, label in enumerate(labels) if label in spellings and not name_is_stated][:1]
        for part, spellings in NAME_PARTS.items()
    )
    if last and any(column.name == PLAYER.name for column in columns):
        indexes[PLAYER.name] = (first or indexes.get(PLAYER.name, [])) + last
    return indexes


def _joined(upper: Sequence[str], lower: Sequence[str], known: set[str]) -> list[str] | None:
    """Two rows as one header, if the upper has headings such as `Bowling` that each span several of the lower's."""
    pairs = list(zip_longest(map(clean, upper[:MAX_COLUMNS]), map(clean, lower[:MAX_COLUMNS]), fillvalue=""))
    groups: Iterator[str] = accumulate([above for above, _ in pairs], lambda group, above: above or group)
    both = [f"{group} {below}" for group, (_, below) in zip(groups, pairs, strict=True)]
    grouped = [
        label_of(title) in known and label_of(title) not in (label_of(below), label_of(title.removesuffix(below)))
        for title, (_, below) in zip(both, pairs, strict=True)
    ]
    # A title in the first cell spans nothing: the first column is the players', and belongs to no group.
    if sum(grouped) < 2 or not any(above for above, _ in pairs[1:]):
        return None
    return [title if ok else below or above for title, ok, (above, below) in zip(both, grouped, pairs, strict=True)]


def _possible_headers(grid: Grid, known: set[str]) -> Iterator[tuple[int, list[str]]]:
    """The first rows by number. A header of two rows is given once, with the number of the lower."""
    rows = chain(islice(grid.rows(), _ROWS_ABOVE_HEADER), [list[str]()])
    joined = None
    for number, (row, below) in enumerate(pairwise(rows), 1):
        row, joined = (joined, None) if joined else (row, _joined(row, below, known))
        if not joined:
            yield number, row


def find_header(path: Path, columns: Sequence[Column], meanings: Sequence[Meaning]) -> Header:
    """The grid and row that name the most columns, which also settles the delimiter and the sheet."""
    required = {column.name for column in columns if column.required}
    labels = {label_of(heading) for column in columns for heading in (column.name, *column.aliases)}
    found, failures = [], []
    for grid in grids(path):
        try:
            for number, row in _possible_headers(grid, labels):
                if filled := sum(bool(cell.strip()) for cell in row):
                    stated = meanings_by_index(row[:MAX_COLUMNS], meanings)
                    indexes = column_indexes(row, columns, stated)
                    sheet_matches = normalised(grid.sheet or "") == normalised(path.stem)
                    known = len(indexes) + sum(meaning.name is None for meaning in stated.values())
                    found.append(
                        ((len(required & indexes.keys()), sheet_matches, known, filled > 1), grid, number, row)
                    )
                    if required <= indexes.keys() and len(indexes) > 1 and filled > 1:
                        break
        except UserError as error:
            # Text cut at the wrong delimiter can seem to have a quotation mark left open.
            failures.append(error)
    if failures and not any(score[2] for score, *_ in found):
        raise failures[0]
    if not found:
        raise UserError(f"{path}: is empty. Expected a header with {', '.join(sorted(required)) or 'column names'}.")
    score, grid, number, row = max(found, key=lambda entry: entry[0])
    if others := sorted({g.sheet or "" for s, g, _, _ in found if s[0] == score[0] and s[2] and g.sheet != grid.sheet}):
        warn(f"{path}: sheet {grid.sheet!r} was read, and not {', '.join(map(repr, others))}.")
    titles = [clean(cell) for cell in row]
    if any(titles[MAX_COLUMNS:]):
        raise UserError(f"{path}: has more than the limit of {MAX_COLUMNS} columns.")
    titles = titles[:MAX_COLUMNS]
    stated = meanings_by_index(titles, meanings)
    _check_meanings(path, titles, meanings, stated)
    return Header(grid, number, titles, stated)
