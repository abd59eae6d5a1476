import io
import subprocess
import sys

import pandas as pd
import pytest

from scenarios.cli import options
from scenarios.cli.app import main
from scenarios.cli.commands import COMMANDS
from scenarios.cli.output import Output, progress
from scenarios.reports.findings import Findings
from simulator.league.errors import UserError
from simulator.records.files.problems import warn


def toy_command(auction: options.Auction, model_options: options.ModelOptions, output: Output) -> None:
    """A toy."""
    if auction == "wrong":
        raise UserError("No such [auction].")
    if auction == "odd":
        warn("The column Notes was not read.")
        warn("The column Notes was not read.")
    if auction == "interrupted":
        raise KeyboardInterrupt
    with progress("Working") as advance:
        advance(1, 2)
    output.emit(Findings("Toy", ["The answer.", f"Auction {auction}."], {"teams": pd.DataFrame({"spent_lakh": [5.0]})}))


@pytest.fixture
def toy(monkeypatch):
    for words in ("toy", "backtest toy"):
        monkeypatch.setitem(COMMANDS, words, toy_command)


@pytest.mark.usefixtures("toy")
class TestWithAToyCommand:
    def test_a_function_becomes_a_command_or_joins_the_backtests(self, warroom):
        assert warroom("toy", "2025").out.startswith("Toy\nThe answer.")
        assert warroom("backtest", "toy", "2025").code == 0

    def test_json_is_alone_on_standard_output(self, warroom, tmp_path):
        outcome = warroom("toy", "2025", "--json", "--out", tmp_path / "page.html")
        assert outcome.json == {"teams": [{"spent_lakh": 5}]}
        assert outcome.err == f"Wrote {tmp_path / 'page.html'}\n"

    def test_a_mistake_is_a_message_and_status_2(self, warroom):
        outcome = warroom("toy", "wrong")
        assert (outcome.code, outcome.out, outcome.err) == (2, "", "No such [auction].\n")

    def test_a_bad_destination_is_refused_before_the_work(self, warroom):
        outcome = warroom("toy", "interrupted", "--out", "report.pdf")
        assert outcome.code == 2
        assert "report.pdf" in outcome.err

    def test_the_answer_survives_a_file_that_cannot_be_written(self, warroom, tmp_path):
        (tmp_path / "teams.csv").mkdir()
        outcome = warroom("toy", "2025", "--out", tmp_path)
        assert outcome.code == 2
        assert "The answer." in outcome.out

    def test_a_warning_is_one_plain_line(self, warroom):
        outcome = warroom("toy", "odd")
        assert (outcome.code, outcome.err) == (0, "Note: The column Notes was not read.\n")

    def test_a_letter_that_the_terminal_lacks_is_replaced(self, monkeypatch):
        monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), "ascii"))
        with pytest.raises(SystemExit, match="0"):
            main(["toy", "Zoë"])
        assert b"Auction Zo?." in sys.stdout.buffer.getvalue()

    def test_ctrl_c_is_quiet(self, warroom):
        outcome = warroom("toy", "interrupted")
        assert (outcome.code, outcome.err) == (130, "")

    def test_the_published_methods_do_not_lengthen_help(self, warroom):
        assert "--grader" not in warroom("toy", "--help").out
        assert warroom("toy", "2025", "--grader", "id3").code == 0


def test_help_lists_every_command_under_its_time_of_year(warroom):
    sections = [section.splitlines() for section in warroom("--help").out.split("\n\n")]
    listed = {title: [line.split()[0] for line in lines if line[2] != " "] for title, *lines in sections[4:]}
    commands = sorted({words.split()[0] for words in COMMANDS})
    assert sorted(name for names in listed.values() for name in names) == commands
    assert listed["On auction day:"] == ["live"]
    assert "Other commands:" not in listed


@pytest.mark.parametrize(
    "command", ["simulate", "replay", "whatif", "retain", "plan", "tournament", "tune", "backtest market"]
)
def test_a_command_that_simulates_has_all_the_shared_options(warroom, command):
    words = warroom(*command.split(), "--help").out.split()
    assert {"--runs", "--seed", "--jobs", "--cluster", "--scouting", "--json", "--out"} <= set(words)


def test_help_loads_no_heavy_library():
    code = "import sys; from scenarios.cli.app import build; build(); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert {"numpy", "pandas", "numba", "sklearn", "scipy"}.isdisjoint(loaded)
