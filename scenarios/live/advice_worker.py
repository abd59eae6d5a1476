"""Advice for the live page: a quick walk-away price at once, and slower estimates from background threads."""

import logging
import threading
from collections.abc import Callable
from concurrent.futures import CancelledError
from contextvars import copy_context
from dataclasses import dataclass, replace
from functools import cached_property
from queue import SimpleQueue

from scenarios.studies.planning.advice import Adviser, WalkAway
from scenarios.studies.planning.team_context import TeamContext
from simulator.engine.batches import Effort
from simulator.engine.observers import CancelWhenSet
from simulator.engine.setup import AuctionSetup
from simulator.squad.lineup import pick_lineup, side_of
from simulator.squad.strength import Side
from strategies.strategy import Briefing

# The most lots played out before they are called: about a set, and ten seconds' work.
_AHEAD = 12


class LiveAdvice:
    """The advice for one state of the auction. An estimate is None until a background thread has made it.

    `superseded` is set when the real auction moves on, which cancels the simulations. `earlier` is the advice on the
    same sales before this lot was called. `informed` is the latest adviser whose forecast of the room is ready. `ahead`
    has the prices that were played out between lots. `refined` is set when the play-outs end, and `forecast_made` when
    the forecast does.
    """

    def __init__(self, briefing: Briefing, team: str, effort: Effort, earlier: "LiveAdvice | None" = None) -> None:
        self.superseded = threading.Event()
        self.adviser = self._cancellable_adviser(briefing, team, effort)
        self.informed: Adviser | None = earlier.informed if earlier else None
        self.ahead: dict[int, WalkAway] = earlier.ahead if earlier else {}
        key = briefing.progress.on_block
        self.lot = None if key is None else briefing.board.auction.index_of[key]
        self.quick = None if self.lot is None else self.adviser.quick(self.lot)
        self.played = None if self.lot is None else self.ahead.get(self.lot)
        self.refined, self.forecast_made = threading.Event(), threading.Event()
        self.trouble = ""

    @property
    def walk_away(self) -> WalkAway | None:
        """The played-out price, or until then the quick one."""
        return self.played or self.quick

    @cached_property
    def side(self) -> Side:
        """The line-up of our squad so far, picked as `plan` and `squad` pick theirs."""
        seat = self.adviser.seat
        fees = zip(seat.squad.tolist(), seat.state.paid[0, seat.index].tolist(), strict=False)
        lineup = pick_lineup(seat.briefing.board, seat.squad, seat.brief, {at: lakh for at, lakh in fees if lakh})
        return side_of(lineup, seat.strength, seat.squad)

    def look_ahead(self, on_each: Callable[[], None]) -> None:
        """Play out the lots that could be called next, dearest first, each as if it were on the block."""
        adviser, seat = self.adviser, self.adviser.seat
        start = seat.briefing.start
        for lot in sorted(start.to_come[start.sets == 0].tolist(), key=lambda lot: -adviser.limits[lot])[:_AHEAD]:
            _cancel_if(self.superseded)
            if lot not in self.ahead:
                called = self._cancellable_adviser(seat.calling(lot).briefing, seat.team, adviser.effort)
                self.ahead[lot] = called.played(lot, adviser.effort)
                on_each()

    def _cancellable_adviser(self, briefing: Briefing, team: str, effort: Effort) -> Adviser:
        adviser = Adviser(briefing, team, effort=effort)
        adviser.seat = _CancellableContext(briefing, team, adviser.seat.field, self.superseded)
        return adviser


@dataclass(frozen=True, eq=False)
class _CancellableContext(TeamContext):
    """Its simulations are cancelled once `superseded` is set."""

    superseded: threading.Event

    @property
    def auction_setup(self) -> AuctionSetup:
        return replace(super().auction_setup, observers=(CancelWhenSet(self.superseded),))


def _cancel_if(superseded: threading.Event) -> None:
    if superseded.is_set():
        raise CancelledError


class BackgroundWorker:
    """One thread for each kind of slow estimate, so that a stalled one delays neither the others nor the page."""

    def __init__(self, on_change: Callable[[], None]) -> None:
        self._on_change = on_change
        self._threads = [_WorkerThread() for _ in range(3)]
        self._forecasts, self._playouts, self._look_aheads = self._threads

    def submit(self, advice: LiveAdvice, on_forecast: Callable[[float], None]) -> None:
        """Queue the slow estimates for `advice`. `on_forecast` is called with our expected wins."""
        adviser, lot = advice.adviser, advice.lot

        def forecast() -> None:
            wins = adviser.room.outlook["wins"]
            advice.informed = adviser
            on_forecast(wins)

        def play_out() -> None:
            if lot is not None and not advice.played:
                advice.played = adviser.played(lot, adviser.effort)

        def look_ahead() -> None:
            advice.forecast_made.wait()
            advice.look_ahead(self._on_change)

        if lot is None:
            self._look_aheads.put(lambda: self._run_task(advice, look_ahead, "The play-outs", threading.Event()))
        self._forecasts.put(lambda: self._run_task(advice, forecast, "The forecast", advice.forecast_made))
        self._playouts.put(lambda: self._run_task(advice, play_out, "The play-outs", advice.refined))

    def close(self) -> None:
        for thread in self._threads:
            thread.put(None)

    def _run_task(self, advice: LiveAdvice, work: Callable[[], None], what: str, done: threading.Event) -> None:
        try:
            _cancel_if(advice.superseded)
            work()
        except CancelledError:
            pass
        except Exception as error:  # the quick price stands, and recording goes on
            logging.getLogger(__name__).exception("%s failed", what)
            advice.trouble = f"{what} failed: {error}"
        done.set()
        self._on_change()


class _WorkerThread(SimpleQueue[Callable[[], None] | None]):
    """Runs its tasks until it gets None. It is a daemon, so unlike an executor it never delays exit."""

    def __init__(self) -> None:
        threading.Thread(target=copy_context().run, args=(self._work,), daemon=True).start()

    def _work(self) -> None:
        for task in iter(self.get, None):
            task()
