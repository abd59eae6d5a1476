"""Kansal and others (2014): a classifier puts a player in a base-price group from his record."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from simulator.league.auction import Auction
from simulator.records.past import Past
from simulator.valuation.classifiers.catalogue import classifier
from simulator.valuation.interfaces import PRICE_LEVELS, PriceForecast
from simulator.valuation.prices.point_estimates import features_with_training_set, known_rows, odds_by
from simulator.valuation.prices.totals import fill_places, within_reach

_RECORD = ["caps", "ipl_games", "average", "scoring", "economy", "wickets_a_match", "overseas", "bowler"]
# Base prices as a share of their list's highest: under 50 lakh, under 1 crore, under 2 crore, and 2 crore.
_GROUP_STARTS = (0.25, 0.5, 1.0)
# With fewer lots in a leaf, a tree's chances are noise.
_LEAF = 20


@dataclass(frozen=True)
class BaseGroups:
    """The paper stops at the group. Here a player then fetches what the groups did, mixed by his chance of each."""

    classifier: str = "c4.5"

    def forecast(self, auction: Auction, past: Past) -> PriceForecast:
        eve = features_with_training_set(auction, past)
        outcomes = eve.training_set.outcomes
        earlier, now = (pd.DataFrame(rows, columns=_RECORD) for rows in known_rows(eve, _RECORD))
        asked = (outcomes["base"] / outcomes.groupby("season")["base"].transform("max")).to_numpy()
        group, known = np.digitize(asked + 1e-9, _GROUP_STARTS), np.isfinite(asked)
        model = classifier(self.classifier)
        if "min_samples_leaf" in model.get_params():
            model.set_params(min_samples_leaf=_LEAF)
        model.fit(earlier[known], group[known])
        before, chances = model.predict_proba(earlier), model.predict_proba(now)

        sales = outcomes[known & outcomes["sold"]].sort_values("price")
        in_group = group[sales.index] == model.classes_[:, None]
        # (groups, sales): the share of each group's sales at or under each price.
        under = in_group.cumsum(axis=1) / np.maximum(in_group.sum(axis=1, keepdims=True), 1)
        at = np.array([np.searchsorted(mix @ under, PRICE_LEVELS * (mix @ under[:, -1])) for mix in chances])
        prices = sales["price"].to_numpy()[at] * eve.room.unit
        odds = odds_by(eve, before @ model.classes_, chances @ model.classes_)
        return PriceForecast(fill_places(odds, eve), within_reach(prices, eve))
