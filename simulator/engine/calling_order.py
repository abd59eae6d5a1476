"""The order in which lots are called."""

import numpy as np

from simulator.compiled import at, kernel
from simulator.engine.random_keys import Keys, random_bits
from simulator.engine.setup import StartingState
from simulator.engine.state import NOBODY
from simulator.league.arrays import Flags, Ints

# Runs are sorted in chunks that fit the processor's cache.
_RUNS_AT_ONCE = 100


def draw_sets(start: StartingState, lots: Ints, sets: Ints, keys: Keys) -> Ints:
    """(runs, lots) each run's order: set by set, and at random within a set."""
    order, lot_keys = np.empty((len(keys), len(lots)), np.int16), start.terms.lot_keys[lots]
    # Set, random draw and lot are packed into one integer, since sorting numbers is far quicker than argsort.
    labels = sets.astype(np.uint64) << np.uint64(48) | lots.astype(np.uint64)
    for first in range(0, len(keys), _RUNS_AT_ONCE):
        packed = random_bits(keys[first : first + _RUNS_AT_ONCE], lot_keys)
        packed &= np.uint64(0x0000FFFFFFFF0000)
        packed |= labels
        packed.sort(axis=1)
        order[first : first + _RUNS_AT_ONCE] = packed
    return order


def stages_along(start: StartingState, order: Ints) -> Ints:
    """`State.stage` at each call of a given `order`: how far down the list it has got.

    A running median of five calls keeps one lot that is called out of turn from moving it.
    """
    index = np.zeros(len(start.auction.lots), np.int32)
    index[start.to_come] = np.arange(len(start.to_come))
    recent = np.lib.stride_tricks.sliding_window_view(np.concatenate([np.zeros(5), index[order]]), 5)[1:]
    return np.maximum.accumulate(np.maximum(np.median(recent, axis=1), np.arange(len(order)))).astype(np.int32)


def calling_queue(order: Ints, first: int, wanted: Flags) -> tuple[Ints, Ints]:
    """Each run's `wanted` (runs, lots) lots in its `order`, from index `first` on, and the index of each.

    `order` has a row for each run, or one for all. Both results are (calls, runs), padded with NOBODY.
    """
    longest = int(wanted.view(np.uint8).sum(axis=1, dtype=np.uint16).max())
    lots, indices = np.full((2, len(wanted), longest + 1), NOBODY, np.int16)
    calls = _queue_up(order, first, wanted, lots, indices)
    return lots[:, :calls].T.copy(), indices[:, :calls].T.clip(0)


@kernel
def _queue_up(order: Ints, first: int, wanted: Flags, lots: Ints, indices: Ints) -> int:
    """Fill `lots` and `indices`, and return the length of the longest queue."""
    longest = 0
    for run in range(len(wanted)):
        calls, own = 0, order[run % len(order)]
        for index in range(first, order.shape[1]):
            lot = own[at(index)]
            # An unwanted lot is overwritten by the next, which avoids a branch.
            lots[run, at(calls)], indices[run, at(calls)] = lot, index
            calls += wanted[run, at(lot)]
        lots[run, calls], longest = NOBODY, max(longest, calls)
    return longest
