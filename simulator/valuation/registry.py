"""A model from its name in a catalogue. Only the one asked for is imported."""

from collections.abc import Mapping
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from simulator.league.errors import UserError, unknown_name_error

# By name: `module:Class` within this package, then any arguments.
Catalogue = Mapping[str, tuple[str, ...]]


def choose(kind: str, catalogue: Catalogue, name: str, judged: str) -> Any:
    """The one model that is `judged` takes the user's own AHP judgements, as `name:FILE`. Its repr holds them."""
    method, _, file = name.partition(":")
    method = method.strip().lower()
    if method not in catalogue:
        raise unknown_name_error(kind, method, catalogue)
    if file and method != judged:
        raise UserError(f"The {method} {kind} takes no judgements. Only {judged} does.")
    home, *arguments = catalogue[method]
    model = resolve_name(f"{__package__}.{home}")
    return model.judged_by(Path(file).expanduser()) if file else model(*arguments)
