"""Price features from a player's form: how much he has played lately, at what level, and how well."""

from collections.abc import Sequence
from datetime import date

import numpy as np
import pandas as pd

from simulator.league.arrays import Floats, Ints
from simulator.league.leagues import LEAGUES
from simulator.records.past import PHASES, Past
from simulator.valuation.form import form_as_of
from simulator.valuation.long_form import long_form_as_of
from simulator.valuation.prices.list_features import Features

# Internationals count as top class between these sides; Cricsheet has no matches of Afghanistan.
LEADING_NATIONS = (
    *("Australia", "Bangladesh", "England", "India", "New Zealand"),
    *("Pakistan", "South Africa", "Sri Lanka", "West Indies"),
)
LEADING_LEAGUES = ("bbl", "cpl", "hnd", "ilt", "mlc", "msl", "psl", "sat", "wbb", "wsl", "wtc")
LEVELS = ("ipl", "intl", "league", "minor")
# The weight that franchises give to each of LEVELS. A match's `headlines` are its runs plus this many for a wicket.
LEVEL_WEIGHTS = np.array([1, 1, 0.6, 0.3])
HEADLINE_WICKET = 20
# Roughly the runs that a wicket takes off a T20 total, and a regular's runs a ball over a replacement player.
RUNS_PER_WICKET = 7.0
OVER_REPLACEMENT = 0.25
# Days in which a match loses half its weight.
HALF_LIVES = {"now": 120, "late": 365, "long": 1100, "career": np.inf}
# Days without an IPL match that mean a whole season missed.
_SEASON_MISSED = 400
# Plain career figures, for the published models. Shares are of the top-class runs and wickets of the whole list.
CAREER = ("run_share", "wicket_share", "caps", "ipl_games", "average", "scoring", "economy", "wickets_a_match")


def _levels(rows: pd.DataFrame) -> Ints:
    """(rows,) each match's level, as an index into LEVELS."""
    top = rows["team"].isin(LEADING_NATIONS) & rows["opponent"].isin(LEADING_NATIONS)
    home, league = rows["competition"].isin(LEAGUES), rows["competition"].isin(LEADING_LEAGUES)
    return np.select([home, top, league], [0, 1, 2], 3)


def _match_figures(rows: pd.DataFrame) -> dict[str, Floats]:
    """(rows,) each: a player's figures in a match. `_edge` is runs above the par of that phase of that match."""

    def column(name: str) -> Floats:
        return rows[name].to_numpy(dtype=np.float64)

    match = pd.factorize(rows["match_id"])[0]
    figures = {
        name: column(name)
        for name in ("bat_runs", "bat_balls", "bat_outs", "sixes", "bowl_balls", "bowl_runs", "bowl_wickets")
    }
    for skill, events, sign in (("bat", "outs", 1), ("bowl", "wickets", -1)):
        over_par = np.zeros(len(rows))
        for phase in PHASES:
            balls = column(f"{skill}_balls_{phase}")
            net = column(f"{skill}_runs_{phase}") - RUNS_PER_WICKET * column(f"{skill}_{events}_{phase}")
            par = np.bincount(match, net) / np.maximum(np.bincount(match, balls), 1)
            over_par += sign * (net - par[match] * balls)
        figures[f"{skill}_edge"] = over_par
    figures["matches"] = np.ones(len(rows))
    figures["death_balls"] = column("bowl_balls_death")
    figures["new_balls"] = column("bowl_balls_pp")
    figures["opened"] = np.isin(column("bat_position"), (1, 2)).astype(np.float64)
    figures["headlines"] = figures["bat_runs"] + HEADLINE_WICKET * figures["bowl_wickets"]
    figures["finish_runs"] = column("bat_runs_death")
    return figures


class FormFeatures:
    """Per-match figures for the whole record, computed once so that features can be read as of any earlier date."""

    def __init__(self, past: Past) -> None:
        rows = past.appearances
        self._table = rows[["player", "date", "competition"]].astype({"player": "category"})
        self._level, self._figures = _levels(rows), _match_figures(rows)
        self._long_form = past.long_form
        self._leading_long_form = self._long_form[_levels(self._long_form) == LEVELS.index("intl")]

    def totals(self, ids: Sequence[str | None], on: date) -> Features:
        """(players, LEVELS) each: every figure summed with each half-life, the `best` match, and days `idle`."""
        form = form_as_of(self._table, ids, on)
        form = form.split_by(self._level[form.row], len(LEVELS))
        weights = {span: form.decay(half_life, unit_days=1) for span, half_life in HALF_LIVES.items()}
        totals = {
            "idle": -form.largest(-form.days_ago, -np.inf),
            "since_debut": form.largest(form.days_ago, 0),
            "best": form.largest(self._figures["headlines"][form.row] * weights["late"], 0),
        }
        for name, figure in self._figures.items():
            values = figure[form.row]
            totals |= {f"{name}_{span}": form.total(values * weight) for span, weight in weights.items()}
        return {name: total.reshape(-1, len(LEVELS)) for name, total in totals.items()}

    def features(self, ids: Sequence[str | None], on: date) -> Features:
        """(players,) each. One with no match before `on` gets the same whether or not he has an id."""
        totals, long_form = self.totals(ids, on), long_form_as_of(self._long_form, ids, on)
        long_caps = form_as_of(self._leading_long_form, ids, on)
        since_last_cap = np.minimum(totals["idle"][:, 1], -long_caps.largest(-long_caps.days_ago, -np.inf))

        def worth(skill: str, span: str) -> Floats:
            return totals[f"{skill}_edge_{span}"] + OVER_REPLACEMENT * totals[f"{skill}_balls_{span}"]

        def overall(figure: str) -> Floats:
            return np.asarray(totals[f"{figure}_late"] @ LEVEL_WEIGHTS)

        by_level = {
            "matches": np.sqrt(totals["matches_late"]),
            "worth": _signed_root(worth("bat", "late") + worth("bowl", "late")),
            "headlines": np.sqrt(totals["headlines_now"]),
            "edge": (totals["bat_edge_late"] + totals["bowl_edge_late"]) / (totals["matches_late"] + 5),
        }
        all_worth = (worth("bat", "late") + worth("bowl", "late")) @ LEVEL_WEIGHTS
        headlines = np.sqrt((totals["headlines_now"] + totals["headlines_late"]) @ LEVEL_WEIGHTS)
        faced, bowled, matches = overall("bat_balls"), overall("bowl_balls"), overall("matches") + 2
        return {
            **{f"{level}_{name}": by_level[name][:, at] for name in by_level for at, level in enumerate(LEVELS)},
            **{
                f"{skill}_{span}": _signed_root(worth(skill, span) @ LEVEL_WEIGHTS)
                for skill in ("bat", "bowl")
                for span in ("now", "long")
            },
            "worth": all_worth,
            "root_worth": _signed_root(all_worth),
            "headlines": headlines,
            "new_face": headlines * np.isinf(totals["idle"][:, 0]),
            "best_day": (totals["best"] * LEVEL_WEIGHTS).max(axis=1),
            "rising": (totals["matches_now"] + totals["matches_late"])
            @ LEVEL_WEIGHTS
            / (totals["matches_long"] @ LEVEL_WEIGHTS + 3),
            "career_years": np.sqrt(totals["since_debut"].max(axis=1) / 365),
            "ipl_career": np.sqrt(totals["matches_long"][:, 0]),
            "intl_career": np.sqrt(totals["matches_long"][:, 1]),
            # Rates are shrunk toward typical values by a prior of 100 to 150 balls.
            "strike_rate": (overall("bat_runs") + 120) / (faced + 100),
            "six_rate": (overall("sixes") + 4) / (faced + 100),
            "wicket_rate": (overall("bowl_wickets") + 7.5) / (bowled + 150),
            "bat_rate": overall("bat_edge") / (faced + 150),
            "bowl_rate": overall("bowl_edge") / (bowled + 150),
            "death_bowling": np.sqrt(overall("death_balls")),
            "new_ball": np.sqrt(overall("new_balls")),
            "opens": overall("opened") / matches,
            "finishing": np.sqrt(overall("finish_runs")),
            "both_skills": np.sqrt(np.minimum(faced, 0.8 * bowled) / matches),
            "bowled": bowled / matches,
            "faced": faced / matches,
            "played": np.isfinite(totals["idle"]).any(axis=1).astype(np.float64),
            "idle": np.log(totals["idle"].min(axis=1).clip(20, 700)),
            "missed_ipl": (np.isfinite(totals["idle"][:, 0]) & (totals["idle"][:, 0] > _SEASON_MISSED)).astype(float),
            "intl_idle": np.log(since_last_cap.clip(30, 1500)),
            "test_form": long_form["test_form"].to_numpy(),
            **_career(totals, long_caps.matches),
        }


def _career(totals: dict[str, Floats], long_form_caps: Ints) -> Features:
    """Returns the CAREER features. Rates are over all T20 cricket, and NaN on fewer than ten overs."""
    runs, wickets = (totals[f"{figure}_career"][:, :2].sum(axis=1) for figure in ("bat_runs", "bowl_wickets"))
    whole = {name.removesuffix("_career"): total.sum(axis=1) for name, total in totals.items() if "_career" in name}
    faced, bowled = (np.where(whole[balls] >= 60, whole[balls], np.nan) for balls in ("bat_balls", "bowl_balls"))
    return {
        "run_share": 100 * runs / max(runs.sum(), 1),
        "wicket_share": 100 * wickets / max(wickets.sum(), 1),
        "caps": totals["matches_career"][:, 1] + long_form_caps,
        "ipl_games": totals["matches_career"][:, 0],
        "average": np.where(np.isnan(faced), np.nan, whole["bat_runs"] / np.maximum(whole["bat_outs"], 1)),
        "scoring": 100 * whole["bat_runs"] / faced,
        "economy": 6 * whole["bowl_runs"] / bowled,
        "wickets_a_match": whole["bowl_wickets"] / np.maximum(whole["matches"], 1),
    }


def _signed_root(values: Floats) -> Floats:
    return np.asarray(np.sign(values) * np.sqrt(np.abs(values)))
