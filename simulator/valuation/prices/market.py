"""The default price model."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from simulator.league.arrays import Floats
from simulator.league.auction import Auction
from simulator.records.past import Past
from simulator.valuation.interfaces import PRICE_LEVELS, PriceForecast
from simulator.valuation.prices.learners import Censored, kernel_ridge, log_odds, standardised
from simulator.valuation.prices.lessons import Lessons, on_the_eve
from simulator.valuation.prices.listing import base_prices
from simulator.valuation.prices.totals import fill_places, share_spent, spend_purses

SALE_PENALTY = 60.0
EARLY_WEIGHT = 0.3


def _root(units: Floats) -> Floats:
    return np.asarray(2 * np.sqrt(units))


def _prices(lots: pd.DataFrame, lessons: Lessons) -> tuple[Floats, Floats]:
    """In units of the room: a point estimate (lots,) on the root scale, and prices (lots, PRICE_LEVELS)."""
    sold = lessons.outcomes["sold"].to_numpy()
    sales, seen = lessons.outcomes[sold], lessons.features[sold].reindex(columns=lots.columns)
    price, base = sales["price"].to_numpy(), sales["base"].to_numpy()
    weights = np.where(sales["listed"], 1, EARLY_WEIGHT * 0.7 ** (sales["season"].max() - sales["season"]) + 0.01)
    train, new = standardised(seen.to_numpy(), lots.to_numpy())
    held_out, estimate = kernel_ridge(train, _root(price) - 1.5, weights, new)

    def design(point: Floats, rows: pd.DataFrame) -> Floats:
        return np.column_stack([np.ones(len(point)), point, rows["base"].clip(-3.5, 0.5) + 2, rows["openness"] - 0.6])

    known = np.isfinite(base)
    floor = np.maximum(price, 1.05 * base)
    spread = Censored.fit(
        design(held_out, lessons.features[sold])[known], _root(floor)[known], (price <= base)[known], weights[known]
    )
    return estimate, (np.maximum(spread.quantiles(design(estimate, lots)), 0) / 2) ** 2


@dataclass(frozen=True)
class MarketPrices:
    """Who sells and for how much, learned from earlier auctions and made to fit this room's money and places."""

    def forecast(self, auction: Auction, past: Past) -> PriceForecast:
        if not auction.lots:
            return PriceForecast(np.zeros(0), np.zeros((0, len(PRICE_LEVELS))))
        lots, room, lessons = on_the_eve(auction, past)
        estimate, prices = _prices(lots, lessons)
        listed = lessons.outcomes["listed"].to_numpy()
        if listed.any():
            train, new = standardised(lessons.features[listed][lots.columns].to_numpy(), lots.to_numpy())
            odds = log_odds(train, lessons.outcomes["sold"].to_numpy()[listed], new, SALE_PENALTY)
        else:
            odds = standardised(estimate[:, None])[0][:, 0] - lots["place"].to_numpy()
        base = base_prices(auction)
        p_sold = fill_places(odds, base, lots["overseas"].to_numpy() > 0, room, lessons.rooms)
        return spend_purses(p_sold, prices * room.unit, base, room, share_spent(lessons.rooms, room, auction.season))
