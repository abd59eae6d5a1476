"""`warroom backtest market`."""

from typing import Annotated

from typer import Option

from scenarios.cli import options
from scenarios.cli.output import emit, progress


def command(
    auctions: options.Auctions = None,
    field: Annotated[str, Option(metavar="NAME", help="How the teams bid.")] = "market",
    beside: Annotated[
        list[str] | None, Option(metavar="NAME", help="Another price model to score, or all for every one.")
    ] = None,
    runs: options.Runs = 2000,
    seed: options.Seed = 0,
    jobs: options.Jobs = None,
    rating: options.Rating = options.RATING,
    grader: options.Grader = options.GRADER,
    prices: options.Prices = options.PRICES,
    json: options.Json = False,
    out: options.Out = None,
) -> None:
    """Forecast prices and buyers against the real ones."""
    with progress("Simulating") as advance:
        from scenarios.studies.backtest_market import backtest_market
        from scenarios.studies.opening import Models
        from simulator.engine.batches import Effort

        findings = backtest_market(
            auctions or (),
            field=field,
            beside=beside or (),
            effort=Effort(runs, seed, jobs, report=advance),
            models=Models(rating, grader, prices),
        )
    emit(findings, json, out)
