"""Converts command-line options into the keys of a what-if file."""

import tomllib
from collections.abc import Mapping, Sequence
from typing import Any

from scenarios.studies.whatifs.schema import BY_TEAM
from simulator.league.errors import UserError

# For each option: the key that it fills, the fields that its parts go to, and an example.
_FORMS = {
    "purse": ("purse", ("team", "value"), "CSK=+10cr"),
    "cards": ("cards", ("team", "value"), "CSK=2"),
    "strategy": ("strategy", ("team", "value"), "CSK=optimizer"),
    "baseline-strategy": ("strategy", ("team", "value"), "CSK=optimizer"),
    "rule": ("rules", ("rule", "value"), "overseas_max=7"),
    "trade": ("trade", ("player", "to"), "Sanju Samson=CSK"),
    "misses": ("rating", ("player", "matches_missed"), "Jasprit Bumrah=7"),
    "impact": ("rating", ("player", "impact"), "KL Rahul=90"),
    "sale": ("sale", ("team", "player", "price"), "CSK=KL Rahul@18cr"),
    "fixation": ("fixation", ("team", "player", "up_to"), "MI=Trent Boult@15cr"),
}


def _split(option: str, typed: str, example: str) -> list[str]:
    """The parts of `A=B`, or of `A=B@C` if the example has that form."""
    first, _, rest = typed.partition("=")
    second, _, third = rest.rpartition("@")
    parts = [part.strip() for part in ((first, second, third) if "@" in example else (first, rest))]
    if not all(parts):
        raise UserError(f'Cannot read --{option} {typed!r}. Write it as in --{option} "{example}".')
    return parts


def as_keys(options: Mapping[str, Sequence[str] | None]) -> dict[str, Any]:
    """The table that a what-if file would hold for these options, given as the typed values by option name."""
    keys: dict[str, Any] = {}
    for option, entries in options.items():
        for typed in entries or ():
            _add_option(keys, option, typed)
    return keys


def _add_option(keys: dict[str, Any], option: str, typed: str) -> None:
    if option == "retain":
        player, _, fee = typed.partition("=")
        keys.setdefault(option, []).append({"player": player, "fee": fee} if fee else player)
        return
    if option not in _FORMS:
        keys.setdefault(option, []).append(typed)
        return
    key, fields, example = _FORMS[option]
    parts = _split(option, typed, example)
    table = keys.setdefault("baseline", {}) if option == "baseline-strategy" else keys
    if key not in (*BY_TEAM, "rules"):
        table.setdefault(key, []).append(dict(zip(fields, parts, strict=True)))
    elif parts[0] in table.setdefault(key, {}):
        raise UserError(f"--{option} is given twice for {parts[0]}.")
    else:
        table[key][parts[0]] = _rule(parts[1]) if key == "rules" else parts[1]


def by_player(option: str, typed: Sequence[str] | None) -> dict[str, str]:
    """The typed amount by player, from each `PLAYER=MONEY`."""
    pairs = [_split(option, entry, "Ruturaj Gaikwad=18cr") for entry in typed or ()]
    amounts = {pair[0]: pair[1] for pair in pairs}
    if len(amounts) < len(pairs):
        raise UserError(f"--{option} is given twice for one player.")
    return amounts


def _rule(typed: str) -> object:
    """A rule's value as TOML would read it, except that a word needs no quotes."""
    try:
        return tomllib.loads(f"rule = {typed}")["rule"]
    except (tomllib.TOMLDecodeError, RecursionError):
        return typed
