"""`warroom backtest ratings`."""

from typing import Annotated

from typer import Option

from scenarios.cli import options
from scenarios.cli.output import Output, progress


def command(
    auctions: options.Auctions = None,
    rating: Annotated[
        list[str] | None, Option(metavar="NAME", help="A published rating to score as well; may be repeated.")
    ] = None,
    *,
    output: Output,
) -> None:
    """How well the ratings foresaw the next season."""
    from scenarios.studies.backtest_ratings import backtest_ratings

    with progress("Rating") as advance:
        findings = backtest_ratings(auctions or (), ratings=rating or (), progress=advance)
    output.emit(findings)
