"""The command for auction day."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Literal

from typer import Option

from scenarios.cli import options
from scenarios.cli.options import ModelOptions, option
from scenarios.cli.output import Output, progress
from scenarios.reports.files import check_destination
from simulator.records.files.overwriting import declare_output


def live_command(
    auction: options.Auction,
    team: options.Team,
    journal: Annotated[Path, option("FILE", "Where the day is kept. The page begins a new one.")],
    port: options.Port = 8120,
    host: options.Host = "127.0.0.1",
    browser: options.Browser = True,
    practice: Annotated[
        Literal["market", "history"] | None,
        Option("--practice", help="Bid against simulated rivals, or against a past year's real bids."),
    ] = None,
    runs: options.AdviceRuns = 300,
    seed: options.Seed = None,
    jobs: options.Jobs = None,
    brief: options.Brief = None,
    sheet: Annotated[Path | None, option("FILE", "A bid sheet, whose limits are shown beside the advice.")] = None,
    horizon: options.Horizon = None,
    *,
    model_options: ModelOptions,
    json: Annotated[bool, Option("--json", help="Print the plan from the journal's state, and serve no page.")] = False,
    out: Annotated[
        Path | None, option("PATH", "Write that plan as .html, .xlsx, .json or CSV files, and serve no page.")
    ] = None,
) -> None:
    """The auction-day page: how high to go, lot by lot."""
    with progress("Getting ready"):
        from scenarios.history.journal import check_begun
        from scenarios.live.opening import open_day
        from scenarios.live.serving import listen, serve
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
            scouting=model_options.scouting,
            scouting_weight=model_options.scouting_weight,
            practice=practice,
            seed=seed or 0,
            rating=model_options.rating,
            grader=model_options.grader,
            prices=model_options.prices,
            effort=Effort(runs, jobs=jobs),
        )
    if listener:
        serve(day, host, listener, browser)
    else:
        day.close()
        Output(json, out).emit(day.plan(runs))


COMMANDS: dict[str, Callable[..., None]] = {"live": live_command}
