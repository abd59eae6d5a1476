"""An auction's `auction.toml`: its date and its rules."""

import warnings
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass
from datetime import date
from functools import cache
from pathlib import Path
from typing import Any

import msgspec

from simulator.league.errors import UserError, check_format, unknown_name_error
from simulator.league.leagues import IPL, LEAGUES, League, find_league
from simulator.league.money import MONEYS, RUPEES, Money
from simulator.league.rules import Rules
from simulator.records.files.problems import Problems
from simulator.records.files.reading import read_toml
from simulator.records.folders.layout import FILE, is_settings, settings_file
from simulator.records.names.countries import country_name
from simulator.records.shipped import SHIPPED, shipped_names

FORMAT = 1

INFERRED = "inferred"


@dataclass(frozen=True)
class Settings:
    """The contents of an `auction.toml`. `stated` names the rules that it sets itself, rather than through `like`."""

    date: date
    season: int
    rules: Rules
    home_country: str = IPL.home_country
    infer_called_in_full: bool = False
    stated: tuple[str, ...] = ()


def every_shipped_name() -> tuple[str, ...]:
    return tuple(name for league in LEAGUES.values() for name in shipped_names(league))


@cache
def _has_results(name: str) -> bool:
    with (SHIPPED / name / "lots.csv").open(encoding="utf-8-sig") as lots:
        return "status" in lots.readline().strip().split(",")


def completed_names(league: League = IPL) -> tuple[str, ...]:
    """The shipped auctions that have results, oldest first. Only these can be replayed, scored or learned from."""
    return tuple(filter(_has_results, shipped_names(league)))


def locate(name: str | Path, beside: Path = Path()) -> Path:
    """The folder of a shipped year, or a user's own, relative to `beside`. `2025` is shipped, and `./2025` is not.

    A shipped auction with no results is partly guessed, so it gives way to a user's own auction of the same name.
    """
    if not isinstance(name, Path) and (year := str(name).strip().lower()) in every_shipped_name():
        return SHIPPED / year if _has_results(year) or not settings_file(beside / year) else beside / year
    path = beside / Path(str(name)).expanduser()
    try:
        if is_settings(path):
            return path.parent
        if path.is_dir() and str(name):
            return path
        if path.is_file():
            raise UserError(f"{path} is a file, and an auction is a folder. `warroom new` makes one from a list.")
    except OSError as error:
        raise UserError(f"{path}: {error.strerror}.") from None
    choices = [choice for league in LEAGUES.values() for choice in shipped_names(league)[::-1]]
    raise UserError(f"{unknown_name_error('auction', str(name), choices)} Or give a folder: `warroom new` makes one.")


def season_of(held_on: date) -> int:
    """An auction in the second half of a year buys for the next."""
    return held_on.year + (held_on.month > 6)


def read_settings(folder: Path, seen: tuple[Path, ...] = ()) -> Settings:
    """A folder's settings. One `UserError` lists every problem. `seen` are the folders whose `like` led to this one."""
    path, problems = settings_file(folder) or folder / FILE, Problems()
    if not path.is_file():
        raise UserError(f'{path}: there is no such file. It needs a line such as date = 2026-12-15, and like = "2026".')
    given = read_toml(path)
    if folder.parent == SHIPPED:
        return _shipped_settings(given["date"], given["rules"])
    from simulator.records.folders.settings_schema import change_rules, check_auction_file

    check_format(path, given.get("format", FORMAT), FORMAT)
    held_on = check_auction_file(given, path, problems)
    season = given.get("season", season_of(held_on) if held_on else 0)
    if held_on and season not in (held_on.year, held_on.year + 1):
        problems.add(path, f"season {season!r} should be the year of the date or the next.")

    league = IPL
    with problems.at(f"{path}, league"):
        league = find_league(str(given.get("league", league.name)))
    base = Settings(date.min, 0, league.rules, league.home_country)
    if "like" in given:
        with problems.at(f"{path}, like"):
            other, seen = locate(str(given["like"]), folder), (*seen, folder.resolve())
            if other.resolve() in seen:
                raise UserError(f"{given['like']!r} leads back to this folder.")
            base = read_settings(other, seen)
            if "league" in given and base.rules.gender != league.gender:
                raise UserError(f"{given['like']} is not an auction of the {league.name}. Remove `like` or `league`.")

    changes = given["rules"] if isinstance(given.get("rules"), dict) else {}
    infer = changes.get("called_in_full", INFERRED if base.infer_called_in_full else None) == INFERRED
    with problems.at():
        rules = change_rules(base.rules, changes | ({"called_in_full": "all"} if infer else {}), path)
        if "league" in given and "gender" in changes and rules.gender != league.gender:
            raise UserError(f"{path}: gender is {rules.gender}, and the league is the {league.name}. Remove one.")
    if problems.found or held_on is None:
        raise UserError("\n".join(problems.found))
    home = country_name(str(given.get("home_country", base.home_country)))
    return Settings(held_on, int(season), rules, home, infer, tuple(changes))


def money_of(folder: Path) -> Money:
    """A folder's unit of money. If its settings cannot be read, reading the folder will say why."""
    with suppress(UserError), warnings.catch_warnings(action="ignore"):
        return MONEYS[read_settings(folder).rules.money]
    return RUPEES


def _shipped_settings(held_on: date, table: dict[str, Any]) -> Settings:
    """A test validates the shipped files, so they are read directly, without the cost of building a schema."""
    infer = table.get("called_in_full") == INFERRED
    fields = table | {"keep_max": list(table.get("keep_max", {}).items())} | ({"called_in_full": None} if infer else {})
    rules = msgspec.convert(fields, Rules)
    return Settings(held_on, season_of(held_on), rules, infer_called_in_full=infer, stated=tuple(table))


def settings_text(settings: Settings, remarks: Mapping[str, str]) -> str:
    """An `auction.toml` that spells out every rule, one a line, with `remarks` as comments by key."""

    def line(key: str, value: object) -> str:
        spelt = value if isinstance(value, date) else msgspec.json.format(msgspec.json.encode(value), indent=0).decode()
        if key == "keep_max":
            spelt = "{" + ", ".join(f"{group} = {most}" for group, most in settings.rules.keep_max) + "}"
        return f"{key} = {spelt}" + (f"  # {remarks[key]}" if key in remarks else "")

    rules = asdict(settings.rules)
    rules["called_in_full"] = INFERRED if settings.infer_called_in_full else rules["called_in_full"] or "all"
    top = {"format": FORMAT, "date": settings.date, "home_country": settings.home_country}
    lines = [line(key, value) for key, value in top.items()] + ["", "[rules]"]
    lines += [line(name, "none" if value is None else value) for name, value in rules.items()]
    return "\n".join(lines) + "\n"
