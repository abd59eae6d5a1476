"""How an auction's players really played in the season that followed, and what any squad of them would have made."""

from __future__ import annotations

from dataclasses import dataclass, replace
from datetime import date

import numpy as np
import pandas as pd

from simulator.league.arrays import Floats, Ints
from simulator.league.auction import Auction
from simulator.league.errors import UserError
from simulator.league.rules import HOME_LEAGUE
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
# A match that he did not play earns this share of his form elsewhere: he was as likely hurt or away as benched.
STAND_IN_SHARE = 0.5
# That form is drawn toward a replacement's by this many balls, with which it matches the IPL play of those with both.
STAND_IN_BALLS = 300
# For picking sides: the matches that the forecast of a known player counts for, and of an unknown one; and how far
# being named for a stretch's first match, rather than his selection before, says that he will play in the rest.
_KNOWN_MATCHES, _UNKNOWN_MATCHES, _TEAM_SHEET = 40, 15, 0.6
_CODE = (*MODEL_CODE, "scenarios/history")


@dataclass(frozen=True, eq=False)
class Hindsight:
    """Runs over a replacement, on the scale of `impact`, in the order of `auction.players`.

    `known` and `realised` are (stretches, players), each at the rate of a whole season: what he looked worth as the
    stretch began, and what he then gave. The rest are (players,): the league `matches` that he played, and the runs
    that he `earned` in them.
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
        """(...) Each stretch's side is picked on what was known as it began, and scored on what followed."""
        stretches = zip(self.known, self.realised, strict=True)
        return np.asarray(sum(replace(strength, impact=k).runs(squads, scored_on=r) for k, r in stretches) / STRETCHES)


def after_season(auction: Auction) -> Past:
    """The record to the end of the year that an auction buys for."""
    return before(date(auction.season + 1, 1, 1), auction.rules.gender)


def hindsight(board: Board) -> Hindsight | None:
    """None until the season has been played. It is the same whatever rating or scouting the board was made with."""
    auction = board.auction
    after = after_season(auction)
    if after.matches_to is None or after.matches_to <= auction.date:
        return None
    return cached(("hindsight", after.key, auction), lambda: _look_back(auction, after), _CODE)


def hindsight_runs(board: Board, squads: Ints) -> Floats:
    """(...) the real strength in runs of `squads`: (..., width) places in `auction.players`, padded with -1."""
    seen = hindsight(board)
    if seen is None:
        raise UserError(f"There is no hindsight for {board.auction.name}: its players' season is not in the record.")
    return seen.runs(SideStrength.of(board), squads)


def league_matches(auction: Auction, after: Past) -> pd.DataFrame:
    """Appearances in the league stage that an auction bought for; none unless that stage is over."""
    rows = after.appearances
    rows = rows[(rows["competition"] == HOME_LEAGUE[after.gender]) & (rows["season"] == auction.season)]
    if not rows["playoff"].any():
        return rows.iloc[:0]
    return rows[~rows["playoff"] & (rows["date"] > pd.Timestamp(auction.date))]


def _look_back(auction: Auction, after: Past) -> Hindsight | None:
    rows, ids = league_matches(auction, after), [player.cricsheet_id for player in auction.players]
    if not rows["player"].isin(ids).any():
        return None
    entries = adjusted_matches_of(after).entries
    balls = sum(entries[f"{skill}_balls"] for skill in SKILLS)
    gained = sum(entries[f"{skill}_{part}"] for skill in SKILLS for part in ("runs", "wickets", "level"))
    entries = entries.assign(balls=balls, value=gained + REPLACEMENT * balls + entries["fielding"])

    by_team = rows.groupby("team")["date"]
    number, fixtures = by_team.rank(method="dense") - 1, by_team.transform("nunique")
    stretch = number * STRETCHES // fixtures
    opener = (number - 1) * STRETCHES // fixtures < stretch
    played = form_as_of(rows.assign(value=entries["value"], stretch=stretch, opener=opener, part=1 / fixtures), ids)

    def by_stretch(values: Floats) -> Floats:
        return np.array([played.total(values * (played["stretch"] == s)) for s in range(STRETCHES)])

    # A side whose match was washed out has fewer; each of the rest then counts for more.
    season_matches = auction.rules.season_matches
    lengths = np.bincount(np.arange(season_matches) * STRETCHES // max(season_matches, 1), minlength=STRETCHES)[:, None]
    matches, earned = (by_stretch(x * played["part"] * season_matches) for x in (1.0, played["value"]))
    missed = (lengths - matches).clip(0)
    realised = STRETCHES * (earned + missed * STAND_IN_SHARE * _form_elsewhere(auction, entries, ids))
    share = (matches / lengths.clip(1)).clip(max=1)
    known = _known(auction, matches, earned, share, by_stretch(played["opener"]).clip(max=1))
    return Hindsight(known, realised, played.matches, played.total(played["value"]))


def _form_elsewhere(auction: Auction, entries: pd.DataFrame, ids: list[str | None]) -> Floats:
    """(players,) runs a match over a replacement in that year's other cricket, marked down for each league."""
    since = pd.Timestamp(max(auction.date, date(auction.season, 1, 1)))
    other = form_as_of(entries[(entries["date"] >= since) & (entries["home"] == 0)], ids)
    balls, matches = other.total(other["balls"]), other.matches
    return np.asarray(other.total(other["value"]) / matches.clip(1) * balls / (balls + STAND_IN_BALLS))


def _known(auction: Auction, matches: Floats, earned: Floats, share: Floats, named: Floats) -> Floats:
    """(stretches, players) from the forecast, the stretches before, and the team sheet of the first match."""
    rated = ImpactRating().rate(auction, before(auction.date, auction.rules.gender))
    column = {name: rated[name].to_numpy(float) for name in rated}
    trust = _UNKNOWN_MATCHES + (_KNOWN_MATCHES - _UNKNOWN_MATCHES) * column["certainty"]
    forecast = (column["quality"] + REPLACEMENT) * column["balls_a_match"]
    runs_so_far = np.vstack([trust * forecast, earned[:-1]]).cumsum(axis=0)
    a_match = runs_so_far / np.vstack([trust, matches[:-1]]).cumsum(axis=0)
    lately = np.vstack([column["p_picked"] * column["availability"], share[:-1]])
    plays = _TEAM_SHEET * named + (1 - _TEAM_SHEET) * lately
    # Form elsewhere is drawn about half-way to a replacement's.
    benched = 0.5 * STAND_IN_SHARE * column["impact"]
    return np.asarray(plays * a_match * auction.rules.season_matches + (1 - plays) * benched)
