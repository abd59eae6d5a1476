"""A wrapper that stops any strategy from buying certain players."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from simulator.engine.bidder import View
from simulator.league.arrays import Flags, Floats
from strategies.strategy import Briefing, MakeBidder, Strategy
from strategies.wrappers import BidderWrapper


@dataclass(frozen=True)
class Barred(Strategy):
    """Never bids for `lots`, and takes one only if nobody else is left to make up the minimum squad."""

    inner: Strategy
    lots: tuple[int, ...]

    def prepare(self, briefing: Briefing, seats: tuple[int, ...]) -> MakeBidder:
        barred = np.isin(np.arange(len(briefing.board.auction.lots)), self.lots)
        return partial(_BarredBidder, barred, self.inner.prepare(briefing, seats))


class _BarredBidder(BidderWrapper):
    def __init__(self, barred: Flags, inner: MakeBidder, view: View) -> None:
        super().__init__(inner, view)
        self.barred = barred

    def limits(self) -> Floats:
        return np.where(self.barred[self.view.state.lot, None], 0, self.inner.limits())

    def match_limits(self) -> Floats:
        return np.where(self.barred[self.view.state.lot, None], 0, self.inner.match_limits())

    def nominations(self) -> Flags:
        return self.inner.nominations() & ~self.barred

    def avoided_lots(self) -> Flags:
        return self.barred | self.inner.avoided_lots()
