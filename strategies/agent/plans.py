"""Target players chosen by the squad MILP: one plan before the auction, and revisions during it.

A solve is too slow to repeat in every run. So a pilot simulation, of fixed size and seed, finds a poorer and a richer
state for each team at each checkpoint, and a run adopts the plan made for the state nearest its own.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from simulator.engine.batches import Effort
from simulator.engine.bidder import View
from simulator.engine.outcome import Outcome
from simulator.engine.setup import StartingState
from simulator.engine.state import LOT, PRICE, TEAM
from simulator.engine.workers import on_cores
from simulator.league.arrays import Floats, Ints
from simulator.league.players import Position
from simulator.squad.constraints import Situation
from strategies.agent.list_outlook import ListOutlook
from strategies.agent.state import SEATS_PER_MASK, TOP_PRIORITY, AgentState

PILOT_RUNS, PILOT_SEED = range(24), 0
# Plans are revised when these shares of the forecast spend are still to come.
_CHECKPOINTS = (0.6, 0.25)
# The pilot runs, in order of a team's purse, that stand for its poorer and richer states: the quartiles.
_WEALTH_RANKS = (6, 17)
# In judging which state is nearest, a tenth of the opening purse counts as one player.
_PURSE_SHARE = 0.1

# The lots that a team should buy, given where it stands.
Choose = Callable[[int, Situation], Sequence[int]]


@dataclass(frozen=True)
class Plans:
    """For each seat, the plans that can be adopted at one stage."""

    stage: int
    purses: Floats  # (seats, plans) lakh
    counts: Floats  # (seats, plans, positions)
    purse_unit: Floats  # (seats,) lakh
    targets: Ints  # (seats, plans, squad_max) lots, padded with -1

    def for_seats(self, seats: Sequence[int]) -> "Plans":
        arrays = (self.purses, self.counts, self.purse_unit, self.targets)
        return Plans(self.stage, *(array[list(seats)] for array in arrays))  # type: ignore[arg-type]

    def adopt(self, view: View, outlook: ListOutlook, agent_state: AgentState) -> None:
        """Replace each team's targets with those of the plan whose purse and squad are nearest its own."""
        purse, squads = view.state.purse[:, view.seats], view.state.squads[:, view.seats]
        distance = np.abs(purse[..., None] - self.purses) / self.purse_unit[:, None]
        distance += np.abs(_counts(outlook, squads)[:, :, None] - self.counts).sum(axis=3)
        targets = self.targets[np.arange(len(view.seats)), distance.argmin(axis=2)]
        agent_state.targets[:] = 0
        for index in range(len(view.seats)):
            runs, slots = np.nonzero(targets[:, index] >= 0)
            lots = targets[runs, index, slots]
            agent_state.targets[lots, runs, index // SEATS_PER_MASK] |= 1 << index % SEATS_PER_MASK
            agent_state.priority[runs, lots] = TOP_PRIORITY


def opening_plans(start: StartingState, outlook: ListOutlook, choose: Choose) -> Plans:
    """Every team's plan before the first lot."""
    return _plans(start, outlook, choose, 0, start.state.purse.T, start.state.squads.transpose(1, 0, 2))


def revised_plans(start: StartingState, outlook: ListOutlook, choose: Choose, pilot: Outcome) -> list[Plans]:
    """Every team's plans at each checkpoint that falls among the sets called in full."""
    set_openings = np.flatnonzero(np.diff(start.sets, prepend=-1))[1:]
    set_openings = set_openings[set_openings <= start.called_in_full]
    if not len(set_openings):
        return []
    due = outlook.spend_due[set_openings] / max(outlook.spend_due[0], 1)
    revisions, teams = [], np.arange(len(start.auction.teams))[:, None]
    for stage in sorted({int(set_openings[np.abs(due - share).argmin()]) for share in _CHECKPOINTS}):
        # Undo the pilot's sales from the checkpoint on, to find each team's purse and squad at it.
        state = pilot.state
        later = np.isin(state.ledger[:, :, LOT], start.to_come[stage:])
        undone = (state.ledger[:, :, TEAM] == teams[:, None]) & (np.cumsum(later, axis=1) > 0)
        purses = state.purse.T + (undone * state.ledger[:, :, PRICE]).sum(axis=2)
        sizes = state.size.T - (undone & (state.ledger[:, :, PRICE] > 0)).sum(axis=2)
        squads = np.where(np.arange(state.squads.shape[2]) < sizes[..., None], state.squads.transpose(1, 0, 2), -1)
        picked = purses.argsort(axis=1, kind="stable")[:, _WEALTH_RANKS]
        revisions.append(_plans(start, outlook, choose, stage, purses[teams, picked], squads[teams, picked]))
    return revisions


def _plans(start: StartingState, outlook: ListOutlook, choose: Choose, stage: int, purses: Ints, squads: Ints) -> Plans:
    available = np.isin(np.arange(len(start.auction.lots)), start.to_come[stage:])
    targets = np.full(squads.shape, -1, np.int32)

    states, solves = list(np.ndindex(purses.shape)), []
    for team, plan in states:
        held = squads[team, plan][squads[team, plan] >= 0].tolist()
        situation = Situation(start.auction, held, int(purses[team, plan]), outlook.price, available)
        solves.append(partial(choose, team, situation))
    # The solver is a process of its own, so threads can keep every core at it.
    with on_cores(solves, Effort().workers, processes=False) as solved:
        for (team, plan), buys in zip(states, solved, strict=True):
            targets[team, plan, : len(buys)] = buys
    unit = np.maximum(_PURSE_SHARE * start.state.purse[0], 1)
    return Plans(stage, purses.astype(float), _counts(outlook, squads).astype(float), unit, targets)


def _counts(outlook: ListOutlook, squads: Ints) -> Ints:
    """(..., positions) how many players each of `squads` (..., width) has in each position."""
    positions = np.append(outlook.position, -1).astype(np.int8)[squads]
    return np.stack([(positions == index).sum(axis=-1, dtype=np.int16) for index in range(len(Position))], axis=-1)
