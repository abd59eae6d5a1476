"""Rebuilds the shipped data: `python -m scenarios.rebuild SOURCE_DATA_DIR`."""

import json
import shutil
from pathlib import Path

import typer

from simulator.league.auction import Auction
from simulator.league.errors import UserError
from simulator.records.folders.folder import read_folder
from simulator.records.folders.results import read_results
from simulator.records.folders.settings import SHIPPED, read_settings, shipped_names
from simulator.records.folders.writing import write_record
from simulator.records.links.linking import WEIGHTS_FILE, fit_weights
from simulator.records.matches.shipped import rebuild_matches
from simulator.records.names.aliases import EARLY_SALES


def rebuild_auctions(source: Path, target: Path = SHIPPED) -> list[Auction]:
    """Writes each auction's tables. Its `auction.toml` is not generated, and is read from the shipped folder."""
    built: list[Auction] = []
    for name in shipped_names():
        folder = read_folder(source / "tidy" / name, built, settings=read_settings(SHIPPED / name))
        results = read_results(folder)
        if results is None:
            raise UserError(f"{folder.path}: has no results.")
        (target / name).mkdir(parents=True, exist_ok=True)
        write_record(target / name, folder.auction, results)
        built.append(folder.auction)
    shutil.copyfile(source / "sales_2008_2017.csv", target / EARLY_SALES.name)
    return built


def main(source: Path) -> None:
    """SOURCE holds auctions/ (the tidy tables) and cricsheet/ (the zips and the register)."""
    matches = rebuild_matches(source / "cricsheet")
    auctions = rebuild_auctions(source / "auctions")
    WEIGHTS_FILE.write_text(json.dumps(fit_weights(auctions), indent=1) + "\n", encoding="utf-8")
    typer.echo(f"Rebuilt {len(shipped_names())} auctions and the totals of {matches:,} matches.")


if __name__ == "__main__":
    typer.run(main)
