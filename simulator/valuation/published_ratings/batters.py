"""TOPSIS for batters, with AHP weights adjusted by each criterion's ANOVA share (after Dey and Ghosh)."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from simulator.league.arrays import Floats
from simulator.league.auction import Auction
from simulator.records.past import Past
from simulator.valuation.ahp import ahp_weights, read_weights
from simulator.valuation.careers import ratio
from simulator.valuation.published_ratings.scale import PublishedRating, for_players, recent
from simulator.valuation.published_ratings.topsis import BATTING, QUALIFYING_BALLS, TOTALS, criteria, rank_on

# Our own judgements, for T20: how fast a batter scores matters most, then how much.
JUDGEMENTS = {
    ("strike rate", "runs"): 2,
    ("strike rate", "average"): 2,
    ("strike rate", "boundaries"): 4,
    ("runs", "average"): 1,
    ("runs", "boundaries"): 3,
    ("average", "boundaries"): 3,
}


def anova_shares(seasons: pd.DataFrame) -> Floats:
    """(criteria,) the share of each one's sum of squares that lies between players, not between one's own seasons."""
    deviations = seasons - seasons.mean()
    between = deviations.groupby("player").transform("mean")
    return ratio((between**2).sum().to_numpy(float), (deviations**2).sum().to_numpy(float))


@dataclass(frozen=True)
class TopsisBatters(PublishedRating):
    """`weights` are AHP's, in the order of BATTING. No one's bowling is rated."""

    weights: tuple[float, ...] = tuple(ahp_weights(BATTING, JUDGEMENTS).tolist())

    @classmethod
    def judged_by(cls, path: Path) -> TopsisBatters:
        return cls(tuple(read_weights(path, BATTING).tolist()))

    def scores(self, auction: Auction, past: Past) -> pd.DataFrame:
        seasons = recent(past.appearances, past).groupby(["player", "season"])[TOTALS].sum()
        by_season, overall = (
            criteria(totals[totals["bat_balls"] >= QUALIFYING_BALLS])[list(BATTING)]
            for totals in (seasons, seasons.groupby("player").sum())
        )
        score = rank_on(overall, np.array(self.weights) * anova_shares(by_season))
        return for_players(pd.DataFrame({"score": score, "bat_score": score, "bowl_score": np.nan}), auction)
