import re
import socket

import pytest

from scenarios.history.journal import read_journal
from scenarios.live.opening import open_day
from scenarios.live.panels import panels
from simulator.records.files.problems import InputWarning

pytestmark = pytest.mark.usefixtures("quick_only")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["2025", "--team", "MI"], "journal of CSK at 2025"),
        (["2024", "--team", "CSK"], "journal of CSK at 2025"),
        (["2025", "--team", "CSK", "--practice", "market"], "a real day"),
        (["2025", "--team", "CSK", "--horizon", "9"], "from 1 to 3"),
    ],
)
def test_a_journal_is_not_taken_for_another_day(day, warroom, arguments, cause):
    before = day.path.read_bytes()
    result = warroom("live", *arguments, "--journal", day.path, "--port", 0, "--no-browser")
    assert (result.code, cause in result.err) == (2, True)
    assert day.path.read_bytes() == before


def test_a_port_in_use_is_said_before_a_journal_is_made(warroom, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = warroom("live", "2025", "--team", "CSK", "--journal", tmp_path / "a.db", "--port", port)
    assert (result.code, "another --port" in result.err) == (2, True)
    assert not list(tmp_path.iterdir())


def test_an_edited_sheet_is_kept_in_the_journal_and_shown_on_its_players(day, tmp_path):
    (sheet := tmp_path / "bids.csv").write_text("Player,Max bid\nButtler,12.5 cr\n")
    open_day("2025", "CSK", day.path, sheet=sheet).close()
    resumed, shown = open_day("2025", "CSK", day.path), []
    for name in ("Jos Buttler", "KL Rahul"):
        resumed.call(name)
        shown.append(panels(resumed)["lot"]["sheet_lakh"])
    resumed.close()
    assert shown == [1250, None]


def test_the_plan_from_a_journal_takes_the_runs_asked_for(day, warroom, tmp_path):
    warroom("live", "2025", "--team", "CSK", "--journal", day.path, "--runs", 7, "--out", tmp_path / "plan.html")
    assert re.search(r"Runs\D{1,20}7\b", (tmp_path / "plan.html").read_text())


def test_the_day_resumes_without_its_folder_and_takes_a_new_brief(day, tmp_path):
    day.call("Jos Buttler")
    day.sell("GT", 1575)
    (brief := tmp_path / "brief.toml").write_text('exclude = ["Rishabh Pant"]')
    with pytest.warns(InputWarning, match="goes on with the copy"):
        resumed = open_day(tmp_path / "gone", "Chennai", day.path, brief=brief)
    resumed.close()
    assert resumed.now.journal.progress == day.now.journal.progress
    assert read_journal(day.path).brief.exclude == (2,)


@pytest.mark.parametrize("asked", [["--json"], ["--out", "plan.html"], ["--json", "--sheet", "bids.csv"]])
def test_a_plan_from_a_mistyped_journal_is_refused_and_nothing_is_made(warroom, tmp_path, monkeypatch, asked):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "csk.db").touch()
    (tmp_path / "bids.csv").write_text("Player,Max bid\nButtler,12.5 cr\n")
    for name, cause in {"cks.db": "no such journal. Did you mean csk.db?", "csk.db": "is empty"}.items():
        result = warroom("live", "2025", "--team", "CSK", "--journal", name, *asked)
        assert (result.code, result.out, cause in result.err) == (2, "", True)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["bids.csv", "csk.db"]
    assert (tmp_path / "csk.db").read_bytes() == b""
