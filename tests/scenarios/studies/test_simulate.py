import shutil

import pandas as pd
import pytest

from scenarios.studies.simulate import simulate
from simulator.engine.batches import Effort
from simulator.records import auctions
from simulator.records.shipped import SHIPPED
from tests.made_up_matches import AWAY, HOME, SIDES, saved


def sales_of(runs, first_runs, jobs=1, seed=7, **seating):
    kept = []

    def keep(batches):
        kept.extend(batch[batch["run"] <= first_runs] for batch in batches)

    findings = simulate("2025", effort=Effort(runs, seed, jobs), sales=keep, **seating)
    return pd.concat(kept, ignore_index=True), findings


def test_one_seed_gives_the_same_sales_and_forecast_for_any_jobs():
    (sales, one), (shared, three) = (sales_of(1500, 1500, jobs) for jobs in (1, 3))
    pd.testing.assert_frame_equal(sales, shared)
    for name, table in one.tables.items():
        pd.testing.assert_frame_equal(table, three[name], check_exact=True)
    assert not sales_of(20, 20, seed=8)[0].equals(sales[sales["run"] <= 20])


@pytest.mark.parametrize(
    ("runs", "seating"),
    [(20_000, {"field": "proportional"}), (1001, {"field": "mvp", "strategies": ["CSK=optimizer", "MI=market"]})],
)
def test_the_first_twenty_runs_are_the_same_among_thousands(runs, seating):
    few = sales_of(20, 20, **seating)[0]
    assert set(few["run"]) == set(range(1, 21))
    pd.testing.assert_frame_equal(few, sales_of(runs, 20, jobs=2, **seating)[0])


def test_neither_its_results_nor_later_matches_change_a_forecast(warroom, tmp_path, monkeypatch):
    folder = shutil.copytree(SHIPPED / "2019", tmp_path / "mine")
    before = warroom("simulate", folder, "--runs", 30, "--json").json

    # A new home, so that nothing is read from the cache.
    monkeypatch.setenv("WARROOM_HOME", str(tmp_path / "home"))
    lots = pd.read_csv(folder / "lots.csv", dtype=str, keep_default_na=False)
    results = ["status", "team", "price_lakh", "rtm", "sale_order"]
    lots[results] = lots[results].to_numpy()[::-1]
    lots.to_csv(folder / "lots.csv", index=False)
    (folder / "bids.csv").unlink()
    people = dict(zip(SIDES[HOME] + SIDES[AWAY], filter(None, lots["cricsheet_id"]), strict=False))
    for number, day in enumerate(["2018-12-18", "2019-01-05"]):
        match = saved(tmp_path / f"900000{number}.json", day, runs=6, registry={"people": people})
        assert "1 added" in warroom("import", match).out
    shipped = auctions._shipped_results
    monkeypatch.setattr(
        auctions, "_shipped_results", lambda name: shipped(name) if name < "2019" else pytest.fail(name)
    )
    assert warroom("simulate", folder, "--runs", 30, "--json").json == before


def test_the_tables_sum_up_the_sales_file_and_the_log_is_one_of_its_runs(warroom, tmp_path):
    options = ["--runs", 40, "--strategy", "Chennai Super Kings=proportional", "--log", "--log-run", 17]
    tables = warroom("simulate", "2025", *options, "--sales", tmp_path / "sales.csv", "--json").json
    sales = pd.read_csv(tmp_path / "sales.csv")
    assert list(sales) == ["run", "list_no", "name", "team", "price_lakh", "rtm"]
    assert len(tables["players"]) == 577
    for player in tables["players"]:
        his = sales[sales["list_no"] == player["list_no"]]
        assert player["p_sold"] == pytest.approx(len(his) / 40)
        if len(his):
            assert player["price_p50_lakh"] == sorted(his["price_lakh"])[(len(his) - 1) // 2]
            assert player["likely_team"] in his["team"].mode().tolist()
    for team in tables["teams"]:
        assert team["spent_lakh"] == pytest.approx(
            sales["price_lakh"][sales["team"] == team["team"]].sum() / 40, abs=0.5
        )
        assert team["strategy"] == ("proportional" if team["team"] == "CSK" else "market")
    logged = [[row["name"], row["team"], row["price_lakh"]] for row in tables["log"] if row["event"] == "sold"]
    assert logged == sales[sales["run"] == 17][["name", "team", "price_lakh"]].to_numpy().tolist()


def test_the_log_says_why_each_side_came_in_stopped_or_stayed_out(warroom):
    out = warroom("simulate", "2025", "--runs", 1, "--log").out
    lines = [
        line for line in out.splitlines() if line.startswith("  ") and (" stops at " in line or " out" in line[:60])
    ]
    assert len(lines) > 500
    assert all(line.partition(": ")[2] for line in lines)
    for reason in ("its limit is", "its overseas places are full", "has a hole at", "its former player"):
        assert reason in out


def test_a_shortfall_from_the_minimum_spend_is_reported(warroom, tmp_path):
    miser = tmp_path / "miser.py"
    miser.write_text(
        "from strategies.simple import SimpleStrategy\n"
        "class Miser(SimpleStrategy):\n"
        "    def limit(self, seat):\n"
        "        return 0\n"
    )
    command = ["simulate", "2025", "--runs", 5, "--strategy", f"PBKS={miser}"]
    (team,) = (row for row in warroom(*command, "--json").json["teams"] if row["team"] == "PBKS")
    # It is given 16 players at 30 lakh, and so keeps 105.70 of its 110.50 crore, where 30 of 120 may be kept.
    assert (team["players"], team["shortfall_lakh"], team["p_under_min_spend"]) == (18, 7570, 1)
    assert "under the minimum spend: PBKS 100%" in " ".join(warroom(*command).out.split())


@pytest.mark.parametrize(
    ("arguments", "hint"),
    [
        (["simulate", "2052"], "2025"),
        (["simulate", "2025", "--field", "markte"], "market"),
        (["simulate", "2025", "--strategy", "CKS=mvp"], "CSK"),
        (["simulate", "2025", "--strategy", "CSK=mvp:lfit=off"], "lift"),
        (["simulate", "2025", "--strategy", "mvp"], "TEAM=NAME"),
        (["simulate", "2025", "--strategy", "CSK=mvp", "--strategy", "csk=market"], "CSK is given two"),
        (["replay", "2020"], "2021"),
        (["replay", "2025", "--strategy", "CSK=optimiszer"], "optimizer"),
        (["replay", "2025", "--strategy", "CSK=recorded", "--from", "Rishab Pnat"], "Rishabh Pant"),
        (["replay", "2025", "--strategy", "CSK=recorded", "--from", "MS Dhoni"], "not on record as called"),
        (["replay", "2025", "--from", "Rishabh Pant"], "--strategy"),
    ],
)
def test_a_mistake_gets_one_line_with_the_nearest_choice(warroom, arguments, hint):
    outcome = warroom(*arguments)
    assert (outcome.code, outcome.out, len(outcome.err.splitlines())) == (2, "", 1)
    assert hint in outcome.err
