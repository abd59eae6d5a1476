"""A player's runs above average in a match, against the same phases of the same season."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from simulator.league.arrays import Floats, Ints
from simulator.records.past import Past

SKILLS = {"bat": "batting", "bowl": "bowling"}
# What losing a wicket costs the batting side in overs 1-6, 7-16 and 17-20. The backtest is defined on these.
WICKET_RUNS = {"pp": 9.0, "mid": 6.5, "death": 2.5}
# How far a replacement player is below the average, in runs a ball. `backtest ratings` compares real ones with it.
REPLACEMENT = 0.2


def codes(*keys: pd.Series | Ints) -> Ints:
    """(rows,) a number from 0 for each combination of the keys."""
    combined = np.zeros(len(keys[0]), dtype=np.int64)
    for key in keys:
        code, values = pd.factorize(key, use_na_sentinel=False)
        combined = combined * len(values) + code
    return np.asarray(pd.factorize(combined)[0])


def group_rate(group: Ints, amount: Floats, balls: Floats, prior_balls: float = 1e-9) -> Floats:
    """(rows,) the amount a ball in each row's group, shrunk toward 0 by a prior of `prior_balls`."""
    return np.asarray(np.bincount(group, amount) / (np.bincount(group, balls) + prior_balls))[group]


def above_average(rows: pd.DataFrame, season: Ints) -> dict[str, Floats]:
    """(rows,) runs gained on the average player in each row's `season`, phase by phase.

    `bat_runs` and `bowl_runs` come from scoring and economy; `bat_wickets` and `bowl_wickets` from wickets at their
    run value. More is better in all four.
    """
    gained: dict[str, Floats] = {}
    for skill, wickets, sign in (("bat", "outs", 1), ("bowl", "wickets", -1)):
        runs, wicket_value = np.zeros(len(rows)), np.zeros(len(rows))
        for phase, wicket_runs in WICKET_RUNS.items():
            balls = rows[f"{skill}_balls_{phase}"].to_numpy(float)
            for total, column, worth in ((runs, "runs", 1.0), (wicket_value, wickets, -wicket_runs)):
                amount = rows[f"{skill}_{column}_{phase}"].to_numpy(float)
                total += sign * worth * (amount - balls * group_rate(season, amount, balls))
        gained |= {f"{skill}_runs": runs, f"{skill}_wickets": wicket_value}
    return gained


def season_totals(rows: pd.DataFrame) -> pd.DataFrame:
    """Returns one league's totals by (season, player), with no adjustment for ground or opposition.

    `above` is runs above average, and `value` runs over a replacement. `share` is of his side's matches.
    """
    gained = above_average(rows, codes(rows["season"]))
    team_matches = rows.groupby(["season", "team"], observed=True)["match_id"].transform("nunique")
    parts = {"season": rows["season"].astype(int), "player": rows["player"].astype(str), "share": 1 / team_matches}
    totals = pd.DataFrame(parts).assign(matches=1.0)
    for skill in SKILLS:
        totals[skill] = gained[f"{skill}_runs"] + gained[f"{skill}_wickets"]
        totals[f"{skill}_balls"] = rows[f"{skill}_balls"].astype(float)
    totals = totals.groupby(["season", "player"]).sum()
    balls, above = totals["bat_balls"] + totals["bowl_balls"], totals["bat"] + totals["bowl"]
    return totals.assign(balls=balls, above=above, value=above + REPLACEMENT * balls, share=totals["share"].clip(0, 1))


def totals_in_season(past: Past, season: int, ids: Sequence[str | None]) -> pd.DataFrame:
    """A row for each of `ids`: his `season_totals` in one season of the home league, all 0 if he did not play."""
    rows = past.league_appearances
    totals = season_totals(rows[rows["season"] == season]).droplevel("season")
    return totals.reindex([each or "" for each in ids], fill_value=0).reset_index(drop=True)
