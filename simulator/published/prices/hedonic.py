"""Hedonic price models: least squares regression of price on a player's attributes."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
import pandas as pd

from simulator.league.arrays import Flags, Floats
from simulator.league.auction import Auction
from simulator.published.prices.point_estimates import features_with_training_set, forecast_around, imputed_rows
from simulator.records.past import Past
from simulator.valuation.interfaces import PriceForecast
from simulator.valuation.prices.features import PriceFeatures

# What one unit of each feature is, for the table of coefficients.
_TERMS = {
    "run_share": "1% of the list's runs",
    "wicket_share": "1% of the list's wickets",
    "age": "a year of age",
    "average": "a run of batting average",
    "scoring": "a point of strike rate",
    "economy": "a run an over conceded",
    "wickets_a_match": "a wicket a match",
    "caps": "an international match",
    "ipl_games": "an IPL match",
    "overseas": "overseas",
    "keeper": "keeps wicket",
    "allrounder": "all-rounder",
    "pace": "bowls pace",
    "base_top": "star (asks the top base price)",
}
_PERSONAL = ("caps", "ipl_games", "age", "overseas", "base_top")


@dataclass(frozen=True)
class _Regression:
    """One group's regression. `slopes` and their standard `errors` are in market units, the constant first."""

    group: str
    slopes: Floats
    errors: Floats
    earlier: Floats
    now: Floats


class _Hedonic:
    groups: ClassVar[dict[str, tuple[str, ...]]]

    @staticmethod
    def _members(group: str, lots: pd.DataFrame) -> Flags:
        bowls = lots["bowler"].to_numpy() > 0
        return {"bowlers": bowls, "batters": ~bowls}.get(group, np.ones(len(lots), dtype=bool))

    def _regressions(self, inputs: PriceFeatures) -> Iterator[_Regression]:
        sold, price = (inputs.training_set.outcomes[name].to_numpy() for name in ("sold", "price"))
        for group, terms in self.groups.items():
            earlier, now = (np.column_stack([np.ones(len(rows)), rows]) for rows in imputed_rows(inputs, list(terms)))
            before, here = self._members(group, inputs.training_set.features), self._members(group, inputs.lots)
            design, paid = earlier[sold & before], price[sold & before]
            solver = np.linalg.pinv(design)
            slopes = solver @ paid
            scatter = ((paid - design @ slopes) ** 2).sum() / max(len(paid) - len(slopes), 1)
            errors = np.sqrt(scatter * (solver**2).sum(axis=1))
            yield _Regression(group, slopes, errors, earlier @ slopes * before, now @ slopes * here)

    def forecast(self, auction: Auction, past: Past) -> PriceForecast:
        inputs = features_with_training_set(auction, past)
        fits = list(self._regressions(inputs))
        return forecast_around(
            inputs, np.sum([fit.earlier for fit in fits], axis=0), np.sum([fit.now for fit in fits], axis=0)
        )

    def coefficients(self, auction: Auction, past: Past) -> pd.DataFrame:
        """A row a term: group, term, `coefficient_lakh` and its standard `error_lakh`, in this auction's money."""
        inputs = features_with_training_set(auction, past)
        rows = [
            (fit.group, _TERMS.get(term, term), slope * inputs.market.unit, error * inputs.market.unit)
            for fit in self._regressions(inputs)
            for term, slope, error in zip(("constant", *self.groups[fit.group]), fit.slopes, fit.errors, strict=True)
        ]
        return pd.DataFrame(rows, columns=["group", "term", "coefficient_lakh", "error_lakh"])


@dataclass(frozen=True)
class ShareHedonic(_Hedonic):
    """Karnik (2010): price by a player's share of the pool's runs and wickets, and his age."""

    groups: ClassVar = {"all": ("run_share", "wicket_share", "age")}


@dataclass(frozen=True)
class TraitHedonic(_Hedonic):
    """Lenten, Geerling and Kónya (2012): price by ability and personal traits, batters and bowlers apart.

    The star's term is what is paid beyond all that the others account for.
    """

    groups: ClassVar = {
        "batters": ("average", "scoring", "wickets_a_match", "keeper", "allrounder", *_PERSONAL),
        "bowlers": ("economy", "wickets_a_match", "pace", *_PERSONAL),
    }
