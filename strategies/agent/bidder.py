"""The franchise agent's settings, its `Bidder`, and the baseline settings that the presets start from."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from simulator.compiled import bound
from simulator.engine.bidder import Bidder, Round, View
from simulator.league.arrays import Flags, Floats
from simulator.league.players import Position
from simulator.valuation.board import Board
from strategies.agent.limits import MOTIVES, THRIFT, AgentArrays, compute_limits, final_raises
from strategies.agent.list_outlook import ListOutlook, outlook_of
from strategies.agent.market_params import market_params_for
from strategies.agent.nominations import draw_priorities, nominate, nominate_first_unsold, priorities_of
from strategies.agent.plans import Plans
from strategies.agent.state import (
    expected_funds,
    missed_lots,
    new_agent_state,
    retarget_after_misses,
    update_after_sale,
)
from strategies.strategy import Briefing

# The going rate is a player's price if sold, times his chance of a sale to this power.
_SALE_CHANCE_POWER = 0.8
_BASELINE_WEIGHTS = {"need": 0.15, "panic": 0.2, "points": 0.3, "wealth": 0.5, "places": 0.1, "inflation": 0.9}
# Added to a team's reach for a wicketkeeper or bowler that it lacks, and for anyone when under the minimum squad.
_URGENCY = {Round.FULL: (0.3, 0.0), Round.ACCELERATED: (1.0, 0.0), Round.RECALL: (2.0, 1.0)}
_LAST_CHANCE = (20.0, 2.0)
# The log mentions a motive that moves the log limit by this much, with one phrase for up and one for down.
_LEAST_EFFECT = 0.05
_WORDS = {
    "need": ("has a hole at {position}", "is well off at {position}"),
    "panic": ("few of his kind are left", ""),
    "points": ("his MVP suits its needs", "his MVP does not suit its needs"),
    "lift": ("good lift with today's buys", "poor lift with today's buys"),
    "target": ("a target, or the fallback for one", ""),
    "wealth": ("richer than its rivals", "poorer than its rivals"),
    "places": ("has places to fill", "has few places"),
    "inflation": ("the room has money to spare", "the room is short of money"),
    "noise": ("rates him above the room", "rates him below the room"),
    "thrift": ("", ""),
}


@dataclass(frozen=True)
class AgentConfig:
    """The settings that tell one kind of franchise agent from another."""

    views: Floats  # (lots, 1 or 256) log lakh: equally likely values that the room may put on each player
    spread: Floats | float  # the standard deviation of a team's noise around that view
    weights: Mapping[str, Floats | float]  # by motive, a number or (lots,)
    # (lots, seats) terms of the log limit, by the log's phrases for when they raise it and when they lower it.
    biases: Mapping[tuple[str, str], Floats] = field(default_factory=dict)
    leanings: Floats | None = None  # see `AgentArrays` for these three
    reach: float = 0.2
    fill: float = 0.5
    thrift: float = 0.25  # the share of the average price to come that a team saves for each open slot
    unspent: float = 0.01  # the money and slots that the room is expected to have left, as shares of those used
    unfilled: float = 0.04
    loyalty: float = 1.0  # multiplies the limit for a right to match
    bluff: float = 0.7  # how far a final raise goes from the price toward the limit
    falls_back: bool = True  # see `update_after_sale`
    chases: bool = False
    plans: tuple[Plans, ...] = ()

    def prepare(self, briefing: Briefing, seats: tuple[int, ...]) -> Callable[[View], Agent]:
        outlook, lots = outlook_of(briefing), len(briefing.board.auction.lots)
        given = {**self.weights, "noise": self.spread}
        weights = np.column_stack([np.broadcast_to(given.get(motive, 0), lots) for motive in MOTIVES])
        bias = sum(self.biases.values(), np.zeros((lots, len(seats))))
        compact = partial(np.array, dtype=np.float32, order="C")
        arrays = AgentArrays(
            views=compact(self.views),
            leanings=compact(np.zeros((lots, 1)) if self.leanings is None else self.leanings),
            bias=compact(bias),
            weights=compact(weights),
            priorities=priorities_of(self.views, np.broadcast_to(self.spread, lots), bias, outlook.log_base),
            expected_funds=expected_funds(briefing, self.unspent, self.unfilled),
            keep_back=compact(self.thrift * outlook.spend_due / (outlook.sales_due.sum(axis=1) + 1)),
            reach=float(self.reach),
            fill=float(self.fill),
        )
        missed = [(seat, lot) for (seat, _), lot in missed_lots(briefing).items() if self.chases and seat in seats]
        return partial(Agent, self, outlook, arrays, missed)


class Agent(Bidder):
    """Bids for one or more teams by an `AgentConfig`. `missed` holds the (seat, lot) of real underbids so far."""

    def __init__(
        self, config: AgentConfig, outlook: ListOutlook, arrays: AgentArrays, missed: list[tuple[int, int]], view: View
    ) -> None:
        super().__init__(view)
        self.config, self.outlook, self.arrays, self.plans = config, outlook, arrays, list(config.plans)
        self.agent_state = new_agent_state(view, outlook)
        self.last_limits, self.answers = np.zeros((2, view.runs, len(view.seats)), np.float32)
        self.urgency = np.zeros(2, np.float32)
        bound(draw_priorities, view.terms, arrays, self.agent_state)()
        retarget_after_misses(view, outlook, self.agent_state, missed)
        self.inputs = view.terms, view.state, outlook, arrays, self.agent_state, self.urgency
        self.compute_limits = bound(compute_limits, *self.inputs, self.last_limits, None)
        flags = False, config.falls_back, config.chases
        self.update_after_sale = bound(update_after_sale, view.terms, view.state, outlook, self.agent_state, *flags)

    def set_opens(self) -> None:
        view = self.view
        self.urgency[:] = _URGENCY[view.round] if view.rounds_left else _LAST_CHANCE
        while self.plans and self.plans[0].stage <= view.state.stage[0]:
            self.plans.pop(0).adopt(view, self.outlook, self.agent_state)

    def limits(self) -> Floats:
        self.compute_limits()
        return self.last_limits

    def nominations(self) -> Flags:
        nominated, outlook = nominate(self.view, self.agent_state), self.outlook
        if self.view.round is Round.RECALL or not self.view.rounds_left:
            for duty, stopgaps in enumerate(outlook.stopgaps):
                owed = self.agent_state.teams["owed"][:, :, duty].max(axis=1)
                nominate_first_unsold(nominated, self.view.state.owner, stopgaps[stopgaps >= 0], owed)
        return nominated

    def match_limits(self) -> Floats:
        return np.multiply(self.last_limits, np.float32(self.config.loyalty), out=self.answers)

    def final_bids(self) -> Floats:
        state = self.view.state
        final_raises(state.offered, state.price, self.last_limits, np.float32(self.config.bluff), self.answers)
        return self.answers

    def hammer_falls(self) -> None:
        self.update_after_sale()

    def motives(self) -> Floats:
        """(seats, motives) unweighted, for the lot of the first run."""
        motives = np.zeros((len(self.view.seats), len(MOTIVES)), np.float32)
        compute_limits(*self.inputs, np.empty_like(self.last_limits[:1]), motives)
        return motives

    def reasons(self) -> list[str]:
        lot, biases, motives = self.view.state.lot[0], self.config.biases, self.motives()
        position = list(Position)[self.outlook.position[lot]].value
        words = [*(_WORDS[motive] for motive in MOTIVES), *biases]
        bias_terms = (np.broadcast_to(bias[lot], len(self.view.seats)) for bias in biases.values())
        effects = np.column_stack([motives * self.arrays.weights[lot], *bias_terms])
        reasons = []
        for effect, limit, thrifty in zip(effects, self.last_limits[0], motives[:, THRIFT], strict=True):
            # A team that stays out is explained by what held it back.
            weight = np.abs(effect) if limit else -effect
            largest = [i for i in np.argsort(-weight) if weight[i] >= _LEAST_EFFECT]
            said = [(words[i][int(effect[i] < 0)], effect[i]) for i in largest]
            phrases = [f"{text.format(position=position)} ({np.expm1(size):+.0%})" for text, size in said if text]
            if thrifty:
                reasons.append("keeps money and places for the rest of its squad")
            else:
                reasons.append(", ".join(phrases[:3] if limit else ["values him under his base price", *phrases[:3]]))
        return [reason or "values him as the room does" for reason in reasons]


def unsold_discount(board: Board) -> Floats:
    """(lots,) what the chance of going unsold adds to the log going rate. It is never above 0."""
    return np.asarray(_SALE_CHANCE_POWER * np.log(np.maximum(board.prices.p_sold, 1e-3)))


def going_rate(board: Board) -> Floats:
    """(lots,) log lakh: the median price if sold, discounted for the chance of going unsold."""
    return np.asarray(np.log(board.prices.at(0.5)) + unsold_discount(board))


def baseline_config(board: Board, worth: Floats) -> AgentConfig:
    """An agent that starts from `worth` (lots,) log lakh, and adjusts for its needs and the money in the room."""
    unspent, unfilled = market_params_for(board.auction).leftovers(board)
    return AgentConfig(worth[:, None], 0.0, _BASELINE_WEIGHTS, reach=0.5, fill=1.0, unspent=unspent, unfilled=unfilled)


def biased_config(board: Board, why: tuple[str, str], bias: Floats) -> AgentConfig:
    """The baseline agent at the going rate, with a `bias` (lots, 1 or seats) that the log explains by `why`."""
    return replace(baseline_config(board, going_rate(board)), biases={why: bias})
