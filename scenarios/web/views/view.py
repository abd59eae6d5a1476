"""What a view is: the choices that it offers, the study that answers them, and the command that does the same."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from scenarios.reports.findings import Findings
from scenarios.web.controls import Addition, Choices, Select
from scenarios.web.worker import Question
from scenarios.web.workspace import TeamFiles
from simulator.valuation.registry import SCOUTING_WEIGHT


@dataclass(frozen=True)
class Asked:
    """The `questions` that answer a view, and the words after `warroom` that give the same answer.

    Where there are two questions, the first is a quicker one, whose answer is shown until the second has its own.
    """

    questions: Sequence[Question]
    command: Sequence[str]


@dataclass(frozen=True)
class Decision:
    """A change to the auction that an answer leads to. `keys` are a what-if file's, and `ending` ends its name."""

    button: str
    ending: str
    keys: Mapping[str, Any]


def _none(_: TeamFiles) -> list[Any]:
    return []


@dataclass(frozen=True)
class View:
    """`ask` returns None until enough is chosen, and `prompt` then says what to do. `doing` heads its progress bar.

    `leading` names the tables that come first. `warm_up` gives small questions that load what the next click needs.
    `decisions` gives those on offer with an answer.
    """

    title: str
    ask: Callable[[TeamFiles, Choices], Asked | None]
    selects: Callable[[TeamFiles], list[Select]] = _none
    additions: Callable[[TeamFiles], list[Addition]] = _none
    doing: str = "Rating the players"
    prompt: str = ""
    leading: tuple[str, ...] = ()
    warm_up: Callable[[TeamFiles], list[Question]] = _none
    decisions: Callable[[TeamFiles, Choices, Findings], list[Decision]] = lambda *_: []


def question(files: TeamFiles, study: str, *, is_slow: bool = False, **arguments: Any) -> Question:
    """A study of the team's auction, with its scouting. It depends on the brief only if it is given one."""
    inputs = files.inputs if "brief" in arguments else files.board_inputs
    return Question(study, {"auction": files.opened.source, "models": files.models, **arguments}, inputs, is_slow)


def command(files: TeamFiles, *words: object, options: Mapping[str, object]) -> list[str]:
    """The words, then each option that has a value or a list of them, then the scouting table."""
    models, typed = files.models, [str(word) for word in words]
    weight = models.scouting and models.scouting_weight != SCOUTING_WEIGHT and str(models.scouting_weight)
    for name, given in {**options, "scouting": models.scouting, "scouting-weight": weight}.items():
        for value in filter(None, given if isinstance(given, list) else [given]):
            typed += [f"--{name.replace('_', '-')}", *([] if value is True else [str(value)])]
    return typed


def horizon_select(usual: str, least: int = 1) -> Select:
    seasons = {"1": "This season", "2": "Two seasons", "3": "Three seasons"}
    return Select.of("horizon", "Value players over", dict(list(seasons.items())[least - 1 :]), usual)
