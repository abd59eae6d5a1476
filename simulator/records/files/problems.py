"""Errors and warnings about a user's files, collected so that all of them are reported at once."""

import re
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from simulator.league.errors import UserError

# Past this many causes the file is the wrong one, and looking further only costs time.
MAX_PROBLEMS = 200
_ROW = re.compile(r"(.*), row (\d+)", re.DOTALL)


class InputWarning(UserWarning):
    """Something in a user's file that was passed over or assumed, and that does not stop the work."""


class ReadingNote(UserWarning):
    """How a user's table was read. Nothing is known to be wrong with it."""


def some_of(items: Sequence[str], most: int) -> str:
    """The first `most` items as text: `a, b and 3 more`."""
    return ", ".join(items[:most]) + (f" and {len(items) - most:,} more" if len(items) > most else "")


def rows_text(numbers: Iterable[int]) -> str:
    """Row numbers as text: `row 2`, or `rows 2-5, 9`."""
    ordered, spans = sorted(set(numbers)), list[list[int]]()
    for number in ordered:
        if spans and spans[-1][-1] == number - 1:
            spans[-1].append(number)
        else:
            spans.append([number])
    shown = ", ".join(f"{span[0]}-{span[-1]}" if span[1:] else str(span[0]) for span in spans[:12])
    more = sum(map(len, spans[12:]))
    return f"row{'s' * (len(ordered) > 1)} {shown}" + (f" and {more:,} more" if more else "")


def warn(message: str) -> None:
    warnings.warn(message, InputWarning, stacklevel=2)


@contextmanager
def each_warning_once(show: Callable[..., None] | None = None) -> Iterator[None]:
    """Shows each distinct warning of the block once, however often its file is read. `show` replaces Python's own."""
    seen, show = set(), show or warnings.showwarning

    def show_if_new(message: Warning | str, *where: Any) -> None:
        if str(message) not in seen:
            seen.add(str(message))
            show(message, *where)

    with warnings.catch_warnings():
        warnings.showwarning = show_if_new  # type: ignore[assignment]
        yield


@contextmanager
def writing_to(folder: Path) -> Iterator[None]:
    """Turns an `OSError` raised in the block into a `UserError`."""
    try:
        yield
    except OSError as error:
        raise UserError(f"{folder}: cannot be written: {error.strerror}.") from None


@contextmanager
def errors_from(where: object) -> Iterator[None]:
    """Puts `where` before the message of a `UserError` raised in the block."""
    try:
        yield
    except UserError as error:
        raise UserError(f"{where}: {error}") from None


class TooManyProblems(UserError):
    """Raised at `MAX_PROBLEMS`. `Problems.at` does not catch it."""


@dataclass
class _Problem:
    """One cause: its message from the first row that has it, and the value in each such row."""

    message: str
    rows: dict[int, str] = field(default_factory=dict)

    def __str__(self) -> str:
        if len(self.rows) < 2:
            return self.message
        first, *later = self.rows
        values = [value for value in dict.fromkeys(self.rows.values()) if value != self.rows[first]]
        return f"{self.message} The same goes for {rows_text(later)}{f' ({some_of(values, 5)})' if values else ''}."


class Problems:
    """Collects errors. Each cause is reported once for a file, with all the rows that have it."""

    def __init__(self) -> None:
        self._by_cause: dict[tuple[str, str], _Problem] = {}

    @property
    def found(self) -> list[str]:
        return [str(problem) for problem in self._by_cause.values()]

    def add(self, where: object, what: str, *, cause: str = "", value: str = "") -> None:
        """Messages that differ only in the `value` that they quote are one problem if given the same `cause`."""
        row = _ROW.fullmatch(str(where))
        key = (row[1], cause or what) if row else (str(where), what)
        problem = self._by_cause.setdefault(key, _Problem(f"{where}: {what}" if where else what))
        if row:
            problem.rows.setdefault(int(row[2]), value)
        if len(self._by_cause) >= MAX_PROBLEMS:
            raise TooManyProblems("\n".join([f"Stopped at {MAX_PROBLEMS} problems:", *self.found]))

    @contextmanager
    def at(self, where: object = "") -> Iterator[None]:
        """Notes a `UserError` raised in the block, and carries on after it."""
        try:
            yield
        except TooManyProblems:
            raise
        except UserError as error:
            self.add(where, str(error))

    def stop_if_any(self) -> None:
        """Raises one `UserError` that lists everything collected."""
        if found := self.found:
            heading = [f"{len(found)} problems:"] if len(found) > 1 else []
            raise UserError("\n".join(heading + found))
