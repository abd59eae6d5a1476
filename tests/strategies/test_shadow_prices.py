"""The optimizer's kernel against a plain version, which makes every plan afresh from Python lists."""

from collections import Counter
from dataclasses import replace
from math import exp, log

import numpy as np
import pytest
from scipy.optimize import brentq

from simulator.engine.bidder import BidderGroup
from simulator.engine.room import run_auction
from simulator.engine.setup import AuctionSetup
from simulator.league.auction import Team
from simulator.squad.picking import CLASSES, DEPTH, pick_sides
from simulator.valuation.appraisal import reappraise
from strategies.market import Market
from strategies.optimizer import Optimizer
from strategies.strategy import Briefing, bidder_groups

SEAT, RUN = 2, 0
PRICES = ("rate_index", "slot_price", "overseas_price")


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
            slot = own["slot_price"] + overseas * own["overseas_price"]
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


def plain_price(bidder, own):
    """The limit, and how it was reached. The shadow prices in the dictionary `own` are updated."""
    terms, state, c, lot = bidder.view.terms, bidder.view.state, bidder.candidates, bidder.view.state.lot[RUN]
    base, overseas, size, lowest = terms.opening[lot], terms.overseas[lot], state.size[RUN, SEAT], terms.lowest_base
    most, bonus = plain_quota(bidder)
    if min(most, state.ceiling[RUN, overseas, SEAT]) < base:
        return 0, "forbidden"
    surplus = log(state.ceiling[RUN, 0].mean() + lowest) - c.expected_log_money[state.stage[RUN]]
    own["price_level"] = level = np.clip(exp(c.elasticity * surplus), 0.4, 2.5)
    group, value, slots = c.group[state.stage[RUN]], max(c.own_value[lot], 0), terms.squad_max - size
    reserve = 0 if c.recall else c.reserves[group, own["rate_index"], slots - 1]

    def rate_and_slot():
        return max(c.rates[own["rate_index"]] / level, c.least_rate), max(
            own["slot_price"] + overseas * own["overseas_price"], reserve
        )

    def money(buys):
        return state.purse[RUN, SEAT] - lowest * max(0, terms.squad_min - size - buys) + 2 * lowest

    rate, slot = rate_and_slot()
    at_best = np.maximum(value - np.array([*own["weakest"], 0]), 0) @ [c.side_weight, c.cover_weight, c.reserve_weight]
    hopeless = at_best + bonus < 0.8 * (slot + rate * (base - lowest * (size < terms.squad_min)))
    if hopeless and own["has_plan"] and (own["planned_group"], own["planned_size"]) == (group + c.last_round, size):
        return 0, "skipped"

    for path in ("one plan", "two plans"):
        without, cost, buys, weakest = plain_plan(bidder, own, with_lot=False)
        with_him, other_cost, other_buys, _ = plain_plan(bidder, own, with_lot=True)
        rate, slot = rate_and_slot()
        cost, other_cost, budget = cost + 2 * lowest, other_cost + 2 * lowest, max(money(len(buys)), 1)
        moved = np.clip(own["rate_index"] + round(np.clip(5 * log(cost / budget), -5, 5)), 0, len(c.rates) - 1)
        moved = max(moved, np.abs(np.log(c.rates / level / c.least_rate)).argmin())
        over, over_abroad = (
            len(buys) - slots,
            terms.overseas[buys].sum() + state.overseas[RUN, SEAT] - terms.overseas_max,
        )
        settled = abs(moved - own["rate_index"]) <= 1 and max(over, over_abroad) <= 0
        own["rate_index"], own["slot_price"] = moved, next_slot_price(own["slot_price"], over)
        own["overseas_price"] = next_slot_price(own["overseas_price"], over_abroad) * (state.ceiling[RUN, 1, SEAT] > 0)
        if settled or path == "two plans":
            break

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
    return limit, "recall" if c.recall else path


def test_limits_and_shadow_prices_match_the_plain_version_at_every_lot(eve):
    # A short list leaves it slots to fill in the recall rounds.
    real = eve.board.auction
    teams = tuple(Team(code, 6000, 0) for code in real.codes[:4])
    short = Briefing(reappraise(eve.board, replace(real, lots=real.lots[:360:3], teams=teams, held=())))
    optimizer, paths, compiled, plain = Optimizer().prepare(short, (SEAT,)), Counter(), [], []

    class Compared(optimizer.func):
        def limits(self):
            if self.view.state.lot[RUN] >= 0:
                kept = self.optimizer_state[RUN]
                own = dict(zip(kept.dtype.names, kept.copy().item(), strict=True))
                limit, path = plain_price(self, own)
                self.price_lots()
                paths[path] += 1
                plain.append([limit, *(own[name] for name in PRICES)])
                compiled.append([self.worth[RUN], *(kept[name] for name in PRICES)])
                self.place_bids()
            return self.bids

    rivals = bidder_groups(short, {seat: Market() for seat in range(4) if seat != SEAT})
    setup = AuctionSetup(short.start, (BidderGroup((SEAT,), lambda view: Compared(*optimizer.args, view)), *rivals))
    for run in range(3):
        run_auction(setup, range(run, run + 1), 0)
    assert np.array(compiled) == pytest.approx(np.array(plain), rel=1e-4)
    assert set(paths) == {"forbidden", "skipped", "one plan", "two plans", "recall"}
