"""`warroom plan`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from scenarios.cli import options
from scenarios.cli.groups import Appraisal, Work
from scenarios.cli.output import Output, progress, say_written
from scenarios.reports.files import check_file
from simulator.records.files.overwriting import declare_output


def command(
    auction: options.Auction,
    team: options.Team,
    lock: options.Lock = None,
    exclude: options.Exclude = None,
    target: Annotated[list[str] | None, Option(metavar="NAME", help="A player to price too. Repeat for more.")] = None,
    brief: options.Brief = None,
    horizon: options.Horizon = 1,
    field: options.Field = options.FIELD,
    measures: Annotated[bool, Option("--measures", help="Also show MVP, grade and lift.")] = False,
    sheet: Annotated[
        Path | None,
        Option(
            metavar="FILE",
            callback=lambda path: path and declare_output(check_file(path, ".csv", ".xlsx")),
            help="Also write a .csv or .xlsx bid sheet, to edit and play as a strategy.",
        ),
    ] = None,
    play: Annotated[int, Option(metavar="N", min=0, help="The most targets to price by play-outs.")] = 15,
    runs: Annotated[int, Option(metavar="N", min=1, help="The most auctions for each side of a play-out.")] = 400,
    *,
    work: Work,
    appraisal: Appraisal,
    output: Output,
) -> None:
    """The sheet to take into the room: targets and limits."""
    with progress("Pricing the targets") as advance:
        from scenarios.studies.plan import plan
        from scenarios.studies.planning.sheet import save_sheet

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
            effort=work.effort(runs, advance),
            models=appraisal.models,
        )
    try:
        if sheet:
            save_sheet(findings, sheet)
    finally:
        output.emit(findings)
    if sheet:
        say_written(sheet)
