"""The Pydantic schemas of a what-if's settings and changes. Names are looked up later, against the auction."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, NamedTuple, Required

from pydantic import BeforeValidator
from typing_extensions import TypedDict

from scenarios.studies.opening import several
from simulator.league.auction import Auction
from simulator.league.errors import UserError
from simulator.records.files import cells
from simulator.records.files.problems import Problems
from simulator.records.files.validation import Money, Text, Whole, cell, known_keys, read_by, validate
from simulator.records.folders import columns

EVERY_TEAM = "all"
text, number, money = map(cell, (cells.text, cells.number, cells.money))


@dataclass(frozen=True)
class Change:
    """One validated change. A key that was left out reads as None, and paths are relative to `folder`."""

    kind: str
    values: Mapping[str, Any]
    where: str
    folder: Path

    def __getitem__(self, key: str) -> Any:
        return self.values.get(key)


class Amount(NamedTuple):
    """Money that is added to a purse if it was written with a sign, and otherwise replaces it."""

    lakh: int
    signed: bool


def amount(value: object) -> Amount:
    """Reads `"+10 cr"`, `"-75 lakh"` or `"60 cr"`."""
    if not isinstance(value, str):
        # TOML drops the plus from +10, and with it the meaning.
        raise UserError('should be in quotes with its unit, as in "+10 cr" for more or "60 cr" for the whole purse.')
    typed = value.strip().replace("−", "-").replace("–", "-")
    signed = typed.startswith(("+", "-"))
    lakh = money(typed[1:] if signed else typed)
    return Amount(-lakh if typed.startswith("-") else lakh, signed)


def _strategy(value: object) -> tuple[Any, dict[str, object]]:
    """A strategy, or its name or file, and its settings."""
    if not isinstance(value, Mapping):
        return value if hasattr(value, "prepare") else str(value), {}
    if "name" not in value:
        raise UserError('needs a name, as in { name = "optimizer", boldness = 1.1 }.')
    return str(value["name"]), {key: setting for key, setting in value.items() if key != "name"}


_LIKE_COLUMN = {column.name: read_by(cell(column.kind)) for column in columns.LOTS}
Verbatim = Annotated[str, read_by(str)]
Texts = Annotated[list[Text], BeforeValidator(several)]


class WhatIfSettings(TypedDict, total=False):
    """The top-level keys that are not changes."""

    auction: Annotated[Any, read_by(lambda given: given if isinstance(given, Auction) else str(given))]
    journal: Verbatim
    scouting: Verbatim
    scouting_weight: Annotated[float, read_by(number)]
    brief: Verbatim
    field: Verbatim
    title: Text
    team: Text
    start_at: Text
    runs: Whole
    seed: Whole


class _OfPlayer(TypedDict):
    player: Text


class _Release(_OfPlayer, total=False):
    base_price: Money
    price: Money
    set: Text


class _Add(_Release, total=False):
    role: Annotated[Any, _LIKE_COLUMN["role"]]
    overseas: Annotated[Any, _LIKE_COLUMN["overseas"]]
    capped: Annotated[Any, _LIKE_COLUMN["capped"]]
    dob: Annotated[Any, _LIKE_COLUMN["dob"]]
    bowling_style: Annotated[Any, _LIKE_COLUMN["bowling_style"]]
    cricsheet_id: Annotated[Any, _LIKE_COLUMN["cricsheet_id"]]


class _Retain(_OfPlayer, total=False):
    team: Text
    fee: Money


class _Trade(_OfPlayer, total=False):
    to: Required[Text]
    fee: Money


class _Sale(_OfPlayer, total=False):
    team: Required[Text]
    price: Required[Money]
    rtm: Annotated[bool, read_by(cell(cells.flag))]


class _Fixation(_OfPlayer):
    team: Text
    up_to: Money


class _Rating(_OfPlayer, total=False):
    impact: Annotated[float, read_by(number)]
    grade: Text
    plays_like: Text
    matches_missed: Whole
    price: Money


class _Sets(TypedDict, total=False):
    first: Texts
    last: Texts


# The kinds of change that are written as a list of entries, and those written as a table with a row for each team.
ENTRIES: dict[str, Any] = {
    "withdraw": _OfPlayer,
    "release": _Release,
    "retain": _Retain,
    "trade": _Trade,
    "add": _Add,
    "sale": _Sale,
    "fixation": _Fixation,
    "rating": _Rating,
    "sets": _Sets,
}
BY_TEAM = {"purse": Annotated[Any, read_by(amount)], "cards": Whole, "strategy": Annotated[Any, read_by(_strategy)]}
KINDS = (*BY_TEAM, "rules", *ENTRIES)
MISPLACED = {
    kind: f"{kind} does not belong under this heading. Move it above the heading, or give it its own." for kind in KINDS
}


def read_changes(table: Mapping[str, Any], where: str, folder: Path, problems: Problems) -> list[Change]:
    """The changes in a table whose keys are all `KINDS`. Rules are validated later, against the auction's own."""
    changes = []
    for kind, given in table.items():
        at = f"{where}, {kind}"
        if kind in ENTRIES:
            entries = several(given)
            for count, entry in enumerate(entries, 1):
                here = f"{at} {count}" if len(entries) > 1 else at
                changes.append(Change(kind, _entry(kind, entry, here, problems), here, folder))
        elif not isinstance(given, Mapping):
            problems.add(at, f"should be a table, under a line that says [{kind}].")
        else:
            for key in (key for key in given if key in KINDS):
                problems.add(at, MISPLACED[key])
            rows = {str(key): value for key, value in given.items() if key not in KINDS}
            if kind == "rules":
                changes.append(Change(kind, rows, at, folder))
                continue
            for team in sorted(rows, key=lambda team: team.lower() != EVERY_TEAM):
                value = validate(BY_TEAM[kind], rows[team], here := f"{at}, {team}", problems)
                changes.append(Change(kind, {"team": team, "value": value}, here, folder))
    return changes


def _entry(kind: str, entry: object, where: str, problems: Problems) -> dict[str, Any]:
    """An entry that is one bare value gives the first key of its schema."""
    keys = list(ENTRIES[kind].__annotations__)
    if not isinstance(entry, Mapping):
        entry = {keys[0]: entry}
    elif kind == "add" and "name" in entry and "player" not in entry:
        entry = {"player" if key == "name" else key: value for key, value in entry.items()}
    known_keys(entry, keys, where, problems, MISPLACED)
    return validate(ENTRIES[kind], dict(entry), where, problems) or {}
