"""From what a user types to a strategy: a built-in name, a bid sheet or a Python file, with any settings."""

import dataclasses
import inspect
import pkgutil
import re
import runpy
from collections.abc import Mapping
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

import strategies
from simulator.league.errors import UserError, unknown_name_error
from simulator.records.files.grids import TABLE_SUFFIXES
from simulator.records.files.overwriting import note_read
from simulator.records.files.problems import Problems
from simulator.valuation.weights import GRADE_RUNS
from strategies.strategy import Strategy
from strategies.user_errors import report_errors_of, strategy_error, strategy_errors

DEFAULT_FIELD = "market"
# Advice must hold however the room bids, so it assumes a mixture of rooms.
ADVICE_FIELD = "mixed"


@cache
def built_in() -> dict[str, type[Strategy]]:
    """The built-in strategies by name. Each is in the module of this package that has its name."""
    names = [module.name for module in pkgutil.iter_modules(strategies.__path__) if not module.ispkg]
    found = {name.replace("_", "-"): _defined_in(vars(import_module(f"strategies.{name}"))) for name in names}
    return {name: kind for name, kinds in found.items() for kind in kinds if vars(kind).get("name") == name}


def reads_classifier(*bidders: Strategy) -> bool:
    """Whether any of these may read the classifier's columns, which take a second or two to fit."""
    known_not_to = [built_in()[name] for name in (["market"] if GRADE_RUNS else ["market", "optimizer"])]
    return any(type(bidder) not in known_not_to for bidder in bidders)


def strategy_from(
    given: str | Strategy, settings: Mapping[str, object] | None = None, folder: Path | None = None
) -> Strategy:
    """The strategy named by text such as `optimizer`, `mvp:lift=off,boldness=1.1`, `bids.csv:fill=no` or `mine.py`.

    `settings` override any in the text. A file's path is relative to `folder`, if that is given.
    """
    if isinstance(given, Strategy):
        return with_settings(given, settings or {})
    name, typed = split_settings(given)
    chosen = {**typed, **(settings or {})}
    path = (folder or Path()) / Path(name).expanduser()
    if path.suffix.lower() in TABLE_SUFFIXES:
        from strategies.bid_sheet_file import read_bid_sheet

        return with_settings(read_bid_sheet(path), chosen)
    if path.suffix.lower() == ".py":
        return with_settings(_from_python(path), chosen)
    key = re.sub(r"[\s_]+", "-", name.lower()).replace("optimiser", "optimizer")
    if key not in built_in():
        if ":" in name and not path.anchor:
            raise UserError(f"Cannot read {given!r}. Write NAME:SETTING=VALUE, as in mvp:lift=off,boldness=1.1.")
        if path.is_file():
            raise UserError(f"{path}: a strategy's file is Python (.py) or a bid sheet ({', '.join(TABLE_SUFFIXES)}).")
        raise unknown_name_error("strategy", name, built_in())
    return with_settings(built_in()[key](), chosen)


def split_settings(given: str) -> tuple[str, dict[str, str]]:
    """The name or file, and the text of each setting that follows it."""
    name, *rest = re.split(r":(?=\s*[\w-]+\s*=)", given, maxsplit=1)
    settings: dict[str, str] = {}
    for pair in filter(str.strip, "".join(rest).split(",")):
        key, equals, value = map(str.strip, pair.partition("="))
        if not equals:
            raise UserError(f"Cannot read {key!r} in {given!r}. Write SETTING=VALUE, with a point for decimals.")
        if settings.setdefault(key, value) != value:
            raise UserError(f"{given!r} gives {key} two values.")
    return name.strip(), settings


def settings_of(strategy: Strategy) -> dict[str, dataclasses.Field[Any]]:
    """A strategy's settings by name: its fields whose default is a number, a switch or a word."""
    fields: tuple[dataclasses.Field[Any], ...] = (
        dataclasses.fields(strategy) if dataclasses.is_dataclass(strategy) else ()
    )
    return {field.name: field for field in fields if isinstance(field.default, bool | int | float | str)}


def find_setting(strategy: Strategy, given: str) -> str:
    """The field name of a setting, typed in any case and with hyphens or underscores."""
    names = {key.lower(): key for key in settings_of(strategy)}
    if not names:
        raise UserError(f"Strategy {strategy.name} has no settings, so {given!r} cannot be set.")
    if (key := given.replace("-", "_").lower()) not in names:
        raise unknown_name_error(f"setting of {strategy.name}", given, names.values())
    return names[key]


def with_settings(strategy: Strategy, settings: Mapping[str, object]) -> Strategy:
    """A copy of the strategy with these settings. One `UserError` lists every bad name and value."""
    if not settings:
        return strategy
    from simulator.records.files.validation import setting_type, validate

    fields, problems, changes = settings_of(strategy), Problems(), {}
    for given, value in settings.items():
        with problems.at():
            field = fields[find_setting(strategy, given)]
            bounds = tuple(field.metadata.get("between", ()))
            schema = setting_type(f"Setting {field.name} of {strategy.name}", _kind(field), bounds)
            changes[field.name] = validate(schema, str(value), "", problems)
    problems.stop_if_any()
    with strategy_errors(strategy, "to take its settings"):
        return dataclasses.replace(strategy, **changes)  # type: ignore[type-var]


def _kind(field: dataclasses.Field[Any]) -> type:
    """A number is whole only if it is annotated as `int`, since `scale: float = 2` has a whole default."""
    if isinstance(field.default, bool | str):
        return bool if isinstance(field.default, bool) else str
    return int if is_whole(field) else float


def label(strategy: Strategy, given: str | Strategy = "") -> str:
    """Its name, or the file that it was `given` as, with the settings that are not the defaults, as typed."""
    typed = split_settings(given)[0] if isinstance(given, str) else ""
    name = typed if Path(typed).suffix else strategy.name
    values = {key: (getattr(strategy, key), field.default) for key, field in settings_of(strategy).items()}
    shown = ",".join(f"{key}={as_typed(value)}" for key, (value, default) in values.items() if value != default)
    return f"{name}:{shown}" if shown else name


def as_typed(value: object) -> str:
    """A setting's value as a user would type it."""
    if isinstance(value, bool):
        return "on" if value else "off"
    return f"{value:.12g}" if isinstance(value, float) else str(value)


def is_whole(field: dataclasses.Field[Any]) -> bool:
    return field.type in (int, "int")


def _defined_in(namespace: Mapping[str, Any]) -> list[type[Strategy]]:
    kinds = [item for item in namespace.values() if inspect.isclass(item) and issubclass(item, Strategy)]
    return [kind for kind in dict.fromkeys(kinds) if kind.__module__ == namespace["__name__"]]


def _from_python(path: Path) -> Strategy:
    """The one strategy that a user's Python file defines, with its default settings."""
    if not path.is_file():
        raise UserError(f"{path}: there is no such file.")
    note_read(path)
    try:
        kinds = _defined_in(runpy.run_path(str(path), run_name="warroom_user_strategy"))
    except (Exception, SystemExit) as error:
        raise strategy_error(path.stem, "to load", error, str(path)) from error
    # A class that another builds on is only a part of the strategy.
    kinds = [kind for kind in kinds if not any(kind in other.__mro__[1:] for other in kinds)]
    if len(kinds) != 1:
        found = ", ".join(kind.__name__ for kind in kinds) or "none"
        raise UserError(f"{path}: should define one subclass of SimpleStrategy with a `limit` method; it has {found}.")
    kind = kinds[0]
    if inspect.isabstract(kind):
        raise UserError(f"{path}: {kind.__name__} needs a method called `{min(kind.__abstractmethods__)}`.")
    if any(isinstance(item, dataclasses.Field) for item in vars(kind).values()):
        raise UserError(f"{path}: {kind.__name__} has settings, so it needs @dataclass(frozen=True) above it.")
    report_errors_of(kind, str(path))
    try:
        return kind()
    except Exception as error:
        raise strategy_error(kind.name, "to start from its default settings", error, str(path)) from error
