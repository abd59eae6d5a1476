import csv
import json
from dataclasses import replace
from datetime import datetime

import openpyxl
import pandas as pd
import pytest

from scenarios.reports.files import check_destination, save, save_csv
from simulator.league.errors import UserError


def rows_of(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def test_json_holds_whole_lakh_and_null_for_what_is_missing(findings, tmp_path):
    save(findings, tmp_path / "out.json")
    tables = json.loads((tmp_path / "out.json").read_text(encoding="utf-8"), parse_float=str)
    assert list(tables) == ["players", "teams"]
    assert [row["price_p50_lakh"] for row in tables["players"]] == [1575, 30, None]
    assert [row["list_no"] for row in tables["players"]] == [1, 2, None]
    assert [row["fallbacks"] for row in tables["players"]] == [["A", "B"], [], None]
    assert tables["players"][0]["name"] == "=1+1"
    assert [(row["wins_change_high"], row["day"]) for row in tables["teams"]] == [("1.0", "2024-11-24"), (None, None)]


def test_a_folder_gets_a_csv_a_table_in_which_formulas_stay_text(findings, tmp_path):
    save(findings, tmp_path / "new" / "tables")
    players, teams = (rows_of(tmp_path / "new" / "tables" / f"{name}.csv") for name in ("players", "teams"))
    assert players[0]["name"] == "'=1+1"
    assert [row["price_p50_lakh"] for row in players] == ["1575", "30", ""]
    assert teams[1]["wins_change"] == "-0.25"


def test_a_table_in_parts_has_one_header(tmp_path):
    parts = (pd.DataFrame({"run": [run], "name": pd.Categorical(['@Rahul, "KL"'])}) for run in range(3))
    save_csv(parts, tmp_path / "sales.csv")
    assert rows_of(tmp_path / "sales.csv") == [{"run": str(run), "name": '\'@Rahul, "KL"'} for run in range(3)]


def test_a_workbook_has_numbers_in_crore_and_text_as_text(findings, tmp_path):
    findings["teams"]["team"] = ["<r>CSK & co</r>", "{=1+1}"]
    save(replace(findings, answer=["=2+2"]), tmp_path / "out.XLSX")
    book = openpyxl.load_workbook(tmp_path / "out.XLSX")
    assert book.sheetnames == ["Answer", "Players", "Teams"]
    assert [cell.value for cell in book["Players"][1][:3]] == ["Name", "Sold", "Forecast (cr)"]
    assert [cell.value for cell in book["Players"][2][:3]] == ["=1+1", 0.999, 15.75]
    assert book["Players"]["B2"].number_format.endswith("%")
    assert [cell.value for cell in book["Teams"]["A"][1:]] == ["<r>CSK & co</r>", "{=1+1}"]
    assert book["Teams"]["E2"].value == datetime(2024, 11, 24)
    assert not [cell for sheet in book for row in sheet for cell in row if cell.data_type == "f"]


def test_a_failure_part_way_leaves_the_old_file_and_no_litter(tmp_path):
    def parts():
        yield pd.DataFrame({"run": [0]})
        raise OSError(28, "No space left on device")

    (tmp_path / "sales.csv").write_text("old")
    with pytest.raises(UserError, match=r"sales\.csv: No space left"):
        save_csv(parts(), tmp_path / "sales.csv")
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("sales.csv", "old")]


def test_a_folder_changes_whole_or_not_at_all(findings, tmp_path):
    (tmp_path / "players.csv").write_text("old")
    (tmp_path / "teams.csv").mkdir()
    with pytest.raises(UserError, match="it is a folder"):
        save(findings, tmp_path)
    assert (tmp_path / "players.csv").read_text() == "old"


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("report.pdf", "ending in .html"),
        ("mine", "holds an auction"),
        ("mine/teams.xlsx", "belongs to a table of the auction"),
        ("mine/auction.toml/report.html", "is a file, not a folder"),
        ("x" * 300 + ".html", "too long"),
    ],
)
def test_a_bad_destination_is_refused_with_its_cause(tmp_path, name, cause):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine" / "auction.toml").touch()
    with pytest.raises(UserError, match=cause):
        check_destination(tmp_path / name)
