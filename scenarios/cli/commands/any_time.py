"""The commands for any time of year: the app, the auctions on hand, and players."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from scenarios.cli import options
from scenarios.cli.options import ModelOptions, option
from scenarios.cli.output import Output, progress
from simulator.league.errors import UserError


def open_command(
    auction: Annotated[
        str | None, Argument(metavar="[AUCTION]", help="A year or a folder; or choose on screen.")
    ] = None,
    team: options.OptionalTeam = None,
    brief: Annotated[Path | None, option("FILE.toml", "The brief to edit; TEAM-AUCTION-brief.toml by default.")] = None,
    scouting: Annotated[Path | None, option("FILE", "The table to edit; TEAM-AUCTION-scouting.csv by default.")] = None,
    scouting_weight: options.ScoutingWeight = None,
    port: options.Port = 8121,
    host: options.Host = "127.0.0.1",
    browser: options.Browser = True,
    runs: options.AdviceRuns = 300,
    jobs: options.Jobs = None,
    *,
    output: Output,
) -> None:
    """The app: everything on one screen, by mouse or touch.

    With --json or --out it gives the plan from the app's files, and serves no page.
    """
    from scenarios.live.serving import listen
    from scenarios.web.app import serve
    from scenarios.web.workspace import Workspace
    from simulator.engine.batches import Effort

    weight = ModelOptions(scouting_weight=scouting_weight).models.scouting_weight
    workspace = Workspace(Path(), auction, team, brief, scouting, weight)
    if not (output.json or output.out):
        serve(workspace, host, listen(host, port), browser, Effort(runs, jobs=jobs))
        return
    if not (workspace.auction and workspace.team):
        raise UserError("--json and --out give one team's plan, so they need an auction and --team.")
    with progress("Pricing the targets") as advance:
        from scenarios.studies.plan import plan

        files, effort = workspace.team_files(workspace.auction, workspace.team), Effort(runs, jobs=jobs, report=advance)
        findings = plan(
            files.opened.source, team=files.team, brief=files.brief_if_any, effort=effort, models=files.models
        )
    output.emit(findings)


def auctions_command(
    auction: Annotated[str | None, Argument(metavar="[AUCTION]", help="A year or a folder to check.")] = None,
    *,
    output: Output,
) -> None:
    """The auctions on hand, or a check of your own."""
    from scenarios.studies.auctions import auctions

    output.emit(auctions(auction))


def players_command(
    auction: options.Auction,
    team: options.OptionalTeam = None,
    needs: Annotated[str | None, option("BAT,BOWL,EXP", "Your own requirement points for MVP, as in 5,3,1.")] = None,
    role: Annotated[str | None, option("NAME", "Only: batter, keeper, all-rounder or bowler.")] = None,
    position: Annotated[
        str | None, option("NAME", "Only: opener, middle, keeper, all-rounder, new-ball, death or spin.")
    ] = None,
    overseas: Annotated[bool | None, Option("--overseas/--home", help="Only overseas players, or only others.")] = None,
    listed: Annotated[bool, Option("--listed", help="Leave out the players whom teams hold.")] = False,
    bats: Annotated[str | None, option("HAND", "Only: left or right.")] = None,
    bowls: Annotated[str | None, option("TYPE", "Only: pace, spin, left-arm-pace, off-spin, leg-spin…")] = None,
    phase: Annotated[
        str | None, option("NAME", "Only who bowls in: powerplay, middle or death. With --bats, who bats in it.")
    ] = None,
    ground: Annotated[str | None, option("NAME", "Only who has played there, with his figures.")] = None,
    country: Annotated[str | None, option("NAME", "Only this nationality.", "--country", "--nationality")] = None,
    min_age: Annotated[int | None, Option(metavar="YEARS", min=0, help="Only this age and over.")] = None,
    max_age: Annotated[int | None, Option(metavar="YEARS", min=0, help="Only this age and under.")] = None,
    min_price: Annotated[str | None, option("MONEY", "Only who is forecast to cost this or more.")] = None,
    max_price: Annotated[str | None, option("MONEY", "Only who is forecast to cost this or less.")] = None,
    competition: options.Competition = None,
    since: options.Since = None,
    sort: Annotated[str, option("COLUMN", "Such as price, mvp, or a split: spin, death, ground.")] = "impact",
    top: Annotated[int, Option(metavar="N", min=1, help="Rows to show. Files and JSON have them all.")] = 30,
    *,
    model_options: ModelOptions,
    output: Output,
) -> None:
    """The board: every player's impact, grade and price."""
    from scenarios.studies.players import players
    from simulator.league.money import adopt, parse_money
    from simulator.records.folders.settings import locate, money_of

    adopt(money_of(locate(auction)))
    with progress("Rating players"):
        findings = players(
            auction,
            team=team,
            needs=needs,
            role=role,
            position=position,
            overseas=overseas,
            listed_only=listed,
            bats=bats,
            bowls=bowls,
            phase=phase,
            ground=ground,
            country=country,
            min_age=min_age,
            max_age=max_age,
            min_price_lakh=None if min_price is None else parse_money(min_price),
            max_price_lakh=None if max_price is None else parse_money(max_price),
            competition=competition,
            since=since,
            sort=sort,
            top=top,
            all_columns=output.json or output.out is not None,
            models=model_options.models,
        )
    output.emit(findings)


def player_command(
    name: Annotated[str, Argument(metavar="NAME", help="Any unambiguous name, or a Cricsheet id.", show_default=False)],
    auction: options.CardAuction = None,
    competition: options.Competition = None,
    since: options.Since = None,
    similarity: Annotated[str, option("NAME", "jaccard, or matching to count traits that both lack.")] = "jaccard",
    *,
    model_options: ModelOptions,
    output: Output,
) -> None:
    """Anyone's card: record, splits, worth and lookalikes."""
    from scenarios.studies.player import player

    with progress("Rating players"):
        findings = player(
            auction, name, competition=competition, since=since, measure=similarity, models=model_options.models
        )
    output.emit(findings)


def compare_command(
    names: Annotated[list[str], Argument(metavar="NAME NAME...", help="Two or more players.", show_default=False)],
    auction: options.CardAuction = None,
    team: options.OptionalTeam = None,
    competition: options.Competition = None,
    since: options.Since = None,
    *,
    model_options: ModelOptions,
    output: Output,
) -> None:
    """Players side by side, with what each adds and costs."""
    from scenarios.studies.compare_players import compare

    with progress("Rating players"):
        findings = compare(names, auction, team=team, competition=competition, since=since, models=model_options.models)
    output.emit(findings)


COMMANDS: dict[str, Callable[..., None]] = {
    "open": open_command,
    "auctions": auctions_command,
    "players": players_command,
    "player": player_command,
    "compare": compare_command,
}
