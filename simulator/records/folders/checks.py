"""Whether the rows of a folder can all be true at once."""

from collections.abc import Callable, Sequence

from simulator.league.auction import Auction
from simulator.league.money import crore
from simulator.league.names import plain
from simulator.records.files.problems import Problems, warn
from simulator.records.files.tables import Row
from simulator.records.folders.columns import NO_RECORD


def check_unique(rows: Sequence[Row], what: str, mark: Callable[[Row], object], problems: Problems) -> None:
    seen: dict[object, Row] = {}
    for row in rows:
        if (value := mark(row)) not in (None, "") and (first := seen.setdefault(value, row)) is not row:
            problems.add(row.where, f"{row.get('name') or row.get('team')} has the same {what} as {first.where}.")


def _id(row: Row) -> str | None:
    return None if row["cricsheet_id"] == NO_RECORD else row["cricsheet_id"]


def _particulars(row: Row) -> object:
    """What must differ between two rows that have neither id nor key."""
    if _id(row) or row["key"] or not row["name"]:
        return None
    return plain(row["name"]), *(row.get(name) for name in ("dob", "role", "country", "capped", "list_no"))


def _may_be_one(held: Row, listed: Row) -> bool:
    facts = ("cricsheet_id", "key", "dob", "role", "capped")
    return all(None in (held[name], listed[name]) or held[name] == listed[name] for name in facts)


def check_players(lots: Sequence[Row], squads: Sequence[Row], problems: Problems) -> None:
    """Nobody is there twice. Namesakes must differ in something."""
    everyone = [*lots, *squads]
    check_unique(lots, "list number", lambda row: row["list_no"], problems)
    check_unique(everyone, "cricsheet_id", _id, problems)
    check_unique(everyone, "key", lambda row: row["key"], problems)
    for rows in (lots, squads):
        check_unique(rows, "name and particulars (a namesake needs a birth date)", _particulars, problems)
    held = {plain(row["name"]): row for row in squads if row["name"]}
    for row in lots:
        twin = held.get(plain(row["name"] or ""))
        if twin and _may_be_one(twin, row) and not (_id(twin) and _id(row)):
            what = (
                f"{row['name']} is also in a squad, at {twin.where}. Remove one, or give namesakes their birth dates."
            )
            problems.add(row.where, what)
        if row["base_price_lakh"] == 0:
            problems.add(row.where, "a base price must be 1 lakh or more.")


def check_teams(auction: Auction, rows: Sequence[Row], problems: Problems) -> None:
    """Each team starts within the squad limits. One that cannot reach the minimum may still take part."""
    rules, lowest, size, abroad = auction.rules, auction.lowest_base, auction.held_by, auction.overseas_held_by
    for team, row in zip(auction.teams, rows, strict=True):
        held, short = size[team.code], rules.squad_min - size[team.code]
        if held > rules.squad_max:
            problems.add(row.where, f"{team.code} holds {held} players, and squad_max is {rules.squad_max}.")
        if abroad[team.code] > rules.overseas_max:
            problems.add(
                row.where,
                f"{team.code} holds {abroad[team.code]} overseas players, and overseas_max is {rules.overseas_max}.",
            )
        if team.purse_lakh < 0:
            problems.add(row.where, f"{team.code}'s squad costs {crore(-team.purse_lakh)} more than purse_limit_lakh.")
        elif team.purse_lakh < short * lowest and not problems.found:
            warn(f"{row.where}: {team.code}'s {crore(team.purse_lakh)} cannot buy the {short} players it must have.")
