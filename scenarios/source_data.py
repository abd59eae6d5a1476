"""Turning the source tables of the auctions into the shipped ones. `scenarios.rebuild` is the command."""

import shutil
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from scenarios.source_eve import build_eve
from simulator.league.auction import Auction, Lot
from simulator.league.errors import UserError
from simulator.league.leagues import IPL, LEAGUES, WPL, League
from simulator.league.names import normalised
from simulator.league.players import Player, Role
from simulator.league.results import Results
from simulator.league.rules import Rules
from simulator.records.absences import ABSENCES
from simulator.records.biographies import BIOGRAPHIES
from simulator.records.files.spreadsheets import write_table
from simulator.records.files.tables import read_table
from simulator.records.folders import columns
from simulator.records.folders.folder import RESULT_MARK, read_folder
from simulator.records.folders.players import player_cells
from simulator.records.folders.results import read_results
from simulator.records.folders.settings import read_settings
from simulator.records.folders.writing import write_record, write_tables
from simulator.records.links.linking import link
from simulator.records.names.aliases import EARLY_SALES
from simulator.records.shipped import SHIPPED, shipped_names

# Base prices that the source has wrong: lakh by season and Cricsheet id. The first is the leg-spinner Amit Mishra.
_EARLY_BASE_PRICES = {("2015", "6b19d823"): "100"}
# The roles and styles of the WPL's players, which are model-labelled.
_WPL_ROLES = Path(__file__).with_name("wpl_roles.csv")
# In the WPL, capped players register at 30, 40 or 50 lakh, and uncapped ones at 10 or 20.
_WPL_CAPPED_BASE_LAKH = 30


def rebuild_auctions(source: Path, target: Path = SHIPPED) -> list[Auction]:
    """Writes every table of `target`, and returns the IPL's auctions. Each `auction.toml` is read, not generated."""
    more = source / "auctions-more"
    built = {league: _rebuild_league(league, source, target) for league in LEAGUES.values()}
    _write_early_sales(source / "auctions" / "sales_2008_2017.csv", target / EARLY_SALES.name)
    _write_biographies(more / BIOGRAPHIES.name, target / BIOGRAPHIES.name, built[IPL])
    _write_absences(more / ABSENCES.name, target / ABSENCES.name, built[IPL])
    return built[IPL]


def _rebuild_league(league: League, source: Path, target: Path) -> list[Auction]:
    built: list[Auction] = []
    recorded: list[Results] = []
    for name in shipped_names(league):
        (target / name).mkdir(parents=True, exist_ok=True)
        if recorded and (eve := source / "auctions-more" / f"ipl-{name}").exists():
            built.append(build_eve(eve, read_settings(SHIPPED / name), built, recorded))
            write_tables(target / name, built[-1])
            continue
        with TemporaryDirectory() as scratch:
            path = copy_source_tables(source, name, Path(scratch) / name)
            folder = read_folder(path, built, settings=read_settings(SHIPPED / name))
            results = read_results(folder)
        if results is None:
            raise UserError(f"The source tables of {name} have no results.")
        placed = [key for key, row in folder.rows.items() if RESULT_MARK in (row["inferred"] or "")]
        write_record(target / name, folder.auction, results, results.order if results.order_inferred else placed)
        built.append(folder.auction)
        recorded.append(results)
    return built


def _read(path: Path) -> pd.DataFrame:
    return pd.read_csv(path, dtype=str, keep_default_na=False)


def copy_source_tables(source: Path, name: str, folder: Path) -> Path:
    """Copies an auction's source tables to `folder`, with what `order/` knows of who was called, and when."""
    folder.mkdir()
    if name in shipped_names(WPL):
        return _copy_with_roles(source / "auctions-more" / name, folder, read_settings(SHIPPED / name).rules)
    for path in (source / "auctions" / "tidy" / name).glob("*.csv"):
        shutil.copyfile(path, folder / path.name)
    lots, order = _read(folder / "lots.csv"), source / "auctions-more" / "order"
    if (called := order / f"called_unsold_{name}.csv").exists():
        uncalled = (lots["status"] == "unsold") & ~lots["list_no"].isin(_read(called)["list_no"])
        lots.loc[uncalled, "status"] = "not_called"
    if (calls := order / f"calls_{name}.csv").exists():
        lots = _with_sale_order(lots, list(_read(calls)["list_no"].drop_duplicates(keep="last")))
    lots.to_csv(folder / "lots.csv", index=False)
    return folder


def _copy_with_roles(source: Path, folder: Path, rules: Rules) -> Path:
    """Copies a WPL auction's tables, which give no roles, styles or caps. The last follow from the players' prices."""
    shutil.copyfile(source / "teams.csv", folder / "teams.csv")
    for path in (source / "lots.csv", source / "squads.csv"):
        if path.exists():
            table = _read(path).merge(_read(_WPL_ROLES), on="name", how="left")
            if "base_price_lakh" in table:
                capped = table["base_price_lakh"].astype(int) >= _WPL_CAPPED_BASE_LAKH
            else:
                capped = table["price_lakh"].astype(int) > rules.uncapped_slab_lakh
            inferred = table["role"].isna().map({True: "capped role", False: "capped"})
            table.assign(capped=capped.astype(int), inferred=inferred).to_csv(folder / path.name, index=False)
    return folder


def _with_sale_order(lots: pd.DataFrame, last_calls: Sequence[str]) -> pd.DataFrame:
    """`last_calls` are list numbers. An unsold lot that is not among them goes before the first call of a later set."""
    set_of = dict(zip(lots["list_no"], pd.to_numeric(lots["set_no"]).fillna(float("inf")), strict=True))
    missing = (lots["status"] == "unsold") & ~lots["list_no"].isin(last_calls)
    order = list(last_calls)
    for number in lots["list_no"][missing]:
        later = (index for index, other in enumerate(order) if set_of[other] > set_of[number])
        order.insert(next(later, len(order)), number)
    position = {number: str(index) for index, number in enumerate(order, 1)}
    return lots.assign(sale_order=lots["list_no"].map(position), inferred=missing.map({True: RESULT_MARK, False: ""}))


def _write_early_sales(source: Path, target: Path) -> None:
    sales = _read(source)
    for (season, cricsheet_id), lakh in _EARLY_BASE_PRICES.items():
        sales.loc[(sales["season"] == season) & (sales["cricsheet_id"] == cricsheet_id), "base_price"] = lakh
    sales.to_csv(target, index=False, lineterminator="\n")


def _write_biographies(source: Path, target: Path, auctions: Sequence[Auction]) -> None:
    """Writes the source in the words of the shipped lists, and adds those who were held before any list named them."""
    names = ("cricsheet_id", "name", "dob", "batting_style", "bowling_style")
    rows = read_table(source, [column for column in columns.LOTS if column.name in names], ignore=None)
    held = {entry.player.cricsheet_id for auction in auctions for entry in auction.held if not entry.player.born}
    held.discard(None)
    listed = {p.cricsheet_id: p for auction in auctions for p in auction.players if p.born and p.cricsheet_id in held}
    written = {}
    for row, credit in zip(rows, _read(source)["source"], strict=True):
        bowling, left_arm = row["bowling_style"] or (None, None)
        named = Player("", row["name"], Role.BATTER, cricsheet_id=row["cricsheet_id"], born=row["dob"])
        cells = player_cells(replace(named, left_handed=row["batting_style"], bowling=bowling, left_arm=left_arm))
        written[row["cricsheet_id"]] = cells | {"source": credit}
    for cricsheet_id, player in listed.items():
        given = {name: cell for name, cell in written.get(cricsheet_id, {}).items() if cell}
        credit = ";".join(filter(None, ["auction list", str(given.get("source", ""))]))
        written[cricsheet_id] = player_cells(player) | given | {"source": credit}
    write_table(target, list(written.values()), (*names, "source"))


def _write_absences(source: Path, target: Path, auctions: Sequence[Auction]) -> None:
    """Adds each replacement's id, and dates an absence that was known before the auction at that auction."""
    table = _read(source)
    table.insert(list(table).index("replacement") + 1, "replacement_id", "")
    for season, rows in table.groupby("season"):
        auction = next((auction for auction in auctions if str(auction.season) == season), None)
        if auction:
            table.loc[rows.index[rows["announced"] == "before"], ["date", "date_is"]] = [str(auction.date), "known_by"]
        signed = rows[rows["replacement"] != ""]
        table.loc[signed.index, "replacement_id"] = _replacement_ids(signed, int(str(season)), auctions)
    table.to_csv(target, index=False, lineterminator="\n")


def _replacement_ids(signed: pd.DataFrame, season: int, auctions: Sequence[Auction]) -> list[str]:
    """The id of whoever has that name in the nearest auction, or else the linking model's sure link."""
    nearest_last = sorted(auctions, key=lambda auction: -abs(auction.season - season))
    listed = {normalised(p.name): p.cricsheet_id for auction in nearest_last for p in auction.players if p.cricsheet_id}
    lots = tuple(
        Lot(0, 0, "", Player(name, name, Role.ALLROUNDER), 0, team, inferred=("role",))
        for name, team in zip(signed["replacement"], signed["team"], strict=True)
        if normalised(name) not in listed
    )
    after_season = Auction("", pd.Timestamp(season, 12, 31).date(), season + 1, nearest_last[-1].rules, (), lots)
    linked = link(after_season, {lot.player.key for lot in lots}, auctions).ids if lots else {}
    return [listed.get(normalised(name)) or linked.get(name) or "" for name in signed["replacement"]]
