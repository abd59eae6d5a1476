import sqlite3
from contextlib import closing
from pathlib import Path, PureWindowsPath

import pytest

from scenarios.history.entries import Block, EffectiveEntries, FrozenPrice, JournalRow, Passed, Rated, Sold
from scenarios.history.journal import Setup, Stale, _transaction, append, is_begun, read_journal, write_setup
from scenarios.history.record import AuctionRecord
from simulator.engine.room import run_auction
from simulator.league.errors import UserError
from simulator.league.players import Position
from simulator.league.results import LastBid, Progress, Sale
from simulator.records.auctions import open_auction, open_results
from simulator.squad.brief import Brief
from simulator.valuation.scouting import Report


def run_sql(path, script):
    with closing(sqlite3.connect(path)) as db:
        db.executescript(script)
    return path


@pytest.fixture
def stored(tmp_path):
    """Written in format 1, and never to be edited: users have files like it."""
    return run_sql(tmp_path / "day #1?.db", Path(__file__).with_name("journal-format-1.sql").read_text())


def test_a_journal_of_format_1_is_still_read(stored):
    journal = read_journal(stored)
    assert [lot.player.name for lot in journal.auction.lots] == ["P0", "P1", "P2", "P3", "P4"]
    assert journal.progress == Progress((Sale("p0", "B", 55), Sale("p1", "A", 90, True)), ("p2",), "p3")
    assert journal.effective.block == Block("p3", 35, FrozenPrice(80, 70, 95, "played out"))
    assert journal.brief == Brief(lock=(3,), side={Position.SPIN: 1}, price_caps={4: 60})
    assert journal.scouting == (Report("p4", impact=70, matches_missed=2),)
    assert journal.results.bids == (LastBid("p0", "A", 50, False), LastBid("p1", "B", 90, False))
    assert journal.wins == {0: 7.25}


def test_a_grade_on_the_day_follows_the_earlier_rating_and_a_reset_undoes_both(stored):
    for rated, expected in (
        (Rated("p4", None, "A"), Report("p4", impact=70, matches_missed=2, later_grade="A")),
        (Rated("p4", None, None), Report("p4", grade="B", matches_missed=2)),
    ):
        number = read_journal(stored).effective.rows[-1].number + 1
        append(stored, [JournalRow(number, number, rated)])
        assert read_journal(stored).scouting == (expected,)


def test_a_real_day_is_kept_whole_and_replays(tmp_path):
    auction, real, path = open_auction("2025"), open_results("2025"), tmp_path / "day.db"
    sold = {s.player: Sold(s.player, s.team, s.price_lakh, s.rtm) for s in real.sales}
    write_setup(path, setup := Setup(auction, "CSK", practice="history", results=real))
    append(path, EffectiveEntries().after(sold.get(key) or Passed(key) for key in real.order).rows)
    journal = read_journal(path)
    assert journal.setup == setup
    replayed = run_auction(AuctionRecord.of(journal.auction, journal.results).replay(), range(1), 0).sales.tolist()
    made = [Sold(auction.players[lot].key, auction.codes[team], lakh, bool(rtm)) for lot, team, lakh, rtm in replayed]
    assert made == [sold[key] for key in real.order if key in sold]


def test_a_move_is_written_whole_or_not_at_all(stored):
    rows = read_journal(stored).effective.after([Passed("p3")]).rows
    with pytest.raises(Stale):
        append(stored, [rows[-1], rows[0]])
    assert read_journal(stored).effective.rows == rows[:-1]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ("PRAGMA user_version = 2", "is in format 2"),
        ("PRAGMA application_id = 0", "not a Warroom journal"),
        ("UPDATE entries SET entry = '{' WHERE number = 2", "cannot be used as a journal"),
    ],
)
def test_what_cannot_be_read_is_named(stored, change, cause):
    with pytest.raises(UserError, match=cause):
        read_journal(run_sql(stored, change))


def test_another_kind_of_file_is_refused_and_an_empty_one_is_new(tmp_path):
    (path := tmp_path / "lots.csv").write_text("name,base\nJos Buttler,200\n")
    with pytest.raises(UserError, match="not a database"):
        is_begun(path)
    path.write_text("")
    assert not is_begun(path)


def test_a_journal_on_a_windows_share_is_opened_by_its_own_name(stored, monkeypatch):
    # Here the share's path is an ordinary file name with backslashes in it, so no network is touched.
    share = PureWindowsPath(r"\\server\war room\day #1.db")
    monkeypatch.chdir(stored.parent)
    Path(str(share)).write_bytes(stored.read_bytes())
    monkeypatch.setattr(Path, "resolve", lambda _: share)
    assert read_journal(stored).wins == {0: 7.25}


def test_a_journal_is_flushed_through_the_drive_cache_and_keeps_no_write_ahead_log(stored):
    with _transaction(stored) as db:
        assert [db.execute(f"PRAGMA {name}").fetchone()[0] for name in ("fullfsync", "journal_mode")] == [1, "delete"]


def test_a_journal_on_the_cautious_rating_opens_on_the_default_one(stored):
    run_sql(stored, """UPDATE setup SET value = '"cautious"' WHERE name = 'rating'""")
    assert read_journal(stored).setup.rating == "impact"
