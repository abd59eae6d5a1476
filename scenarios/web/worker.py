"""The process in which studies run, so that they never hold up a page or auction-day advice."""

import inspect
import os
import signal
import traceback
import warnings
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from multiprocessing.connection import Connection
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from simulator.league.errors import UserError
from simulator.league.money import counted_in
from simulator.orphans import exit_with_parent
from simulator.records.files.problems import InputWarning, ReadingNote

_NICENESS = 10


@dataclass(frozen=True)
class Question:
    """One call. `function` is a study of `scenarios.api`, or `module:function`. `inputs` are the files that it reads.

    One that `is_slow` goes to a worker apart from the rest. `runs` overrules the study's own number of runs.
    """

    function: str
    arguments: Mapping[str, Any]
    inputs: tuple[Path, ...] = ()
    is_slow: bool = False
    runs: int | None = None


@dataclass(frozen=True)
class Answer:
    """What a call returned, or the `mistake` that stopped it. The lists hold what was said of the user's files."""

    value: Any = None
    mistake: str = ""
    warnings: list[str] = field(default_factory=list)
    reading_notes: list[str] = field(default_factory=list)


class _Interrupted(BaseException):
    """Raised in a study when the server no longer wants its answer."""


def answer_questions(pipe: Connection, jobs: int | None) -> None:
    """Answer each `Question` from the pipe, sending `(done, total)` on the way.

    A None from the pipe interrupts the study at its next batch of runs, and None is then its answer.
    """
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    exit_with_parent(os.getppid())
    if hasattr(os, "nice"):
        os.nice(_NICENESS)
    # This process ends by being killed. Joblib's tracker then cleans up after it, and need not say so.
    os.environ.setdefault("PYTHONWARNINGS", "ignore:resource_tracker")
    resolve_name("scenarios.api")  # loaded while the user is still choosing

    def report(done: int, total: int) -> None:
        if pipe.poll():
            raise _Interrupted
        pipe.send((done, total))

    with suppress(EOFError, OSError):  # the server has gone
        while True:
            if (question := pipe.recv()) is not None:
                pipe.send(_answer(question, jobs, report))


def _answer(question: Question, jobs: int | None, report: Callable[[int, int], None]) -> Answer | None:
    from simulator.engine.batches import Effort

    function = resolve_name(question.function if ":" in question.function else f"scenarios.api:{question.function}")
    arguments = dict(question.arguments)
    if parameter := inspect.signature(function).parameters.get("effort"):
        usual = parameter.default or Effort()
        arguments["effort"] = replace(usual, runs=question.runs or usual.runs, jobs=jobs, report=report)
    with warnings.catch_warnings(record=True, action="always") as caught, counted_in(None):
        try:
            answer = Answer(function(**arguments))
        except _Interrupted:
            return None
        except UserError as mistake:
            answer = Answer(mistake=str(mistake))
        except Exception as fault:
            traceback.print_exc()
            answer = Answer(mistake=f"Warroom failed: {fault!r}. The terminal has the details.")

    def said(kind: type[Warning]) -> list[str]:
        return list(dict.fromkeys(str(each.message) for each in caught or () if issubclass(each.category, kind)))

    return replace(answer, warnings=said(InputWarning), reading_notes=said(ReadingNote))
