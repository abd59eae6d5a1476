"""The room's forecast from one team's seat: the auction played out while an observer notes every limit."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from scenarios.studies.planning.team_context import TeamContext
from simulator.engine.batches import Effort, run_tasks, split_into_batches
from simulator.engine.bidder import BidderGroup, View
from simulator.engine.room import run_auction
from simulator.engine.state import LOT, NOBODY, PRICE, State, matchable
from simulator.league.arrays import Floats, Ints
from simulator.squad.season import fields_a_side, odds, runs_per_win
from strategies.strategy import MakeBidder
from strategies.wrappers import BidderWrapper

# Each run keeps a few numbers for each lot, so there are at most this many runs × lots.
_MOST_CELLS = 5_000_000
# A player called in fewer runs than this is priced by the price model, which then has more to go on.
_FEW_RUNS = 10
_SQUADS_TRIED = 300
_SMALL_CHANGE = 0.1


@dataclass(frozen=True)
class Rival:
    """`p_keenest` is the chance that this is the side to beat; `most_lakh` is all that it may pay now."""

    team: str
    p_keenest: float
    most_lakh: int
    has_card: bool


@dataclass(frozen=True, eq=False)
class RoomForecast:
    """The first four are (runs, lots). Amounts are lakh at his first call, and NaN in a run that never called him."""

    to_beat: Floats  # the highest rival limit that stands between us and him
    keenest: Ints  # whose it is, or NOBODY
    matched_to: Floats  # how far his old team would match
    prices: Floats  # NaN if unsold
    end: State
    seat: TeamContext

    @cached_property
    def league_wins(self) -> Floats:
        """(runs, teams)"""
        return self.seat.league_wins(self.end.squads)

    @cached_property
    def fields_a_side(self) -> bool:
        """Whether we usually end with enough players for one."""
        return bool(fields_a_side(self.end.size)[self.seat.index])

    @cached_property
    def outlook(self) -> dict[str, float]:
        """Our wins, the range of eight runs in ten, and our odds. All are NaN if we cannot field a side."""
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

    @cached_property
    def slack_lakh(self) -> int:
        """What we usually have left, if that is more than small change."""
        left = int(self.end.purse[:, self.seat.index].mean())
        return left if left > _SMALL_CHANGE * self.seat.purse_lakh else 0

    @property
    def squads(self) -> Ints:
        """(runs, width) ours, as it ends."""
        return self.end.squads[:, self.seat.index]

    def wins_over(self, lot: int, other: int = NOBODY) -> float:
        """What he adds to the squads that we end with, over `other` or an empty place, before any price."""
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
        """The chance that no rival goes past this bid. A tie on the last rung counts as half."""
        if lakh < self.seat.auction.lots[lot].base_price_lakh:
            return 0.0
        limits, forecast = self.to_beat[:, lot], self.seat.briefing.board.prices
        limits, contested = limits[~np.isnan(limits)], 1.0
        if len(limits) < min(_FEW_RUNS, len(self.to_beat)):
            limits, contested = forecast.quantiles[lot], forecast.p_sold[lot]
        beaten = (limits >= lakh).mean() + (limits >= self.seat.auction.rules.ladder.above(lakh)).mean()
        return float(1 - contested * beaten / 2)

    def rivals(self, lot: int, count: int = 3) -> list[Rival]:
        """The likeliest first."""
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
        """Each lot's limits to beat in order, and how many runs gave one."""
        return np.sort(self.to_beat, axis=0), (~np.isnan(self.to_beat)).sum(axis=0)

    def _quantile(self, level: float) -> Ints:
        ranked, seen = self._ranked
        amounts = ranked[np.maximum(np.ceil(level * seen).astype(int) - 1, 0), np.arange(len(seen))]
        modelled = self.seat.briefing.board.prices.at(level)
        return np.rint(np.where(seen >= min(_FEW_RUNS, len(ranked)), amounts, modelled)).astype(np.int64)


def forecast_room(seat: TeamContext, effort: Effort) -> RoomForecast:
    effort = replace(effort, runs=max(min(effort.runs, _MOST_CELLS // max(len(seat.auction.lots), 1)), 1))
    tasks = [
        (partial(_watch, seat, runs, effort.seed), len(runs)) for _, runs in split_into_batches([seat.auction], effort)
    ]
    noted, ends = zip(*run_tasks(tasks, effort, processes=False), strict=True)
    to_beat, keenest, matched_to, prices = map(np.concatenate, zip(*noted, strict=True))
    end = State._make(map(np.concatenate, zip(*ends, strict=True)))
    return RoomForecast(to_beat, keenest, matched_to, prices, end, seat)


def _watch(seat: TeamContext, runs: range, seed: int) -> tuple[tuple[Floats, Ints, Floats, Floats], State]:
    """One batch's part of a `RoomForecast`."""
    notes = _Notes(seat, len(runs))
    watched = tuple(
        BidderGroup(bidder_group.seats, partial(_Watched, notes, bidder_group.bidder))
        for bidder_group in seat.auction_setup.bidder_groups
    )
    outcome = run_auction(replace(seat.auction_setup, bidder_groups=watched), runs, seed)
    prices = np.full_like(notes.to_beat, np.nan)
    prices[outcome.sale_runs - runs.start, outcome.sales[:, LOT]] = outcome.sales[:, PRICE]
    return (notes.to_beat, notes.keenest, notes.matched_to, prices), outcome.state


class _Notes:
    """Gathers each desk's limits for the lot, and enters them when the hammer falls."""

    def __init__(self, seat: TeamContext, runs: int) -> None:
        self.seat, shape = seat, (runs, len(seat.auction.lots))
        self.to_beat, self.matched_to = np.full((2, *shape), np.nan, np.float32)
        self.keenest = np.full(shape, NOBODY, np.int16)
        self.sheet = np.zeros((runs, len(seat.auction.teams)), np.float32)
        self.carded = np.zeros(runs, bool)

    def enter(self, view: View) -> None:
        lots, ours = view.state.lot, self.seat.index
        runs = np.flatnonzero((lots != NOBODY) & np.isnan(self.to_beat[np.arange(view.runs), lots]))
        lots, sheet, rows = lots[runs], self.sheet[runs], np.arange(len(runs))
        holders = view.terms.rtm_team[lots]
        self.matched_to[runs, lots] = sheet[rows, holders]
        sheet[:, ours] = 0
        keenest = sheet.argmax(axis=1)
        self.keenest[runs, lots] = np.where(sheet[rows, keenest] >= view.terms.opening[lots], keenest, NOBODY)
        if self.seat.auction.rules.right_to_match == "match":  # with our card it is enough to pay what the winner bid
            sheet[rows, keenest] *= ~(self.carded[runs] & (holders == ours))
        self.to_beat[runs, lots] = sheet.max(axis=1)


class _Watched(BidderWrapper):
    def __init__(self, notes: _Notes, inner: MakeBidder, view: View) -> None:
        super().__init__(inner, view)
        self.notes = notes

    def limits(self) -> Floats:
        terms, state, seats = self.view.terms, self.view.state, self.view.seats
        limits = most = self.inner.limits()
        holders, runs = terms.rtm_team[state.lot], np.arange(self.view.runs)
        if (holds := holders[:, None] == seats).any():
            self.notes.carded = matchable(terms, state, runs, state.lot)
            most = np.where(holds & self.notes.carded[:, None], np.fmax(limits, self.inner.match_limits()), limits)
        ceilings = state.ceiling[runs, terms.overseas[state.lot]][:, seats]
        self.notes.sheet[:, seats] = np.minimum(np.fmax(most, 0), ceilings)
        return limits

    def hammer_falls(self) -> None:
        self.inner.hammer_falls()
        if self.view.seats[0] == self.notes.seat.index:
            self.notes.enter(self.view)
