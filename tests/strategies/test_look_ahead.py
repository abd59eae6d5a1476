import shutil
from dataclasses import replace
from datetime import date

import pytest

from simulator.records.auctions import early_sales, open_auction, open_results
from simulator.records.past import before
from simulator.records.shipped import SHIPPED
from strategies.look_ahead import LookAhead

AUCTION = open_auction("2025")
IMPORTS = """
from datetime import date
import pandas as pd
from scenarios.history import journal, record
from simulator.records import auctions
from simulator.records.folders.folder import read_folder
from simulator.records.folders.settings import SHIPPED
from simulator.records.matches.record import whole_record
from simulator.records.past import before, known_before
"""


def found(code, auction=AUCTION, folder=None, **names):
    """What the watch says of a line of a user's file."""
    names |= {"__name__": "mine", "auction": auction}
    exec(IMPORTS, names)
    watch = LookAhead(auction, folder)
    # The opens are made from a module of strategies, as they are in a check.
    caller = {"__name__": "strategies.simple", "run": lambda: exec(compile(code, "mine.py", "exec"), names)}
    with watch.watching():
        exec("run()", caller)
    return watch.found


@pytest.mark.parametrize(
    ("code", "said"),
    [
        ("before(date(2030, 1, 1))", "before(2030-01-01)"),
        ("before(date(2024, 11, 25), 'female').appearances", "before(2024-11-25)"),
        ("auctions.open_results('2025')", "open_results opens the auction for 2025"),
        ("auctions.open_auction('2026')", "open_auction opens the auction for 2026"),
        ("auctions.shipped_auctions()", "later auctions"),
        ("whole_record()", "whole_record"),
        ("record.open_record('2025')", "open_record"),
        ("try: journal.read_journal('absent.db')\nexcept Exception: pass", "read_journal"),
        ("pd.read_csv(SHIPPED / '2025' / 'lots.csv')", "lots.csv"),
        ("read_folder(SHIPPED / '2025')", "a file of results"),
        ("(SHIPPED / '..' / 'matches' / 'long_form.parquet').read_bytes()", "long_form.parquet"),
    ],
)
def test_a_read_of_the_future_is_named_with_its_line_though_the_data_is_in_memory(code, said):
    open_results("2025")
    fault = found(code)
    assert fault.startswith("mine.py, line 1: ")
    assert said in fault


@pytest.mark.parametrize(
    "code",
    [
        "past = before(auction.date); past.appearances, past.duels, past.auctions, past.early_sales",
        "known_before(auction).mens.auctions",
        "auctions.open_auction('2025'), auctions.open_auction('2024'), auctions.early_sales()",
    ],
)
def test_reading_what_was_known_on_the_day_is_allowed(code):
    assert found(code) is None


def test_a_later_past_that_was_made_and_read_before_the_check_is_caught():
    held = before(date(2030, 1, 1))
    assert len(held.appearances)
    assert "before(2030-01-01).appearances" in found("held.appearances", held=held)


def test_a_copy_with_a_later_date_may_not_read_the_original():
    copy = replace(AUCTION, date=date(2024, 11, 25))
    assert "the auction for 2025" in found("before(auction.date).auctions", copy)
    assert found("known_before(auction).auctions", copy) is None


@pytest.mark.parametrize("code", ["auctions.early_sales()", "before(auction.date).early_sales"])
def test_early_sales_are_results_to_an_auction_of_those_years(code):
    early_sales()
    assert "sales for 2016" in found(code, replace(AUCTION, date=date(2016, 6, 1), season=2016))


def test_the_results_in_a_users_folder_are_watched_and_other_files_there_are_not(tmp_path):
    shutil.copy(SHIPPED / "2025" / "bids.csv", tmp_path)
    (tmp_path / "notes.csv").write_text("name\n")
    assert "bids.csv" in found("pd.read_csv(here / 'bids.csv')", folder=tmp_path, here=tmp_path)
    assert found("pd.read_csv(here / 'notes.csv')", folder=tmp_path, here=tmp_path) is None
