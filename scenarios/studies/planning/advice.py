"""Advice on any lot from any point in an auction, for the plan, its bid sheet, the live page and practice alike."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from scenarios.studies.planning.room_forecast import RoomForecast, forecast_room
from scenarios.studies.planning.team_context import TeamContext
from scenarios.studies.planning.walk_away import QuickPrices, WalkAway, optimizer_limits, quick_prices, settled_price
from simulator.engine.batches import Effort
from simulator.league.arrays import Floats, Ints
from simulator.squad.constraints import Situation
from simulator.squad.season import runs_per_win
from simulator.valuation.similarity import fallbacks
from strategies.catalogue import ADVICE_FIELD, strategy_from
from strategies.strategy import Briefing, Strategy

if TYPE_CHECKING:
    from simulator.squad.optimiser import Plan

__all__ = ["LIVE_EFFORT", "Adviser", "Fallback", "Raise", "WalkAway"]

# Enough for chances to within about three points. The plan has the same default, and so gives the same prices.
LIVE_EFFORT = Effort(runs=300)
# A fallback shares this much of a target's traits, keeps this much of his value, and is won this often at our price.
_MIN_SIMILARITY, _MIN_VALUE_SHARE, _MIN_P_WIN = 0.4, 0.5, 0.2
_FALLBACKS = 3


@dataclass(frozen=True)
class Fallback:
    """A player to turn to if a target is lost, with his forecast price and his walk-away price from then on.

    `wins_lost` is the cost of the switch, before any money saved.
    """

    lot: int
    similarity: float
    price_lakh: int
    walk_away_lakh: int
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
        self, briefing: Briefing, team: str, field: str | Strategy = ADVICE_FIELD, effort: Effort = LIVE_EFFORT
    ) -> None:
        self.seat, self.effort = TeamContext(briefing, team, strategy_from(field)), effort
        self._fallbacks: dict[int, list[Fallback]] = {}

    @cached_property
    def room(self) -> RoomForecast:
        return forecast_room(self.seat, self.effort)

    @cached_property
    def _quick(self) -> QuickPrices:
        return quick_prices(self.seat, np.flatnonzero(self.seat.most))

    @property
    def limits(self) -> Floats:
        """(lots,) lakh: the optimizer's own limit for each lot, not yet a legal bid."""
        return self._quick.lakh

    @property
    def expected(self) -> Ints:
        """(lots,) his forecast price, which is the same in every command."""
        return self.seat.briefing.board.prices.forecast_lakh

    @cached_property
    def to_win(self) -> Ints:
        """(lots,) the bid that wins him half the time. It must pass the keenest rival, whatever we would pay."""
        return self.room.cost_at(0.5)

    def needs_scouting(self, lot: int) -> bool:
        """Whether too little is known of him for any of his prices to be trusted."""
        return bool(self.seat.needs_scouting[lot])

    def quick(self, lot: int) -> WalkAway:
        """The first estimate of the walk-away price, which is the optimizer's own limit."""
        return self._quick.walk_away(self.seat, lot)

    def played(self, lot: int, effort: Effort = LIVE_EFFORT) -> WalkAway:
        """The settled walk-away price: see `settled_price`."""
        return settled_price(self.seat, lot, effort)

    @cached_property
    def situation(self) -> Situation:
        """The MILP's input: our squad and purse, with every unsold player on offer at the bid needed to win him."""
        seat, costs = self.seat, self.to_win
        spent = seat.auction.teams[seat.index].purse_lakh - seat.purse_lakh
        prices = np.where(np.isin(np.arange(len(costs)), seat.brief.lock), np.minimum(costs, seat.most), costs)
        rate = runs_per_win(seat.auction) / seat.lakh_per_win
        return Situation(seat.auction, seat.squad.tolist(), seat.purse_lakh, prices, seat.most > 0, spent, rate)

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
        start = seat.briefing.start
        set_order = np.full(len(seat.most), len(start.sets) + 1)  # those passed over come last, in a recall
        set_order[start.to_come] = start.sets
        among = (set_order >= min(set_order[lot] + 1, len(start.sets) + 1)) & (seat.most > 0) & ~seat.needs_scouting
        among &= values[: len(among)] >= _MIN_VALUE_SHARE * values[lot]
        candidates, alike = fallbacks(seat.briefing.board, lot, among)
        close = dict(zip(candidates[alike >= _MIN_SIMILARITY].tolist(), alike.tolist(), strict=False))
        if not close:
            return []
        # Losing the target cannot make another in his position worth less.
        limits = np.maximum(optimizer_limits(seat, np.array([*close]), lost=lot)[0], self.limits)
        bids, costs = {other: seat.legal(other, float(limits[other])) for other in close}, room.cost_at(_MIN_P_WIN)
        found = [
            Fallback(other, close[other], int(self.expected[other]), bids[other], room.wins_over(lot, other))
            for other in [other for other in close if bids[other] >= costs[other]][:_FALLBACKS]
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
