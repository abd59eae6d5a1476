"""Opens an auction's board for a study, and describes the data and models behind it."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from simulator.league.auction import GUESSED, Auction
from simulator.records.auctions import open_auction
from simulator.records.freshness import match_data_notes
from simulator.valuation.appraisal import appraise
from simulator.valuation.board import Board
from simulator.valuation.registry import DEFAULT_MODELS, Models, Registry

if TYPE_CHECKING:
    from simulator.engine.batches import Effort

__all__ = [
    "DEFAULT_MODELS",
    "Models",
    "auctions_provenance",
    "board_notes",
    "board_provenance",
    "by_name",
    "open_board",
    "several",
]

Model = TypeVar("Model")


def open_board(auction: str | Path | Auction, models: Models = DEFAULT_MODELS, *, classified: bool = True) -> Board:
    """The board of a shipped year, a folder, or an auction that is already open. `appraise` explains `classified`."""
    opened = open_auction(auction)
    return appraise(opened, **vars(models), classified=classified)


def several(given: object) -> list[Any]:
    """Returns the items as a list, wrapping a single item in one."""
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str | Mapping) else [given]


def by_name(models: Iterable[str | Model], registry: Registry[Model]) -> dict[str, Model]:
    """Returns the models by name, creating those given as names. A user's object is named by its repr or its class."""
    named: dict[str, Model] = {}
    for model in models:
        if isinstance(model, str):
            named[model] = registry.create(model)
        elif repr(model) != object.__repr__(model):
            named[repr(model)] = model
        else:
            name = type(model).__name__
            named[f"{name} {len(named) + 1}" if name in named else name] = model
    return named


def board_provenance(board: Board, effort: "Effort | None" = None, **facts: str | int) -> dict[str, str | int]:
    """What reproduces a study of this board: its data and models, the study's own `facts`, and its runs and seed."""
    auction, runs = board.auction, {"runs": effort.runs, "seed": effort.seed} if effort else {}
    data = {"auction": auction.name, "league": auction.league.name, "matches_to": str(board.matches_to or "none")}
    return {**data, **board.models.names, **facts, **runs}


def auctions_provenance(auctions: Sequence[Auction]) -> dict[str, str | int]:
    """The names of a study's several auctions, and of their leagues."""
    leagues = dict.fromkeys(auction.league.name for auction in auctions)
    return {"auctions": ", ".join(auction.name for auction in auctions), "league": ", ".join(leagues)}


def board_notes(board: Board) -> list[str]:
    """How recent the match data is, a warning if it is stale, and how many players it says nothing about."""
    auction = board.auction
    notes = list(match_data_notes(auction.date, auction.rules.gender))
    if guessed := sum(GUESSED in lot.inferred for lot in auction.lots):
        notes.append(
            f"The list is not the league's: {guessed:,} of its {len(auction.lots):,} names are guesses, and so are its "
            "sets. `warroom new --list` takes the real one."
        )
    if doubtful := int((auction.p_listed < 1).sum()):
        notes.append(
            f"{doubtful:,} listed players may not be released. Each run draws who is, and the rest go back to their "
            "teams at last season's fees."
        )
    if unseen := int((board.players["t20_matches"] == 0).sum()):
        notes.append(f"{unseen:,} of {len(auction.players):,} players have no match on record: see --scouting.")
    return notes
