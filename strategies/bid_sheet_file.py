"""Reading a bid sheet from a CSV or Excel file."""

import tomllib
from pathlib import Path

from simulator.league.errors import UserError
from simulator.league.names import normalised
from simulator.records.files import cells
from simulator.records.files.header import PLAYER, Column
from simulator.records.files.problems import Problems
from simulator.records.files.tables import Row, read_table
from strategies.bid_sheet import BidSheet, SheetLine

_COLUMNS = (
    PLAYER,
    Column(
        "max_bid_lakh",
        cells.money,
        ("limit", "walk away", "walk away price", "max", "max price", "maximum bid", "bid", "price"),
        required=True,
        blanks=True,
    ),
    Column("group", aliases=("one of", "slot")),
    Column("take", cells.whole, ("how many", "buy", "wanted")),
    Column("if_lost", aliases=("if we lose", "instead of", "fallback for")),
    Column("then_max_bid_lakh", cells.money, ("then", "then limit", "then bid"), blanks=True),
    Column("list_no", cells.whole, ("list sr no", "list number", "lot", "lot no", "no")),
)
_NOTES = ("note", "notes", "comment", "comments", "reason", "why", "role", "position", "expected price", "forecast")
# In place of a name, this makes a row the limit for every player who is not on the sheet.
ANYONE_ELSE = "Anyone else"
# This, and then a line of a team brief, makes a row a constraint on the strategy that fills the other slots.
BRIEF = "Brief:"


def read_bid_sheet(path: Path) -> BidSheet:
    rows, orders = _split_brief_lines(read_table(path, _COLUMNS, ignore=_NOTES, max_rows=20_000))
    takes: dict[str, int] = {}
    for row in rows:
        group, take = row["group"], row["take"]
        if group and take is not None and takes.setdefault(normalised(group), take) != take:
            raise UserError(f"{row.where}: group {group!r} is given two different numbers to take.")
    others = [row["max_bid_lakh"] for row in rows if normalised(row["name"]) == normalised(ANYONE_ELSE)]
    if len(others) > 1:
        raise UserError(f"{path}: {ANYONE_ELSE} is on the sheet more than once. Keep one row.")
    if not (rows := [row for row in rows if normalised(row["name"]) != normalised(ANYONE_ELSE)]):
        raise UserError(f"{path}: has no players on it.")
    lines = tuple(map(_line, rows))
    return BidSheet(lines, others_lakh=min(others, default=None), orders=orders)


def _line(row: Row) -> SheetLine:
    instead = row["if_lost"], row["then_max_bid_lakh"]
    if instead.count(None) == 1:
        raise UserError(f"{row.where}: If lost and Then max bid go together. Give both for {row['name']}, or neither.")
    return SheetLine(row["name"], row["max_bid_lakh"], row["group"], row["take"], row.where, row["list_no"], *instead)


def _split_brief_lines(rows: list[Row]) -> tuple[list[Row], tuple[str, ...]]:
    bids, orders, problems = [], [], Problems()
    for row in rows:
        if row["name"].casefold().startswith(BRIEF.casefold()):
            orders.append(row["name"][len(BRIEF) :].strip())
            try:
                tomllib.loads("\n".join(orders))
            except tomllib.TOMLDecodeError:
                problems.add(row.where, f"{orders.pop()!r} is given twice, or is not like 'side.spinner = 2'.")
        elif row["max_bid_lakh"] is None:
            what = f"{row['name']} has no Max bid. Give one, or 0 for never."
            problems.add(row.where, what, cause="no limit", value=row["name"])
        else:
            bids.append(row)
    problems.stop_if_any()
    return bids, tuple(orders)
