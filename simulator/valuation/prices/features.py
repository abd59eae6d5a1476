"""The inputs that every price model takes for an auction."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from simulator.league.arrays import Floats
from simulator.league.auction import GUESSED, Auction
from simulator.records.cache import cached
from simulator.records.past import Past
from simulator.valuation.prices import list_features
from simulator.valuation.prices.form_features import FormFeatures
from simulator.valuation.prices.market_size import MarketSize, market_size_of
from simulator.valuation.prices.training_set import PriceTrainingSet, lot_features, lot_ids, price_training_set

# List order is used only if its correlation with the players' prominence exceeds both this and 2.5 standard errors. The
# shipped lists to 2024 gave 0.18 to 0.63; the same lists by alphabet or role gave at most 0.09.
_ORDER_EVIDENCE = 0.12
# The share of the unsold who were on the next list: 824 of 1,608, from 2022 to 2026.
_RELISTED = 0.5


@dataclass(frozen=True)
class PriceFeatures:
    """A price model's inputs. `lots` has a row of features for each lot. The arrays are (lots,): `base` is lakh,
    `p_listed` is the chance that his team releases him, and `p_registers` that a guessed name is on the real list.

    `informative` names the features that vary on this list. A model is fitted on those alone, so that a list without
    birth dates, sets or known players is not mistaken for a list of weak players.
    """

    lots: pd.DataFrame
    base: Floats
    market: MarketSize
    informative: list[str]
    training_set: PriceTrainingSet
    p_listed: Floats
    p_registers: Floats


def _order_is_informative(auction: Auction, lots: pd.DataFrame) -> bool:
    """Whether better players come earlier, as on an official list and not on one by alphabet, team or role."""
    prominence = lots["headlines"].rank() + lots["usual_pay"].rank()
    inferred = all("set_no" in lot.inferred for lot in auction.lots)
    # Made-up sets can follow base prices, so there only the order among equal base prices is evidence.
    peers = lots["base"] if inferred else np.zeros(len(lots))
    if not inferred:
        prominence += lots["base"].rank()
    both = pd.DataFrame({"prominence": prominence, "earlier": -lots["list_rank"]})
    apart = both - both.groupby(peers).transform("mean")
    return bool(apart.corr().iloc[0].to_numpy()[1] > max(_ORDER_EVIDENCE, 2.5 / np.sqrt(len(lots))))


def price_features(auction: Auction, past: Past) -> PriceFeatures:
    past = past.known_to(auction)
    training_set, market = price_training_set(past), market_size_of(auction)
    ids = lot_ids(auction)
    form = cached(("price form", past.key, ids, auction.date), lambda: FormFeatures(past).features(ids, auction.date))
    lots = lot_features(auction, market, form, training_set.salaries)
    # Openness is the same all down a list, but differs between lists.
    uninformative = set(lots.columns[lots.nunique() < 2]) - {"openness"}
    if not _order_is_informative(auction, lots):
        uninformative.update(list_features.ORDER)
    informative = [name for name in lots.columns if name not in uninformative]
    p_registers = np.array(
        [_RELISTED if GUESSED in lot.inferred and not lot.previous_team else 1.0 for lot in auction.lots]
    )
    return PriceFeatures(
        lots, auction.base_prices.astype(float), market, informative, training_set, auction.p_listed, p_registers
    )
