"""The optimizer's limit: the price at which its best plan with a player is as strong as its best plan without him.

The shadow prices of money, a slot and an overseas slot are adjusted by subgradient steps, until the plan spends the
purse and fits the slots. That of money stays at or above what it is worth to the owner, so the plan may leave some
unspent. A plan stands until the team buys, a player in it is called or a few sets have gone by.

Values and shadow prices are in runs of strength a season.
"""

import math
from typing import NamedTuple

from simulator.compiled import Record, Records, at, kernel, step
from simulator.engine.hammer import may_match
from simulator.engine.state import NOBODY, State, Terms
from simulator.league.arrays import Floats
from simulator.squad.curse import runs_lost
from strategies.agent.state import average_money
from strategies.marginal.best_plan import COVER, SIDE, ShapeTables, Totals, add_lot, counts_on, make_plan, totals
from strategies.marginal.candidates import RATE_STEP, Candidates
from strategies.marginal.quotas import Quotas, quota_limit

# The most plans that are made without the player, adjusting the shadow prices in between.
_MAX_PLANS = 2
# A plan stands for at most this many groups of sets, or for one if the shadow price of money is still moving.
_GROUPS_PER_PLAN = 3
# Prices still to come are expected to stay within these multiples of their forecast.
_LOWEST_LEVEL, _HIGHEST_LEVEL = 0.4, 2.5
# The shadow price of money moves by this power of a plan's cost over its budget, and by at most so many grid steps.
_RATE_DAMPING, _MAX_RATE_STEPS = 0.6, 5.0
# A slot's shadow price changes by a share of itself and by a fixed amount, both of which grow with the excess.
_SLOT_FALL, _SLOT_RISE, _SLOT_STEP, _SLOT_STEP_PER_EXCESS = 0.05, 0.1, 0.2, 0.5
# Lowest base prices added to both cost and budget, so that their ratio is steady when little is left to buy.
_SMOOTHING_BASE_PRICES = 2.0
# The limit and the winner's curse depend on each other, and are found by this many fixed-point iterations.
_CURSE_ITERATIONS = 2


class _Budget(NamedTuple):
    """A team's room for more players."""

    purse: int  # lakh
    lowest_base: int
    below_minimum: int  # players short of the minimum squad; negative if above it
    slots: int
    overseas_slots: int


@kernel
def price_lots(
    terms: Terms,
    state: State,
    candidates: Candidates,
    tables: ShapeTables,
    optimizer_state: Records,
    plans: Records,
    with_lot: Records,
    quotas: Quotas,
    limits: Floats,
) -> None:
    """Fill `limits` (runs,) lakh for each run's lot. It is 0 for a player whom the `quotas` forbid.

    `plans` (runs, LAYERS) holds each run's current plan, and `with_lot` (LAYERS,) is room to work in.
    """
    for run in range(len(limits)):
        limits[run], lot, own, seat = 0, state.lot[run], optimizer_state[run], candidates.seat
        if lot == NOBODY or not state.ceiling[run, 0, seat]:
            continue
        plan, base, overseas, size = plans[run], terms.opening[lot], terms.overseas[lot], state.size[run, seat]
        own["has_plan"] &= candidates.use_fallbacks and not counts_on(plan, at(candidates.classes[lot]), lot)
        if state.ceiling[run, overseas, seat] < base:
            continue
        most, bonus = quota_limit(terms, state, quotas, run, candidates.recall, candidates.rounds_left)
        if most < base:
            continue
        overseas_slots = terms.overseas_max - state.overseas[run, seat]
        budget = _Budget(
            state.purse[run, seat], terms.lowest_base, terms.squad_min - size, terms.squad_max - size, overseas_slots
        )
        own["price_level"] = _price_level(candidates, average_money(terms, state, run), state.stage[run])
        group, value = candidates.group[state.stage[run]], max(candidates.own_value[lot], 0.0)
        groups = _GROUPS_PER_PLAN if own["prices"]["rate_index"] == own["next_prices"]["rate_index"] else 1
        stands = own["has_plan"] and group < own["planned_group"] + groups and own["planned_size"] == size
        if not stands:
            own["planned_group"], own["planned_size"] = group, size
            _plan_again(state, candidates, tables, own, plan, budget, run)

        slot_cost = _slot_cost(candidates, own, budget, group, overseas)
        extra_lakh = float(base - budget.lowest_base * (budget.below_minimum > 0))
        shadow_cost = slot_cost + _rate(candidates, own) * extra_lakh
        if stands and _highest_gain(candidates, plan, value) + bonus < shadow_cost:
            continue
        add_lot(state, candidates, tables, own, plan, with_lot, run)
        without, with_him = totals(candidates, own, plan), totals(candidates, own, with_lot)
        gain = max(with_him.net_value - without.net_value, candidates.reserve_weight * value) + bonus - slot_cost
        starts = value > plan[SIDE]["weakest"]
        limits[run] = _limit(candidates, own, budget, without, with_him, gain, starts, lot, base, most)


@step
def _plan_again(
    state: State, candidates: Candidates, tables: ShapeTables, own: Record, plan: Records, budget: _Budget, run: int
) -> None:
    """Make a plan at the next shadow prices and adjust them. Repeat if it is under the budget or well over."""
    for _ in range(_MAX_PLANS):
        prices, adjusted = own["prices"], own["next_prices"]
        prices["rate_index"], prices["slot"], prices["overseas"] = (
            adjusted["rate_index"],
            adjusted["slot"],
            adjusted["overseas"],
        )
        make_plan(state, candidates, tables, own, plan, run)
        planned = totals(candidates, own, plan)
        rate_steps = _rate_steps(planned, budget, candidates, own)
        excess, overseas_excess = planned.buys - budget.slots, planned.overseas_buys - budget.overseas_slots
        can_buy_overseas = state.ceiling[run, 1, candidates.seat] > 0
        adjusted["rate_index"] += rate_steps
        adjusted["slot"] = _next_slot_price(prices["slot"], excess)
        adjusted["overseas"] = _next_slot_price(prices["overseas"], overseas_excess) * can_buy_overseas
        if max(excess, overseas_excess) <= 0 and rate_steps in (0, 1):
            break
    own["has_plan"] = True


@step
def _price_level(candidates: Candidates, money: float, stage: int) -> float:
    """Prices to come over their forecast. They rise and fall with the `money` that the average team has left."""
    surplus = math.log(max(money, 1.0)) - candidates.expected_log_money[at(stage)]
    return min(max(math.exp(candidates.elasticity * surplus), _LOWEST_LEVEL), _HIGHEST_LEVEL)


@step
def _rate(candidates: Candidates, own: Record) -> float:
    """The shadow price of a lakh."""
    return max(float(candidates.rates[own["prices"]["rate_index"]] / own["price_level"]), candidates.least_rate)


@step
def _slot_cost(candidates: Candidates, own: Record, budget: _Budget, group: int, overseas: int) -> float:
    """The shadow price of his slot. It is at least what the reserve who would otherwise fill it is worth."""
    prices, rank = own["prices"], min(budget.slots, candidates.reserves.shape[2]) - 1
    reserve = 0.0 if candidates.recall else candidates.reserves[at(group), at(prices["rate_index"]), at(rank)]
    return float(max(prices["slot"] + overseas * prices["overseas"], reserve))


@step
def _highest_gain(candidates: Candidates, plan: Records, value: float) -> float:
    """What a player would add if he could replace the weakest in both layers of the plan."""
    in_side = candidates.side_weight * max(0.0, value - plan[SIDE]["weakest"])
    in_cover = candidates.cover_weight * max(0.0, value - plan[COVER]["weakest"])
    return float(in_side + in_cover + candidates.reserve_weight * value)


@step
def _cost_and_money(budget: _Budget, cost: float, buys: int) -> tuple[float, float]:
    """A plan's cost, and the purse less what the minimum squad would take after its `buys`. Both are smoothed."""
    smoothing = _SMOOTHING_BASE_PRICES * budget.lowest_base
    return cost + smoothing, budget.purse - budget.lowest_base * max(0, budget.below_minimum - buys) + smoothing


@step
def _rate_steps(plan: Totals, budget: _Budget, candidates: Candidates, own: Record) -> int:
    """How far the shadow price of money should move on its grid: up if the plan costs too much, else down."""
    cost, money = _cost_and_money(budget, plan.cost, plan.buys)
    steps = max(-_MAX_RATE_STEPS, min(_MAX_RATE_STEPS, _RATE_DAMPING * math.log(cost / max(money, 1.0)) / RATE_STEP))
    index, rates = own["prices"]["rate_index"], candidates.rates
    to_least = math.log(candidates.least_rate * own["price_level"] / rates[at(index)]) / RATE_STEP
    return int(max(-index, min(round(max(steps, to_least)), len(rates) - 1 - index)))


@step
def _next_slot_price(price: float, excess: int) -> float:
    """It rises even with no `excess` of buys over slots, and so settles where the last slot is only just used."""
    if excess < 0:
        return max(0.0, price * (1 - _SLOT_FALL + _SLOT_FALL * excess) - _SLOT_STEP)
    return price * (1 + _SLOT_RISE + _SLOT_RISE * excess) + _SLOT_STEP + _SLOT_STEP_PER_EXCESS * excess


@step
def _limit(
    candidates: Candidates,
    own: Record,
    budget: _Budget,
    without: Totals,
    with_him: Totals,
    gain: float,
    starts: bool,
    lot: int,
    base: int,
    most: int,
) -> float:
    """The price, up to `most`, at which the money given up is worth the `gain`, less the winner's curse there."""
    weight = candidates.cover_weight + candidates.reserve_weight + candidates.side_weight * starts
    cost, money = _cost_and_money(budget, without.cost, without.buys)
    other_cost, spare = _cost_and_money(budget, with_him.cost, with_him.buys + 1)
    rate = _rate(candidates, own)
    least = candidates.least_rate / rate
    # In lakh at the shadow price: what the money must be worth, once he is paid for, to match the plan without him.
    to_match = _worth_of_money(money, cost, least) - gain / rate
    limit = float(most)
    for iteration in range(_CURSE_ITERATIONS + 1):
        curse = weight * runs_lost(candidates.curse, lot, limit) if iteration else 0.0
        limit = min(spare - _money_worth(to_match + curse / rate, other_cost, least), most) if gain > curse else 0.0
        if limit < base or limit >= max(candidates.curse.under[lot], base + 1):
            break
    return limit


@step
def _worth_of_money(money: float, cost: float, least: float) -> float:
    """What `money` is worth to a plan that has this `cost`, in lakh at the shadow price.

    Strength is taken to grow with the logarithm of what is spent, until a lakh buys only `least` of what it does at
    `cost`. The rest is kept, and is worth that much.
    """
    spent = max(min(money, cost / least), 1.0)
    return cost + cost * math.log(spent / cost) + least * (money - spent)


@step
def _money_worth(worth: float, cost: float, least: float) -> float:
    """The inverse of `_worth_of_money`."""
    at_most_spent = cost - cost * math.log(least)
    if worth > at_most_spent:
        return (cost + worth - at_most_spent) / least
    return cost * math.exp(worth / cost - 1)


@kernel
def place_bids(
    terms: Terms, state: State, seat: int, caps: Floats, boldness: float, cards: bool, limits: Floats, bids: Floats
) -> None:
    """Scale `limits` (runs,) by `boldness`, within the owner's `caps` (lots,), and fill `bids` (runs, 1)."""
    for run in range(len(limits)):
        lot = state.lot[run]
        if lot != NOBODY:
            base = terms.opening[at(lot)]
            limits[run] = min(max(limits[run] * boldness, base * (limits[run] >= base)), caps[at(lot)])
            # With a right to match it lets the others set the price, and bids only so that he does not go unsold.
            bids[run, 0] = min(limits[run], base) if cards and may_match(terms, state, run, lot, seat) else limits[run]
