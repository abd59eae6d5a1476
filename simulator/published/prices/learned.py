"""Published price models that use machine learning: an AHP-weighted network, and base-price group classifiers."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd
from sklearn.neural_network import MLPRegressor

from simulator.league.auction import Auction
from simulator.published.ahp import ahp_weights, read_weights
from simulator.published.prices.point_estimates import (
    features_with_training_set,
    forecast_around,
    imputed_rows,
    odds_by,
)
from simulator.records.past import Past
from simulator.valuation.classifiers.catalogue import classifier
from simulator.valuation.interfaces import PRICE_LEVELS, PriceForecast
from simulator.valuation.prices.totals import clip_prices, fill_slots
from simulator.valuation.regression import Standardiser

# Each criterion is the mean standard score of these features.
CRITERIA = {
    "performance": ["bat_long", "bowl_long"],
    "experience": ["ipl_career", "intl_career"],
    "form": ["headlines", "root_worth"],
}
# How many times more the first matters than the second. These judgements are ours, not the paper's.
_JUDGEMENTS = {("performance", "experience"): 3.0, ("performance", "form"): 1.0, ("form", "experience"): 3.0}


@dataclass(frozen=True)
class AhpNetwork:
    """Dey and others (2014): a neural network on performance, experience and form, with AHP `weights` for CRITERIA."""

    weights: tuple[float, ...] = tuple(ahp_weights(list(CRITERIA), _JUDGEMENTS).tolist())

    @classmethod
    def judged_by(cls, path: Path) -> Self:
        return cls(tuple(read_weights(path, list(CRITERIA)).tolist()))

    def forecast(self, auction: Auction, past: Past) -> PriceForecast:
        inputs = features_with_training_set(auction, past)
        sold, price = (inputs.training_set.outcomes[name].to_numpy() for name in ("sold", "price"))
        scores = []
        for features in CRITERIA.values():
            rows = np.vstack(imputed_rows(inputs, features))
            scores.append(Standardiser.fit(rows[: len(sold)][sold])(rows).mean(axis=1))
        # The inputs are not scaled again, so under the weight decay a criterion judged less counts for less.
        weighted = np.column_stack(scores) * self.weights
        network = MLPRegressor(
            hidden_layer_sizes=(4,), activation="tanh", solver="lbfgs", alpha=1, max_iter=1000, random_state=0
        )
        prices = np.exp(network.fit(weighted[: len(sold)][sold], np.log(price[sold])).predict(weighted))
        return forecast_around(inputs, prices[: len(sold)], prices[len(sold) :])


_RECORD = ["caps", "ipl_games", "average", "scoring", "economy", "wickets_a_match", "overseas", "bowler"]
# Base prices as a share of their list's highest: under 50 lakh, under 1 crore, under 2 crore, and 2 crore.
_GROUP_STARTS = (0.25, 0.5, 1.0)
# With fewer lots in a leaf, a tree's chances are noise.
_LEAF = 20


@dataclass(frozen=True)
class BaseGroups:
    """Kansal and others (2014): a classifier predicts a player's base-price group from his record.

    The paper stops at the group. Here his price is a mixture of the groups' earlier prices, weighted by his
    probabilities.
    """

    classifier: str = "c4.5"

    def forecast(self, auction: Auction, past: Past) -> PriceForecast:
        inputs = features_with_training_set(auction, past)
        outcomes = inputs.training_set.outcomes
        earlier, now = (pd.DataFrame(rows, columns=_RECORD) for rows in imputed_rows(inputs, _RECORD))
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
        prices = sales["price"].to_numpy()[at] * inputs.market.unit
        odds = odds_by(inputs, before @ model.classes_, chances @ model.classes_)
        return PriceForecast(fill_slots(odds, inputs), clip_prices(prices, inputs))
