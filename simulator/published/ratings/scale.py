"""Converts a published score to runs, by regressing earlier seasons' runs on the scores before them."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import partial

import numpy as np
import pandas as pd

from simulator.league.arrays import Floats
from simulator.league.auction import Auction, Held
from simulator.league.leagues import IPL
from simulator.league.players import Player, Role
from simulator.records.cache import cached
from simulator.records.past import Past
from simulator.valuation.impact.rating import ImpactRating, intervals
from simulator.valuation.impact.runs import REPLACEMENT, SKILLS, season_totals

# The methods read the league's last three seasons: a record as long as a contract, and the same for each.
RECENT_SEASONS = 3
_TRAINING_SEASONS = 5
# Judged: a batter bowls under half an over a match, and a bowler faces under an over.
_BATTER_BOWLS, _BOWLER_FACES = 3, 6
# A role's slope is shrunk toward 0 by a prior of this many matches.
_PRIOR_MATCHES = 100
_UNDER_WAY = timedelta(days=7)


def recent(rows: pd.DataFrame, past: Past) -> pd.DataFrame:
    """The appearances or duels of the home league's latest seasons."""
    league = rows[rows["competition"] == past.league.competition]
    latest: pd.DataFrame = league[league["season"] > league["season"].max() - RECENT_SEASONS]
    return latest


def for_players(scores: pd.DataFrame, auction: Auction) -> pd.DataFrame:
    """Reorders scores by Cricsheet id to follow `auction.players`. A player with no score or no id gets NaN."""
    return scores.reindex([player.cricsheet_id or "" for player in auction.players]).reset_index(drop=True)


@dataclass(frozen=True)
class RunsCalibration:
    """Maps a score to runs a match over a replacement: linear and non-decreasing, and flat beyond the `ends`."""

    ends: tuple[float, float]
    runs: tuple[float, float]
    unrated: float

    def __call__(self, scores: Floats) -> Floats:
        return np.where(np.isnan(scores), self.unrated, np.interp(scores, self.ends, self.runs))


def fit_runs_calibration(scores: Floats, runs: Floats, matches: Floats) -> RunsCalibration:
    """Fits weighted least squares on each player-season's earlier score (NaN if unrated), runs and matches."""
    rated = ~np.isnan(scores)
    overall = float(runs.sum() / max(matches.sum(), 1))
    unrated = float(runs[~rated].sum() / matches[~rated].sum()) if not rated.all() else overall
    scores, runs, matches = scores[rated], runs[rated], matches[rated]
    if len(np.unique(scores)) < 2:
        return RunsCalibration((0, 1), (overall, overall), unrated)
    centre, played = np.average(scores, weights=matches), matches.sum()
    slope = max(runs @ (scores - centre) / (matches @ (scores - centre) ** 2), 0) * played / (played + _PRIOR_MATCHES)
    low, high = runs.sum() / played + slope * (np.array([scores.min(), scores.max()]) - centre)
    return RunsCalibration((scores.min(), scores.max()), (low, high), unrated)


class PublishedRating(ABC):
    """The base class of a published rating. A subclass gives `scores`, which `rate` converts to runs."""

    @abstractmethod
    def scores(self, auction: Auction, past: Past) -> pd.DataFrame:
        """A row a player: the method's own `score`, and its `bat_score` and `bowl_score`. NaN is unrated."""

    def rate(self, auction: Auction, past: Past) -> pd.DataFrame:
        """Returns the impact rating's columns, with `impact` computed from the scores and the list alone.

        No published method forecasts selection or ageing, so those columns are the impact rating's.
        """
        past = past.known_to(auction)
        scores, default = self.scores(auction, past), ImpactRating().rate(auction, past)
        fit = partial(self._fit, auction, past.mens)
        # The cache follows edits to built-in code only, so a user's subclass is fitted afresh.
        built_in = type(self).__module__.startswith(f"{__package__}.")
        calibrations = cached(("worth", self, past.mens.key), fit) if built_in else fit()
        roles = np.array([Role.BATTER if player.role is Role.KEEPER else player.role for player in auction.players])
        a_match = {skill: np.zeros(len(roles)) for skill in SKILLS}
        for (skill, role), calibration in calibrations.items():
            a_match[skill][roles == role] = calibration(scores[f"{skill}_score"].to_numpy(float)[roles == role])
        # The newcomers who got a game were chosen from hundreds. An uncapped one with no score is a replacement.
        fielded = set(recent(past.appearances, past)["player"])
        known = [player.capped or player.cricsheet_id in fielded for player in auction.players]
        a_match = {skill: runs * (scores["score"].notna().to_numpy() | known) for skill, runs in a_match.items()}
        matches = auction.rules.season_matches * default["availability"].mean()
        parts = {f"impact_{name}": a_match[skill] * matches for skill, name in SKILLS.items()}
        impact = sum(parts.values())
        ageing = {name: (default[name] / default["impact"]).fillna(1) for name in ("impact_next", "impact_after_next")}
        rated = default.assign(
            **scores,
            **parts,
            **{name: impact * multiple for name, multiple in ageing.items()},
            impact=impact,
            impact_fielding=0.0,
            quality=sum(a_match.values()) / default["balls_a_match"] - REPLACEMENT,
        )
        return intervals(rated.assign(expected_runs=rated["impact"] * rated["p_picked"]), auction.rules.season_matches)

    def _fit(self, auction: Auction, past: Past) -> dict[tuple[str, str], RunsCalibration]:
        league = past.appearances[past.appearances["competition"] == IPL.competition]
        dates = league.groupby("season")["date"].agg(["min", "max"])
        opening_days = dates["min"][dates["max"] < pd.Timestamp(past.date - _UNDER_WAY)].tail(_TRAINING_SEASONS)
        totals = season_totals(league[league["season"].isin(opening_days.index)]).reset_index()
        bats, bowls = totals["bat_balls"] / totals["matches"], totals["bowl_balls"] / totals["matches"]
        kinds = [bowls < _BATTER_BOWLS, bats < _BOWLER_FACES]
        totals["role"] = np.select(kinds, [Role.BATTER.value, Role.BOWLER.value], Role.ALLROUNDER.value)
        training_set = []
        for season, day in opening_days.dt.date.items():
            played = totals[totals["season"] == season].reset_index(drop=True)
            held = tuple(
                Held("", Player(player, player, Role(role), cricsheet_id=player))
                for player, role in zip(played["player"], played["role"], strict=True)
            )
            earlier = replace(
                auction, date=day, rules=replace(auction.rules, gender=IPL.rules.gender), lots=(), held=held
            )
            training_set.append(played.join(self.scores(earlier, past.before(day))))
        return {
            (skill, str(role)): fit_runs_calibration(
                rows[f"{skill}_score"].to_numpy(float),
                (rows[skill] + REPLACEMENT * rows[f"{skill}_balls"]).to_numpy(float),
                rows["matches"].to_numpy(float),
            )
            for role, rows in pd.concat(training_set).groupby("role")
            for skill in SKILLS
        }
