"""The `auctions` study: a list of the shipped auctions, or a check of a user's folder."""

import os
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from textwrap import shorten

import pandas as pd

from scenarios.reports.findings import Findings, TableView
from simulator.league.auction import Auction
from simulator.league.money import crore
from simulator.league.results import Results
from simulator.records.auctions import open_folder, shipped_auctions
from simulator.records.files.problems import InputWarning, some_of, warn
from simulator.records.folders.folder import Folder
from simulator.records.folders.layout import table_file
from simulator.records.folders.results import read_results
from simulator.records.folders.settings import completed_names, every_shipped_name
from simulator.records.freshness import match_data_notes
from simulator.records.links import link_file
from simulator.records.links.linked import link_folder
from simulator.records.shipped import SHIPPED, shipped_names

_SHOWN = ("auction", "date", "kind", "teams", "listed", "sold", "purses_lakh", "spent_lakh", "right_to_match")
_NAMED, _WARNING_LENGTH = 20, 200


@contextmanager
def collecting_warnings() -> Iterator[Callable[[], list[str]]]:
    """Gives a function that lists the distinct `InputWarning`s so far. All are passed on when the block ends."""
    caught: list[warnings.WarningMessage] = []
    try:
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", InputWarning)
            yield lambda: list(dict.fromkeys(str(each.message) for each in caught if each.category is InputWarning))
    finally:
        for each in caught:
            warnings.warn_explicit(each.message, each.category, each.filename, each.lineno)


def _summary(folder: Folder, auction: Auction, results: Results | None) -> dict[str, object]:
    marks = {mark for row in folder.rows.values() for mark in (row["inferred"] or "").split()}
    inferred = sorted(
        {mark for lot in auction.lots for mark in lot.inferred} | (marks & {"role", "country", "overseas"})
    )
    if folder.settings.infer_called_in_full:
        inferred.append("called_in_full")
    if results and results.order_inferred:
        inferred.append("sale_order")
    return {
        "auction": auction.name,
        "date": auction.date.isoformat(),
        "kind": "mega" if auction.rules.mega else "mini",
        "teams": len(auction.teams),
        "listed": len(auction.lots),
        "held": len(auction.held),
        "sold": results and len(results.sales),
        "purses_lakh": auction.purses.sum(),
        "spent_lakh": results and sum(sale.price_lakh for sale in results.sales),
        "right_to_match": auction.rules.right_to_match,
        "called_in_full": auction.lots_called_in_full,
        "inferred": ", ".join(inferred),
    }


def _teams(auction: Auction) -> pd.DataFrame:
    size, overseas = auction.held_by, auction.overseas_held_by
    return pd.DataFrame(
        {
            "team": team.code,
            "purse_lakh": team.purse_lakh,
            "held": size[team.code],
            "overseas": overseas[team.code],
            "places": auction.rules.squad_max - size[team.code],
            "rtm_cards": team.rtm_cards,
        }
        for team in auction.teams
    )


def _verdict(folder: Path, messages: list[str]) -> str:
    """Lists the start of each warning. They are also given in full as notes, which a saved report does not have."""
    if not messages:
        return "No problems found."
    lines = [
        shorten(message.removeprefix(f"{folder}{os.sep}"), _WARNING_LENGTH, placeholder="…") for message in messages
    ]
    heading = f"Check these {len(lines)} warnings:" if len(lines) > 1 else "Check this warning:"
    return "\n  ".join([heading, *lines])


def check_folder(folder: Folder, warned: Callable[[], list[str]]) -> Findings:
    """Checks a folder's results and links, and sums it up. `warned` lists the warnings since it was opened."""
    results, auction, doubts = read_results(folder), folder.auction, tuple[link_file.DoubtfulLink, ...]()
    if folder.path.parent != SHIPPED:
        auction, doubts = link_folder(folder, shipped_auctions(auction.league))
    summary = _summary(folder, auction, results)
    unlinked = [player.name for player in auction.players if player.cricsheet_id is None]
    purses = crore(auction.purses.sum())
    listed = "1 player is" if len(auction.lots) == 1 else f"{len(auction.lots):,} players are"
    answer = [
        f"{listed} listed for {auction.date}, and {len(auction.teams)} teams hold "
        f"{len(auction.held):,} and have {purses} to spend. {_verdict(folder.path, warned())}",
        f"{len(unlinked):,} of {len(auction.players):,} players are not linked to a record in Cricsheet.",
    ]
    if doubts:
        path = table_file(folder.path, "links") or folder.path / link_file.FILE
        try:
            if path.name == link_file.FILE:
                link_file.write_doubts(folder.path, auction, doubts)
        except OSError as error:
            warn(f"{path}: cannot be written: {error.strerror}.")
        count = len({doubt.key for doubt in doubts})
        answer.append(f"{count} of them may have one: put yes or no under `same` in {path}.")
    if unlinked and folder.path.parent != SHIPPED:
        answer.append(
            f"These are valued as newcomers: {some_of(unlinked, _NAMED)}. If one is an established player, "
            "write the name in full."
        )
    notes = match_data_notes(auction.date, auction.rules.gender)
    if summary["inferred"]:
        notes.append(f"Inferred, for some lots or all: {summary['inferred']}.")
    tables = {"auctions": pd.DataFrame([summary]), "teams": _teams(auction)}
    tables["links"] = pd.DataFrame(link_file.doubt_rows(auction, doubts))
    return Findings(
        f"Auction {auction.name}",
        answer,
        tables,
        {"teams": TableView("Teams")},
        notes=notes,
        provenance={"auction": auction.name},
    )


def auctions(auction: str | Path | None = None) -> Findings:
    """The shipped auctions; or one auction, checked whole, with its doubtful links written to `links.csv`."""
    if auction is not None:
        with collecting_warnings() as warned:
            return check_folder(open_folder(auction), warned)
    folders = [open_folder(SHIPPED / name) for name in every_shipped_name()]
    table = pd.DataFrame(_summary(folder, folder.auction, read_results(folder)) for folder in folders)
    last = open_folder(SHIPPED / shipped_names()[-1]).auction
    answer = [
        f"{len(folders)} real auctions are on hand, each named for the season that it bought for.",
        *(
            f"{name} has real squads and purses, a partly guessed list and no results. To add them: "
            f"warroom results {name} FILE"
            for name in shipped_names()
            if name not in completed_names()
        ),
        f"For the next one: warroom new {last.season + 1} --from {last.name}",
    ]
    notes = match_data_notes(date.max)[:1]
    return Findings(
        "Auctions", answer, {"auctions": table}, {"auctions": TableView("Shipped auctions", _SHOWN)}, notes=notes
    )
