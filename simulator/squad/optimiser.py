"""The best squad that a purse buys, the cheapest of a given strength, and what one player is worth paying.

Every squad keeps to `default_constraints`, relaxed where the pool or the purse cannot meet them, and to `constraints`,
which are never relaxed: if they cannot be met, `Infeasible` names them. The same question always gets the same answer.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from simulator.squad.constraints import (
    Constraint,
    CountConstraint,
    Infeasible,
    Situation,
    default_constraints,
    exclude,
    highest_allowed_bids,
    lock,
    position_limits,
)
from simulator.squad.feasibility import conflicting_constraints, relaxed_default_constraints
from simulator.squad.milp import Buys, SquadMilp
from simulator.squad.strength import SideStrength

# An alternative squad does without this many of the first-choice buys of each before it.
_CHANGES = 3


@dataclass(frozen=True)
class Margins:
    """Shadow prices: the runs from one more lakh, slot or overseas slot. The minimum squad can make one negative."""

    lakh: float
    place: float
    overseas_place: float


@dataclass(frozen=True)
class Plan:
    """A chosen squad. `buys` and `squad` (held, then bought) are indices in `auction.players`.

    `runs` is its strength, and `eased` names the default constraints that it does not meet.
    """

    buys: tuple[int, ...]
    squad: tuple[int, ...]
    runs: float
    cost_lakh: int
    spend_shortfall_lakh: int
    eased: tuple[str, ...]
    margins: Margins = Margins(0, 0, 0)


def best_squad(strength: SideStrength, situation: Situation, constraints: Sequence[Constraint] = ()) -> Plan:
    """The strongest squad that the purse buys."""
    defaults = relaxed_default_constraints(strength, situation)
    programme = SquadMilp(strength, situation, [*defaults, *constraints])
    found = programme.strongest()
    if found is None:
        raise conflicting_constraints(strength, situation, [*defaults, *constraints])
    return replace(_plan(strength, situation, found), margins=Margins(*programme.margins(defaults[:2])))


def balanced_squad(
    strength: SideStrength, situation: Situation, constraints: Sequence[Constraint]
) -> tuple[Plan, Sequence[Constraint]]:
    """The best squad within `position_limits`, or without them if they conflict, and the constraints applied."""
    balanced = [*constraints, *position_limits(strength, situation)]
    try:
        return best_squad(strength, situation, balanced), balanced
    except Infeasible:
        return best_squad(strength, situation, constraints), constraints


def cheapest_squad(
    strength: SideStrength, situation: Situation, runs: float, constraints: Sequence[Constraint] = ()
) -> Plan | None:
    """The cheapest squad with a strength of at least `runs`, or None if the purse cannot buy one."""
    rows = [*relaxed_default_constraints(strength, situation), *constraints]
    found = SquadMilp(strength, situation, rows).cheapest(runs)
    return None if found is None else _plan(strength, situation, found)


def next_best_squads(
    strength: SideStrength, situation: Situation, best: Plan, count: int, constraints: Sequence[Constraint] = ()
) -> list[Plan]:
    """Up to `count` more, each doing without `_CHANGES` of the first-choice buys of every plan before it.

    Swapping one reserve for another would not be a real alternative. If fewer such buys can change, all must.
    """
    plans, rows = [best], [*relaxed_default_constraints(strength, situation), *constraints]
    locked = {
        row.players[0]
        for row in rows
        if isinstance(row, CountConstraint) and row.players and len(row.players) <= row.least
    }
    for _ in range(count):
        free = set(plans[-1].buys) - locked
        main = sorted(free.intersection(strength.side(plans[-1].squad).players) or free)
        rows.append(CountConstraint("another squad", tuple(main), most=max(len(main) - _CHANGES, 0)))
        found = SquadMilp(strength, situation, rows).strongest() if main else None
        if found is None:
            break
        plans.append(_plan(strength, situation, found))
    return plans[1:]


def walk_away_price(
    strength: SideStrength, situation: Situation, lot: int, constraints: Sequence[Constraint] = ()
) -> int:
    """Lakh at which the best squad with him is just as good as the best without; 0 if he is not worth a slot.

    It is within the purse and the owner's caps, but is not rounded to a legal bid and may be under his base price.
    If he cannot be done without, it is all that can be spared.
    """
    auction, base_price = situation.auction, situation.auction.lots[lot].base_price_lakh
    rows = [*relaxed_default_constraints(strength, situation.priced(lot, base_price)), *constraints]
    without = SquadMilp(strength, situation, [*rows, exclude(auction, lot)]).strongest()
    free, locked, rate = situation.priced(lot, 0), [*rows, lock(auction, lot)], situation.runs_a_lakh

    def worth(plan: Plan) -> float:
        return plan.runs + rate * (situation.purse_lakh - plan.cost_lakh)

    # Either he takes all the money that the rest of the squad does not need, or some is still left over.
    to_match = None if without is None else worth(_plan(strength, situation, without))
    rest = SquadMilp(strength, free, locked).cheapest(to_match)
    lakh = 0 if rest is None else situation.purse_lakh - _plan(strength, free, rest).cost_lakh
    if rate and to_match is not None and (rest := SquadMilp(strength, free, locked).strongest()) is not None:
        plan = _plan(strength, free, rest)
        lakh = max(lakh, min(int((worth(plan) - to_match) / rate), situation.purse_lakh - plan.cost_lakh))
    return int(highest_allowed_bids(np.array([lot]), constraints, lakh)[0])


def _plan(strength: SideStrength, situation: Situation, buys: Buys) -> Plan:
    squad, rules = (*situation.held, *buys), situation.auction.rules
    cost = int(situation.lakh[list(buys)].sum())
    may_keep = (1 - rules.min_spend_share) * (rules.purse_limit_lakh or situation.purse_lakh + situation.spent_lakh)
    return Plan(
        buys=buys,
        squad=squad,
        runs=float(strength.runs(np.array([squad], dtype=np.int64))[0]),
        cost_lakh=cost,
        spend_shortfall_lakh=max(round(situation.purse_lakh - cost - may_keep), 0),
        eased=tuple(count.name for count in default_constraints(situation) if not count.holds(squad)),
    )
