from dataclasses import replace

import pandas as pd
import pytest
from rich.cells import cell_len

from scenarios.reports.findings import Findings, TableView
from scenarios.reports.terminal import show


@pytest.fixture
def printed(capsys, monkeypatch):
    def run(findings, width=80):
        monkeypatch.setenv("COLUMNS", str(width))
        show(findings)
        return capsys.readouterr().out

    return run


def test_the_answer_comes_first_and_tables_read_in_crore_and_percent(printed, findings):
    lines = [" ".join(line.split()) for line in printed(findings).splitlines()]
    assert lines[:2] == ["A <i>made-up</i> auction", "CSK gain half a win."]
    assert "Name Sold Forecast (cr)" in lines
    assert "=1+1 >99% 15.75" in lines
    assert "CSK +0.50 +0.25 to +1.00 2024-11-24" in lines


def test_names_are_neither_markup_nor_control_codes(printed, findings):
    out = printed(findings)
    assert "<b>Bold</b> [red]Singh" in out
    assert "\x1b" not in out


@pytest.mark.parametrize("width", [40, 60, 80, 120])
def test_a_wide_table_loses_columns_from_the_right_and_says_so(printed, width):
    table = pd.DataFrame({"name": ["山田 太郎", "A long sentence " * 5]} | {f"score_{n}": [n, 1e4] for n in range(30)})
    out = printed(Findings("Wide", [], {"t": table}, {"t": TableView("Table")}), width)
    assert max(map(cell_len, out.splitlines())) <= width
    dropped = " ".join(out.split()).partition("Widen the window for")[2]
    assert "Score 29" in dropped
    assert "Score 0" not in dropped
    assert "--json" in out


def test_a_long_table_says_how_much_is_left_out(printed, findings):
    out = printed(replace(findings, views={"players": TableView("Dearest", ("name",), rows=1)}))
    assert "First 1 of 3 rows." in out
    assert "Singh" not in out
    assert out.endswith("Seed 7. For the rest, add --out NAME.html, --out NAME.xlsx or --json.\n")


def test_in_python_findings_read_as_in_a_terminal_and_name_their_tables(printed, findings):
    *shown, _ = printed(findings).splitlines()
    assert repr(findings).splitlines() == [*shown, "Seed 7. Tables: players, teams."]
    with pytest.raises(KeyError, match="There are: players, teams"):
        findings["team"]


def test_an_empty_table_says_so(printed):
    assert "None." in printed(Findings("Empty", [], {"t": pd.DataFrame({"name": []})}, {"t": TableView("Table")}))


def test_a_table_for_the_page_alone_is_only_named(printed, findings):
    out = printed(replace(findings, views={"players": TableView("Dearest: all of them", page_only=True)}))
    assert "Also on the page: Dearest." in out
    assert "Singh" not in out


def test_numbers_to_be_typed_again_are_not_rounded(printed):
    table = pd.DataFrame({"setting": ["lean", "rate"], "tuned": [0.36, 23.5]})
    out = printed(Findings("Tuned", [], {"t": table}, {"t": TableView("Settings", exact=True)}))
    assert out.split()[-4:] == ["lean", "0.36", "rate", "23.50"]


def test_impact_is_not_left_to_pass_for_runs_scored(printed):
    out = printed(Findings("Board", [], {"t": pd.DataFrame({"impact": [58.9]})}, {"t": TableView("Players")}))
    assert "Impact: runs made or saved in a season, over a replacement." in out


def test_a_command_to_paste_is_not_broken(printed):
    command = "  warroom whatif 2025" + ' --release "Ravindra Jadeja"' * 4
    assert command in printed(Findings("Keep", [command], {}), 40).splitlines()
