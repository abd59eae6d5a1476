"""`warroom players`."""

from typing import Annotated

from typer import Option

from scenarios.cli import options
from scenarios.cli.groups import Appraisal
from scenarios.cli.output import Output, progress


def command(
    auction: options.Auction,
    team: options.OptionalTeam = None,
    needs: Annotated[
        str | None, Option(metavar="BAT,BOWL,EXP", help="Your own requirement points for MVP, as in 5,3,1.")
    ] = None,
    role: Annotated[str | None, Option(metavar="NAME", help="Only: batter, keeper, all-rounder or bowler.")] = None,
    position: Annotated[
        str | None, Option(metavar="NAME", help="Only: opener, middle, keeper, all-rounder, new-ball, death or spin.")
    ] = None,
    overseas: Annotated[bool | None, Option("--overseas/--home", help="Only overseas players, or only others.")] = None,
    listed: Annotated[bool, Option("--listed", help="Leave out the players whom teams hold.")] = False,
    sort: Annotated[str, Option(metavar="COLUMN", help="Such as mvp, price, quality or grade.")] = "impact",
    top: Annotated[int, Option(metavar="N", min=1, help="Rows to show. Files and JSON have them all.")] = 30,
    *,
    appraisal: Appraisal,
    output: Output,
) -> None:
    """The board: every player's impact, grade and price."""
    from scenarios.studies.players import players

    with progress("Rating players"):
        findings = players(
            auction,
            team=team,
            needs=needs,
            role=role,
            position=position,
            overseas=overseas,
            listed_only=listed,
            sort=sort,
            top=top,
            models=appraisal.models,
        )
    output.emit(findings)
