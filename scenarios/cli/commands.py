"""Every `warroom` command: each parses its options, calls one study and renders the findings.

A command's docstring is its help, and `help.py` says under which heading it is listed. Each imports its study when
it is called, so that `--help` does not wait for pandas or Numba.
"""

from collections.abc import Callable
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Exit, Option

from scenarios.cli import options
from scenarios.cli.options import ModelOptions, Repeated, RunOptions
from scenarios.cli.output import Output, progress, sales_to, say_written
from scenarios.cli.pasting import file_or_pasted
from scenarios.reports.files import check_destination, check_file
from simulator.league.errors import UserError
from simulator.records.files.overwriting import declare_output

Command = Callable[..., None]
# By the words that are typed after `warroom`.
COMMANDS: dict[str, Command] = {}


def command(words: str) -> Callable[[Command], Command]:
    """A decorator that registers a function as `warroom WORDS`."""
    return lambda function: COMMANDS.setdefault(words, function)


def _option(metavar: str, help_text: str, *names: str) -> Any:
    return Option(*names, metavar=metavar, help=help_text)


@command("open")
def open_command(
    auction: Annotated[
        str | None, Argument(metavar="[AUCTION]", help="A year or a folder; or choose on screen.")
    ] = None,
    team: options.OptionalTeam = None,
    brief: Annotated[
        Path | None, _option("FILE.toml", "The brief to edit; TEAM-AUCTION-brief.toml by default.")
    ] = None,
    scouting: Annotated[
        Path | None, _option("FILE", "The table to edit; TEAM-AUCTION-scouting.csv by default.")
    ] = None,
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


@command("auctions")
def auctions_command(
    auction: Annotated[str | None, Argument(metavar="[AUCTION]", help="A year or a folder to check.")] = None,
    *,
    output: Output,
) -> None:
    """The auctions on hand, or a check of your own."""
    from scenarios.studies.auctions import auctions

    output.emit(auctions(auction))


@command("replay")
def replay_command(
    auction: options.Auction,
    strategy: options.Strategies = None,
    without: Annotated[Repeated, _option("PLAYER", "His real buyer lets him go. Repeat for more.")] = None,
    start_at: Annotated[
        str | None, _option("PLAYER", "Take over from this player's lot on, or from lot #N.", "--from")
    ] = None,
    toughness: options.Toughness = 1,
    runs: options.Runs = 1000,
    sales: options.Sales = None,
    log: options.Log = False,
    run: options.LoggedRun = 1,
    *,
    run_options: RunOptions,
    model_options: ModelOptions,
    output: Output,
) -> None:
    """What happened, or would have with other bids."""
    if start_at and not (strategy or without):
        raise UserError("--from says where a strategy takes over, so it needs --strategy TEAM=NAME.")
    with progress("Replaying") as advance:
        from scenarios.studies.replay import replay
        from scenarios.studies.takeover import takeover

        if strategy or without:
            findings = takeover(
                auction,
                strategy,
                without=without or (),
                start_at=start_at,
                toughness=toughness,
                effort=run_options.effort(runs, advance),
                sales=sales_to(sales),
                log=run if log or run > 1 else None,
                models=model_options.models,
            )
        else:
            findings = replay(auction, sales=sales_to(sales), log=log, models=model_options.models)
    output.emit(findings)


@command("simulate")
def simulate_command(
    auction: options.Auction,
    field: options.Field = options.FIELD,
    strategy: options.Strategies = None,
    runs: options.Runs = 2000,
    sales: options.Sales = None,
    log: options.Log = False,
    run: options.LoggedRun = 1,
    *,
    run_options: RunOptions,
    model_options: ModelOptions,
    output: Output,
) -> None:
    """What will happen: prices, buyers and wins."""
    with progress("Simulating") as advance:
        from scenarios.studies.simulate import simulate

        findings = simulate(
            auction,
            field=field,
            strategies=strategy,
            effort=run_options.effort(runs, advance),
            sales=sales_to(sales),
            log=run if log or run > 1 else None,
            models=model_options.models,
        )
    output.emit(findings)


@command("players")
def players_command(
    auction: options.Auction,
    team: options.OptionalTeam = None,
    needs: Annotated[str | None, _option("BAT,BOWL,EXP", "Your own requirement points for MVP, as in 5,3,1.")] = None,
    role: Annotated[str | None, _option("NAME", "Only: batter, keeper, all-rounder or bowler.")] = None,
    position: Annotated[
        str | None, _option("NAME", "Only: opener, middle, keeper, all-rounder, new-ball, death or spin.")
    ] = None,
    overseas: Annotated[bool | None, Option("--overseas/--home", help="Only overseas players, or only others.")] = None,
    listed: Annotated[bool, Option("--listed", help="Leave out the players whom teams hold.")] = False,
    bats: Annotated[str | None, _option("HAND", "Only: left or right.")] = None,
    bowls: Annotated[str | None, _option("TYPE", "Only: pace, spin, left-arm-pace, off-spin, leg-spin…")] = None,
    phase: Annotated[
        str | None, _option("NAME", "Only who bowls in: powerplay, middle or death. With --bats, who bats in it.")
    ] = None,
    ground: Annotated[str | None, _option("NAME", "Only who has played there, with his figures.")] = None,
    country: Annotated[str | None, _option("NAME", "Only this nationality.", "--country", "--nationality")] = None,
    min_age: Annotated[int | None, Option(metavar="YEARS", min=0, help="Only this age and over.")] = None,
    max_age: Annotated[int | None, Option(metavar="YEARS", min=0, help="Only this age and under.")] = None,
    min_price: Annotated[str | None, _option("MONEY", "Only who is forecast to cost this or more.")] = None,
    max_price: Annotated[str | None, _option("MONEY", "Only who is forecast to cost this or less.")] = None,
    competition: options.Competition = None,
    since: options.Since = None,
    sort: Annotated[str, _option("COLUMN", "Such as price, mvp, or a split: spin, death, ground.")] = "impact",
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
            models=model_options.models,
        )
    output.emit(findings)


@command("player")
def player_command(
    name: Annotated[str, Argument(metavar="NAME", help="Any unambiguous name, or a Cricsheet id.", show_default=False)],
    auction: options.CardAuction = None,
    competition: options.Competition = None,
    since: options.Since = None,
    similarity: Annotated[str, _option("NAME", "jaccard, or matching to count traits that both lack.")] = "jaccard",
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


@command("compare")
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


@command("squad")
def squad_command(
    auction: options.Auction,
    team: options.Team,
    lock: options.Lock = None,
    exclude: options.Exclude = None,
    brief: options.Brief = None,
    horizon: options.Horizon = 1,
    wins: Annotated[float | None, _option("N", "Find the cheapest squad that expects this many.")] = None,
    alternatives: Annotated[int, _option("N", "How many next-best squads to find.")] = 2,
    price_level: Annotated[
        float | None, _option("CHANCE", "Allow prices with this chance of being enough, such as 0.75.")
    ] = None,
    *,
    model_options: ModelOptions,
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
            models=model_options.models,
        )
    output.emit(findings)


@command("plan")
def plan_command(
    auction: options.Auction,
    team: options.Team,
    lock: options.Lock = None,
    exclude: options.Exclude = None,
    target: Annotated[Repeated, _option("NAME", "A player to price too. Repeat for more.")] = None,
    brief: options.Brief = None,
    horizon: options.Horizon = 1,
    field: options.Field = options.ADVICE_FIELD,
    measures: Annotated[bool, Option("--measures", help="Also show MVP, grade and lift.")] = False,
    sheet: Annotated[
        Path | None,
        Option(
            metavar="FILE",
            callback=lambda path: path and declare_output(check_file(path, ".csv", ".xlsx")),
            help="Also write a .csv or .xlsx bid sheet, to edit and play as a strategy.",
        ),
    ] = None,
    play: Annotated[int, Option(metavar="N", min=0, help="The most prices to settle by play-outs.")] = 40,
    runs: Annotated[int, Option(metavar="N", min=1, help="The most auctions for each side of a play-out.")] = 300,
    *,
    run_options: RunOptions,
    model_options: ModelOptions,
    output: Output,
) -> None:
    """The sheet to take into the room: targets and limits."""
    with progress("Pricing the targets") as advance:
        from scenarios.studies.plan import plan
        from scenarios.studies.planning.sheet import save_sheet

        findings = plan(
            auction,
            team=team,
            lock=lock or (),
            exclude=exclude or (),
            targets=target or (),
            brief=brief,
            horizon=horizon or 1,
            field=field,
            play=play,
            measures=measures,
            effort=run_options.effort(runs, advance),
            models=model_options.models,
        )
    try:
        if sheet:
            save_sheet(findings, sheet)
    finally:
        output.emit(findings)
    if sheet:
        say_written(sheet)


@command("whatif")
def whatif_command(
    what: Annotated[
        str | None,
        Argument(metavar="[FILE.toml]", help="A what-if file, an example's name, or an auction to change by options."),
    ] = None,
    purse: Annotated[Repeated, _option("TEAM=+10cr", "More or less money, or a new purse. TEAM can be all.")] = None,
    withdraw: Annotated[Repeated, _option("PLAYER", "He is not in the auction.")] = None,
    retain: Annotated[Repeated, _option("PLAYER[=FEE]", "His old team keeps him.")] = None,
    release: Annotated[Repeated, _option("PLAYER", "His team puts him on the list.")] = None,
    trade: Annotated[Repeated, _option("PLAYER=TEAM", "He moves to this team.")] = None,
    sale: Annotated[Repeated, _option("TEAM=PLAYER@PRICE", "The team buys him at this price.")] = None,
    fixation: Annotated[Repeated, _option("TEAM=PLAYER@PRICE", "The team bids up to this price for him.")] = None,
    misses: Annotated[Repeated, _option("PLAYER=MATCHES", "He misses this many matches.")] = None,
    impact: Annotated[Repeated, _option("PLAYER=RUNS", "His rating, in runs a season.")] = None,
    rule: Annotated[Repeated, _option("NAME=VALUE", "A changed rule, such as overseas_max=7.")] = None,
    cards: Annotated[Repeated, _option("TEAM=N", "The team's right-to-match cards.")] = None,
    strategy: Annotated[Repeated, _option("TEAM=NAME", "The team bids otherwise, in the change only.")] = None,
    baseline_strategy: Annotated[Repeated, _option("TEAM=NAME", "How a team bids with or without the change.")] = None,
    field: Annotated[str | None, _option("NAME", "How the other teams bid; market by default.")] = None,
    team: options.OptionalTeam = None,
    brief: options.Brief = None,
    start_at: Annotated[str | None, _option("PLAYER", "Start from his lot in the real auction.", "--from")] = None,
    journal: Annotated[Path | None, _option("FILE", "Start from where a live auction has got to.")] = None,
    folder: Annotated[Path | None, _option("FOLDER", "Also write the changed auction here, to plan for it.")] = None,
    examples: Annotated[Path | None, _option("FOLDER", "Copy the examples here, to edit, and stop.")] = None,
    runs: Annotated[
        int | None, Option(metavar="N", min=1, help="Auctions with the change, and without; 2,000 by default.")
    ] = None,
    *,
    run_options: RunOptions,
    model_options: ModelOptions,
    output: Output,
) -> None:
    """What a change is worth, on the same random draws.

    Try: warroom whatif 2025 --purse CSK=+10cr. With no arguments it lists the examples.
    """
    from scenarios.studies.whatifs.examples import copy_examples, titles

    if examples:
        print(*copy_examples(examples), sep="\n")
        return
    if what is None and journal is None:
        listed = "".join(f"\n  {name:<16} {title}" for name, title in titles().items())
        raise UserError(f"Give a what-if file, an auction to change by options, or one of these examples:{listed}")
    with progress("Simulating") as advance:
        from scenarios.studies.whatif import whatif
        from scenarios.studies.whatifs.options import as_keys
        from simulator.engine.batches import Effort

        changes = {
            "purse": purse,
            "withdraw": withdraw,
            "retain": retain,
            "release": release,
            "trade": trade,
            "sale": sale,
            "fixation": fixation,
            "misses": misses,
            "impact": impact,
            "rule": rule,
            "cards": cards,
            "strategy": strategy,
            "baseline-strategy": baseline_strategy,
        }
        # These override the file's settings, so only those that were typed count.
        settings = {
            "field": field,
            "team": team,
            "brief": brief,
            "start_at": start_at,
            "journal": journal,
            "scouting": model_options.scouting,
            "scouting_weight": model_options.scouting_weight,
            "runs": runs,
            "seed": run_options.seed,
        }
        typed = {key: value for key, value in settings.items() if value is not None}
        findings = whatif(
            what or {},
            as_keys(changes) | typed,
            folder=folder,
            effort=run_options.effort(Effort.runs, advance),
            models=replace(model_options.models, scouting=None),
        )
    output.emit(findings)


@command("retain")
def retain_command(
    auction: options.Auction,
    team: options.Team,
    ask: Annotated[Repeated, _option("PLAYER=FEE", "The fee that he wants to stay.")] = None,
    refuses: Annotated[Repeated, _option("PLAYER", "He will not be retained at any fee.")] = None,
    keep: Annotated[Repeated, _option("PLAYER", "He stays, whatever the figures say.")] = None,
    own: Annotated[Repeated, _option("A,B,C", "A keep-list of your own, to rank too.", "--list")] = None,
    expect: Annotated[Repeated, _option("PLAYER=PRICE", "What he would fetch at the auction.")] = None,
    horizon: options.Horizon = None,
    win_price: Annotated[str | None, _option("MONEY", "What one more win a season is worth to the owner.")] = None,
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


@command("trades")
def trades_command(
    auction: options.Auction,
    team: options.Team,
    deal: Annotated[
        Repeated, _option("TEXT", 'Score your own, as in "Pant at 15cr for Kuldeep + 2cr cash". Repeat for more.')
    ] = None,
    partner: Annotated[Repeated, _option("TEAM", "Search only with this team. Repeat for more.", "--with")] = None,
    player: Annotated[Repeated, _option("NAME", "Search only for deals that move him, ours or theirs.")] = None,
    keep: Annotated[Repeated, _option("NAME", "A player who must not move. Repeat for more.")] = None,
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


@command("rivals")
def rivals_command(
    auction: options.Auction,
    team: options.OptionalTeam = None,
    field: options.Field = options.FIELD,
    runs: options.Runs = 500,
    *,
    run_options: RunOptions,
    model_options: ModelOptions,
    output: Output,
) -> None:
    """The room: each team's purse, holes and targets."""
    with progress("Simulating the room") as advance:
        from scenarios.studies.rivals import rivals

        effort = run_options.effort(runs, advance)
        findings = rivals(auction, team=team, field=field, effort=effort, models=model_options.models)
    output.emit(findings)


@command("replace")
def replace_command(
    name: Annotated[str, Argument(metavar="NAME", help="The player who is ruled out.", show_default=False)],
    auction: Annotated[
        str | None, _option("YEAR|FOLDER|JOURNAL", "That season's auction. By default, the latest shipped one.")
    ] = None,
    on: Annotated[
        datetime | None, Option(metavar="YYYY-MM-DD", formats=["%Y-%m-%d"], help="The day of the signing.")
    ] = None,
    exclude: Annotated[Repeated, _option("NAME", "A player who cannot be had. Repeat for more.")] = None,
    *,
    model_options: ModelOptions,
    output: Output,
) -> None:
    """Who can be signed for an injured player."""
    from scenarios.studies.replace import replace as replacements
    from simulator.records.auctions import shipped_names

    with progress("Rating players"):
        findings = replacements(
            auction or shipped_names()[-1],
            name,
            on=on.date() if on else None,
            exclude=exclude or (),
            models=model_options.models,
        )
    output.emit(findings)


@command("live")
def live_command(
    auction: options.Auction,
    team: options.Team,
    journal: Annotated[Path, _option("FILE", "Where the day is kept. The page begins a new one.")],
    port: options.Port = 8120,
    host: options.Host = "127.0.0.1",
    browser: options.Browser = True,
    practice: Annotated[
        Literal["market", "history"] | None,
        Option("--practice", help="Bid against simulated rivals, or against a past year's real bids."),
    ] = None,
    runs: options.AdviceRuns = 300,
    seed: options.Seed = None,
    jobs: options.Jobs = None,
    brief: options.Brief = None,
    sheet: Annotated[Path | None, _option("FILE", "A bid sheet, whose limits are shown beside the advice.")] = None,
    horizon: options.Horizon = None,
    *,
    model_options: ModelOptions,
    json: Annotated[bool, Option("--json", help="Print the plan from the journal's state, and serve no page.")] = False,
    out: Annotated[
        Path | None, _option("PATH", "Write that plan as .html, .xlsx, .json or CSV files, and serve no page.")
    ] = None,
) -> None:
    """The auction-day page: how high to go, lot by lot."""
    with progress("Getting ready"):
        from scenarios.history.journal import check_begun
        from scenarios.live.opening import open_day
        from scenarios.live.serving import listen, serve
        from simulator.engine.batches import Effort

        out = out and declare_output(check_destination(out))
        if json or out:
            check_begun(journal.expanduser())
        listener = None if json or out else listen(host, port)
        day = open_day(
            auction,
            team,
            journal,
            brief=brief,
            sheet=sheet,
            horizon=horizon,
            scouting=model_options.scouting,
            scouting_weight=model_options.scouting_weight,
            practice=practice,
            seed=seed or 0,
            rating=model_options.rating,
            grader=model_options.grader,
            prices=model_options.prices,
            effort=Effort(runs, jobs=jobs),
        )
    if listener:
        serve(day, host, listener, browser)
    else:
        day.close()
        Output(json, out).emit(day.plan(runs))


@command("tournament")
def tournament_command(
    auctions: options.SomeAuctions,
    strategy: Annotated[
        Repeated, _option("NAME", "A name, a bid sheet or a .py file. All built-ins by default.")
    ] = None,
    against: options.Against = None,
    team: options.Teams = None,
    toughness: options.Toughness = 1,
    sold_only: Annotated[bool, Option("--sold-only", help="Bar the team from those whom nobody bought.")] = False,
    copycats: Annotated[
        list[int] | None, _option("N", "Also play with N rivals using the strategy. May be repeated.")
    ] = None,
    ablate: Annotated[bool, Option("--ablate", help="Also switch off each ingredient in turn.")] = False,
    hindsight: Annotated[bool, Option(help="Whether to score on the seasons that followed.")] = True,
    runs: options.Runs = 300,
    *,
    run_options: RunOptions,
    model_options: ModelOptions,
    output: Output,
) -> None:
    """Which way of bidding is best."""
    with progress("Playing") as advance:
        from scenarios.studies.tournaments.tournament import tournament

        findings = tournament(
            auctions,
            strategy or (),
            against=against,
            teams=team or (),
            toughness=toughness,
            sold_only=sold_only,
            copycats=copycats or (),
            ablate=ablate,
            hindsight=hindsight,
            effort=run_options.effort(runs, advance),
            models=model_options.models,
        )
    output.emit(findings)


@command("tune")
def tune_command(
    auctions: options.SomeAuctions,
    strategy: Annotated[str, _option("NAME", "A name or a .py file. Settings typed after it are held fixed.")],
    test: Annotated[
        Repeated, _option("AUCTION", "Where to test the result; the two nearest shipped years by default.")
    ] = None,
    trials: Annotated[int | None, _option("N", "Sets of settings to try; about 20 a setting by default.")] = None,
    against: options.Against = None,
    team: options.Teams = None,
    toughness: options.Toughness = 1,
    runs: options.Runs = 100,
    *,
    run_options: RunOptions,
    model_options: ModelOptions,
    output: Output,
) -> None:
    """A strategy's best settings."""
    with progress("Tuning") as advance:
        from scenarios.studies.tournaments.tune import tune

        findings = tune(
            auctions,
            strategy,
            test=test or (),
            against=against,
            teams=team or (),
            toughness=toughness,
            trials=trials,
            effort=run_options.effort(runs, advance),
            models=model_options.models,
        )
    output.emit(findings)


@command("check-strategy")
def check_strategy_command(
    strategy: Annotated[str, Argument(metavar="NAME", help="A .py file, a bid sheet or a built-in name.")],
    auction: Annotated[str, _option("AUCTION", "Where to try it.", "--auction")] = "2025",
    team: options.OptionalTeam = None,
    *,
    model_options: ModelOptions,
    output: Output,
) -> None:
    """Run the tests that every strategy must pass.

    The exit status is 1 if it fails any.
    """
    with progress("Checking"):
        from scenarios.studies.check_strategy import check_strategy

        findings = check_strategy(strategy, auction, team=team, models=model_options.models)
    output.emit(findings)
    if not findings["checks"]["passed"].all():
        raise Exit(1)


@command("new")
def new_command(
    folder: Annotated[Path, Argument(metavar="FOLDER", help="Where to write it.", show_default=False)],
    source: Annotated[str, _option("AUCTION", "The auction before it: a year or a folder.", "--from")],
    mega: Annotated[
        bool, Option("--mega", help="Pool the squads, and guess retentions, sets and base prices.")
    ] = False,
    releases: Annotated[
        bool, Option("--releases", help="For a mini auction with no list yet: guess whom each side releases.")
    ] = False,
    official_list: Annotated[Path | None, _option("FILE", "The league's list, as published.", "--list")] = None,
    held_on: Annotated[
        datetime | None, Option("--date", metavar="YYYY-MM-DD", formats=["%Y-%m-%d"], help="The day of the auction.")
    ] = None,
    purse: Annotated[str | None, _option("MONEY", "The season's limit, such as 130cr.")] = None,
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


@command("results")
def results_command(
    auction: options.Auction,
    sales: Annotated[
        Path | None, Argument(metavar="[FILE]", help="A table of sales. Without one, paste it.", show_default=False)
    ] = None,
    folder: Annotated[
        Path | None, _option("FOLDER", "Where to write the auction with its results.", "--folder")
    ] = None,
    *,
    output: Output,
) -> None:
    """Add an auction's results from a table of sales."""
    from scenarios.studies.results import results

    with file_or_pasted(sales) as path:
        output.emit(results(auction, path, folder=folder))


@command("import")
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


@command("backtest market")
def backtest_market_command(
    auctions: options.Auctions = None,
    field: options.Field = options.FIELD,
    beside: Annotated[Repeated, _option("NAME", "Another price model to score, or all for every one.")] = None,
    runs: options.Runs = 2000,
    *,
    run_options: RunOptions,
    model_options: ModelOptions,
    output: Output,
) -> None:
    """Forecast prices and buyers against the real ones."""
    with progress("Simulating") as advance:
        from scenarios.studies.backtest_market import backtest_market

        findings = backtest_market(
            auctions or (),
            field=field,
            beside=beside or (),
            effort=run_options.effort(runs, advance),
            models=model_options.models,
        )
    output.emit(findings)


@command("backtest ratings")
def backtest_ratings_command(
    auctions: options.Auctions = None,
    rating: Annotated[Repeated, _option("NAME", "A published rating to score as well; may be repeated.")] = None,
    *,
    output: Output,
) -> None:
    """How well the ratings foresaw the next season."""
    from scenarios.studies.backtest_ratings import backtest_ratings

    with progress("Rating") as advance:
        findings = backtest_ratings(auctions or (), ratings=rating or (), progress=advance)
    output.emit(findings)


@command("backtest grades")
def backtest_grades_command(
    auctions: options.Auctions = None,
    grader: Annotated[Repeated, _option("NAME", "A grader to score; may be repeated. By default, all.")] = None,
    rules: Annotated[bool, Option("--rules", help="Print the tree, as of the last auction, as rules.")] = False,
    *,
    output: Output,
) -> None:
    """How well the graders foresaw the next season."""
    from scenarios.studies.backtest_grades import backtest_grades

    with progress("Grading") as advance:
        findings = backtest_grades(auctions or (), graders=grader or (), rules=rules, progress=advance)
    output.emit(findings)
