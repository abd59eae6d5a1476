"""An auction's `auction.toml`: its date and its rules."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields, replace
from datetime import date
from itertools import pairwise
from pathlib import Path
from typing import Any, get_type_hints

import msgspec

from simulator.league.errors import UserError, check_format, unknown_name_error
from simulator.league.money import LAKH_PER_CRORE, crore, parse_money
from simulator.league.rules import KEEP_GROUPS, Rules
from simulator.records.files.cells import MAX_LAKH, Context, day
from simulator.records.files.problems import Problems, warn
from simulator.records.files.reading import read_toml
from simulator.records.folders.countries import country_name
from simulator.records.folders.layout import FILE, is_settings, settings_file

FORMAT = 1
SHIPPED = Path(__file__).parents[1] / "data" / "auctions"
INFERRED = "inferred"
_KEYS = ("format", "date", "season", "like", "home_country", "rules")
_RULE_TYPES = get_type_hints(Rules)
_RULE_LIMITS = {"squad_max": 100, "overseas_max": 100, "recall_rounds": 20, "season_matches": 200}
# A bare number under these is more likely crore. They lie above the IPL's figures in crore (125, 18, 18 and 4), and
# below the WPL's in lakh.
_LIKELY_CRORE_UNDER = {
    "purse_limit_lakh": 200,
    "overseas_fee_cap_lakh": 50,
    "capped_slabs_lakh": 30,
    "uncapped_slab_lakh": 10,
}


@dataclass(frozen=True)
class Settings:
    """`stated` names the rules that the file sets itself, and does not take from `like`."""

    date: date
    season: int
    rules: Rules
    home_country: str = "India"
    infer_called_in_full: bool = False
    stated: tuple[str, ...] = ()


def shipped_names() -> tuple[str, ...]:
    """The shipped auctions, oldest first."""
    return tuple(sorted(path.parent.name for path in SHIPPED.glob(f"*/{FILE}")))


def locate(name: str | Path, beside: Path = Path()) -> Path:
    """The folder of a shipped year, or a user's own. `./2025` is a folder."""
    if not isinstance(name, Path) and str(name).strip() in shipped_names():
        return SHIPPED / str(name).strip()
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
    raise UserError(
        f"{unknown_name_error('auction', str(name), shipped_names()[::-1])} Or give a folder: `warroom new` makes one."
    )


def season_of(held_on: date) -> int:
    """An auction in the second half of a year buys for the next."""
    return held_on.year + (held_on.month > 6)


def _in_lakh(value: object) -> object:
    if isinstance(value, list | tuple):
        return [_in_lakh(part) for part in value]
    lakh = parse_money(value) if isinstance(value, str) else value
    if isinstance(lakh, float) and lakh % 1 > 0:
        raise UserError(f'{value} is not a whole number of lakh. If it is in crore, write "{value} cr".')
    if isinstance(lakh, int | float) and not 0 <= lakh <= MAX_LAKH:
        rupees = f" If it is in rupees, write {lakh / 100_000:g}." if lakh == value and lakh > 0 else ""
        raise UserError(f"{value} is not between 0 and {MAX_LAKH:,} lakh.{rupees}")
    return lakh


def _amounts(value: object) -> list[Any]:
    return [amount for part in value for amount in _amounts(part)] if isinstance(value, list | tuple) else [value]


def _warn_of_units(rules: Rules, changes: Mapping[str, object], where: object) -> None:
    """Points out amounts that make more sense in the other unit. A small one written with its unit is believed."""
    limit = rules.purse_limit_lakh or MAX_LAKH
    for name in (name for name in changes if name in _LIKELY_CRORE_UNDER):
        bare = [amount for amount in _amounts(changes[name]) if isinstance(amount, int | float)]
        largest = max(filter(None, _amounts(getattr(rules, name))), default=0)
        if small := next((amount for amount in bare if 0 < amount < _LIKELY_CRORE_UNDER[name]), None):
            warn(
                f"{where}, {name}: {small:g} is read as {small:g} lakh, and is probably in crore. "
                f'Write "{small:g} cr", or "{small:g} lakh" if that is meant.'
            )
        elif largest > limit >= _LIKELY_CRORE_UNDER["purse_limit_lakh"]:
            meant = largest / LAKH_PER_CRORE
            warn(f"{where}, {name}: {crore(largest)} is over the purse limit. Was {meant:g} lakh meant?")
    for (start, step), (end, _) in pairwise(rules.increments_lakh if "increments_lakh" in changes else ()):
        if step > end - start:
            warn(
                f"{where}, increments_lakh: the step of {step} lakh is wider than its band, {start} to {end} lakh. "
                'Both are in lakh unless they have a unit, as in ["1 cr", "10 lakh"].'
            )
            break


def _rule(name: str, value: Any) -> object:
    if isinstance(value, str):
        value = value.strip().lower()
        if value in ("none", "all") and getattr(Rules, name) is None:
            return None
    if name == "keep_max" and isinstance(value, dict):
        value = list(value.items())
    elif name == "right_to_match" and isinstance(value, str):
        value = value.replace("_", "-").replace(" ", "-")
        if value not in (forms := ("none", "match", "final-raise")):
            raise unknown_name_error("form", value, forms)
    try:
        typed = msgspec.convert(_in_lakh(value) if name.endswith("_lakh") else value, _RULE_TYPES[name], strict=False)
    except msgspec.ValidationError as error:
        raise UserError(f"cannot be {value!r}. {error}.") from None
    limit = _RULE_LIMITS.get(name, MAX_LAKH)
    if isinstance(typed, int) and not 0 <= typed <= limit:
        raise UserError(f"{typed} is not between 0 and the limit of {limit:,}.")
    if name == "keep_max":
        for group, _ in typed:
            if group not in KEEP_GROUPS:
                raise unknown_name_error("group", group, KEEP_GROUPS)
    return typed


def change_rules(rules: Rules, changes: Mapping[str, object], where: object = "[rules]") -> Rules:
    """`rules` with a `[rules]` table laid over them. One `UserError` lists everything wrong with it."""
    problems, typed = Problems(), dict[str, Any]()
    for name, value in changes.items():
        if name not in _RULE_TYPES:
            problems.add(where, str(unknown_name_error("rule", name, _RULE_TYPES)))
            continue
        with problems.at(f"{where}, {name}"):
            typed[name] = _rule(name, value)
    if not problems.found:
        with problems.at(where):
            rules = replace(rules, **typed)
    if problems.found:
        raise UserError("\n".join(problems.found))
    _warn_of_units(rules, changes, where)
    return rules


def read_settings(folder: Path, seen: tuple[Path, ...] = ()) -> Settings:
    path, problems = settings_file(folder) or folder / FILE, Problems()
    if not path.is_file():
        raise UserError(f'{path}: there is no such file. It needs a line such as date = 2026-12-15, and like = "2026".')
    given = read_toml(path)
    check_format(path, given.get("format", FORMAT), FORMAT)
    for key in (key for key in given if key not in _KEYS):
        problems.add(
            path, f"{key} belongs under [rules]." if key in _RULE_TYPES else str(unknown_name_error("key", key, _KEYS))
        )

    base = Settings(date.min, 0, Rules())
    if "like" in given:
        with problems.at(f"{path}, like"):
            other, seen = locate(str(given["like"]), folder), (*seen, folder.resolve())
            if other.resolve() in seen:
                raise UserError(f"{given['like']!r} leads back to this folder.")
            base = read_settings(other, seen)

    held_on, typed = date(2000, 1, 1), str(given.get("date", ""))
    try:
        held_on = day(typed, Context("date", [typed]))
    except UserError as error:
        problems.add(path, f"date {typed!r} {error}." if typed else "needs a line such as date = 2026-12-15.")
    season = given.get("season", season_of(held_on))
    if not 2000 <= held_on.year <= 2200:
        problems.add(path, f"date {typed} is not between the years 2000 and 2200.")
    elif not problems.found and season not in (held_on.year, held_on.year + 1):
        problems.add(path, f"season {season!r} should be the year of the date or the next.")

    changes = given.get("rules", {})
    if not isinstance(changes, dict):
        problems.add(path, "rules should be a table, under a line that says [rules].")
        changes = {}
    infer = changes.get("called_in_full", INFERRED if base.infer_called_in_full else None) == INFERRED
    rules = base.rules
    with problems.at():
        rules = change_rules(rules, changes | ({"called_in_full": "all"} if infer else {}), path)
    if problems.found:
        raise UserError("\n".join(problems.found))
    home = country_name(str(given.get("home_country", base.home_country)))
    return Settings(held_on, int(season), rules, home, infer, tuple(changes))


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
    lines += [line(rule.name, "none" if rules[rule.name] is None else rules[rule.name]) for rule in fields(Rules)]
    return "\n".join(lines) + "\n"
