"""`warroom squad`."""

from typing import Annotated

from typer import Option

from scenarios.cli import options
from scenarios.cli.groups import Appraisal
from scenarios.cli.output import Output, progress


def command(
    auction: options.Auction,
    team: options.Team,
    lock: options.Lock = None,
    exclude: options.Exclude = None,
    brief: options.Brief = None,
    horizon: options.Horizon = 1,
    wins: Annotated[float | None, Option(metavar="N", help="Find the cheapest squad that expects this many.")] = None,
    alternatives: Annotated[int, Option(metavar="N", help="How many next-best squads to find.")] = 2,
    price_level: Annotated[
        float | None, Option(metavar="CHANCE", help="Allow prices with this chance of being enough, such as 0.75.")
    ] = None,
    *,
    appraisal: Appraisal,
    output: Output,
) -> None:
    """The best squad that a team's purse buys."""
    from scenarios.studies.squad import squad

    with progress("Choosing the squad"):
        findings = squad(
            auction,
            team=team,
            lock=lock or (),
            exclude=exclude or (),
            brief=brief,
            horizon=horizon or 1,
            wins=wins,
            alternatives=alternatives,
            price_level=price_level,
            models=appraisal.models,
        )
    output.emit(findings)
