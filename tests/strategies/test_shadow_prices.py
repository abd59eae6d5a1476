"""The optimizer's kernel against a plain version, which makes every plan afresh from Python lists."""

from collections import Counter
from dataclasses import replace
from math import exp, log

import numpy as np
import pytest
from scipy.optimize import brentq

from simulator.compiled import kernel
from simulator.engine.bidder import BidderGroup
from simulator.engine.room import run_auction
from simulator.engine.setup import AuctionSetup
from simulator.league.auction import Team
from simulator.squad.picking import CLASSES, DEPTH, pick_side, pick_sides, repick_side
from simulator.valuation.appraisal import reappraise
from strategies.market import Market
from strategies.optimizer import Optimizer
from strategies.strategy import Briefing, bidder_groups

SEAT, RUN = 2, 0
PRICES = ("rate_index", "slot", "overseas")


def pick(entries, table):
    """The worth of the best layer and its (class, value, lot to buy) entries. The picker is tested by brute force."""
    entries = sorted((entry for entry in entries if entry[1] > 0), key=lambda entry: -entry[1])
    classes, values = np.array([0, *(e[0] for e in entries)]), np.array([0.0, *(e[1] for e in entries)])
    taken, worth = np.empty((1, 2, CLASSES), np.uint8), np.empty((1, 3))
    squad = np.arange(len(values), dtype=np.int16)[None]
    pick_sides(
        squad,
        values,
        np.zeros(squad.shape, np.float32),
        classes,
        (table, table),
        np.empty((CLASSES, DEPTH)),
        taken,
        worth,
    )
    by_class = ([entry for entry in entries if entry[0] == kind] for kind in range(CLASSES))
    return worth[0, 0], [entry for listed, count in zip(by_class, taken[0, 0], strict=True) for entry in listed[:count]]


def lost(c, player, lakh):
    """The winner's curse on a player at a price."""
    if player >= len(c.value):
        return 0
    runs, under, base = (column[player] for column in c.curse)
    return runs if lakh <= base else runs * max(1 - (lakh / under) ** 0.5, 0)


def plain_plan(bidder, own, with_lot):
    """Net value, cost, lots bought, and the weakest value in each layer."""
    state, c, lot = bidder.view.state, bidder.candidates, bidder.view.state.lot[RUN]
    squad, paid = (slots[RUN, SEAT, : state.size[RUN, SEAT]] for slots in (state.squads, state.paid))
    free = [
        (bidder.inputs.strength.classes[player], np.float32(bidder.inputs.values[player] - lost(c, player, lakh)), None)
        for player, lakh in zip(squad, paid, strict=True)
    ]
    him = [(c.classes[lot], np.float32(c.own_value[lot]), None)] * with_lot
    gone = state.owner[RUN] >= 0 if c.recall else state.owner[RUN] != c.owner
    gone[: lot if c.last_round else 0] = True
    everyone, net_value, buys, weakest = c.side_weight + c.cover_weight + c.reserve_weight, 0, [], []
    for layer, table in enumerate(bidder.inputs.strength.tables):
        rate_index = min(own["rate_index"] + layer * c.cover_rate_shift, len(c.rates) - 1)
        ranked = c.ranked[RUN, 0] if c.recall else c.ranked[c.group[state.stage[RUN]], rate_index]
        offered = []
        for kind in range(CLASSES):
            overseas, others = kind % 2, ranked[kind][ranked[kind] >= 0]
            slot = own["slot"] + overseas * own["overseas"]
            net = c.value - (c.rates[own["rate_index"]] * c.price + slot) / (everyone - layer * c.side_weight)
            if not c.recall:
                others = others[np.cumprod(net[others] > 0, dtype=bool)]
            able = ~gone & (c.price <= state.ceiling[RUN, overseas, SEAT] / own["price_level"])
            others = [other for other in others if able[other] and other not in (lot, *buys)]
            offered += [(kind, np.float32(net[other]), other) for other in others[:3]]
        worth, picked = pick(free + offered + him, table)
        net_value += worth * (everyone - c.side_weight if layer else c.side_weight)
        weakest.append(min(value for _, value, _ in picked) if len(picked) == table.size else 0)
        buys += [other for _, _, other in picked if other is not None]
        free += [(kind, value, None) for kind, value, other in picked if other is not None]
    return net_value, c.price[buys].sum() * own["price_level"], buys, weakest


def plain_quota(bidder):
    """The most that the quotas allow for the lot, and his bonus."""
    terms, state, quotas, c = bidder.view.terms, bidder.view.state, bidder.quotas, bidder.candidates
    his = [quota for quota in quotas.of_lot[state.lot[RUN]] if quota >= 0]
    short, left, owed = quotas.short[RUN, his], quotas.left[RUN, his], quotas.short[RUN].sum()
    helps = bool(short.any())
    if (quotas.room[RUN, his] <= 0).any() or not (helps or owed < terms.squad_max - state.size[RUN, SEAT]):
        return 0, 0
    pressure = np.minimum(short / np.maximum(left, 1), 1)[left < 8 * short].sum()
    bonus = 60 * (helps / (1 + 9 * c.rounds_left) if c.recall else pressure)
    return max(state.purse[RUN, SEAT] - (owed - helps) * terms.lowest_base, helps * terms.lowest_base), bonus


def next_slot_price(price, excess):
    return max(0, price * (0.95 + excess / 20) - 0.2) if excess < 0 else price * (1.1 + excess / 10) + 0.2 + excess / 2


def plain_price(bidder, own, adjusted, last):
    """The limit, and how it was reached. It updates the dictionaries of shadow prices, and that of the `last` plan."""
    terms, state, c, lot = bidder.view.terms, bidder.view.state, bidder.candidates, bidder.view.state.lot[RUN]
    base, overseas, size, lowest = terms.opening[lot], terms.overseas[lot], state.size[RUN, SEAT], terms.lowest_base
    if last and (lot in last["buys"] or last["candidates"] is not c):
        last.clear()
    most, bonus = plain_quota(bidder)
    if min(most, state.ceiling[RUN, overseas, SEAT]) < base:
        return 0, "forbidden"
    surplus = log(state.ceiling[RUN, 0].mean() + lowest) - c.expected_log_money[state.stage[RUN]]
    own["price_level"] = level = np.clip(exp(c.elasticity * surplus), 0.4, 2.5)
    group, value, slots = c.group[state.stage[RUN]], max(c.own_value[lot], 0), terms.squad_max - size

    def money(buys):
        return state.purse[RUN, SEAT] - lowest * max(0, terms.squad_min - size - buys) + 2 * lowest

    groups = 3 if own["rate_index"] == adjusted["rate_index"] else 1
    stands = bool(last) and last["size"] == size and group - last["group"] < groups
    plans = 0
    while plans < 2:
        own |= {} if stands else adjusted
        without, cost, buys, weakest = plain_plan(bidder, own, with_lot=False)
        with_him, other_cost, other_buys, _ = plain_plan(bidder, own, with_lot=True)
        cost, other_cost, budget = cost + 2 * lowest, other_cost + 2 * lowest, max(money(len(buys)), 1)
        if stands:
            break
        plans += 1
        last |= {"buys": buys, "size": size, "group": group, "candidates": c}
        moved = np.clip(own["rate_index"] + round(np.clip(5 * log(cost / budget), -5, 5)), 0, len(c.rates) - 1)
        adjusted["rate_index"] = max(moved, np.abs(np.log(c.rates / level / c.least_rate)).argmin())
        over = len(buys) - slots
        over_abroad = terms.overseas[buys].sum() + state.overseas[RUN, SEAT] - terms.overseas_max
        adjusted["slot"] = next_slot_price(own["slot"], over)
        adjusted["overseas"] = next_slot_price(own["overseas"], over_abroad) * (state.ceiling[RUN, 1, SEAT] > 0)
        if 0 <= adjusted["rate_index"] - own["rate_index"] <= 1 and max(over, over_abroad) <= 0:
            break

    reserve = 0 if c.recall else c.reserves[group, own["rate_index"], slots - 1]
    rate = max(c.rates[own["rate_index"]] / level, c.least_rate)
    slot = max(own["slot"] + overseas * own["overseas"], reserve)

    def runs_from(lakh, cost):
        """The most runs that this money gives, between spending it on a plan of this cost and keeping it."""
        spent = min(lakh, cost * rate / c.least_rate)
        return rate * cost * (1 + log(spent / cost)) + c.least_rate * (lakh - spent)

    def limit_for(gain):
        def ahead(log_left):
            return gain + runs_from(exp(log_left), other_cost) - runs_from(budget, cost)

        return min(money(len(other_buys) + 1) - exp(brentq(ahead, -500, 30)), most) if gain > 0 else 0

    gain = max(with_him - without, c.reserve_weight * value) + bonus - slot
    weight = c.cover_weight + c.reserve_weight + c.side_weight * (value > weakest[0])
    limit = limit_for(gain)
    for _ in range(2):
        limit = limit_for(gain - weight * lost(c, lot, limit)) if limit >= base else limit
    return limit, "recall" if c.recall and plans else ["old plan", "one plan", "two plans"][plans]


@pytest.fixture(scope="module")
def compared(eve):
    """For each lot of six runs: how the plain limit was reached, and both versions' limit and shadow prices."""
    # A short list leaves it slots to fill in the recall rounds.
    real = eve.board.auction
    teams = tuple(Team(code, 6000, 0) for code in real.codes[:4])
    short = Briefing(reappraise(eve.board, replace(real, lots=real.lots[:360:3], teams=teams, held=())))
    optimizer, rows = Optimizer().prepare(short, (SEAT,)), []

    class Compared(optimizer.func):
        def __init__(self, view):
            super().__init__(*optimizer.args, view)
            self.last = {}

        def limits(self):
            if self.view.state.lot[RUN] >= 0:
                kept = self.optimizer_state[RUN]
                own, adjusted = ({name: kept[at][name] for name in PRICES} for at in ("prices", "next_prices"))
                limit, path = plain_price(self, own, adjusted, self.last)
                self.price_lots()
                base = self.view.terms.opening[self.view.state.lot[RUN]]
                compiled = [self.worth[RUN] * (self.worth[RUN] >= base), *kept["next_prices"].item()]
                rows.append((path, compiled, [limit * (limit >= base), *adjusted.values()]))
                self.place_bids()
            return self.bids

    rivals = bidder_groups(short, {seat: Market() for seat in range(4) if seat != SEAT})
    for run in range(6):
        run_auction(AuctionSetup(short.start, (BidderGroup((SEAT,), Compared), *rivals)), range(run, run + 1), 0)
    return [np.array(column) for column in zip(*rows, strict=True)]


def test_shadow_prices_and_the_limits_from_a_new_plan_match_the_plain_version(compared):
    paths, compiled, plain = compared
    assert set(paths) == {"forbidden", "old plan", "one plan", "two plans", "recall"}
    assert compiled[:, 1:] == pytest.approx(plain[:, 1:], rel=1e-4)
    assert compiled[paths != "old plan", 0] == pytest.approx(plain[paths != "old plan", 0], rel=1e-4)


def test_a_plan_that_is_kept_nearly_always_gives_the_limit_that_a_new_one_would(compared):
    paths, compiled, plain = compared
    bids = (paths == "old plan") & (np.maximum(compiled[:, 0], plain[:, 0]) > 0)
    assert bids.sum() > 30
    assert np.isclose(compiled[bids, 0], plain[bids, 0], rtol=0.02).mean() > 0.9


@kernel
def with_one_more(before, after, table, kind, taken, afresh):
    pick_side(before, table, taken)
    if after[kind, taken[kind]] != before[kind, taken[kind]]:
        repick_side(after, table, taken, kind)
    pick_side(after, table, afresh)


@pytest.mark.parametrize("layer", [0, 1])
def test_adding_one_player_to_a_side_gives_the_side_that_is_picked_afresh(eve, layer):
    rng, table, changed = np.random.default_rng(layer), eve.strength.tables[layer], Counter()

    for _ in range(1500):
        # Overseas players are the better, so that their limit usually binds.
        values = rng.exponential([[20], [40]] * (CLASSES // 2), (CLASSES, DEPTH))
        before = -np.sort(-values * (rng.random(values.shape) < rng.uniform(0.1, 0.7)))
        after, kind, (taken, afresh) = before.copy(), rng.integers(CLASSES), np.zeros((2, CLASSES), np.int8)
        after[kind] = -np.sort(-np.append(before[kind], rng.exponential(50)))[:DEPTH]
        with_one_more(before, after, table, kind, taken, afresh)
        assert taken.tolist() == afresh.tolist()
        with_one_more(before, before, table, kind, taken, taken)
        changed[int((taken != afresh).sum())] += 1
    assert changed[4] > 10  # he displaced one player, and a second swap followed
