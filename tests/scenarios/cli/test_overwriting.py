"""No command writes over a file that it reads, or one output over another."""

import os
from pathlib import Path
from stat import ST_INO

import pandas as pd
import pytest

from scenarios.api import Effort, Models, UserError, players, simulate
from scenarios.history.journal import Setup, write_setup
from scenarios.reports.files import save_csv
from simulator.records.auctions import open_auction

STRATEGY = """
from pathlib import Path
from strategies.simple import SimpleStrategy

LIMIT = int(Path("limit.csv").read_text())

class Mine(SimpleStrategy):
    def limit(self, *_):
        return LIMIT
"""
FILES = {
    "bids.csv": "Player,Max bid\nCameron Green,12 cr\n",
    "views/players.csv": "Player,Impact\nCameron Green,50\n",
    "brief.toml": 'exclude = ["Cameron Green"]',
    "question.toml": 'auction = "2026"\n[strategy]\nCSK = "bids.csv"\n',
    "mine.py": STRATEGY,
    "limit.csv": "100",
    "matches/1.json": "{}",
    "empty.toml": "",
}


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(text)
    for link, target in {"link.csv": "bids.csv", "code.csv": "mine.py", "brief.html": "brief.toml"}.items():
        Path(link).symlink_to(target)
    Path("question.json").symlink_to("question.toml")
    Path("hard.csv").hardlink_to("bids.csv")
    write_setup(Path("day.json"), Setup(open_auction("2026"), "CSK"))


@pytest.mark.parametrize(
    "command",
    [
        "simulate 2026 --runs 2 --strategy CSK=bids.csv --sales bids.csv",
        "simulate 2026 --runs 2 --strategy CSK=bids.csv --sales views/../bids.csv",
        "simulate 2026 --runs 2 --strategy CSK=bids.csv --sales link.csv",
        "simulate 2026 --runs 2 --strategy CSK=link.csv --sales bids.csv",
        "simulate 2026 --runs 2 --strategy CSK=bids.csv --sales hard.csv",
        "simulate 2026 --runs 2 --strategy CSK=mine.py --sales code.csv",
        "simulate 2026 --runs 2 --strategy CSK=mine.py --sales limit.csv",
        "plan 2026 --team CSK --scouting views/players.csv --sheet views/players.csv",
        "squad 2026 --team CSK --brief brief.toml --out brief.html",
        "whatif question.toml --out question.json",
        "whatif --journal day.json --out day.json",
        "live 2026 --team CSK --journal day.json --out day.json",
        "import matches --out matches/1.json",
    ],
)
def test_an_output_over_an_input_is_refused_before_the_work(warroom, command):
    before, outcome = contents(), warroom(*command.split())
    assert (outcome.code, outcome.out, "this command reads that file" in outcome.err) == (2, "", True)
    assert contents() == before


def test_a_folder_of_tables_does_not_replace_an_input_and_the_answer_is_still_printed(warroom):
    before, outcome = contents(), warroom("players", "2026", "--scouting", "views/players.csv", "--out", "views")
    assert (outcome.code, "Cameron Green" in outcome.out, "reads that file" in outcome.err) == (2, True, True)
    assert contents() == before


def test_outputs_can_sit_beside_inputs_and_replace_earlier_outputs(warroom):
    for _ in range(2):
        assert warroom("players", "2026", "--scouting", "views/players.csv", "--out", ".").code == 0


def test_files_are_told_apart_on_a_drive_that_numbers_them_all_zero(warroom, monkeypatch):
    def stat(path, real=Path.stat, **how):
        return os.stat_result(0 if place == ST_INO else value for place, value in enumerate(real(path, **how)))

    monkeypatch.setattr(Path, "stat", stat)
    command = ["players", "2026", "--scouting", "views/players.csv", "--out"]
    assert [warroom(*command, folder).code for folder in (".", ".", "views")] == [0, 0, 2]


def test_two_options_cannot_name_one_file(warroom):
    outcome = warroom("plan", "2026", "--team", "CSK", "--sheet", "plan.xlsx", "--out", "views/../plan.xlsx")
    assert (outcome.code, outcome.out, "another output" in outcome.err) == (2, "", True)


def test_a_folder_of_tables_does_not_replace_the_sales(warroom):
    outcome = warroom("replay", "2026", "--sales", "all/teams.csv", "--out", "all")
    assert (outcome.code, "another output" in outcome.err) == (2, True)
    assert list(pd.read_csv("all/teams.csv"))[:3] == ["run", "list_no", "name"]


def test_a_link_to_a_table_of_an_auction_that_is_not_being_read_is_refused(warroom):
    Path("views/auction.toml").touch()
    Path("sales.csv").symlink_to("views/lots.csv")
    assert "belongs to a table" in warroom("replay", "2026", "--sales", "sales.csv").err


def test_a_journal_is_not_begun_in_an_empty_brief(warroom):
    command = "live 2026 --team CSK --brief empty.toml --journal empty.toml --port 0 --no-browser"
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("scenarios.live.serving.serve", lambda day, *_: day.close())
        assert "reads that file" in warroom(*command.split()).err
    assert Path("empty.toml").read_bytes() == b""


def test_saving_from_python_does_not_replace_an_input():
    before, findings = contents(), players("2026", models=Models(scouting=Path("views/players.csv")))
    with pytest.raises(UserError, match="has read that file"):
        findings.save("views")
    assert contents() == before


def test_a_script_can_save_again_over_its_own_file_until_someone_edits_it():
    sheet = pd.DataFrame({"name": ["Cameron Green"], "max_bid_lakh": [900]})
    save_csv(sheet, "own.csv")
    simulate("2026", strategies={"CSK": "own.csv"}, effort=Effort(runs=2, jobs=1))
    save_csv(sheet, "own.csv")
    Path("own.csv").write_text(FILES["bids.csv"])
    with pytest.raises(UserError, match="has read that file"):
        save_csv(sheet, "own.csv")
