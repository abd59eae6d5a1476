"""From a model that gives one price a player to a whole forecast, in the same way for all of them."""

import numpy as np

from simulator.league.arrays import Floats
from simulator.league.auction import Auction
from simulator.league.errors import UserError
from simulator.records.past import Past
from simulator.valuation.interfaces import PRICE_LEVELS, PriceForecast
from simulator.valuation.prices.features import PriceFeatures, price_features
from simulator.valuation.prices.regressions import Standardiser
from simulator.valuation.prices.totals import fill_places, within_reach


def features_with_training_set(auction: Auction, past: Past) -> PriceFeatures:
    """`price_features`, for a model that has nothing to say without earlier sales."""
    eve = price_features(auction, past)
    if eve.training_set.outcomes.empty:
        raise UserError(f"No auction before {auction.date} can teach this price model. Use the default, market.")
    return eve


def odds_by(eve: PriceFeatures, earlier: Floats, now: Floats) -> Floats:
    """(lots,) log odds of a sale from a score of the earlier lots and these. With no earlier list, higher sells."""
    from sklearn.linear_model import LogisticRegression

    listed, sold = (eve.training_set.outcomes[name].to_numpy() for name in ("listed", "sold"))
    if not listed.any():
        return Standardiser.fit(now)(now)
    return np.asarray(LogisticRegression().fit(earlier[listed, None], sold[listed]).decision_function(now[:, None]))


def forecast_around(eve: PriceFeatures, earlier: Floats, now: Floats, odds: Floats | None = None) -> PriceForecast:
    """The model's price is the median, and its errors on earlier sales give the range.

    `earlier` and `now` are its prices for every earlier lot and for these, in units of their rooms. Unless it has
    `odds` of its own, the dearer it thinks a player, the likelier he is to sell.
    """
    outcomes = eve.training_set.outcomes
    errors = np.log(outcomes["price"] / np.fmax(earlier, outcomes["base"].fillna(outcomes["base"].min()))).dropna()
    ratios = np.exp(np.quantile(errors - errors.median(), PRICE_LEVELS))
    prices = np.maximum(now * eve.room.unit, eve.base)[:, None] * ratios
    p_sold = fill_places(odds_by(eve, earlier, now) if odds is None else odds, eve)
    return PriceForecast(p_sold, within_reach(prices, eve))


def known_rows(eve: PriceFeatures, columns: list[str]) -> tuple[Floats, Floats]:
    """These features of every earlier lot and of these lots, with each blank as the mean of the earlier ones."""
    earlier = eve.training_set.features.reindex(columns=columns)
    usual = earlier.mean()
    # What no earlier auction recorded can teach nothing.
    now = eve.lots[columns].fillna(usual) * usual.notna()
    return earlier.fillna(usual).fillna(0).to_numpy(), now.fillna(0).to_numpy()
