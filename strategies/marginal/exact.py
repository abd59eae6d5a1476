"""The limit that `price_lots` approximates, from the squad MILP itself."""

from dataclasses import replace

import numpy as np

from simulator.engine.bidder import View
from simulator.squad.constraints import Infeasible, Situation
from simulator.squad.optimiser import walk_away_price
from strategies.marginal.candidates import Candidates
from strategies.marginal.precompute import OptimizerInputs


def exact_limit(
    inputs: OptimizerInputs, candidates: Candidates, view: View, run: int, level: float, estimate: float
) -> float:
    """The walk-away price of one run's lot, at this price `level`. The fast `estimate` sets the winner's curse."""
    state, base, seat, lot = view.state, view.terms.opening, candidates.seat, int(view.state.lot[run])
    gone = state.owner[run] >= 0 if candidates.recall else state.owner[run] != candidates.owner
    gone[: lot * candidates.last_round] = True
    ranked = candidates.ranked[run if candidates.recall else candidates.group[state.stage[run]]]
    # Players at the lowest base price can always be had to make up the numbers, and are counted as that and no more.
    listed, fillers = np.isin(np.arange(len(base)), ranked), base == view.terms.lowest_base
    values = inputs.values.copy()
    values[: len(base)] = np.where(state.owner[run] == seat, values[: len(base)], candidates.value * listed)
    values[lot] = inputs.values[lot] - inputs.strength.curse.at(np.array(lot), np.array(max(estimate, base[lot])))
    situation = Situation(
        inputs.briefing.board.auction,
        state.squads[run, seat, : state.size[run, seat]].tolist(),
        int(state.purse[run, seat]),
        np.where(listed, np.maximum(candidates.price * level, base), base),
        (listed | fillers) & ~gone,
        runs_a_lakh=candidates.least_rate,
    )
    try:
        return walk_away_price(replace(inputs.strength, impact=values), situation, lot, inputs.constraints)
    except Infeasible:
        return estimate
