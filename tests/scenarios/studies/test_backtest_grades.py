from dataclasses import replace

import pandas as pd
import pytest

from scenarios.studies.backtest_grades import backtest_grades, scores
from simulator.league.errors import UserError
from simulator.records.auctions import open_auction
from simulator.valuation.grades.scale import certain
from simulator.valuation.grades.season import LITTLE_PLAY


def test_scores_agree_with_a_hand_calculation():
    earned, given = pd.Series(["A", "A", "D", "D", LITTLE_PLAY]), pd.Series(list("ADDDA"))
    graded = pd.DataFrame({"grade": given, **certain(given), "p_little_play": [0.1, 0.2, 0.3, 0.9, 0.5]})
    assert scores(graded, earned) == pytest.approx(
        {
            "graded": 4,
            "precision": (1 + 2 / 3) / 2,
            "f_measure": (2 / 3 + 4 / 5) / 2,
            "roc_area": 0.75,
            "little_play_roc_area": 0.75,
        }
    )


def test_the_tree_is_printed_and_scored_beside_last_years_grade(warroom):
    tables = warroom("backtest", "grades", "2025", "--rules", "--json").json
    tree, last_year = tables["scores"]
    assert (tree["model"], last_year["model"], tree["auction"]) == ("c5.0-blend", "last-season", "2025")
    assert tree["graded"] == last_year["graded"] > 100
    assert len(tables["rules"]) > 1


def test_rules_need_a_tree():
    with pytest.raises(UserError, match="needs a tree"):
        backtest_grades(["2025"], graders=["naive-bayes"], rules=True)


def test_a_season_still_to_come_cannot_be_scored():
    with pytest.raises(UserError, match="2040 season"):
        backtest_grades([replace(open_auction("2025"), season=2040)])
