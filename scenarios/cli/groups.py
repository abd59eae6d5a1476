"""Options that go together. A command takes a group as one parameter, and Typer is shown its fields."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, fields, is_dataclass
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from scenarios.cli import options
from simulator.valuation.models import GRADER, PRICES, RATING, Models

if TYPE_CHECKING:
    from simulator.engine.batches import Effort


@dataclass(frozen=True)
class Work:
    """The luck of a simulation, and where it is done. `--runs` is each command's own, as its meaning varies."""

    seed: options.Seed = None
    jobs: options.Jobs = None
    cluster: Annotated[str | None, Option(metavar="ADDRESS", help="Run on the Dask scheduler at this address.")] = None

    def effort(self, runs: int, report: Callable[[int, int], None]) -> "Effort":
        from simulator.engine.batches import Effort

        return Effort(runs, self.seed or 0, self.jobs, self.cluster, report)


@dataclass(frozen=True)
class Appraisal:
    """What the board is made with."""

    scouting: Annotated[Path | None, Option(metavar="FILE", help="Your own view of players, as CSV or Excel.")] = None
    # The published methods are for analysts: the manual lists them, and help stays short.
    rating: Annotated[str, Option(hidden=True)] = RATING
    grader: Annotated[str, Option(hidden=True)] = GRADER
    prices: Annotated[str, Option(hidden=True)] = PRICES

    @property
    def models(self) -> Models:
        return Models(self.rating, self.grader, self.prices, self.scouting)


def expanded(command: Callable[..., None]) -> Callable[..., None]:
    """The command with each parameter that is a dataclass replaced by that class's fields."""
    groups: dict[str, Any] = {}
    parameters: list[inspect.Parameter] = []
    for name, parameter in inspect.signature(command).parameters.items():
        if is_dataclass(parameter.annotation):
            groups[name] = parameter.annotation
            parameters += inspect.signature(groups[name]).parameters.values()
        else:
            parameters.append(parameter)

    @wraps(command)
    def regrouped(**given: Any) -> None:
        for name, group in groups.items():
            given[name] = group(**{field.name: given.pop(field.name) for field in fields(group)})
        command(**given)

    by_keyword = [parameter.replace(kind=parameter.KEYWORD_ONLY) for parameter in parameters]
    regrouped.__signature__ = inspect.Signature(by_keyword)  # type: ignore[attr-defined]
    regrouped.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return regrouped
