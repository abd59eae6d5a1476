"""Converts a scout's scorecard figures into runs above average."""

from dataclasses import dataclass

import pandas as pd

from simulator.records.past import Past
from simulator.valuation.impact.adjusted_matches import UNSEEN_LEVEL, adjusted_matches_of
from simulator.valuation.impact.runs import SKILLS, WICKET_RUNS

_DOMESTIC_LEAGUE = "sma"
_RECENT_SEASONS = 2
# Totals do not say when a wicket fell.
_WICKET = WICKET_RUNS["mid"]


@dataclass(frozen=True)
class Figures:
    """Totals with bat and ball. Dismissals or wickets that are not given are taken at the league's rate."""

    runs: float = 0
    balls_faced: float = 0
    outs: float | None = None
    runs_conceded: float = 0
    balls_bowled: float = 0
    wickets: float | None = None

    @property
    def balls(self) -> float:
        return self.balls_faced + self.balls_bowled


@dataclass(frozen=True)
class Par:
    """A league's totals over its latest seasons, and its level with bat and ball, in runs a ball."""

    totals: pd.Series
    levels: tuple[float, ...] = (0.0, 0.0)

    def above(self, figures: Figures) -> tuple[float, float]:
        """Batting and bowling runs above the home league's average."""
        batting = self._net("bat", "outs", figures.runs, figures.outs, figures.balls_faced)
        bowling = -self._net("bowl", "wickets", figures.runs_conceded, figures.wickets, figures.balls_bowled)
        return batting + self.levels[0] * figures.balls_faced, bowling + self.levels[1] * figures.balls_bowled

    def _net(self, skill: str, fallen: str, runs: float, wickets: float | None, balls: float) -> float:
        usual = self.totals * balls / max(self.totals[f"{skill}_balls"], 1)
        extra_wickets = 0 if wickets is None else wickets - usual[f"{skill}_{fallen}"]
        return float(runs - usual[f"{skill}_runs"] - _WICKET * extra_wickets)


def _totals(past: Past, competition: str) -> pd.Series:
    rows = past.appearances[past.appearances["competition"] == competition]
    recent: pd.DataFrame = rows[rows["season"] > rows["season"].max() - _RECENT_SEASONS]
    return recent.sum(numeric_only=True)


def home_par(past: Past) -> Par:
    return Par(_totals(past, past.league.competition))


def domestic_par(past: Past) -> Par:
    """Returns par in India's domestic trophy or, if the record lacks it, the home league's totals at UNSEEN_LEVEL."""
    leagues = adjusted_matches_of(past).leagues.set_index("league")
    if _DOMESTIC_LEAGUE not in leagues.index:
        return Par(home_par(past).totals, (UNSEEN_LEVEL, UNSEEN_LEVEL))
    return Par(_totals(past, _DOMESTIC_LEAGUE), tuple(float(leagues[skill][_DOMESTIC_LEAGUE]) for skill in SKILLS))
