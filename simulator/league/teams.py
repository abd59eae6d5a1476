"""Looking up a team by its code, or by any name that it has had."""

import re
from collections.abc import Sequence

from simulator.league.auction import Auction
from simulator.league.errors import unknown_name_error
from simulator.league.names import compacted, normalised

# Today's name comes first.
FRANCHISES: dict[str, tuple[str, ...]] = {
    "CSK": ("Chennai Super Kings",),
    "DC": ("Delhi Capitals", "Delhi Daredevils", "DD"),
    "GT": ("Gujarat Titans",),
    "KKR": ("Kolkata Knight Riders",),
    "LSG": ("Lucknow Super Giants",),
    "MI": ("Mumbai Indians",),
    "PBKS": ("Punjab Kings", "Kings XI Punjab", "Kings Eleven Punjab", "KXIP", "PK"),
    "RCB": ("Royal Challengers Bengaluru", "Royal Challengers Bangalore"),
    "RR": ("Rajasthan Royals",),
    "SRH": ("Sunrisers Hyderabad",),
    "DCH": ("Deccan Chargers",),
    "GL": ("Gujarat Lions",),
    "KTK": ("Kochi Tuskers Kerala",),
    "PWI": ("Pune Warriors India", "Pune Warriors"),
    "RPS": ("Rising Pune Supergiant", "Rising Pune Supergiants", "RPSG"),
    "GG": ("Gujarat Giants",),
    "UPW": ("UP Warriorz",),
}
_CODES = {compacted(name): code for code, names in FRANCHISES.items() for name in (code, *names)}
# What stands between a team's name and its code: `Delhi Capitals (DC)`, `DC - Delhi Capitals`.
_SEPARATOR = re.compile(r"[()\[\]:/|,–—]| - ")


def _parts(text: str) -> list[str]:
    return [part for part in _SEPARATOR.split(text) if normalised(part)]


def franchise(text: str) -> str | None:
    """Today's code for a code or name that a franchise has had, or for both together."""
    codes = {_CODES.get(compacted(part)) for part in _parts(text)}
    return _CODES.get(compacted(text)) or (codes.pop() if len(codes) == 1 else None)


def _names(code: str) -> tuple[str, ...]:
    return code, *FRANCHISES.get(franchise(code) or "", ())


def _matching(codes: Sequence[str], text: str) -> list[str]:
    """The codes that `text` could mean: by code or full name, or else by whole words of a name."""
    wanted, known = normalised(text), franchise(text)
    found = [code for code in codes if normalised(code) == wanted or (known and franchise(code) == known)]
    if found or known or not wanted:
        return found
    return [code for code in codes if any(f" {wanted} " in f" {normalised(name)} " for name in _names(code))]


def _similarity(codes: Sequence[str], text: str, code: str) -> float:
    """Spelling from 0 to 1, plus 1 for each word, such as a city, that no other team's names have."""
    from rapidfuzz import fuzz  # only a mistake pays for the import

    own_words = sum(_matching(codes, word) == [code] for word in normalised(text).split()[:8])
    return own_words + max(fuzz.ratio(normalised(text), normalised(name)) for name in _names(code)) / 100


def team_among(codes: Sequence[str], text: str) -> str:
    """The one of `codes` that `text` means. Part of a name will do ("Chennai") if it fits only one.

    So will a name with its code, "Delhi Capitals (DC)", unless the two are of different teams.
    """
    if text in codes:
        return text
    found = _matching(codes, text)
    if not found:
        readings = [(_matching(codes, part), franchise(part)) for part in _parts(text)]
        understood = [set(matched) for matched, known in readings if matched or known]
        found = list(set.intersection(*understood)) if understood else []
    if len(found) == 1:
        return found[0]
    raise unknown_name_error("team", text, codes, lambda code: _similarity(codes, text, code))


def find_team(auction: Auction, text: str) -> str:
    """The code of the team that a user means."""
    return team_among(auction.codes, text)
