"""The results in a folder: the result columns of `lots`, and `bids`."""

import warnings
from collections import defaultdict
from dataclasses import replace
from statistics import median

from simulator.league.money import crore
from simulator.league.results import LastBid, Results, Sale
from simulator.records.files.header import PLAYER
from simulator.records.files.problems import Problems, ReadingNote, warn
from simulator.records.files.tables import Row
from simulator.records.folders import columns
from simulator.records.folders.entries import is_inferred
from simulator.records.folders.folder import RESULT_MARK, Folder, find_lot, read_part, resolve_teams
from simulator.records.folders.order import Books, legal_order
from simulator.records.roster import Roster

# The name is read only so that the same header is found as for the list.
_COLUMNS = (replace(PLAYER, blanks=True), *columns.RESULTS)


def _sales(folder: Folder, rows: dict[str, Row], problems: Problems) -> tuple[Sale, ...]:
    auction, rules = folder.auction, folder.auction.rules
    books, sales = Books(auction), []
    stated = any(p.overseas and not is_inferred(folder.rows[p.key], "overseas") for p in auction.players)
    for lot in auction.lots:
        row, name = rows[lot.player.key], lot.player.name
        team, price = row["team"], row["price_lakh"]
        if row["status"] != "sold":
            if team and price:
                problems.add(row.where, f"{name} is {row['status']}, but has a buyer and a price.")
        elif not team or not price:
            problems.add(row.where, f"{name} is sold, and so needs a team and a price.")
        elif price < lot.base_price_lakh:
            guess = " That is a guess: give his base price." if "base_price_lakh" in lot.inferred else ""
            what = f"{name}'s price, {crore(price)}, is below his base of {crore(lot.base_price_lakh)}.{guess}"
            problems.add(row.where, what)
        else:
            sales.append(Sale(lot.player.key, team, price, bool(row["rtm"])))
            books.book(sales[-1])
            if -price <= books.purse[team] < 0:
                problems.add(row.where, f"{name} takes {team} past its purse.")
            if books.size[team] == rules.squad_max + 1:
                problems.add(row.where, f"{name} takes {team} past squad_max, {rules.squad_max}.")
            if lot.player.overseas and books.abroad[team] == rules.overseas_max + 1:
                what = f"{name} takes {team} past overseas_max, {rules.overseas_max}."
                if stated:
                    problems.add(row.where, what)
                else:
                    warn(f"{row.where}: {what} Who is overseas is inferred; if there was no such limit, raise it.")
    return tuple(sales)


def _bids(folder: Folder, sales: tuple[Sale, ...], problems: Problems) -> tuple[LastBid, ...]:
    auction, buyer = folder.auction, {sale.player: sale.team for sale in sales}
    rows = read_part(folder.path, "bids", columns.BIDS, problems, ignore=("bids",))
    resolve_teams(rows, "team", auction.codes, problems)
    roster, bids = Roster(auction), []
    for row in (row for row in rows if row["name"] and row["team"] and row["last_bid_lakh"]):
        with problems.at(row.where):
            key = auction.lots[find_lot(roster, row)].player.key
            bids.append(LastBid(key, row["team"], row["last_bid_lakh"], buyer.get(key) == row["team"]))
    return tuple(bids)


def _recorded_order(folder: Folder, rows: dict[str, Row]) -> list[str]:
    """Those known to have been called, by `sale_order`. One who has none stands among his set."""
    auction = folder.auction
    # A record that never says "not called" may list as unsold those whom nobody nominated.
    tells_apart = any(row["status"] == "not_called" or row["sale_order"] is not None for row in rows.values())
    called = [
        (lot, row["sale_order"])
        for place, lot in enumerate(auction.lots)
        if (row := rows[lot.player.key])["status"] == "sold"
        or (row["status"] == "unsold" and (tells_apart or place < auction.lots_called_in_full))
    ]
    in_set = defaultdict(list)
    for lot, place in called:
        if place is not None:
            in_set[lot.set_no].append(place)
    middle = {number: median(places) for number, places in in_set.items()}
    called.sort(key=lambda entry: middle.get(entry[0].set_no, float("inf")) if entry[1] is None else entry[1])
    return [lot.player.key for lot, _ in called]


def read_results(folder: Folder) -> Results | None:
    """None if the folder has no results. One `UserError` lists every problem with them."""
    problems, auction = Problems(), folder.auction
    # Columns that nobody understands were reported when the list was read.
    with warnings.catch_warnings(action="ignore", category=ReadingNote):
        whole = read_part(folder.path, "lots", _COLUMNS, problems, ignore=None)
    problems.stop_if_any()
    by_place = {row.where: row for row in whole}
    rows = {key: by_place[row.where] for key, row in folder.rows.items() if "list_no" in row}
    table = list(rows.values())
    if not any(row["status"] or (row["team"] and row["price_lakh"]) for row in table):
        return None
    for row in table:
        row["status"] = row["status"] or ("sold" if row["team"] and row["price_lakh"] else None)
    resolve_teams([row for row in table if row["status"] == "sold"], "team", auction.codes, problems)
    problems.stop_if_any()
    sales = _sales(folder, rows, problems)
    bids = _bids(folder, sales, problems)
    problems.stop_if_any()

    recorded = _recorded_order(folder, rows)
    order = legal_order(auction, sales, bids, recorded)
    guessed = (rows[key]["sale_order"] is None or RESULT_MARK in (folder.rows[key]["inferred"] or "") for key in order)
    return Results(sales, bids, tuple(order), order != recorded or any(guessed))
