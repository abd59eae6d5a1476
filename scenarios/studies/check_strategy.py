"""Whether a strategy keeps the contract that every built-in one keeps."""

from pathlib import Path

import pandas as pd

from scenarios.reports.findings import Findings, View
from scenarios.studies.opening import DEFAULT_MODELS, Models, board_provenance, open_board
from simulator.league.auction import Auction
from simulator.league.teams import find_team
from strategies.catalogue import as_typed, label, settings_of, strategy_from
from strategies.contract import CLAUSES, Trial, breach
from strategies.strategy import Briefing, Strategy


def check_strategy(
    strategy: str | Strategy,
    auction: str | Path | Auction = "2025",
    *,
    team: str | None = None,
    models: Models = DEFAULT_MODELS,
) -> Findings:
    """Tries it in the seat of `team`, or in the first. The default auction has cards, final raises and recalls."""
    chosen, board = strategy_from(strategy), open_board(auction, models)
    name, codes = label(chosen, strategy), board.auction.codes
    trial = Trial(chosen, Briefing(board), codes.index(find_team(board.auction, team)) if team else 0)
    problems = [breach(clause, trial) for clause in CLAUSES]
    checks = pd.DataFrame(
        {"check": [clause.__doc__ for clause in CLAUSES], "passed": [not p for p in problems], "problem": problems}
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
    views = {"checks": View("Checks", ("check", "passed")), **({"settings": View("Settings")} if len(settings) else {})}
    return Findings(
        title=f"{name}, as {codes[trial.seat]} in {board.auction.name}",
        answer=[f"{name} {verdict} {len(CLAUSES)} checks.", *dict.fromkeys(failed)],
        tables={"checks": checks, "settings": settings},
        views=views,
        provenance={**board_provenance(board), "strategy": name},
    )
