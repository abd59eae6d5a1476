"""`warroom tune`."""

from typing import Annotated

from typer import Option

from scenarios.cli import options
from scenarios.cli.groups import Appraisal, Work
from scenarios.cli.output import Output, progress


def command(
    auctions: options.SomeAuctions,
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
    against: options.Against = None,
    team: options.Seats = None,
    toughness: options.Toughness = 1,
    runs: options.Runs = 100,
    *,
    work: Work,
    appraisal: Appraisal,
    output: Output,
) -> None:
    """A strategy's best settings."""
    with progress("Tuning") as advance:
        from scenarios.studies.tune import tune

        findings = tune(
            auctions,
            strategy,
            test=test or (),
            against=against,
            teams=team or (),
            toughness=toughness,
            trials=trials,
            effort=work.effort(runs, advance),
            models=appraisal.models,
        )
    output.emit(findings)
