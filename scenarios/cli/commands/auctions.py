"""`warroom auctions`."""

from typing import Annotated

from typer import Argument

from scenarios.cli.output import Output


def command(
    auction: Annotated[str | None, Argument(metavar="[AUCTION]", help="A year or a folder to check.")] = None,
    *,
    output: Output,
) -> None:
    """The auctions on hand, or a check of your own."""
    from scenarios.studies.auctions import auctions

    output.emit(auctions(auction))
