from dataclasses import replace

import numpy as np
import pytest

from simulator.league.players import Role
from simulator.records.auctions import open_auction
from simulator.records.past import before
from simulator.valuation.mvp import batting_points, bowling_points, mvp_points, mvp_weights

AUCTION = open_auction("2025")
PAST = before(AUCTION.date)


@pytest.fixture(scope="module")
def points():
    return mvp_points(AUCTION, PAST).assign(name=[player.name for player in AUCTION.players]).set_index("name")


def figures(*values):
    return [np.array([float(value)]) for value in values]


def test_kohli_has_the_points_of_his_published_career(points):
    # To the end of 2024: 8,004 runs at 38.67 and 131.97, 8 hundreds, 55 fifties, in 252 of 1,095 matches.
    kohli = points.loc["Virat Kohli"]
    assert kohli["pbt"] == pytest.approx((0.3 * 38.67 + 0.4 * 131.97 + 0.1 * 8 + 0.2 * 55) / 10, abs=0.002)
    assert kohli["pex"] == pytest.approx(252 / 1095, abs=1.5 / 1095)  # a washout with no ball has no record
    assert kohli["pbt_basis"] == "IPL"


def test_bumrah_has_the_points_of_his_published_career(points):
    # 165 wickets at 22.52, one every 18.5 balls, at 7.30 an over; two hauls of four and two of five.
    expected = (300 / 22.52 + 200 / 18.51 + 300 / 7.30 + 0.1 * 2 + 0.1 * 2) / 10
    assert points.loc["Jasprit Bumrah", "pbw"] == pytest.approx(expected, abs=0.01)


def test_with_no_dismissal_the_average_is_the_runs():
    assert batting_points(*figures(100, 150, 0, 0, 1)) == pytest.approx((0.3 * 150 + 0.4 * 150 + 0.2) / 10)


def test_with_no_wicket_only_economy_counts():
    assert bowling_points(*figures(120, 150, 0, 0, 0)) == pytest.approx(300 / 7.5 / 10)


@pytest.mark.parametrize(
    ("pbt", "pbw", "expected"),
    [
        (7, 0, (8 * 7 * 5 + 0.2 * 2) / 100),
        (6, 3, (7 * 6 * 5 + 2 * 3 * 3 + 0.2 * 2) / 100),
        (3, 6, (2 * 3 * 5 + 7 * 6 * 3 + 0.2 * 2) / 100),
        (0, 6, (7 * 6 * 3 + 0.2 * 2) / 100),
        (6, 5, (9 * 6 * 5 + 9 * 5 * 3 + 2 * 0.2 * 2) / 200),
    ],
)
def test_each_case_of_the_formula_for_needs_of_5_3_and_2(pbt, pbw, expected):
    assert mvp_weights(*figures(pbt, pbw, 0.2)) @ [5, 3, 2] / 10 == pytest.approx(expected)


def test_a_few_good_balls_give_ordinary_points(points):
    league = PAST.appearances[PAST.appearances["competition"] == "ipl"]
    totals = league.groupby("player")[["bat_balls", "bat_runs"]].sum()
    cameos = totals.index[totals["bat_balls"].between(1, 10) & (totals["bat_runs"] >= 2 * totals["bat_balls"])]
    theirs = points[[player.cricsheet_id in cameos for player in AUCTION.players]]
    assert len(theirs) > 0
    assert theirs["pbt"].max() < 7
    assert theirs["pbt_basis"].str.fullmatch(r"IPL .*newcomer").all()


def test_bowling_is_filled_out_only_for_listed_bowlers_and_all_rounders(points):
    unseen = points.assign(role=[player.role for player in AUCTION.players]).query("pbt_basis == 'newcomer'")
    by_role = unseen.groupby("role")[["pbt", "pbw"]].max()
    assert (by_role.loc[[Role.BATTER, Role.KEEPER], "pbw"] == 0).all()
    assert by_role.loc[[Role.BOWLER, Role.ALLROUNDER], "pbw"].between(4, 6.5).all()
    assert by_role.loc[Role.BATTER, "pbt"] > by_role.loc[Role.BOWLER, "pbt"]


def test_other_cricket_counts_but_is_marked_down(points):
    place = next(place for place, player in enumerate(AUCTION.players) if player.name == "Ben Duckett")
    lot = AUCTION.lots[place]
    rows = PAST.appearances[PAST.appearances["player"] == lot.player.cricsheet_id]
    balls, runs, outs = rows[["bat_balls", "bat_runs", "bat_outs"]].sum()
    unknown = replace(AUCTION, lots=(replace(lot, player=replace(lot.player, cricsheet_id=None)),), held=())
    assert points.iloc[place]["pbt_basis"] == "other T20 + newcomer"
    assert (
        mvp_points(unknown, PAST)["pbt"][0] < points.iloc[place]["pbt"] < (0.3 * runs / outs + 40 * runs / balls) / 10
    )
