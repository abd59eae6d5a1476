"""Runs boiled down to what a forecast needs, so that memory does not grow with every sale."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from simulator.engine.outcome import Outcome
from simulator.engine.state import LOT, MATCHED, PRICE, TEAM
from simulator.league.arrays import Floats, Ints
from simulator.squad.strength import Strength

_PRICE_BITS = 32


@dataclass(frozen=True)
class Tally:
    sales: Ints  # (n,) each distinct lot and price, packed into one number, in order
    times: Ints  # (n,) how often it happened
    buyers: Ints  # (lots, teams) how often each bought him
    matched: Ints  # (lots,) how often by right to match
    purse: Ints  # (runs, teams) lakh left
    size: Ints  # (runs, teams)
    overseas: Ints  # (runs, teams)
    strength: Floats  # (runs, teams) runs a season

    @classmethod
    def of(cls, strength: Strength | None, outcome: Outcome) -> Tally:
        state, sales = outcome.state, outcome.sales
        (runs, teams), lots = state.purse.shape, state.owner.shape[1]
        lot = sales[:, LOT].astype(np.int64)
        packed, times = np.unique(lot << _PRICE_BITS | sales[:, PRICE], return_counts=True)
        return cls(
            packed,
            times,
            buyers=np.bincount(lot * teams + sales[:, TEAM], minlength=lots * teams).reshape(lots, teams),
            matched=np.bincount(lot[np.flatnonzero(sales[:, MATCHED])], minlength=lots),
            purse=state.purse,
            size=state.size,
            overseas=state.overseas,
            strength=strength.runs(state.squads) if strength else np.zeros((runs, teams)),
        )

    @classmethod
    def join(cls, batches: Iterable[Tally]) -> Tally:
        parts = list(batches)
        packed, place = np.unique(np.concatenate([part.sales for part in parts]), return_inverse=True)
        return cls(
            packed,
            np.bincount(place, np.concatenate([part.times for part in parts])).astype(np.int64),
            np.sum([part.buyers for part in parts], axis=0),
            np.sum([part.matched for part in parts], axis=0),
            *(
                np.concatenate([getattr(part, name) for part in parts])
                for name in ("purse", "size", "overseas", "strength")
            ),
        )

    @property
    def runs(self) -> int:
        return len(self.purse)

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
        """(lots,) lakh: the lowest price that this share of his sales did not exceed; `otherwise` if he never sold."""
        rank = self.sold.cumsum() - self.sold + np.maximum(np.ceil(level * self.sold - 1e-9), 1)
        prices = np.append(self.price, 0)[np.searchsorted(self.times.cumsum(), rank)]
        return np.where(self.sold > 0, prices, np.round(otherwise))
