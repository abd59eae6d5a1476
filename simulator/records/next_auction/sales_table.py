"""Reads a table of sales, as saved from a spreadsheet or pasted from a web page."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from simulator.league.errors import UserError
from simulator.league.names import normalised
from simulator.league.teams import franchise, team_among
from simulator.records.files.cells import Context, flag, money
from simulator.records.files.header import PLAYER, Column, find_header
from simulator.records.files.problems import Problems
from simulator.records.files.reading import decode, read_bytes
from simulator.records.files.tables import Row, read_table
from simulator.records.folders import columns

_NOT_SOLD = ("unsold", "not sold", "passed")
_AMOUNT = re.compile(
    r"(?<![\w.])(?:(?:₹|rs\.?|inr) ?)?\d+(?:[.,]\d+)*(?: ?(?:crores?|cr|lakhs?|lacs?|l)\b\.?)?", re.IGNORECASE
)
_SERIAL = re.compile(r"^\W*\d{1,3}[.)]?[\s,;|]+(?=[^\W\d])")
_BETWEEN_CELLS = re.compile(r"[\t,;|:()]|\s{2,}|\s[-–—]\s|\b(?:sold to|bought by|sold|to|for)\b", re.IGNORECASE)
_LONGEST_TEAM_NAME = 4


def _price(cell: str, context: Context) -> int | None:
    return None if normalised(cell) in _NOT_SOLD else int(money(cell, context))


_OF_THE_LIST = {column.name: column for column in columns.LOTS}
_OF_THE_RESULTS = {column.name: column for column in columns.RESULTS}
_PRICE_HEADERS = (*_OF_THE_RESULTS["price_lakh"].aliases, "price", "amount", "cost", "fee", "final bid", "sold at")
_BASE_PRICE = _OF_THE_LIST["base_price_lakh"]
# What a table may say of a player who is not on the list. Each is copied to `lots.csv` as it was read.
TRAITS = ("role", "country", "overseas", "capped")
_COLUMNS = (
    PLAYER,
    Column("team", aliases=(*_OF_THE_RESULTS["team"].aliases, "franchise", "new team", "2027 team", "winning team")),
    Column("price_lakh", _price, _PRICE_HEADERS),
    Column("status", aliases=_OF_THE_RESULTS["status"].aliases),
    Column("rtm", flag, _OF_THE_RESULTS["rtm"].aliases),
    replace(_BASE_PRICE, aliases=tuple(alias for alias in _BASE_PRICE.aliases if alias != "price")),
    *(_OF_THE_LIST[name] for name in TRAITS),
)


def read_sales(path: Path, codes: Sequence[str], problems: Problems) -> list[Row]:
    """A row for each player who was called: `team` is a code and `price_lakh` is lakh, both None if he went unsold.

    A table whose header names no team, as when each team has a heading of its own, is read line by line.
    """
    header = find_header(path, _COLUMNS, ())
    titles = {normalised(title) for title in header.titles}
    names_team = titles & {normalised(name) for name in ("team", *_COLUMNS[1].aliases)}
    if names_team or header.grid.sheet:
        rows: list[Row] = read_table(path, _COLUMNS, ignore=None, problems=problems)
    else:
        rows = _read_lines(path, codes, problems)
    problems.stop_if_any()
    called = [row for row in rows if normalised(row["status"] or "") not in columns.HELD_WORDS]
    for row in called:
        with problems.at(row.where):
            if {normalised(row[name] or "") for name in ("status", "team")} & set(_NOT_SOLD):
                row["team"] = row["price_lakh"] = None
            elif row["team"] and row["price_lakh"]:
                row["team"] = team_among(codes, row["team"])
            elif row["team"] or row["price_lakh"]:
                raise UserError(f"{row['name']} has no {'price' if row['team'] else 'team'}.")
    return called


def _team_and_rest(cells: Sequence[str], codes: Sequence[str]) -> tuple[str | None, list[str]]:
    """The team that a line names, in a cell of its own or at the end of one, and the other cells."""
    for whole_cell in (True, False):
        for index, cell in enumerate(cells):
            words = cell.split()
            for start in [0] if whole_cell else range(max(1, len(words) - _LONGEST_TEAM_NAME), len(words)):
                if (text := " ".join(words[start:])) in codes or franchise(text):
                    return text, list(filter(None, [*cells[:index], " ".join(words[:start]), *cells[index + 1 :]]))
    if len(cells) > 1:  # a city, such as Chennai
        with suppress(UserError):
            return team_among(codes, cells[-1]), list(cells[:-1])
    return None, list(cells)


def _lines(path: Path, codes: Sequence[str]) -> Iterator[tuple[Row, list[str]]]:
    """Each line that names a player, with its amounts as typed. A line with only a team heads the lines below it."""
    heading = None
    for number, line in enumerate(decode(read_bytes(path)).replace("\xa0", " ").splitlines(), 1):
        line = _SERIAL.sub("", line)
        cells = [cell.strip(' "*-–—') for cell in _BETWEEN_CELLS.split(_AMOUNT.sub("\t", line))]
        team, rest = _team_and_rest(list(filter(None, cells)), codes)
        amounts, unsold = _AMOUNT.findall(line), any(normalised(cell) in _NOT_SOLD for cell in rest[1:])
        if team and not rest:
            heading = team
        elif rest and (unsold or (amounts and (team or heading))) and normalised(rest[0]) != "total":
            row = Row(dict.fromkeys(column.name for column in _COLUMNS), name=rest[0], team=team or heading)
            row["status"] = _NOT_SOLD[0] if unsold else None
            row.number, row.where = number, f"{path}, row {number}"
            yield row, amounts


def _read_lines(path: Path, codes: Sequence[str], problems: Problems) -> list[Row]:
    """Of two amounts on a line, the larger is the price and the smaller the base price."""
    lines = list(_lines(path, codes))
    context = Context("Price", [amount for _, amounts in lines for amount in amounts])
    for row, amounts in lines:
        with problems.at(f"{row.where}: {row['name']}'s price"):
            lakh = sorted(int(money(amount, context)) for amount in amounts)
            row["price_lakh"], row["base_price_lakh"] = max(lakh, default=None), lakh[0] if lakh[1:] else None
    return [row for row, _ in lines]
