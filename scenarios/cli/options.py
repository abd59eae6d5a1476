"""Arguments and options that mean the same in every command."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from scenarios.reports.files import check_destination, check_file

Auction = Annotated[
    str, Argument(metavar="AUCTION", help="A shipped year, such as 2025, or a folder of your own.", show_default=False)
]
Auctions = Annotated[
    list[str] | None,
    Argument(metavar="[AUCTION]...", help="Shipped years, or folders of your own.", show_default=False),
]

Json = Annotated[bool, Option("--json", help="Print every table as JSON, and nothing else.")]
Out = Annotated[
    Path | None,
    Option(
        "--out",
        metavar="PATH",
        callback=lambda path: path and check_destination(path),
        help="Also write a .html page, a .xlsx workbook, a .json file or a folder of CSV files.",
    ),
]
Sales = Annotated[
    Path | None,
    Option(
        "--sales",
        metavar="FILE.csv",
        callback=lambda path: path and check_file(path, ".csv"),
        help="Also write every sale of every run.",
    ),
]

Runs = Annotated[int, Option("--runs", metavar="N", min=1, help="How many auctions to simulate.")]
Seed = Annotated[int, Option("--seed", metavar="N", min=0, help="The same seed gives the same result.")]
Jobs = Annotated[
    int | None,
    Option("--jobs", metavar="N", min=1, help="Workers; all cores by default. The result does not depend on it."),
]
Cluster = Annotated[
    str | None, Option("--cluster", metavar="ADDRESS", help="Run on the Dask scheduler at this address.")
]

Seating = Annotated[
    list[str] | None,
    Option("--strategy", metavar="TEAM=NAME", help="One team's strategy: a name, a bid sheet or a .py file."),
]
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
Scouting = Annotated[
    Path | None, Option("--scouting", metavar="FILE", help="Your own view of players, as CSV or Excel.")
]

# The published methods are for analysts: the manual lists them, and help stays short.
Rating = Annotated[str, Option("--rating", metavar="NAME", hidden=True)]
Grader = Annotated[str, Option("--grader", metavar="NAME", hidden=True)]
Prices = Annotated[str, Option("--prices", metavar="NAME", hidden=True)]
# Those of `Models`, which is too slow to import for `--help`.
RATING, GRADER, PRICES = "impact", "c5.0-blend", "market"
