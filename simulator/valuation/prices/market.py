"""The default price model: the odds of a sale, and a price that is what the room will pay, or the base if more."""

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
from simulator.valuation.prices.regressions import CensoredRegression, KernelModel, Standardiser, fit_level, fit_odds
from simulator.valuation.prices.totals import fill_places, share_spent, spend_purses
from simulator.valuation.prices.training_set import PriceTrainingSet

# All chosen on the auctions to 2024, leaving out one at a time.
# The list's own word on a player and his recent IPL cricket count double, so they are shrunk less than the rest.
_PLAIN_FACTS = (
    *("place", "turn", "first_turn", "depth", "marquee", "base", "base_step"),
    *("age", "old", "overseas", "capped", "openness", "previous_team", "last_pay"),
    *("last_fee", "missed_ipl", "unknown_early", "ipl_matches", "ipl_headlines"),
)
# The weight of a sale from before the lists.
_EARLY_WEIGHT = 0.5
# Powers of the price: the first evens out the players' levels, the second the scatter about them.
_LEVEL_POWER, _SCATTER_POWER = 0.25, 0.6
# A sale at base price says that no rival would go this much higher: about one bid.
_NEXT_BID = 1.15
# In the log odds of a sale: those learned from who sold, his level, and the log odds of a contest. Prices say how
# far beyond doubt a star is, which sold or unsold cannot.
_SALE_WEIGHTS = (0.7, 0.5, 0.3)


def _scale(rows: Floats, columns: list[str]) -> Standardiser:
    return replace(Standardiser.fit(rows), emphasis=1.0 + np.isin(columns, _PLAIN_FACTS))


def _design(level: Floats, lots: pd.DataFrame) -> Floats:
    """(lots, 6), each near 0 for an ordinary sale. Stars may be dearer and less sure at a mini auction."""
    base, openness = lots["base"].clip(-3.5, 0.5) + 2, lots["openness"].clip(0.2, 0.95) - 0.6
    return np.column_stack([np.ones(len(level)), level, base, openness, level * openness, lots["ipl_matches"] / 3])


def _evened(price: Floats) -> Floats:
    return price**_SCATTER_POWER / _SCATTER_POWER


@dataclass(frozen=True)
class _Pricing:
    scale: Standardiser
    level: KernelModel
    scatter: CensoredRegression


def _fit_pricing(training_set: PriceTrainingSet, columns: list[str]) -> _Pricing:
    sold = training_set.outcomes["sold"].to_numpy()
    sales, seen = training_set.outcomes[sold], training_set.features[sold]
    price, base = sales["price"].to_numpy(), sales["base"].to_numpy()
    weights = np.where(sales["listed"], 1, _EARLY_WEIGHT)
    rows = seen.reindex(columns=columns).to_numpy()
    scale = _scale(rows, columns)
    level, held_out = fit_level(scale(rows), (price**_LEVEL_POWER - 1) / _LEVEL_POWER + 0.5, weights)
    # The scatter is fitted about estimates that never saw their own price, or it would be too narrow.
    known = sales["listed"].to_numpy() if sales["listed"].any() else np.isfinite(base)
    reached = _evened(np.maximum(price, _NEXT_BID * base))
    scatter = CensoredRegression.fit(
        _design(held_out, seen)[known], reached[known], (price <= base)[known], weights[known]
    )
    return _Pricing(scale, level, scatter)


def _fit_selling(training_set: PriceTrainingSet, columns: list[str]) -> tuple[Standardiser, KernelModel]:
    listed = training_set.outcomes["listed"].to_numpy()
    lots, rows = training_set.outcomes[listed], training_set.features.loc[listed, columns].to_numpy()
    scale = _scale(rows, columns)
    steps = np.column_stack([lots["sold"], lots["price"] > lots["base"]])
    return scale, fit_odds(scale(rows), steps)


def _learned(eve: PriceFeatures) -> tuple[Floats, Floats]:
    """Log odds of a sale (lots,), up to a constant, and prices (lots, PRICE_LEVELS) in units of the room."""
    training_set, columns = eve.training_set, [name for name in eve.telling if name not in CAREER]
    rows = eve.lots[columns].to_numpy()
    pricing = cached(("pricing", training_set.key, columns), lambda: _fit_pricing(training_set, columns))
    level = pricing.level(pricing.scale(rows))
    design = _design(level, eve.lots)
    prices = (_SCATTER_POWER * pricing.scatter.quantiles(design).clip(0)) ** (1 / _SCATTER_POWER)
    if training_set.rooms.empty:
        # No earlier auction shows who went unsold, so the dearer and the earlier listed are taken as likelier.
        return Standardiser.fit(level)(level) - (eve.lots["place"].to_numpy() if "place" in columns else 0), prices
    scale, odds = cached(("selling", training_set.key, columns), lambda: _fit_selling(training_set, columns))
    contest = pricing.scatter.odds_above(design, _evened(_NEXT_BID * eve.base / eve.room.unit))
    return np.dot(_SALE_WEIGHTS, [odds(scale(rows)), level, contest]), prices


@dataclass(frozen=True)
class MarketPrices:
    """Who sells and for how much, learned from earlier auctions and made to fit this room's money and places."""

    def forecast(self, auction: Auction, past: Past) -> PriceForecast:
        if not auction.lots:
            return PriceForecast(np.zeros(0), np.zeros((0, len(PRICE_LEVELS))))
        eve = price_features(auction, past)
        if eve.training_set.outcomes.empty:
            # Before any auction at all there is only the base price, with half the sales above it.
            odds = eve.lots["base"].to_numpy()
            prices = np.exp(odds[:, None] + logit(PRICE_LEVELS) / 2)
        else:
            odds, prices = _learned(eve)
        p_sold = fill_places(odds, eve)
        return spend_purses(p_sold, prices * eve.room.unit, eve, share_spent(eve, auction.season))
