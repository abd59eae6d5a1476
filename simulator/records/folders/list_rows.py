"""Sorting a list's rows into lots for sale, held players, and titles or notes."""

import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import takewhile

from simulator.league.errors import UserError
from simulator.league.names import normalised, tags, without_tags
from simulator.league.teams import FRANCHISES, franchise, team_among
from simulator.records.files.header import label_of
from simulator.records.files.problems import Problems, rows_text, some_of, warn
from simulator.records.files.tables import Row, Table
from simulator.records.folders import columns
from simulator.records.names.countries import countries_differ, tagged_country

_SECTION = re.compile(
    r"\b(sets?|marquee|round|group|pool|category|(un)?capped|players|batters|batsmen|bowlers|spinners|pacers"
    r"|(wicket ?)?keepers|all ?rounders|source|notes?)\b"
)

_YEAR = re.compile(r"(?<!\d)20\d\d(?!\d)")
# The day of an auction is often in the year before its season, so a date names no season.
_DATE = re.compile(
    r"\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\W+(\d\d?(st|nd|rd|th)?\W+){0,2}20\d\d"
    r"|\d\d?[-/.]\d\d?[-/.]20\d\d|20\d\d[-/.]\d\d?[-/.]\d\d?|20\d\d[-/–](?=\d\d\b)",
    re.IGNORECASE,
)


def location_of(rows: Sequence[Row]) -> str:
    """Where some rows of one file are, for a message: `lots.csv, rows 2-5`."""
    return f"{rows[0].file}, {rows_text(row.number for row in rows)}"


def names_of(rows: Sequence[Row]) -> str:
    return some_of([row.get("name") or row.get("team") or "?" for row in rows], 3)


def _team_in(cell: str | None, codes: Sequence[str]) -> str | None:
    with suppress(UserError):
        return team_among(codes, cell) if cell and codes else None
    return None


def _titles_and_notes(table: Table) -> set[int]:
    """The numbers of rows with nothing but a name that read like `Set 2: Bowlers`, or that stand apart at the end."""
    lone = {row.number for row in table if row["name"] and sum(value is not None for value in row.values()) == 1}
    last = list(takewhile(lone.__contains__, (row.number for row in reversed(table))))
    apart = 0 < len(last) < len(table) and table[-len(last) - 1].number < last[-1] - 1
    titles = {row.number for row in table if row.number in lone and _SECTION.search(normalised(row["name"]))}
    return titles | set(last if apart else ())


def _set_sale_prices_apart(table: Table, codes: Sequence[str], has_results: bool) -> None:
    """A lone column headed `Price` is the base price, unless the list shows that its players were sold."""
    if "paid_lakh" in table.headings or label_of(table.headings.get("base_price_lakh", "")) != "price":
        return
    bought = has_results and any(row["base_price_lakh"] and _team_in(row["team"], codes) for row in table)
    if "base_price_lakh" not in table.stated and (
        bought or any(normalised(r["status"] or "") == "sold" for r in table)
    ):
        table.headings["paid_lakh"] = heading = table.headings.pop("base_price_lakh")
        warn(f"{location_of(table)}: {heading!r} is taken as the sale price, as players have been sold at it.")
        for row in (row for row in table if isinstance(row["base_price_lakh"], int)):
            row["paid_lakh"], row["base_price_lakh"] = row["base_price_lakh"], None


def _is_held(row: Row, table: Table, codes: Sequence[str], has_results: bool) -> bool:
    marks = (row["base_price_lakh"], row["status"], row["set_code"], row["retained"], *tags(row["name"] or ""))
    if row["retained_by"] or any(isinstance(mark, str) and normalised(mark) in columns.HELD_WORDS for mark in marks):
        return True
    if row["base_price_lakh"] is not None or row["status"] or not _team_in(row["team"], codes):
        return False
    # A team and a price are a sale, unless the other rows have base prices and the auction is still to come.
    return row["paid_lakh"] is None or ("base_price_lakh" in table.headings and not has_results)


def _squad_row(row: Row, codes: Sequence[str]) -> Row:
    """A held player's row as a squad table would have it. A list puts his fee under either price."""
    held = Row({column.name: row.get(column.name) for column in columns.SQUADS})
    held.number, held.where = row.number, row.where
    tagged = tags(row["name"] or "")
    teams = (
        _team_in(cell, codes)
        for cell in (row["retained_by"], row["team"], *filter(franchise, tagged), row["previous_team"])
    )
    fees = [fee for fee in (row["paid_lakh"], row["base_price_lakh"]) if isinstance(fee, int) and fee]
    held.update(team=next(filter(None, teams), None), price_lakh=fees[0] if fees else None, base_price_lakh=None)
    traded = any(normalised(mark).startswith("trade") for mark in (row["status"] or "", *tagged))
    held["how"] = "traded" if traded else "retained"
    return held


def _may_be_same_player(held: Row, listed: Row) -> bool:
    facts = ("cricsheet_id", "key", "dob", "role", "capped")
    agree = all(None in (held[name], listed[name]) or held[name] == listed[name] for name in facts)
    return agree and not countries_differ(*(row["country"] or tagged_country(row["name"]) for row in (held, listed)))


def name_words(row: Row) -> tuple[str, ...]:
    """The sorted words of a name, which are the same for `Kohli, Virat` and `Virat Kohli (c)`."""
    return tuple(sorted(normalised(without_tags(row["name"] or "")).split()))


def without_held(lots: Sequence[Row], squads: Sequence[Row]) -> list[Row]:
    """The lots without anyone who is also in a squad, with a warning for each."""
    held, left = {name_words(row): row for row in squads if row["name"]}, []
    for row in lots:
        other = held.get(name_words(row))
        if other and _may_be_same_player(other, row):
            warn(
                f"{row.where}: {row['name']} is also in a squad, at {other.where}, and so is not for sale. "
                "Remove one row, or give namesakes their birth dates."
            )
        else:
            left.append(row)
    return left


def split_list(
    table: Table, codes: Sequence[str], problems: Problems, *, has_results: bool
) -> tuple[list[Row], list[Row]]:
    """The rows for sale, and those of held players as squad rows. `has_results` if the list may record its sales."""
    lots, held, titles = list[Row](), list[Row](), list[Row]()
    _set_sale_prices_apart(table, codes, has_results)
    no_player = _titles_and_notes(table)
    for row in table:
        if row["capped"] is None:
            row["capped"] = columns.CAPPED_WORDS.get(normalised(row["status"] or ""))
        (titles if row.number in no_player else held if _is_held(row, table, codes, has_results) else lots).append(row)
    if titles:
        warn(f"{location_of(titles)}: taken as titles or notes, and not as players: {names_of(titles)}.")
    if table and not lots:
        heading = table.headings.get("retained_by") or table.headings.get("team")
        hint = f' If {heading!r} is the team that he has left, head that column "Previous team".' if heading else ""
        what = "nobody is for sale, because every player is retained, or has a team and no base price."
        problems.add(location_of(table), f"{what} Give the auction's list; squads belong in squads.csv.{hint}")
    elif held:
        warn(f"{location_of(held)}: not for sale (retained, or with a team and no base price): {names_of(held)}.")
    squads = [_squad_row(row, codes) for row in held]
    # A list may show a traded player twice, as retained and as traded.
    traded = {row["name"]: row for row in squads if row["how"] == "traded"}
    for row in squads:
        if (trade := traded.get(row["name"], row)) is not row:
            trade["price_lakh"] = trade["price_lakh"] or row["price_lakh"]
    return without_held(lots, squads), [row for row in squads if traded.get(row["name"], row) is row]


def resolve_previous_teams(rows: Sequence[Row], codes: Sequence[str]) -> None:
    """Puts codes in place of names and cities. One that is neither a team here nor a franchise is reported."""
    given = {row["previous_team"] for row in rows} - {None}
    code_of = {name: _team_in(name, codes) or _team_in(name, list(FRANCHISES)) for name in given}
    if codes and (unknown := [row for row in rows if row["previous_team"] and not code_of[row["previous_team"]]]):
        names = some_of(list(dict.fromkeys(repr(row["previous_team"]) for row in unknown)), 5)
        warn(
            f"{location_of(unknown)}: the previous team ({names}) is none of {some_of(codes, 12)}, "
            "and so gives no right to match."
        )
    for row in rows:
        row["previous_team"] = code_of.get(row["previous_team"]) or row["previous_team"]


def warn_of_other_year(path: object, table: Table, season: int) -> None:
    """Warns if a year in the headings, titles, sheet name or year column does not fit the season.

    The league heads the sets with the season, and the previous team with the season before.
    """
    allowed = {"set_code": (season,), "base_price_lakh": (season,), "previous_team": (season - 1,)}
    by_heading = {table.headings.get(name): years for name, years in allowed.items()}
    years = {title: [int(year) for year in _YEAR.findall(title)] for title in table.header}
    odd = [title for title, found in years.items() if found and max(found) not in by_heading.get(title, found)]
    latest = max((year for found in years.values() for year in found), default=season)
    odd = odd or [title for title, found in years.items() if found and latest not in (season - 1, season)]
    named = {caption[:60]: _YEAR.findall(_DATE.sub("", caption)) for caption in table.captions}
    if not any(str(season) in found for found in named.values()):
        odd += [caption for caption, found in named.items() if found]
    for cell in sorted({row["season"] or "" for row in table}):
        if (found := _YEAR.findall(_DATE.sub("", cell))) and str(season) not in found:
            odd.append(f"{table.headings['season']}: {cell[:60]}")
    if odd:
        warn(
            f"{path}: is headed {some_of([repr(title) for title in odd], 3)}, but the auction is for the {season} "
            "season. Check that this is the right list and the right date."
        )
