"""MVP as a rating (Jadav and Tiwari 2016)."""

from dataclasses import dataclass

import pandas as pd

from simulator.league.auction import Auction
from simulator.records.past import Past
from simulator.valuation.mvp import mvp_points, mvp_weights
from simulator.valuation.published_ratings.scale import PublishedRating


@dataclass(frozen=True)
class MvpRating(PublishedRating):
    def scores(self, auction: Auction, past: Past) -> pd.DataFrame:
        """PBT and PBW, and MVP for a side that needs batting, bowling and experience alike."""
        points = mvp_points(auction, past)
        pbt, pbw, pex = points[["pbt", "pbw", "pex"]].to_numpy(float).T
        score = mvp_weights(pbt, pbw, pex).mean(axis=1)
        return pd.DataFrame({"score": score, "bat_score": pbt, "bowl_score": points["pbw"].where(pbw > 0)})
