from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from simulator.league.errors import UserError
from simulator.league.players import Position
from simulator.records.auctions import open_auction
from simulator.records.files.problems import InputWarning
from simulator.records.roster import find_player
from simulator.valuation.appraisal import appraise
from simulator.valuation.impact.figures import Figures, Par
from simulator.valuation.scouting import Report, apply_scouting, read_scouting
from simulator.valuation.weights import grade_points

UNKNOWN, STAR = "Digvesh Singh", "Yuzvendra Chahal"


@pytest.fixture(scope="module")
def board():
    return appraise(open_auction("2025"))


def key(board, name):
    return board.auction.players[find_player(board.auction, name)].key


def row(board, name):
    return board.players.iloc[find_player(board.auction, name)]


def scout(board, name, **views):
    return apply_scouting(board, [Report(key(board, name), **views)])


def read(board, tmp_path, text):
    (tmp_path / "scouting.csv").write_text(text)
    return read_scouting(tmp_path / "scouting.csv", board.auction)


def test_a_view_of_value_moves_one_player_and_no_price(board):
    scouted = scout(board, UNKNOWN, impact=60)

    his = row(scouted, UNKNOWN)
    assert (his["impact"], his["grade"], his["needs_scouting"]) == (60, "B", False)
    assert his["impact_low"] < 60 < his["impact_high"]
    assert his["impact_batting"] + his["impact_bowling"] + his["impact_fielding"] == pytest.approx(60)
    assert his["p_picked"] > row(board, UNKNOWN)["p_picked"]
    others = ~scouted.players["scouted"]
    assert (~others).sum() == 1
    pd.testing.assert_frame_equal(scouted.players[others].drop(columns="impact_unscouted"), board.players[others])
    assert np.array_equal(scouted.prices.quantiles, board.prices.quantiles)


def test_a_view_of_price_moves_no_value(board):
    place, scouted = find_player(board.auction, UNKNOWN), scout(board, UNKNOWN, price_lakh=400)

    assert scouted.prices.at(0.5)[place] == pytest.approx(400, rel=0.01)
    assert scouted.prices.p_sold[place] >= 0.95
    pd.testing.assert_frame_equal(scouted.players, board.players)
    assert scout(board, STAR, price_lakh=0).prices.p_sold[find_player(board.auction, STAR)] == 0


def test_plays_like_takes_the_other_players_unscouted_value_and_position(board):
    like = Report(key(board, "Priyansh Arya"), plays_like=key(board, STAR))

    his = row(apply_scouting(board, [Report(key(board, STAR), impact=0), like]), "Priyansh Arya")

    assert his["impact"] == row(board, STAR)["impact"]
    assert his["position"] is Position.SPIN


def test_a_grade_moves_only_a_player_outside_it(board):
    assert [row(scout(board, UNKNOWN, grade=grade), UNKNOWN)["impact"] for grade in "ABC"] == [90, 55, 30]
    assert row(scout(board, "Bumrah", grade="A"), "Bumrah")["impact"] == row(board, "Bumrah")["impact"]


def test_the_grade_is_the_band_of_impact_with_or_without_scouting(board):
    for players in (board.players, scout(board, "Bumrah", matches_missed=10).players):
        bands = pd.cut(players["impact"], [-np.inf, 15, 45, 70, np.inf], right=False, labels=list("DCBA"))
        assert list(players["grade"]) == list(bands)


def everyone_graded(board, grades):
    return apply_scouting(board, [Report(p.key, grade=g) for p, g in zip(board.auction.players, grades, strict=True)])


def test_the_same_grade_changes_nothing(board):
    pd.testing.assert_frame_equal(everyone_graded(board, board.players["grade"]).players, board.players)


def test_a_better_grade_never_lowers_a_value_and_leaves_the_classifiers_alone(board):
    boards = [everyone_graded(board, grade * len(board.players)) for grade in "DCBA"]
    for name in ("impact", "expected_runs", "impact_next", "impact_after_next"):
        assert np.diff([graded.column(name) for graded in boards], axis=0).min() >= 0, name
    points = [grade_points(graded) for graded in boards]
    assert np.diff(points, axis=0).min() >= 0
    assert (points[-1] > points[0]).all()
    assert boards[0].players["classifier_grade"].equals(board.players["classifier_grade"])


def test_a_later_grade_is_judged_against_the_grade_that_scouting_left(board):
    def impact(grade):
        return row(scout(board, STAR, impact=80, matches_missed=7, later_grade=grade), STAR)["impact"]

    assert [impact(grade) for grade in (None, "C", "B", "D")] == [40, 40, 55, 0]


def test_missed_matches_cost_this_season_only(board):
    was, now = row(board, STAR), row(scout(board, STAR, matches_missed=7), STAR)

    assert (now["impact"], now["expected_runs"]) == pytest.approx((was["impact"] / 2, was["expected_runs"] / 2))
    assert (now["impact_next"], now["quality"]) == (was["impact_next"], was["quality"])
    assert row(scout(board, STAR, matches_missed=14), STAR)[["impact_low", "impact", "impact_high"]].eq(0).all()


def test_domestic_figures_count_for_less_than_the_same_in_the_ipl_and_more_as_they_grow(board):
    season, spell = Figures(0, 0, None, 300, 300, 18), Figures(0, 0, None, 24, 24, 1.44)

    views = [{"domestic": spell}, {"domestic": season}, {"projection": season}]
    values = [row(scout(board, UNKNOWN, **view), UNKNOWN)["impact"] for view in views]

    assert row(board, UNKNOWN)["impact"] < values[0] < values[1] < values[2]


def test_figures_are_set_against_the_leagues_rates():
    totals = {"bat_balls": 100, "bat_runs": 130, "bat_outs": 5, "bowl_balls": 100, "bowl_runs": 140, "bowl_wickets": 4}

    above = Par(pd.Series(totals), (-0.2, -0.1)).above(Figures(300, 200, 8, 60, 50, 3))

    assert above == pytest.approx((40 + 2 * 6.5 - 40, 10 + 6.5 - 5))


def test_a_rating_that_gives_only_impact_can_be_scouted(board):
    bare = replace(board, players=board.players[["position", "grade", "impact"]])
    assert row(scout(bare, UNKNOWN, grade="B", matches_missed=7), UNKNOWN)["impact"] == 27.5


def test_a_table_is_read_in_the_scouts_own_terms(board, tmp_path):
    text = (
        "Player,Grade,Plays like,Runs,SR,Avg,Overs,Econ,Wkts,Will miss,Expected price,Notes\n"
        f"{UNKNOWN},b,Y Chahal,300,150,30,10.3,6,4,2,1.5 cr,mystery spin\n"
    )

    views = None, None, key(board, STAR), "B", Figures(300, 200, 10, 63, 63, 4), 2, 150
    assert read(board, tmp_path, text) == (Report(key(board, UNKNOWN), *views, notes="mystery spin"),)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Player,Grade\nJos Butler,A", "row 2.*Jos Buttler"),
        ("Player,Grade\nJos Buttler,E", "row 2.*A, B, C, D"),
        ("Player,Grade\nJos Buttler,A\nButtler,B", "row 3.*also in row 2"),
        ("Player,Runs\nJos Buttler,300", "needs runs, and balls or a strike rate"),
        ("Player,Runs,Balls\nJos Buttler,300,20", "cannot come from 20 balls"),
        ("Player,Wickets\nJos Buttler,3", "needs overs"),
        ("Player,Overs,Economy\nJos Buttler,3.7,8", "23.4"),
        ("Player,Misses\nJos Buttler,15", "15 matches of 14"),
        ("Player,Impact\nJos Buttler,650", "over a replacement"),
        ("Player,Price\nJos Buttler,1 cr", "under his base price"),
    ],
)
def test_a_mistake_is_named(board, tmp_path, text, message):
    with pytest.raises(UserError, match=message):
        read(board, tmp_path, text)


@pytest.mark.parametrize("name", [UNKNOWN, STAR])
def test_a_small_change_of_impact_makes_a_small_change_in_the_other_figures(board, name):
    was, names = row(board, name), ["quality", "expected_runs", "p_picked"]
    steps = [row(scout(board, name, impact=was["impact"] + runs), name) for runs in (-0.01, 0.01, 30, 30.01)]
    for one, other in ((was, steps[0]), (was, steps[1]), (steps[2], steps[3])):
        assert other["quality"] == pytest.approx(one["quality"], abs=0.001)
        assert other["p_picked"] == pytest.approx(one["p_picked"], abs=0.001)
        assert other["expected_runs"] == pytest.approx(one["expected_runs"], abs=0.05)
    assert (steps[2][names] >= was[names]).all()


def test_a_scouts_working_sheet_reads_as_the_clean_one(board, tmp_path):
    clean = "Player,Grade,Expected price\nVirat Kohli,A,\nJos Buttler,A,11 cr\nDigvesh Singh,B,\nPrithvi Shaw,,1 cr\n"
    working = (
        "Player,Grade,Exp. price\nBATTERS,,\nVirat Kohli,A,21 cr\nJos Buttler,A,10-12 cr\nBOWLERS\n"
        "Digvesh Singh,B,TBD\nPrithvi Shaw,,80L to 1.2 cr\nAverage,,8 cr\n"
    )
    with pytest.warns(InputWarning, match="row 3: no price is used for a player who is held.*Virat Kohli"):
        assert read(board, tmp_path, working) == read(board, tmp_path, clean)


def test_a_section_title_beside_the_names_is_skipped(board, tmp_path):
    titled = "S.No,Player,Grade\nBATTERS,,\n1,Jos Buttler,A\nBOWLERS\n2,Digvesh Singh,B\n"
    assert read(board, tmp_path, titled) == read(board, tmp_path, "Player,Grade\nJos Buttler,A\nDigvesh Singh,B\n")
