"""`warroom check-strategy`."""

from typing import Annotated

from typer import Argument, Exit, Option

from scenarios.cli import options
from scenarios.cli.groups import Appraisal
from scenarios.cli.output import Output, progress


def command(
    strategy: Annotated[str, Argument(metavar="NAME", help="A .py file, a bid sheet or a built-in name.")],
    auction: Annotated[str, Option("--auction", metavar="AUCTION", help="Where to try it.")] = "2025",
    team: options.OptionalTeam = None,
    *,
    appraisal: Appraisal,
    output: Output,
) -> None:
    """Run the tests that every strategy must pass.

    The exit status is 1 if it fails any.
    """
    with progress("Checking"):
        from scenarios.studies.check_strategy import check_strategy

        findings = check_strategy(strategy, auction, team=team, models=appraisal.models)
    output.emit(findings)
    if not findings["checks"]["passed"].all():
        raise Exit(1)
