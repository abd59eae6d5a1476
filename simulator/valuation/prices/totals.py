"""Making a forecast add up: as many sales as the room has places for, and as much money as it will spend."""

from collections.abc import Callable

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit

from simulator.league.arrays import Floats
from simulator.valuation.interfaces import PriceForecast
from simulator.valuation.prices.features import PriceFeatures

# The share of places filled and of money spent, until an earlier auction says otherwise.
_UNTAUGHT = 0.9
# However little of their budgets is still in the purses, sides leave no more of it. The most to 2024 was 0.26.
_MOST_LEFT = 0.3
# No one fetches more than this share of the largest purse. The most to 2024 was 0.65.
_DEAREST_SHARE = 0.8


def share_spent(eve: PriceFeatures, season: int) -> float:
    """Of the purses. Sides leave a share of their whole budget: more at a mini auction, and less by the year."""
    rooms, room = eve.training_set.rooms, eve.room
    if rooms.empty:
        return _UNTAUGHT
    known = rooms[["openness", "season"]].to_numpy()
    left = np.log(np.maximum(rooms["left"].to_numpy(), 0.005))
    centred = known - known.mean(axis=0)
    # Shrunk just enough that two or three auctions give no wild trend.
    slopes = np.linalg.solve(centred.T @ centred + np.diag([0.002, 5.0]), centred.T @ (left - left.mean()))
    here = np.clip([room.openness, season], known.min(axis=0), known.max(axis=0) + np.array([0, 2]))
    left_lakh = room.budget_lakh * np.exp(left.mean() + (here - known.mean(axis=0)) @ slopes)
    return float(1 - min(left_lakh / max(room.purse_lakh, 1), _MOST_LEFT))


def _solve(total: Callable[[float], float], wanted: float, low: float, high: float) -> float:
    """Where a rising `total` meets `wanted`, or the nearer end."""
    if total(low) >= wanted:
        return low
    return high if total(high) <= wanted else brentq(lambda at: total(at) - wanted, low, high, xtol=1e-6)


def _chances(odds: Floats, sales: float) -> Floats:
    return np.asarray(expit(odds + _solve(lambda shift: float(expit(odds + shift).sum()), sales, -40, 40)))


def fill_places(odds: Floats, eve: PriceFeatures) -> Floats:
    """(lots,) chances from log odds, shifted so that overseas and home places fill as they have before."""
    room, rooms = eve.room, eve.training_set.rooms
    filled, filled_overseas = rooms[["filled", "filled_overseas"]].median().fillna(_UNTAUGHT)
    sales, quota = filled * room.places, filled_overseas * room.overseas_places
    affordable, overseas = eve.base <= room.richest_lakh, eve.lots["overseas"].to_numpy() > 0
    abroad, home = overseas & affordable, ~overseas & affordable
    chances = np.zeros(len(odds))
    chances[affordable] = _chances(odds[affordable], sales)
    # Overseas places fill where they are scarce, as in every IPL auction; a generous limit is only a ceiling.
    if chances[abroad].sum() > quota or room.overseas_places < min(abroad.sum(), room.places / 2):
        chances[abroad] = _chances(odds[abroad], quota)
        chances[home] = _chances(odds[home], sales - quota)
    # A poor room runs out of money before it runs out of places.
    return chances * min(1.0, room.purse_lakh / max(float(chances @ eve.base), 1.0))


def within_reach(prices: Floats, eve: PriceFeatures) -> Floats:
    """(lots, PRICE_LEVELS) lakh, between the base price and the most that anyone would pay."""
    return np.maximum(np.minimum(prices, _DEAREST_SHARE * eve.room.richest_lakh), eve.base[:, None])


def spend_purses(p_sold: Floats, prices: Floats, eve: PriceFeatures, share: float) -> PriceForecast:
    """What is paid above base prices is stretched until the room spends `share` of its money."""
    premium = np.maximum(prices - eve.base[:, None], 0)

    def stretched(log_by: float) -> Floats:
        return within_reach(eve.base[:, None] + premium * np.exp(log_by), eve)

    by = _solve(lambda at: float(p_sold @ stretched(at).mean(axis=1)), share * eve.room.purse_lakh, -5, 3)
    return PriceForecast(p_sold, stretched(by))
