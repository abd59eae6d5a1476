"""`warroom player`."""

from typing import Annotated

from typer import Argument, Option

from scenarios.cli.groups import Appraisal
from scenarios.cli.output import Output, progress


def command(
    name: Annotated[str, Argument(metavar="NAME", help="Any unambiguous name, or a Cricsheet id.", show_default=False)],
    auction: Annotated[
        str | None, Option(metavar="YEAR|FOLDER", help="The auction. By default, the latest shipped one.")
    ] = None,
    similarity: Annotated[
        str, Option(metavar="NAME", help="jaccard, or matching to count traits that both lack.")
    ] = "jaccard",
    *,
    appraisal: Appraisal,
    output: Output,
) -> None:
    """One player's card: worth, grade, lift and lookalikes."""
    from scenarios.studies.player import player
    from simulator.records.auctions import shipped_names

    with progress("Rating players"):
        findings = player(auction or shipped_names()[-1], name, measure=similarity, models=appraisal.models)
    output.emit(findings)
