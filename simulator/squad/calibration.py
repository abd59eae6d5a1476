"""The fits behind the constants in `shapes.py`, `season.py` and `lineup`. `rows` are one league's appearances."""

import numpy as np
import pandas as pd

from simulator.league.arrays import Flags, Floats
from simulator.squad.shapes import COVER
from simulator.valuation.impact.runs import above_average, codes


def appearance_shares(rows: pd.DataFrame, side_size: int = 11, squad_size: int = 25) -> tuple[float, float, float]:
    """The mean share of a team's matches played by its most used side, by the next few, and by the rest."""
    played = rows.groupby(["season", "team", "player"]).size()
    matches = rows.groupby(["season", "team"])["match_id"].nunique()
    rank = played.groupby(["season", "team"]).rank(method="first", ascending=False)
    layer = np.digitize(rank, [side_size, side_size + COVER], right=True)
    slots = np.array([side_size, COVER, squad_size - side_size - COVER]) * len(matches)
    side, cover, reserve = np.bincount(layer, played / matches, minlength=3) / slots
    return float(side), float(cover), float(reserve)


def fit_runs_per_win(rows: pd.DataFrame) -> float:
    """The inverse slope of a least-squares line of a team's league wins on its players' runs above average."""
    rows = rows[~rows["playoff"]]
    gained = rows.assign(runs=sum(above_average(rows, codes(rows["season"])).values()))
    matches = gained.groupby(["season", "team", "match_id"]).agg(runs=("runs", "sum"), won=("won", "first"))
    teams = matches.assign(won=matches["won"] - 0.5).groupby(["season", "team"]).sum()
    return float(1 / np.polyfit(teams["runs"], teams["won"], 1)[0])


def fit_selection(features: Floats, regular: Flags) -> Floats:
    """Logistic regression of being among a squad's most used side on `selection_features`, a row a player-season."""
    from sklearn.linear_model import LogisticRegression

    return np.asarray(LogisticRegression(C=10, fit_intercept=False, max_iter=1000).fit(features, regular).coef_[0])
