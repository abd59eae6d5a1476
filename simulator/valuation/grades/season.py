"""The grade that a player earned in a season: his quartile among the players of his kind."""

import numpy as np
import pandas as pd

from simulator.league.auction import Auction
from simulator.records.past import Past
from simulator.valuation.grades.scale import GRADES, certain, kinds
from simulator.valuation.impact.runs import season_totals
from simulator.valuation.usage import usage

# Judged: with fewer balls faced and bowled than this, a season's figures are mostly noise.
ENOUGH_BALLS = 60
LITTLE_PLAY = "too little play"


def season_grades(past: Past) -> pd.DataFrame:
    """By (season, player), for each finished season of the home league: `season_totals`, `kind` and `grade`.

    Players are ranked by `value`, runs over a replacement. One with too little play has that for his grade.
    """
    rows = past.league_appearances
    rows = rows[(rows["season"] < rows["season"].max()) | rows["season"].isin(rows["season"][rows["playoff"]])]
    seasons = season_totals(rows)
    slots = rows["bat_position"].replace(0, np.nan).groupby([rows["season"], rows["player"]]).mean()
    overs = seasons["bowl_balls"] / 6 / seasons["matches"]
    seasons["kind"] = kinds(overs.to_numpy(), slots.reindex(seasons.index).fillna(11).to_numpy())
    peers = seasons[seasons["balls"] >= ENOUGH_BALLS].groupby(["season", "kind"])["value"]
    quarter = (peers.rank(ascending=False, method="first") - 0.5) / peers.transform("size") * len(GRADES)
    grades = quarter.astype(int).map(dict(enumerate(GRADES)))
    return seasons.assign(grade=grades.reindex(seasons.index).fillna(LITTLE_PLAY))


def present_kinds(auction: Auction, past: Past) -> list[str]:
    """Returns each player's kind, from his recent usage."""
    used = usage(auction, past)
    return kinds(used["overs"].to_numpy(), used["bat_slot"].to_numpy())


class LastSeasonGrader:
    """A baseline: the grade that he earned last season, or D if he earned none."""

    def grade(self, auction: Auction, past: Past) -> pd.DataFrame:
        seasons = season_grades(past).reset_index()
        last = seasons[seasons["season"] == seasons["season"].max()].set_index("player")
        earned = last["grade"].reindex(auction.cricsheet_ids).reset_index(drop=True)
        graded = earned.isin(GRADES)
        grades = earned.where(graded, GRADES[-1])
        return pd.DataFrame(
            {
                "grade": grades,
                "grade_kind": present_kinds(auction, past),
                "grade_rule": np.where(graded, "the grade he earned last season", f"{LITTLE_PLAY} last season"),
                **certain(grades),
                "p_little_play": 1.0 - graded,
            }
        )
