"""The `check-strategy` study: runs the checks in `strategies.contract` on one strategy."""

from contextlib import suppress
from pathlib import Path

import pandas as pd

from scenarios.reports.findings import Findings, TableView
from scenarios.studies.opening import DEFAULT_MODELS, Models, board_provenance, open_board
from simulator.league.auction import Auction
from simulator.league.errors import UserError
from simulator.league.teams import find_team
from simulator.records.auctions import open_auction, open_results
from simulator.records.folders.settings import locate
from strategies.catalogue import as_typed, label, settings_of, strategy_from
from strategies.contract import CHECKS, Trial, run_checks
from strategies.look_ahead import LookAhead
from strategies.strategy import Briefing, Strategy


def check_strategy(
    strategy: str | Strategy,
    auction: str | Path | Auction = "2025",
    *,
    team: str | None = None,
    models: Models = DEFAULT_MODELS,
) -> Findings:
    """Check a strategy as `team`, or as the first team. The default auction has cards, final raises and recalls."""
    opened = open_auction(auction)
    look_ahead = LookAhead(opened, _folder_with_results(auction))
    with look_ahead.watching():
        chosen = strategy_from(strategy)
    board = open_board(opened, models)
    name, codes = label(chosen, strategy), board.auction.codes
    trial = Trial(chosen, Briefing(board), codes.index(find_team(board.auction, team)) if team else 0, look_ahead)
    problems = run_checks(trial)
    checks = pd.DataFrame(
        {"check": [check.__doc__ for check in CHECKS], "passed": [not p for p in problems], "problem": problems}
    )
    failed = [problem for problem in problems if problem]
    verdict = f"fails {len(failed)} of the" if failed else "passes all"
    settings = pd.DataFrame(
        [
            (key, as_typed(getattr(chosen, key)), *field.metadata.get("between", (None, None)))
            for key, field in settings_of(chosen).items()
        ],
        columns=["setting", "value", "least", "most"],
    )
    views = {
        "checks": TableView("Checks", ("check", "passed")),
        **({"settings": TableView("Settings")} if len(settings) else {}),
    }
    return Findings(
        title=f"{name}, as {codes[trial.seat]} in {board.auction.name}",
        answer=[f"{name} {verdict} {len(CHECKS)} checks.", *dict.fromkeys(failed)],
        tables={"checks": checks, "settings": settings},
        views=views,
        provenance=board_provenance(board, strategy=name),
    )


def _folder_with_results(auction: str | Path | Auction) -> Path | None:
    if isinstance(auction, Auction):
        return None
    # Results with a mistake in them are still results, and do not stop the check.
    with suppress(UserError):
        if open_results(auction) is None:
            return None
    return locate(auction)
