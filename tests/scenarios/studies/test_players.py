import subprocess
import sys

import pytest

from scenarios.studies.opening import Models
from scenarios.studies.players import players


def test_the_board_has_everyone_by_impact_and_held_players_have_no_number(warroom):
    rows = warroom("players", "2025", "--json").json["players"]
    columns = {"list_no", "name", "cricsheet_id", "pbt", "pbw", "pex", "mvp", "grade", "quality", "expected_runs"}
    assert columns <= rows[0].keys()
    assert [row["impact"] for row in rows] == sorted((row["impact"] for row in rows), reverse=True)
    assert sorted(row["list_no"] is None for row in rows) == [False] * 577 + [True] * 46
    assert next(row for row in rows if row["name"] == "Virat Kohli")["held_by"] == "RCB"


def test_mvp_follows_the_needs_given_by_hand():
    buttler = players("2025", needs="5,3,2")["players"].set_index("name").loc["Jos Buttler"]
    assert buttler["mvp"] == pytest.approx((8 * buttler["pbt"] * 5 + buttler["pex"] * 2) / 100)


def test_a_team_that_kept_only_batters_values_a_bowler_more():
    # Rajasthan kept five batters and a bowler; Lucknow two batters and three bowlers.
    rr, lsg = (players("2025", team=team)["players"].set_index("name")["mvp"] for team in ("RR", "Lucknow"))
    assert rr["Yuzvendra Chahal"] > lsg["Yuzvendra Chahal"]
    assert rr["Jos Buttler"] < lsg["Jos Buttler"]


def test_filters_combine_and_any_column_sorts():
    table = players("2025", role="All-rounders", position="spin", overseas=False, listed_only=True, sort="price")[
        "players"
    ]
    assert "Harpreet Brar" in set(table["name"])
    assert table[["role", "position", "overseas"]].drop_duplicates().values.tolist() == [
        ["allrounder", "spinner", False]
    ]
    assert table["price_p50_lakh"].is_monotonic_decreasing


def test_scouting_overrides_the_board(tmp_path):
    (tmp_path / "notes.csv").write_text("name,grade\nPriyansh Arya,A\n")
    table = players("2025", models=Models(scouting=tmp_path / "notes.csv"))["players"]
    assert table.loc[table["scouted"], ["name", "grade"]].values.tolist() == [["Priyansh Arya", "A"]]


@pytest.mark.parametrize(
    ("option", "given", "hint"),
    [
        ("--role", "bolwer", "bowler"),
        ("--sort", "impct", "impact"),
        ("--team", "CKS", "CSK"),
        ("--needs", "1", "5,3,1"),
    ],
)
def test_a_mistake_gets_a_hint(warroom, option, given, hint):
    outcome = warroom("players", "2025", option, given)
    assert (outcome.code, outcome.out) == (2, "")
    assert hint in outcome.err


def test_a_cached_board_loads_no_heavy_library():
    players("2025")
    code = "from scenarios.studies.players import players; import sys; players('2025'); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"sklearn", "numba", "scipy"} & set(loaded)


@pytest.mark.parametrize("asked", [{}, {"sort": "price", "country": "england"}, {"sort": "p_a"}, {"position": "pace"}])
def test_leaving_out_the_costly_columns_changes_nothing_that_a_terminal_shows(asked):
    whole, lean = (players("2026", all_columns=wanted, **asked) for wanted in (True, False))
    assert lean.answer == whole.answer
    assert lean["for_sale"].equals(whole["for_sale"])
    assert lean["held"].equals(whole["held"])
