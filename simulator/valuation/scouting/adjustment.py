"""Adjusting a board by scouting reports. A report of a player's value leaves his price alone, and the reverse."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from statistics import NormalDist
from typing import Any

import numpy as np
import pandas as pd

from simulator.league.players import Position
from simulator.records.past import Past, before
from simulator.valuation.board import Board
from simulator.valuation.grades.scale import grades_of, impact_for_grade
from simulator.valuation.impact.figures import Par, domestic_par, home_par
from simulator.valuation.impact.rating import HALF_TRUSTED_BALLS, LATER_COLUMNS, PART_COLUMNS, intervals
from simulator.valuation.impact.runs import REPLACEMENT
from simulator.valuation.interfaces import PRICE_LEVELS, PriceForecast
from simulator.valuation.scouting.matching import matched_impacts
from simulator.valuation.scouting.table import Report

# Judged: a scout's price is right to within about half either way, and he is seldom wrong that there will be a sale.
_PRICE_SPREAD, _P_SOLD = 0.3, 0.95
# The least certainty of a scouted player, and how many players of the nearest impact set his chance of being picked.
_CERTAINTY, _PEERS = 0.5, 15
# Judged: after a change of this many runs, his chance of being picked is wholly that of his new peers.
_FULL_CHANGE = 20
# Defaults for a rating that gives only `impact`.
_USUAL = {"availability": 0.87, "balls_a_match": 20.0, "certainty": 0.0, "p_picked": 1.0, "scouted": False}

_SCOUTS_COLUMNS = ("scout_notes", "scout_rating", "scout_impact")

# One player's row of the board.
_Columns = dict[str, Any]


class _Revaluer:
    """Applies each report to the unadjusted board, so that the order of the reports does not matter."""

    def __init__(self, board: Board, reports: list[Report]) -> None:
        self.auction = board.auction
        self.rows: list[_Columns] = [
            _USUAL | {str(k): v for k, v in r.items()} for r in board.players.to_dict("records")
        ]
        self.impact, self.p_picked = board.column("impact"), np.array([row["p_picked"] for row in self.rows])
        self.overseas = np.array([player.overseas for player in self.auction.players])
        self.matches = max(self.auction.rules.season_matches, 1)
        # What each own rating is worth, by the player's key.
        self.matched: dict[str, float] = {}
        if rated := {report.player: report.own_rating for report in reports if report.own_rating}:
            at = [self.auction.index_of[key] for key in rated]
            impacts = matched_impacts(list(rated.values()), self.impact[at], ~board.needs_scouting[at])
            self.matched = dict(zip(rated, impacts.tolist(), strict=True))

    @cached_property
    def _past(self) -> Past:
        return before(self.auction.date, self.auction.rules.gender)

    @cached_property
    def _home(self) -> Par:
        return home_par(self._past)

    @cached_property
    def _domestic(self) -> Par:
        return domestic_par(self._past)

    def scouted(self, report: Report) -> _Columns:
        """His row after the report. `later_grade` is judged against the grade that the rest of it leaves him with."""
        row = self._reported(report)
        if report.later_grade and (regraded := self._graded(report.later_grade, row)):
            row = self._revalued(row, regraded, self.overseas[self.auction.index_of[report.player]])
        if report.own_rating:
            row = row | {"scout_rating": report.own_rating.text, "scout_impact": self.matched[report.player]}
        return row | {"scout_notes": report.notes} if report.notes else row

    def _graded(self, grade: str, row: _Columns) -> _Columns:
        """His `impact` at this grade; empty if it is the grade that he has."""
        impact = impact_for_grade(grade, row["impact"], self.matches)
        return {} if impact == row["impact"] else {"impact": impact}

    def _reported(self, report: Report) -> _Columns:
        index = self.auction.index_of[report.player]
        row = self.rows[index]
        if reported := self._reported_value(report, row):
            stated_higher = report.impact is not None and report.impact > row["impact"]
            row = self._revalued(row, reported, self.overseas[index]) | ({"curse_runs": 0.0} if stated_higher else {})
        present = 1 - report.matches_missed / self.matches
        scaled = ("impact", "expected_runs", "curse_runs", "availability", *PART_COLUMNS)
        return row | {name: row[name] * present for name in scaled if name in row}

    def _reported_value(self, report: Report, row: _Columns) -> _Columns:
        """His `impact` by the report, and any other columns that it sets; empty if it gives no value."""
        if report.impact is not None:
            return {"impact": report.impact}
        if figures := report.projection:
            batting, bowling = self._home.above(figures)
            parts = batting + REPLACEMENT * figures.balls_faced, bowling + REPLACEMENT * figures.balls_bowled, 0.0
            balls = figures.balls / (self.matches * row["availability"])
            return {"impact": sum(parts), "balls_a_match": balls, **dict(zip(PART_COLUMNS, parts, strict=True))}
        if report.plays_like:
            comparable = self.rows[self.auction.index_of[report.plays_like]]
            shared = ["impact", "balls_a_match", "availability", *PART_COLUMNS]
            # Playing like someone else neither makes a player a wicketkeeper nor stops him being one.
            if Position.KEEPER not in (row["position"], comparable["position"]):
                shared.append("position")
            return {name: comparable[name] for name in shared if name in comparable}
        if report.grade:
            return self._graded(report.grade, row)
        impact = row["impact"]
        if figures := report.domestic:
            # Statistics are shrunk towards the existing rating, the more so the fewer balls they cover.
            rate = sum(self._domestic.above(figures)) / figures.balls + REPLACEMENT
            weight = figures.balls / (figures.balls + HALF_TRUSTED_BALLS / (1 - row["certainty"]))
            impact += weight * (rate * self._season_balls(row) - impact)
        if report.own_rating:
            impact += report.own_rating.weight * (self.matched[report.player] - impact)
        return {} if impact == row["impact"] else {"impact": impact}

    def _season_balls(self, row: _Columns) -> float:
        return float(max(row["balls_a_match"] * row["availability"] * self.matches, 1))

    def _revalued(self, old: _Columns, reported: _Columns, overseas: bool) -> _Columns:
        impact = reported["impact"]
        row = old | {"scouted": True, "needs_scouting": False, "certainty": max(old["certainty"], _CERTAINTY)}
        if "impact_batting" in old:
            bowled = min(6 * old["overs"] / max(6 * old["overs"] + old["balls_faced"], 1e-9), 1)
            row["impact_batting"] += (impact - old["impact"]) * (1 - bowled)
            row["impact_bowling"] += (impact - old["impact"]) * bowled
        for name in LATER_COLUMNS:
            if name in old:
                row[name] = impact * (old[name] / old["impact"] if old["impact"] > 0 else 1)
        row |= reported
        # Each figure below starts from its old value, so that a small change of impact stays a small one.
        change = impact - old["impact"]
        bound, moved = max if change > 0 else min, min(abs(change) / _FULL_CHANGE, 1)
        row["p_picked"] += moved * (bound(old["p_picked"], self._peers_picked(impact, overseas)) - old["p_picked"])
        if "balls_a_match" in reported:  # the report gives his rate and his workload, and not only their product
            row["quality"] = impact / self._season_balls(row) - REPLACEMENT
        elif "quality" in old:
            row["quality"] += change / self._season_balls(row)
        if "expected_runs" in old:
            excess = old["expected_runs"] - old["impact"] * old["p_picked"]
            row["expected_runs"] = bound(old["expected_runs"], impact * row["p_picked"] + (1 - moved) * excess)
        # What the scouts know replaces the winner's curse, run for run.
        row["curse_runs"] = max(old.get("curse_runs", 0.0) - abs(change), 0.0)
        return row

    def _peers_picked(self, impact: float, overseas: bool) -> float:
        """The mean `p_picked` of the home or overseas players of the nearest impact, by a triangular kernel."""
        alike = self.overseas == overseas
        distance = np.abs(self.impact[alike] - impact)
        bandwidth = np.sort(distance)[:_PEERS].max() + 1
        return float(np.average(self.p_picked[alike], weights=(bandwidth - distance).clip(0)))


def _repriced(board: Board, reports: list[Report]) -> PriceForecast:
    """The price forecast, with a lognormal distribution around each price that a report gives."""
    auction = board.auction
    p_sold, quantiles = board.prices.p_sold.copy(), board.prices.quantiles.copy()
    spread = np.exp(_PRICE_SPREAD * np.array([NormalDist().inv_cdf(level) for level in PRICE_LEVELS]))
    spread /= PriceForecast(np.ones(1), spread[None]).at(0.5)  # so that the median is the scout's own figure
    richest = max((team.purse_lakh for team in auction.teams), default=0)
    for report in reports:
        index = auction.index_of[report.player]
        if report.price_lakh:
            p_sold[index] = max(p_sold[index], _P_SOLD)
            quantiles[index] = (report.price_lakh * spread).clip(max=richest).clip(auction.lots[index].base_price_lakh)
        elif report.price_lakh == 0:
            p_sold[index] = 0
    return PriceForecast(p_sold, quantiles)


def apply_scouting(board: Board, entries: Iterable[Report]) -> Board:
    """A new board, whose `scouted` column marks those whose value a report has set.

    A player's last report is the one that counts. `impact_unscouted` keeps each impact as it was before any scouting.
    `scout_rating` is the user's own mark, rank or tier, if any are given, and `scout_impact` is what it is worth.
    """
    reports = list({report.player: report for report in entries}.values())
    for report in reports:
        report.check(board.auction)
    if not reports:
        return board
    players, revaluer = board.players, _Revaluer(board, reports)
    rows = {board.auction.index_of[report.player]: revaluer.scouted(report) for report in reports}
    if rows := {index: row for index, row in rows.items() if row != revaluer.rows[index]}:
        unscouted = players.get("impact_unscouted", players["impact"]).fillna(players["impact"])
        players = players.assign(scouted=players.get("scouted", False))
        labels = players.index[list(rows)]
        changed = pd.DataFrame(list(rows.values()), index=labels)
        changed["grade"] = grades_of(changed["impact"].to_numpy(), revaluer.matches)
        if "quality_low" in players:
            changed = intervals(changed, board.auction.rules.season_matches)
        changed["position"] = pd.Series([Position(name) for name in changed["position"]], labels, dtype=object)
        added = [name for name in _SCOUTS_COLUMNS if name in changed and name not in players]
        changed = changed[[*players.columns, *added]].astype(players.dtypes.to_dict())
        players = pd.concat([players.drop(labels), changed]).loc[players.index].assign(impact_unscouted=unscouted)
    return replace(board, players=players, prices=_repriced(board, reports))
