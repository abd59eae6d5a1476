"""Dey and others (2014): performance, experience and form, weighted by AHP, feed a neural network."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from sklearn.neural_network import MLPRegressor

from simulator.league.auction import Auction
from simulator.records.past import Past
from simulator.valuation.ahp import ahp_weights, read_weights
from simulator.valuation.interfaces import PriceForecast
from simulator.valuation.prices.point_estimates import features_with_training_set, forecast_around, known_rows
from simulator.valuation.prices.regressions import Standardiser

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
    """`weights` follow the order of CRITERIA."""

    weights: tuple[float, ...] = tuple(ahp_weights(list(CRITERIA), _JUDGEMENTS).tolist())

    @classmethod
    def judged_by(cls, path: Path) -> Self:
        return cls(tuple(read_weights(path, list(CRITERIA)).tolist()))

    def forecast(self, auction: Auction, past: Past) -> PriceForecast:
        eve = features_with_training_set(auction, past)
        sold, price = (eve.training_set.outcomes[name].to_numpy() for name in ("sold", "price"))
        scores = []
        for features in CRITERIA.values():
            rows = np.vstack(known_rows(eve, features))
            scores.append(Standardiser.fit(rows[: len(sold)][sold])(rows).mean(axis=1))
        # The inputs are not scaled again, so under the weight decay a criterion judged less counts for less.
        inputs = np.column_stack(scores) * self.weights
        network = MLPRegressor(
            hidden_layer_sizes=(4,), activation="tanh", solver="lbfgs", alpha=1, max_iter=1000, random_state=0
        )
        prices = np.exp(network.fit(inputs[: len(sold)][sold], np.log(price[sold])).predict(inputs))
        return forecast_around(eve, prices[: len(sold)], prices[len(sold) :])
