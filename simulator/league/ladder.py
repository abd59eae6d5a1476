"""Bid increments: the prices at which a bid can be made."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from simulator.league.arrays import Ints
from simulator.league.errors import UserError


@dataclass(frozen=True)
class Ladder:
    """The bid increments, as bands of (from this price, this step) in lakh. A rung is a price that they lead to.

    A lot opens at its base price, on a rung or not; every later bid is the next rung up.
    """

    bands: tuple[tuple[int, int], ...]

    def __post_init__(self) -> None:
        starts = [start for start, _ in self.bands]
        if starts[:1] != [0] or any(a >= b for a, b in pairwise(starts)) or any(step < 1 for _, step in self.bands):
            raise UserError("increments_lakh must be [price, step] pairs that start at 0, rise, and step by 1 or more.")

    def rungs(self, top: int) -> Ints:
        """Every rung from 0 to the first one above `top`."""
        ends = [start for start, _ in self.bands[1:]] + [max(top, self.bands[-1][0]) + self.bands[-1][1] + 1]
        rungs = np.concatenate([np.arange(a, end, step) for (a, step), end in zip(self.bands, ends, strict=True)])
        return rungs[: np.searchsorted(rungs, top, side="right") + 1]

    def round_down(self, prices: Ints) -> Ints:
        """The rung at or under each price, which cannot be negative."""
        bands = np.array(self.bands)
        start, step = bands[np.searchsorted(bands[:, 0], prices, side="right") - 1].T
        return np.asarray(prices - (prices - start) % step)

    def above(self, price: int) -> int:
        """The bid that follows `price`."""
        return int(self.rungs(price)[-1])

    def legal_bid(self, limit: float, base_price: int) -> int:
        """The highest bid within `limit` on a lot with this base price; 0 if there is none."""
        return max(int(self.rungs(int(limit))[-2]), base_price) if limit >= base_price else 0
