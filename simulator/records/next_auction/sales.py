"""Writes an auction's folder with the results from a table of sales."""

from collections.abc import Sequence
from pathlib import Path

from simulator.league.auction import GUESSED, Auction
from simulator.league.errors import UserError
from simulator.league.money import crore
from simulator.league.names import compacted
from simulator.records.files.problems import Problems, warn
from simulator.records.files.spreadsheets import write_table
from simulator.records.files.tables import Row
from simulator.records.folders.writing import Cells, coming_lot_cells, write_auction
from simulator.records.next_auction.sales_table import TRAITS
from simulator.records.roster import Roster


def _lot_of(roster: Roster, row: Row) -> int | None:
    """The lot that a row names; None if he is not on the list."""
    auction, name = roster.auction, row["name"]
    found = roster.matches(name)
    listed = [index for index in found if index < len(auction.lots)]
    if len(listed) == 1:
        return listed[0]
    if found and (held := auction.held_at(roster.find(name))):
        raise UserError(f"{name} is held by {held.team}, so cannot have been sold. Remove the row.")
    for index in roster.near_misses(name, range(len(auction.lots), len(auction.players))):
        warn(f"{row.where}: {name!r} is taken to be {auction.players[index].name}.")
        return index
    return None


def _result_cells(row: Row) -> Cells:
    status = "sold" if row["team"] else "unsold"
    return {"status": status, "team": row["team"], "price_lakh": row["price_lakh"], "rtm": row["rtm"]}


def write_with_sales(path: Path, auction: Auction, sales: Sequence[Row], problems: Problems) -> list[str]:
    """Writes the folder, and returns the names of those who were added to its list.

    A player who went unsold and was later bought may have two rows. The table's base price replaces a guessed one.
    """
    roster, called = Roster(auction), dict[int | str, Row]()
    for row in sales:
        with problems.at(row.where):
            index = _lot_of(roster, row)
            earlier = called.get(who := compacted(row["name"]) if index is None else index)
            if earlier is None or not earlier["team"]:
                called[who] = row
            elif row["team"] and _result_cells(row) != _result_cells(earlier):
                raise UserError(f"{row['name']} was already sold, in row {earlier.number}.")
    lots = []
    for index, lot in enumerate(auction.lots):
        cells = coming_lot_cells(lot) | {"key": lot.player.key}
        if index in called:
            row, base = called[index], lot.base_price_lakh
            price = row["price_lakh"] or base
            if "base_price_lakh" in lot.inferred:
                base = row["base_price_lakh"] or min(base, price)
            elif price < (base := row["base_price_lakh"] or base):
                problems.add(row.where, f"{row['name']}'s price, {crore(price)}, is below his base of {crore(base)}.")
            inferred = " ".join(mark for mark in lot.inferred if mark != GUESSED)
            cells |= _result_cells(row) | {"base_price_lakh": base, "inferred": inferred}
        lots.append(cells)
    problems.stop_if_any()
    added = [row for who, row in called.items() if isinstance(who, str)]
    for row in added:
        cells = {name: row[name] for name in ("name", *TRAITS)} | _result_cells(row)
        base = row["base_price_lakh"] or min(auction.lowest_base, row["price_lakh"] or auction.lowest_base)
        lots.append(
            cells | {"base_price_lakh": base, "inferred": None if row["base_price_lakh"] else "base_price_lakh"}
        )
    write_auction(path, auction)
    write_table(path / "lots.csv", lots, list(lots[0] | _result_cells(sales[0])))
    return [row["name"] for row in added]
