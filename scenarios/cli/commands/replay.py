"""`warroom replay`."""

from typing import Annotated

from typer import Option

from scenarios.cli import options
from scenarios.cli.groups import Appraisal, Work
from scenarios.cli.output import Output, progress, sales_to
from simulator.league.errors import UserError


def command(
    auction: options.Auction,
    strategy: options.Seating = None,
    without: Annotated[
        list[str] | None,
        Option("--without", metavar="PLAYER", help="His real buyer lets him go. Repeat for more."),
    ] = None,
    start_at: Annotated[
        str | None, Option("--from", metavar="PLAYER", help="Take over from this player's lot on, or from lot #N.")
    ] = None,
    toughness: options.Toughness = 1,
    runs: options.Runs = 1000,
    sales: options.Sales = None,
    log: options.Log = False,
    run: options.LoggedRun = 1,
    *,
    work: Work,
    appraisal: Appraisal,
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
                effort=work.effort(runs, advance),
                sales=sales_to(sales),
                log=run if log or run > 1 else None,
                models=appraisal.models,
            )
        else:
            findings = replay(auction, sales=sales_to(sales), log=log, models=appraisal.models)
    output.emit(findings)
