"""The best squad that a side can still finish, with and without the player on the block. Compiled.

This is the squad MILP with its purse and places priced instead of enforced. Each player still to come joins the
squad's own at his value less the runs that his price and his place would buy elsewhere, and the side is picked as
strength always picks it. The three prices are then nudged until what is picked uses the purse and fits the places.
"""

import math

import numpy as np

from simulator.compiled import at, kernel, step
from simulator.engine.state import NOBODY, State, Terms
from simulator.league.arrays import Floats
from simulator.squad.picking import CLASSES, pick_side
from simulator.squad.shapes import ShapeTable
from strategies.agent.state import average_money
from strategies.marginal.quotas import Quotas, quota_limit
from strategies.marginal.state import PAID, Candidates, OptimizerState, Scratch, insert, list_layer

# Runs a lakh are held on a grid that grows by this much a rung.
RATE_STEP = 0.12
# How many plans may be made, nudging the prices, before a limit is given.
_TRIES = 2
# A player is not even tried unless the most that he could add is this share of what he would cost.
_LENIENCE = 0.8
# However the day has gone, prices still to come are expected within these multiples of their forecast.
_LOWEST_LEVEL, _HIGHEST_LEVEL = 0.4, 2.5

ShapeTables = tuple[ShapeTable, ...]


@step
def _finish(
    state: State,
    candidates: Candidates,
    tables: ShapeTables,
    book: OptimizerState,
    work: Scratch,
    run: int,
    newcomer: float,
) -> tuple[float, float, int, int]:
    """The net worth of the best finish, its cost, and how many it buys in all and from overseas.

    With a `newcomer` (his value; negative for none) it must follow the same call without him, whose lists it reuses.
    """
    his, worth, cost, buys, abroad = candidates.classes[state.lot[run]], 0.0, 0.0, 0, 0
    for layer in range(2):
        list_layer(state, candidates, book, work, run, layer, newcomer < 0)
        insert(work, layer, his, newcomer, PAID)
        weight = candidates.weights[1] + candidates.weights[2] if layer else candidates.weights[0]
        worth += weight * pick_side(work.lists[layer], tables[layer], work.taken[layer])
        weakest, picked = np.inf, 0
        for kind in range(CLASSES):
            for place in range(work.taken[layer, kind]):
                weakest, picked = min(weakest, work.lists[layer, kind, place]), picked + 1
                if work.source[layer, kind, place] != PAID:
                    cost += candidates.price[at(work.source[layer, kind, place])]
                    buys, abroad = buys + 1, abroad + (kind & 1)
        if newcomer < 0:
            book.weakest[run, layer] = weakest if picked == tables[layer].size else 0
    return worth, cost * book.level[run], buys, abroad


@step
def _outclassed(work: Scratch, kind: int, value: float) -> bool:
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
def _level(terms: Terms, state: State, candidates: Candidates, run: int) -> float:
    """Prices to come rise and fall with the money that is left for them."""
    surplus = math.log(max(average_money(terms, state, run), 1.0)) - candidates.par[at(state.stage[run])]
    return min(max(math.exp(candidates.elasticity * surplus), _LOWEST_LEVEL), _HIGHEST_LEVEL)


@kernel
def price_lots(
    terms: Terms,
    state: State,
    candidates: Candidates,
    tables: ShapeTables,
    book: OptimizerState,
    work: Scratch,
    orders: Quotas,
    limits: Floats,
) -> None:
    """Fill `limits` (runs,) with the price at which the best finish with each run's lot is level with the best without.

    It is 0 for a player whom the `orders` forbid.
    """
    team, (side, cover, everyone), rungs = candidates.team, candidates.weights, len(candidates.rates)
    for run in range(len(limits)):
        limits[run], lot = 0, state.lot[run]
        if lot == NOBODY or state.ceiling[run, terms.overseas[lot], team] < terms.opening[lot]:
            continue
        most, bonus = quota_limit(terms, state, orders, run, candidates.recall, candidates.rounds_left)
        if most < terms.opening[lot]:
            continue
        book.level[run] = level = _level(terms, state, candidates, run)
        group = candidates.group[state.stage[run]]
        moment = (group + (not candidates.rounds_left)) * 1024 + state.size[run, team]
        his, slack, base = max(candidates.own_value[lot], 0.0), 2.0 * terms.lowest_base, terms.opening[lot]
        places = min(terms.squad_max - state.size[run, team], candidates.reserves.shape[2]) - 1
        as_reserve = 0.0 if candidates.recall else candidates.reserves[group, book.rate[run], places]
        place = max(book.place[run, 0] + terms.overseas[lot] * book.place[run, 1], as_reserve)
        rate = candidates.rates[book.rate[run]] / level
        at_best = side * max(0, his - book.weakest[run, 0]) + cover * max(0, his - book.weakest[run, 1])
        cost = float(base - terms.lowest_base * (state.size[run, team] < terms.squad_min))
        if at_best + everyone * his + bonus < _LENIENCE * (place + rate * cost) and moment == book.reviewed[run]:
            continue

        # One call serves to settle the prices and then to try him, so that it is compiled once.
        tries, newcomer = _TRIES, -1.0
        book.reviewed[run], without, planned, budget = moment, 0.0, 0.0, 0.0
        while True:
            worth, cost, buys, abroad = _finish(state, candidates, tables, book, work, run, newcomer)
            if newcomer < 0:
                rate = candidates.rates[book.rate[run]] / level
                place, tries = book.place[run, 0] + terms.overseas[lot] * book.place[run, 1], tries - 1
                without, planned = worth, cost + slack
                budget = max(_budget(terms, state, run, team, buys) + slack, 1.0)
                move = round(max(-5.0, min(5.0, 0.6 * math.log(planned / budget) / RATE_STEP)))
                move = max(-book.rate[run], min(move, rungs - 1 - book.rate[run]))
                over = buys - terms.squad_max + state.size[run, team]
                over_abroad = abroad - terms.overseas_max + state.overseas[run, team]
                if not tries or (abs(move) <= 1 and over <= 0 and over_abroad <= 0):
                    newcomer, tries = his, -1
                    if not _outclassed(work, candidates.classes[lot], his):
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
            halvings = math.log2(candidates.forecast[lot] * level / max(limits[run], base))
            shade = weight * candidates.curse * max(halvings, 0.0)
