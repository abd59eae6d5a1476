"""An auction day, driven by the page or from Python. Every change is on disk before its method returns."""

from __future__ import annotations

import math
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, replace
from functools import partial
from itertools import count
from pathlib import Path

from scenarios.history.entries import Asked, Block, Called, Entry, FrozenPrice, Passed, Sold, Undone
from scenarios.history.journal import Journal, Stale, append, note_wins, read_journal
from scenarios.live.advice_worker import BackgroundWorker, LiveAdvice
from scenarios.live.checks import check_entry, check_passes
from scenarios.reports.findings import Findings
from scenarios.studies.plan import PLAN_EFFORT, plan_from
from scenarios.studies.planning.advice import LIVE_EFFORT, Adviser, WalkAway
from scenarios.studies.planning.team_context import TeamContext
from simulator.engine.batches import Effort
from simulator.engine.setup import recalls_among
from simulator.league.auction import Auction
from simulator.league.errors import UserError
from simulator.league.money import crore
from simulator.league.teams import find_team
from simulator.records.roster import Roster
from simulator.valuation.board import Board
from simulator.valuation.scouting import apply_scouting
from strategies.strategy import Briefing


@dataclass(frozen=True)
class Snapshot:
    """The journal and the advice on it, replaced together so that no reader sees one without the other."""

    journal: Journal
    advice: LiveAdvice

    @property
    def seat(self) -> TeamContext:
        return self.advice.adviser.seat

    @property
    def block(self) -> Block | None:
        return self.journal.effective.block

    @property
    def frozen(self) -> FrozenPrice | None:
        """The price at which bidding opened. A provisional one is not frozen, so the play-outs can replace it."""
        figure = self.block.figure if self.block else None
        return figure if figure and not figure.provisional else None

    @property
    def walk_away(self) -> WalkAway | None:
        """The frozen walk-away price if there is one, or else the best estimate so far."""
        if figure := self.frozen:
            return WalkAway(figure.lakh, figure.low_lakh, figure.high_lakh, figure.basis)
        return self.advice.walk_away


class Day:
    """Continues the journal at `path`; `open_day` begins one.

    `now` is the current `Snapshot`. `version` changes whenever the page should be redrawn.
    """

    def __init__(self, path: Path, effort: Effort = LIVE_EFFORT) -> None:
        journal = read_journal(path)
        self.path, self.setup = path, journal.setup
        self.effort = replace(effort, seed=self.setup.seed)
        self.roster = Roster(self.auction)
        self.unscouted = self.setup.board()
        self.version, self._versions = 0, count(1)
        self._lock = threading.RLock()
        board = apply_scouting(self.unscouted, journal.scouting)
        self.now = Snapshot(journal, LiveAdvice(_briefing(journal, board), self.setup.team, self.effort))
        self._worker = BackgroundWorker(self._estimate_made)
        self._start_advice()

    @property
    def auction(self) -> Auction:
        return self.setup.auction

    @property
    def revision(self) -> int:
        return self.now.journal.effective.revision

    @property
    def block(self) -> Block:
        if self.now.block is None:
            raise UserError("Nobody is on the block. Type a player's name first.")
        return self.now.block

    @property
    def base_price_lakh(self) -> int:
        return self.auction.lot(self.block.player).base_price_lakh

    def call(self, player: str) -> None:
        """Put a player on the block. If he is already on it, his frozen walk-away price is kept."""
        key = self.auction.players[self.roster.find(player)].key
        if self.now.journal.progress.on_block != key:
            self.record(Called(key))

    def ask(self, lakh: int) -> None:
        """Record the auctioneer's present ask. It freezes our walk-away price, once the play-outs have settled it."""
        with self._lock:
            self.record(self._asked(lakh))

    def sell(self, team: str, price_lakh: int, rtm: bool = False, underbidder: str | None = None) -> None:
        under = underbidder and find_team(self.auction, underbidder)
        self.record(Sold(self.block.player, find_team(self.auction, team), price_lakh, rtm, under))

    def unsold(self) -> None:
        self.record(Passed(self.block.player))

    def undo(self) -> None:
        """Take back the last sale, pass, underbidder, instruction or correction, and restore the block."""
        with self._lock:
            if (move := self.now.journal.effective.last_move) is None:
                raise UserError("There is nothing to undo.")
            self.record(Undone(move))

    def record(self, *entries: Entry) -> None:
        """Write the entries as one move, or write none and raise a `UserError` that says why."""
        with self._lock:
            journal = self.now.journal
            for entry in entries:
                check_entry(journal, entry)
            effective = journal.effective.after(entries)
            check_passes(self.auction, effective)
            # Made first, so that nothing is ever written from which the day could not be resumed.
            snapshot = self._snapshot_of(replace(journal, effective=effective))
            try:
                append(self.path, effective.rows[len(journal.effective.rows) :])
            except Stale:
                self._replace_snapshot(self._snapshot_of(read_journal(self.path)))
                raise
            self._replace_snapshot(snapshot)

    @contextmanager
    def locked(self, revision: int | None = None) -> Iterator[None]:
        """Hold the day's lock. Raises `Stale` unless `revision` is current, so a request sent twice is done once."""
        with self._lock:
            if revision is not None and revision != self.revision:
                raise Stale("Not recorded: another entry came first. The page is now current, so look and try again.")
            yield

    def settle(self, timeout: float | None = None) -> Snapshot:
        """Wait for the forecast and the play-outs."""
        now = self.now
        now.advice.forecast_made.wait(timeout)
        now.advice.refined.wait(timeout)
        return now

    def plan(self, runs: int = PLAN_EFFORT.runs) -> Findings:
        """The sheet to take into the room, from the day as it stands."""
        briefing, effort = self.now.seat.briefing, replace(self.effort, runs=runs)
        return plan_from(Adviser(briefing, self.setup.team, effort=effort), effort=effort)

    def close(self) -> None:
        self.now.advice.superseded.set()
        self._worker.close()

    def _asked(self, lakh: int) -> Asked:
        block, richest = self.block, int(self.now.seat.state.purse.max())
        if lakh < self.base_price_lakh:
            raise UserError(f"The ask cannot be {crore(lakh)}: his base price is {crore(self.base_price_lakh)}.")
        if lakh > max(self.auction.rules.ladder.above(richest), self.base_price_lakh):
            raise UserError(f"The ask cannot be {crore(lakh)}: no team has more than {crore(richest)}.")
        provisional = not (self.now.frozen or self.now.advice.played)
        assert self.now.walk_away is not None
        return Asked(block.player, lakh, FrozenPrice(**asdict(self.now.walk_away), provisional=provisional))

    def _snapshot_of(self, journal: Journal) -> Snapshot:
        old, board = self.now, self.now.seat.briefing.board
        same_facts = journal.effective.facts == old.journal.effective.facts
        if same_facts and journal.progress == old.journal.progress:
            return Snapshot(journal, old.advice)
        if journal.scouting != old.journal.scouting:
            board = apply_scouting(self.unscouted, journal.scouting)
        briefing = _briefing(journal, board)
        # The engine refuses any sale that is illegal in its turn, so a correction cannot spoil a later one.
        briefing.start.check()
        return Snapshot(journal, LiveAdvice(briefing, self.setup.team, self.effort, old.advice if same_facts else None))

    def _replace_snapshot(self, snapshot: Snapshot) -> None:
        old, self.now = self.now, snapshot
        if snapshot.advice is not old.advice:
            old.advice.superseded.set()
            self._start_advice()
        self._changed()

    def _start_advice(self) -> None:
        advice, last_fact = self.now.advice, max(self.now.journal.effective.facts, default=0)
        self._worker.submit(advice, partial(self._note_wins, advice, last_fact))

    def _note_wins(self, advice: LiveAdvice, number: int, wins: float) -> None:
        with self._lock:
            if not (advice.superseded.is_set() or math.isnan(wins)):
                note_wins(self.path, number, wins)
                journal = self.now.journal
                self.now = Snapshot(replace(journal, wins=journal.wins | {number: wins}), self.now.advice)

    def _estimate_made(self) -> None:
        """Freeze a price whose play-outs ended after bidding had opened."""
        with self._lock, suppress(UserError):  # a journal that cannot be written is reported at the next entry
            now = self.now
            is_new = now.advice.played and not (now.frozen or now.advice.superseded.is_set())
            if is_new and now.block and now.block.ask_lakh:
                Day.record(self, self._asked(now.block.ask_lakh))
        self._changed()

    def _changed(self) -> None:
        self.version = next(self._versions)


def _briefing(journal: Journal, board: Board) -> Briefing:
    """The journal's briefing, with the recall rounds that its calls show to have begun."""
    briefing, block = journal.briefing(board), journal.effective.block
    calls = [fact.player for fact in journal.effective.hammers] + ([block.player] if block else [])
    return replace(briefing, progress=replace(briefing.progress, recalls=recalls_among(board.auction, calls)))
