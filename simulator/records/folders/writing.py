"""Writing an auction as the tables of a folder."""

from collections.abc import Collection, Mapping
from pathlib import Path

from simulator.league.auction import Auction, Held, Lot
from simulator.league.players import Player
from simulator.league.results import LastBid, Results
from simulator.records.files.spreadsheets import write_table
from simulator.records.folders.folder import RESULT_MARK
from simulator.records.folders.layout import FILE
from simulator.records.folders.players import player_cells
from simulator.records.folders.settings import Settings, settings_text

Cells = dict[str, object]


def lot_cells(lot: Lot) -> Cells:
    return {
        "list_no": lot.list_no,
        "set_no": lot.set_no,
        "set_code": lot.set_code,
        "name": lot.player.name,
        "base_price_lakh": lot.base_price_lakh,
        **player_cells(lot.player),
        "previous_team": lot.previous_team,
        "rtm_team": lot.rtm_team,
        "inferred": " ".join(lot.inferred),
    }


def coming_lot_cells(lot: Lot) -> Cells:
    """With last season's fee, which the shipped auctions may not know."""
    return lot_cells(lot) | {"last_fee_lakh": lot.last_fee_lakh or None}


def held_cells(held: Held) -> Cells:
    money = {"price_lakh": held.fee_lakh, "charge_lakh": held.charge_lakh}
    return {"team": held.team, "name": held.player.name, **money, **player_cells(held.player), "how": held.how}


def write_record(path: Path, auction: Auction, results: Results, placed: Collection[str]) -> None:
    """Writes a past auction's tables, with keys and order spelt out so that reading them infers nothing.

    `placed` has the keys of the lots whose place in the order was inferred.
    """
    sale_of = {sale.player: sale for sale in results.sales}
    order_of = {key: number for number, key in enumerate(results.order, 1)}
    lots: list[Mapping[str, object]] = []
    for lot in auction.lots:
        key, cells = lot.player.key, lot_cells(lot)
        sale = sale_of.get(key)
        if key in placed:
            cells["inferred"] = " ".join((*lot.inferred, RESULT_MARK))
        cells |= {"key": key, "status": "sold" if sale else "unsold" if key in order_of else None}
        cells |= {"team": sale and sale.team, "price_lakh": sale and sale.price_lakh, "rtm": sale and sale.rtm}
        lots.append(cells | {"sale_order": order_of.get(key)})
    write_table(path / "lots.csv", lots)
    _write_teams(path, auction)
    if results.bids:
        write_table(path / "bids.csv", [_bid_cells(auction, bid) for bid in results.bids])


def _bid_cells(auction: Auction, bid: LastBid) -> Cells:
    lot = auction.lot(bid.player)
    return {
        "list_no": lot.list_no,
        "name": lot.player.name,
        "team": bid.team,
        "last_bid_lakh": bid.lakh,
        "won": bid.won,
    }


def write_auction(path: Path, auction: Auction) -> None:
    """Writes an auction without results, with keys, charges, purses and cards spelt out so that it reads back."""
    settings = Settings(auction.date, auction.season, auction.rules)
    path.mkdir(parents=True, exist_ok=True)
    (path / FILE).write_text(settings_text(settings, {}), encoding="utf-8")
    write_tables(path, auction)


def write_tables(path: Path, auction: Auction) -> None:
    """Writes the list, teams and squads of an auction without results."""
    write_table(path / "lots.csv", [coming_lot_cells(lot) | _key_cells(auction, lot.player) for lot in auction.lots])
    _write_teams(path, auction)


def _key_cells(auction: Auction, player: Player) -> Cells:
    """His key and, if any release in the auction is a guess, the chance of his own."""
    chances = dict(auction.release_chances)
    return {"key": player.key, **({"release_chance": chances.get(player.key)} if chances else {})}


def _write_teams(path: Path, auction: Auction) -> None:
    teams = [{"team": team.code, "purse_lakh": team.purse_lakh, "rtm_cards": team.rtm_cards} for team in auction.teams]
    write_table(path / "teams.csv", teams)
    if auction.held:
        write_table(path / "squads.csv", [held_cells(held) | _key_cells(auction, held.player) for held in auction.held])
