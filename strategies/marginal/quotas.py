"""Keeping to constraints on counts while bidding, such as a wicketkeeper, a captain or a cap on overseas players."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from simulator.compiled import at, kernel, step
from simulator.engine.setup import StartingState
from simulator.engine.state import NOBODY, State, Terms
from simulator.league.arrays import Flags, Floats, Ints
from simulator.squad.constraints import CountConstraint
from strategies.agent.nominations import nominate_first_unsold

# Runs of strength that it will give up to meet a quota at the last chance: about those of a first-choice player.
_LAST_CHANCE_BONUS = 60
# A share of that bonus applies once fewer candidates than this are left for each player needed.
_ENOUGH_CANDIDATES = 8
# In a recall, the bonus is divided by one plus this for each round that will follow.
_DISCOUNT_PER_ROUND = 9


class Quotas(NamedTuple):
    """One team's progress toward each of its `CountConstraint`s in each run."""

    seat: int
    of_lot: Ints  # (lots, n) the quotas that he counts toward, padded with -1
    short: Ints  # (runs, quotas) players that it must still buy
    room: Ints  # (runs, quotas) players that it may still buy
    left: Ints  # (runs, quotas) players unsold
    owed: Ints  # (runs,) `short`, in all

    def repeated(self, runs: int) -> "Quotas":
        """`runs` copies of a single run."""
        return Quotas(self.seat, self.of_lot, *(np.repeat(array, runs, axis=0) for array in self[2:]))

    def nominations(self, owner: Ints, value: Floats) -> Flags:
        """(runs, lots) the best few unsold players for each quota that is not yet met."""
        wanted, lots = np.zeros(owner.shape, bool), np.argsort(-value, kind="stable")
        for quota in np.flatnonzero(self.short.any(axis=0)):
            nominate_first_unsold(wanted, owner, lots[(self.of_lot[lots] == quota).any(axis=1)], self.short[:, quota])
        return wanted


def quotas_of(start: StartingState, seat: int, counts: Sequence[CountConstraint]) -> Quotas:
    """A team's progress toward `counts` at the start, for one run."""
    state, lots = start.state, np.arange(len(start.terms.opening))
    squad = state.squads[0, seat, : state.size[0, seat]].tolist()
    listed = [np.isin(lots, lots if count.players is None else count.players) for count in counts]
    members = np.array(listed, bool).reshape(len(counts), len(lots))
    of_lot = -np.sort(np.where(members.T, -np.arange(len(counts)), 1))[:, : members.sum(axis=0).max(initial=0)]
    bounds = [(count.least, start.terms.squad_max if count.most is None else count.most) for count in counts]
    least, most = np.array(bounds, int).reshape(-1, 2).T
    have = np.array([[count.among(squad) for count in counts]], int)
    short = np.maximum(least - have, 0)
    left = (members & (state.owner < 0)).sum(axis=1)[None]
    return Quotas(seat, of_lot.copy(), short, most - have, left, short.sum(axis=1))


@step
def quota_limit(
    terms: Terms, state: State, quotas: Quotas, run: int, recall: bool, rounds_left: int
) -> tuple[int, float]:
    """The most lakh that it may pay for the run's lot, and the bonus to his value for helping to meet a quota."""
    allowed, helps, pressure = True, False, 0.0
    for quota in quotas.of_lot[at(state.lot[run])]:
        if quota < 0:
            break
        short, left = quotas.short[run, at(quota)], quotas.left[run, at(quota)]
        allowed, helps = allowed and quotas.room[run, at(quota)] > 0, helps or short > 0
        if left < _ENOUGH_CANDIDATES * short:
            pressure += min(short / max(left, 1), 1.0)
    allowed &= helps or quotas.owed[run] < terms.squad_max - state.size[run, quotas.seat]
    spare = state.purse[run, quotas.seat] - (quotas.owed[run] - helps) * terms.lowest_base
    most = allowed * max(spare, helps * terms.lowest_base)
    if recall:
        return most, helps * (_LAST_CHANCE_BONUS / (1 + _DISCOUNT_PER_ROUND * rounds_left))
    return most, _LAST_CHANCE_BONUS * pressure


@kernel
def count_sales(state: State, quotas: Quotas) -> None:
    """Update the quotas with the sale just made in each run."""
    for run in range(len(quotas.owed)):
        if state.lot[run] == NOBODY or state.leader[run] == NOBODY:
            continue
        for quota in quotas.of_lot[at(state.lot[run])]:
            if quota < 0:
                break
            quotas.left[run, quota] -= 1
            if state.leader[run] == quotas.seat:
                met = quotas.short[run, quota] > 0
                quotas.short[run, quota] -= met
                quotas.owed[run] -= met
                quotas.room[run, quota] -= 1
