"""The league's list as published, laid over a coming auction."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from simulator.league.auction import Auction
from simulator.league.errors import UserError
from simulator.records.coming.draft import Draft
from simulator.records.files.problems import Problems
from simulator.records.files.tables import read_table
from simulator.records.folders import columns
from simulator.records.folders.checks import check_players
from simulator.records.folders.entries import read_players
from simulator.records.folders.folder import LOTS_UNUSED, MAX_PLAYERS, lot_of, resolve_teams
from simulator.records.folders.sets import fill_sets
from simulator.records.folders.settings import Settings
from simulator.records.links.linked import find_links, with_ids


def read_list(path: Path, settings: Settings, codes: Sequence[str], known: Sequence[Auction]) -> Auction:
    """An auction of these lots alone, with their keys and the ids that are sure."""
    problems = Problems()
    rows = read_table(path, columns.LOTS, ignore=LOTS_UNUSED, max_rows=MAX_PLAYERS, problems=problems)
    check_players(rows, (), problems)
    resolve_teams(rows, "rtm_team", codes, problems)
    problems.stop_if_any()
    if not rows:
        raise UserError(f"{path}: has no rows.")
    known = [auction for auction in known if auction.rules.gender == settings.rules.gender]
    players = read_players(rows, settings, known, problems)
    lots = fill_sets([lot_of(row, player) for row, player in zip(rows, players, strict=True)])
    listed = Auction(path.stem, settings.date, settings.season, settings.rules, (), lots)
    wanted = {player.key for row, player in zip(rows, players, strict=True) if row["cricsheet_id"] is None}
    return with_ids(listed, find_links(listed, wanted, known).ids)


def with_list(draft: Draft, listed: Auction) -> Draft:
    """The list decides who is in the auction, so a listed player leaves his squad."""
    by_key = {held.player.key: held for held in draft.held}
    by_id = {held.player.cricsheet_id: held for held in draft.held if held.player.cricsheet_id}
    ids = {player.cricsheet_id for player in listed.players}
    lots = []
    for lot in listed.lots:
        if old := by_id.get(lot.player.cricsheet_id or "") or by_key.get(lot.player.key):
            by_key.pop(old.player.key, None)
            own = lot.player.cricsheet_id or (None if old.player.cricsheet_id in ids else old.player.cricsheet_id)
            lot = replace(
                lot, player=replace(lot.player, cricsheet_id=own), previous_team=lot.previous_team or old.team
            )
        lots.append(lot)
    return replace(draft, lots=tuple(lots), held=tuple(by_key.values()))
