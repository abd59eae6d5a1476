import csv
import shutil
from collections import Counter
from dataclasses import replace

import pytest

from scenarios.history.record import AuctionRecord, open_record
from scenarios.history.takeover import take_over
from scenarios.studies.forecast import log_table
from scenarios.studies.opening import open_board
from simulator.engine.room import run_auction
from simulator.league.errors import UserError
from simulator.league.results import LastBid, Results, Sale
from simulator.records.shipped import SHIPPED
from strategies.strategy import Briefing
from tests.made_up_auctions import Answers, auction_of, random_auction, sales_by_run

YEARS = ["2018", "2019", "2021", "2022", "2023", "2024", "2025", "2026"]


def rows_of(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def assert_gives_back(folder, auction, outcome):
    """Every run has the sales and the closing purses of the folder's tables."""
    sold = [row for row in rows_of(folder / "lots.csv") if row["status"] == "sold"]
    real = Counter((row["name"], row["team"], int(row["price_lakh"]), row["rtm"] == "1") for row in sold)
    left = {row["team"]: int(row["purse_lakh"]) for row in rows_of(folder / "teams.csv")}
    for row in sold:
        left[row["team"]] -= int(row["price_lakh"])
    for sales, purses in zip(sales_by_run(outcome), outcome.state.purse.tolist(), strict=True):
        assert Counter((auction.players[n].name, auction.codes[team], *rest) for n, team, *rest in sales) == real
        assert dict(zip(auction.codes, purses, strict=True)) == left


def assert_replays(folder):
    record = open_record(folder)
    assert_gives_back(folder, record.auction, run_auction(record.replay(), range(3), 0))


def replayed(auction, sales, bids=()):
    results = Results(tuple(Sale(*sale) for sale in sales), tuple(LastBid(*bid, False) for bid in bids))
    return sales_by_run(run_auction(AuctionRecord.of(auction, results).replay(), range(1), 0))[0]


@pytest.mark.parametrize("year", YEARS)
def test_a_replay_gives_back_every_sale_and_purse(year):
    assert_replays(SHIPPED / year)


@pytest.mark.parametrize("year", ["2018", "2025"])
def test_so_does_a_folder_with_no_bids(year, tmp_path):
    folder = shutil.copytree(SHIPPED / year, tmp_path / "mine", ignore=shutil.ignore_patterns("bids.csv"))
    assert_replays(folder)


@pytest.mark.parametrize(("year", "day"), [("2018", "2018-01-27"), ("2019", "2018-12-18"), ("2025", "2024-11-24")])
def test_so_do_the_source_tables_given_only_a_date_and_a_like(year, day, shared_data, tmp_path):
    folder = tmp_path / "mine"
    folder.mkdir()
    for table in (shared_data / "auctions" / "tidy" / year).glob("*.csv"):
        shutil.copyfile(table, folder / table.name)
    (folder / "auction.toml").write_text(f'date = {day}\nlike = "{year}"\n')
    assert_replays(folder)


@pytest.mark.parametrize("form", ["match", "final-raise"])
@pytest.mark.parametrize("matched", [False, True])
@pytest.mark.parametrize("price", [30, 33, 35, 197, 200])
def test_any_price_is_given_back_whatever_bids_are_on_record(form, matched, price):
    auction = auction_of([30], [500] * 3, holders={0: "A" if matched else "B"}, cards=1, right_to_match=form)
    for second in (0, 30, 35, 100, 190, 197, 200, 900):
        for third in (0, 30, 95, 190, 200):
            bids = [("p0", "B", second), ("p0", "C", third)]
            assert replayed(auction, [("p0", "A", price, matched)], bids) == [(0, 0, price, matched)], bids


def test_whatever_the_room_has_sold_it_can_replay_from_the_sales_alone():
    sold = 0
    for seed in range(150):
        auction = random_auction(seed)
        auction = replace(auction, rules=replace(auction.rules, squad_min=0))
        sales = sales_by_run(run_auction(Answers.random(auction, 1, seed).auction_setup(auction), range(1), seed))[0]
        assert replayed(auction, [(f"p{lot}", f"T{team}", *rest) for lot, team, *rest in sales]) == sales, seed
        sold += len(sales)
    assert sold > 500


def test_a_team_that_really_ended_short_is_given_no_players():
    assert replayed(auction_of([30] * 4, [500] * 2, squad_min=2), [("p1", "A", 30)]) == [(1, 0, 30, 0)]


def test_a_match_of_a_bid_that_nobody_could_make_is_refused():
    auction = auction_of([30], [500, 100], holders={0: "A"}, cards=1, right_to_match="match")
    with pytest.raises(UserError, match=r"A cannot have matched 2.00 cr for P0: no other side could bid that"):
        replayed(auction, [("p0", "A", 200, True)])


def test_an_illegal_recorded_sale_is_refused_with_the_reason():
    with pytest.raises(UserError, match=r"B cannot buy P0 for 0.50 cr: it has no right to match"):
        replayed(auction_of([30], [500] * 2, cards=1, right_to_match="match"), [("p0", "B", 50, True)])


def test_the_declined_match_for_pant_is_inferred_as_it_happened():
    log = log_table(open_record("2025").replay(), 1, 0)
    ending = log[log["name"] == "Rishabh Pant"][["event", "team", "price_lakh"]].tail(4)
    assert ending.to_numpy().tolist() == [
        ["claims", "DC", 2075],
        ["raises", "LSG", 2700],
        ["declines", "DC", 2700],
        ["sold", "LSG", 2700],
    ]


@pytest.mark.parametrize("year", YEARS)
def test_a_takeover_by_nobody_gives_back_history_in_every_run_from_any_lot(year):
    record, board = open_record(year), open_board(year)
    for start in (None, record.order[1], record.order[len(record.order) // 2], record.order[-1]):
        briefing = Briefing(board) if start is None else Briefing(board, record.before(start))
        assert_gives_back(SHIPPED / year, record.auction, run_auction(take_over(record, briefing, {}, 3), range(8), 5))
