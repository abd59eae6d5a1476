"""The board: every player of an auction, with his ratings, grade and forecast price."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from scenarios.reports.findings import Chart, Findings, TableView
from scenarios.studies.cards.record import RATES, hands_and_styles, read_scope, scope_words
from scenarios.studies.cards.search import PRICE, SAMPLES, Search, bowls_in, find_ground, split_columns
from scenarios.studies.disagreements import with_disagreements
from scenarios.studies.opening import DEFAULT_MODELS, Models, board_notes, board_provenance, open_board
from simulator.league.arrays import Floats
from simulator.league.auction import Auction
from simulator.league.errors import UserError, unknown_name_error
from simulator.league.money import crore
from simulator.league.names import compacted, normalised
from simulator.league.players import Position, Role
from simulator.league.role_names import find_position, find_role
from simulator.league.teams import find_team
from simulator.records.auctions import open_auction
from simulator.records.past import known_before
from simulator.records.profiles import profiles, with_blanks_from
from simulator.squad.season import runs_per_win
from simulator.valuation.board import Board
from simulator.valuation.needs import NEEDS, mvp, read_points, requirement_points
from simulator.valuation.similarity import trait_names
from simulator.valuation.splits import splits_of

_SHOWN = ("list_no", "name", "position", "impact", "wins", "price_p50_lakh", "grade", "mvp", "p_sold")
_HELD_SHOWN = 5
_BATTING_POSITIONS = {Position.OPENER, Position.MIDDLE, Position.KEEPER}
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
    bats: str | None = None,
    bowls: str | None = None,
    phase: str | None = None,
    ground: str | None = None,
    country: str | None = None,
    min_age: int | None = None,
    max_age: int | None = None,
    min_price_lakh: int | None = None,
    max_price_lakh: int | None = None,
    competition: str | None = None,
    since: int | None = None,
    sort: str = "impact",
    top: int = 30,
    all_columns: bool = True,
    models: Models = DEFAULT_MODELS,
) -> Findings:
    """Every player's ratings, grade and forecast price, filtered and sorted.

    MVP is for `needs` (batting, bowling and experience points), else for `team`'s holes, else for equal needs. The
    table has everyone who passes the filters; `top` is how many of them a terminal shows.

    `phase` finds those who bowl in it, or who bat in it if the other options ask about batting. `ground` finds those
    who have played there. `competition` and `since`, a season, limit the matches that the splits count.

    Without `all_columns`, the splits and the classifier's columns are left out unless a filter or `sort` needs them.
    """
    roles, positions = list(Role) if role is None else [find_role(role)], _positions(position)
    given_points = None if needs is None else read_points(needs)
    search = Search(bats, bowls, phase, country, (min_age, max_age), (min_price_lakh, max_price_lakh))
    opened = open_auction(auction)
    code = None if team is None else find_team(opened, team)
    by_splits = any(given is not None for given in (position, bats, bowls, phase, ground, competition, since))
    all_columns = all_columns or by_splits or sort not in (*_SHOWN, "price")
    board = open_board(opened, models, classified=all_columns)
    if given_points is not None:
        points, whose = given_points, "the needs given"
    elif code is not None:
        points, whose = requirement_points(board, board.auction.squad(code)), f"{code}'s needs"
    else:
        points, whose = np.ones(len(NEEDS)), "equal needs"

    past = known_before(opened)
    scope, known = read_scope(past, competition, since), profiles(past.gender)
    people = [with_blanks_from(player, known.get(player.cricsheet_id or "")) for player in opened.players]
    table, venue = player_table(board, points).assign(country=pd.Series([one.country for one in people])), None
    if all_columns:
        splits = splits_of(past, opened.players, scope)
        venue = None if ground is None else find_ground(splits, ground)
        table = table.join([hands_and_styles(splits, people), split_columns(splits, people, venue)])

    skill = _skill_asked(search, roles, positions, sort)
    wanted = table["role"].isin(roles) & search.passes(table, skill)
    if position is not None:
        wanted &= _in_positions(table, positions)
    if venue:
        wanted &= table["faced_ground"] + table["bowled_ground"] > 0
    if overseas is not None:
        wanted &= table["overseas"] == overseas
    if listed_only:
        wanted &= table["list_no"].notna()
    column = _sort_column(table, sort, skill)
    ascending = column == "list_no" or column.startswith("economy_") or not pd.api.types.is_numeric_dtype(table[column])
    table = table[wanted].sort_values([column, "impact"], ascending=[ascending, False], ignore_index=True)

    in_points = ", ".join(f"{need} {point:.1f}" for need, point in zip(NEEDS, points, strict=True))
    shown = _shown_columns(table, column, search, skill)
    ends = [name for name in ("impact_low", "impact_high") if name in table and name not in shown]
    for_sale = table.loc[table["list_no"].notna(), [*shown, *ends]].reset_index(drop=True)
    of_held = ["held_by", *(name for name in shown if name not in ("list_no", PRICE, "p_sold", "held_by"))]
    held = table.loc[table["list_no"].isna(), of_held].reset_index(drop=True)
    order = "forecast price" if column == PRICE else column.removesuffix("_lakh").replace("_", " ")
    views = {"for_sale": TableView(f"For sale, by {order}", tuple(shown), top)}
    if len(held):
        views["held"] = TableView(f"Held, by {order}", rows=min(top, _HELD_SHOWN) if len(for_sale) else top)
    notes = ["Impact assumes that he is picked whenever available."]
    if search.phase_name:
        verb = "bat" if skill == "bat" else "bowl"
        notes.append(f"These are the players who {verb} in the {search.phase_name} overs.")
    if any(name.startswith(("strike_rate_", "economy_")) for name in shown):
        notes.append(
            f"Strike rates and economies are estimates for the {past.league.name} today, from {scope_words(scope)}, "
            "shrunk where the balls are few." + (f" The ground is {venue}." if venue else "")
        )
    findings = Findings(
        title=f"The players of the {board.auction.name} auction",
        answer=[*_headline(table), f"MVP is for {whose}: {in_points}."],
        tables={
            "players": table,
            "needs": pd.DataFrame({"need": NEEDS, "points": points}),
            "for_sale": for_sale,
            "held": held,
        },
        views=views,
        charts=[_impact_chart(table, top)],
        notes=[*notes, *board_notes(board)],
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
            "cricsheet_id": auction.cricsheet_ids,
            "role": [player.role.value for player in everyone],
            "position": list(map(str, board.players["position"])),
            "overseas": [player.overseas for player in everyone],
            "capped": [player.capped for player in everyone],
            "age": pd.Series([player.age(auction.date) for player in everyone], dtype=float),
            "held_by": [None] * len(auction.lots) + [held.team for held in auction.held],
            "impact": board.column("impact"),
            "wins": board.column("impact") / runs_per_win(auction),
            "base_price_lakh": pd.Series(auction.base_prices, dtype="Int64"),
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


def _in_positions(table: pd.DataFrame, positions: list[Position]) -> pd.Series:
    """A quick who bowls both with the new ball and at the death is found under both."""
    wanted, quick = table["position"].isin(positions), table["position"].isin([Position.NEW_BALL, Position.DEATH])
    for position, phase in ((Position.NEW_BALL, "powerplay"), (Position.DEATH, "death")):
        if position in positions:
            wanted |= quick & bowls_in(table, phase)
    return wanted


def _skill_asked(search: Search, roles: list[Role], positions: list[Position], sort: str) -> str:
    """Whether a phase or a ground is meant as `bat` or as `bowl`, judged from the other options."""
    key = compacted(sort)
    if search.bowls is not None or key.startswith(("economy", "bowled")):
        return "bowl"
    batters = set(roles) <= {Role.BATTER, Role.KEEPER} or set(positions) <= _BATTING_POSITIONS
    if search.bats is not None or batters or key.startswith(("strikerate", "faced")) or key in ("pace", "spin"):
        return "bat"
    bowlers = roles == [Role.BOWLER] or set(positions) <= {Position.NEW_BALL, Position.DEATH, Position.SPIN}
    return "bowl" if search.phase is not None or bowlers else "bat"


def _sort_column(table: pd.DataFrame, given: str, skill: str) -> str:
    """A split's bare name, such as `death`, means its rate in `skill`, or else in the skill that has it."""
    name = normalised(given).replace(" ", "_")
    name = {"price": PRICE, "base_price": "base_price_lakh"}.get(name, name)
    meant = [f"{RATES[skill][0]}_{name}", *(f"{rate}_{name}" for rate, _ in RATES.values()), name, f"{name}_all"]
    if found := [column for column in meant if column in table]:
        return found[0]
    if name.endswith("ground"):
        raise UserError("To sort by a ground, name it with --ground.")
    raise unknown_name_error("column to sort by", given, ["price", *table.columns])


def _shown_columns(table: pd.DataFrame, sort: str, search: Search, skill: str) -> list[str]:
    """The usual columns, led by those that the search is about, each split with its sample."""
    asked = [name for name in ("bats", "bowls") if getattr(search, name) is not None]
    asked += [sort] if sort not in _SHOWN[:8] else []
    asked += [f"{RATES[skill][0]}_{search.phase_name}", *(f"{rate}_ground" for rate, _ in RATES.values())]
    leading = []
    for name in asked:
        samples = (name.replace(f"{RATES[own][0]}_", f"{sample}_") for own, sample in SAMPLES.items())
        leading += [name, *samples]
    leading = [name for name in leading if name in table]
    first = ["list_no", "name", *leading, "impact", PRICE] if leading else []
    names = dict.fromkeys([*first, *_SHOWN, *_SHOWN_IF_WIDE])
    return [name for name in names if name in table]


def _headline(table: pd.DataFrame) -> list[str]:
    if table.empty:
        return ["No player passes these filters."]
    listed = table[table["list_no"].notna()]
    lines = [f"{len(listed):,} listed and {len(table) - len(listed):,} held."]
    if len(listed):
        # The first few are always within each other's error, so none is named alone.
        said = listed[["name", "impact", "wins", "price_p50_lakh"]]
        best, dearest = (said.nlargest(_NAMED_IN_ANSWER, by).to_dict("records") for by in ("impact", "price_p50_lakh"))
        rated = (f"{row['name']} ({row['impact']:z.0f} runs, {row['wins']:z.1f} wins)" for row in best)
        priced = (f"{row['name']} ({crore(row['price_p50_lakh'])})" for row in dearest)
        lines += [f"Most impact on the list: {', '.join(rated)}.", f"Highest forecast prices: {', '.join(priced)}."]
    return lines


def _impact_chart(table: pd.DataFrame, rows: int) -> Chart:
    if "impact_low" in table:
        return Chart("ranges", "Impact", "for_sale", "name", "impact", "impact_low", "impact_high", rows=rows)
    return Chart("bars", "Impact", "for_sale", "name", "impact", rows=rows)
