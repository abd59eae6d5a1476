"""Relaxing the default constraints where they cannot be met, and finding which constraints conflict."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from simulator.league.money import crore
from simulator.squad.constraints import Constraint, CountConstraint, Infeasible, Situation, default_constraints
from simulator.squad.milp import SquadMilp
from simulator.squad.strength import SideStrength


def relaxed_default_constraints(strength: SideStrength, situation: Situation) -> list[CountConstraint]:
    """The default constraints, with each minimum in turn lowered to what the pool and the purse can still supply."""
    counts = default_constraints(situation)
    if _met_by_the_cheapest(strength, situation, counts):
        return counts
    relaxed = [replace(count, least=0) for count in counts]
    for index, count in enumerate(counts):
        if count.least:
            most = SquadMilp(strength, situation, relaxed).most_of(relaxed[index])
            relaxed[index] = replace(count, least=min(count.least, most))
    return relaxed


def conflicting_constraints(
    strength: SideStrength, situation: Situation, constraints: Sequence[Constraint]
) -> Infeasible:
    """Find an irreducible infeasible subset by a deletion filter, dropping constraints in ever smaller batches."""

    def possible(rows: Sequence[Constraint], within: Situation) -> bool:
        return SquadMilp(strength, within, rows).cheapest() is not None

    rich = replace(situation, purse_lakh=int(situation.lakh.sum()))
    money_matters = possible(constraints, rich)
    within, left = situation if money_matters else rich, list(constraints)
    batch = len(left)
    while batch > 1:
        batch = (batch + 1) // 2
        for start in reversed(range(0, len(left), batch)):
            if not possible(rest := left[:start] + left[start + batch :], within):
                left = rest
    names = [constraint.name for constraint in left]
    if money_matters:
        names.append(f"a purse of {crore(situation.purse_lakh)}")
    return Infeasible(names)


def _met_by_the_cheapest(strength: SideStrength, situation: Situation, counts: Sequence[CountConstraint]) -> bool:
    """Whether the cheapest home players meet them. They nearly always do, which spares the solver."""
    home = np.flatnonzero(situation.available & ~strength.overseas[: len(situation.lakh)])
    home = home[np.argsort(situation.lakh[home], kind="stable")]
    squad = list(situation.held)
    for count in reversed(counts):
        offered = home[np.isin(home, squad, invert=True)]
        offered = offered if count.players is None else offered[np.isin(offered, count.players)]
        squad += offered[: max(count.least - count.among(squad), 0)].tolist()
    cost = situation.lakh[squad[len(situation.held) :]].sum()
    return cost <= situation.purse_lakh and all(count.holds(squad) for count in counts)
