import numpy as np
import pytest

from scenarios.studies.backtest_market import backtest_market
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


def test_the_simulated_2025_adds_up_to_the_real_one_and_beats_the_base_price(findings):
    totals, contests = findings["totals"].iloc[0], findings["contests"].iloc[0]
    assert (totals["real_sold"], totals["real_spent_lakh"]) == (182, 63915)
    assert (totals["sold"], totals["spent_lakh"]) == pytest.approx((182, 63915), rel=0.08)
    assert contests["at_base_share"] == pytest.approx(contests["real_at_base_share"], abs=0.06)
    scores = findings["overall"].set_index("model")
    assert scores.loc["simulate", "mae_lakh"] < 0.8 * scores.loc["base-price", "mae_lakh"]
    assert scores.loc["simulate", "roc_area"] > 0.86


def test_the_worst_misses_are_the_record_prices_and_every_lot_is_in_the_calibration(findings):
    assert {"Rishabh Pant", "Shreyas Iyer"} <= set(findings["misses"]["name"][:5])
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
