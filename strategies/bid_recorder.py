"""Taking down a bidder's answers as it gives them, before the room makes them legal."""

from dataclasses import dataclass

import numpy as np

from simulator.engine.bidder import View
from simulator.engine.state import NOBODY
from simulator.league.arrays import Floats, Ints
from strategies.strategy import MakeBidder
from strategies.wrappers import BidderWrapper


@dataclass
class BidStats:
    """Over all runs: the `chances` that it had to bid, the `bids` among them, and its `highest` limit in lakh.

    `not_a_number` is the first lot that it answered with NaN. `size` (runs,) is its squad after the last hammer.
    """

    chances: int = 0
    bids: int = 0
    highest: float = 0
    not_a_number: int | None = None
    size: Ints | int = 0


class BidRecorder(BidderWrapper):
    """For the one team of a view."""

    def __init__(self, notebook: BidStats, inner: MakeBidder, view: View) -> None:
        super().__init__(inner, view)
        self.notebook, self.team = notebook, int(view.seats[0])

    def limits(self) -> Floats:
        answer = self.inner.limits()
        terms, state, notebook = self.view.terms, self.view.state, self.notebook
        ceiling = state.ceiling[np.arange(self.view.runs), terms.overseas[state.lot], self.team]
        able = (state.lot != NOBODY) & (ceiling >= terms.opening[state.lot])
        lots, limits = state.lot[able], np.asarray(answer)[able, 0]
        notebook.chances += len(lots)
        notebook.bids += int((limits >= terms.opening[lots]).sum())
        notebook.highest = float(np.fmax.reduce(limits, initial=notebook.highest))
        if notebook.not_a_number is None and np.isnan(limits).any():
            notebook.not_a_number = int(lots[np.isnan(limits)][0])
        return answer

    def hammer_falls(self) -> None:
        self.inner.hammer_falls()
        self.notebook.size = self.view.state.size[:, self.team].copy()
