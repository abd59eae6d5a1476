"""A game among friends that is played for points."""

import pickle
import re

import openpyxl
import pytest
from fastapi.testclient import TestClient

from scenarios import api
from scenarios.history.journal import Setup, write_setup
from scenarios.live.advice_worker import BackgroundWorker
from scenarios.live.day import Day
from scenarios.live.web import build_app
from simulator.league.money import POINTS, counted_in, crore
from simulator.records.auctions import open_auction
from strategies.bid_sheet_file import read_bid_sheet

RUPEE_WORDS = re.compile(r"\d cr\b|\(cr\)|crore|\blakh")
NAMES = ("Virat Kohli", "MS Dhoni", "Jasprit Bumrah", "Ravindra Jadeja", "Rashid Khan", "Sanju Samson")


@pytest.fixture
def game(tmp_path):
    rules = 'money = "Points"\nsquad_min = 2\nsquad_max = 3\npurse_limit_lakh = "100 pts"'
    (tmp_path / "auction.toml").write_text(f'date = 2026-07-01\nlike = "2026"\n[rules]\n{rules}\n')
    (tmp_path / "teams.csv").write_text("Team,Budget\nNorth,100\nSouth,100 points\n")
    (tmp_path / "lots.csv").write_text("Name,Base price (pts)\n" + "".join(f"{name},2\n" for name in NAMES))
    return tmp_path


def test_amounts_are_whole_points_and_no_rule_in_rupees_is_inherited(game):
    auction = open_auction(game)
    assert ([team.purse_lakh for team in auction.teams], auction.lowest_base) == ([100, 100], 2)
    assert (auction.rules.ladder.above(2), auction.rules.overseas_fee_cap_lakh) == (3, None)


@pytest.mark.parametrize(("purse", "cause"), [("1 cr", "not a whole number of points"), ("99.5", "whole number")])
def test_an_amount_that_is_not_points_is_refused(game, warroom, purse, cause):
    (game / "teams.csv").write_text(f"Team,Budget\nNorth,{purse}\nSouth,100\n")
    outcome = warroom("auctions", game)
    assert (outcome.code, cause in outcome.err) == (2, True)


def test_points_in_an_auction_of_rupees_name_the_missing_rule(game, warroom):
    (game / "auction.toml").write_text("date = 2026-07-01\n")
    assert 'put money = "points" under [rules]' in warroom("auctions", game).err


def test_a_command_reads_and_prints_points_and_json_keeps_its_names(game, warroom):
    command = ("whatif", game, "--purse", "North=+25", "--runs", 20, "--jobs", 1)
    printed = warroom(*command).out
    assert "25 pts" in printed
    assert not RUPEE_WORDS.search(printed)
    assert warroom("auctions", game, "--json").json["teams"][0]["purse_lakh"] == 100
    assert crore(100) == "1.00 cr"


def test_findings_keep_their_unit_after_the_call(game, tmp_path_factory):
    findings, out = api.auctions(game), tmp_path_factory.mktemp("out")
    assert "Purse (cr)" in repr(api.auctions("2025"))
    assert "200 pts" in repr(findings)
    findings.save(out / "game.html")
    assert "Purse (pts)" in (out / "game.html").read_text(encoding="utf-8")
    findings.save(out / "game.xlsx")
    heading, first = list(openpyxl.load_workbook(out / "game.xlsx")["Teams"].values)[:2]
    assert (heading[1], first[1]) == ("Purse (pts)", 100)


def test_a_sale_is_typed_and_shown_in_points_on_the_live_page(game, monkeypatch):
    monkeypatch.setattr(BackgroundWorker, "submit", lambda self, advice, on_forecast: None)
    auction = open_auction(game)
    write_setup(game / "day.db", Setup(auction=auction, team="North"))
    with counted_in(auction.money):
        day = Day(game / "day.db", api.Effort(runs=20, jobs=1))
        page = TestClient(build_app(day), base_url="http://127.0.0.1:8120")
        for revision, text in enumerate(("kohli", "north 37")):
            done = page.post("/api/line", json={"revision": revision, "text": text}).json()["done"]
        shown = page.get("/").text
        day.close()
    assert "37 pts" in done
    assert 'id="purse">63<small> pts' in shown


def test_a_study_that_keeps_its_own_unit_can_still_be_sent_to_another_process():
    assert pickle.loads(pickle.dumps(api.plan)) is api.plan


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_a_bid_sheet_is_written_in_points_and_reads_back(game, warroom, tmp_path_factory, suffix):
    out, effort = tmp_path_factory.mktemp("out"), ("--runs", 4, "--jobs", 1)
    sheet, brief = out / f"bids.{suffix}", out / "brief.toml"
    brief.write_text('win_price = "80 pts"\n')
    planned = warroom(
        "plan", game, "--team", "North", "--brief", brief, "--play", 0, "--sheet", sheet, "--json", *effort
    )
    assert suffix == "xlsx" or "lakh" not in sheet.read_text(encoding="utf-8")
    with counted_in(POINTS):
        read = read_bid_sheet(sheet)
    limits = [row["max_bid_lakh"] for row in planned.json["bid_sheet"] if row["max_bid_lakh"] is not None]
    assert limits
    assert [line.limit_lakh for line in read.lines] == limits
    played = warroom("simulate", game, "--strategy", f"North={sheet}", *effort)
    assert played.code == 0, played.err
