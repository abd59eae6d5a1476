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
from simulator.league.errors import UserError, unknown
from strategies.strategy import Strategy

DEFAULT_FIELD = "market"
_SHEETS = (".csv", ".tsv", ".txt", ".xlsx", ".xls", ".ods")
_SWITCHES = {"true": True, "yes": True, "on": True, "1": True, "false": False, "no": False, "off": False, "0": False}


@cache
def built_in() -> dict[str, type[Strategy]]:
    """Each module of this package that holds a strategy named after it."""
    names = [module.name for module in pkgutil.iter_modules(strategies.__path__) if not module.ispkg]
    found = {name.replace("_", "-"): _defined_in(vars(import_module(f"strategies.{name}"))) for name in names}
    return {name: kind for name, kinds in found.items() for kind in kinds if kind.name == name}


def strategy_from(
    given: str | Strategy, settings: Mapping[str, object] | None = None, folder: Path | None = None
) -> Strategy:
    """`given` is such as `optimizer`, `mvp:lift=off,boldness=1.1`, `bids.csv:fill=no` or `mine.py`.

    A file's path is taken from `folder`, if that is given.
    """
    if isinstance(given, Strategy):
        return with_settings(given, settings or {})
    name, *rest = re.split(r":(?=\s*[\w-]+\s*=)", given, maxsplit=1)
    typed = [pair.partition("=") for text in rest for pair in text.split(",")]
    chosen = {**{key.strip(): value.strip() for key, _, value in typed}, **(settings or {})}
    path = (folder or Path()) / Path(name.strip()).expanduser()
    if path.suffix.lower() in _SHEETS:
        from strategies.bid_sheet import read_bid_sheet

        return with_settings(read_bid_sheet(path), chosen)
    if path.suffix.lower() == ".py":
        return with_settings(_from_python(path), chosen)
    key = re.sub(r"[\s_]+", "-", name.strip().lower()).replace("optimiser", "optimizer")
    if key not in built_in():
        raise unknown("strategy", name, built_in())
    return with_settings(built_in()[key](), chosen)


def settings_of(strategy: Strategy) -> dict[str, dataclasses.Field[Any]]:
    """The fields that hold a number, a switch or a word."""
    fields = dataclasses.fields(strategy) if dataclasses.is_dataclass(strategy) else ()
    return {field.name: field for field in fields if isinstance(field.default, bool | int | float | str)}


def with_settings(strategy: Strategy, settings: Mapping[str, object]) -> Strategy:
    fields, changes = settings_of(strategy), {}
    for given, value in settings.items():
        if (key := given.replace("-", "_").lower()) not in fields:
            if not fields:
                raise UserError(f"Strategy {strategy.name} has no settings, so {given!r} cannot be set.")
            raise unknown(f"setting of {strategy.name}", given, fields)
        changes[key] = _typed(f"Setting {key} of {strategy.name}", fields[key], str(value))
    return dataclasses.replace(strategy, **changes) if changes else strategy  # type: ignore[type-var]


def label(strategy: Strategy) -> str:
    """Its name, with the settings that are not the defaults, as it would be typed."""
    changed = {
        key: getattr(strategy, key)
        for key, field in settings_of(strategy).items()
        if getattr(strategy, key) != field.default
    }
    shown = [
        f"{key}={('off', 'on')[value] if isinstance(value, bool) else f'{value:.4g}' if isinstance(value, float) else value}"
        for key, value in changed.items()
    ]
    return ":".join([strategy.name, ",".join(shown)]) if shown else strategy.name


def _typed(what: str, field: dataclasses.Field[Any], text: str) -> object:
    if isinstance(field.default, bool):
        if text.lower() not in _SWITCHES:
            raise UserError(f"{what} is on or off, not {text!r}.")
        return _SWITCHES[text.lower()]
    if isinstance(field.default, str):
        return text
    whole = field.type in (int, "int")
    low, high = field.metadata.get("between", (-1e18, 1e18))
    try:
        number = int(text) if whole else float(text)
    except ValueError:
        raise UserError(f"{what} is a {'whole ' * whole}number, not {text!r}.") from None
    if not low <= number <= high:
        raise UserError(f"{what} must be from {low:g} to {high:g}, not {text}.")
    return number


def _defined_in(namespace: Mapping[str, Any]) -> list[type[Strategy]]:
    kinds = [item for item in namespace.values() if inspect.isclass(item) and issubclass(item, Strategy)]
    return [
        kind
        for kind in dict.fromkeys(kinds)
        if kind.__module__ == namespace["__name__"] and not inspect.isabstract(kind)
    ]


def _from_python(path: Path) -> Strategy:
    from strategies.simple import failure

    if not path.is_file():
        raise UserError(f"{path}: there is no such file.")
    try:
        made = [kind() for kind in _defined_in(runpy.run_path(str(path), run_name="warroom_user_strategy"))]
    except Exception as error:
        raise failure(path.stem, "to load", error, str(path)) from error
    if len(made) != 1:
        found = ", ".join(strategy.name for strategy in made) or "none"
        raise UserError(f"{path}: should define one subclass of SimpleStrategy with a `limit` method; it has {found}.")
    return made[0]
