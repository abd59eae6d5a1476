"""The best squad that a side can still finish, with and without the player on the block. Compiled.

This is the squad MILP with its purse and places priced instead of enforced. Each player still to come joins the
squad's own at his value less the runs that his price and his place would buy elsewhere, and the side is picked as
strength always picks it. The three prices are then nudged until what is picked uses the purse and fits the places.
"""

import math
from typing import NamedTuple

import numpy as np

from simulator.compiled import at, kernel, step
from simulator.engine.state import NOBODY, State, Terms
from simulator.league.arrays import Floats, Ints
from simulator.squad.picking import CLASSES, pick_side
from simulator.squad.shapes import ShapeTable
from strategies.planner.mind import average_money
from strategies.planner.orders import Orders, verdict

# Runs a lakh are held on a grid that grows by this much a rung.
RATE_STEP = 0.12
# No side buys more than this many of one class for its XI, or for its cover.
_PER_CLASS = 3
# What `Workings.source` holds for an entry that costs nothing more.
_PAID = -1
# How many plans may be made, nudging the prices, before a limit is given.
_TRIES = 2
# A player is not even tried unless the most that he could add is this share of what he would cost.
_LENIENCE = 0.8
# However the day has gone, prices still to come are expected within these multiples of their forecast.
_LOWEST_LEVEL, _HIGHEST_LEVEL = 0.4, 2.5

ShapeTables = tuple[ShapeTable, ...]


class Prospects(NamedTuple):
    """One side's reading of the list. In a recall `ranked` has an entry for each run, and is (runs, 1, ...)."""

    team: int
    classes: Ints  # (lots,)
    value: Floats  # (lots,) runs a season; 0 for one whom it cannot hope to win
    price: Floats  # (lots,) lakh that it expects to take to win him
    rates: Floats  # (rates,) runs a lakh
    ranked: Ints  # (groups, rates, CLASSES, n) lots still to come, best first at that rate, padded with -1
    group: Ints  # (stages,)
    reserves: (
        Floats  # (groups + 1, rates, n) net runs from the nth best reserve still to come: the least a place is worth
    )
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


class Book(NamedTuple):
    """One side's state in each run."""

    held: Floats  # (runs, CLASSES, depth) values, descending
    rate: Ints  # (runs,) a place in `Prospects.rates`
    place: Floats  # (runs, 2) runs that a place is worth; what an overseas one is worth besides
    weakest: Floats  # (runs, 2) the least of the planned side, and of its cover
    reviewed: Ints  # (runs,) the group and squad size when the plan was last made
    level: Floats  # (runs,) today's prices against the forecast

    def repeated(self, runs: int) -> "Book":
        """`runs` copies of a single run."""
        return Book._make(np.repeat(array, runs, axis=0) for array in self)


class Workings(NamedTuple):
    lists: Floats  # (2, CLASSES, depth)
    source: Ints  # (2, CLASSES, depth) the lot to be bought, or _PAID
    taken: Ints  # (2, CLASSES)
    starters: Ints  # (CLASSES,) `taken[0]`, when the cover lists were made


@step
def _insert(work: Workings, layer: int, kind: int, value: float, source: int) -> None:
    place = work.lists.shape[2] - 2
    if value > work.lists[layer, kind, at(place)]:
        while place > 0 and work.lists[layer, kind, at(place - 1)] < value:
            work.lists[layer, kind, at(place)] = work.lists[layer, kind, at(place - 1)]
            work.source[layer, kind, at(place)] = work.source[layer, kind, at(place - 1)]
            place -= 1
        work.lists[layer, kind, at(place)], work.source[layer, kind, at(place)] = value, source


@step
def _list_layer(
    state: State, prospects: Prospects, book: Book, work: Workings, run: int, layer: int, afresh: bool
) -> None:
    """For each class, the squad's own players and those to come at their net worth.

    Unless they are made `afresh`, only those lists are made again that a newcomer can have changed.
    """
    lot, rate, his = state.lot[run], book.rate[run], prospects.classes[state.lot[run]]
    weight = prospects.weights[1] + prospects.weights[2] + (0 if layer else prospects.weights[0])
    per_lakh, group = prospects.rates[at(rate)] / weight, run if prospects.recall else prospects.group[state.stage[run]]
    ranked = prospects.ranked[
        at(group), 0 if prospects.recall else min(rate + layer * prospects.cover_rungs, len(prospects.rates) - 1)
    ]
    charges = book.place[run, 0] / weight, (book.place[run, 0] + book.place[run, 1]) / weight
    ceilings = state.ceiling[run, 0, prospects.team], state.ceiling[run, 1, prospects.team]
    for kind in range(CLASSES):
        starters = work.taken[0, kind] if layer else 0
        if not (afresh or (layer and (kind == his or work.starters[kind] != starters))):
            continue
        work.starters[kind] = starters
        for place in range(work.lists.shape[2]):
            work.lists[layer, kind, place], work.source[layer, kind, place] = book.held[run, kind, place], _PAID
        if not prospects.own_class and kind == his:
            continue
        for place in range(starters):
            if work.source[0, kind, place] != _PAID:
                _insert(work, 1, kind, work.lists[0, kind, place], _PAID)
        charge, most, found = charges[kind & 1], ceilings[kind & 1] / book.level[run], 0
        for other in ranked[kind]:
            if other < 0 or found == _PER_CLASS:
                break
            net = prospects.value[at(other)] - per_lakh * prospects.price[at(other)] - charge
            if net <= 0 and not prospects.recall:
                break
            owner, missed = state.owner[run, at(other)], (prospects.rounds_left == 0) & (other < lot)
            gone = (owner >= 0) | missed if prospects.recall else owner != prospects.owner[at(other)]
            for place in range(starters):
                gone |= work.source[0, kind, place] == other
            if not (gone | (other == lot) | (prospects.price[at(other)] > most)):
                _insert(work, layer, kind, net, other)
                found += 1


@step
def _finish(
    state: State, prospects: Prospects, tables: ShapeTables, book: Book, work: Workings, run: int, newcomer: float
) -> tuple[float, float, int, int]:
    """The net worth of the best finish, its cost, and how many it buys in all and from overseas.

    With a `newcomer` (his value; negative for none) it must follow the same call without him, whose lists it reuses.
    """
    his, worth, cost, buys, abroad = prospects.classes[state.lot[run]], 0.0, 0.0, 0, 0
    for layer in range(2):
        _list_layer(state, prospects, book, work, run, layer, newcomer < 0)
        _insert(work, layer, his, newcomer, _PAID)
        weight = prospects.weights[1] + prospects.weights[2] if layer else prospects.weights[0]
        worth += weight * pick_side(work.lists[layer], tables[layer], work.taken[layer])
        weakest, picked = np.inf, 0
        for kind in range(CLASSES):
            for place in range(work.taken[layer, kind]):
                weakest, picked = min(weakest, work.lists[layer, kind, place]), picked + 1
                if work.source[layer, kind, place] != _PAID:
                    cost += prospects.price[at(work.source[layer, kind, place])]
                    buys, abroad = buys + 1, abroad + (kind & 1)
        if newcomer < 0:
            book.weakest[run, layer] = weakest if picked == tables[layer].size else 0
    return worth, cost * book.level[run], buys, abroad


@step
def _outclassed(work: Workings, kind: int, value: float) -> bool:
    """Whether both layers leave out one of his class who is as good, so that he would change nothing."""
    return bool(value <= min(work.lists[0, kind, work.taken[0, kind]], work.lists[1, kind, work.taken[1, kind]]))


@step
def _budget(terms: Terms, state: State, run: int, team: int, buys: int) -> float:
    """The purse, less what it will take to reach the minimum squad after these buys."""
    return float(state.purse[run, team] - terms.lowest_base * max(0, terms.squad_min - state.size[run, team] - buys))


@step
def _nudged(price: float, excess: int) -> float:
    """A place's price settles where the last place is only just taken, which is what a newcomer must beat."""
    if excess < 0:
        return max(0.0, price * (0.95 + 0.05 * excess) - 0.2)
    return price * (1.1 + 0.1 * excess) + 0.2 + 0.5 * excess


@step
def _level(terms: Terms, state: State, prospects: Prospects, run: int) -> float:
    """Prices to come rise and fall with the money that is left for them."""
    surplus = math.log(max(average_money(terms, state, run), 1.0)) - prospects.par[at(state.stage[run])]
    return min(max(math.exp(prospects.elasticity * surplus), _LOWEST_LEVEL), _HIGHEST_LEVEL)


@kernel
def price_lots(
    terms: Terms,
    state: State,
    prospects: Prospects,
    tables: ShapeTables,
    book: Book,
    work: Workings,
    orders: Orders,
    limits: Floats,
) -> None:
    """Fill `limits` (runs,) with the price at which the best finish with each run's lot is level with the best without.

    It is 0 for a player whom the `orders` forbid.
    """
    team, (side, cover, everyone), rungs = prospects.team, prospects.weights, len(prospects.rates)
    for run in range(len(limits)):
        limits[run], lot = 0, state.lot[run]
        if lot == NOBODY or state.ceiling[run, terms.overseas[lot], team] < terms.opening[lot]:
            continue
        most, bonus = verdict(terms, state, orders, run, prospects.recall, prospects.rounds_left)
        if most < terms.opening[lot]:
            continue
        book.level[run] = level = _level(terms, state, prospects, run)
        group = prospects.group[state.stage[run]]
        moment = (group + (not prospects.rounds_left)) * 1024 + state.size[run, team]
        his, slack, base = max(prospects.own_value[lot], 0.0), 2.0 * terms.lowest_base, terms.opening[lot]
        places = min(terms.squad_max - state.size[run, team], prospects.reserves.shape[2]) - 1
        as_reserve = 0.0 if prospects.recall else prospects.reserves[group, book.rate[run], places]
        place = max(book.place[run, 0] + terms.overseas[lot] * book.place[run, 1], as_reserve)
        rate = prospects.rates[book.rate[run]] / level
        at_best = side * max(0, his - book.weakest[run, 0]) + cover * max(0, his - book.weakest[run, 1])
        cost = float(base - terms.lowest_base * (state.size[run, team] < terms.squad_min))
        if at_best + everyone * his + bonus < _LENIENCE * (place + rate * cost) and moment == book.reviewed[run]:
            continue

        # One call serves to settle the prices and then to try him, so that it is compiled once.
        tries, newcomer = _TRIES, -1.0
        book.reviewed[run], without, planned, budget = moment, 0.0, 0.0, 0.0
        while True:
            worth, cost, buys, abroad = _finish(state, prospects, tables, book, work, run, newcomer)
            if newcomer < 0:
                rate = prospects.rates[book.rate[run]] / level
                place, tries = book.place[run, 0] + terms.overseas[lot] * book.place[run, 1], tries - 1
                without, planned = worth, cost + slack
                budget = max(_budget(terms, state, run, team, buys) + slack, 1.0)
                move = round(max(-5.0, min(5.0, 0.6 * math.log(planned / budget) / RATE_STEP)))
                move = max(-book.rate[run], min(move, rungs - 1 - book.rate[run]))
                over = buys - terms.squad_max + state.size[run, team]
                over_abroad = abroad - terms.overseas_max + state.overseas[run, team]
                if not tries or (abs(move) <= 1 and over <= 0 and over_abroad <= 0):
                    newcomer, tries = his, -1
                    if not _outclassed(work, prospects.classes[lot], his):
                        continue
            book.rate[run] += move
            book.place[run, 0] = _nudged(book.place[run, 0], over)
            book.place[run, 1] = _nudged(book.place[run, 1], over_abroad) if state.ceiling[run, 1, team] else 0
            if tries < 0:
                break

        gain = max(worth - without, everyone * his) + bonus - max(place, as_reserve)
        weight, shade = cover + everyone + side * (his > book.weakest[run, 0]), 0.0
        spare, rest = _budget(terms, state, run, team, buys + 1) + slack, cost + slack
        for _ in range(2):
            # Money has diminishing returns: runs go with the logarithm of what is left for the rest of the plan.
            shortfall = planned * math.log(budget / planned) + planned - rest - (gain - shade) / rate
            needed = rest * math.exp(min(30.0, shortfall / rest))
            limits[run] = min(spare - needed, most) if gain > shade else 0
            # To win him at that limit, if it is under the forecast, would be news that the room knows something.
            halvings = math.log2(prospects.forecast[lot] * level / max(limits[run], base))
            shade = weight * prospects.curse * max(halvings, 0.0)


@kernel
def enter_buys(state: State, prospects: Prospects, book: Book, values: Floats) -> None:
    """Add the lot to the squad, at his entry in `values`, in the runs where this side has just bought him."""
    for run in range(len(state.lot)):
        if state.lot[run] != NOBODY and state.leader[run] == prospects.team:
            kind, entry = prospects.classes[state.lot[run]], max(values[state.lot[run]], 0.0)
            for place in range(book.held.shape[2] - 1):
                book.held[run, kind, place], entry = (
                    max(entry, book.held[run, kind, place]),
                    min(entry, book.held[run, kind, place]),
                )
