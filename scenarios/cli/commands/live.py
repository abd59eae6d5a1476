"""`warroom live`."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Option

from scenarios.cli import options
from scenarios.cli.groups import Appraisal
from scenarios.cli.output import Output, progress
from simulator.records.files.overwriting import declare_output


def command(
    auction: options.Auction,
    team: options.Team,
    journal: Annotated[
        Path, Option("--journal", metavar="FILE", help="Where the day is kept. The page begins a new one.")
    ],
    port: Annotated[int, Option("--port", metavar="N", min=0, max=65535, help="0 takes any that is free.")] = 8120,
    host: Annotated[
        str, Option("--host", metavar="ADDRESS", help="Any but loopback opens the page to the network, with a token.")
    ] = "127.0.0.1",
    browser: Annotated[bool, Option("--browser/--no-browser", help="Whether to open the page.")] = True,
    practice: Annotated[
        Literal["market", "history"] | None,
        Option("--practice", help="Hold the paddle against simulated rivals, or against a past year's real bids."),
    ] = None,
    runs: Annotated[int, Option("--runs", metavar="N", min=1, help="Auctions simulated for each lot's advice.")] = 300,
    seed: options.Seed = None,
    jobs: options.Jobs = None,
    brief: options.Brief = None,
    sheet: Annotated[
        Path | None, Option("--sheet", metavar="FILE", help="A bid sheet, whose limits are shown beside the advice.")
    ] = None,
    horizon: options.Horizon = None,
    *,
    appraisal: Appraisal,
    json: Annotated[bool, Option("--json", help="Print the plan from the journal's state, and serve no page.")] = False,
    out: Annotated[
        Path | None,
        Option("--out", metavar="PATH", help="Write that plan as .html, .xlsx, .json or CSV files, and serve no page."),
    ] = None,
) -> None:
    """The auction-day page: how high to go, lot by lot."""
    with progress("Getting ready"):
        from scenarios.history.journal import check_begun
        from scenarios.live.opening import open_day
        from scenarios.live.serving import listen, serve
        from scenarios.reports.files import check_destination
        from simulator.engine.batches import Effort

        out = out and declare_output(check_destination(out))
        if json or out:
            check_begun(journal.expanduser())
        listener = None if json or out else listen(host, port)
        day = open_day(
            auction,
            team,
            journal,
            brief=brief,
            sheet=sheet,
            horizon=horizon,
            scouting=appraisal.scouting,
            practice=practice,
            seed=seed or 0,
            rating=appraisal.rating,
            grader=appraisal.grader,
            prices=appraisal.prices,
            effort=Effort(runs, jobs=jobs),
        )
    if listener:
        serve(day, host, listener, browser)
    else:
        day.close()
        Output(json, out).emit(day.plan(runs))
