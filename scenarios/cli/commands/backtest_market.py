"""`warroom backtest market`."""

from typing import Annotated

from typer import Option

from scenarios.cli import options
from scenarios.cli.groups import Appraisal, Work
from scenarios.cli.output import Output, progress


def command(
    auctions: options.Auctions = None,
    field: options.Field = options.FIELD,
    beside: Annotated[
        list[str] | None, Option(metavar="NAME", help="Another price model to score, or all for every one.")
    ] = None,
    runs: options.Runs = 2000,
    *,
    work: Work,
    appraisal: Appraisal,
    output: Output,
) -> None:
    """Forecast prices and buyers against the real ones."""
    with progress("Simulating") as advance:
        from scenarios.studies.backtest_market import backtest_market

        findings = backtest_market(
            auctions or (),
            field=field,
            beside=beside or (),
            effort=work.effort(runs, advance),
            models=appraisal.models,
        )
    output.emit(findings)
