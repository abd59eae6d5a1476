"""Picking a line-up as a MILP: an assignment of players to batting positions, and of overs to bowlers.

It maximises the expected number of regulars, less costs for batting or bowling a player away from where he has been
used. Only the rules of the game are hard constraints. Whatever a squad may be unable to supply has a cost for each one
short, so every squad has a solution.
"""

from collections.abc import Callable, Sequence

import numpy as np

from simulator.league.arrays import Floats
from simulator.league.players import Position
from simulator.league.rules import ELEVEN, Rules
from simulator.squad.brief import Brief
from simulator.squad.lineup.records import OPENING_SLOT, PlayerRecord
from simulator.squad.lineup.sheet import BOWLER_OVERS, PHASE_OVERS, Lineup, Selection
from simulator.squad.milp import Programme, Terms
from simulator.squad.shapes import usual_quicks

# Costs are in regulars. These two were chosen on the real squads of 2018 to 2022.
BATTING_WEIGHT, BOWLING_WEIGHT = 0.02, 0.02
# What each one short costs: of a usual attack, of a keeper, and of what the brief asks. Each outweighs the one before.
_ATTACK_COST, _KEEPER_COST, _BRIEF_COST = 0.3, 5.0, 20.0
# What it costs to have the captain off the field for an innings.
_CAPTAIN_COST = 1.0
_TIE_BREAK, _GAP = 0.01, 0.001

# Where each batting position lies, for measuring moves. The openers are alike, and so is the tail.
_SLOTS = np.array([1.4, 1.6, 3, 4, 5, 6, 7, 8, 9, 9.7, 10.2, 10.5])
_MOVE_POWER = 1.5
# Nobody bowls two overs running, so he has at most half of a phase.
_MOST_IN_PHASE = tuple(min(overs // 2, BOWLER_OVERS) for overs in PHASE_OVERS)
# Added to a bowler's usual overs in a phase, so that a first over from a non-bowler has a finite cost.
_PRIOR_OVERS = 0.1
# Judgement: by phase, the credit for an over for each run a match that he saves, so that the best bowl their four.
_SKILL_CREDIT = (0.3, 0.2, 0.5)
# An over left for a player yet to be signed costs more than a bowler's extra over, and less than a non-bowler's first.
_OPEN_OVER_COST = 3.0


def batting_costs(record: PlayerRecord) -> Floats:
    """(12,) the expected move to each position from where he has batted, whether as an opener or lower down."""
    as_opener, lower = (np.abs(_SLOTS - slot) ** _MOVE_POWER for slot in (OPENING_SLOT, record.lower_slot))
    return np.asarray(record.opens * as_opener + (1 - record.opens) * lower)


def bowling_costs(record: PlayerRecord, phase: int) -> Floats:
    """For 0, 1, 2... overs in a phase, the chi-squared distance from his usual number, less a credit for skill."""
    usual = record.phase_overs[phase]
    extra = np.arange(_MOST_IN_PHASE[phase] + 1) - usual
    return np.asarray(extra**2 / (usual + _PRIOR_OVERS) - extra * _SKILL_CREDIT[phase] * record.bowling_runs)


class LineupMilp(Programme):
    """The MILP for one squad. Variables are listed in the order of `records`."""

    def __init__(self, records: Sequence[PlayerRecord], rules: Rules, brief: Brief) -> None:
        super().__init__()
        self._records, self._brief = records, brief
        abroad = sum(record.overseas for record in records)
        self._size = min(rules.side_size, len(records) - max(abroad - rules.side_overseas_max, 0))
        self._plays = [self.variable() for _ in records]
        self._costs = {plays: -record.p_regular for plays, record in zip(self._plays, records, strict=True)}
        self.exactly(self._count(lambda record: True), self._size)
        self.at_most(self._count(lambda record: record.overseas), rules.side_overseas_max)
        self._add_batting()
        self._add_keeper_and_substitute()
        self._add_bowling()
        self._add_minimums(rules)

    def solve(self) -> Lineup:
        """The best line-up, with no gaps named."""
        if not self._size:
            return Lineup(())
        if not self.minimise(list(self._costs.items()), _GAP):
            raise RuntimeError("The line-up's programme has no solution.")
        selections = [
            Selection(record.player, slot, tuple(sum(map(self.value, phase)) for phase in overs))
            for record, bats, overs in zip(self._records, self._bats, self._overs, strict=True)
            for slot, variable in enumerate(bats, start=1)
            if self.value(variable)
        ]
        selections.sort(key=lambda selection: selection.bats_at)
        playing = [selection.player for selection in selections]
        keeper, substitute = (
            next((record.player for record, one in zip(self._records, role, strict=True) if self.value(one)), None)
            for role in (self._keeps, self._only_bats)
        )
        captain = next((player for player in self._brief.captain if player in playing), None)
        return Lineup(tuple(selections), keeper, captain, substitute, None if substitute is None else playing[-1])

    def _add_batting(self) -> None:
        slots = max(self._size, ELEVEN)
        self._bats = [[self._costing(BATTING_WEIGHT * c) for c in batting_costs(r)[:slots]] for r in self._records]
        for plays, bats in zip(self._plays, self._bats, strict=True):
            self.exactly([*_total(bats), (plays, -1)], 0)
        for slot in zip(*self._bats, strict=True):
            self.at_most(_total(slot), 1)

    def _add_keeper_and_substitute(self) -> None:
        """One keeps, and in a twelve one only bats. The keeper and the captain are on the field throughout."""
        twelve, self._keeps, self._only_bats = self._size > ELEVEN, [], []
        for record, bats in zip(self._records, self._bats, strict=True):
            # A listed keeper goes before one who has only kept at times, and the surer of his place before another.
            preference = _TIE_BREAK * (record.p_regular + (record.position is Position.KEEPER))
            keeps = self._costing(_KEEPER_COST * (not record.keeps) - preference, record.keeps or self._size >= ELEVEN)
            leads = _CAPTAIN_COST * (record.player in self._brief.captain)
            only_bats = self._costing(_TIE_BREAK * (record.p_regular + record.overs) + leads, twelve)
            if twelve:
                self._costs[bats[-1]] += _TIE_BREAK * record.p_regular + leads
                self.at_most(_total([keeps, only_bats, bats[-1]]), 1)
            self._keeps.append(keeps)
            self._only_bats.append(only_bats)
        self.exactly(_total([*self._keeps, self._costing(_KEEPER_COST, self._size < ELEVEN)]), 1)
        self.exactly(_total(self._only_bats), twelve)

    def _add_bowling(self) -> None:
        """A variable for each over that each player might have in each phase, at its marginal cost."""
        self._overs = []
        for record, plays, *not_bowling in zip(self._records, self._plays, self._keeps, self._only_bats, strict=True):
            phases = []
            for phase in range(len(PHASE_OVERS)):
                costs = BOWLING_WEIGHT * bowling_costs(record, phase)
                self._costs[plays] += costs[0]
                phases.append([self._costing(cost) for cost in np.diff(costs)])
            overs = _total([over for in_phase in phases for over in in_phase])
            self.at_most([*overs, (plays, -BOWLER_OVERS), *((role, BOWLER_OVERS) for role in not_bowling)], 0)
            self._overs.append(phases)
        for phase, overs_in_phase in enumerate(PHASE_OVERS):
            left_open = self._costing(BOWLING_WEIGHT * _OPEN_OVER_COST, overs_in_phase * (self._size < ELEVEN))
            self.exactly(_total([left_open, *(over for own in self._overs for over in own[phase])]), overs_in_phase)

    def _add_minimums(self, rules: Rules) -> None:
        brief, bowls = self._brief, _plays_as(Position.NEW_BALL, Position.DEATH, Position.SPIN)
        self._want(_plays_as(Position.NEW_BALL, Position.DEATH), usual_quicks(rules), _ATTACK_COST)
        self._want(_plays_as(Position.SPIN), 1, _ATTACK_COST)
        self._want(lambda record: record.player in brief.plays, len(brief.plays), 2 * _BRIEF_COST)
        self._want(lambda record: record.player in brief.captain, bool(brief.captain), _BRIEF_COST)
        self._want(lambda record: bool(record.left_handed) and not bowls(record), brief.left_handers, _BRIEF_COST)
        for position, least in brief.side.items():
            self._want(_plays_as(position), least, _BRIEF_COST)

    def _want(self, counts: Callable[[PlayerRecord], bool], least: int, cost: float) -> None:
        """A soft constraint: each one fewer than `least` has this cost."""
        if least:
            self.at_least([*self._count(counts), (self._costing(cost, least), 1)], least)

    def _count(self, counts: Callable[[PlayerRecord], bool]) -> Terms:
        return _total([plays for plays, record in zip(self._plays, self._records, strict=True) if counts(record)])

    def _costing(self, cost: float, most: int = 1) -> object:
        """A new variable from 0 to `most`, with this cost for each unit."""
        variable = self.variable(0, int(most))
        self._costs[variable] = float(cost)
        return variable


def _plays_as(*positions: Position) -> Callable[[PlayerRecord], bool]:
    return lambda record: record.position in positions


def _total(variables: Sequence[object]) -> Terms:
    return [(variable, 1) for variable in variables]
