"""Reads the league's published list, and merges it into the draft of a coming auction."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from simulator.league.auction import Auction, Held
from simulator.league.errors import UserError
from simulator.league.players import Player
from simulator.records.files.problems import Problems, some_of, warn
from simulator.records.files.tables import read_table
from simulator.records.folders import columns
from simulator.records.folders.checks import check_players, check_traits, warn_of_base_prices
from simulator.records.folders.folder import LOTS_UNUSED, MAX_PLAYERS, listed_lots, resolve_teams
from simulator.records.folders.list_rows import resolve_previous_teams, split_list, warn_of_other_year
from simulator.records.folders.players import read_players
from simulator.records.folders.settings import Settings
from simulator.records.links.linked import as_given, find_links, sure_ids, with_ids
from simulator.records.next_auction.draft import Draft


def read_list(path: Path, settings: Settings, codes: Sequence[str], known: Sequence[Auction]) -> Auction:
    """An auction of this list alone, with its players' keys and the Cricsheet ids that are certain.

    Its `held` are those whom the list shows as retained, with a team of "" or a fee of 0 where it gives none.
    """
    problems = Problems()
    table = read_table(path, columns.LIST, ignore=LOTS_UNUSED, max_rows=MAX_PLAYERS, problems=problems)
    listed, retained = split_list(table, codes, problems, has_results=False)
    rows = [*listed, *retained]
    check_players(listed, retained, problems)
    check_traits(rows, settings, problems)
    resolve_teams(listed, "rtm_team", codes, problems)
    problems.stop_if_any()
    if not rows:
        raise UserError(f"{path}: has no rows.")
    resolve_previous_teams(listed, codes)
    warn_of_other_year(path, table, settings.season)
    warn_of_base_prices(listed)
    known = [auction for auction in known if auction.rules.gender == settings.rules.gender]
    players = read_players(rows, settings, known, partial(sure_ids, known=known))
    lots = listed_lots(listed, players, settings, known, settings.rules.purse_limit_lakh or 0)
    held = tuple(
        Held(row["team"] or "", player, row["price_lakh"] or 0, row["price_lakh"] or 0, row["how"])
        for row, player in zip(retained, players[len(listed) :], strict=True)
    )
    auction = Auction(path.stem, settings.date, settings.season, settings.rules, (), lots, held)
    by_key = [(player.key, row) for player, row in zip(players, rows, strict=True)]
    wanted = {key for key, row in by_key if row["cricsheet_id"] is None}
    return with_ids(auction, find_links(as_given(auction, by_key), wanted, known).ids)


def gives_squads(listed: Auction, codes: Sequence[str]) -> bool:
    """Whether the list gives the complete squads, as it is taken to if it shows retained players for every team."""
    return set(codes) <= listed.held_by.keys()


def with_list(draft: Draft, listed: Auction) -> Draft:
    """The draft with this list. A listed player leaves his squad, and one shown as retained is put in his."""
    by_key = {held.player.key: held for held in draft.held}
    by_id = {held.player.cricsheet_id: held for held in draft.held if held.player.cricsheet_id}
    ids = {player.cricsheet_id for player in listed.players}

    def pop_contract(player: Player) -> tuple[Player, Held | None]:
        old = by_id.get(player.cricsheet_id or "") or by_key.get(player.key)
        if old is None:
            return player, None
        by_key.pop(old.player.key, None)
        own = player.cricsheet_id or (None if old.player.cricsheet_id in ids else old.player.cricsheet_id)
        return replace(player, cricsheet_id=own), old

    lots, retained = [], []
    for lot in listed.lots:
        player, old = pop_contract(lot.player)
        if old:
            lot = replace(lot, previous_team=lot.previous_team or old.team, last_fee_lakh=old.charge_lakh)
        lots.append(replace(lot, player=player))
    for held in listed.held:
        player, old = pop_contract(held.player)
        if old and not held.fee_lakh:
            held = replace(held, fee_lakh=old.fee_lakh, charge_lakh=old.charge_lakh)
        retained.append(replace(held, player=player, team=held.team or (old.team if old else "")))
    if teamless := [held.player.name for held in retained if not held.team]:
        warn(f"The list gives no team for {some_of(teamless, 5)}, whom it shows as retained. Add them to squads.csv.")
    complete = gives_squads(listed, draft.codes)
    squads = [*(held for held in retained if held.team), *(() if complete else by_key.values())]
    squads.sort(key=lambda held: (draft.codes.index(held.team), -held.charge_lakh))
    other_charges = {} if complete and draft.settings.rules.mega else draft.other_charges
    return replace(draft, lots=tuple(lots), held=tuple(squads), other_charges=other_charges)
