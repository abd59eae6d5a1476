import numpy as np
import pandas as pd
import pytest

from scenarios.history.rating_scores import added_worth, kind_scores, rank_scores
from scenarios.studies.backtest_ratings import backtest_ratings
from simulator.valuation.weights import GRADE_RUNS, LIFT_RUNS


class ByLengthOfName:
    def rate(self, auction, past):
        return pd.DataFrame({"impact": [len(player.name) for player in auction.players]})


@pytest.fixture(scope="module")
def findings():
    return backtest_ratings(["2018", "2019", "2021", "2022", "2023"], ratings=[ByLengthOfName()])


def test_ours_beats_the_price_paid_last_season_and_nonsense(findings):
    summary = findings["summary"].query("seasons == '2018-2023'").set_index("model")
    for score in ("value_correlation", "quality_correlation"):
        assert summary[score].idxmax() == "impact"
    assert abs(summary["value_correlation"].iloc[-1]) < 0.1


def test_hindsight_follows_real_wins(findings):
    champions = findings["teams"].query("season == 2022 and team == 'GT'")
    assert champions["real_wins"].item() == 10
    assert findings["strength"]["hindsight_correlation"].min() > 0.6


def test_forecasts_are_calibrated_in_runs(findings):
    found = findings["calibration"].set_index("seasons").loc["2018-2023"]
    assert found[["impact_slope", "expected_runs_slope"]].between(0.8, 1.2).all()
    assert found.filter(like="inside").between(0.68, 0.9).all()


def test_a_forecast_run_is_worth_as_much_from_a_spinner_as_from_a_fast_bowler_or_an_opener(findings):
    kinds = findings["kinds"].query("seasons == '2018-2023'").set_index("kind")
    assert kinds["ratio"][["spinner", "new-ball pace", "death pace", "opener"]].between(0.85, 1.3).all()
    assert (kinds.query("by != 'chance of a sale'")["ratio_high"] > 1).all()
    # Impact supposes that he is picked, which one whom the room doubts seldom is.
    assert kinds["ratio"]["to 60%"] < kinds["ratio"]["over 85%"]


def test_kinds_are_scored_on_their_totals():
    places = pd.DataFrame(
        {"forecast_runs": [10, 30, 20], "hindsight_runs": [0, 20, 30], "age": ["old", "old", "young"], "season": 2023}
    )

    assert list(kind_scores(places)["ratio"]) == [0.5, 1.5]


def test_the_default_weights_are_those_that_the_backtest_supports(findings):
    assert list(findings["weights"].query("seasons == '2018-2023'")["weight"]) == [LIFT_RUNS, GRADE_RUNS]


def test_a_real_effect_earns_a_weight_and_noise_does_not():
    chance = np.random.default_rng(3)
    rows = pd.DataFrame(chance.normal(size=(2000, 4)), columns=["lift", "grade_points", "expected_runs", "noise"])
    rows = rows.assign(value=5 * rows["lift"] + rows["expected_runs"] + rows["noise"], squad=rows.index // 25)

    assert list(added_worth(rows)["weight"]) == pytest.approx([5, 0], abs=0.1)


def test_quality_is_scored_only_on_those_who_played_enough():
    outcomes = pd.DataFrame({"value": [0, 10, 30, 20], "balls": [119, 120, 200, 300], "rate": [9, 1, 2, 3]})
    forecast = pd.Series([1, 2, 3, 4])

    scores = rank_scores(outcomes, forecast, forecast)

    assert (scores["value_correlation"], scores["quality_correlation"]) == pytest.approx((1 - 6 * 2 / 60, 1))


def test_the_command_gives_a_row_for_each_model_and_auction(warroom):
    scores = warroom("backtest", "ratings", "2023", "--json").json["scores"]
    assert [row["model"] for row in scores] == ["impact", "mvp-points", "last-season", "price-paid"]
    assert {row["auction"] for row in scores} == {"2023"}
