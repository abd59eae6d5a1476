"""`warroom tournament`."""

from typing import Annotated

from typer import Argument, Option

from scenarios.cli import options
from scenarios.cli.output import emit, progress

Auctions = Annotated[list[str], Argument(metavar="AUCTION...", help="Shipped years, or folders of your own.")]
Against = Annotated[
    str | None,
    Option("--against", metavar="NAME", help="history (the default, where there is one), market or any strategy."),
]
Teams = Annotated[list[str] | None, Option("--team", metavar="TEAM", help="Only this seat. May be repeated.")]


def command(
    auctions: Auctions,
    strategy: Annotated[
        list[str] | None,
        Option("--strategy", metavar="NAME", help="A name, a bid sheet or a .py file. All built-ins by default."),
    ] = None,
    against: Against = None,
    team: Teams = None,
    toughness: options.Toughness = 1,
    sold_only: Annotated[bool, Option("--sold-only", help="Keep from the seat those whom nobody bought.")] = False,
    copycats: Annotated[
        list[int] | None,
        Option("--copycats", metavar="N", help="Also play with N rivals using the strategy. May be repeated."),
    ] = None,
    ablate: Annotated[bool, Option("--ablate", help="Also switch off each ingredient in turn.")] = False,
    hindsight: Annotated[bool, Option(help="Whether to score on the seasons that followed.")] = True,
    runs: options.Runs = 300,
    seed: options.Seed = 0,
    jobs: options.Jobs = None,
    cluster: options.Cluster = None,
    scouting: options.Scouting = None,
    rating: options.Rating = options.RATING,
    grader: options.Grader = options.GRADER,
    prices: options.Prices = options.PRICES,
    json: options.Json = False,
    out: options.Out = None,
) -> None:
    """Which way of bidding is best."""
    with progress("Playing") as advance:
        from scenarios.studies.opening import Models
        from scenarios.studies.tournament import tournament
        from simulator.engine.batches import Effort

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
            effort=Effort(runs, seed, jobs, cluster, advance),
            models=Models(rating, grader, prices, scouting),
        )
    emit(findings, json, out)
