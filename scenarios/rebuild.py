"""Rebuilds the shipped data: `python -m scenarios.rebuild SOURCE_DATA_DIR`."""

import json
from pathlib import Path

import typer

from scenarios.source_data import rebuild_auctions
from simulator.records.folders.settings import completed_names, every_shipped_name
from simulator.records.links.linking import WEIGHTS_FILE, fit_weights
from simulator.records.matches.shipped import rebuild_matches


def main(source: Path) -> None:
    """SOURCE holds auctions/ and auctions-more/ (the source tables), and cricsheet/ and cricsheet-more/ (zips)."""
    matches = rebuild_matches([source / "cricsheet", source / "cricsheet-more"])
    auctions = [auction for auction in rebuild_auctions(source) if auction.name in completed_names()]
    WEIGHTS_FILE.write_text(json.dumps(fit_weights(auctions), indent=1) + "\n", encoding="utf-8")
    typer.echo(f"Rebuilt {len(every_shipped_name())} auctions and the totals of {matches:,} matches.")


if __name__ == "__main__":
    typer.run(main)
