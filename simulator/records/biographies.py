"""Birth dates, batting hands and bowling styles that no auction list gave."""

import csv
from dataclasses import replace
from datetime import date
from functools import cache
from typing import Any

from simulator.league.players import Bowling, Player
from simulator.records.shipped import SHIPPED

BIOGRAPHIES = SHIPPED / "biographies.csv"


@cache
def _biographies() -> dict[str, dict[str, Any]]:
    """Fields of `Player` by Cricsheet id, with None for what is not known."""
    with BIOGRAPHIES.open(encoding="utf-8-sig", newline="") as file:
        return {row["cricsheet_id"]: _fields(row) for row in csv.DictReader(file)}


def biography_ids() -> list[str]:
    return list(_biographies())


def _fields(row: dict[str, str]) -> dict[str, Any]:
    arm, _, style = row["bowling_style"].partition(" arm ")
    return {
        "born": date.fromisoformat(row["dob"]) if row["dob"] else None,
        "left_handed": {"LHB": True, "RHB": False}.get(row["batting_style"]),
        "bowling": Bowling(style) if style else None,
        "left_arm": {"left": True, "right": False}.get(arm),
    }


def with_biography(player: Player) -> Player:
    """The player with his blanks filled. What his list gave is never changed."""
    known = _biographies().get(player.cricsheet_id or "", {})
    blanks = {name: value for name, value in known.items() if getattr(player, name) is None}
    return replace(player, **blanks) if blanks else player
