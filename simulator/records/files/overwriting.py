"""Keeps an output from replacing a file that was read, or another output of the same command.

Readers call `note_read`, and writers call `check_overwrite` and then `note_written`. Files are compared by identity,
so links and other spellings of a path count as the same file. The log covers one command, or else the whole of a
Python session.
"""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from simulator.league.errors import UserError


@dataclass
class _FileLog:
    """`declared` holds the outputs named on the command line, and `written` each file's state as we left it."""

    is_command: bool = False
    read: set[Path] = field(default_factory=set)
    declared: list[Path] = field(default_factory=list)
    written: dict[Path, os.stat_result] = field(default_factory=dict)


_log = _FileLog()


@contextmanager
def one_command() -> Iterator[None]:
    """Track the files read and written inside the block apart from all others."""
    global _log
    outer, _log = _log, _FileLog(is_command=True)
    try:
        yield
    finally:
        _log = outer


def declare_output(path: Path) -> Path:
    """Register a file that the command will write, and return it.

    Reading it is refused from now on, so that a clash stops the command before it does its work.
    """
    for other in _log.declared:
        if os.path.realpath(path) == os.path.realpath(other) or _is_same(path, other):
            raise _written_twice(path)
    _log.declared.append(path)
    if path.exists():
        _watch_opens()
    return path


def declared_outputs() -> tuple[Path, ...]:
    return tuple(_log.declared)


def note_read(path: Path) -> None:
    _log.read.add(path.absolute())
    for output in _log.declared:
        if _is_same(output, path) and output.is_file():
            raise _is_input(output, path)


def note_written(path: Path) -> None:
    _log.written[path.resolve()] = path.stat()


def check_overwrite(path: Path) -> None:
    """Refuses a file that has been read or, within a command, already written."""
    if not path.is_file():
        return
    now = path.stat()
    ours = [earlier for file, earlier in list(_log.written.items()) if _is_same(path, file)]
    if ours and _log.is_command:
        raise _written_twice(path)
    # A script may save a file, read it back and save it again: nobody has edited it, so nothing is lost.
    if any((earlier.st_mtime_ns, earlier.st_size) == (now.st_mtime_ns, now.st_size) for earlier in ours):
        return
    for source in list(_log.read):
        if _is_same(path, source):
            raise _is_input(path, source)


@cache
def _watch_opens() -> None:
    """Notes every file that a command opens to read, such as a user's strategy and any table that it opens itself."""

    def audit(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and _log.declared:
            file, _, flags = arguments
            if not isinstance(file, int) and not flags & os.O_WRONLY:
                note_read(Path(os.fsdecode(file)))

    sys.addaudithook(audit)


def _is_same(one: Path, other: Path) -> bool:
    try:
        # Some Windows network and cloud drives give every file the number 0, so only the paths can be compared.
        return one.samefile(other) and (one.stat().st_ino != 0 or one.resolve() == other.resolve())
    except OSError:
        return False


def _is_input(output: Path, source: Path) -> UserError:
    reader = "this command reads" if _log.is_command else "this Python session has read"
    alias = "" if output.absolute() == source.absolute() else f" as {source}"
    return UserError(f"Cannot write {output}: {reader} that file{alias}, and it would be lost. Give another name.")


def _written_twice(path: Path) -> UserError:
    return UserError(f"Cannot write {path}: another output of this command goes to that file. Give each its own name.")
