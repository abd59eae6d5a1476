"""Forecasts runs added a ball, with one ridge regression for batting and one for bowling.

The IPL alone has too few seasons, so the regressions are trained on every player-year in the stronger leagues.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from simulator.league.arrays import Floats
from simulator.league.players import Role
from simulator.valuation.impact.adjusted_matches import AdjustedMatches
from simulator.valuation.impact.features import USUAL_BALLS, form_features, record_features
from simulator.valuation.impact.runs import SKILLS
from simulator.valuation.regression import LinearModel, fit_ridge

# Chosen on seasons to 2023: the weakest league trained on, in runs a ball; the ridge penalty, in balls; and the
# half-life of a training example's weight, in years.
_WEAKEST_LEAGUE, _PENALTY, TRAINING_HALF_LIFE = -0.2, 5000, 6
# Runs a ball: unsold players of 2018-2023 fell this much further short of their forecast, elsewhere, than sold ones.
_PASSED_OVER = 0.06
_OWN = {
    "bat": ("value", "recent_wickets", "dots", "level", "runs_pp", "runs_death", "sixes", "low", "use"),
    "bowl": ("value", "recent_wickets", "dots", "level", "pp", "death"),
}
_SHARED = ("bat_log_use", "bowl_log_use", "log_caps")


@dataclass(frozen=True)
class SkillModel:
    """A regression for each skill. The last column, `stage`, is the level of the league that next picks the player,
    since selection for a strong league is itself evidence of skill."""

    regressions: dict[str, LinearModel]

    def __call__(self, skill: str, rows: pd.DataFrame) -> Floats:
        """(rows,) runs a ball above the home league's average, for a player whom the home league picks."""
        return self.regressions[skill](rows.assign(stage=0.0))

    def unpicked(self, skill: str, rows: pd.DataFrame) -> Floats:
        """(rows,) how much lower the forecast is for a player whom the home league does not pick."""
        weaker = -rows[f"{skill}_level"].to_numpy().clip(max=0)
        return np.asarray(_PASSED_OVER + max(self.regressions[skill].slopes[-1], 0) * weaker)


def fit_skill(adjusted: AdjustedMatches) -> SkillModel:
    entries = adjusted.entries[adjusted.entries["standard"] > _WEAKEST_LEAGUE]
    new_year = entries["date"].to_numpy().astype("datetime64[Y]").astype("datetime64[D]")
    parts = [f"{skill}_{part}" for skill in SKILLS for part in ("runs", "wickets", "level", "balls")]
    years = entries[parts].groupby([entries["player"], new_year.astype(np.int64)], observed=True).sum()
    ids, day = (years.index.get_level_values(level) for level in (0, 1))
    usual = USUAL_BALLS.loc[[Role.ALLROUNDER] * len(years)]
    rows = record_features(form_features(adjusted, ids, day.to_numpy()), usual)
    regressions, decay = {}, 0.5 ** ((day.max() - day.to_numpy()) / 365.25 / TRAINING_HALF_LIFE)
    for skill in SKILLS:
        runs, wickets, level, balls = (years[name].to_numpy(float) for name in parts if name.startswith(skill))
        own = [f"{skill}_{part}" for part in _OWN[skill]]
        known = rows[[*own, *_SHARED]].assign(stage=level / balls.clip(1))
        regressions[skill] = fit_ridge(known, (runs + wickets + level) / balls.clip(1), balls * decay, _PENALTY)
    return SkillModel(regressions)
