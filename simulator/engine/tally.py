"""The distribution of each lot's price and buyer over many runs, as counts that do not grow with the runs."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from simulator.engine.outcome import Outcome
from simulator.engine.state import LOT, MATCHED, PRICE, TEAM
from simulator.league.arrays import Floats, Ints

_PRICE_BITS = 32


@dataclass(frozen=True)
class Tally:
    """A histogram of sales."""

    runs: int
    sales: Ints  # (n,) each distinct lot and price, packed into one number, ascending
    times: Ints  # (n,) how often it happened
    buyers: Ints  # (lots, teams) how often each team bought him
    matched: Ints  # (lots,) how often he was bought by right to match

    @classmethod
    def from_outcome(cls, outcome: Outcome) -> Tally:
        state, sales = outcome.state, outcome.sales
        (runs, teams), lots = state.purse.shape, state.owner.shape[1]
        lot = sales[:, LOT].astype(np.int64)
        packed, times = np.unique(lot << _PRICE_BITS | sales[:, PRICE], return_counts=True)
        buyers = np.bincount(lot * teams + sales[:, TEAM], minlength=lots * teams).reshape(lots, teams)
        return cls(runs, packed, times, buyers, np.bincount(lot[np.flatnonzero(sales[:, MATCHED])], minlength=lots))

    @classmethod
    def join(cls, batches: Iterable[Tally]) -> Tally:
        parts = list(batches)
        packed, index = np.unique(np.concatenate([part.sales for part in parts]), return_inverse=True)
        return cls(
            sum(part.runs for part in parts),
            packed,
            np.bincount(index, np.concatenate([part.times for part in parts])).astype(np.int64),
            np.sum([part.buyers for part in parts], axis=0),
            np.sum([part.matched for part in parts], axis=0),
        )

    @property
    def lot(self) -> Ints:
        return self.sales >> _PRICE_BITS

    @property
    def price(self) -> Ints:
        return self.sales & (1 << _PRICE_BITS) - 1

    @cached_property
    def sold(self) -> Ints:
        """(lots,) runs in which he sold."""
        return np.asarray(self.buyers.sum(axis=1))

    def per_run(self, amounts: Floats | Ints) -> Floats:
        """(lots,) the mean over all runs of an amount given for each of `sales`, counting 0 where he is unsold."""
        return np.bincount(self.lot, self.times * amounts, minlength=len(self.sold)) / self.runs

    def price_at(self, level: float, otherwise: Floats) -> Floats:
        """(lots,) lakh: the `level` quantile of his price when he sells, or `otherwise` if he never sold."""
        rank = self.sold.cumsum() - self.sold + np.maximum(np.ceil(level * self.sold - 1e-9), 1)
        prices = np.append(self.price, 0)[np.searchsorted(self.times.cumsum(), rank)]
        return np.where(self.sold > 0, prices, np.round(otherwise))
