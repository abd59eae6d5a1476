"""The user's own view of players, as typed reports and as a table."""

from dataclasses import dataclass
from pathlib import Path

from simulator.league.auction import Auction
from simulator.league.errors import UserError
from simulator.league.money import crore
from simulator.records.files import cells
from simulator.records.files.header import PLAYER, Column
from simulator.records.files.problems import Problems, warn
from simulator.records.files.tables import Row, read_table
from simulator.records.roster import Roster
from simulator.valuation.grades.scale import GRADES
from simulator.valuation.impact.figures import Figures

# Well past the best and worst IPL seasons, so a figure outside is a mistake.
_IMPACT_RANGE = (-200, 500)
_BALLS_AN_OVER = 6
# A front-line bowler's season: 13 matches of 22 balls.
_SEASONS_OVERS = 48


@dataclass(frozen=True)
class Report:
    """`player` and `plays_like` are players' keys. His value comes from the first given of `impact` (runs over a
    replacement), `projection` (a full season's figures), `plays_like`, `grade` and `domestic`. A price of 0 is no sale.
    """

    player: str
    impact: float | None = None
    projection: Figures | None = None
    plays_like: str | None = None
    grade: str | None = None
    domestic: Figures | None = None
    matches_missed: int = 0
    price_lakh: int | None = None

    def check(self, auction: Auction) -> None:
        for key in (self.player, self.plays_like):
            if key is not None and key not in auction.index_of:
                raise UserError(f"No player in this auction has the key {key!r}.")
        place, matches = auction.index_of[self.player], auction.rules.season_matches
        name = auction.players[place].name
        if self.grade is not None and self.grade not in GRADES:
            raise UserError(f"{name}'s grade is {self.grade!r}; expected one of {', '.join(GRADES)}.")
        if self.impact is not None and not _IMPACT_RANGE[0] <= self.impact <= _IMPACT_RANGE[1]:
            raise UserError(
                f"{name}'s impact is {self.impact:g}; expected runs over a replacement, from {_IMPACT_RANGE[0]} to "
                f"{_IMPACT_RANGE[1]}. A star is about 100."
            )
        if not 0 <= self.matches_missed <= matches:
            raise UserError(f"{name} cannot miss {self.matches_missed} matches of {matches}.")
        if self.price_lakh is not None and (held := auction.held_at(place)):
            raise UserError(f"{name} is held by {held.team}, so has no price.")
        if self.price_lakh and self.price_lakh < (base := auction.lots[place].base_price_lakh):
            raise UserError(
                f"{name}'s price, {crore(self.price_lakh)}, is under his base price of {crore(base)}. "
                "Write 0 if you expect no sale."
            )


def _between(low: float, high: float) -> cells.Kind:
    def read(cell: str, context: cells.Context) -> float:
        if not low <= (value := cells.number(cell, context)) <= high:
            raise UserError(f"is not between {low} and {high}")
        return value

    return read


def _overs(cell: str, context: cells.Context) -> float:
    """As scorers write them: 23.4 is 23 overs and four balls."""
    whole, balls = divmod(round(10 * _between(0, 5000)(cell, context), 6), 10)
    if balls % 1 or balls >= _BALLS_AN_OVER:
        raise UserError("is not a number of overs, such as 24 or 23.4 (23 overs and four balls)")
    return float(whole + balls / _BALLS_AN_OVER)


def _figure_columns(prefixes: tuple[str, ...]) -> list[Column]:
    kinds: dict[str, tuple[cells.Kind, tuple[str, ...]]] = {
        "runs": (cells.whole, ("runs scored",)),
        "balls": (cells.whole, ("balls faced", "bf")),
        "strike_rate": (_between(10, 600), ("sr", "batting strike rate")),
        "outs": (cells.whole, ("dismissals",)),
        "average": (_between(0.1, 1000), ("avg", "ave", "batting average")),
        "overs": (_overs, ("overs bowled",)),
        "economy": (_between(1, 36), ("econ", "economy rate")),
        "runs_conceded": (cells.whole, ("conceded",)),
        "wickets": (cells.whole, ("wkts",)),
    }
    return [
        Column(f"{prefixes[0]}_{name}", kind, tuple(f"{p} {word}" for p in prefixes for word in (name, *words)))
        for name, (kind, words) in kinds.items()
    ]


_COLUMNS = [
    PLAYER,
    Column("grade", cells.choice({grade: grade for grade in GRADES}), ("our grade", "scout grade")),
    Column("plays_like", aliases=("like", "similar to", "comparable")),
    Column("impact", cells.number, ("projection", "projected impact")),
    Column("matches_missed", cells.whole, ("misses", "missed", "will miss", "matches out", "games missed")),
    Column("price_lakh", cells.money, ("expected price", "likely price")),
    *_figure_columns(("projected", "proj")),
    *_figure_columns(("domestic", "")),
]
_NOT_NEEDED = ("note", "notes", "comment", "comments", "scout", "role", "team", "matches", "mat", "innings", "inns")


def _figures(row: Row, kind: str) -> Figures | None:
    given = {name.removeprefix(f"{kind}_"): value for name, value in row.items() if name.startswith(f"{kind}_")}

    def any_of(*names: str) -> bool:
        return any(given[name] for name in names)

    runs, overs = given["runs"] or 0, given["overs"] or 0
    faced = given["balls"] or (100 * runs / given["strike_rate"] if given["strike_rate"] else 0)
    if any_of("runs", "balls", "strike_rate", "outs", "average") and (given["runs"] is None or not faced):
        raise UserError(f"{kind} batting needs runs, and balls or a strike rate.")
    if kind == "projected" and any_of("economy", "wickets"):
        overs = overs or _SEASONS_OVERS
    conceded = given["runs_conceded"] or overs * (given["economy"] or 0)
    if any_of("overs", "economy", "runs_conceded", "wickets") and not (overs and conceded):
        needs = "an economy" if kind == "projected" else "overs, and an economy or runs conceded"
        raise UserError(f"{kind} bowling needs {needs}.")
    outs = runs / given["average"] if given["outs"] is None and given["average"] else given["outs"]
    figures = Figures(runs, faced, outs, conceded, overs * _BALLS_AN_OVER, given["wickets"])
    for what, count, balls, most in (
        ("runs", runs, faced, 6),
        ("outs", outs or 0, faced, 1),
        ("runs conceded", conceded, figures.balls_bowled, 6),
        ("wickets", figures.wickets or 0, figures.balls_bowled, 1),
    ):
        if count > most * balls + 1:
            raise UserError(f"{count:g} {kind} {what} cannot come from {balls:g} balls.")
    return figures if figures.balls else None


def read_scouting(path: str | Path, auction: Auction) -> tuple[Report, ...]:
    """A report for each row of a CSV or Excel table. One `UserError` lists all that is wrong with it."""
    problems, roster = Problems(), Roster(auction)
    reports: dict[str, Report] = {}
    rows: dict[str, int] = {}
    for row in read_table(path, _COLUMNS, ignore=_NOT_NEEDED, problems=problems):
        if row["name"] is None:
            continue
        with problems.at(row.where):
            player = auction.players[roster.find(row["name"])]
            if rows.setdefault(player.key, row.number) != row.number:
                raise UserError(f"{player.name} is also in row {rows[player.key]}. Keep one row a player.")
            reports[player.key] = Report(
                player.key,
                impact=row["impact"],
                projection=_figures(row, "projected"),
                plays_like=row["plays_like"] and auction.players[roster.find(row["plays_like"])].key,
                grade=row["grade"],
                domestic=_figures(row, "domestic"),
                matches_missed=row["matches_missed"] or 0,
                price_lakh=row["price_lakh"],
            )
            reports[player.key].check(auction)
    problems.stop_if_any()
    if all(report == Report(key) for key, report in reports.items()):
        warn(f"{path}: says nothing about any player's value or price, so it changes nothing.")
    return tuple(reports.values())
