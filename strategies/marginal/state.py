"""Whom a side holds and whom it hopes for, listed by class for the picker. Compiled."""

from typing import NamedTuple

import numpy as np

from simulator.compiled import at, kernel, step
from simulator.engine.state import NOBODY, State
from simulator.league.arrays import Floats, Ints
from simulator.squad.picking import CLASSES, DEPTH, insert_sorted

# No side buys more than this many of one class for its XI, or for its cover.
_PER_CLASS = 3
# What `Scratch.source` holds for an entry that costs nothing more.
PAID = -1


class Candidates(NamedTuple):
    """One side's reading of the list. In a recall `ranked` has an entry for each run, and is (runs, 1, ...)."""

    team: int
    classes: Ints  # (lots,)
    value: Floats  # (lots,) runs a season; 0 for one whom it cannot hope to win
    price: Floats  # (lots,) lakh that it expects to take to win him
    rates: Floats  # (rates,) runs a lakh
    ranked: Ints  # (groups, rates, CLASSES, n) lots still to come, best first at that rate, padded with -1
    group: Ints  # (stages,)
    reserves: Floats  # (groups, rates, n) net runs from the nth best reserve still to come: the least a place is worth
    weights: tuple[float, float, float]  # of the side, its cover, and everyone
    cover_rungs: int  # a lakh buys this many rungs less from a player who is only cover
    own_value: Floats  # (lots,) his value when he is on the block
    forecast: Floats  # (lots,) lakh that the room is expected to pay, or his base price if he is unsold
    owner: Ints  # (lots,) at the start: he is gone once that changes
    par: Floats  # (stages,) log lakh that the average side would have, if the day went as forecast
    elasticity: float = 0.0  # of prices to the money in the room
    curse: float = 0.0  # runs taken off a player for each halving of that price
    own_class: bool = True  # whether others of his class count as alternatives to him
    recall: bool = False
    rounds_left: int = -1  # after this one, in a recall


class OptimizerState(NamedTuple):
    """One side's state in each run."""

    held: Floats  # (runs, CLASSES, DEPTH) values, descending
    rate: Ints  # (runs,) a place in `Candidates.rates`
    place: Floats  # (runs, 2) runs that a place is worth; what an overseas one is worth besides
    weakest: Floats  # (runs, 2) the least of the planned side, and of its cover
    reviewed: Ints  # (runs,) the group and squad size when the plan was last made
    level: Floats  # (runs,) today's prices against the forecast

    def repeated(self, runs: int) -> "OptimizerState":
        """`runs` copies of a single run."""
        return OptimizerState._make(np.repeat(array, runs, axis=0) for array in self)


class Scratch(NamedTuple):
    lists: Floats  # (2, CLASSES, DEPTH)
    source: Ints  # (2, CLASSES, DEPTH) the lot to be bought, or PAID
    taken: Ints  # (2, CLASSES)
    starters: Ints  # (CLASSES,) `taken[0]`, when the cover lists were made


@step
def insert(work: Scratch, layer: int, kind: int, value: float, source: int) -> None:
    place = DEPTH - 1
    if value > work.lists[layer, kind, at(place)]:
        while place > 0 and work.lists[layer, kind, at(place - 1)] < value:
            work.lists[layer, kind, at(place)] = work.lists[layer, kind, at(place - 1)]
            work.source[layer, kind, at(place)] = work.source[layer, kind, at(place - 1)]
            place -= 1
        work.lists[layer, kind, at(place)], work.source[layer, kind, at(place)] = value, source


@step
def list_layer(
    state: State, candidates: Candidates, book: OptimizerState, work: Scratch, run: int, layer: int, afresh: bool
) -> None:
    """For each class, the squad's own players and those to come at their net worth.

    Unless they are made `afresh`, only those lists are made again that a newcomer can have changed.
    """
    lot, rate, his = state.lot[run], book.rate[run], candidates.classes[state.lot[run]]
    weight = candidates.weights[1] + candidates.weights[2] + (0 if layer else candidates.weights[0])
    per_lakh, group = (
        candidates.rates[at(rate)] / weight,
        run if candidates.recall else candidates.group[state.stage[run]],
    )
    ranked = candidates.ranked[
        at(group), 0 if candidates.recall else min(rate + layer * candidates.cover_rungs, len(candidates.rates) - 1)
    ]
    charges = book.place[run, 0] / weight, (book.place[run, 0] + book.place[run, 1]) / weight
    ceilings = state.ceiling[run, 0, candidates.team], state.ceiling[run, 1, candidates.team]
    for kind in range(CLASSES):
        starters = work.taken[0, kind] if layer else 0
        if not (afresh or (layer and (kind == his or work.starters[kind] != starters))):
            continue
        work.starters[kind] = starters
        for place in range(DEPTH):
            work.lists[layer, kind, place], work.source[layer, kind, place] = book.held[run, kind, place], PAID
        if not candidates.own_class and kind == his:
            continue
        for place in range(starters):
            if work.source[0, kind, place] != PAID:
                insert(work, 1, kind, work.lists[0, kind, place], PAID)
        charge, most, found = charges[kind & 1], ceilings[kind & 1] / book.level[run], 0
        for other in ranked[kind]:
            if other < 0 or found == _PER_CLASS:
                break
            net = candidates.value[at(other)] - per_lakh * candidates.price[at(other)] - charge
            if net <= 0 and not candidates.recall:
                break
            owner, missed = state.owner[run, at(other)], (candidates.rounds_left == 0) & (other < lot)
            gone = (owner >= 0) | missed if candidates.recall else owner != candidates.owner[at(other)]
            for place in range(starters):
                gone |= work.source[0, kind, place] == other
            if not (gone | (other == lot) | (candidates.price[at(other)] > most)):
                insert(work, layer, kind, net, other)
                found += 1


@kernel
def record_buys(state: State, candidates: Candidates, book: OptimizerState, values: Floats) -> None:
    """Add the lot to the squad, at his entry in `values`, in the runs where this side has just bought him."""
    for run in range(len(state.lot)):
        if state.lot[run] != NOBODY and state.leader[run] == candidates.team:
            insert_sorted(book.held[run, candidates.classes[state.lot[run]]], values[state.lot[run]])
