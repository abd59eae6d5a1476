"""Saves a what-if's changed auction as a folder, which every other command can then open."""

from pathlib import Path

from simulator.league.auction import Auction
from simulator.league.errors import UserError
from simulator.records.files.problems import writing_to
from simulator.records.folders.writing import write_auction


def check_folder(folder: Path) -> None:
    """Refuses a folder that already holds something."""
    empty = folder.is_dir() and not any(folder.iterdir())
    if folder.exists() and not empty:
        raise UserError(f"{folder}: is already there, and is not overwritten. Give a new name.")


def save_auction(auction: Auction, folder: Path) -> None:
    with writing_to(folder):
        folder.mkdir(parents=True, exist_ok=True)
        write_auction(folder, auction)
