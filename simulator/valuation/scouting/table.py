"""Scouting reports, and reading them from the user's table."""

import re
import warnings
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from simulator.league.auction import Auction
from simulator.league.errors import UserError
from simulator.league.money import LAKH_PER_CRORE, crore, in_points
from simulator.records.files import cells
from simulator.records.files.header import PLAYER, Column, find_header, label_of, read_meanings
from simulator.records.files.problems import Problems, rows_text, some_of, warn
from simulator.records.files.tables import Row, Table, read_table
from simulator.records.roster import Roster
from simulator.valuation.grades.scale import GRADES, season_scale
from simulator.valuation.impact.figures import Figures
from simulator.valuation.registry import SCOUTING_WEIGHT
from simulator.valuation.scouting.figures import BATTING, BOWLING, figure_columns, lacking, totals
from simulator.valuation.scouting.headings import (
    BATTING_HEADINGS,
    BOWLING_HEADINGS,
    wicketless_rows,
    with_shared_headings,
)
from simulator.valuation.scouting.matching import OwnRating
from simulator.valuation.scouting.names import players_in
from simulator.valuation.scouting.own_ratings import NOTES, OWN_COLUMNS, notes_of, read_own_ratings, with_own_columns

# Well past the best and worst IPL seasons, so a figure outside is a mistake.
_IMPACT_RANGE = (-200, 500)
# Shares of the purse limit. No player has cost a third of it.
_DOUBTFUL_PRICE, _IMPOSSIBLE_PRICE = 1 / 3, 1 / 2
_RANGE = re.compile(r"(\D{0,4}[\d.,]{1,15}) ?([A-Za-z]{0,6}) ?(?:-|–|to) ?([\d.,]{1,15}) ?([A-Za-z]{0,6})")


@dataclass(frozen=True)
class Report:
    """The user's view of one player. `player` and `plays_like` are players' keys.

    His value comes from the first given of `impact` (runs over a replacement), `projection` (a full season's figures),
    `plays_like`, `grade` and `domestic`. A price of 0 means that he will not be sold. `later_grade` is a grade given
    after all the rest, as on auction day. `own_rating` counts unless one of the first four is given.
    """

    player: str
    impact: float | None = None
    projection: Figures | None = None
    plays_like: str | None = None
    grade: str | None = None
    domestic: Figures | None = None
    matches_missed: int = 0
    price_lakh: int | None = None
    later_grade: str | None = None
    own_rating: OwnRating | None = None
    notes: str = ""

    def check(self, auction: Auction) -> None:
        """Raises a `UserError` if the report cannot apply to this auction."""
        for key in (self.player, self.plays_like):
            if key is not None and key not in auction.index_of:
                raise UserError(f"No player in this auction has the key {key!r}.")
        index, matches = auction.index_of[self.player], auction.rules.season_matches
        name = auction.players[index].name
        if self.grade is not None and self.grade not in GRADES:
            raise UserError(f"{name}'s grade is {self.grade!r}; expected one of {', '.join(GRADES)}.")
        if self.impact is not None and not _IMPACT_RANGE[0] <= self.impact <= _IMPACT_RANGE[1]:
            raise UserError(
                f"{name}'s impact is {self.impact:g}; expected runs over a replacement, from {_IMPACT_RANGE[0]} to "
                f"{_IMPACT_RANGE[1]}. A star is about 100."
            )
        if not 0 <= self.matches_missed <= matches:
            raise UserError(f"{name} cannot miss {self.matches_missed} matches of {matches}.")
        if self.price_lakh is not None and (held := auction.held_at(index)):
            raise UserError(f"{name} is held by {held.team}, so has no price.")
        if self.price_lakh and self.price_lakh < (base := auction.lots[index].base_price_lakh):
            raise UserError(
                f"{name}'s price, {crore(self.price_lakh)}, is under his base price of {crore(base)}. "
                "Write 0 if you expect no sale."
            )


def _price(cell: str, context: cells.Context) -> int:
    """An amount, or the middle of a range such as `10-12 cr`."""
    if not (ends := _RANGE.fullmatch(cell)):
        return int(cells.money(cell, context))
    low, low_unit, high, unit = ends.groups()
    return round(sum(cells.money(end.strip(), context) for end in (low + (low_unit or unit), high + unit)) / 2)


_OPINIONS = [
    Column("grade", cells.choice({grade: grade for grade in GRADES}), ("our grade", "scout grade")),
    Column("plays_like", aliases=("like", "similar to", "comparable")),
    Column("impact", cells.number, ("projection", "projected impact")),
    Column("matches_missed", cells.whole, ("misses", "missed", "will miss", "matches out", "games missed")),
    Column("price_lakh", _price, ("expected price", "exp price", "est price", "estimated price", "likely price")),
    *figure_columns(("projected", "proj")),
]
COLUMNS = [
    replace(PLAYER, aliases=(*PLAYER.aliases, "batter", "batsman", "bowler")),
    *_OPINIONS,
    *figure_columns(("domestic", "")),
    *OWN_COLUMNS,
    NOTES,
]
_NOT_NEEDED = (
    *("scout", "role", "team", "span", "pos", "rank", "no", "s no", "sr no"),
    *("matches", "mat", "m", "innings", "inns", "inn", "0", "4", "5", "10", "ct", "st", "catches", "ave diff"),
    *BATTING_HEADINGS,
    *BOWLING_HEADINGS,
)


def _given(row: Row, kind: str) -> dict[str, float]:
    """A row's filled figures by name."""
    return {name: value for name in (*BATTING, *BOWLING) if (value := row[f"{kind}_{name}"]) is not None}


def _has_opinion(row: Row) -> bool:
    return any(row.get(column.name) is not None for column in _OPINIONS)


def _is_section_title(row: Row, roster: Roster) -> bool:
    """Whether a row such as `BOWLERS` has nothing but a name, and that is no player's."""
    return sum(value not in (None, "") for value in row.values()) == 1 and not roster.matches(row["name"])


def _drop_prices_of_held(path: Path, identified: Iterable[tuple[Row, int]], auction: Auction) -> None:
    """A held player has no price. One table often serves for before and after the retentions."""
    if held := [row for row, index in identified if row["price_lakh"] is not None and auction.held_at(index)]:
        rows, names = rows_text([row.number for row in held]), some_of([row["name"] for row in held], 3)
        warn(f"{path}, {rows}: no price is used for a player who is held and so not for sale: {names}.")
    for row in held:
        row["price_lakh"] = None


def _drop_incomplete(path: Path, rows: list[Row], problems: Problems) -> None:
    """Blanks the batting or bowling of a table that has too few columns for it. That is an error if nothing is left."""
    given = {name for row in rows for name in _given(row, "domestic")}
    needs = lacking(given)
    unusable = {name for skill in needs for name in (BATTING if skill == "batting" else BOWLING)}
    is_rated = any(row[column.name] for row in rows for column in OWN_COLUMNS)
    is_used = given - unusable or is_rated or any(map(_has_opinion, rows))
    for skill, what in needs.items():
        if is_used:
            warn(f"{path}: the {skill} figures are not used, because domestic {skill} needs {what}.")
        else:
            problems.add(path, f"domestic {skill} needs {what}.")
    for row in rows:
        row.update((f"domestic_{name}", None) for name in unusable)


def read_scouting_table(path: Path, problems: Problems) -> Table:
    """The rows that have a name, with their cells read but no player looked up."""
    unwanted = set(map(label_of, _NOT_NEEDED)) - {"rank"}  # one who names a column `rank` wants it read
    with warnings.catch_warnings(action="ignore"):  # they are given when the table is read
        header = find_header(path, COLUMNS, read_meanings(path, COLUMNS, unwanted))
    columns = with_own_columns(header, with_shared_headings(path, header, COLUMNS))
    rows = read_table(path, columns, ignore=_NOT_NEEDED, problems=problems)
    rows[:] = [row for row in rows if row["name"] is not None]
    wicketless = wicketless_rows(header, columns)
    for row in rows:
        if row.number in wicketless:
            row["domestic_wickets"] = 0
    return rows


def _report(row: Row, index: int, roster: Roster) -> Report:
    players = roster.auction.players
    return Report(
        players[index].key,
        impact=row["impact"],
        projection=totals(_given(row, "projected"), "projected"),
        plays_like=row["plays_like"] and players[roster.find(row["plays_like"])].key,
        grade=row.get("grade"),
        domestic=totals(_given(row, "domestic"), "domestic"),
        matches_missed=row["matches_missed"] or 0,
        price_lakh=row["price_lakh"],
    )


def _check_price_unit(where: str, lakh: int, index: int, auction: Auction) -> None:
    """Refuses a price that no team would pay, and warns of one that is more likely in lakh than in crore."""
    if in_points():
        return
    limit = max([auction.rules.purse_limit_lakh or 0, *(team.purse_lakh for team in auction.teams)])
    base = auction.lots[index].base_price_lakh
    price = f"{auction.players[index].name}'s price is read as {crore(lakh)}"
    advice = f"If {lakh / LAKH_PER_CRORE:g} lakh is meant, write lakh after it or in the heading."
    if lakh > _IMPOSSIBLE_PRICE * limit:
        raise UserError(f"{price}, over half of a team's {crore(limit)}. {advice}")
    if lakh > _DOUBTFUL_PRICE * limit or lakh >= LAKH_PER_CRORE * base > 0:
        warn(f"{where}: {price}, from a base price of {crore(base)}. {advice}")


def weighted(reports: Iterable[Report], weight: float) -> tuple[Report, ...]:
    """The reports, with this weight on each own rating."""
    _check_weight(weight)
    return tuple(replace(r, own_rating=r.own_rating and replace(r.own_rating, weight=weight)) for r in reports)


def _check_weight(weight: float) -> None:
    if not 0 <= weight <= 1:
        raise UserError(f"The scouting weight is {weight:g}; expected from 0 (our rating alone) to 1 (yours alone).")


def read_scouting(path: str | Path, auction: Auction, weight: float = SCOUTING_WEIGHT) -> tuple[Report, ...]:
    """A report for each row of a CSV or Excel table. One `UserError` lists all that is wrong with it.

    A row that gives an opinion must name a player in this auction. One that gives only statistics need not. `weight`
    is how much a column of the user's own marks, ranks or tiers counts against our rating, from 0 to 1.
    """
    _check_weight(weight)
    path, problems, roster = Path(path), Problems(), Roster(auction)
    rows = read_scouting_table(path, problems)
    has_statistics = any(_given(row, "domestic") for row in rows)
    _drop_incomplete(path, rows, problems)
    identified, statistics = [], []
    for row in rows:
        if _is_section_title(row, roster):
            continue
        if has_statistics and not _has_opinion(row):
            statistics.append(row)
        else:
            with problems.at(row.where):
                identified.append((row, roster.find(row["name"])))
    identified += players_in(path, statistics, roster, {index for _, index in identified})
    _drop_prices_of_held(path, identified, auction)

    season = season_scale(auction.rules.season_matches)
    ratings = read_own_ratings(path, rows, [row for row, _ in identified], weight, season)
    reports: list[Report] = []
    first_rows: dict[int, int] = {}
    for row, index in sorted(identified, key=lambda entry: entry[0].number):
        with problems.at(row.where):
            if (first := first_rows.setdefault(index, row.number)) != row.number:
                raise UserError(f"{auction.players[index].name} is also in row {first}. Keep one row a player.")
            report = _report(row, index, roster)
            reports.append(replace(report, own_rating=ratings.get(row.number), notes=notes_of(row, rows)))
            reports[-1].check(auction)
            if row["price_lakh"]:
                _check_price_unit(row.where, row["price_lakh"], index, auction)
    problems.stop_if_any()
    if all(report == Report(report.player, notes=report.notes) for report in reports):
        warn(f"{path}: says nothing about any player's value or price, so it changes neither.")
    return tuple(reports)
