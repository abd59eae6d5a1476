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

# Half-lives in years, chosen on seasons to 2023: skill fades slowly, a place in the side quickly.
SKILL_HALF_LIFE, USE_HALF_LIFE = 2.0, 0.8
# The balls at which each part of a record is half believed. Scoring rates settle much sooner than wickets do.
HALF_BELIEVED = {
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
# The same for the strength of his leagues, his share of balls in a phase, recent wickets, and (in matches) fielding.
_LEVEL_BALLS, _PHASE_BALLS, _STREAK_BALLS, _FIELDING_MATCHES = 60, 60, 200, 60


def form_features(adjusted: AdjustedMatches, ids: Iterable[str | None], day: Ints) -> pd.DataFrame:
    """Returns a row of shrunk, time-decayed rates and totals for each of `ids`, from his matches before his `day`."""
    entries = adjusted.entries
    form = form_as_of(entries, ids, day)
    total, lasting, lately = form.total, form.decay(SKILL_HALF_LIFE), form.decay(USE_HALF_LIFE)
    home, leading = form["home"], form["leading"]
    found: dict[str, Floats | Ints] = {"matches": form.matches, "recent_matches": total(lately)}
    found |= {"recent_home_matches": total(lately * home), "recent_caps": total(lately * leading)}
    for skill in SKILLS:
        balls = form[f"{skill}_balls"]
        seen = total(lasting * balls)
        found |= {f"{skill}_balls": total(balls), f"{skill}_seen": seen}
        found |= {f"{skill}_recent_balls": total(lately * balls), f"{skill}_home_balls": total(lately * home * balls)}
        for name, prior in HALF_BELIEVED.items():
            if name.startswith(skill):
                found[name] = total(lasting * form[name]) / (seen + prior)
        lately_seen = found[f"{skill}_recent_balls"] + _STREAK_BALLS
        found[f"{skill}_recent_wickets"] = total(lately * form[f"{skill}_wickets"]) / lately_seen
        level = total(lasting * form[f"{skill}_level"])
        found[f"{skill}_level"] = (level + UNSEEN_LEVEL * _LEVEL_BALLS) / (seen + _LEVEL_BALLS)
        for phase, usual in (("pp", 0.3), ("death", 0.2)):
            in_phase = total(lasting * form[f"{skill}_balls_{phase}"])
            found[f"{skill}_{phase}"] = (in_phase - usual * seen) / (seen + _PHASE_BALLS)
    found["fielding"] = total(lasting * form["fielding"]) / (total(lasting) + _FIELDING_MATCHES)
    found["home_matches"] = total(home)

    # Selection in the home league's last season, and in its last 25 days, when sides have settled.
    last_days = days(entries[entries["home"] > 0].groupby("season")["date"].max())
    ends = np.concatenate([[-np.inf, -np.inf], last_days])
    latest = np.searchsorted(ends, day)[form.player]
    played = day[form.player] - form.days_ago
    found["last_season"] = total(home * (played > ends[latest - 2]))
    found["run_in"] = total(home * (played > ends[latest - 1] - 25))
    found["idle_years"] = -form.largest(-form.days_ago, np.nan) / DAYS_A_YEAR
    found["career_years"] = form.largest(form.days_ago, np.nan) / DAYS_A_YEAR
    return pd.DataFrame(found)


# Balls faced and bowled a match by newcomers of each role, rounded from the IPL; they count for one match.
USUAL_BALLS = pd.DataFrame(
    {Role.BATTER: (14, 1), Role.KEEPER: (13, 0), Role.ALLROUNDER: (9, 12), Role.BOWLER: (1.5, 20)}, index=list(SKILLS)
).T
# The median age at a first recorded match among listed players, and that of listed players with none.
_DEBUT_AGE, _UNSEEN_AGE = 22.0, 22.0
# A bowler whose share of balls in the powerplay and at the death is this far below the usual is taken for a spinner.
_SPINNERS_GAP = -0.08


def record_features(record: pd.DataFrame, usual: pd.DataFrame) -> pd.DataFrame:
    """`record`, from `form_features`, with what follows from it. `usual` has each one's row of `USUAL_BALLS`."""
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
    record = record_features(
        form_features(ledger, facts["id"], facts["day"].to_numpy()), USUAL_BALLS.loc[facts["role"]]
    )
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
