"""Builds a shipped auction of which only the eve is known: its squads, its purses and the top of its list."""

import warnings
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import pandas as pd

from simulator.league.auction import GUESSED, Auction, Held, Lot
from simulator.league.players import Player
from simulator.league.results import Results
from simulator.league.retention import squads_after
from simulator.records.biographies import with_biography
from simulator.records.files.problems import InputWarning
from simulator.records.folders.folder import read_folder
from simulator.records.folders.sets import MISSING
from simulator.records.folders.settings import Settings
from simulator.records.names.identity import latest_entry
from simulator.records.names.spelling import similarity
from simulator.records.next_auction.caps import with_new_caps
from simulator.records.next_auction.draft import in_guessed_sets, passed_over
from simulator.records.past import before

# An uncapped player of this age who has no team is taken to have retired.
_OLDEST = 36


def build_eve(source: Path, settings: Settings, earlier: Sequence[Auction], results: Sequence[Results]) -> Auction:
    """The auction in `source`, whose list has only those who registered at a capped player's base price.

    The rest of the list is guessed: the uncapped players who were released, and those whom the last auction did not
    sell. Sets are dealt by base price and then by last season's fee, so no model has a part in them.
    """
    # The source has tables of releases and trades, which the folder reader would warn of.
    with warnings.catch_warnings(action="ignore", category=InputWarning):
        known, last = read_folder(source, earlier, settings=settings).auction, earlier[-1]
    contracts = {held.player.key: held for held in squads_after(last, results[-1])}
    known = _with_caps(_with_respelt_joined(known, list(contracts.values()), earlier), earlier)
    released = pd.read_csv(source / "released.csv")
    teams = {
        player.key: team
        for name, team in zip(released["name"], released["team"], strict=True)
        if (player := latest_entry(name, earlier))
    }
    teams |= {key: held.team for key, held in contracts.items()}
    entries = {player.key: player for auction in earlier for player in auction.players}
    others = [entries[key] for key in dict.fromkeys([*teams, *last.index_of]) if key not in known.index_of]
    lowest_known = min(lot.base_price_lakh for lot in known.lots)
    base = {lot.player.key: lot.base_price_lakh for lot in last.lots if lot.base_price_lakh < lowest_known}
    guessed = [
        Lot(MISSING, MISSING, "", player, base.get(player.key, last.lowest_base), teams.get(player.key))
        for player in with_new_caps(others, last, settings.date)
        if not player.capped and (with_biography(player).age(settings.date) or 0) < _OLDEST
    ]

    def rank(lot: Lot) -> tuple[int, int]:
        contract = contracts.get(lot.player.key)
        return -lot.base_price_lakh, -(contract.charge_lakh if contract else int(lot.previous_team is not None))

    lots = [replace(lot, inferred=()) for lot in known.lots]
    lots += [replace(lot, inferred=(GUESSED, "base_price_lakh")) for lot in guessed]
    unwanted = passed_over(zip(earlier, results, strict=True))
    # The first sets of real lists hold few who have no team and ask for less than the highest base price.
    unwanted |= {lot.player.key for lot in known.lots if lot.base_price_lakh < known.base_prices.max()}
    dealt = in_guessed_sets(sorted(lots, key=rank), unwanted=unwanted)
    return replace(known, lots=tuple(_as_known(lot) if lot.player.key in known.index_of else lot for lot in dealt))


def _as_known(lot: Lot) -> Lot:
    return replace(lot, inferred=tuple(mark for mark in lot.inferred if mark != GUESSED))


def _with_respelt_joined(auction: Auction, contracts: Sequence[Held], earlier: Sequence[Auction]) -> Auction:
    """A held player with no id and an unknown name is the nearest in spelling of those whom his team has lost."""
    listed_before = {key for old in earlier for key in old.index_of}

    def joined(held: Held) -> Held:
        if held.player.cricsheet_id or held.player.key in listed_before:
            return held
        lost = [old.player for old in contracts if old.team == held.team and old.player.key not in auction.index_of]
        return replace(held, player=max(lost, key=lambda player: similarity(held.player.name, player.name)))

    return replace(auction, held=tuple(map(joined, auction.held)))


def _with_caps(auction: Auction, earlier: Sequence[Auction]) -> Auction:
    """The source does not say who is capped: he is if an earlier list says so, or he has played for a leading side."""
    rows = before(auction.date, auction.rules.gender).internationals
    countries = {player.country for player in earlier[-1].players if player.capped}
    internationals = set(rows["player"][rows["team"].isin(countries)])
    listed_before = {key for old in earlier for key in old.index_of}
    updated = dict(zip(auction.players, with_new_caps(auction.players, earlier[-1], auction.date), strict=True))

    def capped(player: Player) -> Player:
        is_new = player.key not in listed_before
        return replace(player, capped=player.cricsheet_id in internationals) if is_new else updated[player]

    return auction.with_players(capped)
