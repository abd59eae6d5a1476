import re
import warnings
from dataclasses import astuple

import pytest

from simulator.league.errors import UserError
from simulator.records.auctions import open_auction
from simulator.records.files.problems import InputWarning
from simulator.valuation.scouting.table import read_scouting

# Runs, balls faced and outs; then runs conceded, balls bowled and wickets.
BATTED, BOWLED, NEITHER = (300, 200, 10), (800, 660, 44), (0, 0, None)
OUTSIDER = "Tarun Madeupkar,250,200\n"


@pytest.fixture
def read(tmp_path):
    """Gives each reported player's domestic figures by his key, and the warnings as one text."""

    def reading(text):
        (tmp_path / "stats.csv").write_text(text, encoding="utf-8")
        with warnings.catch_warnings(record=True, action="always") as caught:
            reports = read_scouting(tmp_path / "stats.csv", open_auction("2025"))
        notes = "\n".join(str(note.message) for note in caught if note.category is InputWarning)
        return {report.player: report.domestic and astuple(report.domestic) for report in reports}, notes

    return reading


@pytest.mark.parametrize(
    ("header", "cells", "expected"),
    [
        ("Mat,Inns,Balls,Overs,Runs,Wkts,Ave,Econ,SR", "30,30,660,110.0,800,44,18.18,7.27,15.0", NEITHER + BOWLED),
        ("Mat,Balls,Runs,BBI,Ave,SR", "30,660,800,4/9,18.18,15", NEITHER + BOWLED),
        ("Mat,Balls,Runs,Ave,SR", "30,660,800,18.18,15", NEITHER + BOWLED),
        ("Runs,Ave,SR", "800,18.18,15", NEITHER + BOWLED),
        ("Balls,Runs,Wts", "660,800,44", NEITHER + BOWLED),
        ("Balls,Runs,Wickets (total),Ave", "660,800,44,18.18", NEITHER + BOWLED),
        ("Balls,Runs,BBI,Ave,SR", "12,24,-,-,-", (*NEITHER, 24, 12, 0)),
        ("Balls,Runs,Ave,SR", "200,300,30,150", BATTED + NEITHER),
        ("Overs,Runs,Wkts", "110.0,800,44", NEITHER + BOWLED),
        ("Balls,Runs,Wkts", "660,800,44", NEITHER + BOWLED),
        ("O,M,R,W,ECON", "110,2,800,44,7.27", NEITHER + BOWLED),
        ("Wkts,Ave,SR,Econ", "44,18.18,15,7.27", NEITHER + BOWLED),
        ("Wkts,Ave,SR", "44,18.18,15", NEITHER + BOWLED),
        ("Wkts,Ave,Econ", "44,18.18,7.27", NEITHER + BOWLED),
        ("Wkts,Runs,Econ", "44,800,7.27", NEITHER + BOWLED),
        ("Runs,Balls,Wkts,Ave", "800,660,44,18.18", NEITHER + BOWLED),
        ("Matches,Overs,Balls,Wkts,Avg,Runs,4-fers,5-fers", "30,110,660,44,18.18,800,1,-", NEITHER + BOWLED),
        (
            "Span,Mat,Inns,NO,Runs,HS,Ave,BF,SR,100,50,0,4s,6s",
            "2024,12,12,2,300,71*,30,200,150,-,2,1,30,9",
            BATTED + NEITHER,
        ),
        ("Matches,Inns,Runs,Avg,Sr,4s,6s", "12,12,300,30,150,30,9", BATTED + NEITHER),
        ("Runs,SR,Avg,Overs,Econ,Wkts", "300,150,30,110,7.27,44", BATTED + BOWLED),
        ("Runs,Balls,Ave,Overs,Econ,Wkts", "300,200,30,110,7.27,44", BATTED + BOWLED),
        ("Runs,Ave,SR,Overs,Runs,Wkts,Ave,SR", "300,30,150,110,800,44,18.18,15", BATTED + BOWLED),
        ("Overs,Runs,Wkts,Ave,SR,Runs,Ave,SR", "110,800,44,18.18,15,300,30,150", BATTED + BOWLED),
        ("Runs,Balls,Ave,Balls.1,Runs.1,Wkts,Ave.1", "300,200,30,660,800,44,18.18", BATTED + BOWLED),
        ("Runs,Bat Av,SR,Wkts,Bowl Av,Econ", "300,30,150,44,18.18,7.27", BATTED + BOWLED),
        ("Runs,Ave,SR,Wkts,Ave,SR,Econ", "300,30,150,44,18.18,15,7.27", BATTED + BOWLED),
        ("Runs,Ave,SR,Overs,Runs,Wkts,Ave,SR", "-,-,-,110,800,44,18.18,15", NEITHER + BOWLED),
        ("Runs,Ave,SR,Overs,Runs,Wkts,Econ", "300,30,150,0,0,0,0.00", BATTED + NEITHER),
        ("Overs,Runs,Wkts,Ave,Econ,SR", "2,24,-,-,12.00,-", (*NEITHER, 24, 12, 0)),
        ("Runs,SR,Avg,Overs,Econ,Wkts", "300,150,30,,,", BATTED + NEITHER),
        ("Overs,Econ,Wkts,Avg,Runs,SR", ",,,30,300,150", BATTED + NEITHER),
        ("Runs,SR,Overs,Econ", "4,40,10,8", (4, 10, None, 80, 60, None)),
        ("Runs,SR,Overs,Econ", "80,160,10,8", (80, 50, None, 80, 60, None)),
        ("Overs,Runs,Wkts,Econ", "0.1,9,0,54", (*NEITHER, 9, 1, 0)),
        ("bat_runs,bat_sr,bowl_overs,bowl_economy,bowl_wickets", "300,150,10,8,4", (300, 200, None, 80, 60, 4)),
    ],
)
def test_published_forms_of_statistics_give_the_same_figures(read, header, cells, expected):
    figures, notes = read(f"Player,{header}\nYash Thakur,{cells}\n")
    assert figures == {"yash-thakur": pytest.approx(expected, abs=0.5)}
    assert not notes


def test_wickets_beside_batting_figures_are_left_out_with_a_note(read):
    figures, notes = read("Player,Runs,Ave,SR,Wkts\nYash Dhull,300,30,150,4\n")
    assert figures == {"yash-dhull": BATTED + NEITHER}
    assert "bowling figures are not used" in notes


def test_a_table_with_too_few_columns_for_either_skill_is_refused_once_for_each(read):
    with pytest.raises(UserError, match=r"2 problems:\n.*batting needs.*\n.*bowling needs"):
        read("Player,Runs,HS,Bat Av,Wkts,BBI,Bowl Av\nYash Dhull,300,71,30,4,2/9,20\nYash Thakur,9,5,3,44,4/9,18\n")


def test_runs_that_could_be_either_are_refused_until_the_columns_file_says_which(read, tmp_path):
    text = "Player,Runs,Balls,Wkts\nYash Thakur,800,660,44\n"
    with pytest.raises(UserError, match=r"could be batting or bowling.*stats\.columns\.toml") as error:
        read(text)
    batting, bowling = (re.findall(r'  (".*)', part) for part in str(error.value).split("or like this"))
    for lines, expected in ((batting, (800, 660, None, *NEITHER)), (bowling, NEITHER + BOWLED)):
        (tmp_path / "stats.columns.toml").write_text("\n".join(lines))
        assert read(text)[0] == {"yash-thakur": expected}


def test_players_outside_the_auction_are_counted_in_one_note(read):
    figures, notes = read(f"Player,Runs,BF\nYash Dhull,300,210\n{OUTSIDER}Niraj Inventedwala,90,80\n")
    assert list(figures) == ["yash-dhull"]
    assert re.fullmatch(r".*: 2 rows are of players not in this auction.*", notes)


@pytest.mark.parametrize(
    ("rows", "near"),
    [
        ("Priyansh Aria,300,200", "Priyansh Arya"),
        ("Akash Singh,300,200", "Akash Singh"),
        ("H Patel,300,200", "Harshal Patel"),
        ("S Arora,300,200", "Salil Arora"),
        ("Priyansh,300,200", "Priyansh Arya"),
        ("Ravi Yadav,300,200\nRavi Yadav,20,30", "Ravi Yadav"),
    ],
)
def test_a_misspelt_shared_or_doubtful_name_is_left_out_with_a_warning(read, rows, near):
    figures, notes = read(f"Player,Runs,BF\nYash Dhull,300,210\n{OUTSIDER}{rows}\n")
    assert list(figures) == ["yash-dhull"]
    assert re.search(rf"rows? 4.*: {near} \(#", notes)


def test_an_initial_will_do_with_a_rare_surname(read):
    assert list(read(f"Player,Runs,BF\nJ Buttler,300,210\n{OUTSIDER}")[0]) == ["jos-buttler"]


def test_a_stars_namesake_in_a_table_of_scorecard_spellings_is_not_the_star(read):
    rows = f"Player,Runs,BF\nRohit Sharma,10,20\n{OUTSIDER}"
    assert list(read(f"{rows}SA Yadav,300,210\n")[0]) == ["surya-kumar-yadav"]
    assert list(read(f"{rows}Suryakumar Yadav,300,210\n")[0]) == ["rohit-sharma", "surya-kumar-yadav"]


def test_a_misspelt_name_beside_an_opinion_still_stops_the_table(read):
    with pytest.raises(UserError, match=r"row 3.*Priyansh Arya"):
        read("Player,Grade,Runs,BF\nYash Dhull,,300,210\nPriyansh Aria,A,,\n")


def test_a_dash_is_no_wicket_and_an_empty_cell_is_not_known(read):
    figures, _ = read("Player,Overs,Runs,Wkts\nYash Thakur,2,24,-\nYash Dhull,2,20,\nTotal,4,44,\n")
    assert figures == {"yash-thakur": (*NEITHER, 24, 12, 0), "yash-dhull": (*NEITHER, 20, 12, None)}


@pytest.mark.parametrize("heading", ["Victims", "No. of wickets in 2024"])
def test_a_bowling_table_whose_wickets_are_not_understood_is_still_bowling(read, heading):
    figures, notes = read(f"Player,Balls,Runs,{heading},Ave,SR\nYash Thakur,660,800,44,18.18,15\n")
    assert figures == {"yash-thakur": pytest.approx(NEITHER + BOWLED, abs=0.1)}
    assert heading in notes


@pytest.mark.parametrize(
    "text",
    [
        "Player,Runs,Balls,Wickets in 2024\nYash Thakur,800,660,44\n",
        "Most wickets\nPlayer,Runs,Balls\nYash Thakur,800,660\n",
        "Player,Balls,Runs\n" + "".join(f"Bowler {balls},{balls},{balls + 40}\n" for balls in (144, 168, 96, 131, 72)),
    ],
    ids=["heading", "title", "whole overs"],
)
def test_runs_and_balls_with_only_a_sign_of_bowling_are_refused(read, text):
    with pytest.raises(UserError, match="could be batting or bowling"):
        read(text)


@pytest.mark.parametrize(
    "header",
    [
        ",Batting,,,Bowling,,\nPlayer,Runs,Balls,Outs,Runs,Balls,Wkts",
        "Player,Batting,,,Bowling,,\n,Runs,Balls,Outs,Runs,Balls,Wkts",
        "Season 2024\nPlayer,Batting,Batting,Batting,Bowling,Bowling,Bowling\nPlayer,R,B,Outs,R,B,W",
    ],
)
def test_a_header_of_two_rows_says_which_skill_each_column_is(read, header):
    assert read(f"{header}\nYash Thakur,300,200,10,800,660,44\n") == ({"yash-thakur": BATTED + BOWLED}, "")


def test_a_price_in_the_wrong_unit_is_refused_or_queried(read):
    with pytest.raises(UserError, match=r"row 2.*75\.00 cr.*If 75 lakh is meant"):
        read("Player,Expected price (cr)\nYash Thakur,75\n")
    assert "If 30 lakh is meant" in read("Player,Expected price\nYash Thakur,30\nJos Buttler,15.5\n")[1]
    assert not read("Player,Expected price (cr)\nRishabh Pant,27\nYash Thakur,12\n")[1]
