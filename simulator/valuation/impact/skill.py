"""Runs added a ball with bat and ball, forecast from the record.

The IPL alone has too few seasons to say how much each part of a record matters, so every year of every player in the
stronger leagues teaches it.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from simulator.league.arrays import Floats
from simulator.league.players import Role
from simulator.valuation.impact.adjusted_matches import AdjustedMatches
from simulator.valuation.impact.features import USUAL_BALLS, form_features, record_features
from simulator.valuation.impact.regression import LinearModel, fit_ridge
from simulator.valuation.impact.runs import SKILLS

# Chosen on seasons to 2023: the weakest league that teaches, in runs a ball; the ridge penalty, in balls; and the years
# in which a lesson loses half its weight, as the game changes.
_WEAKEST_LEAGUE, _PENALTY, LESSON_HALF_LIFE = -0.2, 5000, 6
# Runs a ball: unsold players of 2018-2023 fell this much further short of their forecast, elsewhere, than sold ones.
_PASSED_OVER = 0.06
_OWN = {
    "bat": ("value", "recent_wickets", "dots", "level", "runs_pp", "runs_death", "sixes", "low", "use"),
    "bowl": ("value", "recent_wickets", "dots", "level", "pp", "death"),
}
_SHARED = ("bat_log_use", "bowl_log_use", "log_caps")


@dataclass(frozen=True)
class SkillModel:
    """A line for each skill. Its last column is `stage`, the level of the league in which he is next picked: being
    picked for a strong one is itself evidence."""

    lines: dict[str, LinearModel]

    def __call__(self, skill: str, rows: pd.DataFrame) -> Floats:
        """(rows,) runs a ball above the home league's average, for a player whom the home league picks."""
        return self.lines[skill](rows.assign(stage=0.0))

    def unpicked(self, skill: str, rows: pd.DataFrame) -> Floats:
        """(rows,) how much less that is for one whom it passes over, and who plays on where he has been playing."""
        weaker = -rows[f"{skill}_level"].to_numpy().clip(max=0)
        return np.asarray(_PASSED_OVER + max(self.lines[skill].slopes[-1], 0) * weaker)


def fit_skill(ledger: AdjustedMatches) -> SkillModel:
    entries = ledger.entries[ledger.entries["standard"] > _WEAKEST_LEAGUE]
    new_year = entries["date"].to_numpy().astype("datetime64[Y]").astype("datetime64[D]")
    parts = [f"{skill}_{part}" for skill in SKILLS for part in ("runs", "wickets", "level", "balls")]
    years = entries[parts].groupby([entries["player"], new_year.astype(np.int64)], observed=True).sum()
    ids, day = (years.index.get_level_values(level) for level in (0, 1))
    usual = USUAL_BALLS.loc[[Role.ALLROUNDER] * len(years)]
    rows = record_features(form_features(ledger, ids, day.to_numpy()), usual)
    lines, fading = {}, 0.5 ** ((day.max() - day.to_numpy()) / 365.25 / LESSON_HALF_LIFE)
    for skill in SKILLS:
        runs, wickets, level, balls = (years[name].to_numpy(float) for name in parts if name.startswith(skill))
        own = [f"{skill}_{part}" for part in _OWN[skill]]
        known = rows[[*own, *_SHARED]].assign(stage=level / balls.clip(1))
        lines[skill] = fit_ridge(known, (runs + wickets + level) / balls.clip(1), balls * fading, _PENALTY)
    return SkillModel(lines)
