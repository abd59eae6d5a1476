"""A what-if's auction as a folder, so that every other command can start from a decision once it is made."""

from pathlib import Path

from simulator.league.auction import Auction
from simulator.league.errors import UserError
from simulator.records.files.tables import write_table
from simulator.records.folders.settings import FILE, Settings, settings_text
from simulator.records.folders.writing import held_cells, lot_cells


def check_folder(folder: Path) -> None:
    if folder.exists() and not (folder.is_dir() and not any(folder.iterdir())):
        raise UserError(f"{folder}: is already there, and is not overwritten. Give a new name.")


def save_auction(auction: Auction, folder: Path) -> None:
    """Keys, charges, purses and cards are spelt out, so that it reads back as it is."""
    settings = Settings(auction.date, auction.season, auction.rules)
    teams = [{"team": team.code, "purse_lakh": team.purse_lakh, "rtm_cards": team.rtm_cards} for team in auction.teams]
    try:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / FILE).write_text(settings_text(settings, {}), encoding="utf-8")
        write_table(folder / "teams.csv", teams)
        write_table(folder / "lots.csv", [lot_cells(lot) | {"key": lot.player.key} for lot in auction.lots])
        if auction.held:
            write_table(folder / "squads.csv", [held_cells(held) | {"key": held.player.key} for held in auction.held])
    except OSError as error:
        raise UserError(f"{folder}: cannot be written: {error.strerror}.") from None
