"""Whom a franchise agent asks to have called."""

import numpy as np

from simulator.compiled import at, kernel
from simulator.engine.bidder import Round, View
from simulator.engine.state import PASSED, TO_COME, State, Terms
from simulator.league.arrays import Flags, Floats, Ints
from strategies.agent.limits import AgentArrays, draw_room_view
from strategies.agent.state import KEPT_FOR_OVERSEAS, AgentState

# Real accelerated rounds have called about four players for every three places open.
_NAMES_A_PLACE, _NAMES_BESIDES = 1.35, 3
# The keenest side's whim is taken to be this many spreads.
_KEENEST = 1.5
# Players are marked in tenths of the logarithm, from this many marks above their bar down to the last mark.
_BEST_MARK, _MARKS = 10, 64
# For each player that a side must still buy.
_NOMINATED = 4


def marks_of(views: Floats, spread: Floats, bias: Floats, log_base: Floats) -> Ints:
    """For each of the room's `views` of a player, how far the keenest side would be from valuing him at base price."""
    short = (log_base - _KEENEST * spread - bias.max(axis=1))[:, None] - views
    return np.array(np.clip(10 * short + _BEST_MARK, 0, _MARKS - 1), np.int8, order="C")


def nominate(view: View, agent_state: AgentState) -> Flags:
    """(runs, lots) its targets, and as many as the room has places for of those with the best marks."""
    terms, state, marks = view.terms, view.state, agent_state.marks
    places = np.minimum(terms.squad_max - state.size, state.ceiling[:, 0] // max(terms.lowest_base, 1))
    abroad = np.einsum("rt->r", np.minimum(places, terms.overseas_max - state.overseas))
    names = _NAMES_A_PLACE * np.column_stack([np.einsum("rt->r", places) - KEPT_FOR_OVERSEAS * abroad, abroad])
    callable_from = PASSED if view.round is Round.RECALL else TO_COME
    nominated = np.empty(marks.shape, bool)
    _shortlist(terms, state, agent_state, callable_from, names + _NAMES_BESIDES, np.empty_like(marks[0]), nominated)
    return nominated


def nominate_first_unsold(nominated: Flags, owner: Ints, lots: Ints, short: Floats | Ints) -> None:
    """In each run, mark the first few of `lots` who are unsold, for each player that a side is `short` (runs,)."""
    runs = np.flatnonzero(short > 0)
    unsold = owner[np.ix_(runs, lots)] < 0
    nominated[np.ix_(runs, lots)] |= unsold & (unsold.cumsum(axis=1) <= _NOMINATED * short[runs, None])


@kernel
def mark_players(terms: Terms, agent_arrays: AgentArrays, agent_state: AgentState) -> None:
    """Give each player his mark at the view that the room takes of him in each run."""
    marks = agent_state.marks
    for run in range(len(marks)):
        for lot in range(marks.shape[1]):
            marks[run, lot] = agent_arrays.marks[lot, draw_room_view(terms, agent_arrays, agent_state, run, at(lot))[1]]


@kernel
def _shortlist(
    terms: Terms,
    state: State,
    agent_state: AgentState,
    callable_from: int,
    names: Floats,
    open_: Ints,
    nominated: Flags,
) -> None:
    """`names` (runs, 2) is how many to call from home and from overseas. `open_` (lots,) is room to work in."""
    lots, opening, overseas = len(open_), terms.opening, terms.overseas
    for run in range(len(nominated)):
        home_purse = away_purse = np.int32(0)
        for team in agent_state.seats:
            home_purse = max(home_purse, state.ceiling[run, 0, team])
            away_purse = max(away_purse, state.ceiling[run, 1, team])
        owner, row = state.owner[run], agent_state.marks[run]
        # An overseas player's mark is moved up by _MARKS, and one who cannot be called is marked -1.
        for lot in range(lots):
            able = (owner[lot] >= callable_from) & (owner[lot] < 0) & (row[lot] < _MARKS - 1)
            able &= opening[lot] <= (away_purse if overseas[lot] else home_purse)
            open_[lot] = row[lot] + _MARKS * overseas[lot] if able else -1
        # The cut is found by halving, since counting is done many lots at a time and sorting is not.
        home, away, stride = _MARKS - 1, 2 * _MARKS - 1, _MARKS // 2
        while stride:
            at_home = abroad = np.int16(0)
            home_cut, away_cut = np.int8(home - stride), np.int8(away - stride)
            for lot in range(lots):
                at_home = np.int16(at_home + ((open_[lot] >= 0) & (open_[lot] <= home_cut)))
                abroad = np.int16(abroad + ((open_[lot] >= _MARKS) & (open_[lot] <= away_cut)))
            home, away = home - stride * (at_home >= names[run, 0]), away - stride * (abroad >= names[run, 1])
            stride //= 2
        for lot in range(lots):
            nominated[run, lot] = (open_[lot] >= 0) & (open_[lot] <= (away if open_[lot] >= _MARKS else home))
