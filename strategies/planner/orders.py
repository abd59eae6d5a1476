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
        self.counts_here = np.zeros_like(self.short, bool)

    def verdict(self) -> tuple[Flags, Floats]:
        """(runs,) whether it may buy the lot, and the runs that meeting an order adds to his worth."""
        view = self.view
        here = self.counts_here = self.members.take(view.state.lot, axis=1)
        helps, short = here & (self.short > 0), np.maximum(self.short, 0)
        others = view.terms.squad_max - view.state.size[:, self.team] - 1
        allowed = ~(here & (self.room < 1)).any(axis=0) & (helps.any(axis=0) | (short.sum(axis=0) <= others))
        if view.round is Round.RECALL:
            return allowed, helps.any(axis=0) * (_LAST_CHANCE_RUNS / (1 + 9 * view.rounds_left))
        pressing = helps & (self.left < _COMFORT * short)
        if not pressing.any():
            return allowed, np.zeros(view.runs)
        return allowed, _LAST_CHANCE_RUNS * (pressing * np.minimum(short / np.maximum(self.left, 1), 1)).sum(axis=0)

    def nominations(self, value: Floats) -> Flags:
        """(runs, lots) the best few unsold players for each order that is not yet met."""
        wanted, order = np.zeros(self.view.state.owner.shape, bool), np.argsort(-value, kind="stable")
        for members, short in zip(self.members, self.short, strict=True):
            nominate_first_unsold(wanted, self.view.state.owner, order[members[order]], short)
        return wanted

    def hammer_falls(self) -> None:
        state = self.view.state
        sold = self.counts_here & ((state.lot != NOBODY) & (state.leader != NOBODY))
        bought = sold & (state.leader == self.team)
        self.left -= sold
        self.short -= bought
        self.room -= bought
