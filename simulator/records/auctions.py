"""Opening an auction, by shipped year or by folder."""

import warnings
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from simulator.league.auction import Auction
from simulator.league.leagues import IPL, LEAGUES, League
from simulator.league.money import RUPEES, adopt, counted_in
from simulator.league.results import Results
from simulator.records.biographies import with_biography
from simulator.records.cache import READING_CODE, cached
from simulator.records.files.problems import ReadingNote
from simulator.records.folders.folder import Folder, read_folder
from simulator.records.folders.results import read_results
from simulator.records.folders.settings import completed_names, locate, money_of
from simulator.records.links.linked import open_linked, sure_ids
from simulator.records.names.aliases import EARLY_SALES
from simulator.records.shipped import SHIPPED, shipped_names

if TYPE_CHECKING:
    import pandas as pd

__all__ = ["completed_names", "early_sales", "open_auction", "open_folder", "open_results", "shipped_names"]


@cache
def early_sales() -> "pd.DataFrame":
    """The sales of 2008-2017, which have no lists. Prices are in `currency`: "USD", or "lakh" from 2014."""
    import pandas as pd

    return pd.read_csv(EARLY_SALES, dtype={"cricsheet_id": str})


@cache
def _shipped(name: str) -> Folder:
    with warnings.catch_warnings(action="ignore", category=ReadingNote), counted_in(RUPEES):
        return read_folder(SHIPPED / name)


@cache
def _as_listed(name: str) -> Auction:
    """Kept on disk, like the results, since opening any folder or fitting any model reads every shipped auction."""
    return cached(("shipped auction", name), lambda: _shipped(name).auction, READING_CODE)


@cache
def _shipped_auction(name: str) -> Auction:
    return _as_listed(name).with_players(with_biography)


@cache
def _shipped_results(name: str) -> Results | None:
    return cached(("shipped results", name), lambda: read_results(_shipped(name)), READING_CODE)


def shipped_auctions(league: League = IPL) -> list[Auction]:
    return [_as_listed(name) for name in shipped_names(league)]


def _users_folder(path: Path) -> Folder:
    known = [auction for league in LEAGUES.values() for auction in shipped_auctions(league)]
    adopt(money := money_of(path))
    with counted_in(money):
        return read_folder(path, known, lambda auction, wanted: sure_ids(auction, wanted, known, path))


def open_folder(name_or_folder: str | Path) -> Folder:
    """An auction's folder as it is written, before any player is linked to his matches or his biography."""
    path = locate(name_or_folder)
    return _shipped(path.name) if path.parent == SHIPPED else _users_folder(path)


def open_auction(name_or_folder: str | Path | Auction) -> Auction:
    """An auction as it stood before the first lot, without its results."""
    if isinstance(name_or_folder, Auction):
        if name_or_folder.money != RUPEES:
            adopt(name_or_folder.money)
        return name_or_folder
    if (path := locate(name_or_folder)).parent == SHIPPED:
        return _shipped_auction(path.name)
    folder = _users_folder(path)
    return open_linked(folder, shipped_auctions(folder.auction.league)).with_players(with_biography)


def open_results(name_or_folder: str | Path) -> Results | None:
    """The recorded results; None for an auction that is still to come."""
    path = locate(name_or_folder)
    return _shipped_results(path.name) if path.parent == SHIPPED else read_results(_users_folder(path))
