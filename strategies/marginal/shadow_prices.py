"""The optimizer's limit: the price at which its best plan with a player is as strong as its best plan without him.

The shadow prices of money, a slot and an overseas slot are adjusted by subgradient steps, until the plan spends the
purse and fits the slots. That of money stays at or above what it is worth to the owner, so the plan may leave some
unspent. Values and shadow prices are in runs of strength a season.
"""

import math
from typing import NamedTuple

from simulator.compiled import Record, Records, at, kernel, step
from simulator.engine.hammer import may_match
from simulator.engine.state import NOBODY, State, Terms
from simulator.league.arrays import Floats
from simulator.squad.curse import runs_lost
from strategies.agent.state import average_money
from strategies.marginal.best_plan import COVER, SIDE, Plan, ShapeTables, best_plan
from strategies.marginal.candidates import RATE_STEP, Candidates
from strategies.marginal.quotas import Quotas, quota_limit

# The most plans that are made without the player, adjusting the shadow prices in between.
_MAX_PLANS = 2
# No plan is made for a player unless the most that he could add is this share of his shadow cost at base price.
_SCREENING_SHARE = 0.8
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
    lists: Records,
    quotas: Quotas,
    limits: Floats,
) -> None:
    """Fill `limits` (runs,) lakh for each run's lot. It is 0 for a player whom the `quotas` forbid."""
    for run in range(len(limits)):
        limits[run], lot, own, seat = 0, state.lot[run], optimizer_state[run], candidates.seat
        if lot == NOBODY or state.ceiling[run, terms.overseas[lot], seat] < terms.opening[lot]:
            continue
        base, overseas, size = terms.opening[lot], terms.overseas[lot], state.size[run, seat]
        most, bonus = quota_limit(terms, state, quotas, run, candidates.recall, candidates.rounds_left)
        if most < base:
            continue
        overseas_slots = terms.overseas_max - state.overseas[run, seat]
        budget = _Budget(
            state.purse[run, seat], terms.lowest_base, terms.squad_min - size, terms.squad_max - size, overseas_slots
        )
        own["price_level"] = _price_level(candidates, average_money(terms, state, run), state.stage[run])
        group, value = candidates.group[state.stage[run]], max(candidates.own_value[lot], 0.0)
        reserve_index = min(budget.slots, candidates.reserves.shape[2]) - 1
        reserve = 0.0 if candidates.recall else candidates.reserves[group, own["rate_index"], reserve_index]

        # Skip a player who is clearly not worth his base price, unless a new plan is due anyway.
        group += candidates.last_round
        if own["has_plan"] and own["planned_group"] == group and own["planned_size"] == size:
            extra_lakh = float(base - budget.lowest_base * (budget.below_minimum > 0))
            shadow_cost = max(_slot_cost(own, overseas), reserve) + _rate(candidates, own) * extra_lakh
            if _highest_gain(candidates, own, value) + bonus < _SCREENING_SHARE * shadow_cost:
                continue
        own["has_plan"], own["planned_group"], own["planned_size"] = True, group, size

        can_buy_overseas = state.ceiling[run, 1, seat] > 0
        for plans_made in range(1, _MAX_PLANS + 1):
            without = best_plan(state, candidates, tables, own, lists, run, False)
            rate_steps = _rate_steps(without, budget, candidates, own)
            fits = without.buys <= budget.slots and without.overseas_buys <= budget.overseas_slots
            if plans_made == _MAX_PLANS or (fits and abs(rate_steps) <= 1):
                break
            _adjust_prices(own, without, budget, rate_steps, can_buy_overseas)
        with_him = without
        if not _outclassed(lists, candidates.classes[lot], value):
            with_him = best_plan(state, candidates, tables, own, lists, run, True)

        gain = max(with_him.net_value - without.net_value, candidates.reserve_weight * value) + bonus
        gain -= max(_slot_cost(own, overseas), reserve)
        limits[run] = _limit(candidates, own, budget, without, with_him, gain, lot, base, most)
        _adjust_prices(own, without, budget, rate_steps, can_buy_overseas)


@step
def _price_level(candidates: Candidates, money: float, stage: int) -> float:
    """Prices to come over their forecast. They rise and fall with the `money` that the average team has left."""
    surplus = math.log(max(money, 1.0)) - candidates.expected_log_money[at(stage)]
    return min(max(math.exp(candidates.elasticity * surplus), _LOWEST_LEVEL), _HIGHEST_LEVEL)


@step
def _rate(candidates: Candidates, own: Record) -> float:
    """The shadow price of a lakh."""
    return max(float(candidates.rates[own["rate_index"]] / own["price_level"]), candidates.least_rate)


@step
def _slot_cost(own: Record, overseas: int) -> float:
    return float(own["slot_price"] + overseas * own["overseas_price"])


@step
def _highest_gain(candidates: Candidates, own: Record, value: float) -> float:
    """What a player would add if he could replace the weakest in both layers of the last plan."""
    in_side = candidates.side_weight * max(0.0, value - own["weakest"][SIDE])
    in_cover = candidates.cover_weight * max(0.0, value - own["weakest"][COVER])
    return float(in_side + in_cover + candidates.reserve_weight * value)


@step
def _outclassed(lists: Records, kind: int, value: float) -> bool:
    """Whether both layers leave out a player of his class who is as good, so that he would change neither."""
    side, cover = lists[SIDE], lists[COVER]
    return bool(value <= min(side["values"][kind, side["taken"][kind]], cover["values"][kind, cover["taken"][kind]]))


@step
def _cost_and_money(budget: _Budget, cost: float, buys: int) -> tuple[float, float]:
    """A plan's cost, and the purse less what the minimum squad would take after its `buys`. Both are smoothed."""
    smoothing = _SMOOTHING_BASE_PRICES * budget.lowest_base
    return cost + smoothing, budget.purse - budget.lowest_base * max(0, budget.below_minimum - buys) + smoothing


@step
def _rate_steps(plan: Plan, budget: _Budget, candidates: Candidates, own: Record) -> int:
    """How far the shadow price of money should move on its grid: up if the plan costs too much, else down."""
    cost, money = _cost_and_money(budget, plan.cost, plan.buys)
    steps = max(-_MAX_RATE_STEPS, min(_MAX_RATE_STEPS, _RATE_DAMPING * math.log(cost / max(money, 1.0)) / RATE_STEP))
    index, rates = own["rate_index"], candidates.rates
    to_least = math.log(candidates.least_rate * own["price_level"] / rates[at(index)]) / RATE_STEP
    return int(max(-index, min(round(max(steps, to_least)), len(rates) - 1 - index)))


@step
def _adjust_prices(own: Record, plan: Plan, budget: _Budget, rate_steps: int, can_buy_overseas: bool) -> None:
    own["rate_index"] += rate_steps
    own["slot_price"] = _next_slot_price(own["slot_price"], plan.buys - budget.slots)
    overseas_price = _next_slot_price(own["overseas_price"], plan.overseas_buys - budget.overseas_slots)
    own["overseas_price"] = overseas_price if can_buy_overseas else 0.0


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
    without: Plan,
    with_him: Plan,
    gain: float,
    lot: int,
    base: int,
    most: int,
) -> float:
    """The price, up to `most`, at which the money given up is worth the `gain`, less the winner's curse there."""
    starts = max(candidates.own_value[lot], 0.0) > own["weakest"][SIDE]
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
