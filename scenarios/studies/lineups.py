"""A line-up as every study shows it: the `lineup` table, and sentences on its substitute and its gaps."""

from typing import NamedTuple

import pandas as pd

from scenarios.reports.findings import TableView
from simulator.squad.lineup import Lineup
from simulator.valuation.board import Board

_OVERS = ("overs_powerplay", "overs_middle", "overs_death")
_COLUMNS = {
    "bats_at": "int64",
    "name": "str",
    "position": "str",
    **dict.fromkeys(_OVERS, "int64"),
    "duty": "str",
    "overseas": "bool",
    "keeper": "bool",
    "impact": "float64",
    "cricsheet_id": "object",
}


class LineupReport(NamedTuple):
    table: pd.DataFrame
    view: TableView
    sentences: list[str]


def lineup_report(board: Board, lineup: Lineup, title: str = "The line-up") -> LineupReport:
    """`title` heads the table, and is the subject of the sentence on gaps."""
    players, rows = board.auction.players, []
    duties = {
        "captain": lineup.captain,
        "keeps": lineup.keeper,
        "bats only": lineup.batting_substitute,
        "bowls only": lineup.bowling_substitute,
    }
    for selection in lineup.selections:
        index, player, rated = selection.player, players[selection.player], board.players.iloc[selection.player]
        duty = ", ".join(word for word, who in duties.items() if who == index)
        facts = player.overseas, index == lineup.keeper, rated["impact"], player.cricsheet_id
        rows.append((selection.bats_at, player.name, str(rated["position"]), *selection.overs, duty, *facts))
    sentences = [f"{title} has {'gaps: ' + '; '.join(lineup.gaps) if lineup.gaps else 'no obvious gap'}."]
    if lineup.batting_substitute is not None and lineup.bowling_substitute is not None:
        batter, bowler = players[lineup.batting_substitute].name, players[lineup.bowling_substitute].name
        sentences.append(f"The impact substitute is {bowler} for {batter} batting first, and the reverse in a chase.")
    table = pd.DataFrame(rows, columns=list(_COLUMNS)).astype(_COLUMNS)
    return LineupReport(
        table, TableView(title, ("bats_at", "name", *_OVERS, "duty", "position", "overseas")), sentences
    )
