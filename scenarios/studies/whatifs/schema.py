"""The changes that a what-if can make, read from its tables. Names are looked up later, against the auction."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from scenarios.studies.opening import several
from simulator.league.errors import UserError, unknown_name_error
from simulator.records.files import cells
from simulator.records.files.problems import Problems
from simulator.records.folders import columns

EVERY_TEAM = "all"
Reader = Callable[[object], Any]
_MISPLACED = "{} does not belong under this heading. Move it above the heading, or give it its own."


@dataclass(frozen=True)
class Change:
    """`values` has every key of its kind, with None for those left out. Paths in it are taken from `folder`."""

    kind: str
    values: Mapping[str, Any]
    where: str
    folder: Path

    def __getitem__(self, key: str) -> Any:
        return self.values[key]


class Amount(NamedTuple):
    """Money that is added to what there is, if it was written with a sign, or else takes its place."""

    lakh: int
    signed: bool


def cell(kind: cells.Kind) -> Reader:
    """A value read as the same cell of a spreadsheet would be."""

    def read(value: object) -> Any:
        if isinstance(value, Mapping | list | tuple):
            raise UserError("should be one value, not a list or a table.")
        if not (typed := str(value).strip()):
            raise UserError("is empty.")
        try:
            return kind(typed, cells.Context("", [typed]))
        except UserError as error:
            raise UserError(f"{typed[: cells.MAX_TEXT]!r} {error}.") from None

    return read


text, whole, number, money = map(cell, (cells.text, cells.whole, cells.number, cells.money))


def amount(value: object) -> Amount:
    if not isinstance(value, str):
        # TOML drops the plus from +10, and with it the meaning.
        raise UserError('should be in quotes with its unit, as in "+10 cr" for more or "60 cr" for the whole purse.')
    typed = value.strip().replace("−", "-").replace("–", "-")
    signed = typed.startswith(("+", "-"))
    lakh = money(typed[1:] if signed else typed)
    return Amount(-lakh if typed.startswith("-") else lakh, signed)


def _texts(value: object) -> list[str]:
    return [text(entry) for entry in several(value)]


def _strategy(value: object) -> tuple[Any, dict[str, object]]:
    """What names it, and its settings."""
    if not isinstance(value, Mapping):
        return value if hasattr(value, "prepare") else str(value), {}
    if "name" not in value:
        raise UserError('needs a name, as in { name = "optimizer", boldness = 1.1 }.')
    return str(value["name"]), {key: setting for key, setting in value.items() if key != "name"}


_TRAITS = {column.name: cell(column.kind) for column in columns.LOTS}
_LISTING = {"base_price": money, "price": money, "set": text}
# The keys that each kind of entry must have, and those that it may.
ENTRIES: dict[str, tuple[dict[str, Reader], dict[str, Reader]]] = {
    "withdraw": ({"player": text}, {}),
    "release": ({"player": text}, _LISTING),
    "retain": ({"player": text}, {"team": text, "fee": money}),
    "trade": ({"player": text, "to": text}, {"fee": money}),
    "add": (
        {"player": text},
        {name: _TRAITS[name] for name in ("role", "overseas", "capped", "dob", "bowling_style", "cricsheet_id")}
        | _LISTING,
    ),
    "sale": ({"player": text, "team": text, "price": money}, {"rtm": cell(cells.flag)}),
    "fixation": ({"player": text, "team": text, "up_to": money}, {}),
    "rating": (
        {"player": text},
        {"impact": number, "grade": text, "plays_like": text, "matches_missed": whole, "price": money},
    ),
    "sets": ({}, {"first": _texts, "last": _texts}),
}
BY_TEAM: dict[str, Reader] = {"purse": amount, "cards": whole, "strategy": _strategy}
KINDS = (*BY_TEAM, "rules", *ENTRIES)


def check_keys(table: object, allowed: Iterable[str], where: str, problems: Problems) -> dict[str, Any]:
    """The part of a table whose keys are known."""
    if not isinstance(table, Mapping):
        problems.add(where, "should be a table of keys and values, under a line in square brackets.")
        return {}
    known = list(allowed)
    for key in table:
        if key not in known:
            problems.add(
                where, _MISPLACED.format(key) if key in KINDS else str(unknown_name_error("key", str(key), known))
            )
    return {key: value for key, value in table.items() if key in known}


def read_changes(table: Mapping[str, Any], where: str, folder: Path, problems: Problems) -> list[Change]:
    """Those of a table's keys that are `KINDS`."""
    changes = []
    for kind, given in table.items():
        at = f"{where}, {kind}"
        if kind in ENTRIES:
            entries = several(given)
            for place, entry in enumerate(entries, 1):
                here = f"{at} {place}" if len(entries) > 1 else at
                changes.append(Change(kind, _entry(kind, entry, here, problems), here, folder))
        elif kind in KINDS and not isinstance(given, Mapping):
            problems.add(at, f"should be a table, under a line that says [{kind}].")
        elif kind in KINDS:
            for key in given:
                if key in KINDS:
                    problems.add(at, _MISPLACED.format(key))
            rows = {str(key): value for key, value in given.items() if key not in KINDS}
            if kind == "rules":
                changes.append(Change(kind, rows, at, folder))
                continue
            for team in sorted(rows, key=lambda team: team.lower() != EVERY_TEAM):
                with problems.at(here := f"{at}, {team}"):
                    changes.append(Change(kind, {"team": team, "value": BY_TEAM[kind](rows[team])}, here, folder))
    return changes


def _entry(kind: str, entry: object, where: str, problems: Problems) -> dict[str, Any]:
    needed, optional = ENTRIES[kind]
    readers = needed | optional
    if not isinstance(entry, Mapping):
        entry = {next(iter(readers)): entry}
    elif kind == "add" and "name" in entry and "player" not in entry:
        entry = {"player" if key == "name" else key: value for key, value in entry.items()}
    given = check_keys(entry, readers, where, problems)
    values = dict.fromkeys(readers)
    if (missing := [key for key in needed if key not in given]) and len(given) == len(entry):
        problems.add(where, f"needs {' and '.join(missing)}. Its keys are {', '.join(readers)}.")
    for key, value in given.items():
        with problems.at(f"{where}, {key}"):
            values[key] = readers[key](value)
    return values
