"""Predicts whom each team will release before a mini auction, by logistic regression on earlier releases."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date
from itertools import pairwise

import numpy as np
import pandas as pd

from simulator.league.auction import Auction, Held
from simulator.league.errors import UserError
from simulator.league.retention import squads_after
from simulator.records.past import Past, before
from simulator.valuation.impact.rating import rating_features
from simulator.valuation.impact.runs import totals_in_season
from simulator.valuation.regression import LinearModel, fit_ridge

# The features were chosen by leave-one-out log loss on the mini auctions to 2026. The ridge penalty is in players.
_PENALTY = 2
_OLD_FROM, _USUAL_AGE = 30, 26
_OF_THE_SEASON = ["share", "value", "run_in", "young_regular"]


def release_chances(last: Auction, squads: Sequence[Held], day: date) -> dict[str, float]:
    """Returns, by key, the chance that each of the `squads` that `last` left is released before an auction on `day`.

    If last season is not in the match record, the regression is fitted without that season's figures.
    """
    features = _features(last, squads, before(day, last.rules.gender), day)
    if not features["share"].any():
        features = features.drop(columns=_OF_THE_SEASON)
    # The releases being guessed are those of the next season's auction, so its squads must not be learned from.
    earlier = replace(before(day), season=last.season + 1)
    chances = _fit(earlier, list(features.columns))(features)
    return {held.player.key: float(chance) for held, chance in zip(squads, chances, strict=True)}


def likely_releases(squads: Sequence[Held], chances: Mapping[str, float]) -> frozenset[str]:
    """Returns the keys of the likeliest. Each team releases its expected number: the sum of its chances, rounded."""
    ranked = pd.Series([chances[held.player.key] for held in squads], [held.player.key for held in squads])
    by_team = ranked.groupby([held.team for held in squads])
    return frozenset(ranked.index[by_team.rank(method="first", ascending=False) <= by_team.transform("sum").round()])


def _fit(past: Past, columns: list[str]) -> LinearModel:
    training_set, released = [], []
    for (last, results), (mini, _) in pairwise(past.auctions):
        if mini.season == last.season + 1 and not mini.rules.mega:
            squads, kept = squads_after(last, results), {held.player.key for held in mini.held}
            training_set.append(_features(last, squads, past, mini.date)[columns])
            released += [held.player.key not in kept for held in squads]
    if not training_set:
        raise UserError(f"No mini auction on record before {past.date} shows whom sides release.")
    return fit_ridge(
        pd.concat(training_set), np.array(released, float), np.ones(len(released)), _PENALTY, logistic=True
    )


def _features(last: Auction, squads: Sequence[Held], past: Past, day: date) -> pd.DataFrame:
    """A row for each of `squads`: his share of the season's matches and his value in them, his fee, origin and age.

    `bargain` is how far his percentile by merit is above that by fee. The rest come from `rating_features`.
    """
    ids = [held.player.cricsheet_id or "" for held in squads]
    played = totals_in_season(past, last.season, ids)
    record = rating_features(past, ids, [day] * len(ids))
    fee = pd.Series(np.log([max(held.charge_lakh / last.lowest_base, 1) for held in squads]))
    age = pd.Series([held.player.age(last.date) or _USUAL_AGE for held in squads])
    young = (_USUAL_AGE - age).clip(lower=0)
    return record[["run_in", "log_caps", "log_home"]].assign(
        share=played["share"].to_numpy(),
        value=played["value"].to_numpy(),
        fee=fee,
        bargain=(record["merit"].rank(pct=True) - fee.rank(pct=True)).clip(lower=0),
        overseas=[held.player.overseas for held in squads],
        old=(age - _OLD_FROM).clip(lower=0),
        young=young,
        young_and_proven=young * record["log_home"],
        young_regular=young * played["share"].to_numpy(),
    )
