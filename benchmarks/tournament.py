"""The time and memory of tournaments: `python benchmarks/tournament.py [whole|workers|memory]`."""

import subprocess
import sys
import time
import tracemalloc

import psutil

from scenarios.studies.tournaments.tournament import tournament
from simulator.engine import batches
from simulator.engine.batches import Effort
from strategies.balanced import Balanced


def cpu_seconds() -> float:
    """Of this process, and of its children, whether or not they have ended."""
    me = psutil.Process()
    return float(sum(sum(process.cpu_times()[:4]) for process in [me, *me.children(recursive=True)]))


def whole() -> None:
    wall, cpu = time.perf_counter(), cpu_seconds()
    tournament("2025", effort=Effort(runs=300, jobs=2))
    print(f"All built-ins in all seats of 2025: {time.perf_counter() - wall:.0f} s, {cpu_seconds() - cpu:.0f} s of CPU")


def workers() -> None:
    """Each in a process of its own, so that starting the workers is counted."""
    for kind in ("one", "threads", "processes"):
        subprocess.run([sys.executable, __file__, "small_cases", kind], check=True)


def small_cases(kind: str) -> None:
    strategies = ["balanced", "optimizer", "market", "late-sets"]
    tournament("2024", strategies, teams=["CSK"], effort=Effort(runs=2, jobs=1))
    batches._WORTH_PROCESSES = 0 if kind == "processes" else sys.maxsize
    wall, cpu = time.perf_counter(), cpu_seconds()
    tournament("2024", strategies, effort=Effort(runs=500, jobs=1 if kind == "one" else 2))
    print(f"40 cases of 500 runs, {kind}: {time.perf_counter() - wall:.1f} s, {cpu_seconds() - cpu:.1f} s of CPU")


def memory() -> None:
    tournament("2024", ["balanced"], teams=["CSK"], effort=Effort(runs=2, jobs=1))
    for entrants in (1, 4):
        tracemalloc.start()
        tournament("2024", [Balanced(most=2 + step / 10) for step in range(entrants)], effort=Effort(100, jobs=1))
        print(f"{entrants * 10} cases: {tracemalloc.get_traced_memory()[1] / 1e6:.1f} MB at the peak")
        tracemalloc.stop()


if __name__ == "__main__":
    for name, *arguments in [sys.argv[1:]] if sys.argv[1:] else [["whole"], ["workers"], ["memory"]]:
        globals()[name](*arguments)
