"""Reading a folder's results (the result columns of `lots`, and `bids`), and inferring the order of sale."""

import warnings
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from statistics import median

from simulator.league.auction import Auction
from simulator.league.money import counted_in, crore
from simulator.league.results import LastBid, Results, Sale
from simulator.records.files.header import PLAYER
from simulator.records.files.problems import Problems, ReadingNote, warn
from simulator.records.files.tables import Row
from simulator.records.folders import columns
from simulator.records.folders.folder import RESULT_MARK, Folder, find_lot, read_part, resolve_teams
from simulator.records.folders.players import is_inferred
from simulator.records.roster import Roster

# The name is read only so that the same header is found as for the list.
_COLUMNS = (replace(PLAYER, blanks=True), *columns.RESULTS)


class _TeamTotals:
    """Every team's purse, squad size and overseas count, as sales are added and undone."""

    def __init__(self, auction: Auction) -> None:
        self.rules, self.lowest = auction.rules, auction.lowest_base
        self.overseas = {player.key: player.overseas for player in auction.players}
        self.purse = {team.code: team.purse_lakh for team in auction.teams}
        self.size, self.overseas_count = auction.held_by, auction.overseas_held_by

    def add(self, sale: Sale, sign: int = 1) -> None:
        self.purse[sale.team] -= sign * sale.price_lakh
        self.size[sale.team] += sign
        self.overseas_count[sale.team] += sign * self.overseas[sale.player]

    def allows(self, bid: LastBid) -> bool:
        rules, size = self.rules, self.size[bid.team]
        overseas_full = self.overseas[bid.player] and self.overseas_count[bid.team] >= rules.overseas_max
        full = size >= rules.squad_max or overseas_full
        return not full and bid.lakh <= self.purse[bid.team] - max(0, rules.squad_min - size - 1) * self.lowest

    def allows_without(self, bid: LastBid, sale: Sale) -> bool:
        self.add(sale, -1)
        allowed = self.allows(bid)
        self.add(sale)
        return allowed


def _legal_order(auction: Auction, sales: Sequence[Sale], bids: Sequence[LastBid], wanted: Sequence[str]) -> list[str]:
    """The keys of `wanted`, moved only where a team could not otherwise have made a bid that it lost.

    Set order is not sale order: names are drawn within a set, and the record does not mark a player bought on recall.
    In set order a team can therefore seem to bid with money or a squad slot that it no longer had.

    The order is built greedily from the last lot back. Undoing a sale never makes a bid illegal, so always taking a
    lot that may stand last finds a legal order whenever there is one. Where there is none, the lot is not moved.
    """
    totals, sale_of = _TeamTotals(auction), {sale.player: sale for sale in sales}
    set_of = {lot.player.key: lot.set_no for lot in auction.lots}
    lost: dict[str, list[LastBid]] = {key: [] for key in set_of}
    for bid in bids:
        # A bid that was illegal before the first lot is so in every order, and must not move other lots.
        if not bid.won and totals.allows(bid):
            lost[bid.player].append(bid)
    for sale in sales:
        totals.add(sale)

    def substitute(left: list[str], blocked: LastBid) -> str:
        """The lot to put last in place of a blocked one: of its set, the likeliest recall, or the latest."""
        free = [key for key in reversed(left) if all(map(totals.allows, lost[key]))]
        if not free or set_of[free[0]] == set_of[blocked.player]:
            return free[0] if free else blocked.player
        bought = [sale_of[key] for key in free if key in sale_of and sale_of[key].team == blocked.team]
        if enough := [sale for sale in bought if totals.allows_without(blocked, sale)]:
            # Recalled players mostly go uncontested.
            return min(enough, key=lambda sale: len(lost[sale.player])).player
        return bought[0].player if bought else free[0]

    left, order = list(wanted), []
    while left:
        if blocked := next((bid for bid in lost[left[-1]] if not totals.allows(bid)), None):
            order.append(left.pop(left.index(substitute(left, blocked))))
        else:
            order.append(left.pop())
        if order[-1] in sale_of:
            totals.add(sale_of[order[-1]], -1)
    return order[::-1]


def _sales(folder: Folder, rows: dict[str, Row], problems: Problems) -> tuple[Sale, ...]:
    auction, rules = folder.auction, folder.auction.rules
    totals, sales = _TeamTotals(auction), []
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
            totals.add(sales[-1])
            if -price <= totals.purse[team] < 0:
                problems.add(row.where, f"{name} takes {team} past its purse.")
            if totals.size[team] == rules.squad_max + 1:
                problems.add(row.where, f"{name} takes {team} past squad_max, {rules.squad_max}.")
            if lot.player.overseas and totals.overseas_count[team] == rules.overseas_max + 1:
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
    """The keys of the lots known to be called, by `sale_order`. A lot with none takes its set's median."""
    auction = folder.auction
    # A record that never says "not called" may list as unsold those whom nobody nominated.
    marks_uncalled = any(row["status"] == "not_called" or row["sale_order"] is not None for row in rows.values())
    called = [
        (lot, row["sale_order"])
        for index, lot in enumerate(auction.lots)
        if (row := rows[lot.player.key])["status"] == "sold"
        or (row["status"] == "unsold" and (marks_uncalled or index < auction.lots_called_in_full))
    ]
    in_set = defaultdict(list)
    for lot, order in called:
        if order is not None:
            in_set[lot.set_no].append(order)
    middle = {number: median(orders) for number, orders in in_set.items()}
    called.sort(key=lambda entry: middle.get(entry[0].set_no, float("inf")) if entry[1] is None else entry[1])
    return [lot.player.key for lot, _ in called]


def read_results(folder: Folder) -> Results | None:
    """A folder's results, or None if it has none. One `UserError` lists every problem with them."""
    with counted_in(folder.auction.money):
        return _read_results(folder)


def _read_results(folder: Folder) -> Results | None:
    problems, auction = Problems(), folder.auction
    # Columns that nobody understands were reported when the list was read.
    with warnings.catch_warnings(action="ignore", category=ReadingNote):
        all_rows = read_part(folder.path, "lots", _COLUMNS, problems, ignore=None)
    problems.stop_if_any()
    by_location = {row.where: row for row in all_rows}
    rows = {key: by_location[row.where] for key, row in folder.rows.items() if "list_no" in row}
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
    order = _legal_order(auction, sales, bids, recorded)
    sold = [sale.player for sale in sales]
    guessed = (rows[key]["sale_order"] is None or RESULT_MARK in (folder.rows[key]["inferred"] or "") for key in sold)
    return Results(sales, bids, tuple(order), order != recorded or any(guessed))
