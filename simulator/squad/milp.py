"""Mixed-integer linear programmes (MILPs), and the one that chooses a squad. This is the only file that imports PuLP.

Given the buys, picking each layer is a network flow, whose optimum is integral anyway. Declaring those variables as
integers still helps the solver to branch.
"""

from collections.abc import Sequence
from typing import Any

import highspy
import numpy as np
import pulp

from simulator.squad.constraints import Constraint, CountConstraint, Situation
from simulator.squad.shapes import POSITIONS, Layer
from simulator.squad.shortlist import shortlist
from simulator.squad.strength import SideStrength

# The absolute MIP gaps: under a thousandth of a win, or less than a step of the ladder.
RUNS_GAP, LAKH_GAP = 0.1, 4.0
# Of equally strong squads the cheaper wins.
_TIE_BREAK_PER_LAKH = 1e-4
# These programmes have about a thousand variables and close in a few dozen nodes, so HiGHS's heuristics, restarts and
# large cut pool cost more than they save.
_HIGHS_OPTIONS = {
    "mip_heuristic_effort": 0.0,
    "mip_heuristic_run_feasibility_jump": False,
    "mip_heuristic_run_rens": False,
    "mip_heuristic_run_rins": False,
    "mip_heuristic_run_root_reduced_cost": False,
    "mip_find_analytic_centre": False,
    "mip_detect_symmetry": False,
    "mip_allow_restart": False,
    "mip_allow_cut_separation_at_nodes": False,
    "mip_pool_soft_limit": 1,
    "mip_pool_age_limit": 0,
    "mip_lp_age_limit": 0,
    "mip_pscost_minreliable": 1,
}
# The first search frees the variables whose reduced cost is within this many gaps. From 5 to 15 is about as quick.
_FIRST_MARGIN_GAPS = 5

Terms = list[tuple[Any, float]]
# The lots that a squad buys. It is empty if the held players need nobody more.
Buys = tuple[int, ...]


class Programme:
    """A minimisation over integer variables. A linear expression is a list of (variable, coefficient)."""

    def __init__(self) -> None:
        self._problem = pulp.LpProblem("programme", pulp.LpMinimize)
        self._variables = 0

    def variable(self, low: float = 0, high: float | None = 1) -> Any:
        self._variables += 1
        return self._problem.add_variable(f"v{self._variables:06}", low, high, pulp.LpInteger)

    def at_most(self, terms: Terms, bound: float) -> Any:
        return self._row(terms, pulp.LpConstraintLE, bound)

    def at_least(self, terms: Terms, bound: float) -> Any:
        return self._row(terms, pulp.LpConstraintGE, bound)

    def exactly(self, terms: Terms, bound: float) -> Any:
        return self._row(terms, pulp.LpConstraintEQ, bound)

    def minimise(self, objective: Terms, gap: float) -> bool:
        """Solves to within the absolute `gap`. Returns whether the programme is feasible."""
        self._problem.setObjective(pulp.LpAffineExpression(objective))
        solver = _ReducedCostHiGHS(msg=False, threads=1, gapAbs=gap, gapRel=0, **_HIGHS_OPTIONS)
        _run(self._problem, solver)
        status = self._problem.sol_status
        if status not in (pulp.LpSolutionOptimal, pulp.LpSolutionIntegerFeasible, pulp.LpSolutionInfeasible):
            raise RuntimeError("The solver gave no answer.")
        return bool(status != pulp.LpSolutionInfeasible)

    @staticmethod
    def value(variable: Any) -> int:
        """A variable's value in the solution."""
        return round(variable.varValue or 0)

    def _row(self, terms: Terms, sense: int, bound: float) -> Any:
        row = pulp.LpConstraint(pulp.LpAffineExpression(terms), sense, rhs=float(bound))
        self._problem.addConstraint(row)
        return row


class SquadMilp(Programme):
    """The MILP for one situation. Each instance is solved once, for one objective."""

    def __init__(self, strength: SideStrength, situation: Situation, constraints: Sequence[Constraint]) -> None:
        super().__init__()
        self._strength, self._held = strength, list(situation.held)
        self._shortlist = shortlist(strength, situation, constraints)
        self._runs_a_lakh = max(situation.runs_a_lakh, _TIE_BREAK_PER_LAKH)
        self._buy = {lot: self.variable() for lot in self._shortlist.lots}
        self._cost: Terms = [(buy, int(situation.lakh[lot])) for lot, buy in self._buy.items()]
        self._purse = self.at_most(self._cost, situation.purse_lakh)
        self._counts = {}
        for count, members in self._shortlist.counts:
            total = self.variable(count.least, count.most)
            bought = [(buy, 1.0) for lot, buy in self._buy.items() if members[lot]]
            self._counts[count] = self.exactly([*bought, (total, -1)], -members[self._held].sum())

    def strongest(self) -> Buys | None:
        """The squad with the most runs, less the worth of the money spent, or None if there is none."""
        objective = {variable: -runs for variable, runs in self._runs()}
        for buy, lakh in self._cost:
            objective[buy] += lakh * self._runs_a_lakh
        return self._solve(list(objective.items()), RUNS_GAP)

    def margins(self, counts: Sequence[CountConstraint]) -> list[float]:
        """After `strongest`: the shadow prices of a lakh and of each count, from the duals of the LP relaxation."""
        _run(self._problem, pulp.HiGHS(mip=False, msg=False, threads=1))
        return [0.0 - row.pi if row is not None else 0.0 for row in (self._purse, *map(self._counts.get, counts))]

    def cheapest(self, runs: float | None = None) -> Buys | None:
        """The cheapest squad with at least these `runs`, or of any strength."""
        if runs is not None:
            strength = self._strength
            held = strength.weights[-1] * strength.values[self._held].sum()
            held -= strength.forced_pick_bonus(np.array([self._held]))[0]
            self.at_least(self._runs(), runs - held - 1e-6)
        return self._solve(self._cost, LAKH_GAP)

    def most_of(self, count: CountConstraint) -> int:
        """The most players of one of its count constraints that a squad can have."""
        members = dict(self._shortlist.counts).get(count)
        objective = [(buy, -1.0) for lot, buy in self._buy.items() if members is not None and members[lot]]
        found = self._solve(objective, 0.5)
        return count.among([*self._held, *(found or ())])

    def _runs(self) -> Terms:
        """Strength as a linear expression, less the constant reserve value of the players already held."""
        strength = self._strength
        runs = [(buy, strength.weights[-1] * strength.values[lot]) for lot, buy in self._buy.items()]
        for layer, contenders in zip(strength.layers, self._shortlist.contenders, strict=True):
            runs += [(variable, layer.weight * worth) for variable, worth in self._layer(layer, contenders)]
        return runs

    def _layer(self, layer: Layer, contenders: list[int]) -> Terms:
        """Add the variables and rows that pick one layer, and return its worth."""
        strength = self._strength
        picks = {player: self.variable() for player in contenders}
        for player, pick in picks.items():
            if player in self._buy:
                self.at_most([(pick, 1), (self._buy[player], -1)], 0)
        abroad = [(pick, 1.0) for player, pick in picks.items() if strength.overseas[player]]
        self.at_most(abroad, layer.overseas)

        shape = [self.variable(quota.insisted, layer.size) for quota in layer.quotas[: len(POSITIONS)]]
        self.exactly([(count, 1) for count in shape], layer.size)
        for position, count in enumerate(shape):  # replacements take the slots that are left
            filled = [(pick, 1.0) for player, pick in picks.items() if strength.positions[player] == position]
            self.at_most([*filled, (count, -1)], 0)

        worth = [(pick, strength.values[player]) for player, pick in picks.items()]
        for quota in layer.quotas:
            row = [(shape[position], 1.0) for position in quota.positions]
            for costs, sign in ((quota.under, 1), (quota.over, -1)):
                for cost in costs:
                    departure = self.variable()
                    row.append((departure, sign))
                    worth.append((departure, -cost))
            self.exactly([*row, (self.variable(quota.low, quota.high), -1)], 0)
        return worth

    def _solve(self, objective: Terms, gap: float) -> Buys | None:
        if not self.minimise(objective, gap):
            return None
        return tuple(sorted(lot for lot, buy in self._buy.items() if self.value(buy)))


class _ReducedCostHiGHS(pulp.HiGHS):  # type: ignore[misc]
    """HiGHS with reduced-cost fixing, which is about four times quicker on a mega auction and loses nothing.

    Every variable is an integer, so moving one off its bound in the linear relaxation costs at least its reduced cost.
    The first search fixes those that cost more than a small margin. If its answer is further than that from the
    relaxation's bound, the second frees every variable that could still improve on it.
    """

    def callSolver(self, lp: Any) -> None:
        highs, statuses = lp.solverModel, highspy.HighsModelStatus

        def run(relaxed: bool = False) -> Any:
            highs.setOptionValue("solve_relaxation", relaxed)
            highs.run()
            return highs.getModelStatus()

        if run(relaxed=True) != statuses.kOptimal:
            highs.clearSolver()  # a fractional solution must not be taken for a squad
            run()
            return
        bound, relaxation, model = highs.getObjectiveValue(), highs.getSolution(), highs.getLp()
        costs, values = np.abs(relaxation.col_dual), np.round(relaxation.col_value)
        limits, columns = np.array([model.col_lower_, model.col_upper_]), np.arange(len(costs), dtype=np.int32)

        def search(margin: float, incumbent: Any = None) -> Any:
            highs.clearSolver()
            highs.changeColsBounds(len(columns), columns, *np.where(costs > margin, values, limits))
            if incumbent is not None:
                highs.setSolution(incumbent)
            return run()

        margin = _FIRST_MARGIN_GAPS * self.gapAbs
        status = search(margin)
        if status in (statuses.kInfeasible, statuses.kUnboundedOrInfeasible):
            search(np.inf)
        elif status == statuses.kOptimal and (excess := highs.getObjectiveValue() - bound) > margin + self.gapAbs:
            search(excess, highs.getSolution())


def _run(problem: Any, solver: Any) -> None:
    """Solves on the calling thread alone, so that the answer does not depend on the number of cores.

    HiGHS keeps a scheduler for each calling thread, and refuses a thread count other than the one it began with.
    Resetting it before and after lets a user's own program solve with HiGHS too.
    """
    highspy.Highs.resetGlobalScheduler(True)
    try:
        problem.solve(solver)
    finally:
        highspy.Highs.resetGlobalScheduler(True)
