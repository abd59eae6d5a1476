"""What the optimizer computes for one team before it bids: values, expected prices and opening shadow prices."""

from dataclasses import dataclass

import numpy as np

from simulator.compiled import Records, bound
from simulator.engine.setup import StartingState
from simulator.engine.state import read_only
from simulator.league.arrays import Floats
from simulator.squad.brief import Brief
from simulator.squad.constraints import (
    Constraint,
    CountConstraint,
    Situation,
    default_constraints,
    highest_allowed_bids,
    position_limits,
)
from simulator.squad.picking import DEPTH
from simulator.squad.season import runs_per_win
from simulator.squad.shapes import POSITIONS
from simulator.squad.strength import SideStrength
from simulator.valuation.board import Board
from simulator.valuation.lift import lift_with
from simulator.valuation.weights import GRADE_RUNS, LIFT_RUNS, grade_points
from strategies.agent.market_params import market_params_for
from strategies.agent.state import expected_funds
from strategies.marginal.best_plan import LAYER, LAYERS, OPTIMIZER_STATE
from strategies.marginal.candidates import (
    AVERAGE_RATE_INDEX,
    Candidates,
    awaiting_recall,
    best_of_each_class,
    candidates_of,
)
from strategies.marginal.lock_reserves import LockReserves
from strategies.marginal.quotas import Quotas, quotas_of
from strategies.marginal.shadow_prices import price_lots
from strategies.strategy import Briefing, setting

# More than any player is worth, so that the plan is built around one who is locked.
_LOCK_BONUS = 300
# The opening shadow prices are the mean over this many plans, after as many again to let them converge.
_BURN_IN = 20


@dataclass(frozen=True)
class OptimizerSettings:
    """How the optimizer values players. `rivalry` is what it expects to pay for those to come, over their forecast."""

    grade: bool = True
    lift: bool = True
    fallbacks: bool = True
    learning: bool = True
    cards: bool = True
    rivalry: float = setting(1.3, 0.6, 2.5)


@dataclass(frozen=True)
class OptimizerInputs:
    """What all runs of one team's optimizer share, and the state that each starts from."""

    briefing: Briefing
    strength: SideStrength
    values: Floats  # (players,) runs a season
    caps: Floats  # (lots,) lakh that the owner allows
    candidates: Candidates
    recall_price: Floats  # (lots,) lakh that it expects to pay for one who has gone unsold
    constraints: list[Constraint]  # the brief's
    quotas: Quotas  # the brief's counts, a wicketkeeper, five who bowl and the position limits; one run
    lock_reserves: LockReserves
    optimizer_state: Records  # (1,) of OPTIMIZER_STATE


def precompute(briefing: Briefing, seat: int, settings: OptimizerSettings) -> OptimizerInputs:
    board, start = briefing.board, briefing.start
    auction, base, code = board.auction, start.terms.opening, board.auction.codes[seat]
    brief, lots = briefing.briefs.get(code, Brief()), np.arange(len(base))
    squad = start.state.squads[0, seat, : start.state.size[0, seat]].tolist()
    strength = SideStrength.of(board, brief, briefing.horizon)
    constraints = brief.constraints(auction, code, strength)

    sold, if_sold = board.prices.p_sold, board.prices.mean
    forecast = sold * if_sold + (1 - sold) * base
    # With a card it need only match the winner's bid, not beat his limit.
    can_match = settings.cards & (start.terms.rtm_team == seat) & (start.state.cards[0, seat] > 0)
    rivalry = np.where(can_match, min(settings.rivalry, 1), settings.rivalry)
    price = np.maximum(forecast + (rivalry - 1) * sold * if_sold, base)
    recall_price = base * max(settings.rivalry, 1.0)
    price = np.where(awaiting_recall(start), recall_price, price)
    caps = highest_allowed_bids(lots, constraints, start.state.purse[0, seat]).astype(float)
    caps[np.isin(lots, brief.exclude)] = 0

    values = _values(board, strength, squad, settings)
    own = np.where(caps >= base, values[lots] + _LOCK_BONUS * np.isin(lots, brief.lock), 0)
    market_params = market_params_for(auction)
    log_money = expected_funds(briefing, *market_params.leftovers(board))["log_money"].copy()
    # To win him it must outbid a rival, unless nobody is likely to bid.
    lost = strength.curse.at(lots, np.where(sold >= 0.5, np.maximum(price, base + 1), base))
    attainable = np.where((caps >= price) & ~start.finally_unsold, own - lost, 0)
    least_rate = runs_per_win(auction) / brief.lakh_per_win(auction)
    candidates = candidates_of(start, seat, strength, attainable, price, log_money, least_rate)._replace(
        own_value=own,
        elasticity=float(settings.learning * market_params.inflation),
        use_fallbacks=settings.fallbacks,
    )

    situation = Situation(auction, squad, 0, base, caps > 0)
    duties = default_constraints(situation)[2:]
    # A position's default limit is dropped if the brief names a number for it, or a player to buy in it.
    insisted = {*brief.squad, *(POSITIONS[strength.positions[lot]] for lot in brief.lock if lot < len(base))}
    balance = zip(POSITIONS, position_limits(strength, situation), strict=True)
    limits = [count for position, count in balance if position not in insisted]
    quotas = quotas_of(
        start, seat, [*duties, *limits, *(row for row in constraints if isinstance(row, CountConstraint))]
    )
    own_state = _initial_state(start, candidates, strength, values)
    limits_on_bids = constraints, quotas, LockReserves.of(board, brief, caps)
    return OptimizerInputs(briefing, strength, values, caps, candidates, recall_price, *limits_on_bids, own_state)


def _initial_state(start: StartingState, candidates: Candidates, strength: SideStrength, values: Floats) -> Records:
    """The OPTIMIZER_STATE of one run, with converged shadow prices. `values` are (players,)."""
    terms, state, seat = start.terms, start.state, candidates.seat
    squad, paid = (slots[0, seat, : state.size[0, seat]] for slots in (state.squads, state.paid))
    values = values.copy()
    values[squad] -= strength.curse.at(squad, paid)
    players, ranks = best_of_each_class(squad, values, strength.classes, DEPTH)
    own = np.zeros(1, OPTIMIZER_STATE)
    own["held"][0, strength.classes[players], ranks] = np.maximum(values[players], 0)
    own["next_prices"], own["price_level"] = (AVERAGE_RATE_INDEX, 0, 0), 1
    # Pricing any affordable lot adjusts the shadow prices. The last on the list matters least to the plan.
    lot = np.flatnonzero(terms.opening <= state.ceiling[0, terms.overseas, seat])[-1:].astype(np.int32)
    if len(lot):
        room, plans = (read_only(terms), read_only(state._replace(lot=lot))), np.zeros((2, LAYERS), LAYER)
        no_quotas, prices = quotas_of(start, seat, []), []
        plan = bound(price_lots, *room, candidates, strength.tables, own, plans[:1], plans[1], no_quotas, np.zeros(1))
        for _ in range(2 * _BURN_IN):
            plan()
            own["has_plan"] = False
            prices.append(own["next_prices"].item())
        rate_index, *slots = np.mean(prices[_BURN_IN:], axis=0)
        own["next_prices"] = round(rate_index), *slots
    own["prices"] = own["next_prices"]
    return own


def _values(board: Board, strength: SideStrength, squad: list[int], settings: OptimizerSettings) -> Floats:
    """(players,) impact, plus the terms for grade and lift."""
    grade, lift = grade_points(board) if GRADE_RUNS else 0, lift_with(board.pairs, squad, len(board.players))
    extras = settings.grade * GRADE_RUNS * grade + settings.lift * LIFT_RUNS * lift
    return np.asarray(strength.values + extras)
