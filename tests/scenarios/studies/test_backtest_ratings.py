import numpy as np
import pandas as pd
import pytest

from scenarios.history.rating_scores import added_worth, calibration, kind_scores, rank_scores, strength_scores
from scenarios.studies.backtest_ratings import backtest_ratings
from simulator.valuation.weights import GRADE_RUNS, LIFT_RUNS


class ByLengthOfName:
    def rate(self, auction, past):
        return pd.DataFrame({"impact": [len(player.name) for player in auction.players]})


@pytest.fixture(scope="module")
def findings():
    return backtest_ratings(["2018", "2019", "2021", "2022", "2023"], ratings=[ByLengthOfName()])


def test_the_summary_is_each_models_mean_over_the_seasons_and_includes_the_users_own(findings):
    summary = findings["summary"].query("seasons == '2018-2023'").set_index("model")["value_correlation"]
    assert "ByLengthOfName" in summary.index[-1]
    assert summary.to_dict() == pytest.approx(findings["scores"].groupby("model")["value_correlation"].mean().to_dict())


def test_real_wins_are_those_of_the_league_stage(findings):
    assert findings["teams"].query("season == 2022 and team == 'GT'")["real_wins"].item() == 10


def test_strength_is_scored_by_its_correlation_with_real_wins():
    teams = pd.DataFrame({"real_wins": [5, 7, 9], "hindsight_wins": [6, 7, 8], "forecast_wins": [7, 6, 8]})
    assert strength_scores(teams) == pytest.approx(
        {"teams": 3, "hindsight_correlation": 1, "forecast_correlation": 0.5}
    )


def test_calibration_gives_the_slopes_and_the_coverage_of_a_hand_calculation():
    outcomes = pd.DataFrame({"value": [10, 20, 30], "impact": [10, 20, 30], "expected_runs": [20, 40, 60]}).assign(
        share=1.0, availability=0.8, rate=[0.0, 0.1, 0.3], cheap_home=[True, True, False]
    )
    for name, bounds in {"quality": (-0.1, 0.2), "impact": (0, 9), "expected_runs": (0, 30)}.items():
        outcomes[[f"{name}_low", f"{name}_high"]] = bounds

    assert calibration(outcomes) == pytest.approx(
        {
            "impact_slope": 0.8,
            "expected_runs_slope": 0.5,
            "quality_inside_share": 2 / 3,
            "impact_inside_share": 1 / 3,
            "expected_runs_inside_share": 1,
            "base_price_runs": 15,
        }
    )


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


def test_the_wpl_is_also_scored_on_the_seasons_between_its_auctions():
    scores = backtest_ratings(["wpl-2023", "wpl-2026"])["scores"].query("model == 'price-paid'")
    # The 87 who were bought in 2023, and then the 17 retained and 67 bought for 2026.
    assert dict(zip(scores["season"], scores["players"], strict=True)) == {2023: 87, 2024: 87, 2025: 87, 2026: 84}
