"""The graders' training set: the features known before each earlier season, and the grade then earned."""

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
from simulator.valuation.regression import LinearModel, fit_ridge

# For a season with no list, features are taken this long before it starts, about when auctions are held.
_AUCTION_LEAD = timedelta(days=90)
# The middle of each grade's quarter.
_PERCENTILES = {"A": 87.5, "B": 62.5, "C": 37.5, "D": 12.5}
_FORM = "form percentile"


@dataclass(frozen=True, eq=False)
class GradeTrainingSet:
    """The `features` of earlier player-seasons, the `grades` that they earned, and two regressions.

    A tree splits on one feature at a time and each is weak, so `form` combines them into one more: the expected
    percentile. `little_play` is a logistic regression, since a pruned tree gave only three distinct probabilities.
    """

    features: pd.DataFrame
    grades: pd.Series
    form: LinearModel
    little_play: LinearModel

    def features_for(self, auction: Auction, past: Past) -> tuple[pd.DataFrame, Floats]:
        """Returns the same features for `auction.players`, and each one's probability of too little play."""
        features = _features(past, auction.cricsheet_ids, [auction.date] * len(auction.players))
        return _with_form(features, self.form), self.little_play(features.join(_listing(auction)))


def grade_training_set(past: Past) -> GradeTrainingSet | None:
    """Builds the training set from every finished IPL season but the first, or returns None if there is none."""
    mens = past.mens
    return cached(("grade training set", mens.key), lambda: _build(mens))


def _build(past: Past) -> GradeTrainingSet | None:
    earned = season_grades(past)["grade"]
    seasons = earned.index.get_level_values("season")
    starts = past.league_appearances.groupby("season")["date"].min()
    cutoffs = {season: starts[season].date() - _AUCTION_LEAD for season in seasons.unique()[1:]}
    if not cutoffs:
        return None
    lists = [auction for auction, _ in past.auctions if auction.season in cutoffs]
    cutoffs |= {auction.season: auction.date for auction in lists}

    def features_of(entries: pd.Index) -> pd.DataFrame:
        return _features(past, [player or None for _, player in entries], [cutoffs[season] for season, _ in entries])

    grades = earned[(earned != LITTLE_PLAY) & seasons.isin(list(cutoffs))]
    features = features_of(grades.index)
    form = fit_ridge(features, grades.map(_PERCENTILES).to_numpy(float), np.ones(len(features)), penalty=100)

    if lists:
        entries = [(auction.season, player.cricsheet_id or "") for auction in lists for player in auction.players]
    else:
        # With no earlier list, those who could have played are taken to be those who had, in the three seasons before.
        later = {(season + gap, player) for season, player in earned.index for gap in (1, 2, 3)}
        entries = sorted(entry for entry in later if entry[0] in cutoffs)
    index = pd.MultiIndex.from_tuples(entries)
    available = features_of(index).join([pd.concat(map(_listing, lists), ignore_index=True)] if lists else [])
    sat_out = np.asarray(earned.reindex(index).fillna(LITTLE_PLAY) == LITTLE_PLAY, dtype=float)
    little_play = fit_ridge(available, sat_out, np.ones(len(sat_out)), penalty=1, logistic=True)
    return GradeTrainingSet(_with_form(features, form), grades.reset_index(drop=True), form, little_play)


def _features(past: Past, ids: Sequence[str | None], dates: Sequence[date]) -> pd.DataFrame:
    """A row for each id, from his matches before his date. The names are those that a printed rule shows."""
    record = rating_features(past, ids, dates)
    features = {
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
    return pd.DataFrame(features).astype(float).round(1).reset_index(drop=True)


def _with_form(features: pd.DataFrame, form: LinearModel) -> pd.DataFrame:
    return features.assign(**{_FORM: form(features).round()})


def _listing(auction: Auction) -> pd.DataFrame:
    """Returns the features from the list that bear on whether a player gets a match."""
    held = np.arange(len(auction.players)) >= len(auction.lots)
    return pd.DataFrame({"held": held, "capped": [player.capped for player in auction.players]}, dtype=float)
