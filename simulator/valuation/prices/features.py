"""An auction as a price model sees it."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from simulator.league.arrays import Floats
from simulator.league.auction import Auction
from simulator.records.past import Past
from simulator.valuation.prices import list_features
from simulator.valuation.prices.form_features import FormFeatures
from simulator.valuation.prices.market_size import MarketSize, market_size_of
from simulator.valuation.prices.training_set import PriceTrainingSet, lot_features, price_training_set

# The order is believed when standing and place are correlated beyond this, and by 2.5 standard errors. The shipped
# lists to 2024 gave 0.18 to 0.63; the same lists by alphabet or role gave at most 0.09.
_ORDER_EVIDENCE = 0.12


@dataclass(frozen=True)
class PriceFeatures:
    """What every price model starts from. `lots` has a row of features for each lot; `base` is (lots,) lakh.

    `telling` names the features that say something on this list. A model fitted on those alone takes a list with no
    birth dates, sets or known players for what it is, and not for a list of nobodies.
    """

    lots: pd.DataFrame
    base: Floats
    room: MarketSize
    telling: list[str]
    training_set: PriceTrainingSet


def _order_tells(auction: Auction, lots: pd.DataFrame) -> bool:
    """Whether better players come earlier, as on an official list and not on one by alphabet, team or role."""
    standing = lots["headlines"].rank() + lots["usual_pay"].rank()
    made_up = all("set_no" in lot.inferred for lot in auction.lots)
    # Made-up sets can follow base prices, so there only the order among equal base prices is evidence.
    peers = lots["base"] if made_up else np.zeros(len(lots))
    if not made_up:
        standing += lots["base"].rank()
    both = pd.DataFrame({"standing": standing, "earlier": -lots["place"]})
    apart = both - both.groupby(peers).transform("mean")
    return bool(apart.corr().iloc[0].to_numpy()[1] > max(_ORDER_EVIDENCE, 2.5 / np.sqrt(len(lots))))


def price_features(auction: Auction, past: Past) -> PriceFeatures:
    past = past.known_to(auction)
    training_set, room = price_training_set(past), market_size_of(auction)
    lots = lot_features(auction, room, FormFeatures(past), training_set.salaries)
    # Openness is the same all down a list, but differs between lists.
    silent = set(lots.columns[lots.nunique() < 2]) - {"openness"}
    if not _order_tells(auction, lots):
        silent.update(list_features.ORDER)
    telling = [name for name in lots.columns if name not in silent]
    return PriceFeatures(lots, auction.base_prices.astype(float), room, telling, training_set)
