"""Arguments and options that mean the same in every command.

Options that go together are a dataclass. A command takes it as one parameter, and `expand_groups` shows Typer its
fields.
"""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, fields, is_dataclass
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from scenarios.reports.files import check_file
from simulator.records.files.overwriting import declare_output
from simulator.valuation.registry import GRADER, PRICES, RATING, SCOUTING_WEIGHT, Models

if TYPE_CHECKING:
    from simulator.engine.batches import Effort

# The value of an option that may be given more than once.
Repeated = list[str] | None

Auction = Annotated[
    str, Argument(metavar="AUCTION", help="A shipped year, such as 2025, or a folder of your own.", show_default=False)
]
Auctions = Annotated[
    list[str] | None,
    Argument(metavar="[AUCTION]...", help="Shipped years, or folders of your own.", show_default=False),
]
SomeAuctions = Annotated[list[str], Argument(metavar="AUCTION...", help="Shipped years, or folders of your own.")]
CardAuction = Annotated[
    str | None,
    Option("--auction", metavar="YEAR|FOLDER", help="Know only this auction's eve. By default, the whole record."),
]
Competition = Annotated[
    str | None, Option("--competition", metavar="CODE", help="Splits count only this competition, such as ipl.")
]
Since = Annotated[
    int | None, Option("--since", metavar="SEASON", min=1900, max=9999, help="Splits count only this season and later.")
]

Sales = Annotated[
    Path | None,
    Option(
        "--sales",
        metavar="FILE.csv",
        callback=lambda path: path and declare_output(check_file(path, ".csv")),
        help="Also write every sale of every run.",
    ),
]

Runs = Annotated[int, Option("--runs", metavar="N", min=1, help="How many auctions to simulate.")]
Seed = Annotated[
    int | None, Option("--seed", metavar="N", min=0, help="The same seed gives the same result; 0 by default.")
]
Jobs = Annotated[
    int | None,
    Option("--jobs", metavar="N", min=1, help="Workers; all cores by default. The result does not depend on it."),
]

Field = Annotated[str, Option("--field", metavar="NAME", help="How teams with no strategy of their own bid.")]
# The catalogue's default, which is too slow to import for `--help`.
FIELD, ADVICE_FIELD = "market", "mixed"
Strategies = Annotated[
    list[str] | None,
    Option("--strategy", metavar="TEAM=NAME", help="One team's strategy: a name, a bid sheet or a .py file."),
]
Against = Annotated[
    str | None,
    Option("--against", metavar="NAME", help="history (the default, where there is one), market or any strategy."),
]
Teams = Annotated[list[str] | None, Option("--team", metavar="TEAM", help="Only this team. May be repeated.")]
Toughness = Annotated[
    float, Option("--toughness", metavar="TIMES", min=0, max=10, help="Scales how far real winners would have gone on.")
]
Log = Annotated[bool, Option("--log", help="Also show one run bid by bid, with each team's reasons.")]
LoggedRun = Annotated[int, Option("--log-run", metavar="N", min=1, help="Which run --log shows.")]

_TEAM = Option("--team", metavar="TEAM", help="A team's code, or any name it has had.")
Team = Annotated[str, _TEAM]
OptionalTeam = Annotated[str | None, _TEAM]
Brief = Annotated[Path | None, Option("--brief", metavar="FILE.toml", help="The team's own needs and limits.")]
Horizon = Annotated[
    int | None, Option("--horizon", metavar="SEASONS", min=1, help="How many seasons a player is valued over.")
]
Lock = Annotated[list[str] | None, Option("--lock", metavar="NAME", help="A player to buy. Repeat for more.")]
Exclude = Annotated[list[str] | None, Option("--exclude", metavar="NAME", help="A player not to buy. Repeat for more.")]
ScoutingWeight = Annotated[
    float | None,
    Option(metavar="SHARE", min=0, max=1, help="How much its marks, ranks or tiers count, 0 to 1; 0.5 by default."),
]

Port = Annotated[int, Option("--port", metavar="N", min=0, max=65535, help="0 takes any that is free.")]
Host = Annotated[str, Option(metavar="ADDRESS", help="Any but loopback opens the page to the network, with a token.")]
Browser = Annotated[bool, Option("--browser/--no-browser", help="Whether to open the page.")]
AdviceRuns = Annotated[int, Option("--runs", metavar="N", min=1, help="Auctions simulated for each lot's advice.")]


def option(metavar: str, help_text: str, *names: str) -> Any:
    """An option of one command. It is named for its parameter unless `names` are given."""
    return Option(*names, metavar=metavar, help=help_text)


@dataclass(frozen=True)
class RunOptions:
    """The seed of a simulation, and where it runs. `--runs` is each command's own, as its meaning varies."""

    seed: Seed = None
    jobs: Jobs = None
    cluster: Annotated[str | None, Option(metavar="ADDRESS", help="Run on the Dask scheduler at this address.")] = None

    def effort(self, runs: int, report: Callable[[int, int], None]) -> "Effort":
        from simulator.engine.batches import Effort

        return Effort(runs, self.seed or 0, self.jobs, self.cluster, report)


@dataclass(frozen=True)
class ModelOptions:
    """The models and the scouting table from which players are rated and priced."""

    scouting: Annotated[Path | None, Option(metavar="FILE", help="Your own view of players, as CSV or Excel.")] = None
    scouting_weight: ScoutingWeight = None
    # The published methods are for analysts: the manual lists them, and help stays short.
    rating: Annotated[str, Option(hidden=True)] = RATING
    grader: Annotated[str, Option(hidden=True)] = GRADER
    prices: Annotated[str, Option(hidden=True)] = PRICES

    @property
    def models(self) -> Models:
        weight = SCOUTING_WEIGHT if self.scouting_weight is None else self.scouting_weight
        return Models(self.rating, self.grader, self.prices, self.scouting, weight)


def expand_groups(command: Callable[..., None]) -> Callable[..., None]:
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
