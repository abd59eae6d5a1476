"""The order in which lots are called."""

import numpy as np

from simulator.compiled import at, kernel
from simulator.engine.random_keys import Keys, random_bits
from simulator.engine.setup import StartingState
from simulator.engine.state import NOBODY
from simulator.league.arrays import Flags, Ints

# Few enough to stay in the processor's cache.
_RUNS_AT_ONCE = 100


def draw_sets(start: StartingState, lots: Ints, sets: Ints, keys: Keys) -> Ints:
    """(runs, lots) each run's order: set by set, and at random within a set."""
    order, lot_keys = np.empty((len(keys), len(lots)), np.int16), start.terms.lot_keys[lots]
    # Set, luck and lot are packed into one number, since sorting numbers is far quicker than argsort.
    labels = sets.astype(np.uint64) << np.uint64(48) | lots.astype(np.uint64)
    for first in range(0, len(keys), _RUNS_AT_ONCE):
        packed = random_bits(keys[first : first + _RUNS_AT_ONCE], lot_keys)
        packed &= np.uint64(0x0000FFFFFFFF0000)
        packed |= labels
        packed.sort(axis=1)
        order[first : first + _RUNS_AT_ONCE] = packed
    return order


def stages_along(start: StartingState, order: Ints) -> Ints:
    """How far down the list a given order has got at each call, not misled by one lot called out of turn."""
    place = np.zeros(len(start.auction.lots), np.int32)
    place[start.to_come] = np.arange(len(start.to_come))
    recent = np.lib.stride_tricks.sliding_window_view(np.concatenate([np.zeros(5), place[order]]), 5)[1:]
    return np.maximum.accumulate(np.maximum(np.median(recent, axis=1), np.arange(len(order)))).astype(np.int32)


def calling_queue(order: Ints, first: int, callable_: Flags) -> tuple[Ints, Ints]:
    """Each run's `callable_` (runs, lots) lots in its `order`, from place `first` on, and the place of each.

    `order` has a row for each run, or one for all. Both results are (calls, runs), padded with NOBODY.
    """
    most = int(callable_.view(np.uint8).sum(axis=1, dtype=np.uint16).max())
    lots, places = np.full((2, len(callable_), most + 1), NOBODY, np.int16)
    calls = _queue_up(order, first, callable_, lots, places)
    return lots[:, :calls].T.copy(), places[:, :calls].T.clip(0)


@kernel
def _queue_up(order: Ints, first: int, callable_: Flags, lots: Ints, places: Ints) -> int:
    most = 0
    for run in range(len(callable_)):
        calls, own = 0, order[run % len(order)]
        for place in range(first, order.shape[1]):
            lot = own[at(place)]
            lots[run, at(calls)], places[run, at(calls)] = lot, place
            calls += callable_[run, at(lot)]
        lots[run, calls], most = NOBODY, max(most, calls)
    return most
