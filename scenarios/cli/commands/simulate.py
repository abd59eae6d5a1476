"""`warroom simulate`."""

from typing import Annotated

from typer import Option

from scenarios.cli import options
from scenarios.cli.output import emit, progress, sales_to


def command(
    auction: options.Auction,
    field: Annotated[
        str, Option(metavar="NAME", help="How the teams bid, unless --strategy says otherwise.")
    ] = "market",
    strategy: options.Seating = None,
    runs: options.Runs = 2000,
    seed: options.Seed = 0,
    jobs: options.Jobs = None,
    cluster: options.Cluster = None,
    sales: options.Sales = None,
    log: options.Log = False,
    run: options.LoggedRun = 1,
    scouting: options.Scouting = None,
    rating: options.Rating = options.RATING,
    grader: options.Grader = options.GRADER,
    prices: options.Prices = options.PRICES,
    json: options.Json = False,
    out: options.Out = None,
) -> None:
    """What will happen: prices, buyers and wins."""
    with progress("Simulating") as advance:
        from scenarios.studies.opening import Models
        from scenarios.studies.simulate import simulate
        from simulator.engine.batches import Effort

        findings = simulate(
            auction,
            field=field,
            strategies=strategy,
            effort=Effort(runs, seed, jobs, cluster, advance),
            sales=sales_to(sales),
            log=run if log or run > 1 else None,
            models=Models(rating, grader, prices, scouting),
        )
    emit(findings, json, out)
