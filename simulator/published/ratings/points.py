"""Ratings that add up points: MVP (Jadav and Tiwari 2016) and win probability added (Akhtar and Scarf 2012)."""

from dataclasses import dataclass

import pandas as pd

from simulator.league.auction import Auction
from simulator.published.ratings.scale import PublishedRating, for_players, recent
from simulator.records.past import Past
from simulator.valuation.impact.runs import SKILLS, codes, group_rate
from simulator.valuation.mvp import mvp_points, mvp_weights


@dataclass(frozen=True)
class MvpRating(PublishedRating):
    def scores(self, auction: Auction, past: Past) -> pd.DataFrame:
        """PBT and PBW, and MVP for a team that needs batting, bowling and experience alike."""
        points = mvp_points(auction, past)
        pbt, pbw, pex = points[["pbt", "pbw", "pex"]].to_numpy(float).T
        score = mvp_weights(pbt, pbw, pex).mean(axis=1)
        return pd.DataFrame({"score": score, "bat_score": pbt, "bowl_score": points["pbw"].where(pbw > 0)})


# Judged: wins added are shrunk by a prior of this many average matches, so that one last-ball six makes no star.
_AVERAGE_MATCHES = 14


def wpa_scores(rows: pd.DataFrame) -> pd.DataFrame:
    """By player, wins added a match.

    Totals have risen since the logit was fitted, which would flatter batters, so each season's average is taken off.
    """
    season, scores = codes(rows["season"]), {}
    for skill in SKILLS:
        added, balls = rows[f"{skill}_wpa"].to_numpy(float), rows[f"{skill}_balls"].to_numpy(float)
        above = added - balls * group_rate(season, added, balls)
        totals = pd.DataFrame({"above": above, "balls": balls, "matches": 1}, rows["player"]).groupby("player").sum()
        scores[f"{skill}_score"] = (totals["above"] / (totals["matches"] + _AVERAGE_MATCHES)).where(totals["balls"] > 0)
    both = pd.DataFrame(scores)
    return both.assign(score=both.sum(axis=1, min_count=1))


@dataclass(frozen=True)
class WpaRating(PublishedRating):
    def scores(self, auction: Auction, past: Past) -> pd.DataFrame:
        return for_players(wpa_scores(recent(past.appearances, past)), auction)
