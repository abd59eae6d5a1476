"""Where the user's scouting and our rating disagree most."""

from dataclasses import replace

import pandas as pd

from scenarios.reports.findings import Findings, TableView
from simulator.valuation.scouting.matching import ENOUGH_KNOWN

_SHOWN_ROWS = 10
# Judged: under this rank correlation, a column more likely runs the other way than disagrees so much.
_OPPOSITE = -0.4


def with_disagreements(findings: Findings, players: pd.DataFrame) -> Findings:
    """Adds the table `disagreements`, if any of `players`, a `player_table`, has been given a value or a rating."""
    given = players.reindex(columns=["scout_rating", "scout_impact", "impact_unscouted"])
    # An own rating is shown at its full worth, whatever its weight.
    theirs = given["scout_impact"].fillna(players["impact"].where(players["scouted"]))
    table = players[["name", "position"]].assign(
        scout_rating=given["scout_rating"].astype("string").fillna(""),
        scout_impact=theirs,
        impact_unscouted=given["impact_unscouted"],
        impact_gap=theirs - given["impact_unscouted"],
        impact=players["impact"],
        scout_notes=players["scout_notes"],
    )
    table = table[theirs.notna()].sort_values("impact_gap", key=abs, ascending=False, ignore_index=True)
    if table.empty:
        return findings
    shown = tuple(
        name for name in table.columns if name not in ("position", "scout_notes") and (table[name] != "").any()
    )
    view = TableView("Where you and we disagree most", shown, _SHOWN_ROWS)
    answer = list(findings.answer)
    if len(table) >= ENOUGH_KNOWN and table[["scout_impact", "impact_unscouted"]].nunique().min() > 1:
        agreement = table["scout_impact"].rank().corr(table["impact_unscouted"].rank())
        doubt = " Check that your column was read the right way up." if agreement < _OPPOSITE else ""
        answer.append(
            f"Your order of {len(table):,} players and ours have a rank correlation of {agreement:.2f}.{doubt}"
        )
    tables, views = {**findings.tables, "disagreements": table}, {**findings.views, "disagreements": view}
    return replace(findings, answer=answer, tables=tables, views=views)
