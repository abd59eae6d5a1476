"""Two baseline price models, which a useful model must beat."""

from dataclasses import dataclass

import numpy as np
from sklearn.ensemble import RandomForestRegressor

from simulator.league.auction import Auction
from simulator.published.prices.point_estimates import (
    features_with_training_set,
    forecast_around,
    imputed_rows,
    odds_by,
)
from simulator.records.past import Past
from simulator.valuation.interfaces import PriceForecast

_QUICK_FEATURES = [
    *("list_rank", "base", "overseas", "capped", "age", "previous_team", "openness", "batter", "keeper", "bowler"),
    *("last_pay", "ipl_matches", "intl_matches", "ipl_headlines", "intl_headlines", "league_headlines"),
]


@dataclass(frozen=True)
class BasePrices:
    """Predicts a sale from list order alone, and the price from the base price alone."""

    def forecast(self, auction: Auction, past: Past) -> PriceForecast:
        inputs = features_with_training_set(auction, past)
        earlier, now = imputed_rows(inputs, ["base", "list_rank"])
        sales = inputs.training_set.outcomes.dropna()
        line = np.polynomial.Polynomial.fit(np.log(sales["base"]), np.log(sales["price"]), 1)
        odds = odds_by(inputs, -earlier[:, 1], -inputs.lots["list_rank"].to_numpy())
        return forecast_around(inputs, np.exp(line(earlier[:, 0])), np.exp(line(now[:, 0])), odds)


@dataclass(frozen=True)
class QuickTrees:
    """Untuned random forests on the obvious features, one for the sale and one for the log price."""

    def forecast(self, auction: Auction, past: Past) -> PriceForecast:
        inputs = features_with_training_set(auction, past)
        earlier, now = imputed_rows(inputs, _QUICK_FEATURES)
        listed, sold, price = (inputs.training_set.outcomes[name].to_numpy() for name in ("listed", "sold", "price"))
        forest = RandomForestRegressor(min_samples_leaf=5, max_features=0.33, oob_score=True, random_state=0)
        odds = None
        if listed.any():
            chance = forest.fit(earlier[listed], sold[listed]).predict(now).clip(0.005, 0.995)
            odds = np.log(chance / (1 - chance))
        fitted = forest.fit(earlier[sold], np.log(price[sold])).predict(earlier)
        fitted[sold] = forest.oob_prediction_
        return forecast_around(inputs, np.exp(fitted), np.exp(forest.predict(now)), odds)
