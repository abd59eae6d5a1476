"""`warroom auctions`."""

from typing import Annotated

from typer import Argument

from scenarios.cli import options
from scenarios.cli.output import emit


def command(
    auction: Annotated[str | None, Argument(metavar="[AUCTION]", help="A year or a folder to check.")] = None,
    json: options.Json = False,
    out: options.Out = None,
) -> None:
    """The auctions on hand, or a check of your own."""
    from scenarios.studies.auctions import auctions

    emit(auctions(auction), json, out)
