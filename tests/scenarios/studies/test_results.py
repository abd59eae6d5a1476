import warnings

import pytest

from scenarios import api
from scenarios.api import UserError, new, results
from simulator.records.auctions import open_auction, open_results
from simulator.records.files.problems import ReadingNote

pytestmark = pytest.mark.filterwarnings("ignore::simulator.records.files.problems.InputWarning")

SALES = {("Shimron Hetmyer", "SRH", 550), ("Avesh Khan", "CSK", 200), ("Zed Quxley", "CSK", 30)}
PASTED = {
    "spreadsheet": "Player\tTeam\tPrice (Cr)\nShimron Hetmyer\tSRH\t5.5\nAvesh Khan\tCSK\t2\nZed Quxley\tCSK\t0.3\n",
    "with the unsold": (
        "Name,Base Price,Final Price,Status,Team\nAvesh Khan,2 Cr,,Unsold,-\nBen Stokes,2 Cr,-,Unsold,\n"
        "Shimron Hetmyer,2 Cr,5.50 Cr,Sold,Sunrisers Hyderabad\nAvesh Khan,2 Cr,2 Cr,Sold,CSK\n"
        "Zed Quxley,30 L,30 L,Sold,CSK\nMS Gaikwad,,18 Cr,Retained,CSK\n"
    ),
    "a table for each team": (
        "Chennai Super Kings\nSR. NO.\tPLAYER\tBASE PRICE\tWINNING BID\n1\tAvesh Khan\t₹2,00,00,000\t₹2,00,00,000\n"
        "2\tZed Quxley\t₹30,00,000\t₹30,00,000\n\nSunrisers Hyderabad\nSR. NO.\tPLAYER\tBASE PRICE\tWINNING BID\n"
        "1\tShimron Hetmyer\t₹2,00,00,000\t₹5,50,00,000\n"
    ),
    "a report": (
        "IPL 2027 auction: who went where\n1. Shimron Hetmeyer (West Indies) - Sunrisers Hyderabad - Rs 5.5 crore\n"
        "2. Avesh Khan sold to Chennai for Rs 2 crore\nZed Quxley CSK 30 lakh\nBen Stokes - unsold\n"
    ),
}


def paste(tmp_path, text):
    (tmp_path / "sales.txt").write_text(text, encoding="utf-8")
    return results("2027", tmp_path / "sales.txt", folder=tmp_path / "real")


@pytest.mark.parametrize("text", PASTED.values(), ids=PASTED)
def test_every_form_of_a_table_gives_the_same_sales(tmp_path, text):
    assert set(paste(tmp_path, text).tables["sales"].itertuples(index=False, name=None)) == SALES


def test_the_next_auction_starts_from_the_pasted_sales(tmp_path):
    paste(tmp_path, PASTED["spreadsheet"])
    assert len(open_results(tmp_path / "real").sales) == 3
    new(tmp_path / "next", tmp_path / "real", mega=True)
    auction = open_auction(tmp_path / "next")
    lot = auction.lot("avesh-khan")
    assert (auction.season, lot.previous_team, lot.last_fee_lakh) == (2028, "CSK", 200)


@pytest.mark.parametrize(
    ("rows", "said"),
    [
        ("Virat Kohli,MI,2 cr", "held by RCB"),
        ("Avesh Khan,MI,1 cr", "below his base"),
        ("Avesh Khan,GT,9 cr", "takes GT past its purse"),
        ("Avesh Khan,GT,2 cr\nAvesh Khan,MI,3 cr", "already sold, in row 2"),
        ("Avesh Khan,,2 cr", "has no team"),
        ("", "has no sale"),
    ],
)
def test_an_impossible_sale_is_refused_and_nothing_is_kept(tmp_path, rows, said):
    with pytest.raises(UserError, match=said):
        paste(tmp_path, f"Player,Team,Price\n{rows}\n")
    assert not (tmp_path / "real").exists()


def test_how_a_table_was_read_is_said_once(tmp_path):
    (tmp_path / "sales.csv").write_text("Player,Team,Price\nAvesh Khan,MI,2 cr\n")
    with warnings.catch_warnings(record=True, action="always") as caught:
        api.results("2027", tmp_path / "sales.csv", folder=tmp_path / "sold")
        api.replay(tmp_path / "sold")
    read = [str(each.message).partition(": read ")[0] for each in caught if each.category is ReadingNote]
    assert read == [str(tmp_path / "sales.csv"), str(tmp_path / "sold" / "lots.csv")]
