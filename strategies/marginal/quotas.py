"""Keeping to counted constraints while bidding: a keeper, a captain, a cap on overseas players. Compiled."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from simulator.compiled import at, kernel, step
from simulator.engine.setup import StartingState
from simulator.engine.state import NOBODY, State, Terms
from simulator.league.arrays import Flags, Floats, Ints
from simulator.squad.constraints import CountConstraint
from strategies.agent.nominations import nominate_first_unsold

# Runs that it will give up to meet an order when this player is the last chance: about those of a regular.
_LAST_CHANCE_RUNS = 60
# Fewer candidates than this left for each one needed start to press.
_COMFORT = 8


class Quotas(NamedTuple):
    """Where one team stands with its orders in each run."""

    team: int
    of_lot: Ints  # (lots, n) those that he counts toward, padded with -1
    short: Ints  # (runs, orders) players that it must still buy
    room: Ints  # (runs, orders) players that it may still buy
    left: Ints  # (runs, orders) players unsold
    owed: Ints  # (runs,) `short`, in all

    def repeated(self, runs: int) -> "Quotas":
        """`runs` copies of a single run."""
        return Quotas(self.team, self.of_lot, *(np.repeat(array, runs, axis=0) for array in self[2:]))

    def nominations(self, owner: Ints, value: Floats) -> Flags:
        """(runs, lots) the best few unsold players for each order that is not yet met."""
        wanted, lots = np.zeros(owner.shape, bool), np.argsort(-value, kind="stable")
        for order in np.flatnonzero(self.short.any(axis=0)):
            nominate_first_unsold(wanted, owner, lots[(self.of_lot[lots] == order).any(axis=1)], self.short[:, order])
        return wanted


def quotas_of(start: StartingState, team: int, counts: Sequence[CountConstraint]) -> Quotas:
    """One run."""
    state, lots = start.state, np.arange(len(start.terms.opening))
    squad = state.squads[0, team, : state.size[0, team]].tolist()
    listed = [np.isin(lots, lots if count.players is None else count.players) for count in counts]
    members = np.array(listed, bool).reshape(len(counts), len(lots))
    of_lot = -np.sort(np.where(members.T, -np.arange(len(counts)), 1))[:, : members.sum(axis=0).max(initial=0)]
    bounds = [(count.least, start.terms.squad_max if count.most is None else count.most) for count in counts]
    least, most = np.array(bounds, int).reshape(-1, 2).T
    have = np.array([[count.among(squad) for count in counts]], int)
    short = np.maximum(least - have, 0)
    left = (members & (state.owner < 0)).sum(axis=1)[None]
    return Quotas(team, of_lot.copy(), short, most - have, left, short.sum(axis=1))


@step
def quota_limit(
    terms: Terms, state: State, orders: Quotas, run: int, recall: bool, rounds_left: int
) -> tuple[int, float]:
    """The most lakh that it may pay for the run's lot, and the runs that meeting an order adds to his worth."""
    allowed, helps, pressure = True, False, 0.0
    for order in orders.of_lot[at(state.lot[run])]:
        if order < 0:
            break
        short, left = orders.short[run, at(order)], orders.left[run, at(order)]
        allowed, helps = allowed and orders.room[run, at(order)] > 0, helps or short > 0
        if left < _COMFORT * short:
            pressure += min(short / max(left, 1), 1.0)
    allowed &= helps or orders.owed[run] < terms.squad_max - state.size[run, orders.team]
    spare = state.purse[run, orders.team] - (orders.owed[run] - helps) * terms.lowest_base
    most = allowed * max(spare, helps * terms.lowest_base)
    return most, helps * (_LAST_CHANCE_RUNS / (1 + 9 * rounds_left)) if recall else _LAST_CHANCE_RUNS * pressure


@kernel
def count_sales(state: State, orders: Quotas) -> None:
    """Bring the orders up to date with the sale just made in each run."""
    for run in range(len(orders.owed)):
        if state.lot[run] == NOBODY or state.leader[run] == NOBODY:
            continue
        for order in orders.of_lot[at(state.lot[run])]:
            if order < 0:
                break
            orders.left[run, order] -= 1
            if state.leader[run] == orders.team:
                met = orders.short[run, order] > 0
                orders.short[run, order] -= met
                orders.owed[run] -= met
                orders.room[run, order] -= 1
