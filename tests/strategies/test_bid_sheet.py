from dataclasses import replace

import numpy as np
import pytest

from scenarios.studies.opening import open_board
from simulator.engine.room import run_auction
from simulator.engine.state import LOT, PRICE, TEAM
from simulator.league.errors import UserError
from simulator.league.results import Progress, Sale
from simulator.records.files.problems import InputWarning
from simulator.records.roster import find_player
from strategies.bid_sheet import BidSheet, SheetLine
from strategies.bid_sheet_file import read_bid_sheet
from strategies.catalogue import strategy_from
from strategies.contract import Trial, plays_a_tiny_auction, run_check, uses_no_results
from strategies.strategy import Briefing, seat_teams

KEEPERS = ("Jos Buttler", "KL Rahul", "Phil Salt", "Ishan Kishan")
RUNS = 40


@pytest.fixture(scope="module")
def briefing():
    return Briefing(open_board("2025"))


def buys(briefing, sheet):
    """For each run, the price that CSK paid for each lot that it bought."""
    outcome = run_auction(seat_teams(briefing, strategy_from("market"), {"CSK": sheet}), range(RUNS), 0)
    ours = outcome.sales[:, TEAM] == briefing.board.auction.codes.index("CSK")
    return [dict(outcome.sales[ours & (outcome.sale_runs == run)][:, [LOT, PRICE]].tolist()) for run in range(RUNS)]


def lot(briefing, name):
    return find_player(briefing.board.auction, name)


@pytest.mark.parametrize("fill", [True, False])
def test_it_never_pays_above_a_stated_limit(briefing, fill):
    # Among them are its own former players, others' with a card, and some cheap enough to make up the minimum.
    lots, rng = briefing.board.auction.lots[:200:3], np.random.default_rng(1)
    limits = {3 * n: int(rng.choice([0, 1, 2, 4]) * each.base_price_lakh) for n, each in enumerate(lots)}
    sheet = BidSheet(tuple(SheetLine(f"@{lots[n // 3].player.key}", lakh) for n, lakh in limits.items()), fill=fill)
    paid = [(price, limits[n]) for run in buys(briefing, sheet) for n, price in run.items() if n in limits]
    assert len(paid) > RUNS
    assert all(price <= limit for price, limit in paid)


@pytest.mark.parametrize(("take", "wanted"), [(None, 1), (2, 2), (0, 0)])
def test_a_group_stops_at_its_number(briefing, take, wanted):
    lines = [SheetLine(name, 2600, "Keeper" if row % 2 else "keeper", take) for row, name in enumerate(KEEPERS)]
    keepers = {lot(briefing, name) for name in KEEPERS}
    counts = [len(keepers & set(run)) for run in buys(briefing, BidSheet(tuple(lines), fill=False))]
    assert max(counts) == np.median(counts) == wanted


def test_a_buy_already_made_counts_toward_its_group(briefing):
    auction = briefing.board.auction
    later = replace(briefing, progress=Progress((Sale(auction.players[lot(briefing, KEEPERS[0])].key, "CSK", 500),)))
    others = {lot(briefing, name) for name in KEEPERS[1:]}
    runs = buys(later, BidSheet(tuple(SheetLine(name, 2600, "keeper") for name in KEEPERS)))
    assert not any(others & set(run) for run in runs)


def test_without_fill_it_only_makes_up_the_minimum_at_the_lowest_price(briefing):
    rahul = lot(briefing, "KL Rahul")
    for run in buys(briefing, BidSheet((SheetLine("KL Rahul", 3000),), fill=False)):
        assert len(run) == 18 - 5
        assert {price for n, price in run.items() if n != rahul} == {30}


def test_with_fill_it_spends_the_purse_but_keeps_enough_for_a_late_name(briefing):
    runs = buys(briefing, BidSheet((SheetLine("Will Jacks", 2000),)))
    assert np.mean([sum(run.values()) for run in runs]) > 4500
    assert np.mean([lot(briefing, "Will Jacks") in run for run in runs]) > 0.9


def test_a_typed_sheet_is_read(tmp_path):
    path = tmp_path / "bids.csv"
    path.write_text("Player,Max bid,Group,Take,Notes\nJos Buttler,16 cr,Keeper,2,opens\nKhaleel Ahmed,480L,,,\n")
    assert read_bid_sheet(path).lines == (SheetLine("Jos Buttler", 1600, "Keeper", 2), SheetLine("Khaleel Ahmed", 480))


def test_the_filler_keeps_to_the_sheets_lines_of_a_brief(briefing, tmp_path):
    (path := tmp_path / "bids.csv").write_text("Player,Max bid\nKL Rahul,9 cr\nbrief: squad.spinner = 7,\n")
    spinners = set(np.flatnonzero(briefing.board.players["position"] == "spinner"))
    told, free = (
        np.median([len(spinners & set(run)) for run in buys(briefing, sheet)])
        for sheet in (read_bid_sheet(path), replace(read_bid_sheet(path), orders=()))
    )
    assert told >= 6 > free  # Jadeja is the seventh


def test_namesakes_are_refused_unless_a_list_number_tells_them_apart(briefing, tmp_path):
    auction, path = briefing.board.auction, tmp_path / "bids.csv"
    rahul = lot(briefing, "KL Rahul")
    path.write_text("Player,Max bid\nRahul,30 cr\n")
    with pytest.raises(UserError, match=r"(?s)row 2.*could be"):
        buys(briefing, read_bid_sheet(path))
    path.write_text(f"List no,Player,Max bid\n{auction.lots[rahul].list_no},Rahul,30 cr\n")
    assert sum(rahul in run for run in buys(briefing, replace(read_bid_sheet(path), fill=False))) > RUNS / 2


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("Jos Butler,16 cr,,", "Nearest: Jos Buttler"),
        ("Jos Buttler,,,", "row 2.*no Max bid"),
        ("Jos Buttler,16 cr,,\nBrief: two spinners,,,", "row 3.*side.spinner = 2"),
        ("Jos Buttler,16 cr,,\nBrief: side.spiner = 2,,,", "Nearest first: spinner"),
        ("MS Dhoni,16 cr,,", "held by CSK"),
        ("Jos Buttler,16 cr,,\nButtler,12 cr,,", "more than once"),
        ("Jos Buttler,16,,", "could be lakh or crore"),
        ("Jos Buttler,16 cr,k,1\nKL Rahul,9 cr,K,2", "two different numbers"),
        ("", "no players"),
    ],
)
def test_a_mistake_is_named(briefing, tmp_path, rows, message):
    (path := tmp_path / "bids.csv").write_text(f"Player,Max bid,Group,Take\n{rows}\n")
    with pytest.raises(UserError, match=message):
        read_bid_sheet(path).prepare(briefing, (0,))


def test_a_limit_under_the_base_price_is_pointed_out(briefing):
    with pytest.warns(InputWarning, match="opens at 2.00 cr"):
        BidSheet((SheetLine("Jos Buttler", 160),), fill=False).prepare(briefing, (0,))


def test_the_row_for_anyone_else_binds_the_filler_and_not_the_sheet(briefing, tmp_path):
    (tmp_path / "bids.csv").write_text("Player,Max bid\nKL Rahul,25 cr\nanyone else,3 cr\n")
    rahul, runs = lot(briefing, "KL Rahul"), buys(briefing, read_bid_sheet(tmp_path / "bids.csv"))
    assert 200 < max(price for bought in runs for player, price in bought.items() if player != rahul) <= 300
    assert max(bought.get(rahul, 0) for bought in runs) > 300


@pytest.mark.parametrize("row", ["{list_no},Rahul,9 cr", ',"Brief: captain = [""MS Dhoni""]",'])
def test_a_sheet_that_can_be_played_keeps_the_contract(briefing, tmp_path, row):
    auction, path = briefing.board.auction, tmp_path / "bids.csv"
    row = row.format(list_no=auction.lots[lot(briefing, "KL Rahul")].list_no)
    path.write_text(f"List no,Player,Max bid\n,Jos Buttler,16 cr\n{row}\n")
    trial = Trial(read_bid_sheet(path), briefing, auction.codes.index("CSK"))
    assert [run_check(clause, trial) for clause in (uses_no_results, plays_a_tiny_auction)] == [None, None]


def test_a_limit_over_every_purse_is_pointed_out(briefing):
    with pytest.warns(InputWarning, match="for Devon Conway is over any purse"):
        BidSheet((SheetLine("Devon Conway", 70_000),), fill=False).prepare(briefing, (0,))


@pytest.mark.parametrize(
    ("sheet", "doubt"),
    [
        ("Max bid (cr)\nJos Buttler,16\nVijay Shankar,75", r"row 3: 75.00 cr for Vijay Shankar.*Was 75 lakh meant\?$"),
        ("Max bid (cr)\nVijay Shankar,30", "Was 30 lakh meant"),
        ("Max bid (lakh)\nJos Buttler,16\nKL Rahul,14", r"Was 16 cr meant\? The same goes for row 3 \(KL Rahul\)"),
        ("Max bid (lakh)\nJos Buttler,1600\nAnyone else,3", "Was 3 cr meant"),
    ],
)
def test_a_limit_that_is_probably_in_the_other_unit_is_pointed_out_once(briefing, tmp_path, sheet, doubt):
    (path := tmp_path / "bids.csv").write_text(f"Player,{sheet}\n")
    with pytest.warns(InputWarning, match=doubt) as notes:
        read_bid_sheet(path).limits(briefing.board.auction)
    assert sum(note.category is InputWarning for note in notes) == 1


def test_a_fallbacks_limit_applies_only_once_the_target_is_lost(briefing, tmp_path):
    (file := tmp_path / "bids.csv").write_text(
        "Name,Max bid,If lost,Then max bid\nKL Rahul,14 cr,,\nPhil Salt,0,KL Rahul,50 cr\n"
    )
    rahul, salt = lot(briefing, "KL Rahul"), lot(briefing, "Phil Salt")
    runs = buys(briefing, replace(read_bid_sheet(file), fill=False))
    assert {(rahul in run, salt in run) for run in runs} == {(True, False), (False, True)}


@pytest.mark.parametrize(
    ("row", "message"), [("Phil Salt,0,KL Rahul,", "go together"), ("Phil Salt,0,MS Dhoni,9 cr", "held by CSK")]
)
def test_a_fallback_row_that_cannot_apply_is_refused(briefing, tmp_path, row, message):
    (file := tmp_path / "bids.csv").write_text(f"Name,Max bid,If lost,Then max bid\n{row}\n")
    with pytest.raises(UserError, match=message):
        buys(briefing, read_bid_sheet(file))
