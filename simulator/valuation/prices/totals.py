"""Scales a forecast so that its expected sales fill the open slots and its expected spend matches the purses."""

from collections.abc import Callable

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit

from simulator.league.arrays import Floats
from simulator.valuation.interfaces import PriceForecast
from simulator.valuation.prices.features import PriceFeatures

# The share of slots filled and of money spent, when there is no earlier auction to estimate it from.
_DEFAULT_SHARE = 0.9
# Teams leave at most this share of their purses unspent. The most to 2024 was 0.26.
_MOST_LEFT = 0.3
# No one fetches more than this share of the largest purse. The most to 2024 was 0.65.
_DEAREST_SHARE = 0.8


def share_spent(inputs: PriceFeatures, season: int) -> float:
    """Returns the share of the purses that will be spent.

    The log share of the whole budget left unspent is regressed on openness and season: more is left at a mini auction,
    and less each year.
    """
    markets, market = inputs.training_set.markets, inputs.market
    if markets.empty:
        return _DEFAULT_SHARE
    known = markets[["openness", "season"]].to_numpy()
    left = np.log(np.maximum(markets["left"].to_numpy(), 0.005))
    centred = known - known.mean(axis=0)
    # Shrunk just enough that two or three auctions give no wild trend.
    slopes = np.linalg.solve(centred.T @ centred + np.diag([0.002, 5.0]), centred.T @ (left - left.mean()))
    here = np.clip([market.openness, season], known.min(axis=0), known.max(axis=0) + np.array([0, 2]))
    left_lakh = market.budget_lakh * np.exp(left.mean() + (here - known.mean(axis=0)) @ slopes)
    return float(1 - min(left_lakh / max(market.purse_lakh, 1), _MOST_LEFT))


def _solve(total: Callable[[float], float], wanted: float, low: float, high: float) -> float:
    """Finds where the increasing function `total` equals `wanted`, or returns the nearer bound."""
    if total(low) >= wanted:
        return low
    return high if total(high) <= wanted else brentq(lambda at: total(at) - wanted, low, high, xtol=1e-6)


def _chances(odds: Floats, p_listed: Floats, sales: float) -> Floats:
    shift = _solve(lambda shift: float((p_listed * expit(odds + shift)).sum()), sales, -40, 40)
    return np.asarray(expit(odds + shift))


def fill_slots(odds: Floats, inputs: PriceFeatures) -> Floats:
    """(lots,) probabilities from log odds, shifted so that overseas and home slots fill as in earlier auctions."""
    market, markets = inputs.market, inputs.training_set.markets
    filled, filled_overseas = markets[["filled", "filled_overseas"]].median().fillna(_DEFAULT_SHARE)
    sales, quota = filled * market.slots, filled_overseas * market.overseas_slots
    affordable, overseas = inputs.base <= market.richest_lakh, inputs.lots["overseas"].to_numpy() > 0
    abroad, home = overseas & affordable, ~overseas & affordable
    chances, listed = np.zeros(len(odds)), inputs.p_listed * inputs.p_registers
    chances[affordable] = _chances(odds[affordable], listed[affordable], sales)
    # Overseas slots fill when they are scarce, as in every IPL auction. A generous limit is only a ceiling.
    if (listed * chances)[abroad].sum() > quota or market.overseas_slots < min(abroad.sum(), market.slots / 2):
        chances[abroad] = _chances(odds[abroad], listed[abroad], quota)
        chances[home] = _chances(odds[home], listed[home], sales - quota)
    # Teams with small purses run out of money before they run out of slots.
    return inputs.p_registers * chances * min(1.0, market.purse_lakh / max(float(listed * chances @ inputs.base), 1.0))


def clip_prices(prices: Floats, inputs: PriceFeatures) -> Floats:
    """Clips prices (lots, PRICE_LEVELS), in lakh, between the base price and the most that any team would pay."""
    return np.maximum(np.minimum(prices, _DEAREST_SHARE * inputs.market.richest_lakh), inputs.base[:, None])


def spend_purses(p_sold: Floats, prices: Floats, inputs: PriceFeatures, share: float) -> PriceForecast:
    """Scales the premiums over base price until the expected spend is `share` of the purses."""
    premium = np.maximum(prices - inputs.base[:, None], 0)

    def stretched(log_by: float) -> Floats:
        return clip_prices(inputs.base[:, None] + premium * np.exp(log_by), inputs)

    sales = inputs.p_listed * p_sold
    by = _solve(lambda at: float(sales @ stretched(at).mean(axis=1)), share * inputs.market.purse_lakh, -5, 3)
    return PriceForecast(p_sold, stretched(by))
