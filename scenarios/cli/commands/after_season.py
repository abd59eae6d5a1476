"""The commands for after the season: new matches, the next auction's folder, trades and retention."""

from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from scenarios.cli import options
from scenarios.cli.options import ModelOptions, Repeated, RunOptions, option
from scenarios.cli.output import Output, progress


def import_command(
    paths: Annotated[
        list[Path], Argument(metavar="PATH...", help="Cricsheet JSON: zips, folders or files.", show_default=False)
    ],
    skip_damaged: Annotated[
        bool, Option("--skip-damaged", help="Import the sound files even if some are damaged.")
    ] = False,
    jobs: options.Jobs = None,
    *,
    output: Output,
) -> None:
    """Add newer matches from Cricsheet to your record."""
    from scenarios.studies.import_matches import import_matches

    with progress("Importing") as advance:
        findings = import_matches(paths, jobs=jobs, skip_damaged=skip_damaged, progress=advance)
    output.emit(findings)


def new_command(
    folder: Annotated[Path, Argument(metavar="FOLDER", help="Where to write it.", show_default=False)],
    source: Annotated[str, option("AUCTION", "The auction before it: a year or a folder.", "--from")],
    mega: Annotated[
        bool, Option("--mega", help="Pool the squads, and guess retentions, sets and base prices.")
    ] = False,
    releases: Annotated[
        bool, Option("--releases", help="For a mini auction with no list yet: guess whom each side releases.")
    ] = False,
    official_list: Annotated[Path | None, option("FILE", "The league's list, as published.", "--list")] = None,
    held_on: Annotated[
        datetime | None, Option("--date", metavar="YYYY-MM-DD", formats=["%Y-%m-%d"], help="The day of the auction.")
    ] = None,
    purse: Annotated[str | None, option("MONEY", "The season's limit, such as 130cr.")] = None,
    *,
    output: Output,
) -> None:
    """A folder to edit for a coming auction."""
    from scenarios.studies.new import new
    from simulator.league.money import adopt, parse_money
    from simulator.records.folders.settings import locate, money_of

    adopt(money_of(locate(source)))
    day, limit = held_on.date() if held_on else None, parse_money(purse) if purse else None
    with progress("Preparing the folder"):
        findings = new(
            folder,
            source,
            mega=mega,
            releases=releases,
            official_list=official_list,
            held_on=day,
            purse_lakh=limit,
            out=output.out,
        )
    output.show(findings)


def trades_command(
    auction: options.Auction,
    team: options.Team,
    deal: Annotated[
        Repeated, option("TEXT", 'Score your own, as in "Pant at 15cr for Kuldeep + 2cr cash". Repeat for more.')
    ] = None,
    partner: Annotated[Repeated, option("TEAM", "Search only with this team. Repeat for more.", "--with")] = None,
    player: Annotated[Repeated, option("NAME", "Search only for deals that move him, ours or theirs.")] = None,
    keep: Annotated[Repeated, option("NAME", "A player who must not move. Repeat for more.")] = None,
    brief: options.Brief = None,
    horizon: Annotated[
        int | None, Option(metavar="SEASONS", min=1, help="Seasons to value; by default, to the next mega auction.")
    ] = None,
    field: options.Field = options.FIELD,
    runs: options.Runs = 200,
    *,
    run_options: RunOptions,
    model_options: ModelOptions,
    output: Output,
) -> None:
    """Deals that both teams should accept, or your own."""
    with progress("Valuing deals") as advance:
        from scenarios.studies.trading.trades import trades

        findings = trades(
            auction,
            team=team,
            deal=deal or (),
            partners=partner or (),
            players=player or (),
            keep=keep or (),
            brief=brief,
            horizon=horizon,
            field=field,
            effort=run_options.effort(runs, advance),
            models=model_options.models,
        )
    output.emit(findings)


def retain_command(
    auction: options.Auction,
    team: options.Team,
    ask: Annotated[Repeated, option("PLAYER=FEE", "The fee that he wants to stay.")] = None,
    refuses: Annotated[Repeated, option("PLAYER", "He will not be retained at any fee.")] = None,
    keep: Annotated[Repeated, option("PLAYER", "He stays, whatever the figures say.")] = None,
    own: Annotated[Repeated, option("A,B,C", "A keep-list of your own, to rank too.", "--list")] = None,
    expect: Annotated[Repeated, option("PLAYER=PRICE", "What he would fetch at the auction.")] = None,
    horizon: options.Horizon = None,
    win_price: Annotated[str | None, option("MONEY", "What one more win a season is worth to the owner.")] = None,
    field: options.Field = options.FIELD,
    runs: options.Runs = 250,
    *,
    run_options: RunOptions,
    model_options: ModelOptions,
    output: Output,
) -> None:
    """Whom to keep, release, buy back or match."""
    with progress("Playing out keep-lists") as advance:
        from scenarios.studies.retention.retain import retain
        from scenarios.studies.whatifs.options import by_player

        findings = retain(
            auction,
            team=team,
            asks=by_player("ask", ask),
            refusals=refuses or (),
            keep=keep or (),
            lists=[[name for name in names.split(",") if name.strip()] for names in own or ()],
            expected=by_player("expect", expect),
            win_price=win_price,
            horizon=horizon,
            field=field,
            effort=run_options.effort(runs, advance),
            models=model_options.models,
        )
    output.emit(findings)


COMMANDS: dict[str, Callable[..., None]] = {
    "import": import_command,
    "new": new_command,
    "trades": trades_command,
    "retain": retain_command,
}
