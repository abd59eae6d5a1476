"""Reading an auction from its folder, whether shipped or the user's own."""

import warnings
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path

from simulator.league.auction import Auction, Lot
from simulator.league.errors import UserError
from simulator.league.names import normalised
from simulator.league.players import Player
from simulator.league.rules import Rules
from simulator.league.teams import team_among
from simulator.records.files.cells import LEAST_LAKH
from simulator.records.files.header import Column
from simulator.records.files.problems import Problems, ReadingNote, warn
from simulator.records.files.tables import MAX_ROWS, Row, Table, read_table
from simulator.records.folders import checks, columns
from simulator.records.folders.base_prices import with_base_prices
from simulator.records.folders.layout import table_file, warn_of_strays
from simulator.records.folders.list_rows import (
    location_of,
    name_words,
    resolve_previous_teams,
    split_list,
    warn_of_other_year,
    without_held,
)
from simulator.records.folders.players import FindIds, is_inferred, mark_inferred, read_players
from simulator.records.folders.purses import rules_with_implied_limit, teams_and_held
from simulator.records.folders.sets import MISSING, fill_sets, join_set, likely_called_in_full
from simulator.records.folders.settings import Settings, read_settings
from simulator.records.roster import Roster

MAX_PLAYERS = 20_000
MAX_TEAMS = 100
LOTS_UNUSED = (*columns.UNUSED, *columns.headers(columns.RESULTS))
RESULT_MARK = "sale_order"


@dataclass(frozen=True)
class Folder:
    """An auction with its source. `rows` has each player's row in `lots` or `squads`, by key, in the files' order."""

    path: Path
    settings: Settings
    auction: Auction
    rows: dict[str, Row]


def read_part(
    folder: Path,
    name: str,
    wanted: Sequence[Column],
    problems: Problems,
    ignore: Iterable[str] | None = (),
    most: int = MAX_ROWS,
) -> list[Row]:
    """The rows of one of a folder's tables. Only `lots` and `teams` must be there."""
    with problems.at():
        path, before = table_file(folder, name), len(problems.found)
        rows = read_table(path, wanted, ignore=ignore, max_rows=most, problems=problems) if path else []
        if not rows and name in ("lots", "teams") and len(problems.found) == before:
            raise UserError(f"{path}: has no rows." if path else f"{folder}: has no {name}.csv or {name}.xlsx.")
        return rows
    return []


def resolve_teams(rows: Iterable[Row], column: str, codes: Sequence[str], problems: Problems) -> None:
    """Puts each team's code in place of whatever the rows call it."""
    for row in rows:
        if row[column] is not None and row[column] not in codes:
            given, row[column] = row[column], None
            if codes:
                with problems.at(row.where):
                    row[column] = team_among(codes, given)


def find_lot(roster: Roster, row: Row) -> int:
    """The lot that a row of another table names. A list number picks among namesakes."""
    lots, found = roster.auction.lots, roster.matches(row["name"])
    numbered = [index for index in found if index < len(lots) and lots[index].list_no == row["list_no"]]
    index = roster.find(row["name"], numbered or range(len(lots)))
    if index >= len(lots):
        raise UserError(f"{row['name']} is held by a team, and is not on the list.")
    return index


def _lot_of(row: Row, player: Player) -> Lot:
    return Lot(
        list_no=MISSING if row["list_no"] is None else row["list_no"],
        set_no=MISSING if row["set_no"] is None else row["set_no"],
        set_code=row["set_code"] or "",
        player=player,
        base_price_lakh=row["base_price_lakh"] or 0,
        previous_team=row["previous_team"],
        rtm_team=row["rtm_team"],
        inferred=tuple(mark for mark in (row["inferred"] or "").split() if mark != RESULT_MARK),
        last_fee_lakh=row["last_fee_lakh"] or 0,
    )


def listed_lots(
    rows: Sequence[Row],
    players: Sequence[Player],
    settings: Settings,
    known: Sequence[Auction],
    purse_lakh: int,
    *,
    lowest: bool = False,
) -> tuple[Lot, ...]:
    """The rows' lots in their sets. Base prices that are guessed let `purse_lakh` buy a minimum squad."""
    if blank := [row for row in rows if row["base_price_lakh"] is None]:
        how = "taken to be the lowest in use" if lowest else "guessed from the prices in use and on earlier lists"
        warnings.warn(f"{location_of(blank)}: no base price is given, so it is {how}.", ReadingNote, stacklevel=2)
    for row in blank:
        mark_inferred(row, "base_price_lakh")
    lots = tuple(map(_lot_of, rows, players))
    listed = Auction("", settings.date, settings.season, settings.rules, (), lots)
    earlier = sorted((auction for auction in known if auction.date < settings.date), key=lambda auction: auction.date)
    return fill_sets(with_base_prices(listed, earlier, purse_lakh // max(1, settings.rules.squad_min), lowest=lowest))


def _with_overseas_limit_raised(auction: Auction, kept: Sequence[tuple[Row, Player]], where: Path) -> Auction:
    """Raises `overseas_max`, with a warning, if only inferred overseas flags take a squad past it."""
    stated = Counter(row["team"] for row, player in kept if player.overseas and not is_inferred(row, "overseas"))
    limit, most = auction.rules.overseas_max, max(auction.overseas_held_by.values(), default=0)
    if not max(stated.values(), default=0) <= limit < most:
        return auction
    warn(
        f"{where}: a team holds {most} players who are inferred to be overseas, so overseas_max is taken as {most} "
        f"and not {limit}. Set it in auction.toml, or give the squads an `overseas` column."
    )
    return replace(auction, rules=replace(auction.rules, overseas_max=most))


def _with_rtm_teams(auction: Auction, eligible: list[Row], problems: Problems) -> Auction:
    """Sets the team with the right to match for each lot: as the folder says, or else the previous team."""
    lots = list(auction.lots)
    if auction.rules.right_to_match == "none":
        lots = [replace(lot, rtm_team=None) if lot.rtm_team else lot for lot in lots]
    elif eligible:
        roster = Roster(auction)
        for row in (row for row in eligible if row["name"]):
            with problems.at(row.where):
                index = find_lot(roster, row)
                lots[index] = replace(lots[index], rtm_team=row["team"])
    elif not any(lot.rtm_team for lot in lots):
        codes = {normalised(code): code for code in auction.codes}
        for index, lot in enumerate(lots):
            if code := codes.get(normalised(lot.previous_team or "")):
                lots[index] = replace(lot, rtm_team=code, inferred=(*lot.inferred, "rtm_team"))
    return replace(auction, lots=tuple(lots))


def _released(row: Row, player: Player, listed: Sequence[Lot]) -> Lot:
    """A squad player marked `released` goes on the list, at the lowest base price of his kind if he has none."""
    alike = [lot for lot in listed if lot.player.capped == player.capped] or listed
    base = row["base_price_lakh"] or min(lot.base_price_lakh for lot in alike)
    guessed = () if row["base_price_lakh"] else ("base_price_lakh",)
    fee = row["charge_lakh"] or row["price_lakh"] or 0
    return join_set(Lot(MISSING, MISSING, "", player, base, row["team"], inferred=guessed, last_fee_lakh=fee), listed)


def _release_chances(squads: Sequence[tuple[Row, Player]]) -> tuple[tuple[str, float], ...]:
    """The chances that still count. A guessed release is marked as inferred, so a user's change of `how` shows."""
    return tuple(
        (player.key, row["release_chance"])
        for row, player in squads
        if row.get("release_chance") is not None and (row["how"] == columns.RELEASED) == is_inferred(row, "how")
    )


def _listed_chances(rows: Sequence[Row], players: Sequence[Player], codes: Sequence[str]) -> list[tuple[str, float]]:
    """The chances of those on the list who may yet stay with their teams."""
    return [
        (player.key, row["release_chance"])
        for row, player in zip(rows, players, strict=False)
        if row.get("release_chance") is not None and row["previous_team"] in codes and row["last_fee_lakh"]
    ]


def read_folder(
    path: Path, known: Sequence[Auction] = (), find_ids: FindIds | None = None, *, settings: Settings | None = None
) -> Folder:
    """Read an auction as it stood before the first lot. One `UserError` lists every problem; results are not read.

    `known` auctions give players their keys, and with `find_ids` they and the matches fill in what rows leave
    blank. `settings` are given only when the shipped data is built.
    """
    problems, is_rebuild = Problems(), settings is not None
    with problems.at():
        settings = settings or read_settings(path)
    table = read_part(path, "lots", columns.LIST, problems, LOTS_UNUSED, MAX_PLAYERS)
    teams = read_part(path, "teams", columns.TEAMS, problems, most=MAX_TEAMS)
    squads = read_part(path, "squads", columns.SQUADS, problems, columns.UNUSED, MAX_PLAYERS)
    eligible = read_part(path, "rtm_eligible", columns.RTM_ELIGIBLE, problems, most=MAX_PLAYERS)
    if table:
        warn_of_strays(path)

    teams = [row for row in teams if row["team"]]
    codes = [row["team"] for row in teams]
    checks.check_unique(teams, "name", lambda row: normalised(row["team"]) or row["team"], problems)
    lots, retained = split_list(table, codes, problems, has_results=True) if isinstance(table, Table) else ([], [])
    resolve_previous_teams(lots, codes)
    for rows, column in ((squads, "team"), (eligible, "team"), (lots, "rtm_team")):
        resolve_teams(rows, column, codes, problems)
    in_squads = set(map(name_words, squads))
    retained = [row for row in retained if name_words(row) not in in_squads]
    for row in (row for row in retained if lots and codes and not row["team"]):
        what = f"{row['name']} is retained, but by none of the teams. Give his team, or move the row to squads.csv."
        problems.add(row.where, what, cause="retained by nobody", value=row["name"])
    if lots and not (lots := without_held(lots, squads)):
        problems.add(table_file(path, "lots"), "nobody is for sale, because every listed player is also in a squad.")
    checks.check_players(lots, [*squads, *retained], problems)
    checks.warn_of_base_prices(lots)
    checks.warn_of_purses(teams)
    if settings and isinstance(table, Table):
        warn_of_other_year(table_file(path, "lots"), table, settings.season)
        for rows in ([*lots, *retained], squads):
            checks.check_traits(rows, settings, problems)
    if not (lots and teams):
        problems.stop_if_any()

    if problems.found:
        # A refused base price reads as blank, and must not be reported as guessed.
        for row in lots:
            row["base_price_lakh"] = row["base_price_lakh"] or LEAST_LAKH
    # With a bad auction.toml the tables are still checked, under rules that forbid nothing.
    settings = settings or Settings(date.max, 0, Rules(0, MAX_PLAYERS, MAX_PLAYERS, purse_limit_lakh=10**9))
    known = [auction for auction in known if auction.rules.gender == settings.rules.gender]
    squads = [row for row in (*squads, *retained) if row["team"]]
    players = read_players([*lots, *squads], settings, known, None if problems.found else find_ids, by_id=is_rebuild)
    purse = max(row["purse_lakh"] or 0 for row in teams) or settings.rules.purse_limit_lakh or 0
    # A guess above the lowest price could be more than a player was sold for.
    has_prices = isinstance(table, Table) and "paid_lakh" in table.headings
    listed = listed_lots(lots, players, settings, known, purse, lowest=has_prices)
    squad_rows = list(zip(squads, players[len(lots) :], strict=True))
    kept = [(row, player) for row, player in squad_rows if row["how"] != columns.RELEASED]
    if released := [_released(row, player, listed) for row, player in squad_rows if row["how"] == columns.RELEASED]:
        listed = fill_sets([*listed, *released])
    rules = rules_with_implied_limit(settings, teams, [row for row, _ in kept])
    earlier = [auction.held for auction in known if auction.season == settings.season - 1]
    built_teams, held = teams_and_held(rules, teams, kept, earlier[-1] if earlier else (), problems)
    auction = Auction(path.resolve().name, settings.date, settings.season, rules, built_teams, listed, held)
    auction = replace(auction, release_chances=(*_listed_chances(lots, players, codes), *_release_chances(squad_rows)))
    if settings.infer_called_in_full:
        auction = replace(auction, rules=replace(rules, called_in_full=likely_called_in_full(auction)))
    auction = _with_rtm_teams(auction, eligible, problems)
    auction = _with_overseas_limit_raised(auction, kept, path)
    checks.check_teams(auction, teams, problems)
    problems.stop_if_any()
    checks.warn_of_fees(auction, squads)
    checks.warn_of_short_list(auction, path)
    return Folder(path, settings, auction, {p.key: row for p, row in zip(players, [*lots, *squads], strict=True)})
