"""The plan as a bid sheet, which a strategist can edit and any command can play."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from scenarios.reports.files import check_file, save_csv
from scenarios.reports.findings import Findings
from scenarios.studies.planning.advice import Adviser
from scenarios.studies.planning.reasons import starts
from simulator.league.money import POINTS, in_points
from simulator.records.roster import Roster
from simulator.squad.brief import BY_POSITION, NUMBERS, Brief
from strategies.bid_sheet import BidSheet, SheetLine
from strategies.bid_sheet_file import ANYONE_ELSE, BRIEF

_HOW_TO_EDIT = [
    "Change any limit, and add or delete rows. No bid goes above a player's limit, and 0 is never to bid.",
    "Once the side has bought as many of a group as Take says, it stops bidding for the others in it.",
    "Once the player under If lost has gone to another team, the limit is the one under Then max bid.",
    "Places that the sheet leaves open are filled by the optimizer, with the money that the sheet does not need.",
    f"A row named {ANYONE_ELSE} gives the most that it may bid for any one of those.",
    f"A row that starts {BRIEF!r} is a line of the team brief, which it keeps to.",
]
_TYPES = {
    "name": "str",
    "max_bid_lakh": "Int64",
    "group": "str",
    "take": "Int64",
    "if_lost": "str",
    "then_max_bid_lakh": "Int64",
    "expected_price_lakh": "Int64",
    "why": "str",
}


def plan_sheet(
    adviser: Adviser, prices: pd.DataFrame, targets: Sequence[int], others: Sequence[int]
) -> dict[int, SheetLine]:
    """By lot, a line for each of the `targets`, their fallbacks and the `others`. `prices` is the plan's price list.

    The starters of a position are a group, and so is its cover, so that buying cover never blocks a starter. A group
    takes as many as we usually end up buying.
    """
    seat, roster, limits = adviser.seat, Roster(adviser.seat.auction), prices["walk_away_lakh"]
    instead: dict[int, tuple[str, int]] = {}
    for target in targets:
        for other in adviser.fallbacks(target):
            instead.setdefault(other.lot, (_unique_name(roster, target), max(other.walk_away_lakh, limits[other.lot])))
    # The optimizer that fills the other slots is not told the brief, so the sheet has to carry it.
    bound = [lot for lot in (*seat.brief.exclude, *seat.brief.price_caps) if lot < len(seat.most)]
    lots = [lot for lot in dict.fromkeys([*targets, *instead, *others]) if pd.notna(limits[lot])]
    groups = {
        lot: prices["place"][lot] + ("" if starts(adviser, lot) else " cover")
        for lot in lots
        if lot not in seat.brief.lock and (limits[lot] or lot in instead)
    }
    lines = {}
    for lot in dict.fromkeys([*lots, *bound]):
        lakh = int(limits[lot]) if lot in lots else adviser.quick(lot).lakh
        line = SheetLine(_unique_name(roster, lot), lakh)
        if group := groups.get(lot):
            usual = sum(adviser.room.p_ours[other] for other in groups if groups[other] == group)
            line = replace(line, group=group, take=max(int(np.ceil(usual - 0.25)), 1))
        if lot in instead and instead[lot][1] > lakh:
            line = replace(line, if_lost=instead[lot][0], then_lakh=int(instead[lot][1]))
        lines[lot] = line
    return lines


def sheet_strategy(adviser: Adviser, lines: Mapping[int, SheetLine]) -> BidSheet:
    """The strategy that reading `sheet_table` back gives."""
    brief, roster = adviser.seat.brief, Roster(adviser.seat.auction)
    return BidSheet(tuple(lines.values()), others_lakh=brief.max_price, orders=tuple(_brief_lines(brief, roster)))


def sheet_table(adviser: Adviser, lines: Mapping[int, SheetLine], reasons: Mapping[int, str]) -> pd.DataFrame:
    """The bid sheet as a table: its `lines`, then the rows that carry the brief."""
    sheet = sheet_strategy(adviser, lines)
    rows: list[dict[str, object]] = [
        dict(zip(_TYPES, (*_cells(line), adviser.expected[lot], reasons[lot]), strict=True))
        for lot, line in lines.items()
    ]
    if sheet.others_lakh is not None:
        rows.append({"name": ANYONE_ELSE, "max_bid_lakh": sheet.others_lakh, "why": "Limited by the brief."})
    rows += [{"name": f"{BRIEF} {line}", "why": "From the brief."} for line in sheet.orders]
    return pd.DataFrame(rows, columns=[*_TYPES]).astype(_TYPES)


def _cells(line: SheetLine) -> tuple[object, ...]:
    return line.player, line.limit_lakh, line.group, line.take, line.if_lost, line.then_lakh


def _unique_name(roster: Roster, index: int) -> str:
    auction = roster.auction
    name = auction.players[index].name
    held = index >= len(auction.lots)
    return name if held or roster.matches(name) == [index] else f"{name} (#{auction.lots[index].list_no})"


def _brief_lines(brief: Brief, roster: Roster) -> list[str]:
    """As lines of TOML, what the brief asks of the squad as a whole."""
    asked: dict[str, object] = {
        key: [_unique_name(roster, one) for one in getattr(brief, key)] for key in ("captain", "plays", "lock")
    }
    asked |= {key: getattr(brief, key) for key in NUMBERS if getattr(brief, key) != getattr(Brief, key)}
    asked["at_most_one"] = [[_unique_name(roster, one) for one in players] for players in brief.at_most_one]
    asked |= {"win_price": f"{brief.win_price}{' pts' if in_points() else 'L'}"} if brief.win_price else {}
    asked |= {f'{key}."{name}"': least for key in BY_POSITION for name, least in getattr(brief, key).items()}
    return [f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in asked.items() if value != []]


def save_sheet(plan: Findings, path: str | Path) -> None:
    """Write a plan's bid sheet as `.csv` or `.xlsx`."""
    if check_file(Path(path), ".csv", ".xlsx").suffix.lower() == ".csv":
        unit = "_pts" if plan.money == POINTS else "_lakh"
        save_csv(plan["bid_sheet"].rename(columns=lambda name: name.replace("_lakh", unit)), path)
    else:
        tables = {"bid_sheet": plan["bid_sheet"]}
        Findings(plan.title, _HOW_TO_EDIT, tables, provenance=plan.provenance, money=plan.money).save(path)
