"""The solver on other people's machines, and beside other code that uses it."""

import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor

import pulp
import pytest

from scenarios.studies.opening import open_board
from simulator.squad import milp
from simulator.squad.constraints import Situation
from simulator.squad.market import asking_prices
from simulator.squad.optimiser import best_squad
from simulator.squad.strength import SideStrength


@pytest.fixture(scope="module")
def solve():
    board = open_board("2026")
    strength, prices = SideStrength.of(board), asking_prices(board.auction, board.prices)
    return lambda team: best_squad(strength, Situation.on_the_eve(board.auction, team, prices))


def test_a_solve_needs_no_program_and_no_plain_temp_path(solve, tmp_path, monkeypatch):
    usual = solve("MI")
    (spaced := tmp_path / "First Last").mkdir()
    for name in ("TMPDIR", "TMP", "TEMP"):
        monkeypatch.setenv(name, str(spaced))
    monkeypatch.setattr(tempfile, "tempdir", str(spaced))
    monkeypatch.delattr(subprocess, "Popen")
    assert solve("MI") == usual


def test_threads_solving_at_once_get_the_answers_of_one(solve):
    teams = ["MI", "GT", "PBKS"]
    with ThreadPoolExecutor(3) as threads:
        assert list(threads.map(solve, teams * 2)) == [solve(team) for team in teams] * 2


def test_a_program_can_use_highs_with_another_thread_count_before_and_after(solve):
    def own():
        problem = pulp.LpProblem("own", pulp.LpMaximize)
        problem += (whole := problem.add_variable("whole", 0, 3.5, pulp.LpInteger))
        problem.solve(pulp.HiGHS(msg=False, threads=2))
        return whole.varValue

    usual = solve("MI")
    assert (own(), solve("MI"), own()) == (3, usual, 3)


@pytest.mark.parametrize("first_margin", [0, 5])
def test_fixing_by_reduced_cost_finds_as_strong_a_squad_as_the_whole_search(solve, monkeypatch, first_margin):
    teams = ["CSK", "KKR", "SRH", "LSG"]
    monkeypatch.setattr(milp, "_FIRST_MARGIN_GAPS", first_margin)
    fixed = [solve(team).runs for team in teams]
    monkeypatch.setattr(milp, "_ReducedCostHiGHS", pulp.HiGHS)
    assert fixed == pytest.approx([solve(team).runs for team in teams], abs=milp.RUNS_GAP)
