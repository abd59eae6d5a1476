"""The checks that every strategy must pass, which `check-strategy` runs.

Each check simulates a few runs and returns what it found wrong, or None. Its docstring is shown as its description.
"""

from __future__ import annotations

import ast
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from simulator.engine.bidder import BidderGroup, Round
from simulator.engine.observers import ObservedRoom, Observer, Process, RoomEvent
from simulator.engine.room import run_auction
from simulator.engine.setup import AuctionSetup
from simulator.engine.state import NOBODY, State
from simulator.league.arrays import Ints
from simulator.league.errors import UserError
from simulator.league.money import crore
from simulator.league.results import Progress, Sale
from simulator.valuation.appraisal import reappraise
from simulator.valuation.board import Board
from strategies.bid_sheet import BidSheet
from strategies.look_ahead import LookAhead
from strategies.market import Market
from strategies.strategy import Briefing, Strategy, bidder_groups
from strategies.user_errors import describe_lot, source_of, strategy_errors

_RUNS, _SEED = range(20), 7
# The share of runs that must reach the minimum squad. A sound strategy is still outbid for its last slots at times.
_FILLED_SHARE = 0.75
# Names that give real results or later seasons. The source is searched for them, to cover branches that do not run.
_FUTURE_NAMES = {
    *("open_results", "open_record", "read_results", "read_journal", "real_squads", "hindsight", "hindsight_runs"),
    *("whole_record", "absences", "replay", "SHIPPED_MATCHES", "SHIPPED_LONG_FORM"),
}
_TINY_LOTS, _TINY_TEAMS, _TINY_SLOTS = 8, 2, 3


@dataclass
class BidStats(Observer):
    """Counts, over all runs, the `chances` that the first bidder's `seat` had to bid, and the `bids` among them.

    `highest` is its highest limit in lakh, and `not_a_number` the first lot that it answered with NaN. `size` (runs,)
    is its squad before the room makes up the minimum.
    """

    seat: int
    chances: int = 0
    bids: int = 0
    highest: float = 0
    not_a_number: int | None = None
    size: Ints | int = 0

    def watch(self, room: ObservedRoom) -> Process:
        while event := (yield room.timeline.wait_for(RoomEvent.LIMITS_IN, RoomEvent.HAMMER_FALLS)):
            if event is RoomEvent.LIMITS_IN:
                self._count(room)
            elif room.round is not Round.CLOSING:
                self.size = room.state.size[:, self.seat].copy()

    def _count(self, room: ObservedRoom) -> None:
        terms, state = room.terms, room.state
        ceiling = state.ceiling[np.arange(len(state.lot)), terms.overseas[state.lot], self.seat]
        able = (state.lot != NOBODY) & (ceiling >= terms.opening[state.lot])
        lots, limits = state.lot[able], room.answers[0][able, 0]
        self.chances += len(lots)
        self.bids += int((limits >= terms.opening[lots]).sum())
        self.highest = float(np.fmax.reduce(limits, initial=self.highest))
        if self.not_a_number is None and np.isnan(limits).any():
            self.not_a_number = int(lots[np.isnan(limits)][0])


@dataclass(frozen=True, eq=False)
class Trial:
    """A strategy in one seat of an auction, among `market` bidders.

    `watched` is the look-ahead detector that was active while the strategy was loaded, if there was one.
    """

    strategy: Strategy
    briefing: Briefing
    seat: int = 0
    watched: LookAhead | None = None

    @cached_property
    def look_ahead(self) -> LookAhead:
        return self.watched or LookAhead(self.briefing.board.auction)

    def auction_setup(self) -> AuctionSetup:
        own = BidderGroup((self.seat,), self.strategy.prepare(self.briefing, (self.seat,)))
        rivals = {seat: Market() for seat in range(len(self.briefing.board.auction.teams)) if seat != self.seat}
        return AuctionSetup(self.briefing.start, (own, *bidder_groups(self.briefing, rivals)))

    @cached_property
    def played(self) -> tuple[State, BidStats]:
        stats = BidStats(self.seat)
        return run_auction(self.auction_setup(), _RUNS, _SEED, stats).state, stats

    @cached_property
    def repeats(self) -> bool:
        """Whether two more simulations with the same seed give the same sales."""
        setup = self.auction_setup()
        return all(
            np.array_equal(run_auction(setup, _RUNS, _SEED).state.ledger, self.played[0].ledger) for _ in range(2)
        )

    def on(self, board: Board, progress: Progress | None = None) -> Trial:
        return replace(self, briefing=Briefing(board, progress or Progress()))


def answers_sanely(trial: Trial) -> str | None:
    """gives a number for every lot, and bids for someone"""
    stats, auction = trial.played[1], trial.briefing.board.auction
    if stats.not_a_number is not None:
        return f"Its limit {describe_lot(auction, np.array([trial.seat]), stats.not_a_number)} is NaN, which is no bid."
    if stats.chances and not stats.bids:
        return f"It never reaches a base price: its highest limit is {crore(stats.highest)}. Limits are in lakh."
    return None


def repeats_by_seed(trial: Trial) -> str | None:
    """gives the same auction for the same seed"""
    if trial.repeats:
        return None
    return "The same seed gave different sales. Take chance from seat.luck, and keep nothing in global variables."


def keeps_runs_apart(trial: Trial) -> str | None:
    """bids the same in a run alone as in a batch"""
    if not trial.repeats:
        return "This cannot be told until it repeats by seed."
    setup, ledger = trial.auction_setup(), trial.played[0].ledger
    for runs in (range(1), range(11, 12), range(13, 20)):
        if not np.array_equal(run_auction(setup, runs, _SEED).state.ledger, ledger[runs.start : runs.stop]):
            return (
                f"Run {runs.start + 1} changed with the other runs in its batch. Look for a mean, max, any or [0] "
                "of a figure: each entry is a separate auction."
            )
    return None


def uses_no_results(trial: Trial) -> str | None:
    """is not seen to read later data, and ignores who later played"""
    file = source_of(trial.strategy)
    source = Path(file).read_bytes() if Path(file).is_file() else b""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.ImportFrom | ast.Attribute):
            names = [alias.name for alias in node.names] if isinstance(node, ast.ImportFrom) else [node.attr]
            if used := _FUTURE_NAMES.intersection(names):
                return f"{file}, line {node.lineno}: {min(used)} gives what happened later."
    repeats = trial.repeats  # runs the strategy while the detector is active
    if trial.look_ahead.found:
        return f"{trial.look_ahead.found} Read the past through known_before(auction), in simulator.records.past."
    if not repeats:
        return "This cannot be told until it repeats by seed."
    # A player with no match so far has an id only because he went on to play.
    board, named = trial.briefing.board, _lots_on_sheet(trial)
    hidden = (board.column("t20_matches") == 0) & ~np.isin(np.arange(len(board.players)), named)
    lots = tuple(
        replace(lot, player=replace(lot.player, cricsheet_id=None)) if hide else lot
        for lot, hide in zip(board.auction.lots, hidden, strict=False)
    )
    blind = trial.on(replace(board, auction=replace(board.auction, lots=lots)))
    if not np.array_equal(blind.played[0].ledger, trial.played[0].ledger):
        return "It bids otherwise when players with no match so far have no Cricsheet id. That id is a result."
    return None


def fills_a_squad(trial: Trial) -> str | None:
    """reaches the minimum squad by its own bids"""
    least, start = trial.briefing.start.terms.squad_min, trial.briefing.start.state.size[0, trial.seat]
    short = np.broadcast_to(np.maximum(trial.played[1].size, start), len(_RUNS)) < least
    if 1 - short.mean() >= _FILLED_SHARE:
        return None
    return (
        f"It ended under {least} players in {short.sum()} of {len(_RUNS)} runs, and was left with the cheapest. "
        "Bid at least the base price while the squad is short."
    )


def starts_mid_auction(trial: Trial) -> str | None:
    """takes over in the middle of an auction"""
    board, state = trial.briefing.board, trial.played[0]
    auction, made = board.auction, state.ledger[0, : state.sold[0]].tolist()
    keys = [lot.player.key for lot in auction.lots]
    middle = int(np.median([lot for lot, *_ in made])) if made else 0
    sales = [Sale(keys[lot], auction.codes[team], price, bool(rtm)) for lot, team, price, rtm in made if lot < middle]
    passed = tuple(key for key in keys[:middle] if all(sale.player != key for sale in sales))
    return _reports_nan(trial.on(board, Progress(tuple(sales), passed, keys[middle] if keys else None)))


def plays_a_tiny_auction(trial: Trial) -> str | None:
    """plays two teams and a handful of lots"""
    board = trial.briefing.board
    auction, named = board.auction, _lots_on_sheet(trial)
    spread = range(0, len(auction.lots), max(1, len(auction.lots) // _TINY_LOTS))[:_TINY_LOTS]
    lots = [auction.lots[index] for index in sorted({*spread, *named})]
    teams = (auction.teams[trial.seat :] + auction.teams[: trial.seat])[:_TINY_TEAMS]
    rules = replace(auction.rules, squad_min=1, squad_max=_TINY_SLOTS, right_to_match="none", called_in_full=None)
    tiny = replace(auction, rules=rules, teams=teams, lots=tuple(lots), held=())
    # A sheet's `orders` can name held players, whom this auction lacks.
    strategy = replace(trial.strategy, orders=()) if isinstance(trial.strategy, BidSheet) else trial.strategy
    return _reports_nan(Trial(strategy, Briefing(reappraise(board, tiny))))


def _reports_nan(trial: Trial) -> str | None:
    return answers_sanely(trial) if trial.played[1].not_a_number is not None else None


def _lots_on_sheet(trial: Trial) -> list[int]:
    """The players without whom a bid sheet could not be read."""
    return list(trial.strategy.limits(trial.briefing.board.auction)) if isinstance(trial.strategy, BidSheet) else []


Check = Callable[[Trial], str | None]
CHECKS: tuple[Check, ...] = (
    answers_sanely,
    repeats_by_seed,
    keeps_runs_apart,
    uses_no_results,
    fills_a_squad,
    starts_mid_auction,
    plays_a_tiny_auction,
)


def run_check(check: Check, trial: Trial) -> str | None:
    """What the strategy did wrong, an error included; None if it passes."""
    try:
        with trial.look_ahead.watching(), strategy_errors(trial.strategy, "in play"):
            return check(trial)
    except UserError as error:
        return str(error)


def run_checks(trial: Trial) -> list[str | None]:
    """The result of each of `CHECKS`. `uses_no_results` runs last, so that it covers the other checks' runs too."""
    found = {check: run_check(check, trial) for check in sorted(CHECKS, key=lambda check: check is uses_no_results)}
    return [found[check] for check in CHECKS]
