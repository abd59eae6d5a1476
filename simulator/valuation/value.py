"""The default rating: what a player should give, knowing his record and what the room is forecast to pay for him.

Franchises know things that the record does not show, such as fitness and form in trials, and their bids reveal it. So a
player's season is regressed on the record's rating, his Test form and his forecast price. The same regression measures
the winner's curse: how much less he gives when the other teams let him go under that forecast.

`scenarios/history/value_fitting.py` fits the coefficients on player-seasons. A set ships for each season, and an
auction uses the latest one that was fitted on earlier seasons.
"""

import json
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

from simulator.league.arrays import Floats
from simulator.league.auction import Auction
from simulator.records.cache import cached
from simulator.records.past import Past
from simulator.valuation.impact.facts import season_limit
from simulator.valuation.impact.rating import LATER_COLUMNS, PART_COLUMNS, ImpactRating, intervals
from simulator.valuation.interfaces import PriceForecast
from simulator.valuation.long_form import long_form

FITTED = Path(__file__).with_name("value_params.json")
# The coefficients are in runs for a season of this many matches.
_SEASON_MATCHES = 14


@dataclass(frozen=True)
class ValueParams:
    """`listed` and `held` give `impact`, and `in_squad` gives `expected_runs`, as coefficients of `value_features`.

    `curse` is the runs lost for each unit by which the `root_price` of a sale falls short of its forecast.
    `runs_for_limit` is the runs that spending a whole season's limit would buy, at the rate at which franchises with
    money to spare have stopped buying them.
    """

    listed: Mapping[str, float]
    held: Mapping[str, float]
    in_squad: Mapping[str, float]
    curse: float
    runs_for_limit: float


@cache
def _fitted() -> dict[int, ValueParams]:
    return {int(season): ValueParams(**params) for season, params in json.loads(FITTED.read_text()).items()}


def value_params_for(auction: Auction) -> ValueParams:
    """The latest set that was fitted on seasons before the auction's. An auction before them all takes the first."""
    fitted = _fitted()
    return fitted[max((season for season in fitted if season < auction.season), default=min(fitted))]


def season_length(auction: Auction) -> float:
    """The length of the auction's season, as a multiple of the one that the coefficients are for."""
    return max(auction.rules.season_matches, 1) / _SEASON_MATCHES


def root_price(auction: Auction, lakh: Floats) -> Floats:
    """The square root of a price in per cent of a season's limit, for the season's length, so that auctions compare."""
    return np.asarray(season_length(auction) * np.sqrt(100 * lakh / season_limit(auction)))


def value_features(auction: Auction, past: Past, record: pd.DataFrame, prices: PriceForecast) -> pd.DataFrame:
    """A row for each of `auction.players`. `record` is their `ImpactRating`.

    `root_price` is the mean root of a listed player's price, as 0 if he goes unsold, or of a held one's fee.
    """
    fees = root_price(auction, auction.fees.astype(float))
    forecast = prices.p_sold * root_price(auction, prices.quantiles).mean(axis=1)
    return pd.DataFrame(
        {
            "batting": (record["impact_batting"] + record["impact_fielding"]).to_numpy(),
            "bowling": record["impact_bowling"].to_numpy(),
            "expected_runs": record["expected_runs"].to_numpy(),
            "test_form": season_length(auction) * long_form(auction, past)["test_form"].to_numpy(),
            "root_price": np.append(forecast, fees),
        }
    )


@dataclass(frozen=True)
class ValueRating:
    """The `impact` rating. `ImpactRating`, the rating of the record alone, is kept in the column `impact_record`."""

    def rate(self, auction: Auction, past: Past) -> pd.DataFrame:
        """A row for each of `auction.players`; docs/background/ratings.md describes the columns."""
        from simulator.valuation.prices.market import MarketPrices

        # The record's rating needs the purses only for the season's limit, so it outlasts most edits to them.
        key = "record rating", past.key, replace(auction, teams=()), season_limit(auction)
        record, params = cached(key, lambda: ImpactRating().rate(auction, past)), value_params_for(auction)
        prices, lots = MarketPrices().forecast(auction, past), len(auction.lots)
        features = value_features(auction, past, record, prices)

        def predict(coefficients: Mapping[str, float]) -> Floats:
            return np.asarray(sum(features[name].to_numpy() * weight for name, weight in coefficients.items()))

        # `impact` is a mean of two cases: that the room bids him up to his forecast, and that nobody else bids at all.
        root = features["root_price"].to_numpy()[:lots]
        usual = root * (1 - prices.p_sold * (prices.quantiles > auction.base_prices[:, None]).mean(axis=1))
        impact = np.append(predict(params.listed)[:lots] - params.curse * usual, predict(params.held)[lots:])
        beyond_usual = np.append(root - usual, np.zeros(len(auction.held))).clip(0)
        rated = _with_impact(record, impact).assign(
            impact_record=record["impact"],
            expected_runs=np.minimum(predict(params.in_squad), impact),
            curse_runs=params.curse * beyond_usual,
            curse_under_lakh=(beyond_usual / root_price(auction, np.ones(1))) ** 2,
        )
        return intervals(rated, auction.rules.season_matches)


def _with_impact(record: pd.DataFrame, impact: Floats) -> pd.DataFrame:
    """The record's columns with a new `impact`. Its parts still add up to it, and later seasons keep their ratio."""
    old, parts = record["impact"].to_numpy(), record[list(PART_COLUMNS)].to_numpy()
    # The change goes to batting and bowling in proportion to what each adds, or equally if neither adds anything.
    shares = np.column_stack([parts[:, :2].clip(0) + 1e-9, np.zeros(len(old))])
    parts = parts + (impact - old)[:, None] * shares / shares.sum(axis=1, keepdims=True)
    later = {
        name: impact * np.divide(record[name], old, out=np.ones(len(old)), where=old > 0) for name in LATER_COLUMNS
    }
    return record.assign(impact=impact, **dict(zip(PART_COLUMNS, parts.T, strict=True)), **later)
