"""Countries by name, nationality or code.

`countries.csv` has the countries and codes of ISO 3166-1, with cricket's own nations and codes added. Where the two
disagree cricket's use is taken: SA is South Africa and SL is Sri Lanka.
"""

import csv
import re
from functools import cache
from pathlib import Path

from simulator.league.names import normalised, tags
from simulator.league.teams import franchise

# What a list says in place of a country.
HOME, ABROAD = "Domestic", "Overseas"
_PLACEHOLDERS = {HOME: "home;local;domestic player", ABROAD: "foreign;foreigner;os;international;overseas player"}
OVERSEAS_MARK = "✈"
# In a tag, other pairs of letters are roles and teams: AR is not Argentina, nor VC St Vincent.
_SHORT_TAGS = ("nz", "sa", "sl", "wi", "os")
# The codes of each country's domestic competitions.
HOME_LEAGUES = {
    "India": ("sma", "wtc"),
    "Australia": ("bbl", "wbb"),
    "England": ("ntb", "hnd", "cec", "wsl", "wtb"),
    "South Africa": ("ctc", "msl", "sat"),
    "New Zealand": ("ssm",),
    "West Indies": ("cpl", "wcl", "blz"),
    "Sri Lanka": ("lpl", "mct"),
    "Bangladesh": ("bpl",),
    "Pakistan": ("psl",),
    "Ireland": ("ipt",),
    "Nepal": ("npl",),
    "USA": ("mlc",),
    "UAE": ("ilt",),
}


def _spelling(text: str) -> str:
    return "".join("saint" if word == "st" else word for word in normalised(text).split() if word not in ("the", "and"))


@cache
def _spellings() -> dict[str, str]:
    """Each country's other spellings, with semicolons between them."""
    with Path(__file__).with_suffix(".csv").open(encoding="utf-8", newline="") as file:
        return {row["country"]: row["spellings"] for row in csv.DictReader(file)} | _PLACEHOLDERS


@cache
def _by_spelling() -> dict[str, str]:
    return {_spelling(word): name for name, more in _spellings().items() for word in (name, *more.split(";"))}


def is_country(name: str) -> bool:
    """Whether a result of `country_name` is a known country, `HOME` or `ABROAD`."""
    return name in _spellings()


def country_name(given: str) -> str:
    """The usual name. `England/Ireland` and `India (uncapped)` go by their first part, and an unknown name is kept."""
    for text in (given, re.split(r"[/(,]", given)[0]):
        if name := _by_spelling().get(_spelling(text)):
            return name
    return given.title() if given.isupper() or given.islower() else given


def tagged_country(name: str) -> str | None:
    """The country in a tag such as `(AUS)`. `(Overseas)` and an aeroplane give `ABROAD`."""
    likely = (tag for tag in tags(name) if (len(tag) > 2 or tag.lower() in _SHORT_TAGS) and not franchise(tag))
    return next(filter(is_country, map(country_name, likely)), ABROAD if OVERSEAS_MARK in name else None)


def countries_differ(one: str | None, other: str | None) -> bool:
    """Whether both are known countries, and not the same."""
    return one != other and all(name and is_country(name) and name not in _PLACEHOLDERS for name in (one, other))


def nearest_countries(given: str) -> list[str]:
    from rapidfuzz import fuzz  # only a mistake pays for the import

    words = [word for word in _by_spelling() if len(word) > 3]
    words.sort(key=lambda word: -fuzz.ratio(_spelling(given), word))
    return list(dict.fromkeys(_by_spelling()[word] for word in words))[:3]
