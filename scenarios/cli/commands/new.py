"""`warroom new`."""

from datetime import datetime
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from scenarios.cli.output import Output, progress


def command(
    folder: Annotated[Path, Argument(metavar="FOLDER", help="Where to write it.", show_default=False)],
    source: Annotated[str, Option("--from", metavar="AUCTION", help="The auction before it: a year or a folder.")],
    mega: Annotated[
        bool, Option("--mega", help="Pool the squads, and guess retentions, sets and base prices.")
    ] = False,
    releases: Annotated[
        bool, Option("--releases", help="For a mini auction with no list yet: guess whom each side releases.")
    ] = False,
    official_list: Annotated[
        Path | None, Option("--list", metavar="FILE", help="The league's list, as published.")
    ] = None,
    held_on: Annotated[
        datetime | None, Option("--date", metavar="YYYY-MM-DD", formats=["%Y-%m-%d"], help="The day of the auction.")
    ] = None,
    purse: Annotated[str | None, Option("--purse", metavar="MONEY", help="The season's limit, such as 130cr.")] = None,
    *,
    output: Output,
) -> None:
    """A folder to edit for a coming auction."""
    from scenarios.studies.new import new
    from simulator.league.money import parse_money

    day, limit = held_on.date() if held_on else None, parse_money(purse) if purse else None
    with progress("Preparing the folder"):
        findings = new(
            folder, source, mega=mega, releases=releases, official_list=official_list, held_on=day, purse_lakh=limit
        )
    output.emit(findings)
