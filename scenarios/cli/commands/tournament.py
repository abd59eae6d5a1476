"""`warroom tournament`."""

from typing import Annotated

from typer import Option

from scenarios.cli import options
from scenarios.cli.groups import Appraisal, Work
from scenarios.cli.output import Output, progress


def command(
    auctions: options.SomeAuctions,
    strategy: Annotated[
        list[str] | None,
        Option("--strategy", metavar="NAME", help="A name, a bid sheet or a .py file. All built-ins by default."),
    ] = None,
    against: options.Against = None,
    team: options.Seats = None,
    toughness: options.Toughness = 1,
    sold_only: Annotated[bool, Option("--sold-only", help="Keep from the seat those whom nobody bought.")] = False,
    copycats: Annotated[
        list[int] | None,
        Option("--copycats", metavar="N", help="Also play with N rivals using the strategy. May be repeated."),
    ] = None,
    ablate: Annotated[bool, Option("--ablate", help="Also switch off each ingredient in turn.")] = False,
    hindsight: Annotated[bool, Option(help="Whether to score on the seasons that followed.")] = True,
    runs: options.Runs = 300,
    *,
    work: Work,
    appraisal: Appraisal,
    output: Output,
) -> None:
    """Which way of bidding is best."""
    with progress("Playing") as advance:
        from scenarios.studies.tournament import tournament

        findings = tournament(
            auctions,
            strategy or (),
            against=against,
            teams=team or (),
            toughness=toughness,
            sold_only=sold_only,
            copycats=copycats or (),
            ablate=ablate,
            hindsight=hindsight,
            effort=work.effort(runs, advance),
            models=appraisal.models,
        )
    output.emit(findings)
