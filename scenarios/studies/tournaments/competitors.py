"""Who takes part in a contest, and where, as a user gives it."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from scenarios.history.record import AuctionRecord
from scenarios.history.takeover import RECORDED
from scenarios.studies.opening import board_notes, board_provenance, several
from scenarios.studies.tournaments.auction import HISTORY, TournamentAuction
from scenarios.studies.tournaments.schedule import Competitor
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


def competitors_of(strategies: Sequence[str | Strategy]) -> list[Competitor]:
    """Each once, under a name of its own: a file goes by its path."""
    entries: dict[str, Competitor] = {}
    for given in several(strategies):
        strategy = None if str(given).strip().lower() == RECORDED else strategy_from(given)
        name = label(strategy, given) if strategy else RECORDED
        if name in entries and not isinstance(given, str) and entries[name].strategy != strategy:
            name = f"{name} ({len(entries) + 1})"
        entries[name] = Competitor(name, strategy)
    return list(entries.values())


def without_each(entry: Competitor) -> dict[str, Competitor]:
    """By ingredient: the entry with that one switched off."""
    if not (strategy := entry.strategy):
        return {}
    on = [key for key in settings_of(strategy) if getattr(strategy, key) is True and key != _NO_INGREDIENT]
    return {key: replace(entry, strategy=with_settings(strategy, {key: False})) for key in on}


def seats_in(arenas: Sequence[TournamentAuction], teams: Sequence[str]) -> list[list[int]]:
    """For each arena, the seats of `teams`, or all."""
    return [
        sorted({auction.codes.index(find_team(auction, team)) for team in several(teams)} or range(len(auction.teams)))
        for auction in (arena.auction for arena in arenas)
    ]


def field_of(arenas: Sequence[TournamentAuction]) -> str:
    fields = (HISTORY if isinstance(arena.field, AuctionRecord) else label(arena.field) for arena in arenas)
    return " or ".join(dict.fromkeys(fields))


def latest_notes(arenas: Sequence[TournamentAuction]) -> list[str]:
    return board_notes(max(arenas, key=lambda arena: arena.auction.date).briefing.board)


def provenance_of(arenas: Sequence[TournamentAuction], teams: Sequence[str], effort: Effort) -> dict[str, str | int]:
    latest = max(arenas, key=lambda arena: arena.auction.date)
    return {
        **board_provenance(latest.briefing.board),
        "auction": ", ".join(arena.auction.name for arena in arenas),
        "against": field_of(arenas),
        "seats": ", ".join(several(teams)) or "all",
        "runs": effort.runs,
        "seed": effort.seed,
    }
