"""The rating of a player's record: his coming season in runs, with intervals. `value.py` builds on it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date

import numpy as np
import pandas as pd

from simulator.league.arrays import Floats
from simulator.league.auction import Auction
from simulator.league.players import Role
from simulator.records.cache import cached
from simulator.records.past import Past
from simulator.valuation.form import days
from simulator.valuation.impact.adjusted_matches import adjusted_matches_of
from simulator.valuation.impact.facts import listed_facts, price_history
from simulator.valuation.impact.features import USUAL_BALLS, features, form_features, record_features
from simulator.valuation.impact.forecast import Forecaster, fit_forecaster, rating_training_set
from simulator.valuation.impact.runs import REPLACEMENT, SKILLS
from simulator.valuation.impact.skill import fit_skill
from simulator.valuation.regression import LinearModel, fit_ridge

_LATER = ("next", "after_next")
# The columns that add up to `impact`, and those that give it for the later seasons.
PART_COLUMNS = tuple(f"impact_{part}" for part in (*SKILLS.values(), "fielding"))
LATER_COLUMNS = tuple(f"impact_{season}" for season in _LATER)
# The standard deviation of one ball's worth, and of a well-known and an unknown player's true rate about its forecast,
# in runs. `backtest ratings` reports how often the intervals hold.
_BALL_SPREAD, _KNOWN_SPREAD, _UNKNOWN_SPREAD = 2.6, 0.05, 0.11
# Standard deviations from the middle of a normal distribution to either end of its central 80%.
Z_80 = 1.2816
# An unsold player may be injured or retired, so he keeps only this share of his marked-down forecast. That is about
# what hindsight gave such players on seasons to 2023.
_PASSED_OVER_SHARE = 0.3
# The recent balls at which `certainty` is a half, and those under which a player needs scouting (about five matches).
HALF_TRUSTED_BALLS, SCOUTING_BALLS = 400, 120
# Judgement: a record of under about 500 matches is too short to fit skill on.
_FEWEST_APPEARANCES = 11_000


@dataclass(frozen=True)
class _Fitted:
    forecaster: Forecaster
    ageing: dict[str, LinearModel]


def _fit(past: Past) -> _Fitted:
    adjusted = adjusted_matches_of(past)
    rows, outcomes = rating_training_set(past, adjusted)
    forecaster = fit_forecaster(adjusted, rows, outcomes)
    rows = forecaster(rows)
    # Ageing is later value as a multiple of this season's forecast, weighted toward regulars. A leaver counts as 0.
    expected = (14 * rows["merit"] * rows["share"]).clip(lower=1).to_numpy()
    ageing = {}
    for season in _LATER:
        value = outcomes[f"value_{season}"]
        weight = outcomes["in_squad"].to_numpy() * value.notna().to_numpy() * expected**2 / np.mean(expected**2)
        weight *= 1 - 0.8 * rows["unlisted"].to_numpy()  # their ages are estimates
        ageing[season] = fit_ridge(rows[["age"]], value.fillna(0).to_numpy() / expected, weight, 100)
    return _Fitted(forecaster, ageing)


def _fitted(past: Past) -> _Fitted:
    """Returns the regressions. Women's skill is fitted on women's cricket.

    Selection, workload and ageing are always fitted on the IPL, since they need many seasons of one league.
    """
    mens = past.mens
    fitted = cached(("impact", mens.key), lambda: _fit(mens))
    if past.league is mens.league or len(past.appearances) < _FEWEST_APPEARANCES:
        return fitted
    skill = cached(("skill", past.matches_key), lambda: fit_skill(adjusted_matches_of(past)))
    return replace(fitted, forecaster=replace(fitted.forecaster, skill=skill))


def intervals(rated: pd.DataFrame, matches: int) -> pd.DataFrame:
    """Adds 80% prediction intervals for `quality`, `impact` and `expected_runs`, and `impact_error`.

    That is the standard deviation of his true impact about the rating, without the luck of one season. They follow
    from `p_picked`, `availability`, `balls_a_match` and `certainty`.
    """
    rate_variance = _KNOWN_SPREAD**2 + (_UNKNOWN_SPREAD**2 - _KNOWN_SPREAD**2) * (1 - rated["certainty"])
    full_balls = rated["balls_a_match"] * max(matches, 1)

    def spread(share: pd.Series, mean: pd.Series) -> pd.Series:
        # The share played varies about half as much as it would if he played every match or none.
        share_variance, balls = 0.5 * (1 - share) / share.clip(lower=1e-3), share * full_balls
        return (
            _BALL_SPREAD**2 * balls + rate_variance * balls**2 * (1 + share_variance) + share_variance * mean**2
        ) ** 0.5

    rated = rated.assign(impact_error=rate_variance**0.5 * full_balls * rated["availability"] * rated["p_picked"])
    spreads = {
        "quality": (rate_variance + _BALL_SPREAD**2 / full_balls.clip(lower=1)) ** 0.5,
        "impact": spread(rated["availability"], rated["impact"]),
        "expected_runs": spread(rated["availability"] * rated["p_picked"], rated["expected_runs"]),
    }
    for name, deviation in spreads.items():
        rated[f"{name}_low"], rated[f"{name}_high"] = rated[name] - Z_80 * deviation, rated[name] + Z_80 * deviation
    return rated


@dataclass(frozen=True)
class ImpactRating:
    """The `record` rating: runs over a replacement player in the coming season."""

    def rate(self, auction: Auction, past: Past) -> pd.DataFrame:
        """A row for each of `auction.players`; docs/background/ratings.md describes the columns."""
        past = past.known_to(auction)
        fitted = _fitted(past)
        facts = listed_facts(auction, price_history(past))
        # With seasons missing from the record, he is rated for the first of them and then aged to this one.
        missing = _missing_seasons(auction, past)
        rows = fitted.forecaster(features(adjusted_matches_of(past), facts.assign(age=facts["age"] - missing)))
        multiples = [np.ones(len(rows)), *(model(rows).clip(1e-6) for model in fitted.ageing.values())]
        for _ in range(missing):
            multiples.append(multiples[-1] ** 2 / multiples[-2])
        now, *later = multiples[missing:]
        seen = rows["bat_seen"] + rows["bowl_seen"]
        certainty = seen / (seen + HALF_TRUSTED_BALLS)
        matches = auction.rules.season_matches * rows["availability"]

        parts = {
            name: (rows[f"{skill}_rate"] + REPLACEMENT) * rows[f"{skill}_load"] for skill, name in SKILLS.items()
        } | {"fielding": rows["fielding"]}
        # The regressions are fitted on players who were picked, so one who may not be is marked down toward 0.
        picked = sum(parts.values())
        markdown = sum(fitted.forecaster.skill.unpicked(skill, rows) * rows[f"{skill}_load"] for skill in SKILLS)
        passed_over = _PASSED_OVER_SHARE * np.maximum(1 - markdown / np.maximum(picked, 1e-9), 0)
        kept = np.where(picked > 0, 1 - (1 - rows["wanted"]) * (1 - passed_over), 1.0) * np.where(picked > 0, now, 1.0)
        parts = {name: part * kept * matches for name, part in parts.items()}
        impact = sum(parts.values())
        rated = pd.DataFrame(
            {
                "quality": rows["merit"] / rows["use"] - REPLACEMENT,
                "impact": impact,
                **{f"impact_{name}": part for name, part in parts.items()},
                "p_picked": (rows["share"] / rows["availability"]).clip(upper=1),
                "availability": rows["availability"],
                **{
                    f"impact_{season}": _aged(np.asarray(impact), multiple / now)
                    for season, multiple in zip(_LATER, later, strict=True)
                },
                "balls_a_match": rows["use"],
                "certainty": certainty,
                "evidence_balls": (rows["bat_balls"] + rows["bowl_balls"]).astype(int),
                "has_record": rows["matches"] > 0,
                "needs_scouting": seen < SCOUTING_BALLS,
            }
        )
        return intervals(rated.assign(expected_runs=impact * rated["p_picked"]), auction.rules.season_matches)


def _missing_seasons(auction: Auction, past: Past) -> int:
    """The league's seasons between the last on record and the auction's own, up to the two that ageing is fitted on."""
    seasons = past.league_appearances["season"]
    return int(np.clip(auction.season - 1 - seasons.max(), 0, len(_LATER))) if len(seasons) else 0


def _aged(impact: Floats, multiple: Floats) -> Floats:
    return np.where(impact > 0, impact * multiple.clip(0), impact)


def rating_features(past: Past, ids: Sequence[str | None], dates: Sequence[date]) -> pd.DataFrame:
    """Returns a row for each id, from his matches before its date. Only `idle_years` and `career_years` can be NaN.

    `bat_skill` and `bowl_skill` are runs a ball above the home league's average, `merit` is runs a match over a
    replacement, and the rest are the columns of `form_features` and `record_features`.
    """
    record = form_features(adjusted_matches_of(past), ids, days(list(dates)))
    rows = record_features(record, USUAL_BALLS.loc[[Role.ALLROUNDER] * len(record)])
    skills = {f"{skill}_skill": _fitted(past).forecaster.skill(skill, rows) for skill in SKILLS}
    merit = sum((skills[f"{skill}_skill"] + REPLACEMENT) * rows[f"{skill}_home_use"] for skill in SKILLS)
    return rows.assign(**skills, merit=merit)
