"""The best squad that a team can complete at given shadow prices.

Each candidate competes with the team's own players at his net value: his value less the shadow cost of his price and
his slot. The two layers of `SideStrength`, the side and then its cover, are picked from these lists by `pick_side`.
Values are in runs of strength a season.
"""

from typing import NamedTuple

import numpy as np

from simulator.compiled import Record, Records, at, kernel, step
from simulator.engine.state import NOBODY, State
from simulator.league.arrays import Floats
from simulator.squad.curse import runs_lost
from simulator.squad.picking import CLASSES, DEPTH, insert_sorted, pick_side
from simulator.squad.shapes import ShapeTable
from strategies.marginal.candidates import Candidates

SIDE, COVER, LAYERS = 0, 1, 2
# The optimizer's state in one run.
OPTIMIZER_STATE = np.dtype(
    [
        ("rate_index", "i8"),  # the shadow price of money, as an index in `Candidates.rates`
        ("slot_price", "f8"),  # the shadow price of a slot
        ("overseas_price", "f8"),  # what an overseas slot costs on top of that
        ("price_level", "f8"),  # prices expected from now on, over their forecast
        ("weakest", "f8", LAYERS),  # the lowest net value in each layer of the last plan; 0 if it has a hole
        ("has_plan", "?"),
        ("planned_group", "i4"),  # the group of sets and the squad size at the last plan
        ("planned_size", "i4"),
        ("held", "f4", (CLASSES, DEPTH)),  # the values of its own players in each class, descending
    ],
    align=True,
)
# Scratch space for one layer.
LAYER_LISTS = np.dtype(
    [
        ("values", "f4", (CLASSES, DEPTH)),  # net values in each class, descending
        ("to_buy", "i2", (CLASSES, DEPTH)),  # the lot to buy for each entry, or NOBODY if it costs nothing more
        ("taken", "i8", CLASSES),  # how many the layer picks from the head of each list
        ("starters", "i8", CLASSES),  # for the cover, the side's `taken` when its lists were made
    ],
    align=True,
)
# A plan buys at most this many of one class for each layer.
_BUYS_PER_CLASS = 3
_NO_PURCHASE = np.int16(NOBODY)

ShapeTables = tuple[ShapeTable, ...]


class Plan(NamedTuple):
    """A completed squad, in totals."""

    net_value: float
    cost: float  # lakh
    buys: int
    overseas_buys: int


@step
def best_plan(
    state: State, candidates: Candidates, tables: ShapeTables, own: Record, lists: Records, run: int, with_lot: bool
) -> Plan:
    """The best plan without the run's lot, or with him for free.

    A call `with_lot` must follow one without him at the same shadow prices, whose `lists` it reuses.
    """
    lot, net_value, cost, buys, overseas_buys = at(state.lot[run]), 0.0, 0.0, 0, 0
    for layer in range(LAYERS):
        listed = lists[layer]
        if layer == COVER or not with_lot:
            _list_layer(state, candidates, own, lists, run, layer, with_lot)
        if with_lot:
            _insert(listed, candidates.classes[lot], max(candidates.own_value[lot], 0.0), _NO_PURCHASE)
        weight = candidates.side_weight if layer == SIDE else candidates.cover_weight + candidates.reserve_weight
        net_value += weight * pick_side(listed["values"], tables[layer], listed["taken"])
        weakest, picked = np.inf, 0
        for kind in range(CLASSES):
            for rank in range(listed["taken"][kind]):
                weakest, picked = min(weakest, listed["values"][kind, rank]), picked + 1
                if listed["to_buy"][kind, rank] != NOBODY:
                    cost += candidates.price[at(listed["to_buy"][kind, rank])]
                    buys, overseas_buys = buys + 1, overseas_buys + kind % 2
        if not with_lot:
            own["weakest"][layer] = weakest if picked == tables[layer].size else 0
    return Plan(net_value, cost * own["price_level"], buys, overseas_buys)


@step
def _list_layer(
    state: State, candidates: Candidates, own: Record, lists: Records, run: int, layer: int, only_changed: bool
) -> None:
    """List the team's own players and the best candidates of each class, or only of those that the lot has changed."""
    lot, side, listed = state.lot[run], lists[SIDE], lists[layer]
    weight = candidates.cover_weight + candidates.reserve_weight + (candidates.side_weight if layer == SIDE else 0)
    per_lakh, lot_class = candidates.rates[at(own["rate_index"])] / weight, candidates.classes[lot]
    slot_costs = own["slot_price"] / weight, (own["slot_price"] + own["overseas_price"]) / weight
    rate_index = min(own["rate_index"] + layer * candidates.cover_rate_shift, len(candidates.rates) - 1)
    group, rate_index = (run, 0) if candidates.recall else (candidates.group[state.stage[run]], rate_index)
    ranked = candidates.ranked[at(group), at(rate_index)]
    for kind in range(CLASSES):
        starters = side["taken"][kind] if layer == COVER else 0
        if only_changed and kind != lot_class and listed["starters"][kind] == starters:
            continue
        listed["starters"][kind] = starters
        for rank in range(DEPTH):
            listed["values"][kind, rank], listed["to_buy"][kind, rank] = own["held"][kind, rank], NOBODY
        if kind == lot_class and not candidates.use_fallbacks:
            continue
        # Those bought for the side are in the cover layer too, and are already paid for.
        for rank in range(starters):
            if side["to_buy"][kind, rank] != NOBODY:
                _insert(listed, kind, np.float64(side["values"][kind, rank]), _NO_PURCHASE)
        affordable, found = state.ceiling[run, kind % 2, candidates.seat] / own["price_level"], 0
        for other in ranked[kind]:
            if other == NOBODY or found == _BUYS_PER_CLASS:
                break
            net_value = candidates.value[at(other)] - per_lakh * candidates.price[at(other)] - slot_costs[kind % 2]
            if net_value <= 0 and not candidates.recall:
                break
            # The last recall calls lots in the order of the list, so an earlier one will not come again.
            owner, called = state.owner[run, at(other)], candidates.last_round & (other < lot)
            gone = (owner >= 0) | called if candidates.recall else owner != candidates.owner[at(other)]
            for rank in range(starters):
                gone |= side["to_buy"][kind, rank] == other
            if not (gone | (other == lot) | (candidates.price[at(other)] > affordable)):
                _insert(listed, kind, net_value, other)
                found += 1


@step
def _insert(listed: Record, kind: int, value: float, to_buy: np.int16) -> None:
    """Insert an entry in a class's descending list, dropping the last."""
    values, lots, rank = listed["values"], listed["to_buy"], DEPTH - 1
    if value > values[kind, at(rank)]:
        while rank > 0 and values[kind, at(rank - 1)] < value:
            values[kind, at(rank)], lots[kind, at(rank)] = values[kind, at(rank - 1)], lots[kind, at(rank - 1)]
            rank -= 1
        values[kind, at(rank)], lots[kind, at(rank)] = value, to_buy


@kernel
def record_buys(state: State, candidates: Candidates, optimizer_state: Records, values: Floats) -> None:
    """In the runs where the team has just bought the lot, add his value at that price to those that it holds."""
    for run in range(len(state.lot)):
        if state.lot[run] != NOBODY and state.leader[run] == candidates.seat:
            lot = state.lot[run]
            value = values[lot] - runs_lost(candidates.curse, lot, state.price[run])
            insert_sorted(optimizer_state[run]["held"][candidates.classes[lot]], value)
