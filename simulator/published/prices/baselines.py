"""Two forecasts that a better model must beat."""

from dataclasses import dataclass

import numpy as np
from sklearn.ensemble import RandomForestRegressor

from simulator.league.auction import Auction
from simulator.published.prices.point_estimates import features_with_training_set, forecast_around, known_rows, odds_by
from simulator.records.past import Past
from simulator.valuation.interfaces import PriceForecast

_QUICK_FEATURES = [
    *("place", "base", "overseas", "capped", "age", "previous_team", "openness", "batter", "keeper", "bowler"),
    *("last_pay", "ipl_matches", "intl_matches", "ipl_headlines", "intl_headlines", "league_headlines"),
]


@dataclass(frozen=True)
class BasePrices:
    """Who sells from his place in the order of sets alone, and for how much from his base price alone."""

    def forecast(self, auction: Auction, past: Past) -> PriceForecast:
        eve = features_with_training_set(auction, past)
        earlier, now = known_rows(eve, ["base", "place"])
        sales = eve.training_set.outcomes.dropna()
        line = np.polynomial.Polynomial.fit(np.log(sales["base"]), np.log(sales["price"]), 1)
        odds = odds_by(eve, -earlier[:, 1], -eve.lots["place"].to_numpy())
        return forecast_around(eve, np.exp(line(earlier[:, 0])), np.exp(line(now[:, 0])), odds)


@dataclass(frozen=True)
class QuickTrees:
    """Untuned random forests on the obvious features, one for the sale and one for the log price."""

    def forecast(self, auction: Auction, past: Past) -> PriceForecast:
        eve = features_with_training_set(auction, past)
        earlier, now = known_rows(eve, _QUICK_FEATURES)
        listed, sold, price = (eve.training_set.outcomes[name].to_numpy() for name in ("listed", "sold", "price"))
        forest = RandomForestRegressor(min_samples_leaf=5, max_features=0.33, oob_score=True, random_state=0)
        odds = None
        if listed.any():
            chance = forest.fit(earlier[listed], sold[listed]).predict(now).clip(0.005, 0.995)
            odds = np.log(chance / (1 - chance))
        fitted = forest.fit(earlier[sold], np.log(price[sold])).predict(earlier)
        fitted[sold] = forest.oob_prediction_
        return forecast_around(eve, np.exp(fitted), np.exp(forest.predict(now)), odds)
