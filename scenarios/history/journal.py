"""The journal of an auction day: one SQLite file that holds the auction and an append-only log of entries."""

import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from difflib import get_close_matches
from pathlib import Path
from typing import Literal
from urllib.parse import quote

import msgspec

from scenarios.history.entries import EffectiveEntries, Entry, JournalRow, Marked, Rated, Sold
from simulator.league.auction import Auction
from simulator.league.errors import UserError, check_format
from simulator.league.results import LastBid, Progress, Results
from simulator.records.files.overwriting import check_overwrite, note_read
from simulator.squad.brief import Brief
from simulator.valuation.appraisal import appraise
from simulator.valuation.board import Board
from simulator.valuation.registry import GRADER, PRICES, RATING
from simulator.valuation.scouting import Report, apply_scouting
from strategies.bid_sheet import SheetLine
from strategies.strategy import Briefing

FORMAT = 1
_APPLICATION_ID = int.from_bytes(b"WRRM")
_SCHEMA = (
    f"PRAGMA application_id = {_APPLICATION_ID}",
    f"PRAGMA user_version = {FORMAT}",
    "CREATE TABLE setup (name TEXT PRIMARY KEY, value TEXT NOT NULL)",
    "CREATE TABLE entries (number INTEGER PRIMARY KEY, move INTEGER NOT NULL, at TEXT NOT NULL, entry TEXT NOT NULL)",
    "CREATE TABLE outlook (number INTEGER PRIMARY KEY, wins REAL NOT NULL)",
)


class Stale(UserError):
    """The entry was made on a state of the day that is no longer current."""


@dataclass(frozen=True)
class StoredSheet:
    """The fields of a `BidSheet` that its file gives."""

    lines: tuple[SheetLine, ...]
    fill: bool = True
    others_lakh: int | None = None
    orders: tuple[str, ...] = ()


@dataclass(frozen=True)
class Setup:
    """All that the day starts from. `results` are kept only for practice against history.

    `sheet` is the strategist's own limit for each lot that has one, in lakh. `whole_sheet` also has its groups and
    orders, and is None in a journal of version 0.1.0.
    """

    auction: Auction
    team: str
    brief: Brief = field(default_factory=Brief)
    horizon: int = 1
    scouting: tuple[Report, ...] = ()
    rating: str = RATING
    grader: str = GRADER
    prices: str = PRICES
    practice: Literal["market", "history"] | None = None
    results: Results | None = None
    seed: int = 0
    sheet: dict[int, int] = field(default_factory=dict)
    whole_sheet: StoredSheet | None = None

    def board(self) -> Board:
        """The board before any scouting."""
        return appraise(self.auction, rating=self.rating, grader=self.grader, prices=self.prices)


@dataclass(frozen=True)
class Journal:
    """A journal as it was read. `wins` is our expected wins after each entry, by its number; 0 is the start."""

    setup: Setup
    effective: EffectiveEntries = field(default_factory=EffectiveEntries)
    wins: dict[int, float] = field(default_factory=dict)

    @property
    def auction(self) -> Auction:
        return self.setup.auction

    @property
    def progress(self) -> Progress:
        return self.effective.progress

    @property
    def results(self) -> Results:
        """The day so far, for a replay. An underbidder's last bid is taken to be the one before the winner's."""
        auction, bids = self.auction, []
        for sale in self.effective.hammers:
            if isinstance(sale, Sold) and sale.underbidder:
                base = auction.lot(sale.player).base_price_lakh
                lakh = sale.price_lakh if sale.rtm else auction.rules.ladder.legal_bid(sale.price_lakh - 1, base)
                if lakh:
                    bids.append(LastBid(sale.player, sale.underbidder, lakh, won=False))
        last_calls = dict.fromkeys(fact.player for fact in reversed(self.effective.hammers))
        return Results(self.progress.sales, tuple(bids), tuple(reversed(last_calls)))

    @property
    def brief(self) -> Brief:
        """The team brief, with the locks and exclusions made on the day."""
        brief, facts = self.setup.brief, self.effective.facts.values()
        marks = dict.fromkeys(brief.lock, "lock") | dict.fromkeys(brief.exclude, "exclude")
        marks |= {self.auction.index_of[fact.player]: fact.mark for fact in facts if isinstance(fact, Marked)}
        lock, exclude = (tuple(p for p in marks if marks[p] == mark) for mark in ("lock", "exclude"))
        return replace(brief, lock=lock, exclude=exclude)

    @property
    def scouting(self) -> tuple[Report, ...]:
        """The scouting reports, with the ratings made on the day."""
        reports = {report.player: report for report in self.setup.scouting}
        changed: dict[str, Report] = {}
        for rated in (fact for fact in self.effective.facts.values() if isinstance(fact, Rated)):
            old = changed.pop(rated.player, reports.get(rated.player, Report(rated.player)))
            if rated.impact is not None:
                old = replace(old, grade=None, projection=None, plays_like=None, later_grade=None)
                changed[rated.player] = replace(old, impact=rated.impact)
            elif rated.grade:
                changed[rated.player] = replace(old, later_grade=rated.grade)
        return tuple((reports | changed).values())

    def board(self) -> Board:
        return apply_scouting(self.setup.board(), self.scouting)

    def briefing(self, board: Board | None = None) -> Briefing:
        """All that our team knows at this point. `board` saves making `self.board()` again."""
        return Briefing(board or self.board(), self.progress, {self.setup.team: self.brief}, self.setup.horizon)


def read_journal(path: str | Path) -> Journal:
    """Read a journal. This is safe while another process writes to it."""
    check_begun(Path(path))
    note_read(Path(path))
    with _transaction(Path(path)) as db:
        if db.execute("PRAGMA application_id").fetchone()[0] != _APPLICATION_ID:
            raise UserError(f"{path}: is not a Warroom journal, and has been left alone.")
        check_format(path, db.execute("PRAGMA user_version").fetchone()[0], FORMAT)
        parts = {name: msgspec.Raw(value) for name, value in db.execute("SELECT name, value FROM setup")}
        decode = msgspec.json.Decoder(Entry).decode
        rows = db.execute("SELECT number, move, entry FROM entries ORDER BY number")
        setup = msgspec.json.decode(msgspec.json.encode(parts), type=Setup)
        return Journal(
            # The default rating has replaced 0.1.0's `cautious`.
            replace(setup, rating=RATING) if setup.rating.strip().lower() == "cautious" else setup,
            EffectiveEntries(tuple(JournalRow(number, move, decode(entry)) for number, move, entry in rows)),
            dict(db.execute("SELECT number, wins FROM outlook")),
        )


def is_begun(path: Path) -> bool:
    """Whether the file holds a database. It is empty if its first transaction was never committed."""
    if not path.is_file():
        return False
    with _transaction(path) as db:
        return db.execute("SELECT 1 FROM sqlite_master").fetchone() is not None


def check_begun(path: Path) -> None:
    """Refuses a path that holds no journal, and names the nearest file beside it."""
    if path.is_file() and not is_begun(path):
        raise UserError(f"{path}: is empty, so it is not a Warroom journal yet.")
    if not path.is_file():
        nearest = get_close_matches(path.name, [file.name for file in path.parent.glob("*") if file.is_file()], n=1)
        hint = f" Did you mean {path.with_name(nearest[0])}?" if nearest else ""
        raise UserError(f"{path}: there is no such journal.{hint}")


def write_setup(path: Path, setup: Setup) -> None:
    """Begins the journal, or changes what one that is begun starts from."""
    begun = is_begun(path)
    if not begun:
        check_overwrite(path)
    with _transaction(path, create=True) as db:
        if not begun:
            for statement in _SCHEMA:
                db.execute(statement)
        parts = [(name, msgspec.json.encode(value).decode()) for name, value in vars(setup).items()]
        db.executemany("REPLACE INTO setup VALUES (?, ?)", parts)


def append(path: Path, rows: Sequence[JournalRow]) -> None:
    """Add the rows in one transaction, which is on disk when this returns."""
    now = datetime.now(UTC).isoformat(timespec="seconds")
    with _transaction(path) as db:
        values = [(row.number, row.move, now, msgspec.json.encode(row.entry).decode()) for row in rows]
        try:
            db.executemany("INSERT INTO entries VALUES (?, ?, ?, ?)", values)
        except sqlite3.IntegrityError:
            raise Stale(
                f"Not recorded: another Warroom has just written to {path.name}. Look, and try again."
            ) from None


def note_wins(path: Path, number: int, wins: float) -> None:
    """Store our expected wins after entry `number`."""
    with _transaction(path) as db:
        db.execute("REPLACE INTO outlook VALUES (?, ?)", (number, wins))


@contextmanager
def _transaction(path: Path, create: bool = False) -> Iterator[sqlite3.Connection]:
    """Opens the file afresh, so that one which has been moved or deleted is an error and not a silent loss."""
    try:
        if create:
            path.touch(mode=0o600)
        # Separators are escaped too, or SQLite would take the server of a Windows share for a host and refuse it.
        uri = f"file:{quote(os.fsencode(path.resolve()), safe='')}?mode=rw"
        # The default rollback journal is kept, because write-ahead logging does not work on a network share.
        with closing(sqlite3.connect(uri, uri=True, isolation_level=None)) as db:
            db.execute("PRAGMA synchronous = EXTRA")
            db.execute("PRAGMA fullfsync = ON")  # on macOS a plain fsync leaves the data in the drive's own cache
            db.execute("BEGIN")
            yield db
            db.execute("COMMIT")
    except (OSError, sqlite3.Error, msgspec.MsgspecError) as error:
        raise UserError(f"{path}: cannot be used as a journal: {getattr(error, 'strerror', None) or error}.") from None
