"""Arguments and options that mean the same in every command."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from scenarios.reports.files import check_file
from simulator.records.files.overwriting import declare_output

Auction = Annotated[
    str, Argument(metavar="AUCTION", help="A shipped year, such as 2025, or a folder of your own.", show_default=False)
]
Auctions = Annotated[
    list[str] | None,
    Argument(metavar="[AUCTION]...", help="Shipped years, or folders of your own.", show_default=False),
]
SomeAuctions = Annotated[list[str], Argument(metavar="AUCTION...", help="Shipped years, or folders of your own.")]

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
FIELD = "market"
Seating = Annotated[
    list[str] | None,
    Option("--strategy", metavar="TEAM=NAME", help="One team's strategy: a name, a bid sheet or a .py file."),
]
Against = Annotated[
    str | None,
    Option("--against", metavar="NAME", help="history (the default, where there is one), market or any strategy."),
]
Seats = Annotated[list[str] | None, Option("--team", metavar="TEAM", help="Only this seat. May be repeated.")]
Toughness = Annotated[
    float, Option("--toughness", metavar="TIMES", min=0, max=10, help="Scales how far real winners would have gone on.")
]
Log = Annotated[bool, Option("--log", help="Also show one run bid by bid, with each side's reasons.")]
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
