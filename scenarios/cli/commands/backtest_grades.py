"""`warroom backtest grades`."""

from typing import Annotated

from typer import Option

from scenarios.cli import options
from scenarios.cli.output import Output, progress


def command(
    auctions: options.Auctions = None,
    grader: Annotated[
        list[str] | None, Option(metavar="NAME", help="A grader to score; may be repeated. By default, all.")
    ] = None,
    rules: Annotated[bool, Option("--rules", help="Print the tree, as of the last auction, as rules.")] = False,
    *,
    output: Output,
) -> None:
    """How well the graders foresaw the next season."""
    from scenarios.studies.backtest_grades import backtest_grades

    with progress("Grading") as advance:
        findings = backtest_grades(auctions or (), graders=grader or (), rules=rules, progress=advance)
    output.emit(findings)
