"""Turning an error in a user's strategy into a message that names the strategy, the lot and the line."""

import inspect
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, TypeVar

import numpy as np

from simulator.engine.bidder import View
from simulator.league.arrays import Flags, Floats, Ints
from simulator.league.auction import Auction
from simulator.league.errors import UserError
from strategies.strategy import Briefing, MakeBidder, Strategy
from strategies.wrappers import BidderWrapper

T = TypeVar("T")

# The file name that cloudpickle gives to code that it has sent to a worker.
_PICKLED_FILE = "<dynamic-code>"
_ARRAYS = "Each figure is an array over many runs: use"
# Advice on common mistakes, by words in the error message.
_HINTS = {
    "truth value": f"{_ARRAYS} np.where for if, & and | for and and or, np.minimum for min.",
    "to Python scalars": f"{_ARRAYS} NumPy's functions, such as np.log and np.round, for Python's.",
    "'Seat' object has no attribute": 'A fact about the player is read as in seat["impact"].',
    "could not convert string": "A limit is a number of lakh: 2 crore is 200.",
}


def strategy_error(
    strategy: str, doing: str, error: BaseException, file: str, method: Callable[..., object] | None = None
) -> UserError:
    """An error that names the last line of `file` that ran, or else the `method` whose answer was wrong."""
    frames = traceback.extract_tb(error.__traceback__)
    lines = [frame.lineno for frame in frames if frame.filename in (file, _PICKLED_FILE)]
    message = f"{type(error).__name__}: {error}" if not isinstance(error, UserError) else str(error)
    if isinstance(error, SyntaxError) and error.filename == file:
        lines, message = [error.lineno], f"{type(error).__name__}: {error.msg}"
    if not lines and (code := getattr(method, "__code__", None)) and code.co_filename in (file, _PICKLED_FILE):
        lines = [code.co_firstlineno]
    line = f", line {lines[-1]}" if lines else ""
    hints = [hint for words, hint in _HINTS.items() if words in message]
    return UserError("\n".join([f"Strategy {strategy} failed {doing}, at {file}{line}.", message, *hints]))


def source_of(strategy: Strategy) -> str:
    """The file that defines a strategy's class."""
    cls = type(strategy)
    if "_source" in vars(cls):
        return str(vars(cls)["_source"])
    methods = (item for base in cls.__mro__ for item in vars(base).values() if inspect.isfunction(item))
    # The special methods that `dataclass` generates have no file.
    return next(method.__code__.co_filename for method in methods if not method.__name__.startswith("__"))


def describe_lot(auction: Auction, seats: Ints, lot: int) -> str:
    teams = ", ".join(auction.codes[seat] for seat in seats)
    if lot < 0:
        return f"for {teams} between lots"
    return f"for {teams} on lot {auction.lots[lot].list_no} ({auction.lots[lot].player.name})"


@contextmanager
def strategy_errors(strategy: Strategy, doing: str | Callable[[], str]) -> Iterator[None]:
    """Turn any exception in the block into a `UserError` that says what the strategy was `doing`."""
    try:
        yield
    except UserError:
        raise
    except Exception as error:
        raise strategy_error(
            strategy.name, doing() if callable(doing) else doing, error, source_of(strategy)
        ) from error


def report_errors_of(cls: Any, file: str) -> None:
    """Patch a strategy class from a user's `file`, so that errors in its `prepare` or its bidders name it."""
    prepare = cls.prepare

    def guarded(strategy: Strategy, briefing: Briefing, seats: tuple[int, ...]) -> MakeBidder:
        with strategy_errors(strategy, "to prepare"):
            return partial(_ErrorReporter, strategy, briefing.board.auction, prepare(strategy, briefing, seats))

    cls._source, cls.prepare = file, guarded


class _ErrorReporter(BidderWrapper):
    """Calls a user's bidder under `strategy_errors`, and checks the shape of its answers."""

    def __init__(self, strategy: Strategy, auction: Auction, inner: MakeBidder, view: View) -> None:
        self.strategy, self.auction = strategy, auction
        with strategy_errors(strategy, "to make its bidder"):
            super().__init__(inner, view)

    def _call(self, question: Callable[[], T]) -> T:
        with strategy_errors(
            self.strategy, lambda: describe_lot(self.auction, self.view.seats, self.view.state.lot[0])
        ):
            return question()

    def _amounts(self, question: Callable[[], Floats]) -> Floats:
        return self._call(lambda: np.asarray(question(), np.float32).reshape(self.view.runs, len(self.view.seats)))

    def limits(self) -> Floats:
        return self._amounts(self.inner.limits)

    def match_limits(self) -> Floats:
        return self._amounts(self.inner.match_limits)

    def final_bids(self) -> Floats:
        return self._amounts(self.inner.final_bids)

    def nominations(self) -> Flags:
        return self._call(lambda: np.broadcast_to(self.inner.nominations(), self.view.state.owner.shape).astype(bool))

    def avoided_lots(self) -> Flags | bool:
        return self._call(self.inner.avoided_lots)

    def reasons(self) -> list[str]:
        return self._call(self.inner.reasons)

    def set_opens(self) -> None:
        self._call(self.inner.set_opens)

    def hammer_falls(self) -> None:
        self._call(self.inner.hammer_falls)
