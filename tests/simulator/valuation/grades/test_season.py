from datetime import date

from simulator.records.auctions import open_auction
from simulator.records.past import before
from simulator.records.roster import find_player
from simulator.valuation.grades.season import LITTLE_PLAY, LastSeasonGrader, season_grades


def test_each_grade_takes_a_quarter_of_each_kind_in_each_season():
    seasons = season_grades(before(date(2025, 1, 1)))
    counts = seasons[seasons["grade"] != LITTLE_PLAY].groupby(["season", "kind"])["grade"].value_counts().unstack()
    assert counts.shape == (17 * 3, 4)
    assert (counts.max(axis=1) - counts.min(axis=1)).max() == 1


def test_a_season_under_way_is_not_graded():
    assert season_grades(before(date(2024, 4, 20))).index.get_level_values("season").max() == 2023


def test_the_stars_of_2024_earned_an_a_of_their_kind():
    auction = open_auction("2025")
    graded = LastSeasonGrader().grade(auction, before(auction.date))
    names = ("Kohli", "Bumrah", "Narine")
    found = [graded.loc[find_player(auction, name), ["grade", "grade_kind"]].tolist() for name in names]
    assert found == [["A", "batter"], ["A", "bowler"], ["A", "all-rounder"]]
    assert graded.loc[find_player(auction, "Shami"), "p_little_play"] == 1  # injured throughout
