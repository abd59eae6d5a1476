"""The columns of batting and bowling figures in a scouting table, and the totals that a row of them gives."""

from collections.abc import Collection, Mapping

from simulator.league.errors import UserError
from simulator.records.files import cells
from simulator.records.files.header import Column
from simulator.valuation.impact.figures import Figures

BALLS_AN_OVER = 6
# A front-line bowler's season: 13 matches of 22 balls.
_SEASONS_OVERS = 48
# Runs that a bowler may concede in wides and no-balls, over and above six a ball.
_EXTRAS = 12
# Pairs of figures from which the wickets follow.
_GIVE_WICKETS = (
    {"runs_conceded", "bowling_average"},
    {"balls_bowled", "bowling_strike_rate"},
    {"overs", "bowling_strike_rate"},
)
# What statistics tables print for one who did not bat or bowl, and for a division by zero.
_NO_FIGURE = {"dnb", "tdnb", "inf", "infinity", "∞", "none"}


def _count(cell: str, context: cells.Context) -> int | None:
    return None if cell.lower() in _NO_FIGURE else cells.whole(cell.removesuffix("*"), context)


def _up_to(most: float) -> cells.Kind:
    def read(cell: str, context: cells.Context) -> float | None:
        if cell.lower() in _NO_FIGURE:
            return None
        if not 0 <= (value := cells.number(cell.removesuffix("*"), context)) <= most:
            raise UserError(f"is not between 0 and {most}")
        return value

    return read


def _overs(cell: str, context: cells.Context) -> float | None:
    """As scorers write them: 23.4 is 23 overs and four balls."""
    if (written := _up_to(5000)(cell, context)) is None:
        return None
    whole, balls = divmod(round(10 * written, 6), 10)
    if balls % 1 or balls >= BALLS_AN_OVER:
        raise UserError("is not a number of overs, such as 24 or 23.4 (23 overs and four balls)")
    return float(whole + balls / BALLS_AN_OVER)


# Headings that batting and bowling tables both use, by the figure that each is in the one and in the other.
SHARED = {
    ("runs", "runs_conceded"): ("runs", "r", "total runs"),
    ("balls", "balls_bowled"): ("balls", "b", "total balls"),
    ("average", "bowling_average"): ("average", "avg", "ave", "av"),
    ("strike_rate", "bowling_strike_rate"): ("strike rate", "sr"),
}
# Each figure's kind, and the headings that can mean nothing else.
BATTING: dict[str, tuple[cells.Kind, tuple[str, ...]]] = {
    "runs": (_count, ("runs scored",)),
    "balls": (_count, ("balls faced", "bf")),
    "strike_rate": (_up_to(700), ()),
    "outs": (_count, ("outs", "dismissals")),
    "average": (_up_to(1000), ()),
}
BOWLING: dict[str, tuple[cells.Kind, tuple[str, ...]]] = {
    "overs": (_overs, ("overs", "overs bowled", "ov", "ovs", "o")),
    "balls_bowled": (_count, ("balls bowled",)),
    "economy": (_up_to(100), ("economy", "econ", "economy rate", "econ rate", "eco", "er", "rpo")),
    "runs_conceded": (_count, ("runs conceded", "conceded", "runs given")),
    "wickets": (
        _count,
        ("wickets", "wkts", "wickets taken", "total wickets", "wickets total", "wkt", "wts", "wks", "w"),
    ),
    "bowling_average": (_up_to(1000), ()),
    "bowling_strike_rate": (_up_to(1000), ()),
}


def figure_columns(prefixes: tuple[str, ...]) -> list[Column]:
    """A column for each figure, named after the first prefix.

    A heading that both skills use is batting's, unless it is marked as in `Bowl Av` or `bowl_sr`.
    """
    columns = []
    for figures, marks in ((BATTING, ("bat", "batting")), (BOWLING, ("bowl", "bowling"))):
        for name, (kind, own) in figures.items():
            shared = [word for pair, words in SHARED.items() if name in pair for word in words]
            marked = [form for w in (*own, *shared) for mark in marks for form in (f"{mark} {w}", f"{w} {mark}")]
            headings = (*(shared if figures is BATTING else ()), *own, *marked)
            aliases = tuple(f"{prefix} {heading}".strip() for heading in headings for prefix in prefixes)
            columns.append(Column(f"{prefixes[0]}_{name}", kind, aliases))
    return columns


def lacking(given: Collection[str]) -> dict[str, str]:
    """For batting and for bowling, if `given` has some of its figures but too few to use, what it needs."""
    needs = {}
    if BATTING.keys() & given and not ("runs" in given and {"balls", "strike_rate"} & {*given}):
        needs["batting"] = "runs, and balls or a strike rate"
    wickets = "wickets" in given or any(pair <= {*given} for pair in _GIVE_WICKETS)
    bowled = {"overs", "balls_bowled"} & {*given} or (wickets and "bowling_strike_rate" in given)
    runs = "runs_conceded" in given or (wickets and "bowling_average" in given)
    if BOWLING.keys() & given and bool(bowled) + runs + ("economy" in given) < 2:
        needs["bowling"] = "overs, and an economy or runs conceded"
    return needs


def _batting(given: Mapping[str, float], kind: str) -> tuple[float, float, float | None]:
    """Runs, balls faced and outs."""
    if not any(given.get(name) for name in BATTING):
        return 0, 0, None
    runs, rate = given.get("runs", 0), given.get("strike_rate", 0)
    faced = given.get("balls") or (100 * runs / rate if rate else 0)
    if "runs" not in given or (not faced and (runs or "strike_rate" not in given)):
        raise UserError(f"{kind} batting needs runs, and balls or a strike rate.")
    if 0 < rate < 10 <= runs:
        raise UserError(f"a {kind} batting strike rate of {rate:g} is too low; expected runs a hundred balls.")
    outs = runs / given["average"] if "outs" not in given and given.get("average") else given.get("outs")
    return runs, faced, outs if faced else None


def _bowling(given: Mapping[str, float], kind: str) -> tuple[float, float, float | None]:
    """Runs conceded, balls bowled and wickets."""
    if not any(given.get(name) for name in BOWLING):
        return 0, 0, None
    wickets, economy = given.get("wickets"), given.get("economy", 0)
    average, rate = given.get("bowling_average", 0), given.get("bowling_strike_rate", 0)
    balls, conceded = given.get("balls_bowled") or given.get("overs", 0) * BALLS_AN_OVER, given.get("runs_conceded", 0)
    if wickets is None and (average and conceded):
        wickets = conceded / average
    elif wickets is None and (rate and balls):
        wickets = balls / rate
    conceded = conceded or (0 if economy else average * (wickets or 0))
    balls = balls or rate * (wickets or 0)
    if not balls and economy:
        balls = BALLS_AN_OVER * (conceded or average * (wickets or 0)) / economy
    if not balls and kind == "projected":
        balls = _SEASONS_OVERS * BALLS_AN_OVER
    # A table of wickets and rates cannot say how much a player without a wicket bowled, and a spell can be all wides.
    is_unknowable = wickets == 0 and not {"overs", "balls_bowled"} & given.keys()
    if not balls and not wickets and (is_unknowable or (conceded <= _EXTRAS and 0 in (wickets, given.get("overs")))):
        return 0, 0, None
    conceded = conceded or balls / BALLS_AN_OVER * economy
    only_maidens = balls <= 4 * BALLS_AN_OVER and 0 in (given.get("runs_conceded"), given.get("economy"))
    if not balls or not (conceded or only_maidens):
        needs = "an economy" if kind == "projected" else "overs, and an economy or runs conceded"
        raise UserError(f"{kind} bowling needs {needs}.")
    if 0 < economy < 1 and balls > 4 * BALLS_AN_OVER:
        raise UserError(f"a {kind} economy of {economy:g} is too low; expected runs an over.")
    if wickets is None and (rate or average):
        wickets = balls / rate if rate else conceded / average
    return conceded, balls, wickets


def totals(given: Mapping[str, float], kind: str) -> Figures | None:
    """The totals that a row's filled figures, `given` by name, imply. `kind` is "domestic" or "projected"."""
    (runs, faced, outs), (conceded, bowled, wickets) = _batting(given, kind), _bowling(given, kind)
    for what, count, balls, most in (
        ("runs", runs, faced, 6 * faced + 1),
        ("outs", outs or 0, faced, faced + 1),
        ("runs conceded", conceded, bowled, 6 * bowled + _EXTRAS),
        ("wickets", wickets or 0, bowled, bowled + 1),
    ):
        if count > most:
            raise UserError(f"{count:g} {kind} {what} cannot come from {balls:g} balls.")
    return Figures(runs, faced, outs, conceded, bowled, wickets) if faced or bowled else None
