"""Walk-away prices, and other advice on any lot from any point in an auction, for the plan and the live page alike.

A walk-away price is the price at which buying a player and losing him leave the team the same expected wins. `Adviser`
finds it by three methods, from the fastest to the most exact:

- `quick`: the limit of the `optimizer` strategy (`strategies/optimizer.py`), from shadow prices of money and slots.
- `solved`: `walk_away_price` in `simulator/squad/optimiser.py`, which solves the squad MILP with him and without him.
- `played`: `find_break_even` in `playout.py`, which simulates the rest of the auction with him bought and with him
  lost, on common random numbers.

`TeamContext.legal` then rounds it down to a bid that the rules, the purse and the brief allow.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Literal

import numpy as np

from scenarios.studies.planning.playout import BreakEven, find_break_even
from scenarios.studies.planning.room_forecast import RoomForecast, forecast_room
from scenarios.studies.planning.team_context import TeamContext
from simulator.engine.batches import Effort
from simulator.engine.bidder import Round, View
from simulator.engine.random_keys import run_keys
from simulator.engine.state import read_only
from simulator.league.arrays import Floats, Ints
from simulator.squad.constraints import Infeasible, Situation
from simulator.valuation.similarity import fallbacks
from strategies.catalogue import DEFAULT_FIELD, strategy_from
from strategies.strategy import Briefing, Strategy

if TYPE_CHECKING:
    from simulator.squad.optimiser import Plan

# Enough for the room forecast's chances to within about three points, in a third of a second.
LIVE_EFFORT = Effort(runs=300)
# A fallback shares this much of a target's traits, keeps this much of his value, and is won this often at our price.
_MIN_SIMILARITY, _MIN_VALUE_SHARE, _MIN_P_WIN = 0.4, 0.33, 0.2
_FALLBACKS = 3
# We plan to bid what wins him this often, or this many times his expected price if that is more.
_ENOUGH, _TIMES_EXPECTED = 0.8, 2


@dataclass(frozen=True)
class WalkAway:
    """A walk-away price as a legal bid, or 0 to pass. If it is played out, low to high is its 90% interval."""

    lakh: int
    low_lakh: int
    high_lakh: int
    basis: Literal["quick", "solved", "played out"]


@dataclass(frozen=True)
class Fallback:
    """A player to turn to if a target is lost. `wins_lost` is the cost of the switch, before any money saved."""

    lot: int
    similarity: float
    price_lakh: int
    wins_lost: float


@dataclass(frozen=True)
class Raise:
    """A final raise against a right to match. `p_win` is the chance that the old team then lets him go."""

    lakh: int
    p_win: float


class Adviser:
    """Advice for one team in the state in `briefing`. Results are cached, so make a new one after each sale.

    A `lot` is an index into `auction.lots`, and is priced as if it were called next. `effort` is the room forecast's.
    """

    def __init__(
        self, briefing: Briefing, team: str, field: str | Strategy = DEFAULT_FIELD, effort: Effort = LIVE_EFFORT
    ) -> None:
        self.seat, self.effort = TeamContext(briefing, team, strategy_from(field)), effort
        self._fallbacks: dict[int, list[Fallback]] = {}

    @cached_property
    def room(self) -> RoomForecast:
        return forecast_room(self.seat, self.effort)

    @cached_property
    def limits(self) -> Floats:
        """(lots,) lakh: the optimizer's own limit for each lot, not yet a legal bid."""
        seat, lots = self.seat, np.flatnonzero(self.seat.most)
        start, limits = seat.briefing.start, np.zeros(len(seat.most))
        if len(lots):
            # The bidder is shown the same room once for each lot.
            state = seat.state.repeated(len(lots))._replace(lot=lots.astype(np.int32))
            view = View(
                read_only(start.terms),
                read_only(state),
                np.array([seat.index], np.int32),
                lambda purpose: run_keys(self.effort.seed, purpose, range(len(lots))),
                rounds_left=start.recalls_left + 1,
            )
            bidder = seat.auction_setup.bidder_groups[0].bidder(view)
            if start.in_recall:
                state.stage[:] = len(start.to_come)
                view.round, view.rounds_left = Round.RECALL, start.recalls_left - 1
                bidder.set_opens()
            limits[lots] = np.fmax(bidder.limits(), bidder.match_limits())[:, 0]
        return limits

    @cached_property
    def expected(self) -> Ints:
        """(lots,) the bid that wins him half the time. Only the rivals set it, whatever we would pay."""
        return self.room.cost_at(0.5)

    @cached_property
    def _enough(self) -> Ints:
        return np.maximum(self.room.cost_at(_ENOUGH), _TIMES_EXPECTED * self.expected)

    def bid_to(self, lot: int, walk_away: WalkAway) -> int:
        """How far we plan to go: the walk-away price, or less where that is far past what it should take."""
        if lot in self.seat.brief.lock:
            return walk_away.lakh
        return self.seat.legal(lot, min(walk_away.lakh, self._enough[lot]))

    def needs_scouting(self, lot: int) -> bool:
        """Whether too little is known of him for any of his prices to be trusted."""
        return bool(self.seat.needs_scouting[lot])

    def quick(self, lot: int) -> WalkAway:
        """The walk-away price by the optimizer's own limit."""
        bid = self.seat.legal(lot, self.limits[lot])
        return WalkAway(bid, bid, bid, "quick")

    def solved(self, lot: int, time_limit: float | None = None) -> WalkAway:
        """The walk-away price by two MILP solves of at most `time_limit` seconds each, or else the quick price."""
        from simulator.squad.optimiser import OutOfTime, best_squad, walk_away_price

        seat = self.seat
        if not seat.most[lot]:
            return WalkAway(0, 0, 0, "solved")
        try:
            limit = walk_away_price(seat.strength, self.situation, lot, seat.constraints, time_limit)
            if not limit and seat.constraints:  # raises if the cause is a brief that cannot be met
                best_squad(seat.strength, self.situation, seat.constraints, time_limit)
        except (OutOfTime, Infeasible):
            return self.quick(lot)
        bid = seat.legal(lot, limit)
        return WalkAway(bid, bid, bid, "solved")

    def played(self, lot: int, effort: Effort = LIVE_EFFORT) -> WalkAway:
        """The walk-away price by play-outs. A player whom we cannot buy, or have locked, keeps his quick price."""
        seat = self.seat
        if not seat.most[lot] or lot in seat.brief.lock:
            return self.quick(lot)
        return self.as_bids(lot, find_break_even(seat, lot, self.limits[lot], effort))

    def as_bids(self, lot: int, found: BreakEven) -> WalkAway:
        """A break-even price and its interval, rounded down to legal bids."""
        lakh, low, high = (self.seat.legal(lot, limit) for limit in (found.lakh, found.low_lakh, found.high_lakh))
        return WalkAway(lakh, low, high, "played out")

    @cached_property
    def situation(self) -> Situation:
        """The MILP's input: our squad and purse, with every unsold player on offer at his `expected` price."""
        seat, costs = self.seat, self.expected
        spent = seat.auction.teams[seat.index].purse_lakh - seat.purse_lakh
        prices = np.where(np.isin(np.arange(len(costs)), seat.brief.lock), np.minimum(costs, seat.most), costs)
        return Situation(seat.auction, seat.squad.tolist(), seat.purse_lakh, prices, seat.most > 0, spent)

    @cached_property
    def best(self) -> Plan:
        """The best squad that can still be finished at those prices. Raises `Infeasible` if the brief cannot be met."""
        from simulator.squad.optimiser import best_squad

        return best_squad(self.seat.strength, self.situation, self.seat.constraints)

    def fallbacks(self, lot: int) -> list[Fallback]:
        """Those most like him who come later and whom we could win, least loss first; none if nobody is close.

        One of his own set counts only while he is on the block, since the order within a set is drawn.
        """
        if lot not in self._fallbacks:
            self._fallbacks[lot] = self._find_fallbacks(lot)
        return self._fallbacks[lot]

    def _find_fallbacks(self, lot: int) -> list[Fallback]:
        seat, room, values = self.seat, self.room, self.seat.strength.values
        start, limits = seat.briefing.start, self.limits
        set_order = np.full(len(seat.most), len(start.sets) + 1)  # those passed over come last, in a recall
        set_order[start.to_come] = start.sets
        costs = room.cost_at(_MIN_P_WIN)
        # Once he is lost, the money that was meant for him is free for his replacement.
        reach = np.minimum(np.maximum(limits, limits[lot] * values[: len(set_order)] / max(values[lot], 1)), seat.most)
        among = (set_order >= min(set_order[lot] + 1, len(start.sets) + 1)) & (costs <= reach) & ~seat.needs_scouting
        candidates, alike = fallbacks(
            seat.briefing.board, lot, among & (values[: len(set_order)] >= _MIN_VALUE_SHARE * values[lot])
        )
        close = np.flatnonzero(alike >= _MIN_SIMILARITY)[:_FALLBACKS]
        found = [
            Fallback(other, share, int(self.expected[other]), room.wins_over(lot, other))
            for other, share in zip(candidates[close].tolist(), alike[close].tolist(), strict=True)
        ]
        return sorted(found, key=lambda other: other.wins_lost)

    def should_match(self, lot: int, price: int, walk_away: WalkAway) -> bool:
        """Whether to use our card at this price. A price that is played out has counted the card as spent."""
        return bool(self.seat.cards[lot]) and price <= walk_away.lakh

    def final_raise(self, lot: int, price: int, walk_away: WalkAway) -> Raise:
        """Our one last bid, when we lead at `price` and his old team says that it will match.

        It weighs what we gain if they let him go against what it drains from them if they do not.
        """
        seat, terms = self.seat, self.seat.briefing.start.terms
        theirs = self.room.matched_to[:, lot]
        # A uniform prior of ten points stands in where no run saw them go this far.
        theirs = np.append(theirs[theirs >= price], np.linspace(price, 1.5 * price, 10))
        theirs = np.minimum(theirs, seat.state.ceiling[0, terms.overseas[lot], terms.rtm_team[lot]])
        rungs = seat.auction.rules.ladder.rungs(walk_away.lakh)[:-1]
        bids = np.append(price, rungs[rungs > price]) if seat.auction.rules.right_to_match == "final-raise" else [price]
        let_go = (theirs < np.array(bids)[:, None]).mean(axis=1)
        drained = np.subtract(bids, price) / max(len(seat.auction.teams) - 1, 1)
        best = int(np.argmax(let_go * np.subtract(walk_away.lakh, bids) + (1 - let_go) * drained))
        return Raise(int(bids[best]), float(let_go[best]))
