"""The `compare` study: players side by side, with what each would add to a team and cost."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from scenarios.reports.columns import DisplayColumn
from scenarios.reports.findings import Chart, Findings, TableView
from scenarios.studies.cards import record
from scenarios.studies.cards.search import PRICE, split_columns
from scenarios.studies.cards.subject import Subject, find_subject
from scenarios.studies.opening import DEFAULT_MODELS, Models, board_notes, board_provenance, open_board, several
from scenarios.studies.player import wins_to_teams
from scenarios.studies.players import player_table
from simulator.league.auction import Auction
from simulator.league.errors import UserError
from simulator.league.money import crore
from simulator.league.teams import find_team
from simulator.valuation.board import Board
from simulator.valuation.needs import NEEDS
from simulator.valuation.splits import Scope, splits_of

_OF_BOARD = ("list_no", "position", "held_by", "impact", "impact_low", "impact_high", "wins", "grade", "p_sold")
_PRICES = ("base_price_lakh", "price_p10_lakh", PRICE, "price_p90_lakh")
_SIDE_BY_SIDE = {
    "first": ("position", "age", "bats", "bowls", "matches"),
    "bat": (
        "runs",
        "average",
        "strike_rate",
        *(f"strike_rate_{s}" for s in ["powerplay", "middle", "death", "pace", "spin"]),
    ),
    "bowl": (
        "wickets",
        "economy",
        *(f"economy_{split}" for split in ("powerplay", "middle", "death", "right", "left")),
    ),
    "last": ("impact", "grade", "wins_gain", "held_by", "fee_lakh", "base_price_lakh", PRICE),
}


def compare(
    names: Sequence[str],
    auction: str | Path | Auction | None = None,
    *,
    team: str | None = None,
    competition: str | None = None,
    since: int | None = None,
    models: Models = DEFAULT_MODELS,
) -> Findings:
    """Players' records and splits side by side, with the wins that each adds to `team` and his forecast price.

    The auction and the matches that count are chosen as in `player`.
    """
    subjects = [find_subject(name, auction) for name in several(names)]
    _check(subjects)
    opened, past, people = subjects[0].auction, subjects[0].past, [subject.player for subject in subjects]
    code = None if team is None else find_team(opened, team)
    scope = record.read_scope(past, competition, since)
    splits, board = splits_of(past, opened.players, scope), open_board(opened, models, classified=False)
    parts = [_records(subjects, scope), record.hands_and_styles(splits, people), split_columns(splits, people)]
    table = pd.concat([*parts, _values(board, subjects, code)], axis=1)
    skills = {skill for subject in subjects for skill in record.regular_skills(subject)}
    shown = [name for part, own in _SIDE_BY_SIDE.items() if part in ("first", *skills, "last") for name in own]
    return Findings(
        title=" v ".join(table["name"]),
        answer=[_value_line(row, opened, code) for _, row in table.iterrows()],
        tables={"players": table, "side_by_side": _side_by_side(table, shown)},
        views={"side_by_side": TableView(f"Side by side, in {record.scope_words(scope)}")},
        charts=[Chart("ranges", "Impact", "players", "name", "impact", "impact_low", "impact_high")],
        notes=[
            f"A split is an estimate for the {past.league.name} today, with the balls behind it in brackets.",
            *(["Add --team for the wins that each adds to a squad."] if code is None else []),
            *board_notes(board),
        ],
        provenance=board_provenance(board),
    )


def _check(subjects: list[Subject]) -> None:
    if len(subjects) < 2:
        raise UserError("Name at least two players to compare.")
    keys = [subject.listed.cricsheet_id or subject.listed.key for subject in subjects]
    if repeated := [subject.name for subject, key in zip(subjects, keys, strict=True) if keys.count(key) > 1]:
        raise UserError(f"{repeated[0]} is named twice.")
    if len({subject.past.gender for subject in subjects}) > 1:
        raise UserError("Men's and women's cricket are rated apart, so these players cannot be compared.")


def _records(subjects: list[Subject], scope: Scope) -> pd.DataFrame:
    """A row each: who he is, and his totals in the matches that count."""
    ids = [subject.player.cricsheet_id for subject in subjects]
    rows = pd.concat([subject.matches for subject in subjects])
    lines = record.season_lines(rows[scope.covers(rows)], ["player"]).set_index("player")
    counts = list(lines.select_dtypes("integer"))
    lines = lines.reindex(ids).fillna(dict.fromkeys(counts, 0)).astype(dict.fromkeys(counts, int))
    ages = pd.Series([subject.player.age(subject.auction.date) for subject in subjects], dtype=float)
    who = pd.DataFrame({"name": [subject.name for subject in subjects], "cricsheet_id": ids, "age": ages // 1})
    return who.join(lines.reset_index(drop=True))


def _values(board: Board, subjects: list[Subject], team: str | None) -> pd.DataFrame:
    """A row each: his value and cost, which are blank if he is not in the auction."""
    indexes = [subject.index for subject in subjects]
    table = player_table(board, np.ones(len(NEEDS)))
    table = table.reindex(index=[-1 if at is None else at for at in indexes], columns=[*_OF_BOARD, *_PRICES])
    held = [None if at is None else board.auction.held_at(at) for at in indexes]
    table["fee_lakh"] = pd.array([(entry and entry.fee_lakh) or None for entry in held], dtype="Int64")
    if team is not None:
        table["wins_gain"] = wins_to_teams(board)[team].reindex(table.index).to_numpy()
    return table.reset_index(drop=True)


def _value_line(row: pd.Series, auction: Auction, team: str | None) -> str:
    if pd.isna(row["impact"]):
        return f"{row['name']} is not in the {auction.name} auction."
    gain = f", {row['wins_gain']:z.1f} wins to {team}" if team else ""
    if pd.isna(row["held_by"]):
        cost = f"forecast price {crore(row[PRICE])}"
    else:
        cost = f"held by {row['held_by']}" + ("" if pd.isna(row["fee_lakh"]) else f" at {crore(row['fee_lakh'])}")
    return f"{row['name']}: impact {row['impact']:z.0f} runs{gain}; {cost}."


def _side_by_side(table: pd.DataFrame, measures: list[str]) -> pd.DataFrame:
    """The measures as text, with a column for each player."""
    rows = []
    for name in (name for name in measures if name in table):
        column = DisplayColumn.of(table, name)
        cells = column.cells()
        sample = name.replace("strike_rate_", "faced_").replace("economy_", "bowled_")
        if sample != name:
            cells = [cell and f"{cell} ({balls:,})" for cell, balls in zip(cells, table[sample], strict=True)]
        elif name == "bowls":
            cells = [record.bowling_words(row) for _, row in table.iterrows()]
        if any(cells):
            rows.append([column.heading, *cells])
    namesake = table["name"].duplicated(keep=False)
    names = [f"{name} ({at + 1})" if namesake[at] else name for at, name in enumerate(table["name"])]
    return pd.DataFrame(rows, columns=["measure", *names])
