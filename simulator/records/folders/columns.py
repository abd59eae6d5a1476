"""The columns of an auction folder's tables, and the words that lists use in them."""

import re
from datetime import date

from simulator.league.errors import UserError
from simulator.league.jobs import ROLE_WORDS
from simulator.league.names import plain, squeezed
from simulator.league.players import Bowling, Role
from simulator.league.teams import franchise
from simulator.records.files.cells import NO, YES, Context, choice, day, flag, money, money_from, text, whole
from simulator.records.files.header import PLAYER, Column

# Under cricsheet_id: he has no record, and is not to be looked for.
NO_RECORD = "none"
# Under how: he leaves the squad for the list.
RELEASED = "released"

# Lists also print the particular job within a role.
_JOBS = {
    Role.BATTER: "opener,opening batter,top order batter,middle order batter,"
    "opening batsman,top order batsman,middle order batsman",
    Role.KEEPER: "wk batter,wk batsman,wk bat,batter wk,wicketkeeper batter,wicketkeeper batsman,"
    "keeper batter,keeper batsman",
    Role.ALLROUNDER: "batting allrounder,bowling allrounder",
    Role.BOWLER: "fast bowler,pace bowler,spin bowler,pacer,seamer,spinner,pace,spin,fast,fa,sp",
}
role = choice({kind: f"{ROLE_WORDS[kind]},{_JOBS[kind]}" for kind in Role})
_STYLES = (
    (Bowling.WRIST_SPIN, re.compile(r"leg|wrist|unorthodox|chinaman|googly|^(lbg?|lws|slc)$")),
    (Bowling.FINGER_SPIN, re.compile(r"off|orthodox|finger|slow|spin|^(ob|sla|slo)$")),
    (Bowling.PACE, re.compile(r"fast|medium|pace|seam|^[lr]a?(f|m|fm|mf)$")),
)
_ARMS = ((True, re.compile(r"left|chinaman|^(l[afmw]|sl[aco])")), (False, re.compile(r"^(r|off|ob|leg|lb)")))
_COUNTRIES = {
    "India": "ind indian",
    "Australia": "aus",
    "England": "eng",
    "South Africa": "sa rsa",
    "New Zealand": "nz",
    "West Indies": "wi windies",
    "Sri Lanka": "sl",
    "Afghanistan": "afg",
    "Bangladesh": "ban",
    "Pakistan": "pak",
    "Ireland": "ire",
    "Zimbabwe": "zim",
    "USA": "us unitedstates unitedstatesofamerica",
    "UAE": "unitedarabemirates",
}
_COUNTRY_OF = {w: name for name, more in _COUNTRIES.items() for w in (name.lower().replace(" ", ""), *more.split())}


def country_name(given: str) -> str:
    recased = given.title() if given.isupper() or given.islower() else given
    return _COUNTRY_OF.get(squeezed(given), recased)


def _country(cell: str, context: Context) -> str:
    return country_name(text(cell, context))


def _bowling_style(cell: str, context: Context) -> tuple[Bowling | None, bool | None]:
    """The kind of bowling, and whether it is left-arm."""
    style = plain(cell)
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
    played = not re.fullmatch(r"(did|do|does) not? play|dnp|none|unsold|0", plain(cell))
    return _team(cell, context) if played else None


def _signed_money(cell: str, context: Context) -> int:
    return int(money(cell.removeprefix("-"), context)) * (-1 if cell.startswith("-") else 1)


def _left_handed(cell: str, context: Context) -> bool:
    """Only the start is read, since the league's own sheets run the bowling style into this cell now and then."""
    if not (found := re.match(r"([lr])hb\b|(l|r|lh|rh|left|right)( ?hand(ed)?)?( ?bat\w*)?$", plain(cell))):
        raise UserError("is not RHB or LHB")
    return found[0].startswith("l")


_ROLE_HEADERS = ("specialism", "playing role", "player role", "type", "player type", "skill", "speciality", "position")
_TRAITS = (
    PLAYER,
    Column("key"),
    Column("cricsheet_id", cricsheet_id, ("cricsheet", "cricsheet identifier")),
    Column("country", _country, ("nationality", "nation")),
    Column(
        "overseas",
        choice({True: f"{YES},overseas,foreign,os", False: f"{NO},indian,india,domestic,home,local"}),
        ("is overseas", "foreign"),
    ),
    Column(
        "capped",
        choice({True: f"{YES},capped,c", False: f"{NO},uncapped,u,uc,associate,a"}),
        ("C/U/A", "capped/uncapped", "cap status", "C/U", "is capped"),
    ),
    Column("dob", _born, ("date of birth", "born", "birth date", "birthday")),
    Column("batting_style", _left_handed, ("batting", "batting hand", "bats"), unlabelled=True),
    Column("bowling_style", _bowling_style, ("bowling", "bowling type", "bowls"), unlabelled=True),
)
LIST_NO = Column("list_no", whole, ("list sr no", "list number", "sr no", "s no", "sl no", "no", "lot no", "lot"))
TEAM = Column("team", _team, ("franchise", "team name", "side", "code", "retained team", "squad"), required=True)

# No league has had a base price of 10 crore.
_BASE_PRICE = Column("base_price_lakh", money_from(10), ("reserve price", "base", "reserve", "price"), required=True)
LOTS = (
    *_TRAITS,
    Column("role", role, _ROLE_HEADERS, required=True),
    _BASE_PRICE,
    LIST_NO,
    Column("set_no", whole, ("set number",)),
    Column("set_code", text, ("2025 set", "set", "set name")),
    Column("previous_team", _previous_team, ("2024 team", "last team", "old team", "former team", "prev team")),
    Column("rtm_team", _previous_team, ("rtm eligible", "right to match team")),
    Column("inferred"),
)
_STATUS = choice({"sold": "sold,bought", "unsold": "unsold,passed,not sold", "not_called": "not_called,uncalled"})
RESULTS = (
    Column("status", _STATUS, ("result", "outcome")),
    Column("team", _team, ("sold to", "buyer", "bought by")),
    Column("price_lakh", money, ("sold price", "sale price", "final price", "winning bid", "sold for")),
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
    Column("role", role, _ROLE_HEADERS),
    Column("price_lakh", money, ("fee", "salary", "retention price", "retained price", "amount", "cost")),
    Column("charge_lakh", money, ("purse charge", "deduction")),
    Column("how", _HOW),
    Column("base_price_lakh", _BASE_PRICE.kind),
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
