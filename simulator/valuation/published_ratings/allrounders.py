"""TOPSIS for all-rounders, and a decision tree that sorts them into four classes (after Dey and others)."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from simulator.league.auction import Auction
from simulator.records.past import Past
from simulator.valuation.classifiers.catalogue import classifier
from simulator.valuation.published_ratings.scale import PublishedRating, for_players, recent
from simulator.valuation.published_ratings.topsis import BATTING, BOWLING, QUALIFYING_BALLS, TOTALS, criteria, rank_on

# By whether he is in the better half of all-rounders with the bat (1) and with the ball (2).
CLASSES = np.array(["under-performer", "batting all-rounder", "bowling all-rounder", "performer"])


def allrounder_scores(table: pd.DataFrame) -> pd.DataFrame:
    """From `criteria`. The tree puts the four classes in terms of plain figures, and gives each player its rule."""
    batting, bowling = rank_on(table[list(BATTING)]), rank_on(table[list(BOWLING)])
    scores = pd.DataFrame({"score": rank_on(table), "bat_score": batting, "bowl_score": bowling})
    if table.empty:
        return scores.assign(allrounder_class="", allrounder_rule="")
    halves = (batting > batting.median()) + 2 * (bowling > bowling.median())
    tree = classifier("cart").fit(table, CLASSES[halves])
    return scores.assign(allrounder_class=tree.predict(table), allrounder_rule=tree.predict_rule(table))


@dataclass(frozen=True)
class TopsisAllrounders(PublishedRating):
    """Rates only those who have both batted and bowled enough."""

    def scores(self, auction: Auction, past: Past) -> pd.DataFrame:
        totals = recent(past.appearances, past).groupby("player")[TOTALS].sum()
        both = totals[(totals[["bat_balls", "bowl_balls"]] >= QUALIFYING_BALLS).all(axis=1)]
        return for_players(allrounder_scores(criteria(both)), auction)
