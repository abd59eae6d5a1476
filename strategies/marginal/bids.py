"""From what a player is worth to a side, to what it bids. Compiled."""

import numpy as np

from simulator.compiled import at, kernel
from simulator.engine.hammer import may_match
from simulator.engine.state import NOBODY, State, Terms
from simulator.league.arrays import Floats, Ints


@kernel
def place_bids(
    terms: Terms, state: State, team: int, caps: Floats, boldness: float, cards: bool, worth: Floats, bids: Floats
) -> None:
    """Scale `worth` (runs,) by `boldness`, within the owner's `caps` (lots,), and fill `bids` (runs, 1)."""
    for run in range(len(worth)):
        lot = state.lot[run]
        if lot != NOBODY:
            base = terms.opening[at(lot)]
            worth[run] = min(max(worth[run] * boldness, base * (worth[run] >= base)), caps[at(lot)])
            # With a card it lets the others set the price, and bids only so that he does not go unsold.
            bids[run, 0] = min(worth[run], base) if cards and may_match(terms, state, run, lot, team) else worth[run]


def final_raises(state: State, limits: Floats, bluff: float, raises: Floats) -> Floats:
    """Fill `raises` with the price and a share, `bluff`, of the way on to `limits`. Both are (runs, seats)."""
    _raise(state.offered, state.price, limits, np.float32(bluff), raises)
    return raises


@kernel
def _raise(offered: Ints, prices: Ints, limits: Floats, bluff: np.float32, raises: Floats) -> None:
    for run in range(len(limits)):
        price = np.float32(prices[run])
        for seat in range(limits.shape[1] if offered[run] != NOBODY else 0):
            raises[run, seat] = price + bluff * (limits[run, seat] - price)
