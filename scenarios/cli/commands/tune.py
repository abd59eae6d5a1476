"""`warroom tune`."""

from typing import Annotated

from typer import Option

from scenarios.cli import options
from scenarios.cli.commands.tournament import Against, Auctions, Teams
from scenarios.cli.output import emit, progress


def command(
    auctions: Auctions,
    strategy: Annotated[
        str, Option("--strategy", metavar="NAME", help="A name or a .py file. Settings typed after it are held fixed.")
    ],
    test: Annotated[
        list[str] | None,
        Option("--test", metavar="AUCTION", help="Where to test the result; the two nearest shipped years by default."),
    ] = None,
    trials: Annotated[
        int | None, Option("--trials", metavar="N", help="Sets of settings to try; about 20 a setting by default.")
    ] = None,
    against: Against = None,
    team: Teams = None,
    toughness: options.Toughness = 1,
    runs: options.Runs = 100,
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
    """A strategy's best settings."""
    with progress("Tuning") as advance:
        from scenarios.studies.opening import Models
        from scenarios.studies.tune import tune
        from simulator.engine.batches import Effort

        findings = tune(
            auctions,
            strategy,
            test=test or (),
            against=against,
            teams=team or (),
            toughness=toughness,
            trials=trials,
            effort=Effort(runs, seed, jobs, cluster, advance),
            models=Models(rating, grader, prices, scouting),
        )
    emit(findings, json, out)
