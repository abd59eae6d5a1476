"""Advice that never keeps the table waiting: a quick price at once, and all that is slower as it comes."""

import logging
import threading
from collections.abc import Callable
from concurrent.futures import CancelledError
from dataclasses import dataclass
from functools import partial
from queue import SimpleQueue

from scenarios.studies.planning.advice import Adviser, WalkAway
from simulator.engine.batches import Effort
from simulator.engine.bidder import View
from strategies.catalogue import DEFAULT_FIELD, strategy_from
from strategies.strategy import Briefing, MakeBidder, Strategy
from strategies.wrappers import BidderWrapper

# Seconds for each of the solver's two solves; they usually take a tenth of that.
_SOLVER_LIMIT = 1.0
# The most lots played out before they are called: about a set, and ten seconds' work.
_AHEAD = 12


class LiveAdvice:
    """For one state of the room, and the lot on the block if there is one. What is None is still being worked out.

    `earlier` is the counsel on the same sales before this call. `informed` is an adviser whose forecast of the room is
    made: this one's, or until then the earlier one's. `ahead` has the prices that were played out between lots.
    """

    def __init__(self, briefing: Briefing, team: str, effort: Effort, earlier: "LiveAdvice | None" = None) -> None:
        self.overtaken = threading.Event()
        self.adviser = Adviser(briefing, team, _Stoppable(self.overtaken), effort)
        self.informed: Adviser | None = earlier.informed if earlier else None
        self.ahead: dict[int, WalkAway] = earlier.ahead if earlier else {}
        key = briefing.progress.on_block
        self.lot = None if key is None else briefing.board.auction.index_of[key]
        self.quick = None if self.lot is None else self.adviser.quick(self.lot)
        self.played = None if self.lot is None else self.ahead.get(self.lot)
        self.solved: WalkAway | None = None
        self.refined, self.finished = threading.Event(), threading.Event()
        self.trouble = ""

    @property
    def walk_away(self) -> WalkAway | None:
        """It moves once at most. The solver's price is a second opinion, shown beside it."""
        return self.played or self.quick

    def look_ahead(self, on_each: Callable[[], None]) -> None:
        """Play out those who could be called next, dearest first, just as each would be on the block."""
        adviser, seat = self.adviser, self.adviser.seat
        start = seat.briefing.start
        for lot in sorted(start.to_come[start.sets == 0].tolist(), key=lambda lot: -adviser.limits[lot])[:_AHEAD]:
            _stop_if(self.overtaken)
            if lot not in self.ahead:
                called = Adviser(seat.calling(lot).briefing, seat.team, seat.field, adviser.effort)
                self.ahead[lot] = called.played(lot, adviser.effort)
                on_each()


@dataclass(frozen=True)
class _Stoppable(Strategy):
    """The usual rivals, who end a simulation at its next lot once the real room has moved on."""

    overtaken: threading.Event

    def prepare(self, briefing: Briefing, seats: tuple[int, ...]) -> MakeBidder:
        return partial(_StoppableBidder, self.overtaken, strategy_from(DEFAULT_FIELD).prepare(briefing, seats))


class _StoppableBidder(BidderWrapper):
    def __init__(self, overtaken: threading.Event, inner: MakeBidder, view: View) -> None:
        super().__init__(inner, view)
        self.overtaken = overtaken

    def hammer_falls(self) -> None:
        _stop_if(self.overtaken)
        self.inner.hammer_falls()


def _stop_if(overtaken: threading.Event) -> None:
    if overtaken.is_set():
        raise CancelledError


class BackgroundWorker:
    """A thread for each kind of slow work, so that one which stalls holds up neither the others nor the page."""

    def __init__(self, on_change: Callable[[], None]) -> None:
        self._on_change = on_change
        self._lanes = [_WorkerThread() for _ in range(4)]
        self._forecasts, self._playouts, self._solves, self._aheads = self._lanes

    def take_up(self, counsel: LiveAdvice, on_forecast: Callable[[float], None]) -> None:
        """`on_forecast` is told our expected wins."""
        adviser, lot = counsel.adviser, counsel.lot
        forecast_made = threading.Event()

        def forecast() -> None:
            wins = adviser.room.outlook["wins"]
            counsel.informed = adviser
            on_forecast(wins)

        def play_out() -> None:
            if lot is not None and not counsel.played:
                counsel.played = adviser.played(lot, adviser.effort)

        def solve() -> None:
            # It goes last, so as not to take a core from the play-outs.
            forecast_made.wait()
            counsel.refined.wait()
            _stop_if(counsel.overtaken)
            if lot is not None and (price := adviser.solved(lot, _SOLVER_LIMIT)).basis == "solved":
                counsel.solved = price

        def look_ahead() -> None:
            forecast_made.wait()
            counsel.look_ahead(self._on_change)

        if lot is None:
            self._aheads.put(lambda: self._attempt(counsel, look_ahead, "The play-outs", threading.Event()))
        self._forecasts.put(lambda: self._attempt(counsel, forecast, "The forecast", forecast_made))
        self._playouts.put(lambda: self._attempt(counsel, play_out, "The play-outs", counsel.refined))
        self._solves.put(lambda: self._attempt(counsel, solve, "The solver", counsel.finished))

    def close(self) -> None:
        for lane in self._lanes:
            lane.put(None)

    def _attempt(self, counsel: LiveAdvice, work: Callable[[], None], what: str, done: threading.Event) -> None:
        try:
            _stop_if(counsel.overtaken)
            work()
        except CancelledError:
            pass
        except Exception as error:  # the quick price stands, and recording goes on
            logging.getLogger(__name__).exception("%s failed", what)
            counsel.trouble = f"{what} failed: {error}"
        done.set()
        self._on_change()


class _WorkerThread(SimpleQueue[Callable[[], None] | None]):
    """Does its jobs in turn until it is given None. Unlike an executor's thread, it cannot hold up an exit."""

    def __init__(self) -> None:
        threading.Thread(target=self._work, daemon=True).start()

    def _work(self) -> None:
        for job in iter(self.get, None):
            job()
