"""Who takes part in a contest, and where, as a user gives it."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from scenarios.history.record import Record
from scenarios.history.takeover import RECORDED
from scenarios.studies.contest.arena import HISTORY, Arena
from scenarios.studies.contest.bouts import Entry
from scenarios.studies.opening import board_notes, board_provenance, several
from simulator.engine.batches import Effort
from simulator.league.auction import Auction
from simulator.league.errors import UserError
from simulator.league.teams import find_team
from simulator.records.auctions import open_auction
from strategies.catalogue import label, settings_of, strategy_from, with_settings
from strategies.strategy import Strategy

Given = str | Path | Auction
# A switch that changes how a limit is worked out, not what goes into it.
_NO_INGREDIENT = "exact"


def distinct(auctions: Given | Sequence[Given]) -> list[Given]:
    """Each auction once, since one given twice would pass for a second season."""
    given = several(auctions)
    if not given:
        raise UserError("Name at least one auction, such as 2024.")
    return list({open_auction(auction): auction for auction in given}.values())


def entries_of(strategies: Sequence[str | Strategy]) -> list[Entry]:
    """Each once, under a name of its own: a file goes by its path."""
    entries: dict[str, Entry] = {}
    for given in several(strategies):
        strategy = None if str(given).strip().lower() == RECORDED else strategy_from(given)
        name = label(strategy, given) if strategy else RECORDED
        if name in entries and not isinstance(given, str) and entries[name].strategy != strategy:
            name = f"{name} ({len(entries) + 1})"
        entries[name] = Entry(name, strategy)
    return list(entries.values())


def without_each(entry: Entry) -> dict[str, Entry]:
    """By ingredient: the entry with that one switched off."""
    if not (strategy := entry.strategy):
        return {}
    on = [key for key in settings_of(strategy) if getattr(strategy, key) is True and key != _NO_INGREDIENT]
    return {key: replace(entry, strategy=with_settings(strategy, {key: False})) for key in on}


def seats_in(arenas: Sequence[Arena], teams: Sequence[str]) -> list[list[int]]:
    """For each arena, the seats of `teams`, or all."""
    return [
        sorted({auction.codes.index(find_team(auction, team)) for team in several(teams)} or range(len(auction.teams)))
        for auction in (arena.auction for arena in arenas)
    ]


def field_of(arenas: Sequence[Arena]) -> str:
    fields = (HISTORY if isinstance(arena.field, Record) else label(arena.field) for arena in arenas)
    return " or ".join(dict.fromkeys(fields))


def latest_notes(arenas: Sequence[Arena]) -> list[str]:
    return board_notes(max(arenas, key=lambda arena: arena.auction.date).briefing.board)


def provenance_of(arenas: Sequence[Arena], teams: Sequence[str], effort: Effort) -> dict[str, str | int]:
    latest = max(arenas, key=lambda arena: arena.auction.date)
    return {
        **board_provenance(latest.briefing.board),
        "auction": ", ".join(arena.auction.name for arena in arenas),
        "against": field_of(arenas),
        "seats": ", ".join(several(teams)) or "all",
        "runs": effort.runs,
        "seed": effort.seed,
    }
