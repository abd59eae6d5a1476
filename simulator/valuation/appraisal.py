"""Builds an auction's board from the match record and the chosen models, caching each model's part on disk."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

import numpy as np
import pandas as pd

from simulator.league.arrays import Ints
from simulator.league.auction import Auction
from simulator.league.errors import UserError
from simulator.records.cache import cached
from simulator.records.past import Past, known_before
from simulator.valuation.availability import with_known_absences
from simulator.valuation.board import Board, Pairs
from simulator.valuation.form import auction_form
from simulator.valuation.grades.scale import grades_of
from simulator.valuation.interfaces import PRICE_LEVELS, Grader, PriceForecast, PriceModel, Rating
from simulator.valuation.lift import pair_lift, team_lift
from simulator.valuation.mvp import mvp_points
from simulator.valuation.rating_check import checked_ratings
from simulator.valuation.registry import DEFAULT_MODELS, GRADERS, PRICE_MODELS, RATINGS, Models, Registry
from simulator.valuation.scouting import apply_scouting, read_scouting
from simulator.valuation.similarity import traits
from simulator.valuation.usage import usage

Model = TypeVar("Model")
Part = TypeVar("Part")

# The last bits of a matrix product depend on memory layout, which changes when a fit is read from the cache. Figures
# are rounded so that those bits cannot break ties between similar players and so change the runs that a seed gives.
_DECIMALS = 8


def appraise(
    auction: Auction,
    *,
    rating: str | Rating = DEFAULT_MODELS.rating,
    grader: str | Grader = DEFAULT_MODELS.grader,
    prices: str | PriceModel = DEFAULT_MODELS.prices,
    scouting: str | Path | None = None,
    scouting_weight: float = DEFAULT_MODELS.scouting_weight,
    classified: bool = True,
) -> Board:
    """Returns all that was known of the players before the auction. Models given as objects are not cached.

    A caller that reads none of the grader's columns can save its fitting with `classified=False`.
    """
    if not auction.players:
        raise UserError(f"{auction.name} has no players: its list and its squads are empty.")
    models, past = Models(rating, grader, prices, scouting, scouting_weight), known_before(auction)
    # The table is read first, so that a mistake in it shows at once.
    reports = None if scouting is None else read_scouting(Path(scouting), auction, scouting_weight)
    players, pairs = _players(auction, past, models, classified)
    forecast = _prices(auction, past, models)
    purses = sum(team.purse_lakh for team in auction.teams) - auction.expected_kept_lakh.sum()
    slack = purses / max((auction.p_listed * forecast.p_sold * forecast.mean).sum(), 1) - 1
    board = Board(auction, players, forecast, pairs, past.matches_to, models, slack)
    return board if reports is None else apply_scouting(board, reports)


def reappraise(board: Board, changed: Auction) -> Board:
    """Returns the board of a changed auction, as after a what-if.

    Unchanged players keep their rows and unchanged lots their price forecasts, so the two boards differ only by the
    change. A player whose facts changed, or a lot whose base price did, is valued afresh.
    """
    auction, models, past = board.auction, board.models, known_before(changed)
    rows = {player: index for index, player in enumerate(auction.players)}
    lots = {(lot.player, lot.base_price_lakh): index for index, lot in enumerate(auction.lots)}
    old_row = np.array([rows.get(player, -1) for player in changed.players], dtype=np.int64)
    old_lot = np.array([lots.get((lot.player, lot.base_price_lakh), -1) for lot in changed.lots], dtype=np.int64)

    if (old_row >= 0).all():
        players, pairs = board.players.iloc[old_row], _reindexed(board.pairs, old_row, len(auction.players))
    else:
        fresh, pairs = _players(changed, past, models, "classifier_grade" in board.players)
        both = pd.concat([board.players, fresh])
        players = both.iloc[np.where(old_row >= 0, old_row, len(board.players) + np.arange(len(old_row)))]

    p_sold, quantiles = np.zeros(len(old_lot)), np.zeros((len(old_lot), len(PRICE_LEVELS)))
    kept = old_lot >= 0
    if not kept.all():
        forecast = _prices(changed, past, models)
        p_sold[:], quantiles[:] = forecast.p_sold, forecast.quantiles
    p_sold[kept], quantiles[kept] = board.prices.p_sold[old_lot[kept]], board.prices.quantiles[old_lot[kept]]
    prices = PriceForecast(p_sold, quantiles)
    return replace(board, auction=changed, players=players.reset_index(drop=True), prices=prices, pairs=pairs)


def _reindexed(pairs: Pairs, old_row: Ints, old_size: int) -> Pairs:
    """Returns the pairs whose players both remain, with their new indices."""
    new_row = np.full(old_size, -1)
    new_row[old_row] = np.arange(len(old_row))
    first, second = np.sort([new_row[pairs.first], new_row[pairs.second]], axis=0)
    kept = np.flatnonzero(first >= 0)
    kept = kept[np.lexsort((second[kept], first[kept]))]
    return Pairs(first[kept], second[kept], pairs.matches[kept], pairs.log_lift[kept])


def _run_cached(registry: Registry[Model], model: str | Model, key: object, run: Callable[[Model], Part]) -> Part:
    """Runs one model through the cache. A named model is imported only if its result is not on disk."""
    if not isinstance(model, str):
        return run(model)
    # `name:FILE` takes settings from a file, which may have been edited; the model's repr holds them.
    identity = registry.create(model) if ":" in model else model
    return cached((registry.kind, identity, key), lambda: run(registry.create(model)))


def _players(auction: Auction, past: Past, models: Models, classified: bool) -> tuple[pd.DataFrame, Pairs]:
    # Grades and records do not depend on purses, so editing a purse computes neither again.
    key, key_without_purses = (past.key, auction), (past.key, replace(auction, teams=()))
    graded = pd.DataFrame()
    if classified or models.grader != DEFAULT_MODELS.grader:  # a grader that the user names is always run and checked
        graded = _run_cached(GRADERS, models.grader, key_without_purses, lambda model: model.grade(auction, past))
        graded = graded.rename(columns={"grade": "classifier_grade", "grade_rule": "classifier_rule"})
    rated = _run_cached(RATINGS, models.rating, key, lambda model: checked_ratings(model, auction, past))
    rated = with_known_absences(auction, rated)
    recorded, pairs = cached(("record", key_without_purses), lambda: _record_columns(auction, past))
    players = pd.concat([part.reset_index(drop=True) for part in (recorded, graded, rated)], axis=1)
    players = players.loc[:, ~players.columns.duplicated()].round(_DECIMALS)
    grades = grades_of(players["impact"].to_numpy(), auction.rules.season_matches)
    return players.assign(grade=grades, scouted=False, scout_notes=""), pairs


def _prices(auction: Auction, past: Past, models: Models) -> PriceForecast:
    key = (past.key, auction)
    forecast = _run_cached(PRICE_MODELS, models.prices, key, lambda model: model.forecast(auction, past))
    return PriceForecast(forecast.p_sold.round(_DECIMALS), forecast.quantiles.round(_DECIMALS))


def _record_columns(auction: Auction, past: Past) -> tuple[pd.DataFrame, Pairs]:
    used, form = usage(auction, past), auction_form(auction, past)
    players = pd.concat([used, mvp_points(auction, past)], axis=1)
    return players.assign(traits=traits(auction, past, used), team_lift=team_lift(form)), pair_lift(form)
