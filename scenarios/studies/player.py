"""The `player` study: one player's ratings, price, value to each team, and similar players."""

from __future__ import annotations

from pathlib import Path

import numpy as np
import pandas as pd

from scenarios.reports.findings import Chart, Findings, TableView
from scenarios.studies.opening import DEFAULT_MODELS, Models, board_notes, board_provenance, open_board
from scenarios.studies.players import player_table
from simulator.league.arrays import Floats, Ints
from simulator.league.auction import Auction
from simulator.league.money import crore
from simulator.records.auctions import open_auction
from simulator.records.past import before
from simulator.records.roster import find_player
from simulator.squad.season import runs_per_win
from simulator.squad.strength import SideStrength
from simulator.valuation.board import Board
from simulator.valuation.form import auction_form
from simulator.valuation.grades.scale import CHANCES, GRADES
from simulator.valuation.lift import lift_by_team, lift_with, partners
from simulator.valuation.needs import NEEDS, mvp, requirement_points
from simulator.valuation.similarity import fallbacks, similarity

_SIMILAR = 10
_OTHER_PLAYER_COLUMNS = [
    "impact",
    "price_p50_lakh",
    "grade",
    "list_no",
    "held_by",
    "position",
    "overseas",
    "cricsheet_id",
]


def player(
    auction: str | Path | Auction, name: str, *, measure: str = "jaccard", models: Models = DEFAULT_MODELS
) -> Findings:
    """What a player is worth and will cost, what he adds to each team, whom he goes well with, and who is like him."""
    opened = open_auction(auction)
    index = find_player(opened, name)
    board = open_board(opened, models)
    everyone = player_table(board, np.ones(len(NEEDS)))
    record = auction_form(opened, before(opened.date, opened.rules.gender))

    def others(indices: Ints, **columns: Floats | Ints) -> pd.DataFrame:
        return (
            everyone.iloc[indices].assign(**columns)[["name", *columns, *_OTHER_PLAYER_COLUMNS]].reset_index(drop=True)
        )

    bits = board.players["traits"].to_numpy()
    similarities = similarity(bits[index], bits, measure)
    order = np.lexsort((abs(everyone["impact"] - everyone["impact"][index]), -similarities))
    nearest = order[order != index][:_SIMILAR]
    instead, likeness = fallbacks(board, index, measure=measure)
    mates, matches, lift = partners(board.pairs, index)
    tables = {
        "player": everyone.iloc[[index]].reset_index(drop=True),
        "teams": _teams(board, index),
        "similar": others(nearest, similarity=similarities[nearest]),
        "fallbacks": others(instead, similarity=likeness).head(_SIMILAR),
        "team_mates": others(mates, lift=lift, shared_matches=matches).sort_values(
            ["lift", "shared_matches"], ascending=False, ignore_index=True
        ),
        "team_lift": lift_by_team(record, index),
    }
    of_others = ("impact", "price_p50_lakh", "grade", "held_by")
    views = {
        "teams": TableView(
            "To each team, as its squad stands", ("team", "wins_gain", "mvp", "squad_lift", "shared_matches")
        ),
        "similar": TableView("Most like him", ("name", "similarity", *of_others), 5),
        "fallbacks": TableView("Fallbacks on the list", ("name", "similarity", *of_others), 5),
        "team_mates": TableView("Lift with team-mates", ("name", "lift", "shared_matches", "held_by"), 5),
        "team_lift": TableView("Lift with his teams' wins", rows=4),
    }
    card = everyone.iloc[index]
    return Findings(
        title=f"{card['name']} at the {opened.name} auction",
        answer=[
            _profile_line(board, index, card),
            _impact_line(card),
            _price_line(board, index, card),
            _grade_line(card),
            _points_line(card),
        ],
        tables=tables,
        views={table: view for table, view in views.items() if len(tables[table])},
        charts=[Chart("bars", "Wins added to each team", "teams", "team", "wins_gain")],
        notes=[
            "Lift above 1 means that good matches came together. Between players it is mostly luck, so it is shrunk "
            "toward 1, the more so the fewer the shared matches.",
            *board_notes(board),
        ],
        provenance=board_provenance(board),
    )


def _teams(board: Board, index: int) -> pd.DataFrame:
    """What he adds to each squad; to the one that holds him, what it would lose."""
    auction, strength = board.auction, SideStrength.of(board)
    mates, matches, _ = partners(board.pairs, index)
    rows = []
    for team in auction.codes:
        squad = [held for held in auction.squad(team) if held != index]
        without, with_him = strength.runs(np.array([[*squad, -1], [*squad, index]]))
        points = requirement_points(board, squad)
        rows.append(
            {
                "team": team,
                "wins_gain": (with_him - without) / runs_per_win(auction),
                "mvp": mvp(board, points)[index],
                "squad_lift": np.exp(lift_with(board.pairs, squad, len(auction.players))[index]),
                "shared_matches": int(matches[np.isin(mates, squad)].sum()),
                **{f"{need}_need": point for need, point in zip(NEEDS, points, strict=True)},
            }
        )
    return pd.DataFrame(rows).sort_values(["wins_gain", "mvp"], ascending=False, ignore_index=True)


def _profile_line(board: Board, index: int, card: pd.Series) -> str:
    age = None if pd.isna(card["age"]) else f"aged {int(card['age'])}"
    facts = [card["position"].capitalize(), board.auction.players[index].country, age]
    kind = f" By k-means he is {card['player_type']}." if "player_type" in card else ""
    if isinstance(card.get("allrounder_class"), str) and card["allrounder_class"]:
        kind += f" By TOPSIS his class is {card['allrounder_class']} ({card['allrounder_rule']})."
    return f"{', '.join(fact for fact in facts if fact)}. Traits: {card['traits']}.{kind}"


def _impact_line(card: pd.Series) -> str:
    interval = f" ({card['impact_low']:.0f} to {card['impact_high']:.0f})" if "impact_low" in card else ""
    line = f"Impact: {card['impact']:.0f} runs{interval} over a replacement in a season, or {card['wins']:.1f} wins"
    if "expected_runs" in card:
        line += f"; {card['expected_runs']:.0f} runs allowing for the chance that he is picked"
    return line + (". Needs scouting: the record says little of him." if card.get("needs_scouting") else ".")


def _price_line(board: Board, index: int, card: pd.Series) -> str:
    if held := board.auction.held_at(index):
        return f"Held by {held.team}" + (f" at {crore(held.fee_lakh)}." if held.fee_lakh else ".")
    low, middle, high = (crore(card[f"price_p{n}_lakh"]) for n in (10, 50, 90))
    return (
        f"Price: {middle} if sold ({low} to {high}), from a base of {crore(card['base_price_lakh'])}. "
        f"Lot {card['list_no']}, with a {min(max(card['p_sold'], 0.01), 0.99):.0%} chance of a sale."
    )


def _grade_line(card: pd.Series) -> str:
    line = f"Grade: {card['grade']}, by his impact. "
    line += f"Classifier's grade: {card['classifier_grade']} among {card['grade_kind']}s"
    if card[list(CHANCES)].max() < 1:
        chances = ", ".join(f"{grade} {card[chance]:.0%}" for grade, chance in zip(GRADES, CHANCES, strict=True))
        line += f" ({chances}, if he plays enough; too little play {card['p_little_play']:.0%})"
    return f"{line}. Rule: {card['classifier_rule']}."


def _points_line(card: pd.Series) -> str:
    return (
        f"Points: PBT {card['pbt']:.2f} ({card['pbt_basis']}), PBW {card['pbw']:.2f} ({card['pbw_basis']}), "
        f"PEX {card['pex']:.3f} ({card['ipl_matches']} matches)."
    )
