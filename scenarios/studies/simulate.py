"""The `simulate` study: a Monte Carlo forecast of an auction's prices, buyers and squads."""

from dataclasses import replace
from functools import partial
from pathlib import Path

import pandas as pd

from scenarios.compare.digest import Digest, Scoring, season_wins
from scenarios.reports.findings import Chart, Findings, TableView
from scenarios.studies.forecast import SalesSink, log_table, play, player_forecast, rule_notes, team_forecast
from scenarios.studies.opening import DEFAULT_MODELS, Models, board_notes, board_provenance, open_board
from scenarios.studies.seating import Seating, by_team
from simulator.engine.batches import Effort
from simulator.engine.precompile import compiling_ahead
from simulator.engine.tally import Tally
from simulator.league.auction import Auction
from simulator.league.money import crore
from simulator.records.auctions import open_auction
from simulator.records.next_auction.drawn_releases import with_releases_drawn
from simulator.valuation.board import Board
from strategies.catalogue import DEFAULT_FIELD, label, reads_classifier, strategy_from
from strategies.strategy import Briefing, Strategy, seat_teams

_PRICE = ("price_p50_lakh", "price_p10_lakh", "price_p90_lakh")
_WINS = ("wins", "wins_low", "wins_high")
_PLAYER_COLUMNS = ("name", "impact", "expected_lakh", *_PRICE, "p_sold", "likely_team", "p_likely_team", "position")
_TEAM_COLUMNS = ("team", *_WINS, "p_playoffs", "p_title", "spent_lakh", "left_lakh", "players", "strategy")


def simulate(
    auction: str | Path | Auction,
    *,
    field: str | Strategy = DEFAULT_FIELD,
    strategies: Seating | None = None,
    effort: Effort = Effort(),
    sales: SalesSink | None = None,
    log: int | None = None,
    models: Models = DEFAULT_MODELS,
) -> Findings:
    """Every team bids as `field`, but for those in `strategies`. `log` adds a table of that run, bid by bid."""
    opened, rest = with_releases_drawn(open_auction(auction)), strategy_from(field)
    seated = by_team(opened, strategies)
    chosen = {code: strategy_from(given) for code, given in seated.items()}
    with compiling_ahead(opened, effort.workers):
        briefing = Briefing(open_board(opened, models, classified=reads_classifier(rest, *chosen.values())))
        setup = seat_teams(briefing, rest, chosen)
        logged = {} if log is None else {"log": log_table(setup, log, effort.seed)}
        scoring = Scoring(partial(season_wins, opened, [briefing.strength.runs_at_prices]), parts=[Tally.from_outcome])
        digest = play(setup, scoring, effort, sales)
    bidding = [label(chosen.get(code, rest), seated.get(code, field)) for code in opened.codes]
    findings = forecast_findings(briefing.board, digest, effort, bidding)
    return replace(findings, tables=findings.tables | logged)


def forecast_findings(board: Board, digest: Digest, effort: Effort, bidding: list[str]) -> Findings:
    """The forecast from a digest that has a `Tally`. `bidding` names each team's strategy."""
    auction, tally = board.auction, digest.part(Tally)
    players = player_forecast(board, tally).sort_values(
        "mean_spend_lakh", ascending=False, kind="stable", ignore_index=True
    )
    teams = team_forecast(auction, digest).assign(strategy=bidding)
    teams = teams.sort_values("wins", ascending=False, kind="stable", ignore_index=True)
    strategies = dict.fromkeys(bidding)
    return Findings(
        title=f"The {auction.name} auction, simulated {tally.runs:,} times",
        answer=_headline(players, teams),
        tables={"teams": teams, "players": players},
        views={
            "teams": TableView("Teams, with the range of eight runs in ten", _TEAM_COLUMNS),
            "players": TableView(
                "The players on whom most is spent, with his forecast and what he fetched in these runs",
                _PLAYER_COLUMNS,
                20,
            ),
        },
        charts=[
            Chart("ranges", "Prices", "players", "name", *_PRICE, rows=25),
            Chart("ranges", "Expected wins", "teams", "team", *_WINS),
        ],
        wins_of="the squad that each team ends with by its strategy, against the other squads of the same simulated"
        " auction, averaged over the runs",
        notes=[*rule_notes(teams), *board_notes(board)],
        provenance=board_provenance(board, effort, strategies=", ".join(strategies)),
    )


def _headline(players: pd.DataFrame, teams: pd.DataFrame) -> list[str]:
    best, sold = teams.iloc[0], players["p_sold"].sum()
    lines = [
        f"About {sold:.0f} of {len(players):,} players sell, for {crore(teams['spent_lakh'].sum())}."
        if sold
        else "Nobody sells. If the squads are full, release players in squads.csv, or see `warroom new --releases`.",
        f"{best['team']} come out strongest: {best['wins']:.1f} wins, and a {best['p_playoffs']:.0%} chance of the "
        "play-offs."
        if pd.notna(best["wins"])
        else "No team can field a side.",
    ]
    if len(selling := players[players["p_sold"] > 0]):
        top = selling.iloc[0]
        lines.append(
            f"{top['name']} should take the most money. His forecast price is {crore(top['expected_lakh'])}, and these "
            f"bidders paid from {crore(top['price_p10_lakh'])} to {crore(top['price_p90_lakh'])} in eight sales of ten."
        )
    return lines
