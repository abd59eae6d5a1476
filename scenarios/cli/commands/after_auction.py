"""The commands for after the auction: its results, its replay, and replacements in the season."""

from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from scenarios.cli import options
from scenarios.cli.options import ModelOptions, Repeated, RunOptions, option
from scenarios.cli.output import Output, progress, sales_to
from scenarios.cli.pasting import file_or_pasted
from simulator.league.errors import UserError


def results_command(
    auction: options.Auction,
    sales: Annotated[
        Path | None, Argument(metavar="[FILE]", help="A table of sales. Without one, paste it.", show_default=False)
    ] = None,
    folder: Annotated[Path | None, option("FOLDER", "Where to write the auction with its results.", "--folder")] = None,
    *,
    output: Output,
) -> None:
    """Add an auction's results from a table of sales."""
    from scenarios.studies.results import results

    with file_or_pasted(sales) as path:
        output.emit(results(auction, path, folder=folder))


def replay_command(
    auction: options.Auction,
    strategy: options.Strategies = None,
    without: Annotated[Repeated, option("PLAYER", "His real buyer lets him go. Repeat for more.")] = None,
    start_at: Annotated[
        str | None, option("PLAYER", "Take over from this player's lot on, or from lot #N.", "--from")
    ] = None,
    toughness: options.Toughness = 1,
    runs: options.Runs = 1000,
    sales: options.Sales = None,
    log: options.Log = False,
    run: options.LoggedRun = 1,
    *,
    run_options: RunOptions,
    model_options: ModelOptions,
    output: Output,
) -> None:
    """What happened, or would have with other bids."""
    if start_at and not (strategy or without):
        raise UserError("--from says where a strategy takes over, so it needs --strategy TEAM=NAME.")
    with progress("Replaying") as advance:
        from scenarios.studies.replay import replay
        from scenarios.studies.takeover import takeover

        if strategy or without:
            findings = takeover(
                auction,
                strategy,
                without=without or (),
                start_at=start_at,
                toughness=toughness,
                effort=run_options.effort(runs, advance),
                sales=sales_to(sales),
                log=run if log or run > 1 else None,
                models=model_options.models,
            )
        else:
            findings = replay(auction, sales=sales_to(sales), log=log, models=model_options.models)
    output.emit(findings)


def replace_command(
    name: Annotated[str, Argument(metavar="NAME", help="The player who is ruled out.", show_default=False)],
    auction: Annotated[
        str | None, option("YEAR|FOLDER|JOURNAL", "That season's auction. By default, the latest shipped one.")
    ] = None,
    on: Annotated[
        datetime | None, Option(metavar="YYYY-MM-DD", formats=["%Y-%m-%d"], help="The day of the signing.")
    ] = None,
    exclude: Annotated[Repeated, option("NAME", "A player who cannot be had. Repeat for more.")] = None,
    *,
    model_options: ModelOptions,
    output: Output,
) -> None:
    """Who can be signed for an injured player."""
    from scenarios.studies.replace import replace as replacements
    from simulator.records.auctions import shipped_names

    with progress("Rating players"):
        findings = replacements(
            auction or shipped_names()[-1],
            name,
            on=on.date() if on else None,
            exclude=exclude or (),
            models=model_options.models,
        )
    output.emit(findings)


COMMANDS: dict[str, Callable[..., None]] = {
    "results": results_command,
    "replay": replay_command,
    "replace": replace_command,
}
