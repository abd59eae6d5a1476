"""The money that a team keeps back for the locked players who are still to come."""

from typing import NamedTuple

import numpy as np

from simulator.engine.state import TO_COME, State, Terms
from simulator.league.arrays import Floats, Ints
from simulator.squad.brief import Brief
from simulator.valuation.board import Board

# To win him it must pass the keenest rival, so it keeps a price that is high in his forecast.
_PRICE_LEVEL = 0.95


class LockReserves(NamedTuple):
    """The locked `lots`, and the `lakh` that is kept for each."""

    lots: Ints
    lakh: Floats

    @classmethod
    def of(cls, board: Board, brief: Brief, caps: Floats | Ints) -> "LockReserves":
        """`caps` (lots,) are the most lakh that the team would pay for each player."""
        lots = np.array(sorted({lot for lot in brief.lock if lot < len(caps)}), int)
        return cls(lots, np.minimum(board.prices.at(_PRICE_LEVEL), caps)[lots])

    def most(self, terms: Terms, state: State, seat: int, lot: Ints) -> Floats:
        """(runs,) the most that may be paid for each run's `lot`. Locks share a purse that is too small for all."""
        is_lot, ceiling = self.lots == lot[:, None], state.ceiling[:, 0, seat]
        own, kept = is_lot @ self.lakh, ((state.owner[:, self.lots] == TO_COME) & ~is_lot) @ self.lakh
        share = np.maximum(ceiling * own / np.maximum(own + kept, 1), terms.opening[lot])
        return np.asarray(np.maximum(ceiling - kept, np.where(own > 0, share, terms.lowest_base)))
