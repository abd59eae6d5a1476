"""Turns a model's single price for each player into a full forecast, in the same way for every published model."""

import numpy as np

from simulator.league.arrays import Floats
from simulator.league.auction import Auction
from simulator.league.errors import UserError
from simulator.records.past import Past
from simulator.valuation.interfaces import PRICE_LEVELS, PriceForecast
from simulator.valuation.prices.features import PriceFeatures, price_features
from simulator.valuation.prices.totals import clip_prices, fill_slots
from simulator.valuation.regression import Standardiser


def features_with_training_set(auction: Auction, past: Past) -> PriceFeatures:
    """Returns `price_features`, or raises a UserError if there are no earlier sales to train on."""
    inputs = price_features(auction, past)
    if inputs.training_set.outcomes.empty:
        raise UserError(f"No auction before {auction.date} can train this price model. Use the default, market.")
    return inputs


def odds_by(inputs: PriceFeatures, earlier: Floats, now: Floats) -> Floats:
    """(lots,) log odds of a sale, by logistic regression on a score. With no earlier list, the standardised score."""
    from sklearn.linear_model import LogisticRegression

    listed, sold = (inputs.training_set.outcomes[name].to_numpy() for name in ("listed", "sold"))
    if not listed.any():
        return Standardiser.fit(now)(now)
    return np.asarray(LogisticRegression().fit(earlier[listed, None], sold[listed]).decision_function(now[:, None]))


def forecast_around(inputs: PriceFeatures, earlier: Floats, now: Floats, odds: Floats | None = None) -> PriceForecast:
    """Returns a forecast with the model's price as its median, and its errors on earlier sales as its spread.

    `earlier` and `now` are the model's prices for the training lots and for this auction's, in market units. Unless
    `odds` are given, a higher price means a likelier sale.
    """
    outcomes = inputs.training_set.outcomes
    errors = np.log(outcomes["price"] / np.fmax(earlier, outcomes["base"].fillna(outcomes["base"].min()))).dropna()
    ratios = np.exp(np.quantile(errors - errors.median(), PRICE_LEVELS))
    prices = np.maximum(now * inputs.market.unit, inputs.base)[:, None] * ratios
    p_sold = fill_slots(odds_by(inputs, earlier, now) if odds is None else odds, inputs)
    return PriceForecast(p_sold, clip_prices(prices, inputs))


def imputed_rows(inputs: PriceFeatures, columns: list[str]) -> tuple[Floats, Floats]:
    """Returns these features for the training lots and for this auction's, with training means for missing values."""
    earlier = inputs.training_set.features.reindex(columns=columns)
    usual = earlier.mean()
    # A feature that no earlier auction recorded is set to 0.
    now = inputs.lots[columns].fillna(usual) * usual.notna()
    return earlier.fillna(usual).fillna(0).to_numpy(), now.fillna(0).to_numpy()
