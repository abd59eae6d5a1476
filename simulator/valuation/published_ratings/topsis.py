"""TOPSIS: ranking by nearness to the best on every criterion, and distance from the worst (Hwang and Yoon)."""

import numpy as np
import pandas as pd

from simulator.league.arrays import Floats
from simulator.valuation.careers import ratio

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
    """The closeness of each row of some `criteria`, which weigh alike unless told otherwise."""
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
