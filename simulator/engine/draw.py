"""The order in which lots are called."""

import numpy as np

from simulator.compiled import kernel
from simulator.engine.chance import Keys, draws
from simulator.engine.sitting import Start
from simulator.engine.state import NOBODY
from simulator.league.arrays import Flags, Ints


def draw_sets(start: Start, lots: Ints, sets: Ints, keys: Keys) -> Ints:
    """(runs, lots) each run's order: set by set, and at random within a set."""
    # Set, luck and lot are packed into one number, since sorting numbers is far quicker than argsort.
    packed = draws(keys, start.terms.lot_keys[lots])
    packed &= np.uint64(0x0000FFFFFFFF0000)
    packed |= sets.astype(np.uint64) << np.uint64(48) | lots.astype(np.uint64)
    packed.sort(axis=1)
    return packed.astype(np.int16)


def stages_along(start: Start, order: Ints) -> Ints:
    """How far down the list a given order has got at each call, not misled by one lot called out of turn."""
    place = np.zeros(len(start.auction.lots), np.int32)
    place[start.to_come] = np.arange(len(start.to_come))
    recent = np.lib.stride_tricks.sliding_window_view(np.concatenate([np.zeros(5), place[order]]), 5)[1:]
    return np.maximum.accumulate(np.maximum(np.median(recent, axis=1), np.arange(len(order)))).astype(np.int32)


@kernel
def next_nominated(order: Ints, nominated: Flags, owner: Ints, below: int, cursor: Ints, lot: Ints) -> int:
    """Move each run's `cursor` along its order to the next nominated lot whose owner is in `below`..-1.

    Returns how many runs have one.
    """
    calls = 0
    for run in range(len(lot)):
        lot[run] = NOBODY
        while lot[run] == NOBODY and cursor[run] < order.shape[1]:
            candidate = order[run, cursor[run]]
            cursor[run] += 1
            if nominated[run, candidate] and below <= owner[run, candidate] < 0:
                lot[run] = candidate
                calls += 1
    return calls
