"""Filling in the Cricsheet ids that a user's folder lacks, from the linking model and the user's answers."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date
from pathlib import Path

from simulator.league.auction import Auction
from simulator.records.cache import READING_CODE, cached
from simulator.records.files.problems import Problems, warn
from simulator.records.files.tables import Row
from simulator.records.folders.columns import NO_RECORD
from simulator.records.folders.folder import Folder
from simulator.records.folders.layout import table_file
from simulator.records.folders.players import is_inferred
from simulator.records.links.link_file import DoubtfulLink, Links, read_answers, write_doubts

# The chance shown for two players of similar names, which no model estimates.
_EVEN_CHANCE = 0.5


def with_ids(auction: Auction, ids: Mapping[str, str | None]) -> Auction:
    """The auction with these Cricsheet ids, given by player key."""
    return auction.with_players(lambda p: replace(p, cricsheet_id=ids[p.key]) if p.key in ids else p)


def find_links(auction: Auction, wanted: set[str], known: Sequence[Auction]) -> Links:
    """`linking.link`, kept on disk."""
    if not wanted:
        return Links({})
    from simulator.records.links.linking import link
    from simulator.records.matches.record import whole_record

    teams = [lot.previous_team for lot in auction.lots] + [held.team for held in auction.held]
    record = whole_record(auction.rules.gender)
    matches = record.digest(date.max), record.long_form.digest(date.max)
    inferred = [lot.inferred for lot in auction.lots]
    key = ("links", auction.players, teams, inferred, auction.date, auction.season, sorted(wanted), matches)
    return cached(key, lambda: link(auction, wanted, known), READING_CODE)


def as_given(auction: Auction, rows: Iterable[tuple[str, Row]]) -> Auction:
    """The auction without inferred countries, since what was inferred from a link is no evidence for it.

    `rows` pairs each player's key with his row.
    """
    blank = {key for key, row in rows if row["country"] is None and is_inferred(row, "overseas")}
    return auction.with_players(lambda p: replace(p, country=None, overseas=False) if p.key in blank else p)


def _without_refused(links: Links, answers: Sequence[Row]) -> Links:
    refused = {(row["key"], row["cricsheet_id"]) for row in answers if not row["same"]}
    doubts = tuple(doubt for doubt in links.doubts if (doubt.key, doubt.cricsheet_id) not in refused)
    return Links(dict(links.ids.items() - refused), doubts)


def sure_ids(
    auction: Auction, wanted: set[str], known: Sequence[Auction], folder: Path | None = None
) -> dict[str, str | None]:
    """Ids for the `wanted` keys: the answers in the folder's `links.csv`, and the sure links that it does not deny."""
    answers = [row for row in read_answers(folder) if row["key"] in wanted] if folder else []
    agreed = {row["key"]: row["cricsheet_id"] for row in answers if row["same"]}
    return {**_without_refused(find_links(auction, wanted - agreed.keys(), known), answers).ids, **agreed}


def _check_doubles(
    folder: Folder, auction: Auction, known: Sequence[Auction], answers: Sequence[Row]
) -> list[DoubtfulLink]:
    """Reports each listed player who may have a second row, and asks about whichever of the two has no record."""
    from simulator.records.names.identity import possible_doubles

    answered, doubts, problems = {(row["key"], row["cricsheet_id"]): row["same"] for row in answers}, [], Problems()
    teams = {held.player.key: held.team for held in auction.held}
    for listed, double in possible_doubles(auction, known):
        asked, other = (double, listed) if listed.cricsheet_id else (listed, double)
        found, where = other.cricsheet_id or NO_RECORD, folder.rows[listed.key].where
        place = f"whom {teams[double.key]} holds" if double.key in teams else "who is listed"
        double_text = f"{double.name}, {place} at {folder.rows[double.key].where}"
        same = answered.get((asked.key, found))
        if same or answered.get((other.key, found)):
            problems.add(where, f"links.csv says that {listed.name} is {double_text}. Remove one of the two rows.")
        elif same is None and folder.rows[asked.key]["cricsheet_id"] != NO_RECORD:
            warn(f"{where}: {listed.name} may be {double_text}. If so, remove one row; if not, say no in links.csv.")
            career = f"is held by {teams[other.key]}" if other.key in teams else "is on the list"
            doubts.append(DoubtfulLink(asked.key, found, other.name, career, _EVEN_CHANCE))
    problems.stop_if_any()
    return doubts


def link_folder(folder: Folder, known: Sequence[Auction]) -> tuple[Auction, tuple[DoubtfulLink, ...]]:
    """The auction with the user's answers and the sure links, and the doubts that remain."""
    auction, answers, problems = folder.auction, read_answers(folder.path), Problems()
    wanted = {key for key, row in folder.rows.items() if row["cricsheet_id"] is None}
    owner = {player.cricsheet_id: player for player in auction.players if player.cricsheet_id}
    agreed = {}
    for row in (row for row in answers if row["same"] and row["key"] in wanted):
        if row["cricsheet_id"] in owner:
            other = owner[row["cricsheet_id"]]
            what = f"{row['cricsheet_id']} is already the id of {other.name}, at {folder.rows[other.key].where}."
            problems.add(row.where, f"{what} If they are one player, remove one of the two rows.")
        agreed[row["key"]] = None if row["cricsheet_id"] == NO_RECORD else row["cricsheet_id"]
    problems.stop_if_any()
    for row in (row for row in answers if row["same"] and row["key"] not in folder.rows):
        warn(f"{row.where}: not used, as nobody in the folder has the key {row['key']!r}. Was {row['name']} renamed?")
    wanted -= agreed.keys()
    if owner:
        # A copy of a shipped list, ids and all: its blanks have been looked for already.
        wanted -= {p.key for old in known if old.date == auction.date for p in old.players if not p.cricsheet_id}

    auction = with_ids(auction, agreed)
    links = _without_refused(find_links(as_given(auction, folder.rows.items()), wanted, known), answers)
    auction = with_ids(auction, links.ids)
    return auction, (*_check_doubles(folder, auction, known, answers), *links.doubts)


def open_linked(folder: Folder, known: Sequence[Auction]) -> Auction:
    """The linked auction. Doubts go to `links.csv`, if the folder has none yet."""
    auction, doubts = link_folder(folder, known)
    if doubts and table_file(folder.path, "links") is None:
        # A folder that cannot be written to can still be simulated.
        with suppress(OSError):
            write_doubts(folder.path, auction, doubts)
    # Those who were carried over from a shipped list that has no id for them either are not the user's to settle.
    unlinked = {player.key for old in known for player in old.players if not player.cricsheet_id}
    unlinked -= {player.key for old in known for player in old.players if player.cricsheet_id}
    if count := len({doubt.key for doubt in doubts} - unlinked):
        warn(f"{folder.path}: {count} doubtful links to match records are not used. Settle them in links.csv.")
    return auction
