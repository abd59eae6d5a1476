import os
import signal
import socket
import subprocess
import sys
import time
from functools import partial

import pandas as pd
import psutil
import pytest

from scenarios.studies.plan import plan
from scenarios.studies.tournaments.tournament import tournament
from simulator.engine import workers
from simulator.engine.batches import Effort, run_tasks
from simulator.league.errors import UserError
from strategies.catalogue import strategy_from

MINE = """import numpy as np
from strategies.simple import SimpleStrategy
def worth(impact): return np.maximum(impact, 0) * 8
class Mine(SimpleStrategy):
    def limit(self, seat): return worth(seat["impact"]) * {}
"""
BUSY = """import os, sys, time
from pathlib import Path
from simulator.engine.batches import Effort, run_tasks
def task():
    (Path(sys.argv[1]) / f"{os.getpid()}-{time.time_ns()}").touch()
    time.sleep(600)
try:
    list(run_tasks([(task, 1)] * 50, Effort(jobs=2), sys.argv[2] == "processes"))
except KeyboardInterrupt:
    sys.exit(130)
"""


def mine(tmp_path, factor="1"):
    """The file is gone once read, as it is for a worker on another machine."""
    (path := tmp_path / "mine.py").write_text(MINE.format(factor))
    strategy = strategy_from(str(path))
    path.unlink()
    return strategy


def play(strategy, **effort):
    return tournament("2024", [strategy, "optimizer"], teams=["CSK", "DC", "GT", "MI"], effort=Effort(4, **effort))


def until(condition):
    deadline = time.monotonic() + 90
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@pytest.fixture(scope="module")
def cluster():
    distributed = pytest.importorskip("distributed")
    quiet = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None, scheduler_kwargs=quiet
    ) as started:
        yield started


def test_a_cluster_that_loses_a_worker_gives_the_same_results(cluster, tmp_path):
    killed = []

    def kill_a_busy_worker(done, total):
        busy = [name for name, state in cluster.scheduler.workers.items() if state.processing]
        if busy and not killed and done >= total / 4:
            killed.append(next(nanny.pid for nanny in cluster.workers.values() if nanny.worker_address == busy[0]))
            psutil.Process(killed[0]).kill()

    strategy = mine(tmp_path)
    there, here = play(strategy, cluster=cluster.scheduler_address, report=kill_a_busy_worker), play(strategy, jobs=1)
    assert killed
    for name, table in here.tables.items():
        pd.testing.assert_frame_equal(there[name], table, check_exact=True)


def test_a_plan_is_the_same_on_a_cluster(cluster):
    before, ask = cluster.scheduler.n_tasks, partial(plan, "2024", team="CSK", play=3)
    there = ask(effort=Effort(4, cluster=cluster.scheduler_address))
    assert cluster.scheduler.n_tasks > before + 3
    pd.testing.assert_frame_equal(there["targets"], ask(effort=Effort(4, jobs=1))["targets"], check_exact=True)


def test_an_error_on_a_cluster_keeps_its_lot_and_line(cluster, tmp_path):
    with pytest.raises(UserError, match=r"on lot \d+ .* line 5\.\nZeroDivisionError"):
        play(mine(tmp_path, "(1 / 0)"), cluster=cluster.scheduler_address)


def test_workers_with_other_code_are_refused(cluster, monkeypatch):
    monkeypatch.setattr(workers, "code_version", lambda folders: "another")
    with pytest.raises(UserError, match="same version of Warroom"):
        list(run_tasks([(int, 1)], Effort(cluster=cluster.scheduler_address), False))


def test_an_address_with_no_scheduler_is_a_plain_error(monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr(workers, "_CONNECT_SECONDS", 0.3)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(UserError, match="No Dask scheduler answers"):
            list(run_tasks([(int, 1)], Effort(cluster=f"tcp://127.0.0.1:{deaf.getsockname()[1]}"), False))


def test_processes_give_the_same_results(tmp_path, monkeypatch):
    monkeypatch.setattr("simulator.engine.batches._WORTH_PROCESSES", 0)
    strategy = mine(tmp_path)
    pd.testing.assert_frame_equal(play(strategy, jobs=2)["seats"], play(strategy, jobs=1)["seats"], check_exact=True)


def test_results_keep_their_order_when_later_tasks_finish_first():
    tasks = [(partial(lambda place: time.sleep(0.05 * (3 - place)) or place, place), 10) for place in range(4)]
    told = []
    assert list(run_tasks(tasks, Effort(jobs=4, report=lambda *news: told.append(news)), False)) == [0, 1, 2, 3]
    assert told == [(10, 40), (20, 40), (30, 40), (40, 40)]


@pytest.mark.skipif(os.name != "posix", reason="sends signals to a process group")
@pytest.mark.parametrize(("kind", "how"), [("threads", "Ctrl-C"), ("processes", "Ctrl-C"), ("processes", "kill")])
def test_stopping_does_not_wait_for_tasks_and_leaves_no_workers(tmp_path, kind, how):
    # A shell starts background jobs with Ctrl-C ignored, which a terminal does not.
    heeds = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)\n"
    command = [sys.executable, "-c", heeds + BUSY, tmp_path, kind]
    with subprocess.Popen(command, stderr=subprocess.PIPE, start_new_session=True) as run:
        try:
            until(lambda: len(list(tmp_path.iterdir())) == 2)
            children = psutil.Process(run.pid).children(recursive=True)
            if how == "Ctrl-C":
                os.killpg(run.pid, signal.SIGINT)
                assert (run.communicate(timeout=90)[1], run.returncode) == (b"", 130)
        finally:
            run.kill()
    assert (len(children) >= 2) == (kind == "processes")

    def gone(child):
        try:
            return child.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    until(lambda: all(map(gone, children)))
