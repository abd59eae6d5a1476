"""How column names and values read to people, in every rendering."""

import re
from collections.abc import Iterable, Mapping

# Control codes, and the marks that reverse the direction of text.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_CAPITALS = {"mvp", "pbt", "pbw", "pex", "rtm", "xi", "ipl", "roc", "auc", "crps", "mae", "rmse", "cpu", "t20", "pp"}
_QUANTILES = {"p10": "low", "p50": "median", "p90": "high"}
_HEADINGS = {
    "list_no": "No.",
    "p_sold": "Sold",
    "p_win": "Win chance",
    "real_name": "Real squad",
    "p_likely_team": "Their chance",
    "walk_away_lakh": "Walk-away",
    "spent_change_share": "As a share",
    "sold_change": "Change in number sold",
}
# A follower of the game takes runs for those in the scorebook, unless he is told.
_RUNS_ADDED = ("impact", "hindsight_runs")


def version() -> str:
    """The installed version of Warroom."""
    from importlib import metadata

    return metadata.version("ipl-warroom")


def printable(line: str) -> str:
    """The line with a space for anything that a terminal would obey instead of show."""
    return _UNPRINTABLE.sub(" ", line)


def text(value: object) -> str:
    """A cell that is not a number: a list is joined by commas."""
    if isinstance(value, Iterable) and not isinstance(value, str):
        return ", ".join(map(str, value))
    return str(value)


def is_money(column: str) -> bool:
    return column == "lakh" or (column.endswith(("_lakh", "_lakh_low", "_lakh_high")) and "_per_" not in column)


def is_chance(column: str) -> bool:
    return column == "share" or column.startswith(("p_", "share_")) or column.endswith("_share")


def heading(column: str) -> str:
    """`price_p50_lakh` reads `Median price`; the unit is left to the rendering."""
    if column in _HEADINGS:
        return _HEADINGS[column]
    words = [word for word in column.split("_") if word != "lakh" or not is_money(column)]
    if column.startswith("p_"):
        words = ["chance of", words[1].upper()] if len(column) == 3 else words[1:]
    if words and words[-1] in _QUANTILES:
        words = [_QUANTILES[words[-1]], *words[:-1]]
    line = " ".join(word.upper() if word in _CAPITALS else word for word in words)
    return printable(line[:1].upper() + line[1:])


def key_to(columns: Iterable[str]) -> str:
    """What a reader must be told to understand these headings, if anything."""
    names, keys = list(columns), []
    words = {word for name in names for word in name.split("_")}
    if {"p10", "p90"} <= words:
        keys.append("Low to high covers eight chances in ten.")
    elif "p90" in words:
        keys.append("The high figure is passed one time in ten.")
    if runs := [heading(name) for name in _RUNS_ADDED if name in names]:
        keys.append(f"{', '.join(runs)}: runs made or saved in a season, over a replacement.")
    return " ".join(keys)


def provenance(facts: Mapping[str, str | int]) -> dict[str, str]:
    """What reproduces a result, with the version that gave it."""
    return {heading(name): printable(str(value)) for name, value in {**facts, "version": version()}.items()}
