"""The board: every player of an auction, with his ratings, grade and expected price."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from scenarios.reports.findings import Chart, Findings, TableView
from scenarios.studies.disagreements import with_disagreements
from scenarios.studies.opening import DEFAULT_MODELS, Models, board_notes, board_provenance, open_board
from simulator.league.arrays import Floats
from simulator.league.auction import Auction
from simulator.league.errors import unknown_name_error
from simulator.league.money import crore
from simulator.league.names import compacted, normalised
from simulator.league.players import Position, Role
from simulator.league.role_names import find_position, find_role
from simulator.league.teams import find_team
from simulator.records.auctions import open_auction
from simulator.squad.season import runs_per_win
from simulator.valuation.board import Board
from simulator.valuation.needs import NEEDS, mvp, read_points, requirement_points
from simulator.valuation.similarity import trait_names

_SHOWN = ("list_no", "name", "position", "impact", "wins", "price_p50_lakh", "grade", "mvp", "held_by", "p_sold")
_NAMED_IN_ANSWER = 3
_SHOWN_IF_WIDE = ("quality", "expected_runs", "pbt", "pbw", "pex")


def players(
    auction: str | Path | Auction,
    *,
    team: str | None = None,
    needs: str | Sequence[float] | None = None,
    role: str | None = None,
    position: str | None = None,
    overseas: bool | None = None,
    listed_only: bool = False,
    sort: str = "impact",
    top: int = 30,
    models: Models = DEFAULT_MODELS,
) -> Findings:
    """Every player's ratings, grade and forecast price, filtered and sorted.

    MVP is for `needs` (batting, bowling and experience points), else for `team`'s holes, else for equal needs. The
    table has everyone who passes the filters; `top` is how many of them a terminal shows.
    """
    roles, positions = list(Role) if role is None else [find_role(role)], _positions(position)
    given_points = None if needs is None else read_points(needs)
    opened = open_auction(auction)
    code = None if team is None else find_team(opened, team)
    board = open_board(opened, models)
    if given_points is not None:
        points, whose = given_points, "the needs given"
    elif code is not None:
        points, whose = requirement_points(board, board.auction.squad(code)), f"{code}'s needs"
    else:
        points, whose = np.ones(len(NEEDS)), "equal needs"

    table = player_table(board, points)
    wanted = table["role"].isin(roles) & table["position"].isin(positions)
    if overseas is not None:
        wanted &= table["overseas"] == overseas
    if listed_only:
        wanted &= table["list_no"].notna()
    column = _sort_column(table, sort)
    ascending = column == "list_no" or not pd.api.types.is_numeric_dtype(table[column])
    table = table[wanted].sort_values([column, "impact"], ascending=[ascending, False], ignore_index=True)

    in_points = ", ".join(f"{need} {point:.1f}" for need, point in zip(NEEDS, points, strict=True))
    shown = [name for name in (*_SHOWN, *_SHOWN_IF_WIDE) if name in table]
    if column not in shown[:8]:
        shown = list(dict.fromkeys([*shown[:4], column, *shown[4:]]))
    findings = Findings(
        title=f"The players of the {board.auction.name} auction",
        answer=[*_headline(table), f"MVP is for {whose}: {in_points}."],
        tables={"players": table, "needs": pd.DataFrame({"need": NEEDS, "points": points})},
        views={"players": TableView(f"By {column.removesuffix('_lakh').replace('_', ' ')}", tuple(shown), top)},
        charts=[_impact_chart(table, top)],
        notes=[
            "Impact assumes that he is picked whenever available.",
            *board_notes(board),
        ],
        provenance=board_provenance(board),
    )
    return with_disagreements(findings, table)


def player_table(board: Board, points: Floats) -> pd.DataFrame:
    """A row for each of `auction.players`: the list's facts and all that the board holds, with MVP for `points`."""
    auction, prices, everyone = board.auction, board.prices, board.auction.players
    table = pd.DataFrame(
        {
            "list_no": pd.Series([lot.list_no for lot in auction.lots], dtype="Int64"),
            "name": pd.Series([player.name for player in everyone]),
            "cricsheet_id": [player.cricsheet_id for player in everyone],
            "role": [player.role.value for player in everyone],
            "position": list(map(str, board.players["position"])),
            "overseas": [player.overseas for player in everyone],
            "capped": [player.capped for player in everyone],
            "age": pd.Series([player.age(auction.date) for player in everyone], dtype=float),
            "held_by": [None] * len(auction.lots) + [held.team for held in auction.held],
            "impact": board.column("impact"),
            "wins": board.column("impact") / runs_per_win(auction),
            "base_price_lakh": pd.Series([lot.base_price_lakh for lot in auction.lots], dtype="Int64"),
            "p_sold": pd.Series(prices.p_sold),
            **{f"price_p{n}_lakh": pd.Series(prices.at(n / 100).round()).astype("Int64") for n in (10, 50, 90)},
            "mvp": mvp(board, points),
            "grade": board.players["grade"],
        }
    )
    rest = board.players.drop(columns=table.columns, errors="ignore")
    return table.join(rest.assign(traits=[", ".join(trait_names(bits)) for bits in rest["traits"]]))


def _positions(given: str | None) -> list[Position]:
    if given is None:
        return list(Position)
    return [Position.NEW_BALL, Position.DEATH] if compacted(given) == "pace" else [find_position(given)]


def _sort_column(table: pd.DataFrame, given: str) -> str:
    name = normalised(given).replace(" ", "_")
    name = {"price": "price_p50_lakh", "base_price": "base_price_lakh"}.get(name, name)
    if name not in table:
        raise unknown_name_error("column to sort by", given, ["price", *table.columns])
    return name


def _headline(table: pd.DataFrame) -> list[str]:
    if table.empty:
        return ["No player passes these filters."]
    listed = table[table["list_no"].notna()]
    lines = [f"{len(listed):,} listed and {len(table) - len(listed):,} held."]
    if len(listed):
        # The first few are always within each other's error, so none is named alone.
        best, dearest = (
            listed.nlargest(_NAMED_IN_ANSWER, by).to_dict("records") for by in ("impact", "price_p50_lakh")
        )
        rated = (f"{row['name']} ({row['impact']:.0f} runs, {row['wins']:.1f} wins)" for row in best)
        priced = (f"{row['name']} ({crore(row['price_p50_lakh'])})" for row in dearest)
        lines += [f"Most impact on the list: {', '.join(rated)}.", f"Likely to cost most: {', '.join(priced)}."]
    return lines


def _impact_chart(table: pd.DataFrame, rows: int) -> Chart:
    if "impact_low" in table:
        return Chart("ranges", "Impact", "players", "name", "impact", "impact_low", "impact_high", rows=rows)
    return Chart("bars", "Impact", "players", "name", "impact", rows=rows)
