"""Predicts whom each team will release before a mini auction, by logistic regression on earlier releases."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from itertools import pairwise

import numpy as np
import pandas as pd

from simulator.league.auction import Auction, Held
from simulator.league.errors import UserError
from simulator.league.retention import squads_after
from simulator.records.past import Past, before
from simulator.valuation.impact.runs import season_totals
from simulator.valuation.regression import LinearModel, fit_ridge

# The features and this ridge penalty, in players, were chosen on the releases for 2023 and 2024.
_PENALTY = 2
_OLD_FROM, _USUAL_AGE = 30, 26


def likely_releases(last: Auction, squads: Sequence[Held], day: date) -> frozenset[str]:
    """Returns the keys of the players likeliest to be released from the `squads` that `last` left.

    Each team releases its expected number: the sum of its players' probabilities, rounded.
    """
    features = _features(last, squads, before(day, last.rules.gender))
    if not features["share"].any():
        raise UserError(
            f"Releases are guessed from the {last.season} season, which is not in the match record. "
            "Add it with `warroom import`, or mark the releases in squads.csv."
        )
    # The releases being guessed are those of the next season's auction, so its squads must not be learned from.
    earlier = replace(before(day), season=last.season + 1)
    chances = pd.Series(_fit(earlier)(features), [held.player.key for held in squads])
    by_team = chances.groupby([held.team for held in squads])
    return frozenset(chances.index[by_team.rank(method="first", ascending=False) <= by_team.transform("sum").round()])


def _fit(past: Past) -> LinearModel:
    training_set, released = [], []
    for (last, results), (mini, _) in pairwise(past.auctions):
        if mini.season == last.season + 1 and not mini.rules.mega:
            squads, kept = squads_after(last, results), {held.player.key for held in mini.held}
            training_set.append(_features(last, squads, past))
            released += [held.player.key not in kept for held in squads]
    if not training_set:
        raise UserError(f"No mini auction on record before {past.date} shows whom sides release.")
    return fit_ridge(
        pd.concat(training_set), np.array(released, float), np.ones(len(released)), _PENALTY, logistic=True
    )


def _features(last: Auction, squads: Sequence[Held], past: Past) -> pd.DataFrame:
    """A row for each of `squads`: his share of the season's matches and his value in them, his fee, origin and age."""
    rows = past.appearances
    rows = rows[(rows["competition"] == past.league.competition) & (rows["season"] == last.season)]
    ids = [held.player.cricsheet_id or "" for held in squads]
    played = season_totals(rows).droplevel("season").reindex(ids, fill_value=0)
    return played[["share", "value"]].assign(
        fee=np.log([max(held.charge_lakh / last.lowest_base, 1) for held in squads]),
        overseas=[held.player.overseas for held in squads],
        old=[max((held.player.age(last.date) or _USUAL_AGE) - _OLD_FROM, 0) for held in squads],
    )
