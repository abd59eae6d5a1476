"""The limit that `finish` approximates, from the squad MILP itself."""

from dataclasses import replace

import numpy as np

from simulator.engine.bidder import View
from simulator.squad.constraints import Infeasible, Situation
from simulator.squad.optimiser import walk_away_price
from strategies.marginal.precompute import OptimizerInputs
from strategies.marginal.state import Candidates


def exact_limit(
    inputs: OptimizerInputs, candidates: Candidates, view: View, run: int, level: float, estimate: float
) -> float:
    """For one run's lot, on the players and prices of the fast `estimate`, which sets the shading for the curse."""
    state, base, team, lot = view.state, view.terms.opening, candidates.team, int(view.state.lot[run])
    gone = state.owner[run] >= 0 if candidates.recall else state.owner[run] != candidates.owner
    gone[: lot * (not candidates.rounds_left)] = True
    ranked = candidates.ranked[run if candidates.recall else candidates.group[state.stage[run]]]
    # Players at the lowest base price can always be had to make up the numbers, and are counted as that and no more.
    hoped, fillers = np.isin(np.arange(len(base)), ranked), base == view.terms.lowest_base
    values = inputs.values.copy()
    values[: len(base)] *= hoped | (state.owner[run] == team)
    halvings = np.log2(candidates.forecast[lot] * level / max(estimate, base[lot]))
    values[lot] = inputs.values[lot] - candidates.curse * max(halvings, 0)
    situation = Situation(
        inputs.briefing.board.auction,
        state.squads[run, team, : state.size[run, team]].tolist(),
        int(state.purse[run, team]),
        np.where(hoped, np.maximum(candidates.price * level, base), base),
        (hoped | fillers) & ~gone,
    )
    try:
        return walk_away_price(replace(inputs.strength, impact=values), situation, lot, inputs.constraints)
    except Infeasible:
        return estimate
