from pathlib import Path

import pandas as pd
import pytest

from scenarios.history.entries import EffectiveEntries, Passed, Sold
from scenarios.history.journal import Setup, append, write_setup
from scenarios.studies.simulate import simulate
from scenarios.studies.whatif import whatif
from scenarios.studies.whatifs.examples import examples
from simulator.engine.batches import Effort
from simulator.records.auctions import open_auction
from simulator.records.files.problems import ReadingNote

KEEPERS = ["Rishabh Pant", "Jos Buttler", "KL Rahul", "Ishan Kishan"]


def run(runs=200, auction="2025", **keys):
    return whatif({"auction": auction, "runs": runs, **keys})


def test_an_empty_what_if_shows_exactly_no_change(warroom, tmp_path):
    (tmp_path / "empty.toml").write_text('auction = "2025"')
    tables = warroom("whatif", tmp_path / "empty.toml", "--runs", 50, "--json").json
    assert (len(tables["teams"]), len(tables["players"]), tables["buyers"]) == (10, 577, [])
    rows = tables["teams"] + tables["players"]
    assert {value for row in rows for name, value in row.items() if "change" in name} == {0}


def test_ten_crore_more_raises_csks_wins_from_the_plain_forecast(warroom):
    teams = pd.DataFrame(warroom("whatif", "2025", "--purse", "CSK=+10cr", "--runs", 200, "--json").json["teams"])
    csk = teams.set_index("team").loc["CSK"]
    assert 0 < csk["wins_change_low"] < csk["wins_change"] < csk["wins_change_high"]
    assert teams["wins_change"].sum() == pytest.approx(0, abs=1e-3)
    forecast = simulate("2025", effort=Effort(200))["teams"].set_index("team")
    assert csk["wins_before"] == pytest.approx(forecast.loc["CSK", "wins"], abs=1e-3)


def test_a_withdrawn_player_leaves_his_teams_lineup():
    findings = run(20, team="MI", withdraw=["Jasprit Bumrah"])
    before, after = (findings[name].set_index("name") for name in ("lineup_before", "lineup"))
    assert "Jasprit Bumrah" in set(before.index) - set(after.index)
    assert after.filter(like="overs_").sum().tolist() == [6, 10, 4]


def test_withdrawing_the_best_wicketkeepers_raises_the_price_of_the_rest():
    findings = run(400, withdraw=KEEPERS)
    players = findings["players"]
    keepers = players[(players["role"] == "keeper") & (players["price_before_lakh"] > 300)]
    assert len(keepers) >= 3
    assert (keepers["price_change_low_lakh"] > 0).all()
    assert findings["roles"].set_index("role").loc["keeper", "spent_change_low_lakh"] > 0
    assert set(findings["moved"]["name"]) == set(KEEPERS)


def test_a_forced_sale_and_a_fixation_decide_who_gets_whom():
    findings = run(
        sale={"player": "KL Rahul", "team": "CSK", "price": "18 cr"},
        fixation={"player": "Trent Boult", "team": "MI", "up_to": "15 cr"},
    )
    buys = findings["buyers"].set_index(["name", "team"])["p_buys_after"]
    assert buys["KL Rahul", "CSK"] == 1
    assert buys["Trent Boult", "MI"] > 0.8
    assert findings["players"].set_index("name").loc["KL Rahul", "price_after_lakh"] == 1800


def test_an_injury_costs_his_side_wins_that_bidding_does_not_explain():
    mi = run(rating={"player": "Bumrah", "matches_missed": 14})["teams"].set_index("team").loc["MI"]
    assert mi["wins_change_high"] < -0.2
    assert abs(mi["bidding_change"]) < 0.3 * abs(mi["wins_change"])


def test_a_baseline_strategy_is_shared_and_a_top_level_one_is_the_change():
    shared = run(30, "2026", baseline={"strategy": {"KKR": "optimizer"}})["teams"].set_index("team")
    change = run(30, "2026", strategy={"KKR": "optimizer"})["teams"].set_index("team")
    assert not shared["wins_change"].any()
    assert shared.loc["KKR", "wins_before"] == change.loc["KKR", "wins_after"] > change.loc["KKR", "wins_before"]


def test_the_result_does_not_depend_on_the_workers():
    keys = {"auction": "2026", "purse": {"CSK": "+5 cr"}}
    one, three = (whatif(keys, effort=Effort(1500, jobs=jobs)) for jobs in (1, 3))
    for name, table in one.tables.items():
        pd.testing.assert_frame_equal(table, three[name], check_exact=True)


def test_a_sweep_of_a_price_falls_and_is_plotted():
    sale = {"player": "KL Rahul", "team": "CSK", "price": "?"}
    findings = run(100, start_at="KL Rahul", sale=sale, sweep={"values": ["2 cr", "20 cr", "40 cr"]})
    curve = findings["variants"]
    assert curve["value_lakh"].tolist() == [200, 2000, 4000]
    assert curve["wins_change"].is_monotonic_decreasing
    assert curve["behind_best"].tolist() == [False, True, True]
    assert "break-even" in findings.answer[-1]
    assert (findings.charts[0].kind, findings.charts[0].label) == ("lines", "value_lakh")
    assert "Rishabh Pant" not in set(findings["players"]["name"])


def test_a_journal_starts_a_what_if(warroom, tmp_path):
    write_setup(tmp_path / "csk.db", Setup(open_auction("2025"), "CSK"))
    append(
        tmp_path / "csk.db", EffectiveEntries().after([Sold("rishabh-pant", "CSK", 4000), Passed("jos-buttler")]).rows
    )
    (tmp_path / "now.toml").write_text('journal = "csk.db"\n[purse]\nMI = "+5 cr"')
    assert warroom("whatif", tmp_path / "now.toml", "--runs", 20).out.splitlines()[1].startswith("CSK")
    refused = warroom("whatif", "--journal", tmp_path / "csk.db", "--sale", "CSK=KL Rahul@18cr")
    assert (refused.code, "has only 15.00 cr left" in refused.err) == (2, True)


def test_the_stored_sample_of_format_1_is_read():
    findings = whatif(Path(__file__).with_name("whatifs") / "whatif-format-1.toml")
    changes = findings["changes"].groupby("variant")["change"].agg(" ".join)
    assert changes["baseline"] == "SRH have 2.00 cr less to spend."
    assert "Tilak Varma is released by MI: set BA1, base price 1.50 cr" in changes["Plain, 18.00 cr"]
    assert "CSK buy KL Rahul for 18.00 cr" in changes["Plain, 18.00 cr"]
    assert "A Newcomer is worth 80 runs" in changes["Scouted, 18.00 cr"]
    assert (findings.provenance["runs"], findings.provenance["seed"]) == (20, 3)


@pytest.mark.parametrize("name", examples())
def test_an_example_runs_from_a_copy_and_moves_something(warroom, tmp_path, name):
    assert warroom("whatif", "--examples", tmp_path / "mine").code == 0
    done = warroom("whatif", tmp_path / "mine" / f"{name}.toml", "--runs", 20, "--json", "--out", tmp_path / "x.html")
    assert any(team["wins_change"] for team in done.json["teams"])
    assert "<svg" in (tmp_path / "x.html").read_text(encoding="utf-8")


def test_six_examples_are_listed_and_an_edited_copy_is_never_replaced(warroom, tmp_path):
    listed = warroom("whatif")
    assert (len(examples()), all(name in listed.err for name in examples())) == (6, True)
    assert "Nearest: boult" in warroom("whatif", "bolt").err
    (tmp_path / "boult.toml").write_text("mine")
    assert warroom("whatif", "--examples", tmp_path).code == 2
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("boult.toml", "mine")]


def test_an_open_auction_serves_as_its_name_does():
    change, effort = {"purse": {"CSK": "+5 cr"}}, Effort(runs=10)
    named = whatif("2024", change, effort=effort)["teams"]
    assert whatif({"auction": open_auction("2024"), **change}, effort=effort)["teams"].equals(named)
    assert whatif(open_auction("2024"), change, effort=effort)["teams"].equals(named)


def test_the_users_team_comes_first_with_whom_it_gains():
    findings = run(100, team="RR", fixation=[{"team": "RR", "player": "Trent Boult", "up_to": "30 cr"}])
    assert findings["teams"]["team"][0] == "RR"
    assert findings.answer[1].startswith("RR buy more often: Trent Boult (")


@pytest.mark.parametrize(
    "stored",
    ["optimizer:caution=0,boldness=1.1", {"name": "optimizer", "curse": 0, "boldness": 1.1}],
)
def test_a_what_if_that_names_a_removed_setting_opens_without_it(stored):
    with pytest.warns(ReadingNote, match="no longer takes"):
        old = run(10, "2026", strategy={"KKR": stored})
    new = run(10, "2026", strategy={"KKR": "optimizer:boldness=1.1"})
    pd.testing.assert_frame_equal(old["teams"], new["teams"])
