"""`warroom plan`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from scenarios.cli import options
from scenarios.cli.output import emit, progress
from scenarios.reports.files import check_file


def command(
    auction: options.Auction,
    team: options.Team,
    lock: Annotated[list[str] | None, Option(metavar="NAME", help="A player to buy. Repeat for more.")] = None,
    exclude: Annotated[list[str] | None, Option(metavar="NAME", help="A player not to buy. Repeat for more.")] = None,
    target: Annotated[list[str] | None, Option(metavar="NAME", help="A player to price too. Repeat for more.")] = None,
    brief: options.Brief = None,
    horizon: options.Horizon = 1,
    scouting: options.Scouting = None,
    field: Annotated[str, Option(metavar="NAME", help="How the rivals bid.")] = "market",
    measures: Annotated[bool, Option("--measures", help="Also show MVP, grade and lift.")] = False,
    sheet: Annotated[
        Path | None,
        Option(
            metavar="FILE",
            callback=lambda path: path and check_file(path, ".csv", ".xlsx"),
            help="Also write a .csv or .xlsx bid sheet, to edit and play as a strategy.",
        ),
    ] = None,
    play: Annotated[int, Option(metavar="N", min=0, help="The most targets to price by play-outs.")] = 15,
    runs: Annotated[int, Option(metavar="N", min=1, help="The most auctions for each side of a play-out.")] = 400,
    seed: options.Seed = 0,
    jobs: options.Jobs = None,
    rating: options.Rating = options.RATING,
    grader: options.Grader = options.GRADER,
    prices: options.Prices = options.PRICES,
    json: options.Json = False,
    out: options.Out = None,
) -> None:
    """The sheet to take into the room: targets and limits."""
    with progress("Pricing the targets") as advance:
        from scenarios.studies.opening import Models
        from scenarios.studies.plan import plan
        from scenarios.studies.planning.sheet import save_sheet
        from simulator.engine.batches import Effort

        findings = plan(
            auction,
            team=team,
            lock=lock or (),
            exclude=exclude or (),
            targets=target or (),
            brief=brief,
            horizon=horizon or 1,
            field=field,
            play=play,
            measures=measures,
            effort=Effort(runs, seed, jobs, report=advance),
            models=Models(rating, grader, prices, scouting),
        )
    try:
        if sheet:
            save_sheet(findings, sheet)
    finally:
        emit(findings, json, out)
