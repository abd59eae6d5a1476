"""Whom a franchise agent asks to have called."""

import numpy as np

from simulator.compiled import at, kernel
from simulator.engine.bidder import Round, View
from simulator.engine.chance import mix
from simulator.engine.state import TO_COME, State, Terms
from simulator.league.arrays import Flags, Floats, Ints
from strategies.planner.limits import Temper, room_view
from strategies.planner.mind import Mind

# Real accelerated rounds have called about three players for every two places open.
_NAMES_A_PLACE, _NAMES_BESIDES = 1.5, 3
# Players are marked in tenths of the logarithm, from this many marks above their bar down to the last mark.
_BEST_MARK, _MARKS = 10, 64
# For each player that a side must still buy.
_NOMINATED = 4


def nominate(view: View, temper: Temper, mind: Mind) -> Flags:
    """(runs, lots) its targets, and as many as the room has places for of those who most exceed their base price."""
    terms, state = view.terms, view.state
    places = np.minimum(terms.squad_max - state.size[:, None], state.ceiling // max(terms.lowest_base, 1))
    places[:, 1] = np.minimum(places[:, 1], terms.overseas_max - state.overseas)
    abroad = places[:, 1].sum(axis=1)
    names = _NAMES_A_PLACE * np.column_stack([places[:, 0].sum(axis=1) - abroad / 2, abroad]) + _NAMES_BESIDES
    nominated, work = np.empty(state.owner.shape, bool), (np.empty_like(terms.opening), np.empty((2, _MARKS), np.int32))
    purses = state.ceiling[:, :, view.seats].max(axis=2)
    _mark(terms, state, temper, mind, view.round is Round.RECALL, names, purses, *work, nominated)
    return nominated


def nominate_first_unsold(nominated: Flags, owner: Ints, lots: Ints, short: Floats | Ints) -> None:
    """In each run, mark the first few of `lots` who are unsold, for each player that a side is `short` (runs,)."""
    runs = np.flatnonzero(short > 0)
    unsold = owner[np.ix_(runs, lots)] < 0
    nominated[np.ix_(runs, lots)] |= unsold & (unsold.cumsum(axis=1) <= _NOMINATED * short[runs, None])


@kernel
def _mark(
    terms: Terms,
    state: State,
    temper: Temper,
    mind: Mind,
    recall: bool,
    names: Floats,
    purses: Ints,
    marks: Ints,
    counts: Ints,
    nominated: Flags,
) -> None:
    """`names` and `purses` are (runs, 2), for home and overseas. A count of each mark finds the cut without sorting."""
    for run in range(len(nominated)):
        for mark in range(_MARKS):
            counts[0, mark] = counts[1, mark] = 0
        key = mind.view_keys[run]
        for lot in range(len(marks)):
            short = temper.bar[lot] - room_view(temper, mix(key, terms.lot_keys[lot]), lot)
            mark, abroad = max(np.int32(short * np.float32(10) + np.float32(_BEST_MARK)), 0), at(terms.overseas[lot])
            for word in range(mind.wanted.shape[2]):
                mark *= mind.wanted[run, lot, word] == 0
            owner = state.owner[run, lot]
            able = ((owner == TO_COME) | (recall & (owner < 0))) & (terms.opening[lot] <= purses[run, abroad])
            marks[lot] = min(mark + _MARKS * (not able), _MARKS - 1)
            counts[abroad, at(marks[lot])] += 1
        for kind in range(2):
            last, named = 0, counts[kind, 0]
            while last < _MARKS - 2 and named < names[run, kind]:
                last += 1
                named += counts[kind, last]
            counts[kind, 0] = last
        for lot in range(len(marks)):
            nominated[run, lot] = marks[lot] <= counts[at(terms.overseas[lot]), 0]
