"""The default price model.

A kernel logistic regression gives the odds of a sale. Kernel ridge regression gives a player's price level, and a
regression censored at the base price gives the distribution about it. `totals` then scales both to the auction.
"""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.special import logit

from simulator.league.arrays import Floats
from simulator.league.auction import Auction
from simulator.records.cache import cached
from simulator.records.past import Past
from simulator.valuation.interfaces import PRICE_LEVELS, PriceForecast
from simulator.valuation.prices.features import PriceFeatures, price_features
from simulator.valuation.prices.form_features import CAREER
from simulator.valuation.prices.regressions import CensoredRegression, KernelModel, fit_level, fit_odds
from simulator.valuation.prices.totals import fill_slots, share_spent, spend_purses
from simulator.valuation.prices.training_set import PriceTrainingSet
from simulator.valuation.regression import Standardiser

# All settings were chosen by leave-one-auction-out cross-validation on the auctions to 2024. These features, from the
# list and recent IPL cricket, are doubled after standardising, so that they are shrunk less than the rest.
_EMPHASISED = (
    *("list_rank", "turn", "first_turn", "depth", "marquee", "base", "base_step"),
    *("age", "old", "overseas", "capped", "openness", "previous_team", "last_pay"),
    *("last_fee", "missed_ipl", "unknown_early", "ipl_matches", "ipl_headlines"),
)
# The weight of a sale from before the lists.
_EARLY_WEIGHT = 0.5
# Box-Cox powers of the price, for the level regression and for the scatter about it.
_LEVEL_POWER, _SCATTER_POWER = 0.25, 0.6
# A sale at base price says that no rival would go this much higher: about one bid.
_NEXT_BID = 1.15
# The log odds of a sale are a weighted sum of the sale model's log odds, the price level and the log odds of a contest.
# Prices show how certain a star's sale is, which sold or unsold alone cannot.
_SALE_WEIGHTS = (0.7, 0.5, 0.3)


def _scale(rows: Floats, columns: list[str]) -> Standardiser:
    return replace(Standardiser.fit(rows), emphasis=1.0 + np.isin(columns, _EMPHASISED))


def _design(level: Floats, lots: pd.DataFrame) -> Floats:
    """(lots, 6) the scatter model's design matrix. Its interaction lets stars be dearer and less certain at a mini."""
    base, openness = lots["base"].clip(-3.5, 0.5) + 2, lots["openness"].clip(0.2, 0.95) - 0.6
    return np.column_stack([np.ones(len(level)), level, base, openness, level * openness, lots["ipl_matches"] / 3])


def _transformed(price: Floats) -> Floats:
    return price**_SCATTER_POWER / _SCATTER_POWER


@dataclass(frozen=True)
class _Pricing:
    scale: Standardiser
    level: KernelModel
    scatter: CensoredRegression


def _fit_pricing(training_set: PriceTrainingSet, columns: list[str]) -> _Pricing:
    sold = training_set.outcomes["sold"].to_numpy()
    sales, features = training_set.outcomes[sold], training_set.features[sold]
    price, base = sales["price"].to_numpy(), sales["base"].to_numpy()
    weights = np.where(sales["listed"], 1, _EARLY_WEIGHT)
    rows = features.reindex(columns=columns).to_numpy()
    scale = _scale(rows, columns)
    level, held_out = fit_level(scale(rows), (price**_LEVEL_POWER - 1) / _LEVEL_POWER + 0.5, weights)
    # The scatter is fitted about leave-one-out estimates, or it would be too narrow.
    known = sales["listed"].to_numpy() if sales["listed"].any() else np.isfinite(base)
    reached = _transformed(np.maximum(price, _NEXT_BID * base))
    scatter = CensoredRegression.fit(
        _design(held_out, features)[known], reached[known], (price <= base)[known], weights[known]
    )
    return _Pricing(scale, level, scatter)


def _fit_selling(training_set: PriceTrainingSet, columns: list[str]) -> tuple[Standardiser, KernelModel]:
    listed = training_set.outcomes["listed"].to_numpy()
    lots, rows = training_set.outcomes[listed], training_set.features.loc[listed, columns].to_numpy()
    scale = _scale(rows, columns)
    events = np.column_stack([lots["sold"], lots["price"] > lots["base"]])
    return scale, fit_odds(scale(rows), events)


def _predict(inputs: PriceFeatures) -> tuple[Floats, Floats]:
    """Returns the log odds of a sale (lots,), up to a constant, and prices (lots, PRICE_LEVELS) in market units."""
    training_set, columns = inputs.training_set, [name for name in inputs.informative if name not in CAREER]
    rows = inputs.lots[columns].to_numpy()
    pricing = cached(("pricing", training_set.key, columns), lambda: _fit_pricing(training_set, columns))
    level = pricing.level(pricing.scale(rows))
    design = _design(level, inputs.lots)
    prices = (_SCATTER_POWER * pricing.scatter.quantiles(design).clip(0)) ** (1 / _SCATTER_POWER)
    if training_set.markets.empty:
        # No earlier auction shows who went unsold, so the dearer and the earlier listed are taken as likelier.
        return Standardiser.fit(level)(level) - (
            inputs.lots["list_rank"].to_numpy() if "list_rank" in columns else 0
        ), prices
    scale, odds = cached(("selling", training_set.key, columns), lambda: _fit_selling(training_set, columns))
    contest = pricing.scatter.odds_above(design, _transformed(_NEXT_BID * inputs.base / inputs.market.unit))
    return np.dot(_SALE_WEIGHTS, [odds(scale(rows)), level, contest]), prices


@dataclass(frozen=True)
class MarketPrices:
    """Forecasts sales and prices from earlier auctions, scaled to this auction's purses and open slots."""

    def forecast(self, auction: Auction, past: Past) -> PriceForecast:
        # The default rating asks for the same forecast as the board does.
        return cached(("market prices", self, past.key, auction), lambda: self._forecast(auction, past))

    def _forecast(self, auction: Auction, past: Past) -> PriceForecast:
        if not auction.lots:
            return PriceForecast(np.zeros(0), np.zeros((0, len(PRICE_LEVELS))))
        inputs = price_features(auction, past)
        if inputs.training_set.outcomes.empty:
            # Before any auction at all there is only the base price, with half the sales above it.
            odds = inputs.lots["base"].to_numpy()
            prices = np.exp(odds[:, None] + logit(PRICE_LEVELS) / 2)
        else:
            odds, prices = _predict(inputs)
        p_sold = fill_slots(odds, inputs)
        return spend_purses(p_sold, prices * inputs.market.unit, inputs, share_spent(inputs, auction.season))
