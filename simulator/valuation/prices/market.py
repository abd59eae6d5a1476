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
from simulator.valuation.prices.eve import Eve, on_the_eve
from simulator.valuation.prices.form import CAREER
from simulator.valuation.prices.learners import Censored, Scale, Smooth, fit_level, fit_odds
from simulator.valuation.prices.lessons import Lessons
from simulator.valuation.prices.totals import fill_places, share_spent, spend_purses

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


def _scale(rows: Floats, columns: list[str]) -> Scale:
    return replace(Scale.fit(rows), emphasis=1.0 + np.isin(columns, _PLAIN_FACTS))


def _design(level: Floats, lots: pd.DataFrame) -> Floats:
    """(lots, 6), each near 0 for an ordinary sale. Stars may be dearer and less sure at a mini auction."""
    base, openness = lots["base"].clip(-3.5, 0.5) + 2, lots["openness"].clip(0.2, 0.95) - 0.6
    return np.column_stack([np.ones(len(level)), level, base, openness, level * openness, lots["ipl_matches"] / 3])


def _evened(price: Floats) -> Floats:
    return price**_SCATTER_POWER / _SCATTER_POWER


@dataclass(frozen=True)
class _Pricing:
    scale: Scale
    level: Smooth
    scatter: Censored


def _fit_pricing(lessons: Lessons, columns: list[str]) -> _Pricing:
    sold = lessons.outcomes["sold"].to_numpy()
    sales, seen = lessons.outcomes[sold], lessons.features[sold]
    price, base = sales["price"].to_numpy(), sales["base"].to_numpy()
    weights = np.where(sales["listed"], 1, _EARLY_WEIGHT)
    rows = seen.reindex(columns=columns).to_numpy()
    scale = _scale(rows, columns)
    level, held_out = fit_level(scale(rows), (price**_LEVEL_POWER - 1) / _LEVEL_POWER + 0.5, weights)
    # The scatter is fitted about estimates that never saw their own price, or it would be too narrow.
    known = sales["listed"].to_numpy() if sales["listed"].any() else np.isfinite(base)
    reached = _evened(np.maximum(price, _NEXT_BID * base))
    scatter = Censored.fit(_design(held_out, seen)[known], reached[known], (price <= base)[known], weights[known])
    return _Pricing(scale, level, scatter)


def _fit_selling(lessons: Lessons, columns: list[str]) -> tuple[Scale, Smooth]:
    listed = lessons.outcomes["listed"].to_numpy()
    lots, rows = lessons.outcomes[listed], lessons.features.loc[listed, columns].to_numpy()
    scale = _scale(rows, columns)
    steps = np.column_stack([lots["sold"], lots["price"] > lots["base"]])
    return scale, fit_odds(scale(rows), steps)


def _learned(eve: Eve) -> tuple[Floats, Floats]:
    """Log odds of a sale (lots,), up to a constant, and prices (lots, PRICE_LEVELS) in units of the room."""
    lessons, columns = eve.lessons, [name for name in eve.telling if name not in CAREER]
    rows = eve.lots[columns].to_numpy()
    pricing = cached(("pricing", lessons.key, columns), lambda: _fit_pricing(lessons, columns))
    level = pricing.level(pricing.scale(rows))
    design = _design(level, eve.lots)
    prices = (_SCATTER_POWER * pricing.scatter.quantiles(design).clip(0)) ** (1 / _SCATTER_POWER)
    if lessons.rooms.empty:
        # No earlier auction shows who went unsold, so the dearer and the earlier listed are taken as likelier.
        return Scale.fit(level)(level) - (eve.lots["place"].to_numpy() if "place" in columns else 0), prices
    scale, odds = cached(("selling", lessons.key, columns), lambda: _fit_selling(lessons, columns))
    contest = pricing.scatter.odds_above(design, _evened(_NEXT_BID * eve.base / eve.room.unit))
    return np.dot(_SALE_WEIGHTS, [odds(scale(rows)), level, contest]), prices


@dataclass(frozen=True)
class MarketPrices:
    """Who sells and for how much, learned from earlier auctions and made to fit this room's money and places."""

    def forecast(self, auction: Auction, past: Past) -> PriceForecast:
        if not auction.lots:
            return PriceForecast(np.zeros(0), np.zeros((0, len(PRICE_LEVELS))))
        eve = on_the_eve(auction, past)
        if eve.lessons.outcomes.empty:
            # Before any auction at all there is only the base price, with half the sales above it.
            odds = eve.lots["base"].to_numpy()
            prices = np.exp(odds[:, None] + logit(PRICE_LEVELS) / 2)
        else:
            odds, prices = _learned(eve)
        p_sold = fill_places(odds, eve)
        return spend_purses(p_sold, prices * eve.room.unit, eve, share_spent(eve, auction.season))
