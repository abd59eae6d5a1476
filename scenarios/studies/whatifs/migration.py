"""Opens what-ifs written for 0.1.0, which may name settings of the optimizer that the default rating has replaced."""

import warnings
from collections.abc import Mapping
from pathlib import Path

from simulator.records.files.problems import ReadingNote
from strategies.catalogue import split_settings, strategy_from
from strategies.optimizer import Optimizer
from strategies.strategy import Strategy

_REMOVED = ("caution", "deference", "curse")


def stored_strategy(given: str | Strategy, settings: Mapping[str, object], folder: Path) -> Strategy:
    """`strategy_from`, leaving out any of the removed settings, with a note."""
    if isinstance(given, str):
        name, typed = split_settings(given)
        given, settings = strategy_from(name, None, folder), {**typed, **settings}
    if isinstance(given, Optimizer) and (removed := [key for key in settings if key.lower() in _REMOVED]):
        note = f"The optimizer no longer takes {', '.join(removed)}: the rating now allows for the winner's curse."
        warnings.warn(note, ReadingNote, stacklevel=2)
        settings = {key: value for key, value in settings.items() if key not in removed}
    return strategy_from(given, settings)
