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
from simulator.squad.picking import CLASSES, DEPTH, insert_sorted, pick_side, repick_side
from simulator.squad.shapes import ShapeTable
from strategies.marginal.candidates import Candidates

SIDE, COVER, LAYERS = 0, 1, 2
# Shadow prices of money, as an index in `Candidates.rates`, of a slot, and of an overseas slot on top of that.
SHADOW_PRICES = np.dtype([("rate_index", "i8"), ("slot", "f8"), ("overseas", "f8")])
# The optimizer's state in one run.
OPTIMIZER_STATE = np.dtype(
    [
        ("prices", SHADOW_PRICES),  # those of the current plan
        ("next_prices", SHADOW_PRICES),
        ("price_level", "f8"),  # prices expected from now on, over their forecast
        ("has_plan", "?"),  # whether the current plan still stands
        ("planned_group", "i4"),  # the group of sets and the squad size when it was made
        ("planned_size", "i4"),
        ("held", "f4", (CLASSES, DEPTH)),  # the values of its own players in each class, descending
    ],
    align=True,
)
# One layer of a plan.
LAYER = np.dtype(
    [
        ("net_value", "f8"),  # the totals of those picked
        ("cost", "f8"),  # lakh, at forecast prices
        ("buys", "i2"),
        ("overseas_buys", "i2"),
        ("weakest", "f4"),  # the lowest net value picked; 0 if the layer has a hole
        ("taken", "i1", CLASSES),  # how many it picks from the head of each list
        ("starters", "i1", CLASSES),  # for the cover, the side's `taken` when its lists were made
        ("to_buy", "i2", (CLASSES, DEPTH)),  # the lot to buy for each entry, or NOBODY if it costs nothing more
        ("values", "f4", (CLASSES, DEPTH)),  # net values in each class, descending
    ],
    align=True,
)
# A plan buys at most this many of one class for each layer.
_BUYS_PER_CLASS = 3
_NO_PURCHASE = np.int16(NOBODY)

ShapeTables = tuple[ShapeTable, ...]


class Totals(NamedTuple):
    """What a plan adds up to."""

    net_value: float
    cost: float  # lakh
    buys: int
    overseas_buys: int


@step
def make_plan(state: State, candidates: Candidates, tables: ShapeTables, own: Record, plan: Records, run: int) -> None:
    """Fill `plan` (LAYERS,) with the best plan that leaves out the run's lot."""
    for layer in range(LAYERS):
        _list_layer(state, candidates, own, plan, run, layer, False)
        pick_side(plan[layer]["values"], tables[layer], plan[layer]["taken"])
        _add_up(candidates, tables[layer], plan[layer])


@step
def add_lot(
    state: State, candidates: Candidates, tables: ShapeTables, own: Record, plan: Records, with_lot: Records, run: int
) -> None:
    """Fill `with_lot` (LAYERS,) with the best plan if the run's lot were free, starting from `plan` without him."""
    lot = at(state.lot[run])
    kind, value = candidates.classes[lot], max(candidates.own_value[lot], 0.0)
    for layer in range(LAYERS):
        with_lot[layer] = plan[layer]
        listed, side = with_lot[layer], with_lot[SIDE]
        # The cover's lists count the side's buys as paid for, so they must be made again if he has changed those.
        relist = side["buys"] != plan[SIDE]["buys"] or side["cost"] != plan[SIDE]["cost"]
        if relist:
            _list_layer(state, candidates, own, with_lot, run, layer, True)
        elif value <= listed["values"][kind, at(listed["taken"][kind])]:
            continue
        _insert(listed, kind, value, _NO_PURCHASE)
        if relist:
            pick_side(listed["values"], tables[layer], listed["taken"])
        else:
            repick_side(listed["values"], tables[layer], listed["taken"], kind)
        _add_up(candidates, tables[layer], listed)


@step
def totals(candidates: Candidates, own: Record, plan: Records) -> Totals:
    side, cover = plan[SIDE], plan[COVER]
    cover_weight = candidates.cover_weight + candidates.reserve_weight
    return Totals(
        candidates.side_weight * side["net_value"] + cover_weight * cover["net_value"],
        (side["cost"] + cover["cost"]) * own["price_level"],
        side["buys"] + cover["buys"],
        side["overseas_buys"] + cover["overseas_buys"],
    )


@step
def counts_on(plan: Records, kind: int, lot: int) -> bool:
    """Whether the plan is to buy this lot, who is of class `kind`."""
    found = False
    for layer in range(LAYERS):
        for rank in range(DEPTH):
            found |= (plan[layer]["to_buy"][kind, rank] == lot) & (rank < plan[layer]["taken"][kind])
    return found


@step
def _add_up(candidates: Candidates, table: ShapeTable, listed: Record) -> None:
    """Set a layer's totals from the entries that it has `taken`."""
    net_value, cost, buys, overseas_buys, weakest, picked, code = 0.0, 0.0, 0, 0, np.inf, 0, 0
    for kind in range(CLASSES):
        taken = listed["taken"][kind]
        picked, code = picked + taken, code + taken * table.strides[kind >> 1]
        for rank in range(taken):
            value, lot = listed["values"][kind, rank], listed["to_buy"][kind, rank]
            net_value, weakest = net_value + value, min(weakest, value)
            if lot != NOBODY:
                cost, buys, overseas_buys = cost + candidates.price[at(lot)], buys + 1, overseas_buys + kind % 2
    listed["net_value"], listed["cost"] = net_value - table.penalty[at(code)], cost
    listed["buys"], listed["overseas_buys"] = buys, overseas_buys
    listed["weakest"] = weakest if picked == table.size else 0


@step
def _list_layer(
    state: State, candidates: Candidates, own: Record, plan: Records, run: int, layer: int, only_changed: bool
) -> None:
    """List the team's own players and the best candidates of each class, or only of those that the lot has changed."""
    lot, side, listed, prices = state.lot[run], plan[SIDE], plan[layer], own["prices"]
    weight = candidates.cover_weight + candidates.reserve_weight + (candidates.side_weight if layer == SIDE else 0)
    per_lakh, lot_class = candidates.rates[at(prices["rate_index"])] / weight, candidates.classes[lot]
    slot_costs = prices["slot"] / weight, (prices["slot"] + prices["overseas"]) / weight
    rate_index = min(prices["rate_index"] + layer * candidates.cover_rate_shift, len(candidates.rates) - 1)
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
