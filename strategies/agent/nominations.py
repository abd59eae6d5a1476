"""Whom a franchise agent asks to have called in the accelerated and recall rounds."""

import numpy as np

from simulator.compiled import at, kernel
from simulator.engine.bidder import Round, View
from simulator.engine.state import PASSED, TO_COME, State, Terms
from simulator.league.arrays import Flags, Floats, Ints
from strategies.agent.limits import AgentArrays, draw_view
from strategies.agent.state import KEPT_FOR_OVERSEAS, AgentState

# Real accelerated rounds have called about four players for every three open slots.
_NAMES_PER_SLOT, _EXTRA_NAMES = 1.35, 3
# The highest noise of any team is taken to be this many standard deviations.
_HIGHEST_NOISE = 1.5
# A priority counts tenths of log value. A player valued at his base price has the second; the last is never nominated.
_PRIORITIES_PER_LOG, _AT_BASE_PRICE, _PRIORITIES = 10, 10, 64
# How many are nominated for each player that a team must still buy.
_NAMES_PER_SHORTFALL = 4


def priorities_of(views: Floats, spread: Floats, bias: Floats, log_base: Floats) -> Ints:
    """A priority for each of the room's `views` of a player: how far the keenest team's value is under base price."""
    shortfall = (log_base - _HIGHEST_NOISE * spread - bias.max(axis=1))[:, None] - views
    return np.array(np.clip(_PRIORITIES_PER_LOG * shortfall + _AT_BASE_PRICE, 0, _PRIORITIES - 1), np.int8, order="C")


@kernel
def draw_priorities(terms: Terms, arrays: AgentArrays, agent_state: AgentState) -> None:
    """Give each player the priority for the view that the room takes of him in each run."""
    priority = agent_state.priority
    for run in range(len(priority)):
        for lot in range(priority.shape[1]):
            priority[run, lot] = arrays.priorities[lot, draw_view(terms, arrays, agent_state, run, at(lot))[1]]


def nominate(view: View, agent_state: AgentState) -> Flags:
    """(runs, lots) the targets, and others in order of priority, as many as the room has slots for."""
    terms, state, priority = view.terms, view.state, agent_state.priority
    slots = np.minimum(terms.squad_max - state.size, state.ceiling[:, 0] // max(terms.lowest_base, 1))
    overseas = np.einsum("rt->r", np.minimum(slots, terms.overseas_max - state.overseas))
    home = np.einsum("rt->r", slots) - KEPT_FOR_OVERSEAS * overseas
    counts = _NAMES_PER_SLOT * np.column_stack([home, overseas]) + _EXTRA_NAMES
    lowest_owner = PASSED if view.round is Round.RECALL else TO_COME
    nominated = np.empty(priority.shape, bool)
    _shortlist(terms, state, agent_state, lowest_owner, counts, np.empty_like(priority[0]), nominated)
    return nominated


def nominate_first_unsold(nominated: Flags, owner: Ints, lots: Ints, short: Floats | Ints) -> None:
    """In each run, nominate the first few of `lots` who are unsold, for each player that a team is `short` (runs,)."""
    runs = np.flatnonzero(short > 0)
    unsold = owner[np.ix_(runs, lots)] < 0
    nominated[np.ix_(runs, lots)] |= unsold & (unsold.cumsum(axis=1) <= _NAMES_PER_SHORTFALL * short[runs, None])


@kernel
def _shortlist(
    terms: Terms, state: State, agent_state: AgentState, lowest_owner: int, counts: Floats, keys: Ints, nominated: Flags
) -> None:
    """Nominate `counts` (runs, 2) home and overseas players, and any tied with them. `keys` (lots,) is scratch."""
    lots, opening, overseas = len(keys), terms.opening, terms.overseas
    for run in range(len(nominated)):
        home_ceiling = overseas_ceiling = np.int32(0)
        for seat in agent_state.seats:
            home_ceiling = max(home_ceiling, state.ceiling[run, 0, seat])
            overseas_ceiling = max(overseas_ceiling, state.ceiling[run, 1, seat])
        owner, priority = state.owner[run], agent_state.priority[run]
        # A key is the priority, plus _PRIORITIES for an overseas player. It is negative if he cannot be nominated.
        for lot in range(lots):
            eligible = (owner[lot] >= lowest_owner) & (owner[lot] < 0) & (priority[lot] < _PRIORITIES - 1)
            eligible &= opening[lot] <= (overseas_ceiling if overseas[lot] else home_ceiling)
            keys[lot] = priority[lot] + _PRIORITIES * overseas[lot] if eligible else -1
        # Binary search for the last key to nominate. Counting vectorises, and sorting does not.
        home, away, stride = _PRIORITIES - 1, 2 * _PRIORITIES - 1, _PRIORITIES // 2
        while stride:
            at_home = abroad = np.int16(0)
            home_cut, away_cut = np.int8(home - stride), np.int8(away - stride)
            for lot in range(lots):
                at_home = np.int16(at_home + ((keys[lot] >= 0) & (keys[lot] <= home_cut)))
                abroad = np.int16(abroad + ((keys[lot] >= _PRIORITIES) & (keys[lot] <= away_cut)))
            home, away = home - stride * (at_home >= counts[run, 0]), away - stride * (abroad >= counts[run, 1])
            stride //= 2
        for lot in range(lots):
            nominated[run, lot] = (keys[lot] >= 0) & (keys[lot] <= (away if keys[lot] >= _PRIORITIES else home))
