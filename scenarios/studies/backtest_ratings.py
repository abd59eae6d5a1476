"""The walk-forward backtest of ratings: each auction's ratings against the season that followed."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import pandas as pd

from scenarios.history.hindsight import hindsight
from scenarios.history.rating_scores import (
    ENOUGH_BALLS,
    added_worth,
    addition_outcomes,
    calibration,
    kind_scores,
    rank_scores,
    seasons_between,
    squad_outcomes,
    strength_scores,
    team_outcomes,
)
from scenarios.reports.findings import Chart, Findings, TableView
from scenarios.studies.opening import auctions_provenance, by_name, several
from simulator.league.errors import UserError
from simulator.league.leagues import IPL
from simulator.league.results import Results
from simulator.records.auctions import completed_names, open_auction, open_results
from simulator.records.past import known_before
from simulator.valuation.appraisal import appraise
from simulator.valuation.board import Board
from simulator.valuation.impact.adjusted_matches import adjusted_matches_of
from simulator.valuation.interfaces import Rating
from simulator.valuation.rating_check import checked_ratings
from simulator.valuation.registry import RATINGS

DEFAULT = "impact"
# Features and settings were chosen on seasons to the first; the league has had ten teams since the second.
_CHOSEN_TO, _TEN_TEAMS = 2023, 2022
_FEWEST_PLAYERS = 10
_SCORES = ["value_correlation", "quality_correlation"]


def backtest_ratings(
    auctions: str | Sequence[str | Path] = (),
    *,
    ratings: Sequence[str | Rating] = (),
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Findings:
    """Scores the default rating, other `ratings`, MVP, last season and the price paid, by default on the IPL."""
    others = by_name([model for model in ratings if model != DEFAULT], RATINGS)
    opened = {open_auction(name): name for name in several(auctions) or completed_names()}
    rows, players, additions, teams, notes, scored = [], [], [], [], [], []
    for done, auction in enumerate(sorted(opened, key=lambda auction: auction.date)):
        progress(done, len(opened))
        results = open_results(opened[auction])
        if results is None or hindsight(board := appraise(auction)) is None:
            lacking = (
                "it has no results" if results is None else f"its players' {auction.season} season is not on record"
            )
            notes.append(f"{auction.name} is left out: {lacking}.")
            continue
        outcomes = squad_outcomes(board, results).assign(season=auction.season)
        if (outcomes["balls"] >= ENOUGH_BALLS).sum() < _FEWEST_PLAYERS:
            notes.append(f"{auction.name} is left out: fewer than {_FEWEST_PLAYERS} of its players played enough.")
            continue
        rows += _score_rows(board, outcomes, others)
        # The IPL has auctions enough. Another league is also scored on the seasons between those that are given.
        later = [other.season for other in opened if other.league is auction.league and other.date > auction.date]
        for eve in seasons_between(auction, results, min(later)) if later and auction.league is not IPL else ():
            held = appraise(eve)
            rows += _score_rows(held, squad_outcomes(held, Results(())), others)
            notes.append(f"{eve.season} is scored on the squads and prices of {auction.name}.")
        players.append(outcomes)
        additions.append(addition_outcomes(board, results).assign(season=auction.season))
        teams.append(team_outcomes(board, results).assign(season=auction.season))
        scored.append(auction)
    if not rows:
        raise UserError(f"Nothing to score. {' '.join(notes)}")

    table, everyone, league = pd.DataFrame(rows), pd.concat(players, ignore_index=True), pd.concat(teams)
    periods = _periods(sorted(set(table["season"])))

    def by_period(rows: pd.DataFrame, score: Callable[[pd.DataFrame], pd.DataFrame]) -> pd.DataFrame:
        parts = {label: score(rows[rows["season"].isin(seasons)]) for label, seasons in periods.items()}
        return pd.concat(parts, names=["seasons"]).reset_index(level=0).reset_index(drop=True)

    tables = {
        "summary": by_period(table, lambda rows: rows.groupby("model", sort=False)[_SCORES].mean().reset_index()),
        "scores": table,
        "calibration": by_period(everyone, lambda rows: pd.DataFrame([calibration(rows)])),
        "kinds": by_period(pd.concat(additions), kind_scores),
        "strength": by_period(league, lambda rows: pd.DataFrame([strength_scores(rows)])),
        "teams": league.reset_index(drop=True),
        "weights": by_period(everyone, added_worth),
        "leagues": adjusted_matches_of(known_before(scored[-1])).leagues.sort_values("bat", ascending=False),
    }
    return Findings(
        title="How well the ratings foresaw the next season",
        answer=_verdict(tables, next(iter(periods)), others),
        tables=tables,
        views={
            "summary": TableView("Mean rank correlation with the next season"),
            "strength": TableView("Squad strength against real wins"),
            "weights": TableView("What lift and the grade add to the rating, in runs a unit"),
            "calibration": TableView("Slopes of realised on forecast, and how often 80% intervals held"),
        },
        charts=[
            Chart("lines", "Rank correlation with realised value", "scores", "season", _SCORES[0], series="model"),
            Chart("lines", "Rank correlation with runs a ball", "scores", "season", _SCORES[1], series="model"),
            Chart("scatter", "Wins in hindsight and in fact", "teams", "hindsight_wins", "real_wins"),
        ],
        notes=[
            "Value is runs over a replacement, for all who were held or bought (0 if he never played). Quality is runs "
            f"above average a ball, for those with {ENOUGH_BALLS} balls. One season's luck moves a correlation "
            f"by about 0.06 for value and 0.1 for quality. Settings were chosen on seasons to {_CHOSEN_TO}.",
            *notes,
        ],
        provenance=auctions_provenance(scored),
    )


def _score_rows(board: Board, outcomes: pd.DataFrame, others: dict[str, Rating]) -> list[dict[str, object]]:
    about = {"auction": board.auction.name, "season": board.auction.season}
    forecasts = _forecasts(board, outcomes, others)
    return [{"model": model, **about, **rank_scores(outcomes, *pair)} for model, pair in forecasts.items()]


def _forecasts(
    board: Board, outcomes: pd.DataFrame, others: dict[str, Rating]
) -> dict[str, tuple[pd.Series, pd.Series]]:
    """Each model's forecast of value and of quality. Another rating's `impact` stands for any that it lacks."""
    points = outcomes["pbt"] + outcomes["pbw"]
    forecasts = {
        DEFAULT: (outcomes["expected_runs"], outcomes["quality"]),
        "mvp-points": (points, points),
        "last-season": (outcomes["last_value"], outcomes["last_rate"]),
        "price-paid": (outcomes["price_lakh"], outcomes["price_lakh"]),
    }
    for name, model in others.items():
        rated = checked_ratings(model, board.auction, known_before(board.auction))
        forecasts[name] = rated["impact"], rated.get("quality", rated["impact"])
    return forecasts


def _periods(seasons: list[int]) -> dict[str, list[int]]:
    """The headline period, then the seasons that settings were chosen on, and those that they were not."""
    groups = (
        [season for season in seasons if season >= _TEN_TEAMS],
        [season for season in seasons if season <= _CHOSEN_TO],
        [season for season in seasons if season > _CHOSEN_TO],
    )
    return {"-".join(map(str, sorted({group[0], group[-1]}))): group for group in groups if group}


def _verdict(tables: dict[str, pd.DataFrame], period: str, others: Iterable[str]) -> list[str]:
    summary = tables["summary"][tables["summary"]["seasons"] == period].set_index("model")
    value, quality = (summary[score] for score in _SCORES)
    answer = [
        f"In {period}, expected runs had a rank correlation of {value[DEFAULT]:.2f} with realised value, and the price "
        f"paid {value['price-paid']:.2f}. Quality had {quality[DEFAULT]:.2f} with runs a ball, and last season's "
        f"{quality['last-season']:.2f}."
    ]
    for name in others:
        answer.append(
            f"{name} had {value[name]:.2f} with realised value ({value[name] - value[DEFAULT]:+.2f} on the default "
            f"rating), and {quality[name]:.2f} with runs a ball ({quality[name] - quality[DEFAULT]:+.2f})."
        )
    strength = tables["strength"].iloc[0]
    if pd.notna(strength["hindsight_correlation"]):
        answer.append(
            f"Real squads' strength correlated {strength['hindsight_correlation']:.2f} with their wins in hindsight, "
            f"and {strength['forecast_correlation']:.2f} as forecast on the eve."
        )
    return answer
