"""Keeping to counted constraints while bidding: a keeper, a captain, a cap on overseas players."""

from collections.abc import Sequence

import numpy as np

from simulator.engine.bidder import Round, View
from simulator.engine.state import NOBODY
from simulator.league.arrays import Flags, Floats
from simulator.squad.constraints import Count
from strategies.planner.nominating import nominate_first_unsold

# Runs that it will give up to meet an order when this player is the last chance: about those of a regular.
_LAST_CHANCE_RUNS = 60
# Fewer candidates than this left for each one needed start to press.
_COMFORT = 8


class Orders:
    """For the one team of a view."""

    def __init__(self, counts: Sequence[Count], view: View) -> None:
        self.view, self.team, lots = view, int(view.seats[0]), np.arange(len(view.terms.opening))
        squad = view.state.squads[0, self.team, : view.state.size[0, self.team]].tolist()
        counts = [count for count in counts if count.most is not None or not count.holds(squad)]
        members = [np.isin(lots, lots if count.players is None else count.players) for count in counts]
        self.members = np.array(members, bool).reshape(len(counts), len(lots))
        have = np.array([count.among(squad) for count in counts], int)
        most = np.array([view.terms.squad_max if count.most is None else count.most for count in counts], int)
        # Each is (counts, runs).
        self.short = np.repeat((np.array([count.least for count in counts], int) - have)[:, None], view.runs, axis=1)
        self.room = np.repeat((most - have)[:, None], view.runs, axis=1)
        self.left = np.repeat((self.members & (view.state.owner[0] < 0)).sum(axis=1)[:, None], view.runs, axis=1)
        self.unmet = np.flatnonzero(self.short[:, 0] > 0)
        # Bits, so that a lot costs the same however many orders there are: (lots, words) and (runs, words).
        self.member_of, self.full = np.packbits(self.members, axis=0).T, np.packbits(self.room < 1, axis=0).T.copy()

    def verdict(self) -> tuple[Flags, Floats]:
        """(runs,) whether it may buy the lot, and the runs that meeting an order adds to his worth."""
        view, lot = self.view, self.view.state.lot
        allowed, bonus = np.asarray(~(self.member_of[lot] & self.full).any(axis=1)), np.zeros(view.runs)
        if not len(self.unmet):
            return allowed, bonus
        short = np.maximum(self.short[self.unmet], 0)
        helps = self.members[self.unmet].take(lot, axis=1) & (short > 0)
        others = view.terms.squad_max - view.state.size[:, self.team] - 1
        allowed &= helps.any(axis=0) | (short.sum(axis=0) <= others)
        if view.round is Round.RECALL:
            return allowed, helps.any(axis=0) * (_LAST_CHANCE_RUNS / (1 + 9 * view.rounds_left))
        left = self.left[self.unmet]
        if (pressing := helps & (left < _COMFORT * short)).any():
            bonus += _LAST_CHANCE_RUNS * (pressing * np.minimum(short / np.maximum(left, 1), 1)).sum(axis=0)
        return allowed, bonus

    def nominations(self, value: Floats) -> Flags:
        """(runs, lots) the best few unsold players for each order that is not yet met."""
        wanted, order = np.zeros(self.view.state.owner.shape, bool), np.argsort(-value, kind="stable")
        for members, short in zip(self.members, self.short, strict=True):
            nominate_first_unsold(wanted, self.view.state.owner, order[members[order]], short)
        return wanted

    def hammer_falls(self) -> None:
        state = self.view.state
        sold = (state.lot != NOBODY) & (state.leader != NOBODY)
        for count in self.unmet:
            self.left[count] -= self.members[count, state.lot] & sold
        if len(runs := np.flatnonzero(sold & (state.leader == self.team))):
            bought = self.members[:, state.lot[runs]]
            self.short[:, runs] -= bought
            self.room[:, runs] -= bought
            self.full[runs] = np.packbits(self.room[:, runs] < 1, axis=0).T
