"""Ratings by TOPSIS (Hwang and Yoon): closeness to the best value of every criterion and distance from the worst.

Batters are rated after Dey and Ghosh, with AHP weights adjusted by each criterion's ANOVA share. All-rounders are rated
after Dey and others, and sorted into four classes by a decision tree.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd

from simulator.league.arrays import Floats
from simulator.league.auction import Auction
from simulator.published.ahp import ahp_weights, read_weights
from simulator.published.ratings.scale import PublishedRating, for_players, recent
from simulator.records.past import Past
from simulator.valuation.classifiers.catalogue import classifier
from simulator.valuation.form import ratio

# Judged: ten overs, faced or bowled, are the least from which a rate means anything.
QUALIFYING_BALLS = 60

BATTING = ("runs", "average", "strike rate", "boundaries")
BOWLING = ("wickets", "bowling average", "economy", "bowling strike rate")
_LESS_IS_BETTER = BOWLING[1:]
TOTALS = ["bat_balls", "bat_runs", "bat_outs", "fours", "sixes", "bowl_balls", "bowl_runs", "bowl_wickets"]


def closeness(table: Floats, weights: Floats, more_is_better: list[bool]) -> Floats:
    """(players,) from 0 to 1, given (players, criteria). Players who are all alike get a half."""
    scaled = ratio(table, np.linalg.norm(table, axis=0)) * weights * np.where(more_is_better, 1, -1)
    from_best = np.linalg.norm(scaled - scaled.max(axis=0, initial=-np.inf), axis=1)
    from_worst = np.linalg.norm(scaled - scaled.min(axis=0, initial=np.inf), axis=1)
    return 0.5 + 0.5 * ratio(from_worst - from_best, from_worst + from_best)


def rank_on(table: pd.DataFrame, weights: Floats | None = None) -> pd.Series:
    """Returns the TOPSIS closeness of each row of some `criteria`, with equal weights by default."""
    weights = np.ones(table.shape[1]) if weights is None else weights
    better = [name not in _LESS_IS_BETTER for name in table.columns]
    return pd.Series(closeness(table.to_numpy(float), weights, better), table.index)


def criteria(totals: pd.DataFrame) -> pd.DataFrame:
    """BATTING and BOWLING from sums of TOTALS. With no dismissal, or no wicket, an average is the runs."""
    balls, wickets = totals["bat_balls"].clip(lower=1), totals["bowl_wickets"].clip(lower=1)
    figures = (
        totals["bat_runs"],
        totals["bat_runs"] / totals["bat_outs"].clip(lower=1),
        100 * totals["bat_runs"] / balls,
        100 * (totals["fours"] + totals["sixes"]) / balls,
        totals["bowl_wickets"],
        totals["bowl_runs"] / wickets,
        6 * totals["bowl_runs"] / totals["bowl_balls"].clip(lower=1),
        totals["bowl_balls"] / wickets,
    )
    return pd.DataFrame(dict(zip((*BATTING, *BOWLING), figures, strict=True)))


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
    """Rates batting only. `weights` are the AHP weights, in the order of BATTING."""

    weights: tuple[float, ...] = tuple(ahp_weights(BATTING, JUDGEMENTS).tolist())

    @classmethod
    def judged_by(cls, path: Path) -> Self:
        return cls(tuple(read_weights(path, BATTING).tolist()))

    def scores(self, auction: Auction, past: Past) -> pd.DataFrame:
        seasons = recent(past.appearances, past).groupby(["player", "season"])[TOTALS].sum()
        by_season, overall = (
            criteria(totals[totals["bat_balls"] >= QUALIFYING_BALLS])[list(BATTING)]
            for totals in (seasons, seasons.groupby("player").sum())
        )
        score = rank_on(overall, np.array(self.weights) * anova_shares(by_season))
        return for_players(pd.DataFrame({"score": score, "bat_score": score, "bowl_score": np.nan}), auction)


# By whether he is in the better half of all-rounders with the bat (1) and with the ball (2).
CLASSES = np.array(["under-performer", "batting all-rounder", "bowling all-rounder", "performer"])


def allrounder_scores(table: pd.DataFrame) -> pd.DataFrame:
    """Scores a table of `criteria`, and fits a tree that gives each player one of CLASSES and the rule for it."""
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
