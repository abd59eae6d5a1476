"""Players who missed all or part of a season through injury, withdrawal or a ban."""

import csv
import datetime as dt
from dataclasses import dataclass
from functools import cache

import numpy as np

from simulator.league.arrays import Flags
from simulator.league.auction import Auction
from simulator.records.shipped import SHIPPED

ABSENCES = SHIPPED / "absences.csv"


@dataclass(frozen=True, slots=True)
class Absence:
    """One player's absence from one IPL season. `known_by` is the day of the announcement, or a later one.

    `team` is None for a player whom nobody held, and `replacement` is whom his team signed in his place.
    """

    season: int
    name: str
    cricsheet_id: str | None
    team: str | None
    reason: str | None
    before_auction: bool
    known_by: dt.date | None
    replacement: str | None
    replacement_id: str | None


@cache
def absences() -> tuple[Absence, ...]:
    """Every absence on record. Most are results, so only `scenarios` may call this; models use `ruled_out`."""
    with ABSENCES.open(encoding="utf-8-sig", newline="") as file:
        return tuple(map(_absence, csv.DictReader(file)))


def _absence(row: dict[str, str]) -> Absence:
    return Absence(
        season=int(row["season"]),
        name=row["name"],
        cricsheet_id=row["cricsheet_id"] or None,
        team=row["team"] or None,
        reason=row["reason"] or None,
        before_auction=row["announced"] == "before",
        known_by=dt.date.fromisoformat(row["date"]) if row["date"] else None,
        replacement=row["replacement"] or None,
        replacement_id=row["replacement_id"] or None,
    )


def ruled_out(auction: Auction) -> Flags:
    """(players,) who was known, on the eve of the auction, to be missing the whole season that it buys for."""
    known = {
        absence.cricsheet_id
        for absence in absences()
        if absence.before_auction and absence.season == auction.season
        if absence.cricsheet_id and absence.known_by and absence.known_by <= auction.date
    }
    return np.array([player.cricsheet_id in known for player in auction.players], dtype=bool)
