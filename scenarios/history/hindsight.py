"""Hindsight: how an auction's players really played in the next season, and how strong any squad of them would have
been."""

from dataclasses import dataclass, replace
from datetime import date

import numpy as np
import pandas as pd

from simulator.league.arrays import Floats, Ints
from simulator.league.auction import Auction
from simulator.league.errors import UserError
from simulator.records.absences import absences
from simulator.records.cache import MODEL_CODE, cached
from simulator.records.past import Past, before
from simulator.squad.strength import SideStrength
from simulator.valuation.board import Board
from simulator.valuation.form import form_as_of
from simulator.valuation.impact.adjusted_matches import adjusted_matches_of
from simulator.valuation.impact.rating import ImpactRating
from simulator.valuation.impact.runs import REPLACEMENT, SKILLS

# The rule of docs/background/hindsight.md. It was fixed on seasons to 2023, before any strategy was tuned on it.
STRETCHES = 4
# A match that he did not play is credited with this share of his form elsewhere, since he may have been benched or
# unsold. One from which he was ruled out is credited with nothing.
STAND_IN_SHARE = 0.5
# That form is shrunk toward a replacement's by a prior of this many balls, which best matches IPL play.
STAND_IN_BALLS = 300
# For picking sides: the prior weight, in matches, of a known and an unknown player's forecast; and the weight of being
# named for a stretch's first match, against his earlier selection, in his chance of playing the rest.
_KNOWN_MATCHES, _UNKNOWN_MATCHES, _TEAM_SHEET = 40, 15, 0.6
_CODE = (*MODEL_CODE, "scenarios/history")


@dataclass(frozen=True, eq=False)
class Hindsight:
    """Each player's real season in runs over a replacement, on the scale of `impact`.

    `known` and `realised` are (stretches, players), scaled to a whole season: his forecast at the start of the stretch,
    and his result in it. `matches` and `earned` are (players,): his league matches, and the runs that he earned in
    them.
    """

    known: Floats
    realised: Floats
    matches: Ints
    earned: Floats

    @property
    def season(self) -> Floats:
        """(players,) the whole season: what he earned, and his credit for the matches that he did not play."""
        return np.asarray(self.realised.mean(axis=0))

    def runs(self, strength: SideStrength, squads: Ints) -> Floats:
        """(...) the squads' strength, with each stretch's side picked on `known` and scored on `realised`."""
        stretches = zip(self.known, self.realised, strict=True)
        return np.asarray(sum(replace(strength, impact=k).runs(squads, scored_on=r) for k, r in stretches) / STRETCHES)


def after_season(auction: Auction) -> Past:
    """The record to the end of the year that an auction buys for."""
    return before(date(auction.season + 1, 1, 1), auction.rules.gender)


def hindsight(board: Board) -> Hindsight | None:
    """Returns None until the season has been played. The result does not depend on the board's rating or scouting."""
    auction = board.auction
    after = after_season(auction)
    if after.matches_to is None or after.matches_to <= auction.date:
        return None
    return cached(("hindsight", after.key, auction), lambda: _compute(auction, after), _CODE)


def hindsight_runs(board: Board, squads: Ints) -> Floats:
    """(...) the real strength in runs of `squads`: (..., width) indices into `auction.players`, padded with -1."""
    actual = hindsight(board)
    if actual is None:
        raise UserError(f"There is no hindsight for {board.auction.name}: its players' season is not in the record.")
    return actual.runs(SideStrength.of(board), squads)


def league_matches(auction: Auction, after: Past) -> pd.DataFrame:
    """Appearances in the league stage that an auction bought for; none unless that stage is over."""
    rows = after.league_appearances
    rows = rows[rows["season"] == auction.season]
    if not rows["playoff"].any():
        return rows.iloc[:0]
    return rows[~rows["playoff"] & (rows["date"] > pd.Timestamp(auction.date))]


def _compute(auction: Auction, after: Past) -> Hindsight | None:
    rows, ids = league_matches(auction, after), auction.cricsheet_ids
    if not rows["player"].isin(ids).any():
        return None
    entries = adjusted_matches_of(after).entries
    balls = sum(entries[f"{skill}_balls"] for skill in SKILLS)
    gained = sum(entries[f"{skill}_{part}"] for skill in SKILLS for part in ("runs", "wickets", "level"))
    entries = entries.assign(balls=balls, value=gained + REPLACEMENT * balls + entries["fielding"])

    by_team = rows.groupby("team")["date"]
    number, fixtures = by_team.rank(method="dense") - 1, by_team.transform("nunique")
    stretch = number * STRETCHES // fixtures
    first_match = (number - 1) * STRETCHES // fixtures < stretch
    played = form_as_of(
        rows.assign(value=entries["value"], stretch=stretch, first_match=first_match, part=1 / fixtures), ids
    )

    def by_stretch(values: Floats) -> Floats:
        return np.array([played.total(values * (played["stretch"] == s)) for s in range(STRETCHES)])

    # A side whose match was washed out has fewer; each of the rest then counts for more.
    season_matches = auction.rules.season_matches
    lengths = np.bincount(np.arange(season_matches) * STRETCHES // max(season_matches, 1), minlength=STRETCHES)[:, None]
    matches, earned = (by_stretch(x * played["part"] * season_matches) for x in (1.0, played["value"]))
    start, end = season_matches * _absent_spans(auction, rows.assign(before=number / fixtures, part=1 / fixtures))
    last = lengths.cumsum(axis=0)
    absent = (np.minimum(end, last) - np.maximum(start, last - lengths)).clip(0)
    missed = (lengths - matches - absent).clip(0)
    realised = STRETCHES * (earned + missed * STAND_IN_SHARE * _form_elsewhere(auction, entries, ids))
    share = (matches / lengths.clip(1)).clip(max=1)
    known = _known(auction, matches, earned, share, by_stretch(played["first_match"]).clip(max=1))
    # Whoever picks the side knows of an absence that has begun.
    known = known * np.where(start <= last - lengths, 1 - absent / lengths.clip(1), 1)
    return Hindsight(known, realised, played.matches, played.total(played["value"]))


def _absent_spans(auction: Auction, rows: pd.DataFrame) -> Floats:
    """(2, players) the start and end of each player's recorded absence, as shares of the league stage; else both 0.

    An absence is the gap in his appearances around the day by which it was known, or after his last if it has no date.
    `rows` are appearances, each with the share of his team's matches that came `before` it and its own `part`.
    """
    spans = np.zeros((2, len(auction.players)))
    known_by = {a.cricsheet_id: a.known_by for a in absences() if a.season == auction.season and a.cricsheet_id}
    for index, player in enumerate(auction.players):
        if player.cricsheet_id in known_by:
            his = rows[rows["player"] == player.cricsheet_id]
            is_earlier = his["date"].dt.date <= (known_by[player.cricsheet_id] or date.max)
            played_to = (his["before"] + his["part"])[is_earlier]
            spans[:, index] = max(played_to, default=0), min(his["before"][~is_earlier], default=1)
    return spans


def _form_elsewhere(auction: Auction, entries: pd.DataFrame, ids: list[str | None]) -> Floats:
    """(players,) runs a match over a replacement in that year's other cricket, marked down for each league."""
    since = pd.Timestamp(max(auction.date, date(auction.season, 1, 1)))
    other = form_as_of(entries[(entries["date"] >= since) & (entries["home"] == 0)], ids)
    balls, matches = other.total(other["balls"]), other.matches
    return np.asarray(other.total(other["value"]) / matches.clip(1) * balls / (balls + STAND_IN_BALLS))


def _known(auction: Auction, matches: Floats, earned: Floats, share: Floats, named: Floats) -> Floats:
    """(stretches, players) expected value, from the rating, earlier stretches and the stretch's first team sheet."""
    rated = ImpactRating().rate(auction, before(auction.date, auction.rules.gender))
    column = {name: rated[name].to_numpy(float) for name in rated}
    prior_matches = _UNKNOWN_MATCHES + (_KNOWN_MATCHES - _UNKNOWN_MATCHES) * column["certainty"]
    forecast = (column["quality"] + REPLACEMENT) * column["balls_a_match"]
    runs_so_far = np.vstack([prior_matches * forecast, earned[:-1]]).cumsum(axis=0)
    a_match = runs_so_far / np.vstack([prior_matches, matches[:-1]]).cumsum(axis=0)
    lately = np.vstack([column["p_picked"] * column["availability"], share[:-1]])
    plays = _TEAM_SHEET * named + (1 - _TEAM_SHEET) * lately
    # Form elsewhere is shrunk about half-way to a replacement's.
    benched = 0.5 * STAND_IN_SHARE * column["impact"]
    return np.asarray(plays * a_match * auction.rules.season_matches + (1 - plays) * benched)
