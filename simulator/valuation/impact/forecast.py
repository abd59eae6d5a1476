"""The regressions that forecast a player's rate, workload, selection and availability in the coming season."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from simulator.league.arrays import Floats
from simulator.league.errors import UserError
from simulator.records.past import Past
from simulator.valuation.impact.adjusted_matches import AdjustedMatches
from simulator.valuation.impact.facts import listed_facts, price_history, unlisted_facts
from simulator.valuation.impact.features import features
from simulator.valuation.impact.runs import REPLACEMENT, SKILLS, season_totals
from simulator.valuation.impact.skill import TRAINING_HALF_LIFE, SkillModel, fit_skill
from simulator.valuation.regression import LinearModel, fit_ridge

# Features, ridge penalties (in balls, matches or players) and weights were all chosen on seasons to 2023.
_RATE = ("overseas", "spinner", "seamer", "age", "bowler")
_USE = (
    *("bat_use", "bowl_use", "bat_home_use", "bowl_home_use", "skill", "top_order"),
    *("log_home", "last_season", "run_in", "fee", "overseas", "bowler", "old"),
)
_SELECTION = (
    *("merit", "use", "bat_level", "last_season", "run_in", "recent_home_matches", "overseas_last_season"),
    *("log_recent", "log_caps", "overseas_caps", "idle", "young", "old", "overseas", "keeper", "bowler"),
    *("held", "fee", "base_price", "last_price", "early_set", "mega_lot", "unlisted", "unlisted_new"),
)
# What the market pays for beyond what gets a player picked.
_DEMAND = (*_SELECTION, "seamer", "overseas_seamer", "all_round", "hitter", "overseas_lot", "old_lot")
_ABSENCE = ("overseas", "seamer", "idle", "old")
_RATE_PENALTY, _USE_PENALTY, _SELECTION_PENALTY, _ABSENCE_PENALTY = 100_000, 50, 20, 10
# A season with no list omits the held players who never played, so it has less weight in the selection model.
_UNLISTED_WEIGHT = 0.5
# The share of a league's players who would never be left out when fit: about three a side.
_CERTAIN_SHARE = 0.12
# Few such players are old or idle, so the availability model is not extrapolated below this.
_LEAST_AVAILABILITY = 0.5
# In a match: half an innings, and four overs.
_MOST_BALLS = {"bat": 60, "bowl": 24}


@dataclass(frozen=True)
class Forecaster:
    """The fitted regressions. Each reads `features` and the outputs of those before it."""

    skill: SkillModel
    rates: dict[str, LinearModel]
    uses: dict[str, LinearModel]
    share: LinearModel
    availability: LinearModel
    wanted: LinearModel

    def __call__(self, rows: pd.DataFrame) -> pd.DataFrame:
        """Adds the forecasts to `rows`: for each skill, runs above average a ball (`_rate`) and balls a match
        (`_load`).

        `merit` is runs a match over a replacement. `share` is of his side's matches, if he is in a squad, and
        `wanted` the chance that anyone gives him one.
        """
        rows = _with_merit(rows, self.skill, self.rates, self.uses)
        availability = self.availability(rows).clip(_LEAST_AVAILABILITY)
        return rows.assign(share=self.share(rows), availability=availability, wanted=self.wanted(rows))


def _with_merit(
    rows: pd.DataFrame, model: SkillModel, rates: dict[str, LinearModel], uses: dict[str, LinearModel]
) -> pd.DataFrame:
    added: dict[str, Floats] = {}
    for skill in SKILLS:
        known = rows.assign(skill=model(skill, rows))
        added[f"{skill}_rate"] = known["skill"].to_numpy() + rates[skill](known)
        # The load is kept near his usual one, as a linear model misjudges a specialist's near-zero second skill.
        usual = rows[f"{skill}_home_use"].to_numpy()
        added[f"{skill}_load"] = uses[skill](known).clip(0.5 * usual, np.minimum(1.5 * usual, _MOST_BALLS[skill]))
    merit = sum((added[f"{skill}_rate"] + REPLACEMENT) * added[f"{skill}_load"] for skill in SKILLS)
    return rows.assign(**added, merit=merit, use=added["bat_load"] + added["bowl_load"])


def rating_training_set(past: Past, adjusted: AdjustedMatches) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Returns the features and the outcomes of every player of every earlier IPL auction and season.

    The outcomes have the columns of `season_totals`, `in_squad`, and his value in each of the next two seasons.
    """
    totals, history = season_totals(past.league_appearances), price_history(past)
    seasons = totals.index.get_level_values("season")
    tables = [unlisted_facts(past, totals, history).assign(in_squad=True)]
    for auction, results in past.auctions:
        if auction.season in seasons:
            listed = listed_facts(auction, history)
            sold = listed["key"].isin([sale.player for sale in results.sales])
            tables.append(listed.assign(in_squad=listed["held"] | sold))
    facts = pd.concat([table for table in tables if len(table)] or tables, ignore_index=True)
    if facts["season"].nunique() < 3:
        raise UserError(
            f"Too little cricket was played before {past.date} to rate players. The record supports 2012 on."
        )

    def after(years: int) -> pd.DataFrame:
        found = totals.reindex(pd.MultiIndex.from_arrays([facts["season"] + years, facts["id"]]))
        return found.reset_index(drop=True).fillna(0).where(facts["season"] + years <= seasons.max())

    later = {"value_next": after(1)["value"], "value_after_next": after(2)["value"]}
    return features(adjusted, facts), after(0).assign(in_squad=facts["in_squad"], season=facts["season"], **later)


def fit_forecaster(adjusted: AdjustedMatches, rows: pd.DataFrame, outcomes: pd.DataFrame) -> Forecaster:
    """Fits every regression on the features and outcomes from `rating_training_set`."""
    model, matches = fit_skill(adjusted), outcomes["matches"].to_numpy()
    rates, uses = {}, {}
    decay = 0.5 ** ((outcomes["season"].max() - outcomes["season"].to_numpy()) / TRAINING_HALF_LIFE)
    for skill in SKILLS:
        known, balls = rows.assign(skill=model(skill, rows)), outcomes[f"{skill}_balls"].to_numpy()
        missed = outcomes[skill].to_numpy() / balls.clip(1) - known["skill"].to_numpy()
        rates[skill] = fit_ridge(known[list(_RATE)], missed, balls * decay, _RATE_PENALTY)
        uses[skill] = fit_ridge(known[list(_USE)], balls / matches.clip(1), matches * decay, _USE_PENALTY)
    rows = _with_merit(rows, model, rates, uses)

    played, listed = outcomes["share"].to_numpy(), rows["unlisted"].to_numpy() == 0
    weight = outcomes["in_squad"].to_numpy() * np.where(listed, 1, _UNLISTED_WEIGHT)
    share = fit_ridge(rows[list(_SELECTION)], played, weight, _SELECTION_PENALTY, logistic=True)
    # The record does not tell the injured from the dropped, so absence is learnt from those too good to drop.
    usual_share = share(rows.assign(idle=0.0, unlisted=0.0, unlisted_new=0.0))
    certain = weight * (usual_share >= np.quantile(usual_share[weight > 0], 1 - _CERTAIN_SHARE))
    availability = fit_ridge(rows[list(_ABSENCE)], played, certain, _ABSENCE_PENALTY, logistic=True)
    wanted = share  # with no earlier list, nobody is known to have been passed over
    if listed.any():
        wanted = fit_ridge(rows[list(_DEMAND)], 1.0 * (matches > 0), 1.0 * listed, _SELECTION_PENALTY, logistic=True)
    return Forecaster(model, rates, uses, share, availability, wanted)
