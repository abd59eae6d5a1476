"""The commands for analysts: tournaments of strategies, and backtests of the models."""

from collections.abc import Callable
from typing import Annotated

from typer import Argument, Exit, Option

from scenarios.cli import options
from scenarios.cli.options import ModelOptions, Repeated, RunOptions, option
from scenarios.cli.output import Output, progress


def tournament_command(
    auctions: options.SomeAuctions,
    strategy: Annotated[
        Repeated, option("NAME", "A name, a bid sheet or a .py file. All built-ins by default.")
    ] = None,
    against: options.Against = None,
    team: options.Teams = None,
    toughness: options.Toughness = 1,
    sold_only: Annotated[bool, Option("--sold-only", help="Bar the team from those whom nobody bought.")] = False,
    copycats: Annotated[
        list[int] | None, option("N", "Also play with N rivals using the strategy. May be repeated.")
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


def tune_command(
    auctions: options.SomeAuctions,
    strategy: Annotated[str, option("NAME", "A name or a .py file. Settings typed after it are held fixed.")],
    test: Annotated[
        Repeated, option("AUCTION", "Where to test the result; the two nearest shipped years by default.")
    ] = None,
    trials: Annotated[int | None, option("N", "Sets of settings to try; about 20 a setting by default.")] = None,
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


def check_strategy_command(
    strategy: Annotated[str, Argument(metavar="NAME", help="A .py file, a bid sheet or a built-in name.")],
    auction: Annotated[str, option("AUCTION", "Where to try it.", "--auction")] = "2025",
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


def backtest_market_command(
    auctions: options.Auctions = None,
    field: options.Field = options.FIELD,
    beside: Annotated[Repeated, option("NAME", "Another price model to score, or all for every one.")] = None,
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


def backtest_ratings_command(
    auctions: options.Auctions = None,
    rating: Annotated[Repeated, option("NAME", "A published rating to score as well; may be repeated.")] = None,
    *,
    output: Output,
) -> None:
    """How well the ratings foresaw the next season."""
    from scenarios.studies.backtest_ratings import backtest_ratings

    with progress("Rating") as advance:
        findings = backtest_ratings(auctions or (), ratings=rating or (), progress=advance)
    output.emit(findings)


def backtest_grades_command(
    auctions: options.Auctions = None,
    grader: Annotated[Repeated, option("NAME", "A grader to score; may be repeated. By default, all.")] = None,
    rules: Annotated[bool, Option("--rules", help="Print the tree, as of the last auction, as rules.")] = False,
    *,
    output: Output,
) -> None:
    """How well the graders foresaw the next season."""
    from scenarios.studies.backtest_grades import backtest_grades

    with progress("Grading") as advance:
        findings = backtest_grades(auctions or (), graders=grader or (), rules=rules, progress=advance)
    output.emit(findings)


COMMANDS: dict[str, Callable[..., None]] = {
    "tournament": tournament_command,
    "tune": tune_command,
    "check-strategy": check_strategy_command,
    "backtest market": backtest_market_command,
    "backtest ratings": backtest_ratings_command,
    "backtest grades": backtest_grades_command,
}
