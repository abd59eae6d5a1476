"""The franchise agent: one bidder, which each strategy gives a character of its own."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from simulator.compiled import bound
from simulator.engine.bidder import Bidder, Round, View
from simulator.league.arrays import Flags, Floats
from simulator.league.players import Position
from strategies.agent.fallbacks import missed_lots, retarget_after_misses
from strategies.agent.limits import MOTIVES, THRIFT, AgentArrays, compute_limits
from strategies.agent.list_outlook import ListOutlook, outlook_of
from strategies.agent.nominations import mark_players, marks_of, nominate, nominate_first_unsold
from strategies.agent.plans import Plans
from strategies.agent.state import OWED, expected_room_means, new_agent_state, update_after_sale
from strategies.marginal.bids import final_raises
from strategies.strategy import Briefing

# How much further a side reaches for a keeper or bowler that it lacks, and for anyone when short of the minimum.
_URGENCY = {Round.FULL: (0.3, 0.0), Round.ACCELERATED: (1.0, 0.0), Round.RECALL: (2.0, 1.0)}
_LAST_CHANCE = (20.0, 2.0)
# What the log says of a motive that raises a limit, and of one that lowers it, by this much or more.
_TELLING = 0.05
_WORDS = {
    "need": ("has a hole at {position}", "is well off at {position}"),
    "panic": ("few of his kind are left", ""),
    "points": ("his MVP suits its needs", "his MVP does not suit its needs"),
    "lift": ("good lift with today's buys", "poor lift with today's buys"),
    "target": ("a target, or the fallback for one", ""),
    "wealth": ("richer than its rivals", "poorer than its rivals"),
    "places": ("has places to fill", "has few places"),
    "inflation": ("the room has money to spare", "the room is short of money"),
    "whim": ("rates him above the room", "rates him below the room"),
    "thrift": ("", ""),
}


@dataclass(frozen=True)
class AgentConfig:
    """`biases` maps a pair of phrases for the log, for and against, to (lots, seats) terms of the log limit.

    `weights` maps a motive to a number or to (lots,). `thrift` is the share of the average price still to come that a
    side saves for each open place. `unspent` and `unfilled` are the money and places that the room is expected to
    end with, against those it will use. `loyalty` multiplies a limit for a right to match, and `bluff` is the share
    of the way from the price to its limit that a side goes with a final raise. See `AgentArrays` for the rest.
    """

    views: Floats
    spread: Floats | float
    weights: Mapping[str, Floats | float]
    biases: Mapping[tuple[str, str], Floats] = field(default_factory=dict)
    reach: float = 0.2
    fill: float = 0.5
    thrift: float = 0.25
    unspent: float = 0.01
    unfilled: float = 0.04
    loyalty: float = 1.0
    bluff: float = 0.7
    falls_back: bool = True
    chases: bool = False
    plans: tuple[Plans, ...] = ()

    def prepare(self, briefing: Briefing, seats: tuple[int, ...]) -> Callable[[View], Agent]:
        outlook, lots = outlook_of(briefing), len(briefing.board.auction.lots)
        given = {**self.weights, "whim": self.spread}
        weights = np.column_stack([np.broadcast_to(given.get(motive, 0), lots) for motive in MOTIVES])
        spread = np.broadcast_to(self.spread, lots)
        bias = sum(self.biases.values(), np.zeros((lots, len(seats))))
        arrays = {
            "views": self.views,
            "bias": bias,
            "weights": weights,
            "par": expected_room_means(briefing, self.unspent, self.unfilled),
            "keep_back": self.thrift * outlook.spend_due / (outlook.sales_due.sum(axis=1) + 1),
        }
        compact = {name: np.array(array, np.float32, order="C") for name, array in arrays.items()}
        marks = marks_of(self.views, spread, bias, outlook.log_base)
        agent_arrays = AgentArrays(**compact, marks=marks, reach=float(self.reach), fill=float(self.fill))
        missed = [(team, lot) for (team, _), lot in missed_lots(briefing).items() if self.chases and team in seats]
        return partial(Agent, self, outlook, agent_arrays, missed)


class Agent(Bidder):
    def __init__(
        self,
        agent_config: AgentConfig,
        outlook: ListOutlook,
        agent_arrays: AgentArrays,
        missed: list[tuple[int, int]],
        view: View,
    ) -> None:
        super().__init__(view)
        self.agent_config, self.outlook, self.agent_arrays = agent_config, outlook, agent_arrays
        self.agent_state = new_agent_state(view, outlook)
        self.last_limits, self.answers = np.zeros((2, view.runs, len(view.seats)), np.float32)
        self.facts = view.terms, view.state, outlook, agent_arrays, self.agent_state
        self.urgency = np.zeros(2, np.float32)
        mark_players(view.terms, agent_arrays, self.agent_state)
        retarget_after_misses(view, outlook, self.agent_state, missed)
        self.plans = list(agent_config.plans)
        self.compute_limits = bound(compute_limits, *self.facts, self.urgency, self.last_limits, None)
        market_params = agent_config.falls_back, agent_config.chases
        self.update_after_sale = bound(
            update_after_sale, view.terms, view.state, outlook, self.agent_state, False, *market_params
        )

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
                owed = self.agent_state.sides[:, :, OWED + duty].max(axis=1)
                nominate_first_unsold(nominated, self.view.state.owner, stopgaps[stopgaps >= 0], owed)
        return nominated

    def match_limits(self) -> Floats:
        return np.multiply(self.last_limits, np.float32(self.agent_config.loyalty), out=self.answers)

    def final_bids(self) -> Floats:
        return final_raises(self.view.state, self.last_limits, self.agent_config.bluff, self.answers)

    def hammer_falls(self) -> None:
        self.update_after_sale()

    def motives(self) -> Floats:
        """(seats, motives) unweighted, for the lot of the first run."""
        motives = np.zeros((len(self.view.seats), len(MOTIVES)), np.float32)
        compute_limits(*self.facts, self.urgency, np.empty_like(self.last_limits[:1]), motives)
        return motives

    def reasons(self) -> list[str]:
        lot, biases, motives = self.view.state.lot[0], self.agent_config.biases, self.motives()
        position = list(Position)[self.outlook.position[lot]].value
        words = [*(_WORDS[motive] for motive in MOTIVES), *biases]
        leans = (np.broadcast_to(bias[lot], len(self.view.seats)) for bias in biases.values())
        effects = np.column_stack([motives * self.agent_arrays.weights[lot], *leans])
        reasons = []
        for effect, limit, thrifty in zip(effects, self.last_limits[0], motives[:, THRIFT], strict=True):
            # A side that stays out is explained by what held it back.
            telling = np.abs(effect) if limit else -effect
            said = [(words[i][int(effect[i] < 0)], effect[i]) for i in np.argsort(-telling) if telling[i] >= _TELLING]
            phrases = [f"{text.format(position=position)} ({np.expm1(size):+.0%})" for text, size in said if text]
            if thrifty:
                reasons.append("keeps money and places for the rest of its squad")
            else:
                reasons.append(", ".join(phrases[:3] if limit else ["values him under his base price", *phrases[:3]]))
        return [reason or "values him as the room does" for reason in reasons]
