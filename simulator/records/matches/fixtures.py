"""Standard names for competitions, sides and grounds, from a match's own file and fixed tables of renamings."""

import re
import unicodedata

from simulator.league.leagues import LEAGUES
from simulator.league.teams import franchise
from simulator.records.matches.cricsheet import LONG_FORM, Info

# Cricsheet's own codes, by a phrase found in every name that the event has had. The first that fits is taken.
_COMPETITIONS = {
    "indian premier league": "ipl",
    "women's premier league": "wpl",
    "syed mushtaq ali": "sma",
    "women's big bash": "wbb",
    "big bash": "bbl",
    "pakistan super league": "psl",
    "women's caribbean premier league": "wcl",
    "caribbean premier league": "cpl",
    "sa20": "sat",
    "international league t20": "ilt",
    "vitality blast women": "wtb",
    "t20 blast": "ntb",
    "vitality blast": "ntb",
    "the hundred": "hnd",
    "major league cricket": "mlc",
    "bangladesh premier league": "bpl",
    "lanka premier league": "lpl",
    "super smash": "ssm",
    "new zealand cricket women's twenty20": "ssm",
    "hrv ": "ssm",
    "csa t20": "ctc",
    "ram slam": "ctc",
    "miway": "ctc",
    "mzansi": "msl",
    "nepal premier league": "npl",
    "major clubs t20": "mct",
    "inter-provincial twenty20": "ipt",
    "charlotte edwards cup": "cec",
    "women's cricket super league": "wsl",
    "women's t20 challenge": "wtc",
    "t20 blaze": "blz",
    "fairbreak": "frb",
}

_RENAMED_SIDES = {
    "Barbados Tridents": "Barbados Royals",
    "Birmingham Bears": "Warwickshire",
    "Himachal": "Himachal Pradesh",
    "Kathmandu Gurkhas": "Kathmandu Gorkhas",
    "Sharjah Warriorz": "Sharjah Warriors",
    "St Lucia Stars": "St Lucia Kings",
    "St Lucia Zouks": "St Lucia Kings",
    "Swaziland": "Eswatini",
    "Trinidad & Tobago Red Steel": "Trinbago Knight Riders",
}

_RENAMED_GROUNDS = {
    "ACA Stadium": "Barsapara Cricket Stadium",
    "Beausejour Stadium": "Daren Sammy National Cricket Stadium",
    "Darren Sammy National Cricket Stadium": "Daren Sammy National Cricket Stadium",
    "De Beers Diamond Oval": "Diamond Oval",
    "Feroz Shah Kotla": "Arun Jaitley Stadium",
    "Gahanga International Cricket Stadium Rwanda": "Gahanga International Cricket Stadium",
    "Holkar Stadium": "Holkar Cricket Stadium",
    "New Wanderers Stadium": "The Wanderers Stadium",
    "OUTsurance Oval": "Mangaung Oval",
    "Punjab Cricket Association Stadium": "Punjab Cricket Association IS Bindra Stadium",
    "Sardar Patel Stadium": "Narendra Modi Stadium",
    "Simonds Stadium": "GMHBA Stadium",
    "Subrata Roy Sahara Stadium": "Maharashtra Cricket Association Stadium",
    "Sylhet Stadium": "Sylhet International Cricket Stadium",
    "The Cooper Associates County Ground": "County Ground, Taunton",
    "UKM YSD Cricket Oval": "YSD UKM Cricket Oval",
    "Zayed Cricket Stadium": "Sheikh Zayed Stadium",
}

# Names that several grounds share, and that so keep their town.
_SHARED_NAMES = {
    "County Ground",
    "Cricket Stadium",
    "Gymkhana Club Ground",
    "Jawaharlal Nehru Stadium",
    "National Stadium",
    "Nehru Stadium",
    "Queen's Park",
    "University Oval",
}

_PLAYOFF = re.compile(r"final|eliminator|qualifier|knockout|challenger|play-?off", re.IGNORECASE)


def competition(info: Info) -> str:
    """`test`, `odi`, `t20i`, `it20` (an unofficial international), a league's code, or else its name in lower case."""
    if info.match_type in LONG_FORM:
        return LONG_FORM[info.match_type]
    if info.team_type == "international":
        return "t20i" if info.match_type == "T20" else "it20"
    event = " ".join(unicodedata.normalize("NFKC", info.event.name).replace("’", "'").lower().split())
    known = (code for phrase, code in _COMPETITIONS.items() if phrase in event)
    return next(known, re.sub(r"\W+", "-", event).strip("-") or "other")


def season(info: Info) -> int:
    """The year in which the season began. Cricsheet calls the IPL of 2008 "2007/08", so there the date decides."""
    named = re.match(r"\d{4}", str(info.season))
    if named is None or info.team_type == "international" or competition(info) in LEAGUES:
        return info.dates[0].year
    return int(named[0])


def side(info: Info, team: str) -> str:
    renamed = franchise(team) if competition(info) in LEAGUES else _RENAMED_SIDES.get(team)
    return renamed or team


def venue(info: Info) -> str:
    name, *address = info.venue.split(",")
    name = " ".join(re.sub(r"[.-]", " ", name).split())
    town = address[-1].strip() if address else info.city
    return f"{name}, {town}" if name in _SHARED_NAMES and town else _RENAMED_GROUNDS.get(name, name)


def is_playoff(info: Info) -> bool:
    return _PLAYOFF.search(info.event.stage) is not None


def fixture(info: Info) -> str:
    """A key for a match that does not depend on its file's name. Two sides can meet twice in a day."""
    teams = sorted(side(info, team) for team in info.teams)
    number = info.match_type_number or info.event.match_number or info.event.stage
    return f"{info.dates[0]} {info.gender} {teams[0]} v {teams[1]} {number}"
