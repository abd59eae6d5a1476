"""The commands for before the auction: forecasts, the squad, the plan and what-ifs."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from scenarios.cli import options
from scenarios.cli.options import ModelOptions, Repeated, RunOptions, option
from scenarios.cli.output import Output, progress, sales_to, say_written
from scenarios.reports.files import check_file
from simulator.league.errors import UserError
from simulator.records.files.overwriting import declare_output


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


def rivals_command(
    auction: options.Auction,
    team: options.OptionalTeam = None,
    brief: options.Brief = None,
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
        findings = rivals(auction, team=team, brief=brief, field=field, effort=effort, models=model_options.models)
    output.emit(findings)


def squad_command(
    auction: options.Auction,
    team: options.Team,
    lock: options.Lock = None,
    exclude: options.Exclude = None,
    brief: options.Brief = None,
    horizon: options.Horizon = 1,
    wins: Annotated[float | None, option("N", "Find the cheapest squad that expects this many.")] = None,
    alternatives: Annotated[int, option("N", "How many next-best squads to find.")] = 2,
    price_level: Annotated[
        float | None, option("CHANCE", "Allow prices with this chance of being enough, such as 0.75.")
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


def plan_command(
    auction: options.Auction,
    team: options.Team,
    lock: options.Lock = None,
    exclude: options.Exclude = None,
    target: Annotated[Repeated, option("NAME", "A player to price too. Repeat for more.")] = None,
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


def whatif_command(
    what: Annotated[
        str | None,
        Argument(metavar="[FILE.toml]", help="A what-if file, an example's name, or an auction to change by options."),
    ] = None,
    purse: Annotated[Repeated, option("TEAM=+10cr", "More or less money, or a new purse. TEAM can be all.")] = None,
    withdraw: Annotated[Repeated, option("PLAYER", "He is not in the auction.")] = None,
    retain: Annotated[Repeated, option("PLAYER[=FEE]", "His old team keeps him.")] = None,
    release: Annotated[Repeated, option("PLAYER", "His team puts him on the list.")] = None,
    trade: Annotated[Repeated, option("PLAYER=TEAM", "He moves to this team.")] = None,
    sale: Annotated[Repeated, option("TEAM=PLAYER@PRICE", "The team buys him at this price.")] = None,
    fixation: Annotated[Repeated, option("TEAM=PLAYER@PRICE", "The team bids up to this price for him.")] = None,
    misses: Annotated[Repeated, option("PLAYER=MATCHES", "He misses this many matches.")] = None,
    impact: Annotated[Repeated, option("PLAYER=RUNS", "His rating, in runs a season.")] = None,
    rule: Annotated[Repeated, option("NAME=VALUE", "A changed rule, such as overseas_max=7.")] = None,
    cards: Annotated[Repeated, option("TEAM=N", "The team's right-to-match cards.")] = None,
    strategy: Annotated[Repeated, option("TEAM=NAME", "The team bids otherwise, in the change only.")] = None,
    baseline_strategy: Annotated[Repeated, option("TEAM=NAME", "How a team bids with or without the change.")] = None,
    field: Annotated[str | None, option("NAME", "How the other teams bid; market by default.")] = None,
    team: options.OptionalTeam = None,
    brief: options.Brief = None,
    start_at: Annotated[str | None, option("PLAYER", "Start from his lot in the real auction.", "--from")] = None,
    journal: Annotated[Path | None, option("FILE", "Start from where a live auction has got to.")] = None,
    folder: Annotated[Path | None, option("FOLDER", "Also write the changed auction here, to plan for it.")] = None,
    examples: Annotated[Path | None, option("FOLDER", "Copy the examples here, to edit, and stop.")] = None,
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


COMMANDS: dict[str, Callable[..., None]] = {
    "simulate": simulate_command,
    "rivals": rivals_command,
    "squad": squad_command,
    "plan": plan_command,
    "whatif": whatif_command,
}
