"""What a player's record said of him on a given day."""

import numpy as np
import pandas as pd

from simulator.league.arrays import Floats, Ints
from simulator.valuation.impact.adjusted_matches import AdjustedMatches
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
# The level of the cricket that the record does not cover, in runs a ball: about that of India's domestic trophy.
UNSEEN_LEVEL = -0.25
_YEAR = 365.25


def form(ledger: AdjustedMatches, ids: pd.Series, day: Ints) -> pd.DataFrame:
    """A row for each of `ids`, from his matches before his `day`. No id, and no match yet, give the same row."""
    entries = ledger.entries
    player = entries["player"].cat.codes.to_numpy().astype(np.int64)
    order = np.argsort(player, kind="stable")
    stride = 1 << 20  # more days than any date has
    stamps = (player * stride + entries["day"].to_numpy())[order]
    wanted = entries["player"].cat.categories.get_indexer(pd.Index(ids, dtype=object)).astype(np.int64) * stride
    first = np.searchsorted(stamps, wanted)
    count = np.searchsorted(stamps, wanted + day) - first
    whose = np.repeat(np.arange(len(ids)), count)
    rows = order[np.arange(count.sum()) + np.repeat(first - np.cumsum(count) + count, count)]

    def column(name: str) -> Floats:
        return np.asarray(entries[name].to_numpy()[rows])

    def total(values: Floats) -> Floats:
        return np.bincount(whose, values, len(ids)).astype(float)

    ago = (day[whose] - column("day")) / _YEAR
    lasting, lately = 0.5 ** (ago / SKILL_HALF_LIFE), 0.5 ** (ago / USE_HALF_LIFE)
    home, leading = column("home"), column("leading")
    found: dict[str, Floats | Ints] = {"matches": count, "recent_matches": total(lately)}
    found |= {"recent_home_matches": total(lately * home), "recent_caps": total(lately * leading)}
    for skill in SKILLS:
        balls = column(f"{skill}_balls")
        seen = total(lasting * balls)
        found |= {f"{skill}_balls": total(balls), f"{skill}_seen": seen}
        found |= {f"{skill}_recent_balls": total(lately * balls), f"{skill}_home_balls": total(lately * home * balls)}
        for name, prior in HALF_BELIEVED.items():
            if name.startswith(skill):
                found[name] = total(lasting * column(name)) / (seen + prior)
        lately_seen = found[f"{skill}_recent_balls"] + _STREAK_BALLS
        found[f"{skill}_recent_wickets"] = total(lately * column(f"{skill}_wickets")) / lately_seen
        level = total(lasting * column(f"{skill}_level"))
        found[f"{skill}_level"] = (level + UNSEEN_LEVEL * _LEVEL_BALLS) / (seen + _LEVEL_BALLS)
        for phase, usual in (("pp", 0.3), ("death", 0.2)):
            in_phase = total(lasting * column(f"{skill}_balls_{phase}"))
            found[f"{skill}_{phase}"] = (in_phase - usual * seen) / (seen + _PHASE_BALLS)
    found["fielding"] = total(lasting * column("fielding")) / (total(lasting) + _FIELDING_MATCHES)
    found["home_matches"] = total(home)

    # Selection in the home league's last season, and in its last 25 days, when sides have settled.
    calendar = entries[entries["home"] > 0].groupby("season")["day"].max().to_numpy()
    ends = np.concatenate([np.full(2, -stride), calendar])
    latest = np.searchsorted(ends, day)[whose]
    played = column("day")
    found["last_season"] = total(home * (played > ends[latest - 2]))
    found["run_in"] = total(home * (played > ends[latest - 1] - 25))

    span = np.full((2, len(ids)), np.nan)
    ending = np.cumsum(count)[count > 0]
    span[:, count > 0] = ago[ending - 1], ago[ending - count[count > 0]]
    return pd.DataFrame(found | {"idle_years": span[0], "career_years": span[1]})
