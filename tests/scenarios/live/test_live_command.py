import socket

import pytest

from scenarios.history.journal import read_journal
from scenarios.live.opening import open_day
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


def test_the_day_resumes_without_its_folder_and_takes_a_new_brief(day, tmp_path):
    day.call("Jos Buttler")
    day.sell("GT", 1575)
    (brief := tmp_path / "brief.toml").write_text('exclude = ["Rishabh Pant"]')
    with pytest.warns(InputWarning, match="goes on with the copy"):
        resumed = open_day(tmp_path / "gone", "Chennai", day.path, brief=brief)
    resumed.close()
    assert resumed.now.journal.progress == day.now.journal.progress
    assert read_journal(day.path).brief.exclude == (2,)
