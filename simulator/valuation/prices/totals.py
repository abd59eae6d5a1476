"""Making a forecast add up: as many sales as the room has places for, and as much money as it will spend."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from scipy.optimize import brentq
from scipy.special import expit

from simulator.league.arrays import Flags, Floats
from simulator.valuation.interfaces import PriceForecast
from simulator.valuation.prices.room import Room

# The share of places filled and of money spent, until an earlier auction says otherwise.
_UNTAUGHT = 0.9
# No side gives one player more of its purse than this. The most to 2024 was 0.76 (Mitchell Starc).
_DEAREST_SHARE = 0.8


def share_filled(rooms: pd.DataFrame, column: str) -> float:
    return float(rooms[column].mean()) if len(rooms) else _UNTAUGHT


def share_spent(rooms: pd.DataFrame, room: Room, season: int) -> float:
    """Mega auctions leave little unspent and mini auctions much, and both have left less by the year."""
    if rooms.empty:
        return _UNTAUGHT
    known = rooms[["openness", "season"]].to_numpy()
    left = np.log(np.maximum(1 - rooms["spent"].to_numpy(), 0.005))
    centred = known - known.mean(axis=0)
    slopes = np.linalg.solve(centred.T @ centred + np.diag([0.002, 5.0]), centred.T @ (left - left.mean()))
    here = np.clip([room.openness, season], known.min(axis=0), known.max(axis=0) + np.array([0, 2]))
    return float(1 - np.exp(left.mean() + (here - known.mean(axis=0)) @ slopes))


def _solve(total: Callable[[float], float], wanted: float, low: float, high: float) -> float:
    """Where a rising `total` meets `wanted`, or the nearer end."""
    if total(low) >= wanted:
        return low
    return high if total(high) <= wanted else brentq(lambda at: total(at) - wanted, low, high, xtol=1e-6)


def _chances(odds: Floats, sales: float) -> Floats:
    return np.asarray(expit(odds + _solve(lambda shift: float(expit(odds + shift).sum()), sales, -40, 40)))


def fill_places(odds: Floats, base: Floats, overseas: Flags, room: Room, rooms: pd.DataFrame) -> Floats:
    """(lots,) chances from log odds, shifted so that overseas and home places fill as they have before."""
    affordable = base <= room.richest_lakh
    sales = share_filled(rooms, "filled") * room.places
    abroad, home = overseas & affordable, ~overseas & affordable
    chances = np.zeros(len(odds))
    chances[affordable] = _chances(odds[affordable], sales)
    # The overseas limit is a quota only where it binds, as it has in every IPL auction.
    quota = share_filled(rooms, "filled_overseas") * room.overseas_places
    if chances[abroad].sum() > quota or room.overseas_places < min(abroad.sum(), room.places / 2):
        chances[abroad] = _chances(odds[abroad], quota)
        chances[home] = _chances(odds[home], sales - quota)
    return chances


def within_reach(prices: Floats, base: Floats, room: Room) -> Floats:
    """(lots, PRICE_LEVELS) lakh, between the base price and the most that anyone could pay."""
    return np.maximum(np.minimum(prices, _DEAREST_SHARE * room.richest_lakh), base[:, None])


def spend_purses(p_sold: Floats, prices: Floats, base: Floats, room: Room, share: float) -> PriceForecast:
    """What is paid above base prices is stretched until the room spends `share` of its money."""
    premium = np.maximum(prices - base[:, None], 0)

    def stretched(log_by: float) -> Floats:
        return within_reach(base[:, None] + premium * np.exp(log_by), base, room)

    by = _solve(lambda at: float(p_sold @ stretched(at).mean(axis=1)), share * room.purse_lakh, -3, 3)
    return PriceForecast(p_sold, stretched(by))
