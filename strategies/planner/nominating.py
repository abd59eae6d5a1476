"""Whom a franchise agent asks to have called."""

import numpy as np

from simulator.compiled import at, kernel
from simulator.engine.bidder import Round, View
from simulator.engine.state import NOBODY, PASSED, TO_COME, State, Terms
from simulator.league.arrays import Flags, Floats, Ints
from strategies.planner.limits import Temper, luck_with
from strategies.planner.mind import KEPT_FOR_OVERSEAS, Mind, is_wanted

# Real accelerated rounds have called about four players for every three places open.
_NAMES_A_PLACE, _NAMES_BESIDES = 1.35, 3
# The keenest side's whim is taken to be this many spreads.
_KEENEST = 1.5
# Players are marked in tenths of the logarithm, from this many marks above their bar down to the last mark.
_BEST_MARK, _MARKS = 10, 64
# For each player that a side must still buy.
_NOMINATED = 4


def marks_of(views: Floats, spread: Floats, taste: Floats, log_base: Floats) -> Ints:
    """For each of the room's `views` of a player, how far the keenest side would be from valuing him at base price."""
    short = (log_base - _KEENEST * spread - taste.max(axis=1))[:, None] - views
    return np.array(np.clip(10 * short + _BEST_MARK, 0, _MARKS - 1), np.int8, order="C")


def nominate(view: View, temper: Temper, mind: Mind) -> Flags:
    """(runs, lots) its targets, and as many as the room has places for of those who most exceed their base price."""
    nominated, work = np.empty(view.state.owner.shape, bool), np.empty((2, _MARKS), np.int32)
    _mark(
        view.terms,
        view.state,
        temper,
        mind,
        view.round is Round.RECALL,
        np.empty_like(view.terms.opening),
        work,
        nominated,
    )
    return nominated


def nominate_first_unsold(nominated: Flags, owner: Ints, lots: Ints, short: Floats | Ints) -> None:
    """In each run, mark the first few of `lots` who are unsold, for each player that a side is `short` (runs,)."""
    runs = np.flatnonzero(short > 0)
    unsold = owner[np.ix_(runs, lots)] < 0
    nominated[np.ix_(runs, lots)] |= unsold & (unsold.cumsum(axis=1) <= _NOMINATED * short[runs, None])


@kernel
def _mark(
    terms: Terms, state: State, temper: Temper, mind: Mind, recall: bool, marks: Ints, counts: Ints, nominated: Flags
) -> None:
    """`marks` (lots,) and `counts` (2, marks) are room to work in: counting each mark finds the cut with no sort."""
    callable_from = PASSED if recall else TO_COME
    for run in range(len(nominated)):
        places = abroad = home_purse = away_purse = 0
        for team in range(len(mind.seat_of)):
            ceiling = state.ceiling[run, 0, team]
            open_ = min(terms.squad_max - state.size[run, team], ceiling // max(terms.lowest_base, 1))
            places, abroad = places + open_, abroad + min(open_, terms.overseas_max - state.overseas[run, team])
            if mind.seat_of[team] != NOBODY:
                home_purse, away_purse = max(home_purse, ceiling), max(away_purse, state.ceiling[run, 1, team])
        for mark in range(_MARKS):
            counts[0, mark] = counts[1, mark] = 0
        for lot in range(len(marks)):
            mark = temper.marks[lot, luck_with(terms, temper, mind, run, at(lot))[1]] * (
                not is_wanted(mind, run, at(lot))
            )
            owner, purse = state.owner[run, lot], away_purse if terms.overseas[lot] else home_purse
            able = (owner >= callable_from) & (owner < 0) & (terms.opening[lot] <= purse)
            marks[lot] = max(mark, (_MARKS - 1) * (not able))
            counts[at(terms.overseas[lot]), at(marks[lot])] += 1
        for kind in range(2):
            last, named = 0, counts[kind, 0]
            names = _NAMES_A_PLACE * (abroad if kind else places - KEPT_FOR_OVERSEAS * abroad) + _NAMES_BESIDES
            while last < _MARKS - 2 and named < names:
                last += 1
                named += counts[kind, last]
            counts[kind, 0] = last
        home_mark, away_mark = counts[0, 0], counts[1, 0]
        for lot in range(len(marks)):
            nominated[run, lot] = marks[lot] <= (away_mark if terms.overseas[lot] else home_mark)
