"""`warroom retain`."""

from typing import Annotated

from typer import Option

from scenarios.cli import options
from scenarios.cli.groups import Appraisal, Work
from scenarios.cli.output import Output, progress

Many = list[str] | None


def command(
    auction: options.Auction,
    team: options.Team,
    ask: Annotated[Many, Option(metavar="PLAYER=FEE", help="The fee that he wants to stay.")] = None,
    refuses: Annotated[Many, Option(metavar="PLAYER", help="He will not be retained at any fee.")] = None,
    keep: Annotated[Many, Option(metavar="PLAYER", help="He stays, whatever the figures say.")] = None,
    own: Annotated[Many, Option("--list", metavar="A,B,C", help="A keep-list of your own, to rank too.")] = None,
    expect: Annotated[Many, Option(metavar="PLAYER=PRICE", help="What he would fetch at the auction.")] = None,
    horizon: options.Horizon = None,
    field: options.Field = options.FIELD,
    runs: options.Runs = 250,
    *,
    work: Work,
    appraisal: Appraisal,
    output: Output,
) -> None:
    """Whom to keep, release, buy back or match."""
    with progress("Playing out keep-lists") as advance:
        from scenarios.studies.retain import retain
        from scenarios.studies.whatifs.options import by_player

        findings = retain(
            auction,
            team=team,
            asks=by_player("ask", ask),
            refusals=refuses or (),
            keep=keep or (),
            lists=[[name for name in names.split(",") if name.strip()] for names in own or ()],
            expected=by_player("expect", expect),
            horizon=horizon,
            field=field,
            effort=work.effort(runs, advance),
            models=appraisal.models,
        )
    output.emit(findings)
