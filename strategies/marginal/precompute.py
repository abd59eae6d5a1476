"""What one side works out before it bids by `finish`: each player's value to it, and what he should cost."""

from dataclasses import dataclass

import numpy as np

from simulator.league.arrays import Floats
from simulator.squad.brief import Brief
from simulator.squad.constraints import (
    Constraint,
    CountConstraint,
    Situation,
    default_constraints,
    highest_allowed_bid,
    position_limits,
)
from simulator.squad.shapes import POSITIONS
from simulator.squad.strength import SideStrength
from simulator.valuation.board import Board
from simulator.valuation.lift import lift_with
from simulator.valuation.weights import GRADE_RUNS, LIFT_RUNS, grade_points
from strategies.agent.market_params import habits_for
from strategies.agent.state import MONEY, expected_room_means
from strategies.marginal.candidates import awaiting_recall, candidates_of, initial_optimizer_state
from strategies.marginal.quotas import Quotas, quotas_of
from strategies.marginal.state import Candidates, OptimizerState
from strategies.strategy import Briefing, setting

# More than any player is worth, so that the plan is built around one who is locked.
_LOCK_RUNS = 300


@dataclass(frozen=True)
class OptimizerSettings:
    """`rivalry` is what it expects to pay for those to come, against their forecast.

    The last three guard against the winner's curse. A player's value is his impact times his chance of being picked
    to the power of `caution`, plus `deference` runs for each doubling of his forecast price, less `curse` runs for
    each halving of that price at which the room lets him go.
    """

    grade: bool = True
    lift: bool = True
    fallbacks: bool = True
    learning: bool = True
    cards: bool = True
    rivalry: float = setting(1.5, 0.6, 2.5)
    caution: float = setting(1.0, 0.0, 1.5)
    deference: float = setting(3.0, 0.0, 10.0)
    curse: float = setting(4.0, 0.0, 15.0)


@dataclass(frozen=True)
class OptimizerInputs:
    briefing: Briefing
    strength: SideStrength
    values: Floats  # (players,) runs a season
    caps: Floats  # (lots,) lakh that the owner allows
    candidates: Candidates
    recall_price: Floats  # (lots,) lakh that it expects to pay for one who has been passed over
    constraints: list[Constraint]  # the brief's
    orders: Quotas  # its counts, with a keeper, five who bowl, and no position hoarded; one run
    book: OptimizerState  # one run


def precompute(briefing: Briefing, seat: int, judgement: OptimizerSettings) -> OptimizerInputs:
    board, start = briefing.board, briefing.start
    auction, base, code = board.auction, start.terms.opening, board.auction.codes[seat]
    brief, lots = briefing.briefs.get(code, Brief()), np.arange(len(base))
    squad = start.state.squads[0, seat, : start.state.size[0, seat]].tolist()
    strength = SideStrength.of(board, brief, briefing.horizon)
    constraints = brief.constraints(auction, code, strength)

    sold, typical = board.prices.p_sold, board.prices.typical
    forecast = sold * typical + (1 - sold) * base
    # With a card it need only match the winner's bid, not beat his limit.
    carded = judgement.cards & (start.terms.rtm_team == seat) & (start.state.cards[0, seat] > 0)
    rivalry = np.where(carded, min(judgement.rivalry, 1), judgement.rivalry)
    price = np.maximum(forecast + (rivalry - 1) * sold * typical, base)
    recall_price = base * max(judgement.rivalry, 1.0)
    price = np.where(awaiting_recall(start), recall_price, price)
    caps = np.array(
        [highest_allowed_bid(lot, constraints, int(start.state.purse[0, seat])) for lot in lots.tolist()], float
    )
    caps[np.isin(lots, brief.exclude)] = 0

    fees = np.append(forecast, [held.fee_lakh for held in auction.held]) / max(start.terms.lowest_base, 1)
    values = _values(board, strength, squad, judgement) + judgement.deference * np.log2(np.maximum(fees, 1))
    own = np.where(caps >= base, values[lots] + _LOCK_RUNS * np.isin(lots, brief.lock), 0)
    market_params = habits_for(auction)
    par = expected_room_means(briefing, *market_params.leftovers(board))[:, MONEY].copy()
    hoped_for = np.where((caps >= price) & ~start.finally_unsold, own, 0)
    candidates = candidates_of(start, seat, strength, hoped_for, price, par)._replace(
        own_value=own,
        forecast=forecast,
        elasticity=float(judgement.learning * market_params.inflation),
        curse=float(judgement.curse),
        own_class=judgement.fallbacks,
    )

    situation = Situation(auction, squad, 0, base, caps > 0)
    duties = default_constraints(situation)[2:]
    # Balance is our taste, and gives way in a position for which the brief names a number or a player to buy.
    insisted = {*brief.squad, *(POSITIONS[strength.positions[lot]] for lot in brief.lock if lot < len(base))}
    balance = zip(POSITIONS, position_limits(strength, situation), strict=True)
    sense = [count for position, count in balance if position not in insisted]
    orders = quotas_of(
        start, seat, [*duties, *sense, *(row for row in constraints if isinstance(row, CountConstraint))]
    )
    book = initial_optimizer_state(start, candidates, strength, values)
    return OptimizerInputs(briefing, strength, values, caps, candidates, recall_price, constraints, orders, book)


def _values(board: Board, strength: SideStrength, squad: list[int], judgement: OptimizerSettings) -> Floats:
    picked = board.column("p_picked") if "p_picked" in board.players else 1.0
    grade, lift = grade_points(board), lift_with(board.pairs, squad, len(board.players))
    extras = judgement.grade * GRADE_RUNS * grade + judgement.lift * LIFT_RUNS * lift
    return np.asarray(strength.values * picked**judgement.caution + extras)
