"""The impact rating's features, from a player's form and from what the auction list says of him."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from simulator.league.arrays import Floats, Ints
from simulator.league.players import Role
from simulator.valuation.form import DAYS_A_YEAR, days, form_as_of
from simulator.valuation.impact.adjusted_matches import UNSEEN_LEVEL, AdjustedMatches
from simulator.valuation.impact.facts import LOWEST_PRICE
from simulator.valuation.impact.runs import SKILLS

# Half-lives in years, chosen on seasons to 2023. Skill changes slowly, and selection quickly.
SKILL_HALF_LIFE, USE_HALF_LIFE = 2.0, 0.8
# Each rate is shrunk toward 0 by a prior of this many balls. Scoring rates are far less noisy than wicket rates.
PRIOR_BALLS = {
    "bat_runs": 300,
    "bat_runs_pp": 300,
    "bat_runs_death": 300,
    "bat_low": 300,
    "bat_wickets": 2400,
    "bat_sixes": 200,
    "bat_dots": 300,
    "bowl_runs": 400,
    "bowl_wickets": 2400,
    "bowl_dots": 300,
}
# The priors for the level of his leagues, his share of balls in a phase, recent wickets and (in matches) fielding.
_LEVEL_BALLS, _PHASE_BALLS, _STREAK_BALLS, _FIELDING_MATCHES = 60, 60, 200, 60


def form_features(adjusted: AdjustedMatches, ids: Iterable[str | None], day: Ints) -> pd.DataFrame:
    """Returns a row of shrunk, time-decayed rates and totals for each of `ids`, from his matches before his `day`."""
    entries = adjusted.entries
    form = form_as_of(entries, ids, day)
    total, slow_decay, fast_decay = form.total, form.decay(SKILL_HALF_LIFE), form.decay(USE_HALF_LIFE)
    home, leading = form["home"], form["leading"]
    columns: dict[str, Floats | Ints] = {"matches": form.matches, "recent_matches": total(fast_decay)}
    columns |= {"recent_home_matches": total(fast_decay * home), "recent_caps": total(fast_decay * leading)}
    for skill in SKILLS:
        balls = form[f"{skill}_balls"]
        decayed_balls = total(slow_decay * balls)
        columns |= {f"{skill}_balls": total(balls), f"{skill}_seen": decayed_balls}
        columns |= {
            f"{skill}_recent_balls": total(fast_decay * balls),
            f"{skill}_home_balls": total(fast_decay * home * balls),
        }
        for name, prior in PRIOR_BALLS.items():
            if name.startswith(skill):
                columns[name] = total(slow_decay * form[name]) / (decayed_balls + prior)
        recent_balls = columns[f"{skill}_recent_balls"] + _STREAK_BALLS
        columns[f"{skill}_recent_wickets"] = total(fast_decay * form[f"{skill}_wickets"]) / recent_balls
        level = total(slow_decay * form[f"{skill}_level"])
        columns[f"{skill}_level"] = (level + UNSEEN_LEVEL * _LEVEL_BALLS) / (decayed_balls + _LEVEL_BALLS)
        for phase, usual in (("pp", 0.3), ("death", 0.2)):
            in_phase = total(slow_decay * form[f"{skill}_balls_{phase}"])
            columns[f"{skill}_{phase}"] = (in_phase - usual * decayed_balls) / (decayed_balls + _PHASE_BALLS)
    columns["fielding"] = total(slow_decay * form["fielding"]) / (total(slow_decay) + _FIELDING_MATCHES)
    columns["home_matches"] = total(home)

    # Selection in the home league's last season, and in its last 25 days, when sides have settled.
    last_days = days(entries[entries["home"] > 0].groupby("season")["date"].max())
    ends = np.concatenate([[-np.inf, -np.inf], last_days])
    latest = np.searchsorted(ends, day)[form.player]
    played = days(entries["date"])[form.row]
    columns["last_season"] = total(home * (played > ends[latest - 2]))
    columns["run_in"] = total(home * (played > ends[latest - 1] - 25))
    columns["idle_years"] = -form.largest(-form.days_ago, np.nan) / DAYS_A_YEAR
    columns["career_years"] = form.largest(form.days_ago, np.nan) / DAYS_A_YEAR
    return pd.DataFrame(columns)


# Balls faced and bowled a match by newcomers of each role, rounded from the IPL; they count for one match.
USUAL_BALLS = pd.DataFrame(
    {Role.BATTER: (14, 1), Role.KEEPER: (13, 0), Role.ALLROUNDER: (9, 12), Role.BOWLER: (1.5, 20)}, index=list(SKILLS)
).T
# The median age at a first recorded match among listed players, and that of listed players with none.
_DEBUT_AGE, _UNSEEN_AGE = 22.0, 22.0
# A bowler whose share of balls in the powerplay and at the death is this far below the usual is taken for a spinner.
_SPINNERS_GAP = -0.08


def record_features(record: pd.DataFrame, usual: pd.DataFrame) -> pd.DataFrame:
    """Adds derived columns to the result of `form_features`. `usual` has each player's row of `USUAL_BALLS`."""
    recent = record["recent_matches"]
    derived = {
        "idle": record["idle_years"].fillna(0).clip(0.5, 2.5) - 0.5,
        "log_recent": np.log1p(recent),
        "log_caps": np.log1p(record["recent_caps"]),
        "log_home": np.log1p(record["recent_home_matches"]),
    }
    for skill in SKILLS:
        use = (record[f"{skill}_recent_balls"] + usual[skill].to_numpy()) / (recent + 1)
        home_use = (record[f"{skill}_home_balls"] + use) / (record["recent_home_matches"] + 1)
        derived |= {f"{skill}_use": use, f"{skill}_home_use": home_use, f"{skill}_log_use": np.log1p(use)}
        derived[f"{skill}_value"] = record[f"{skill}_runs"] + record[f"{skill}_wickets"]
    return pd.concat([record, pd.DataFrame(derived)], axis=1)


def features(adjusted: AdjustedMatches, facts: pd.DataFrame) -> pd.DataFrame:
    """Returns the features for each row of `facts`, from the matches before its day. Blanks in a list are imputed."""
    record = record_features(
        form_features(adjusted, facts["id"], facts["day"].to_numpy()), USUAL_BALLS.loc[facts["role"]]
    )
    age = facts["age"].fillna(record["career_years"] + _DEBUT_AGE).fillna(_UNSEEN_AGE)
    spin = facts["spin"].fillna(1.0 * (record["bowl_pp"] + record["bowl_death"] < _SPINNERS_GAP))
    held, overseas, unlisted = 1.0 * facts["held"], 1.0 * facts["overseas"], 1.0 - facts["on_list"]
    # Having an id before a first match reveals the future, so such an id must not find an earlier price.
    last_price = facts["last_price"].fillna(facts["by_id"].where(record["matches"] > 0))
    last_price, asked = (np.log(x.clip(LOWEST_PRICE, 0.3) / LOWEST_PRICE) for x in (last_price, facts["asked"]))
    fee = held * asked.fillna(last_price).fillna(0.5 * np.log1p(record["home_matches"]))
    base_price = (1 - held) * asked.fillna(record["log_caps"])
    bowls = record["bowl_use"] / 24
    old = (age - 31).clip(0, 12)
    derived = {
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
        "early_set": (1 - held) * (0.5 - facts["set_rank"].fillna(0.5)),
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
    return pd.concat([record, pd.DataFrame(derived)], axis=1)
