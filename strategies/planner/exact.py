"""The limit that `finish` approximates, from the squad MILP itself."""

from dataclasses import replace

import numpy as np

from simulator.engine.bidder import View
from simulator.squad.constraints import Clash, Situation
from simulator.squad.optimiser import walk_away_price
from strategies.planner.book import Prospects
from strategies.planner.homework import Homework


def exact_limit(homework: Homework, prospects: Prospects, view: View, run: int, level: float, estimate: float) -> float:
    """For one run's lot, on the players and prices of the fast `estimate`, which sets the shading for the curse."""
    state, base, team, lot = view.state, view.terms.opening, prospects.team, int(view.state.lot[run])
    gone = state.owner[run] >= 0 if prospects.recall else state.owner[run] != prospects.owner
    gone[: lot * (not prospects.rounds_left)] = True
    ranked = prospects.ranked[run if prospects.recall else prospects.group[state.stage[run]]]
    # Players at the lowest base price can always be had to make up the numbers, and are counted as that and no more.
    hoped, fillers = np.isin(np.arange(len(base)), ranked), base == view.terms.lowest_base
    values = homework.values.copy()
    values[: len(base)] *= hoped | (state.owner[run] == team)
    halvings = np.log2(prospects.forecast[lot] * level / max(estimate, base[lot]))
    values[lot] = homework.values[lot] - prospects.curse * max(halvings, 0)
    situation = Situation(
        homework.briefing.board.auction,
        state.squads[run, team, : state.size[run, team]].tolist(),
        int(state.purse[run, team]),
        np.where(hoped, np.maximum(prospects.price * level, base), base),
        (hoped | fillers) & ~gone,
    )
    try:
        return walk_away_price(replace(homework.strength, impact=values), situation, lot, homework.constraints)
    except Clash:
        return estimate
