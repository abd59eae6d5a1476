import numpy as np
import pandas as pd
import pytest

from scenarios.studies.backtest_market import _misses, backtest_market
from scenarios.studies.simulate import simulate
from simulator.engine.batches import Effort
from simulator.records.auctions import open_auction, open_results

EFFORT = Effort(runs=300, jobs=1)


@pytest.fixture(scope="module")
def findings():
    return backtest_market(["2025"], effort=EFFORT)


def test_it_scores_the_very_forecast_that_simulate_gives(findings):
    auction, sales = open_auction("2025"), open_results("2025").sales
    players = simulate("2025", effort=EFFORT)["players"].set_index("list_no")
    forecast = players.loc[[auction.lots[auction.index_of[sale.player]].list_no for sale in sales]]
    paid, score = np.array([sale.price_lakh for sale in sales]), findings["overall"].iloc[0]
    assert score["model"] == "simulate"
    assert score["mae_lakh"] == pytest.approx(np.abs(forecast["price_p50_lakh"] - paid).mean())
    assert score["buyer_share"] == pytest.approx((forecast["likely_team"] == [sale.team for sale in sales]).mean())


def test_the_real_totals_are_those_of_2025_and_errors_are_relative_to_them(findings):
    totals = findings["totals"].iloc[0]
    assert (totals["real_sold"], totals["real_spent_lakh"]) == (182, 63915)
    assert totals["sold_error_share"] == pytest.approx(totals["sold"] / 182 - 1)
    assert totals["spent_error_share"] == pytest.approx(totals["spent_lakh"] / 63915 - 1)


def test_misses_are_ranked_by_the_error_in_expected_spend():
    lots = pd.DataFrame({"name": ["near", "unsold", "dear"], "price_lakh": [110, None, 500], "p_sold": [1, 0.5, 0.8]})
    lots = lots.assign(
        auction="test", expected_lakh=200, price_p10_lakh=50, price_p50_lakh=[100, 400, 250], price_p90_lakh=600
    )
    assert _misses(lots)["name"].tolist() == ["dear", "unsold", "near"]  # by 300, 200 and 10


def test_every_lot_is_in_the_calibration(findings):
    sells = findings["calibration"].query("event == 'he sells'")
    assert sells["lots"].sum() == len(open_auction("2025").lots)
    assert sells["lots"] @ sells["p_real"] == pytest.approx(182)


def test_a_game_among_friends_is_scored_in_its_own_money_and_needs_results(warroom, tmp_path):
    roles = ["batter", "bowler", "keeper", "allrounder"]
    listed = [f"Player {chr(65 + n)},{roles[n % 4]},{1 + n % 3},India" for n in range(16)]
    (tmp_path / "teams.csv").write_text("team,purse_lakh\nReds,40\nBlues,40\nGreens,40\n")
    (tmp_path / "auction.toml").write_text("date = 2024-11-24\n[rules]\nsquad_min = 3\nsquad_max = 4\n")
    (tmp_path / "lots.csv").write_text("\n".join(["name,role,base_price_lakh,country", *listed]))
    arguments = ("backtest", "market", tmp_path, "--runs", 100, "--jobs", 1)
    assert "has no results" in warroom(*arguments).err

    sold = [f"{row},{['Reds', 'Blues', 'Greens'][n % 3]},{6 + n % 3 * 2}" for n, row in enumerate(listed[:12])]
    rows = ["name,role,base_price_lakh,country,team,price_lakh", *sold, *(f"{row},," for row in listed[12:])]
    (tmp_path / "lots.csv").write_text("\n".join(rows))
    tables = warroom(*arguments, "--json").json
    assert (tables["totals"][0]["real_spent_lakh"], tables["contests"][0]["real_bidders"]) == (96, None)
    assert 9 <= tables["totals"][0]["sold"] <= 12
    assert 70 < tables["totals"][0]["spent_lakh"] <= 120
