"""Reading and writing `links.csv`, in which the user answers yes or no to each doubtful link."""

from dataclasses import dataclass
from pathlib import Path

from simulator.league.auction import Auction
from simulator.records.files import cells
from simulator.records.files.header import PLAYER, Column
from simulator.records.files.problems import Problems
from simulator.records.files.spreadsheets import write_table
from simulator.records.files.tables import Row
from simulator.records.folders import columns
from simulator.records.folders.checks import check_unique
from simulator.records.folders.folder import read_part

FILE = "links.csv"
_COLUMNS = (
    Column("same", cells.flag),
    PLAYER,
    Column("listed_as"),
    Column("cricsheet_name"),
    Column("career"),
    Column("chance"),
    Column("cricsheet_id", columns.cricsheet_id, required=True),
    Column("key", required=True),
)


@dataclass(frozen=True)
class DoubtfulLink:
    """A person in Cricsheet who may be the player with this key."""

    key: str
    cricsheet_id: str
    cricsheet_name: str
    career: str
    chance: float


@dataclass(frozen=True)
class Links:
    """The sure Cricsheet ids by player key, and the doubtful candidates for the other players."""

    ids: dict[str, str]
    doubts: tuple[DoubtfulLink, ...] = ()


def read_answers(folder: Path) -> list[Row]:
    """The rows that the user has answered."""
    problems = Problems()
    rows = [row for row in read_part(folder, "links", _COLUMNS, problems) if row["same"] is not None]
    agreed = [row for row in rows if row["same"]]
    check_unique(agreed, "yes for one player", lambda row: row["key"], problems)
    check_unique(agreed, "yes for one cricsheet_id", lambda row: row["cricsheet_id"], problems)
    problems.stop_if_any()
    return rows


def doubt_rows(auction: Auction, doubts: tuple[DoubtfulLink, ...]) -> list[dict[str, object]]:
    rows = []
    for doubt in sorted(doubts, key=lambda doubt: auction.index_of[doubt.key]):
        player = auction.player(doubt.key)
        facts = (player.role.value, player.country, f"born {player.born}" if player.born else None)
        rows.append({"name": player.name, "listed_as": ", ".join(filter(None, facts)), **vars(doubt)})
    return rows


def write_doubts(folder: Path, auction: Auction, doubts: tuple[DoubtfulLink, ...]) -> None:
    """Writes the unanswered links, and then the answers already given."""
    answers = [row | {"same": "yes" if row["same"] else "no"} for row in read_answers(folder)]
    write_table(folder / FILE, [*doubt_rows(auction, doubts), *answers], [column.name for column in _COLUMNS])
