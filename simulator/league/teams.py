"""Teams by code, or by any name they have had."""

from collections.abc import Sequence

from simulator.league.auction import Auction
from simulator.league.errors import unknown
from simulator.league.names import plain, squeezed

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
_CODES = {squeezed(name): code for code, names in FRANCHISES.items() for name in (code, *names)}


def franchise(text: str) -> str | None:
    """Today's code for a code or name that a franchise has had."""
    return _CODES.get(squeezed(text))


def team_among(codes: Sequence[str], text: str) -> str:
    """The one of `codes` that `text` means. Part of a name will do ("Chennai") if it fits only one."""
    if text in codes:
        return text
    wanted, known = plain(text), franchise(text)
    found = [code for code in codes if plain(code) == wanted or (known and franchise(code) == known)]
    names = {code: (code, *FRANCHISES.get(code, ())) for code in codes}
    if not found and wanted and not known:
        found = [code for code in codes if any(f" {wanted} " in f" {plain(name)} " for name in names[code])]
    if len(found) == 1:
        return found[0]
    raise unknown("team", text, codes)


def find_team(auction: Auction, text: str) -> str:
    """The code of the team that a user means."""
    return team_among(auction.codes, text)
