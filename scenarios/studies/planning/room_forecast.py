"""A forecast of the rivals' bidding from one team's seat, made by simulating the auction and recording every limit."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from scenarios.studies.planning.team_context import TeamContext
from simulator.engine.batches import Effort, run_tasks, split_into_batches
from simulator.engine.observers import ObservedRoom, Observer, Process, RoomEvent
from simulator.engine.room import run_auction
from simulator.engine.state import LOT, NOBODY, PRICE, State, matchable
from simulator.league.arrays import Floats, Ints
from simulator.squad.season import fields_a_side, odds, runs_per_win

# Each run keeps a few numbers for each lot, so there are at most this many runs × lots.
_MOST_CELLS = 5_000_000
# A player called in fewer runs than this is priced by the price model, which then has more to go on.
_FEW_RUNS = 10
# How many of our simulated squads `wins_over` averages.
_SQUADS_TRIED = 300


@dataclass(frozen=True)
class Rival:
    """`p_keenest` is the chance that this team has the highest rival limit; `most_lakh` is all that it may pay now."""

    team: str
    p_keenest: float
    most_lakh: int
    has_card: bool


@dataclass(frozen=True, eq=False)
class RoomForecast:
    """What the simulated runs showed. The first four arrays are (runs, lots), and `end` is the final state.

    Amounts are lakh at a player's first call, and NaN in a run that never called him.
    """

    to_beat: Floats  # the rival limit that we must beat to buy him
    keenest: Ints  # the rival with the highest limit, or NOBODY
    matched_to: Floats  # how far his old team would match
    prices: Floats  # NaN if unsold
    end: State
    seat: TeamContext

    @cached_property
    def league_wins(self) -> Floats:
        """(runs, teams)"""
        return self.seat.league_wins(self.end)

    @cached_property
    def fields_a_side(self) -> bool:
        """Whether we usually end with enough players to field a side."""
        return bool(fields_a_side(self.end.size)[self.seat.index])

    @cached_property
    def outlook(self) -> dict[str, float]:
        """Our mean wins, their 10th and 90th percentiles, and our odds. All are NaN if we cannot field a side."""
        ours, chances = self.league_wins[:, self.seat.index], odds(self.league_wins, self.seat.auction.rules)
        figures = {
            "wins": float(ours.mean()),
            "wins_low": float(np.quantile(ours, 0.1)),
            "wins_high": float(np.quantile(ours, 0.9)),
            "p_playoffs": float(chances.playoffs[:, self.seat.index].mean()),
            "p_title": float(chances.title[:, self.seat.index].mean()),
        }
        return figures if self.fields_a_side else dict.fromkeys(figures, np.nan)

    @cached_property
    def p_ours(self) -> Floats:
        """(lots,) the chance that he ends in our squad."""
        return np.asarray((self.end.owner == self.seat.index).mean(axis=0))

    @property
    def squads(self) -> Ints:
        """(runs, width) our final squads."""
        return self.end.squads[:, self.seat.index]

    def wins_over(self, lot: int, other: int = NOBODY) -> float:
        """The wins that he adds to our final squads, over `other` or an empty slot, ignoring his price."""
        squads = self.squads[:_SQUADS_TRIED]
        rest = np.where((squads == lot) | (squads == other), NOBODY, squads)
        his, others = (self.seat.strength.runs(np.column_stack([rest, [one] * len(rest)])) for one in (lot, other))
        return float((his - others).mean() / runs_per_win(self.seat.auction))

    def cost_at(self, level: float) -> Ints:
        """(lots,) the bid that is enough to win him with this chance."""
        base, limits = self.seat.briefing.start.terms.opening, self._quantile(level)
        rungs = self.seat.auction.rules.ladder.rungs(int(limits.max(initial=0)))
        return np.where(limits >= base, rungs[np.searchsorted(rungs, limits, side="right")], base)

    def p_win(self, lot: int, lakh: int) -> float:
        """The chance that he is listed and no rival passes this bid. A tie on the last rung counts as half."""
        if lakh < self.seat.auction.lots[lot].base_price_lakh:
            return 0.0
        limits, forecast = self.to_beat[:, lot], self.seat.briefing.board.prices
        limits, contested = limits[~np.isnan(limits)], 1.0
        if len(limits) < min(_FEW_RUNS, len(self.to_beat)):
            limits, contested = forecast.quantiles[lot], forecast.p_sold[lot]
        beaten = (limits >= lakh).mean() + (limits >= self.seat.auction.rules.ladder.above(lakh)).mean()
        return float(1 - contested * beaten / 2) * self.seat.auction.lots[lot].p_listed

    def rivals(self, lot: int, count: int = 3) -> list[Rival]:
        """The teams most likely to have the highest rival limit for him, likeliest first."""
        seat, terms = self.seat, self.seat.briefing.start.terms
        keenest, called = self.keenest[:, lot], max(int((~np.isnan(self.to_beat[:, lot])).sum()), 1)
        times = np.bincount(keenest[keenest != NOBODY], minlength=len(seat.auction.teams))
        most, holder = seat.state.ceiling[0, terms.overseas[lot]], terms.rtm_team[lot] if seat.matchable[lot] else None
        return [
            Rival(seat.auction.codes[team], float(times[team] / called), int(most[team]), bool(team == holder))
            for team in np.argsort(-times, kind="stable")[:count]
            if times[team]
        ]

    @cached_property
    def _ranked(self) -> tuple[Floats, Ints]:
        """`to_beat` sorted within each lot, and (lots,) how many runs called him."""
        return np.sort(self.to_beat, axis=0), (~np.isnan(self.to_beat)).sum(axis=0)

    def _quantile(self, level: float) -> Ints:
        ranked, seen = self._ranked
        amounts = ranked[np.maximum(np.ceil(level * seen).astype(int) - 1, 0), np.arange(len(seen))]
        modelled = self.seat.briefing.board.prices.at(level)
        return np.rint(np.where(seen >= min(_FEW_RUNS, len(ranked)), amounts, modelled)).astype(np.int64)


def forecast_room(seat: TeamContext, effort: Effort, with_limits: bool = True) -> RoomForecast:
    """Simulate the rest of the auction. A long list gets fewer runs than `effort` asks for, to bound the memory.

    It is quicker without the rivals' limits, which are then all NaN.
    """
    effort = replace(effort, runs=max(min(effort.runs, _MOST_CELLS // max(len(seat.auction.lots), 1)), 1))
    batches = split_into_batches([seat.auction], effort)
    tasks = [(partial(_forecast_batch, seat, runs, effort.seed, with_limits), len(runs)) for _, runs in batches]
    tables, ends = zip(*run_tasks(tasks, effort, processes=False), strict=True)
    to_beat, keenest, matched_to, prices = map(np.concatenate, zip(*tables, strict=True))
    end = State._make(map(np.concatenate, zip(*ends, strict=True)))
    return RoomForecast(to_beat, keenest, matched_to, prices, end, seat)


def _forecast_batch(
    seat: TeamContext, runs: range, seed: int, with_limits: bool
) -> tuple[tuple[Floats, Ints, Floats, Floats], State]:
    limits = _RivalLimits(seat, len(runs))
    outcome = run_auction(seat.auction_setup, runs, seed, *[limits] * with_limits)
    prices = np.full_like(limits.to_beat, np.nan)
    prices[outcome.sale_runs - runs.start, outcome.sales[:, LOT]] = outcome.sales[:, PRICE]
    return (limits.to_beat, limits.keenest, limits.matched_to, prices), outcome.state


class _RivalLimits(Observer):
    """Fills the first three arrays of a `RoomForecast` for one batch, at each lot's first call."""

    def __init__(self, seat: TeamContext, runs: int) -> None:
        self.seat, shape = seat, (runs, len(seat.auction.lots))
        self.to_beat, self.matched_to = np.full((2, *shape), np.nan, np.float32)
        self.keenest = np.full(shape, NOBODY, np.int16)

    def watch(self, room: ObservedRoom) -> Process:
        terms, state, ours = room.terms, room.state, self.seat.index
        all_runs, rule = np.arange(len(state.lot)), self.seat.auction.rules.right_to_match
        while (yield room.timeline.wait_for(RoomEvent.LIMITS_IN)):
            runs = np.flatnonzero((state.lot != NOBODY) & np.isnan(self.to_beat[all_runs, state.lot]))
            lots, rows = state.lot[runs], np.arange(len(runs))
            holders, card_holders = terms.rtm_team[lots], usable_cards(room, runs)
            limits = highest_limits(room, runs, card_holders)
            self.matched_to[runs, lots] = limits[rows, holders]
            limits[:, ours] = 0
            keenest = limits.argmax(axis=1)
            self.keenest[runs, lots] = np.where(limits[rows, keenest] >= terms.opening[lots], keenest, NOBODY)
            if rule == "match":  # with our card it is enough to pay what the winner bid
                limits[rows, keenest] *= card_holders != ours
            self.to_beat[runs, lots] = limits.max(axis=1)


def usable_cards(room: ObservedRoom, runs: Ints) -> Ints:
    """(runs,) the team that could use a right-to-match card on the lot, or NOBODY."""
    lots = room.state.lot[runs]
    holders = room.terms.rtm_team[lots]
    if (holders == NOBODY).all():  # most lots, and every lot of a mini auction
        return holders
    return np.where(matchable(room.terms, room.state, runs, lots), holders, NOBODY)


def highest_limits(room: ObservedRoom, runs: Ints, card_holders: Ints) -> Floats:
    """(runs, teams) lakh that each team would pay for the lot, by bidding or, if it holds a card, by matching."""
    limits = np.zeros((len(runs), room.bids.shape[1]), np.float32)
    for bidder, answer in zip(room.bidders, room.answers, strict=True):
        seats, most = bidder.view.seats, answer[runs]
        if (has_card := card_holders[:, None] == seats).any():
            most = np.where(has_card, np.fmax(most, bidder.match_limits()[runs]), most)
        limits[:, seats] = most
    ceilings = room.state.ceiling[runs, room.terms.overseas[room.state.lot[runs]]]
    return np.minimum(np.fmax(limits, 0), ceilings, dtype=np.float32)
