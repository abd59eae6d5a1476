"""Consistency checks across the rows of an auction folder, and warnings about values that look wrong."""

from collections.abc import Callable, Sequence
from datetime import date
from statistics import median

from simulator.league.auction import Auction
from simulator.league.money import LAKH_PER_CRORE, crore, in_points
from simulator.league.names import normalised
from simulator.league.retention import exceeded, squad_limits, squads_by_team
from simulator.records.files.cells import LEAST_LAKH
from simulator.records.files.problems import Problems, warn
from simulator.records.files.tables import Row
from simulator.records.folders.columns import NO_RECORD
from simulator.records.folders.list_rows import location_of, name_words, names_of
from simulator.records.folders.settings import Settings
from simulator.records.names.countries import (
    ABROAD,
    HOME,
    countries_differ,
    is_country,
    nearest_countries,
    tagged_country,
)

# On the shipped lists, the dearest base price is ten times the cheapest.
_BASE_PRICE_SPREAD = 10
# No fee has reached 30 crore, so a larger number of lakh was not meant as crore.
_MOST_CRORE = 30
# Real fees that are under today's lowest base price, and that contracts from before 2025 carry over.
_OLD_FEES_LAKH = (20, 25)
# No purse has reached 200 crore, nor been under 2 crore for every team.
_PURSES_LAKH = (200, 20_000)
# More repeated names than this, and than a tenth of the rows, are not namesakes.
_MOST_NAMESAKES = 10
# The youngest player on a shipped list was 13, and the oldest under 50.
_AGES = (10, 65)


def check_unique(rows: Sequence[Row], what: str, value_of: Callable[[Row], object], problems: Problems) -> None:
    """Adds a problem for each row that repeats the value of an earlier one. `what` names the value."""
    seen: dict[object, Row] = {}
    for row in rows:
        if (value := value_of(row)) not in (None, "") and (first := seen.setdefault(value, row)) is not row:
            name = str(row.get("name") or row.get("team"))
            problems.add(row.where, f"{name} has the same {what} as {first.where}.", cause=f"same {what}", value=name)


def _id(row: Row) -> str | None:
    return None if row["cricsheet_id"] == NO_RECORD else row["cricsheet_id"]


def _particulars(row: Row) -> object:
    """What must differ between two rows that have neither id nor key."""
    if _id(row) or row["key"] or not row["name"]:
        return None
    return normalised(row["name"]), *(row.get(name) for name in ("dob", "role", "country", "capped", "list_no"))


def check_players(lots: Sequence[Row], squads: Sequence[Row], problems: Problems) -> None:
    """Checks that no player appears twice. Namesakes must differ in something."""
    everyone = [*lots, *squads]
    named = [name for name in map(name_words, lots) if name]
    if len(named) - (players := len(set(named))) > max(_MOST_NAMESAKES, len(named) / 10) and not any(
        row["dob"] or row["key"] or row["list_no"] for row in lots
    ):
        what = f"has {len(named):,} rows for {players:,} names, as a table of bids or of several seasons has."
        problems.add(lots[0].file, f"{what} Give the auction's list, with one row for each player.")
        return
    check_unique(lots, "list number", lambda row: row["list_no"], problems)
    check_unique(everyone, "cricsheet_id", _id, problems)
    check_unique(everyone, "key", lambda row: row["key"], problems)
    for rows in (lots, squads):
        check_unique(rows, "name and particulars (a namesake needs a birth date)", _particulars, problems)
    for row in lots:
        if row["base_price_lakh"] == 0:
            problems.add(row.where, f"a base price must be 1 {'point' if in_points() else 'lakh'} or more.")


def _read_country_tag(row: Row) -> None:
    """A tag in the name gives the country of a row that has none."""
    tagged = tagged_country(row["name"] or "")
    if countries_differ(tagged, row["country"]):
        warn(f"{row.where}: {row['name']} has the country {row['country']}, which is followed and not the tag.")
    row["country"] = row["country"] or tagged


def _clear_unlikely_births(rows: Sequence[Row], day: date) -> None:
    youngest, oldest = _AGES
    dated = (row for row in rows if row["dob"] and row["dob"] < day)
    if odd := [row for row in dated if not youngest <= day.year - row["dob"].year <= oldest]:
        warn(
            f"{location_of(odd)}: the birth date of {names_of(odd)} ({odd[0]['dob']}) is not used, "
            f"as it gives an age under {youngest} or over {oldest}."
        )
    for row in odd:
        row["dob"] = None


def check_traits(rows: Sequence[Row], settings: Settings, problems: Problems) -> None:
    """Checks one table's birth dates and countries, clearing unlikely dates and taking countries from tags.

    If `home_country` is not a country, any place is accepted.
    """
    _clear_unlikely_births(rows, settings.date)
    home, unknown, clashing = settings.home_country, dict[str, list[Row]](), []
    for row in rows:
        _read_country_tag(row)
        if row["dob"] and row["dob"] >= settings.date:
            what = f"{row['name']}'s birth date, {row['dob']}, is not before the auction on {settings.date}."
            problems.add(row.where, what, cause="birth date", value=str(row["dob"]))
        if row["country"] and is_country(home) and not is_country(row["country"]):
            unknown.setdefault(row["country"], []).append(row)
        elif row["country"] and row["overseas"] == (row["country"] in (home, HOME)):
            clashing.append(row)
    for country, group in unknown.items():
        what = f"Unknown country {country!r}. Nearest: {', '.join(nearest_countries(country))}."
        if all(row["overseas"] is not None for row in group):
            warn(f"{location_of(group)}: {what}")
        else:
            problems.add(location_of(group), f"{what} {HOME} or {ABROAD} will also do.")
    if clashing:
        warn(
            f"{location_of(clashing)}: `overseas` disagrees with the country for {names_of(clashing)}, "
            f"as home is {home}. It is followed; clear it to go by the country."
        )


def _warn_of_unit(rows: Sequence[Row], column: str, what: str, *, small: bool) -> None:
    if rows and not in_points():
        lakh = rows[0][column]
        read, meant = (f"{lakh} lakh", f"{lakh} cr") if small else (crore(lakh), f"{lakh / LAKH_PER_CRORE:g} lakh")
        warn(f"{location_of(rows)}: {what} for {names_of(rows)}. Was {meant} meant, and not {read}?")


def warn_of_base_prices(lots: Sequence[Row]) -> None:
    """Warns of base prices that would fit better in the other unit: the whole column, or those far from the rest."""
    column = "base_price_lakh"
    if priced := [row for row in lots if row[column]]:
        usual = median(row[column] for row in priced)
        if not LEAST_LAKH <= usual < LEAST_LAKH * LAKH_PER_CRORE:
            what = "the base price is far outside any that the IPL or the WPL has had"
            _warn_of_unit(priced, column, what, small=usual < LEAST_LAKH)
            return
        low = [row for row in priced if row[column] < min(LEAST_LAKH, usual / _BASE_PRICE_SPREAD)]
        least_high = max(LEAST_LAKH * LAKH_PER_CRORE, usual * _BASE_PRICE_SPREAD)
        _warn_of_unit(low, column, "the base price is far under the others", small=True)
        high = [row for row in priced if row[column] >= least_high]
        _warn_of_unit(high, column, "the base price is far over the others", small=False)


def warn_of_purses(teams: Sequence[Row]) -> None:
    """Warns if every purse is so small, or any so large, that the other unit was probably meant."""
    least, most = _PURSES_LAKH
    given = [row for row in teams if row["purse_lakh"] and row["purse_lakh"] != row["worked_out_lakh"]]
    if len(given) == len(teams) and all(row["purse_lakh"] < least for row in given):
        _warn_of_unit(given, "purse_lakh", f"the purse is under {crore(least)}", small=True)
    large = [row for row in given if row["purse_lakh"] >= most]
    _warn_of_unit(large, "purse_lakh", f"the purse is {crore(most)} or more", small=False)


def warn_of_fees(auction: Auction, squads: Sequence[Row]) -> None:
    """Warns of fees that no sale under these base prices and purses could have given."""
    lowest, rules = auction.lowest_base, auction.rules
    paid = [row for row in squads if row["price_lakh"] and row["price_lakh"] not in _OLD_FEES_LAKH]
    low = [row for row in paid if row["price_lakh"] < min(lowest, _MOST_CRORE)]
    _warn_of_unit(low, "price_lakh", f"the fee is under the lowest base price, {lowest} lakh,", small=True)
    if limit := rules.purse_limit_lakh:
        high = [row for row in paid if row["price_lakh"] > limit]
        _warn_of_unit(high, "price_lakh", f"the fee is over the purse limit, {crore(limit)},", small=False)


def warn_of_short_list(auction: Auction, where: object) -> None:
    """Warns if the list cannot fill the minimum squads. Overseas players count only up to the overseas slots."""
    rules, size, abroad = auction.rules, auction.held_by, auction.overseas_held_by
    short = {code: max(0, rules.squad_min - size[code]) for code in auction.codes}
    room = sum(max(0, min(short[code], rules.overseas_max - abroad[code])) for code in auction.codes)
    overseas, needed = sum(lot.player.overseas for lot in auction.lots), sum(short.values())
    if len(auction.lots) - max(0, overseas - room) < needed:
        limit = f", of whom {overseas:,} are overseas with room for {room:,}" if len(auction.lots) >= needed else ""
        warn(
            f"{where}: the list cannot fill the minimum squads. The teams must buy {needed:,} players to reach "
            f"squad_min, {rules.squad_min}, and {len(auction.lots):,} are listed{limit}."
        )


def check_teams(auction: Auction, rows: Sequence[Row], problems: Problems) -> None:
    """Checks that each team starts within its limits. One that cannot afford a minimum squad gets only a warning."""
    rules, lowest, squads = auction.rules, auction.lowest_base, squads_by_team(auction.held)
    for team, row in zip(auction.teams, rows, strict=True):
        for rule, players, most in exceeded(squad_limits(rules), squads[team.code]):
            problems.add(row.where, f"{team.code} holds {players}, and {rule} is {most}.")
        short = rules.squad_min - len(squads[team.code])
        if team.purse_lakh < 0:
            problems.add(row.where, f"{team.code}'s squad costs {crore(-team.purse_lakh)} more than purse_limit_lakh.")
        elif team.purse_lakh < short * lowest and not problems.found:
            warn(f"{row.where}: {team.code}'s {crore(team.purse_lakh)} cannot buy the {short} players it must have.")
