"""The columns of an auction folder's tables, and the words that lists use in them."""

import re
from contextlib import suppress
from datetime import date
from itertools import pairwise

from simulator.league.errors import UserError
from simulator.league.names import normalised
from simulator.league.players import Bowling, Role
from simulator.league.role_names import ROLE_WORDS
from simulator.league.teams import franchise
from simulator.records.files.cells import (
    NO,
    YES,
    Context,
    any_text,
    choice,
    day,
    flag,
    header_words,
    money,
    money_from,
    number,
    text,
    whole,
)
from simulator.records.files.header import PLAYER, Column
from simulator.records.names.countries import OVERSEAS_MARK, country_name

# Under cricsheet_id: he has no record, and is not to be looked for.
NO_RECORD = "none"
# Under how: he leaves the squad for the list.
RELEASED = "released"
# What a list says of a player who is not for sale, under his base price, set or status.
HELD_WORDS = (
    *("retained", "retain", "retention", "retentions", "retained player", "retained players", "held", "kept"),
    *("traded", "trade", "traded in", "draft", "drafted", "draft pick", "pre signed"),
)
_NOT_KNOWN = ("", "unknown", "not known", "tbc", "tbd", "tba")
# What a list's status may say of a player before the auction. None is a result.
CAPPED_WORDS = {"capped": True, "uncapped": False, "associate": False}
_FOR_SALE = (*_NOT_KNOWN, *CAPPED_WORDS, "available", "listed", "registered", "shortlisted", "pending", RELEASED)

# Lists also print a playing position in place of the role.
_POSITION_WORDS = {
    Role.BATTER: "opener,top order,middle order,finisher,rhb,lhb",
    Role.KEEPER: "wkbatter,wkbatsman,wkbat,wicketkeeperbatter,wicketkeeperbatsman",
    Role.ALLROUNDER: "a/r",
    Role.BOWLER: "pacer,seamer,spinner,pace,seam,spin,fast,medium,fa,sp,"
    "legspinner,offspinner,legspin,offspin,legbreak,offbreak,orthodox,chinaman",
}
_role_word = choice({kind: f"{ROLE_WORDS[kind]},{_POSITION_WORDS[kind]}" for kind in Role})
_STYLES = (
    (Bowling.WRIST_SPIN, re.compile(r"leg|wrist|unorthodox|chinaman|googly|^(lbg?|lws|slc)$")),
    (Bowling.FINGER_SPIN, re.compile(r"off|orthodox|finger|slow|spin|^(ob|sla|slo)$")),
    (Bowling.PACE, re.compile(r"fast|medium|pace|seam|^[lr]a?(f|m|fm|mf)$")),
)
_ARMS = ((True, re.compile(r"left|chinaman|^(l[afmw]|sl[aco])")), (False, re.compile(r"^(r|off|ob|leg|lb)")))


def _role(cell: str, context: Context) -> Role | None:
    """The role that a cell's words, singly or in pairs, name. `Batting AR` is an all-rounder, and `WK bat` a keeper."""
    if normalised(cell) in _NOT_KNOWN:
        return None
    words, named = header_words(text(cell, context)), set[Role]()
    for word in (*words, *map("".join, pairwise(words))):
        with suppress(UserError):
            named.add(_role_word(word, context))
    named = named & {Role.KEEPER} or named & {Role.ALLROUNDER} or named
    return named.pop() if len(named) == 1 else Role(_role_word(cell, context))


_origin_word = choice({True: f"{YES},overseas,foreign,os", False: f"{NO},indian,india,domestic,home,local"})


def _overseas(cell: str, context: Context) -> bool:
    return OVERSEAS_MARK in cell or bool(_origin_word(cell, context))


def _country(cell: str, context: Context) -> str | None:
    return None if normalised(text(cell, context)) in _NOT_KNOWN else country_name(cell)


# No league has had a base price of 10 crore.
_base_money = money_from(10)


def _base_price(cell: str, context: Context) -> int | str | None:
    """Lakh, or one of `HELD_WORDS`."""
    if normalised(cell) in HELD_WORDS:
        return cell
    return None if normalised(cell) in _NOT_KNOWN else int(_base_money(cell, context))


def _price_if_any(cell: str, context: Context) -> int | None:
    """A result that cannot be read does not stop the list from being read."""
    with suppress(UserError):
        return int(money(cell, context))
    return None


def _retained(cell: str, context: Context) -> str | None:
    return HELD_WORDS[0] if normalised(cell) in (*YES.split(","), *HELD_WORDS) else None


def _bowling_style(cell: str, context: Context) -> tuple[Bowling | None, bool | None]:
    """The kind of bowling, and whether it is left-arm."""
    style = normalised(cell)
    kind = next((kind for kind, pattern in _STYLES if pattern.search(style)), None)
    left = next((left for left, pattern in _ARMS if pattern.search(style)), None)
    if kind is None and "arm" not in style and style not in ("none", "does not bowl"):
        raise UserError("is not a bowling style such as Right arm Fast, Off Spin, Leg Spin or Left arm Orthodox")
    return kind, left


def _born(cell: str, context: Context) -> date:
    born = day(cell, context)
    if born.year < 1900:
        raise UserError("is not a birth date")
    return born


def cricsheet_id(cell: str, context: Context) -> str:
    # A spreadsheet drops the leading zeros of an id that is all digits.
    found = cell.lower().zfill(8) if cell.isdecimal() and len(cell) > 4 else cell.lower()
    if found != NO_RECORD and not re.fullmatch(r"[0-9a-f]{8}", found):
        raise UserError(
            "is not a Cricsheet id, such as 4a8a2e3b (a spreadsheet may have made a number of it); clear it"
        )
    return found


def _team(cell: str, context: Context) -> str:
    return franchise(text(cell, context)) or cell


def _previous_team(cell: str, context: Context) -> str | None:
    played = not re.fullmatch(r"(did|do|does) not? play|dnp|none|unsold|new|0", normalised(cell))
    return _team(cell, context) if played else None


def _signed_money(cell: str, context: Context) -> int:
    return int(money(cell.removeprefix("-"), context)) * (-1 if cell.startswith("-") else 1)


def _chance(cell: str, context: Context) -> float:
    chance = number(cell, context)
    if not 0 <= chance <= 1:
        raise UserError("is not a chance from 0 to 1, or a percentage such as 30%")
    return chance


def _left_handed(cell: str, context: Context) -> bool:
    """Only the start is read, since the league's own sheets run the bowling style into this cell now and then."""
    if not (found := re.match(r"([lr])hb\b|(l|r|lh|rh|left|right)( ?hand(ed)?)?( ?bat\w*)?$", normalised(cell))):
        raise UserError("is not RHB or LHB")
    return found[0].startswith("l")


_ROLE_HEADERS = ("specialism", "playing role", "player role", "type", "player type", "skill", "speciality", "position")
_ROLE = Column(
    "role",
    _role,
    (*_ROLE_HEADERS, "specialty", "specialisation", "specialization", "primary role"),
    doubtful=("category", "player category", "cat", "skills", "discipline", "style", "class", "group"),
)
_TRAITS = (
    PLAYER,
    Column("key"),
    Column("cricsheet_id", cricsheet_id, ("cricsheet", "cricsheet identifier")),
    Column(
        "country",
        _country,
        ("nationality", "nation", "nat", "natl", "ctry", "country name", "player country", "national team"),
    ),
    Column(
        "overseas",
        _overseas,
        ("is overseas", "foreign", "overseas player", "indian/overseas", "overseas/indian"),
        doubtful=("origin", "player origin", "category"),
    ),
    Column(
        "capped",
        choice({True: f"{YES},capped,c", False: f"{NO},uncapped,u,uc,associate,a"}),
        ("C/U/A", "capped/uncapped", "cap status", "C/U", "is capped", "capped status"),
        doubtful=("category", "player category"),
    ),
    Column("dob", _born, ("date of birth", "born", "birth date", "birthday")),
    Column("batting_style", _left_handed, ("batting", "batting hand", "bats"), unlabelled=True),
    Column("bowling_style", _bowling_style, ("bowling", "bowling type", "bowls"), unlabelled=True),
)
LIST_NO = Column("list_no", whole, ("list sr no", "list number", "sr no", "s no", "sl no", "no", "lot no", "lot"))
_CURRENT_TEAM = ("current team", "current squad", "current franchise", "IPL team")
_RETAINED_BY = ("retained team", "retained by")
TEAM = Column(
    "team",
    _team,
    ("franchise", "team name", "side", "code", *_RETAINED_BY, "squad", *_CURRENT_TEAM, "team code", "2024 team"),
    required=True,
)

_BASE_HEADERS = ("reserve price", "base", "reserve", "starting price", "starting bid", "base value")
# Any year in a heading matches any other.
_DATED_HEADERS = (form.format(name) for name in ("base price", *_BASE_HEADERS) for form in ("{} 2025", "2025 {}"))
_BASE_PRICE = Column(
    "base_price_lakh",
    _base_price,
    (*_BASE_HEADERS, *_DATED_HEADERS, "minimum bid", "base price raw", "price"),
    blanks=True,
)
_PREVIOUS_HEADERS = (
    *("2024 team", "last team", "old team", "former team", "prev team", "2024 squad", "team 2024", "IPL 2024 team"),
    *("previous squad", "previous franchise", "last franchise", "released by", *_CURRENT_TEAM),
)
LOTS = (
    *_TRAITS,
    _ROLE,
    _BASE_PRICE,
    LIST_NO,
    Column("set_no", whole, ("set number",)),
    Column("set_code", text, ("2025 set", "set", "set name")),
    Column("previous_team", _previous_team, _PREVIOUS_HEADERS),
    Column("rtm_team", _previous_team, ("rtm eligible", "right to match team")),
    Column("last_fee_lakh", money),
    Column("release_chance", _chance),
    Column("inferred"),
)
_result_word = choice(
    {
        "sold": "sold,bought",
        "unsold": "unsold,passed,not sold",
        "not_called": "not_called,uncalled",
        "retained": ",".join(HELD_WORDS),
    }
)


def _status(cell: str, context: Context) -> str | None:
    return None if normalised(cell) in _FOR_SALE else str(_result_word(cell, context))


_STATUS_HEADERS = ("result", "outcome")
_BUYER_HEADERS = ("sold to", "buyer", "bought by")
_PRICE_HEADERS = ("sold price", "sale price", "final price", "winning bid", "sold for", "price paid", "auction price")
# A list is read with these too, only to tell which of its rows are held players, and their teams and fees.
LIST = (
    *LOTS,
    Column("status", any_text, _STATUS_HEADERS),
    Column("team", any_text, _BUYER_HEADERS),
    # A column headed `Price` is this one only beside another for the base price.
    Column("paid_lakh", _price_if_any, (*_PRICE_HEADERS, "retention price", "retained price"), doubtful=("price",)),
    Column("retained", _retained, ("is retained",)),
    Column("season", any_text, ("year", "auction year", "IPL season")),
    Column("retained_by", _previous_team, _RETAINED_BY),
)
RESULTS = (
    Column("status", _status, _STATUS_HEADERS),
    Column("team", _team, _BUYER_HEADERS),
    Column("price_lakh", money, _PRICE_HEADERS),
    Column("rtm", flag, ("right to match", "rtm used")),
    Column("sale_order", whole),
)
_HOW = choice(
    {
        "retained": "retained,retain,retention,kept,keep,held,bought,auction,rtm,replacement",
        "traded": "traded,trade,traded in,transfer,transferred",
        "draft": "draft,drafted",
        RELEASED: "released,release",
    }
)
SQUADS = (
    TEAM,
    *_TRAITS,
    _ROLE,
    Column("price_lakh", money, ("fee", "salary", "retention price", "retained price", "amount", "cost")),
    Column("charge_lakh", money, ("purse charge", "deduction")),
    Column("how", _HOW),
    Column("release_chance", _chance),
    Column("base_price_lakh", _base_money),
    Column("inferred"),
)
_PURSE_HEADERS = ("purse left", "purse remaining", "remaining purse", "purse available", "purse available IPL 2026")
TEAMS = (
    Column("team", _team, (*TEAM.aliases, "name", "teams"), required=True),
    Column("purse_lakh", money, (*_PURSE_HEADERS, "budget", "balance"), required=True, blanks=True),
    Column("rtm_cards", whole, ("rtm", "cards", "rtms", "right to match cards")),
    Column("worked_out_lakh", money),
    Column("other_charges_lakh", _signed_money),
)
RTM_ELIGIBLE = (LIST_NO, PLAYER, TEAM)
BIDS = (
    LIST_NO,
    PLAYER,
    TEAM,
    Column("last_bid_lakh", money, ("bid", "highest bid"), required=True),
    Column("won", flag),
)

# On official lists, but better known from the birth date and the matches.
UNUSED = (
    *("age", "state association", "association", "test caps", "ODI caps", "T20 caps", "T20I caps", "IPL", "IPL caps"),
    *("previous IPL team(s)", "2024 IPL", "WPL", "previous WPL team(s)", "2024 WPL"),
)


def headers(columns: tuple[Column, ...]) -> list[str]:
    """Every header by which these columns go."""
    return [name for column in columns for name in (column.name, *column.aliases)]
