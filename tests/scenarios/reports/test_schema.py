import shlex

import pandas as pd
import pytest

from scenarios.cli.commands import COMMANDS
from scenarios.cli.output import Output
from scenarios.reports import schema
from scenarios.reports.columns import DisplayColumn, columns_of

FEW = "--runs 4 --jobs 1"
# Between them, these return every table. `live` and `open` show those of the others.
EXAMPLES = {
    "auctions": ["", "2024"],
    "replay": ["2025 --log", f"2024 --strategy CSK=optimizer {FEW}"],
    "simulate": [f"2024 --log {FEW}"],
    "compare": ["Starc Cummins --auction 2024 --team CSK"],
    "players": ["2024 --ground Chepauk", "2024 --rating topsis-batters"],
    "player": ["Starc --auction 2024"],
    "squad": ["2024 --team CSK --alternatives 0"],
    "plan": [f"2024 --team CSK --play 0 --measures {FEW}"],
    "whatif": [f"2024 --purse CSK=+10cr {FEW}", f"bigger-purse {FEW}"],
    "retain": ["2024 --team MI --runs 2 --jobs 1"],
    "trades": [f"2024 --team CSK --deal 'Dube to GT' {FEW}"],
    "rivals": [f"2024 --team CSK {FEW}"],
    "replace": ["Starc --auction 2024"],
    "tournament": [f"2024 --strategy optimizer --team CSK --against market --ablate --copycats 1 {FEW}"],
    "tune": [f"2024 --test 2025 --strategy balanced --team CSK --trials 6 {FEW}"],
    "check-strategy": ["balanced --auction 2024"],
    "new": ["next --from 2024"],
    "results": ["2027 sales.csv"],
    "import": ["{data}/cricsheet/mlc_json.zip --jobs 1"],
    "backtest market": [f"2024 --beside all {FEW}"],
    "backtest ratings": ["2024"],
    "backtest grades": ["2024 --grader last-season"],
}


@pytest.mark.parametrize("command", [command for command in COMMANDS if command not in ("live", "open")])
def test_every_numeric_column_of_a_command_is_declared(command, warroom, monkeypatch, tmp_path, request):
    results, data = [], ""
    monkeypatch.chdir(tmp_path)
    for method in ("emit", "show"):
        monkeypatch.setattr(Output, method, lambda _, findings: results.append(findings))
    (tmp_path / "sales.csv").write_text("Player,Team,Price\nAvesh Khan,MI,2 cr\n")
    if command == "import":
        data = shlex.quote(str(request.getfixturevalue("shared_data")))
        monkeypatch.setenv("WARROOM_HOME", str(tmp_path))
    for arguments in EXAMPLES[command]:
        outcome = warroom(*shlex.split(f"{command} {arguments.format(data=data)}"))
        assert outcome.code == 0, outcome.err
    numeric = {
        column
        for findings in results
        for table in findings.tables.values()
        for column in table
        if DisplayColumn.of(table, column).numeric
    }
    if command == "tune":  # a strategy names its own settings
        numeric -= set(results[0]["settings"]["setting"])
    assert len(results) == len(EXAMPLES[command])
    assert numeric - set(schema.COLUMNS) == set()


def test_no_column_is_declared_twice():
    assert sum(map(len, schema.BY_STUDY.values())) == len(schema.COLUMNS)


def test_a_unit_comes_from_the_declaration_and_not_from_the_name():
    table = pd.DataFrame({"p_win": [0.25], "p_value": [0.25], "wins_gain": [2], "weight_gain": [2]})
    shown = [(column.heading, *column.cells()) for column in columns_of(table, list(table))]
    assert shown == [("Win chance", "25%"), ("P value", "0.250"), ("Wins gain", "+2"), ("Weight gain", "2")]


def test_the_forecast_price_has_one_heading_and_a_simulated_median_another():
    names = ("price_p50_lakh", "forecast_p50_lakh", "expected_lakh", "expected_price_lakh")
    assert {DisplayColumn.of(pd.DataFrame({name: [200]}), name).heading for name in names} == {"Forecast (cr)"}
    simulated = pd.DataFrame({"expected_lakh": [200], "price_p50_lakh": [220]})
    assert [column.heading for column in columns_of(simulated, list(simulated))] == [
        "Forecast (cr)",
        "Median price (cr)",
    ]
