"""What a classifier learns from: the facts known before each earlier season, and the grade that was then earned."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta

import numpy as np
import pandas as pd

from simulator.league.arrays import Floats
from simulator.league.auction import Auction
from simulator.records.cache import cached
from simulator.records.past import Past
from simulator.valuation.grades.season import LITTLE_PLAY, season_grades
from simulator.valuation.impact.rating import rating_features
from simulator.valuation.impact.regression import LinearModel, fit_ridge

# A season with no list on record is looked at from this long before it, about when auctions are held.
_EVE = timedelta(days=90)
# The middle of each grade's quarter.
_PERCENTILES = {"A": 87.5, "B": 62.5, "C": 37.5, "D": 12.5}
_FORM = "form percentile"


@dataclass(frozen=True, eq=False)
class GradeTrainingSet:
    """`grades` were earned by the players in `known`.

    A tree weighs one fact at a time, and each is weak, so `form` sums them into one more: the percentile that he is
    expected to reach. Too little play has a logistic line, since a pruned tree gave only three different chances.
    """

    known: pd.DataFrame
    grades: pd.Series
    form: LinearModel
    little_play: LinearModel

    def ask(self, auction: Auction, past: Past) -> tuple[pd.DataFrame, Floats]:
        """The same facts for `auction.players`, and each one's chance of too little play."""
        ids = [player.cricsheet_id for player in auction.players]
        known = _facts(past, ids, [auction.date] * len(ids))
        return _with_form(known, self.form), self.little_play(known.join(_listing(auction)))


def grade_training_set(past: Past) -> GradeTrainingSet | None:
    """From every finished IPL season but the first; None if there is none."""
    teacher = past.mens
    return cached(("lessons", teacher.key), lambda: _lessons(teacher))


def _lessons(past: Past) -> GradeTrainingSet | None:
    earned = season_grades(past)["grade"]
    seasons = earned.index.get_level_values("season")
    starts = past.appearances[past.appearances["competition"] == "ipl"].groupby("season")["date"].min()
    eves = {season: starts[season].date() - _EVE for season in seasons.unique()[1:]}
    if not eves:
        return None
    lists = [auction for auction, _ in past.auctions if auction.season in eves]
    eves |= {auction.season: auction.date for auction in lists}

    def facts_of(entries: pd.Index) -> pd.DataFrame:
        return _facts(past, [player or None for _, player in entries], [eves[season] for season, _ in entries])

    grades = earned[(earned != LITTLE_PLAY) & seasons.isin(list(eves))]
    known = facts_of(grades.index)
    form = fit_ridge(known, grades.map(_PERCENTILES).to_numpy(float), np.ones(len(known)), penalty=100)

    if lists:
        entries = [(auction.season, player.cricsheet_id or "") for auction in lists for player in auction.players]
    else:
        # With no earlier list, those who could have played are taken to be those who had, in the three seasons before.
        later = {(season + gap, player) for season, player in earned.index for gap in (1, 2, 3)}
        entries = sorted(entry for entry in later if entry[0] in eves)
    index = pd.MultiIndex.from_tuples(entries)
    available = facts_of(index).join([pd.concat(map(_listing, lists), ignore_index=True)] if lists else [])
    sat_out = np.asarray(earned.reindex(index).fillna(LITTLE_PLAY) == LITTLE_PLAY, dtype=float)
    little_play = fit_ridge(available, sat_out, np.ones(len(sat_out)), penalty=1, logistic=True)
    return GradeTrainingSet(_with_form(known, form), grades.reset_index(drop=True), form, little_play)


def _facts(past: Past, ids: Sequence[str | None], dates: Sequence[date]) -> pd.DataFrame:
    """A row for each id, from his matches before his date. The names are those that a printed rule shows."""
    record = rating_features(past, ids, dates)
    known = {
        "runs over replacement a match": record["merit"],
        "batting runs added per 100 balls": 100 * record["bat_skill"],
        "bowling runs saved per 100 balls": 100 * record["bowl_skill"],
        "balls faced a match": record["bat_home_use"],
        "overs a match": record["bowl_home_use"] / 6,
        "league matches last season": record["last_season"],
        "recent league balls": record["bat_home_balls"] + record["bowl_home_balls"],
        "recent internationals": record["recent_caps"],
        "recent T20 matches": record["recent_matches"],
    }
    return pd.DataFrame(known).astype(float).round(1).reset_index(drop=True)


def _with_form(known: pd.DataFrame, form: LinearModel) -> pd.DataFrame:
    return known.assign(**{_FORM: form(known).round()})


def _listing(auction: Auction) -> pd.DataFrame:
    """What the list adds to the record about a player's chance of a game."""
    held = np.arange(len(auction.players)) >= len(auction.lots)
    return pd.DataFrame({"held": held, "capped": [player.capped for player in auction.players]}, dtype=float)
