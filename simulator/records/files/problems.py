"""What is wrong with a user's files, gathered so that all of it is told at once."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from simulator.league.errors import UserError

# Past this many, one mistake is being repeated down a column, and looking further only costs time.
MAX_PROBLEMS = 200


class InputWarning(UserWarning):
    """Something in a user's file that was passed over or assumed, and that does not stop the work."""


def warn(message: str) -> None:
    warnings.warn(message, InputWarning, stacklevel=2)


@contextmanager
def writing_to(folder: Path) -> Iterator[None]:
    """Turns the system's refusal to write into a message."""
    try:
        yield
    except OSError as error:
        raise UserError(f"{folder}: cannot be written: {error.strerror}.") from None


@contextmanager
def blaming(where: object) -> Iterator[None]:
    """Says where a `UserError` raised in the block came from."""
    try:
        yield
    except UserError as error:
        raise UserError(f"{where}: {error}") from None


class TooManyProblems(UserError):
    pass


class Problems:
    def __init__(self) -> None:
        self.found: list[str] = []

    def add(self, where: object, what: str) -> None:
        self.found.append(f"{where}: {what}" if where else what)
        if len(self.found) >= MAX_PROBLEMS:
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
        if self.found:
            heading = [f"{len(self.found)} problems:"] if len(self.found) > 1 else []
            raise UserError("\n".join(heading + self.found))
