"""`warroom whatif`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from scenarios.cli import options
from scenarios.cli.groups import Appraisal, Work
from scenarios.cli.output import Output, progress

Many = list[str] | None


def _option(metavar: str, words: str, *names: str) -> Any:
    return Option(*names, metavar=metavar, help=words)


def command(
    what: Annotated[
        str | None,
        Argument(metavar="[FILE.toml]", help="A what-if file, an example's name, or an auction to change by options."),
    ] = None,
    purse: Annotated[Many, _option("TEAM=+10cr", "More or less money, or a new purse. TEAM can be all.")] = None,
    withdraw: Annotated[Many, _option("PLAYER", "He is not in the auction.")] = None,
    retain: Annotated[Many, _option("PLAYER[=FEE]", "His old team keeps him.")] = None,
    release: Annotated[Many, _option("PLAYER", "His team puts him on the list.")] = None,
    trade: Annotated[Many, _option("PLAYER=TEAM", "He moves to this team.")] = None,
    sale: Annotated[Many, _option("TEAM=PLAYER@PRICE", "The team buys him at this price.")] = None,
    fixation: Annotated[Many, _option("TEAM=PLAYER@PRICE", "The team bids up to this price for him.")] = None,
    misses: Annotated[Many, _option("PLAYER=MATCHES", "He misses this many matches.")] = None,
    impact: Annotated[Many, _option("PLAYER=RUNS", "His rating, in runs a season.")] = None,
    rule: Annotated[Many, _option("NAME=VALUE", "A changed rule, such as overseas_max=7.")] = None,
    cards: Annotated[Many, _option("TEAM=N", "The team's right-to-match cards.")] = None,
    strategy: Annotated[Many, _option("TEAM=NAME", "The team bids otherwise, in the change only.")] = None,
    baseline_strategy: Annotated[Many, _option("TEAM=NAME", "How a team bids with or without the change.")] = None,
    field: Annotated[str | None, _option("NAME", "How the other teams bid; market by default.")] = None,
    team: options.OptionalTeam = None,
    start_at: Annotated[str | None, _option("PLAYER", "Start from his lot in the real auction.", "--from")] = None,
    journal: Annotated[Path | None, _option("FILE", "Start from where a live auction has got to.")] = None,
    folder: Annotated[Path | None, _option("FOLDER", "Also write the changed auction here, to plan for it.")] = None,
    examples: Annotated[Path | None, _option("FOLDER", "Copy the examples here, to edit, and stop.")] = None,
    runs: Annotated[int | None, Option(metavar="N", min=1, help="Auctions in each arm; 2,000 by default.")] = None,
    *,
    work: Work,
    appraisal: Appraisal,
    output: Output,
) -> None:
    """What a change is worth, on the same luck.

    Try: warroom whatif 2025 --purse CSK=+10cr. With no arguments it lists the examples.
    """
    from scenarios.studies.whatifs.examples import copy_examples, titles
    from simulator.league.errors import UserError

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
        # These are laid over the file's own, so only those that were typed count.
        settings = {
            "field": field,
            "team": team,
            "start_at": start_at,
            "journal": journal,
            "scouting": appraisal.scouting,
            "runs": runs,
            "seed": work.seed,
        }
        typed = {key: value for key, value in settings.items() if value is not None}
        findings = whatif(
            what or {},
            as_keys(changes) | typed,
            folder=folder,
            effort=work.effort(Effort.runs, advance),
            models=replace(appraisal.models, scouting=None),
        )
    output.emit(findings)
