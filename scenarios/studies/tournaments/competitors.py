"""Reads a tournament's auctions, competitors and seats as a user gives them, and describes them for its report."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from scenarios.history.record import AuctionRecord
from scenarios.history.takeover import RECORDED
from scenarios.studies.opening import board_notes, board_provenance, several
from scenarios.studies.tournaments.auction import HISTORY, TournamentAuction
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


@dataclass(frozen=True)
class Competitor:
    """A strategy, and how many rivals use it too. With no strategy, the seat bids as the field does."""

    name: str
    strategy: Strategy | None
    copycats: int = 0


def distinct(auctions: Given | Sequence[Given]) -> list[Given]:
    """Each auction once, since one given twice would pass for a second season."""
    given = several(auctions)
    if not given:
        raise UserError("Name at least one auction, such as 2024.")
    return list({open_auction(auction): auction for auction in given}.values())


def competitors_of(strategies: Sequence[str | Strategy]) -> list[Competitor]:
    """A competitor for each distinct strategy, with a unique name. A strategy from a file is named by its path."""
    competitors: dict[str, Competitor] = {}
    for given in several(strategies):
        strategy = None if str(given).strip().lower() == RECORDED else strategy_from(given)
        name = label(strategy, given) if strategy else RECORDED
        if name in competitors and not isinstance(given, str) and competitors[name].strategy != strategy:
            name = f"{name} ({len(competitors) + 1})"
        competitors[name] = Competitor(name, strategy)
    return list(competitors.values())


def without_each(competitor: Competitor) -> dict[str, Competitor]:
    """For an ablation: by the name of each setting that is on, the competitor with it switched off."""
    if not (strategy := competitor.strategy):
        return {}
    on = [key for key in settings_of(strategy) if getattr(strategy, key) is True and key != _NO_INGREDIENT]
    return {key: replace(competitor, strategy=with_settings(strategy, {key: False})) for key in on}


def seats_in(contexts: Sequence[TournamentAuction], teams: Sequence[str]) -> list[list[int]]:
    """For each auction, the seats of `teams`, or all."""
    return [
        sorted({auction.codes.index(find_team(auction, team)) for team in several(teams)} or range(len(auction.teams)))
        for auction in (context.auction for context in contexts)
    ]


def field_of(contexts: Sequence[TournamentAuction]) -> str:
    fields = (HISTORY if isinstance(context.field, AuctionRecord) else label(context.field) for context in contexts)
    return " or ".join(dict.fromkeys(fields))


def latest_notes(contexts: Sequence[TournamentAuction]) -> list[str]:
    return board_notes(max(contexts, key=lambda context: context.auction.date).briefing.board)


def provenance_of(contexts: Sequence[TournamentAuction], teams: Sequence[str], effort: Effort) -> dict[str, str | int]:
    latest = max(contexts, key=lambda context: context.auction.date)
    return board_provenance(
        latest.briefing.board,
        effort,
        auction=", ".join(context.auction.name for context in contexts),
        against=field_of(contexts),
        seats=", ".join(several(teams)) or "all",
    )
