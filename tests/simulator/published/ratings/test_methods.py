import numpy as np
import pandas as pd
import pytest

from simulator.published.ratings.network import network_scores
from simulator.published.ratings.points import wpa_scores
from simulator.published.ratings.scale import fit_runs_calibration
from simulator.published.ratings.topsis import BATTING, BOWLING, allrounder_scores, anova_shares, closeness


def test_topsis_on_a_hand_worked_example():
    # The columns' lengths are 7 and 3. Weighted, a step in the first is 0.1 and in the second 0.1 too.
    # The best is (6, 1) and the worst (2, 2), so the distances from them are 4 and 1, √10 and 1, and 1 and 4.
    table = np.array([[2.0, 1], [3, 2], [6, 2]])
    expected = [1 / 5, 1 / (1 + 10**0.5), 4 / 5]
    assert closeness(table, np.array([0.7, 0.3]), [True, False]) == pytest.approx(expected)


def test_the_anova_share_is_the_sum_of_squares_between_players_over_the_whole():
    # Runs: about the mean of 4 the squares add to 20, and about the players' means of 2 and 6 they add to 4.
    seasons = pd.DataFrame({"runs": [1, 3, 5, 7], "luck": [1, 3, 3, 1]}, pd.Index(list("aabb"), name="player"))
    assert anova_shares(seasons) == pytest.approx([0.8, 0])


def test_the_network_agrees_with_pagerank_solved_by_algebra():
    duels = pd.DataFrame(
        [("a", "x", 30, 1), ("a", "y", 10, 1), ("b", "x", 10, 1), ("b", "y", 20, 2)],
        columns=["batter", "bowler", "runs", "outs"],
    )
    # Averages: a 20, b 10, x 20, y 10. Rows give to columns, in the order a, b, x, y.
    edges = np.array([[0, 0, 20 / 20, 20 / 10], [0, 0, 10 / 20, 2 * 10 / 10], [30 / 20, 10 / 20, 0, 0], [1, 1, 0, 0]])
    rank = np.linalg.solve(np.eye(4) - 0.85 * (edges / edges.sum(axis=1, keepdims=True)).T, np.full(4, 0.15))
    assert network_scores(duels)["score"][list("abxy")].tolist() == pytest.approx(rank)


def test_the_tree_sorts_allrounders_into_the_four_classes():
    bat, bowl = ([100, 15, 110, 10], [400, 35, 150, 20]), ([3, 50, 10, 30], [20, 20, 7, 16])
    table = pd.DataFrame([bat[n % 2] + bowl[n // 2 % 2] for n in range(24)], columns=[*BATTING, *BOWLING])
    scores = allrounder_scores(table).head(4)
    classes = ["under-performer", "batting all-rounder", "bowling all-rounder", "performer"]
    assert scores["allrounder_class"].tolist() == classes
    assert scores["score"].iloc[[0, 3]].tolist() == pytest.approx([0, 1])


def test_win_probability_added_is_counted_from_the_seasons_average():
    rows = pd.DataFrame({"player": ["a", "b"], "season": 2020, "bat_wpa": [0.5, 0.1], "bat_balls": [10, 20]})
    scores = wpa_scores(rows.assign(bowl_wpa=0.0, bowl_balls=0))
    assert scores["score"].tolist() == pytest.approx([0.3 / 15, -0.3 / 15])
    assert scores["bowl_score"].isna().all()


def test_a_score_is_worth_what_such_scores_went_on_to_give():
    # 2 and 6 runs a match, from 100 matches in all: the slope of 2 is halved about the mean of 4.
    worth = fit_runs_calibration(np.array([1, 3, np.nan]), np.array([100.0, 300, 10]), np.array([50.0, 50, 10]))
    assert worth(np.array([1, 2, 3, 99, np.nan])) == pytest.approx([3, 4, 5, 5, 1])


def test_a_higher_score_is_never_worth_less():
    worth = fit_runs_calibration(np.array([1.0, 3]), np.array([300.0, 100]), np.array([50.0, 50]))
    assert worth(np.array([1.0, 3])) == pytest.approx([4, 4])
