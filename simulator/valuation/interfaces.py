"""The interfaces of a rating, a grader and a price model.

Each takes an auction and the record before it, and returns its results in the order of `auction.players`.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

import numpy as np

from simulator.league.arrays import Floats, Ints
from simulator.league.auction import Auction

if TYPE_CHECKING:
    import pandas as pd

    from simulator.records.past import Past

# The quantile levels of a price forecast: the midpoints of 100 equal intervals of probability.
PRICE_LEVELS = (np.arange(100) + 0.5) / 100


class Rating(Protocol):
    def rate(self, auction: Auction, past: Past) -> pd.DataFrame:
        """A row a player, with at least `impact`: runs over a replacement in a season, if picked when available."""


class Grader(Protocol):
    def grade(self, auction: Auction, past: Past) -> pd.DataFrame:
        """A row a player: `grade` (A to D), `grade_kind`, `grade_rule`, and the chances `p_a` to `p_d`.

        The four chances add to 1, given that he plays enough to be graded; `p_little_play` is that he does not. On a
        board, `grade` and `grade_rule` are named `classifier_grade` and `classifier_rule`.
        """


@dataclass(frozen=True)
class PriceForecast:
    """`p_sold`: (lots,). `quantiles`: (lots, PRICE_LEVELS) lakh, given a sale, and so never under the base price."""

    p_sold: Floats
    quantiles: Floats

    def at(self, level: float) -> Floats:
        """(lots,) lakh: the quantile of the price at this level, given a sale."""
        return self.quantiles[:, min(int(level * len(PRICE_LEVELS)), len(PRICE_LEVELS) - 1)]

    @property
    def forecast_lakh(self) -> Ints:
        """(lots,) the forecast price that every command shows: the median, given a sale, in whole lakh."""
        return np.rint(self.at(0.5)).astype(np.int64)

    @property
    def mean(self) -> Floats:
        """(lots,) lakh, given a sale."""
        return np.asarray(self.quantiles.mean(axis=1))

    @property
    def typical(self) -> Floats:
        """(lots,) lakh, given a sale: the geometric mean, which the chance of a bidding war moves less than `mean`."""
        return np.asarray(np.exp(np.log(self.quantiles.clip(1)).mean(axis=1)))

    @property
    def average_sale(self) -> float:
        """The mean price in lakh, weighted by the chance of a sale; 1 for an empty list."""
        return float(np.average(self.mean, weights=self.p_sold + 1e-9)) if len(self.p_sold) else 1.0


class PriceModel(Protocol):
    def forecast(self, auction: Auction, past: Past) -> PriceForecast:
        """Forecasts each lot's chance of a sale and the distribution of its price."""
