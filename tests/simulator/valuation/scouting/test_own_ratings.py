import warnings

import msgspec
import numpy as np
import pytest

from scenarios.api import Models, players
from simulator.league.errors import UserError
from simulator.records.auctions import open_auction
from simulator.valuation.scouting import Report, read_scouting
from simulator.valuation.scouting.matching import OwnRating, matched_impacts

NAMES = ["Jos Buttler", "Yash Thakur", "Priyansh Arya"]
STARS = [70, 75, 80, 85, 90, 95, 100, 105]


@pytest.fixture
def read(tmp_path):
    """Gives the reports of a table of `NAMES` with these cells, and its notes and warnings as one text."""

    def reading(heading, cells, **options):
        rows = "".join(f"{name},{cell}\n" for name, cell in zip(NAMES, cells, strict=True))
        (tmp_path / "own.csv").write_text(f"Player,{heading}\n{rows}", encoding="utf-8")
        with warnings.catch_warnings(record=True, action="always") as caught:
            reports = read_scouting(tmp_path / "own.csv", open_auction("2025"), **options)
        return reports, "\n".join(str(note.message) for note in caught)

    return reading


def matched(scores, impacts, unknown=0, fixed=None):
    ratings = [OwnRating("", score, fixed and fixed[at], 1) for at, score in enumerate(scores)]
    return list(matched_impacts(ratings, np.array(impacts, float), np.arange(len(scores)) < len(scores) - unknown))


@pytest.mark.parametrize(
    ("heading", "cells", "said"),
    [
        ("Rating", ["9", "7.5", "4"], "marks out of 10"),
        ("Coach's score", ["90", "75", "40"], "marks out of 100"),
        ("Marks (out of 10)", ["5", "4", "3"], "marks out of 10"),
        ("Rating (1-20)", ["15", "10", "4"], "marks out of 20"),
        ("Out of 10", ["9", "7", "4"], "marks out of 10"),
        ("Our rating", ["4/5", "7/10", "2/5"], "marks out of 10"),
        ("Stars", ["★★★★★", "★★★☆☆", "★"], "marks out of 5"),
        ("Grade", ["9", "7", "4"], "marks out of 10"),
        ("Rank", ["1", "2", "14"], "ranks, of which 1"),
        ("Rating (1 = best)", ["1", "2", "3"], "ranks, of which 1"),
        ("Priority", ["1st", "2nd", "3rd"], "ranks, of which 1"),
        ("Tier", ["Tier 1", "2", "T3"], "tiers, of which 1"),
        ("Tier", ["Gold", "silver", "BRONZE"], "order gold, silver, bronze"),
        ("Grade", ["A+", "A", "b-"], "order A+, A, B-"),
    ],
)
def test_each_kind_of_rating_is_read_the_right_way_up_and_the_note_says_how(read, heading, cells, said):
    reports, notes = read(heading, cells)
    best, middle, worst = (report.own_rating.score for report in reports)
    assert best > middle > worst
    assert said in notes
    assert "not understood" not in notes


@pytest.mark.parametrize("cell", ["watch", "85"])
def test_a_cell_that_is_no_mark_is_left_out_and_the_table_still_opens(read, cell):
    reports, notes = read("Rating", ["9", cell, "5"])
    assert [report.own_rating and report.own_rating.fixed_impact for report in reports] == [90, None, 30]
    assert f"row 3: not used: '{cell}'" in notes


def test_a_publishers_rank_is_no_rating(read):
    cells = ["1,300,200", "2,200,150", "3,100,90"]
    assert not any(report.own_rating for report in read("Rank,Runs,BF", cells)[0])
    assert all(report.own_rating for report in read("Our rank,Runs,BF", cells)[0])


def test_an_empty_grade_column_does_not_hide_a_rating(read):
    assert all(report.own_rating for report in read("Grade,Rating", [",9", ",7", ",5"])[0])


def test_a_columns_file_turns_a_scale_over(read, tmp_path):
    (tmp_path / "own.columns.toml").write_text('"Rating" = "own_rank"')
    assert [report.own_rating.score for report in read("Rating", ["1", "2", "3"])[0]] == [-1, -2, -3]


def test_notes_of_any_length_are_kept_and_stored_with_the_weight(read):
    reports, _ = read("Rating,Strengths,Comments", [f"9,Power,{'x' * 300}", "7,,Fit", "5,,"], weight=0.25)
    assert [report.notes for report in reports] == [f"Strengths: Power; Comments: {'x' * 300}", "Comments: Fit", ""]
    stored = msgspec.json.decode(msgspec.json.encode(reports), type=tuple[Report, ...])
    assert (stored, stored[0].own_rating.weight) == (reports, 0.25)
    with pytest.raises(UserError, match="weight is 50"):
        read("Rating", "975", weight=50)


def test_stars_are_only_reordered_and_tiers_in_our_order_change_nothing():
    assert matched(range(8, 0, -1), STARS) == STARS[::-1]
    assert matched([1, 1, 1, 2, 2, 2, 3, 3], STARS) == STARS


def test_a_player_with_no_record_is_placed_among_the_known_and_does_not_drag_them_down():
    scores = [6, 6, 6, 6, 8, 8, 8, 8, 8, 7, 2]
    assert matched(scores, [*STARS, 3, 3, 3], unknown=3) == [*STARS, 97.5, 87.5, 3]


def test_a_few_marks_take_the_fixed_scale_and_a_few_ranks_change_places():
    assert matched([0.9, 0.5], [2, 4], unknown=2, fixed=[90, 30]) == [90, 30]
    assert matched([-1, -2], [20, 40]) == [40, 20]


@pytest.mark.parametrize("weight", [0, 0.25, 1])
def test_the_weight_is_the_share_of_the_way_and_the_largest_gap_comes_first(tmp_path, weight):
    (tmp_path / "own.csv").write_text("Player,Rating,Notes\nJos Buttler,7,\nPriyansh Arya,10,Hits straight\n")
    found = players("2025", models=Models(scouting=tmp_path / "own.csv", scouting_weight=weight))
    ours = players("2025")["players"].set_index("name")["impact"]["Priyansh Arya"]
    first = found["disagreements"].iloc[0]
    assert list(first[["name", "scout_rating", "scout_notes"]]) == ["Priyansh Arya", "10", "Hits straight"]
    assert list(first[["scout_impact", "impact_unscouted"]]) == pytest.approx([110, ours])
    assert first["impact"] == pytest.approx(ours + weight * (110 - ours))
    assert found["players"]["scouted"].sum() == (2 if weight else 0)
