"""What a classifier learns from: the facts known before each earlier season, and the grade that was then earned."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta

import numpy as np
import pandas as pd

from simulator.league.auction import Auction
from simulator.records.cache import cached
from simulator.records.past import Past
from simulator.valuation.grades.season import LITTLE_PLAY, season_grades
from simulator.valuation.impact.rating import rating_features
from simulator.valuation.impact.runs import HOME_LEAGUE

# A season with no list on record is looked at from this long before it; the auctions on record are 44 to 118 days.
_EVE = timedelta(days=90)


@dataclass(frozen=True, eq=False)
class Lessons:
    """`grades` were earned by those in `graded`; `little_play` says who of `available` did not play enough."""

    graded: pd.DataFrame
    grades: pd.Series
    available: pd.DataFrame
    little_play: pd.Series


def facts(past: Past, ids: Sequence[str | None], dates: Sequence[date]) -> pd.DataFrame:
    """A row for each id, from his matches before his date. The names are those that a printed rule shows."""
    form = rating_features(past, ids, dates)
    known = {
        "runs over replacement a match": form["merit"],
        "batting runs added per 100 balls": 100 * form["bat_skill"],
        "bowling runs saved per 100 balls": 100 * form["bowl_skill"],
        "balls faced a match": form["bat_home_use"],
        "overs a match": form["bowl_home_use"] / 6,
        "league matches last season": form["last_season"],
        "recent league balls": form["bat_home_balls"] + form["bowl_home_balls"],
        "recent internationals": form["recent_caps"],
        "recent T20 matches": form["recent_matches"],
    }
    return pd.DataFrame(known).astype(float).round(1).reset_index(drop=True)


def listing(auction: Auction) -> pd.DataFrame:
    """What the list adds to the record about a player's chance of a game."""
    held = np.arange(len(auction.players)) >= len(auction.lots)
    capped = [player.capped for player in auction.players]
    return pd.DataFrame({"held": held, "capped": capped}, dtype=float)


def lessons(past: Past) -> Lessons:
    """From every finished season but the league's first, before which nobody had a record in it."""
    return cached(("lessons", past.key), lambda: _lessons(past))


def _lessons(past: Past) -> Lessons:
    earned = season_grades(past)["grade"]
    league = past.appearances[past.appearances["competition"] == HOME_LEAGUE[past.gender]]
    eves = {season: start.date() - _EVE for season, start in league.groupby("season")["date"].min().iloc[1:].items()}
    seasons = earned.index.get_level_values("season")
    lists = [a for a, _ in past.auctions if a.rules.gender == past.gender and a.season in seasons]
    eves |= {auction.season: auction.date for auction in lists}

    def facts_of(entries: pd.MultiIndex) -> pd.DataFrame:
        ids = [player or None for player in entries.get_level_values(1)]
        return facts(past, ids, [eves[season] for season in entries.get_level_values(0)])

    grades = earned[(earned != LITTLE_PLAY) & seasons.isin(list(eves))]
    if lists:
        entries = [(auction.season, player.cricsheet_id or "") for auction in lists for player in auction.players]
    else:
        # With no earlier list, those who could have played are taken to be those who had, in the three seasons before.
        later = {(season + gap, player) for season, player in earned.index for gap in (1, 2, 3)}
        entries = sorted(entry for entry in later if entry[0] in eves and entry[0] in seasons)
    index = pd.MultiIndex.from_tuples(entries, names=earned.index.names)
    available = facts_of(index)
    if lists:
        available = available.join(pd.concat(map(listing, lists), ignore_index=True))
    little_play = earned.reindex(index).fillna(LITTLE_PLAY) == LITTLE_PLAY
    return Lessons(facts_of(grades.index), grades.reset_index(drop=True), available, little_play.reset_index(drop=True))
