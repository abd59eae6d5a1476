"""A player's facts and form as the numbers that the forecasts read. None is NaN, and none marks a blank in a list."""

import numpy as np
import pandas as pd

from simulator.league.players import Role
from simulator.valuation.impact.adjusted_matches import AdjustedMatches
from simulator.valuation.impact.facts import LOWEST_PRICE
from simulator.valuation.impact.form import form
from simulator.valuation.impact.runs import SKILLS

# Balls faced and bowled a match by newcomers of each role, rounded from the IPL; they count for one match.
USUAL_BALLS = pd.DataFrame(
    {Role.BATTER: (14, 1), Role.KEEPER: (13, 0), Role.ALLROUNDER: (9, 12), Role.BOWLER: (1.5, 20)}, index=list(SKILLS)
).T
# The median age at a first recorded match among listed players, and that of listed players with none.
_DEBUT_AGE, _UNSEEN_AGE = 22.0, 22.0
# A bowler whose share of balls in the powerplay and at the death is this far below the usual is taken for a spinner.
_SPINNERS_GAP = -0.08


def record_features(record: pd.DataFrame, usual: pd.DataFrame) -> pd.DataFrame:
    """`record`, from `form`, with what follows from it. `usual` has each one's row of `USUAL_BALLS`."""
    recent = record["recent_matches"]
    more = {
        "idle": record["idle_years"].fillna(0).clip(0.5, 2.5) - 0.5,
        "log_recent": np.log1p(recent),
        "log_caps": np.log1p(record["recent_caps"]),
        "log_home": np.log1p(record["recent_home_matches"]),
    }
    for skill in SKILLS:
        use = (record[f"{skill}_recent_balls"] + usual[skill].to_numpy()) / (recent + 1)
        home_use = (record[f"{skill}_home_balls"] + use) / (record["recent_home_matches"] + 1)
        more |= {f"{skill}_use": use, f"{skill}_home_use": home_use, f"{skill}_log_use": np.log1p(use)}
        more[f"{skill}_value"] = record[f"{skill}_runs"] + record[f"{skill}_wickets"]
    return pd.concat([record, pd.DataFrame(more)], axis=1)


def features(ledger: AdjustedMatches, facts: pd.DataFrame) -> pd.DataFrame:
    """A row for each of `facts`, from the matches before its day."""
    record = record_features(form(ledger, facts["id"], facts["day"].to_numpy()), USUAL_BALLS.loc[facts["role"]])
    age = facts["age"].fillna(record["career_years"] + _DEBUT_AGE).fillna(_UNSEEN_AGE)
    spin = facts["spin"].fillna(1.0 * (record["bowl_pp"] + record["bowl_death"] < _SPINNERS_GAP))
    held, overseas, unlisted = 1.0 * facts["held"], 1.0 * facts["overseas"], 1.0 - facts["on_list"]
    # An id that no match has yet borne out is a result, so it must not find a price either.
    last_price = facts["last_price"].fillna(facts["by_id"].where(record["matches"] > 0))
    last_price, asked = (np.log(x.clip(LOWEST_PRICE, 0.3) / LOWEST_PRICE) for x in (last_price, facts["asked"]))
    fee = held * asked.fillna(last_price).fillna(0.5 * np.log1p(record["home_matches"]))
    base_price = (1 - held) * asked.fillna(record["log_caps"])
    bowls = record["bowl_use"] / 24
    old = (age - 31).clip(0, 12)
    more = {
        "age": age,
        "young": (26 - age).clip(0, 8),
        "old": old,
        "spinner": spin * bowls,
        "seamer": (1 - spin) * bowls,
        "held": held,
        "overseas": overseas,
        "fee": fee,
        "base_price": base_price,
        "last_price": (1 - held) * last_price.fillna(0),
        "early_set": (1 - held) * (0.5 - facts["set_place"].fillna(0.5)),
        "mega_lot": (1 - held) * facts["mega"],
        "overseas_last_season": overseas * record["last_season"],
        "overseas_caps": overseas * record["log_caps"],
        "unlisted": unlisted,
        "unlisted_new": unlisted * (record["last_season"] == 0),
        "overseas_lot": (1 - held) * overseas,
        "overseas_seamer": overseas * (1 - spin) * bowls,
        "old_lot": (1 - held) * old,
        "all_round": np.minimum(record["bat_use"], record["bowl_use"]),
        "hitter": record["bat_sixes"] * record["bat_use"],
        "top_order": record["bat_pp"] * record["bat_use"],
        "keeper": 1.0 * (facts["role"] == Role.KEEPER),
        "bowler": 1.0 * (facts["role"] == Role.BOWLER),
    }
    return pd.concat([record, pd.DataFrame(more)], axis=1)
