"""Auctions a CPU-second, as multiples of a yardstick: `python benchmarks/speed.py [YARDSTICK.py]`.

The yardstick is a script with a function `auctions_per_cpu_second`. Each figure is a whole `simulate` of the 2025
auction with warm caches, tables included, and the yardstick is timed just before it. The best of three is given.
"""

import resource
import runpy
import subprocess
import sys
import time
from pathlib import Path

from scenarios.studies.simulate import simulate
from simulator.engine.batches import Effort

RUNS, REPEATS = 20_000, 3
FIELDS = {
    "ten market (the default)": {},
    "ten proportional": {"field": "proportional"},
    "ten mvp": {"field": "mvp"},
    "one optimizer, nine market": {"strategies": {"CSK": "optimizer"}},
}


def timed(clock, effort, **how):
    start = clock()
    simulate("2025", effort=effort, **how)
    return clock() - start


def main():
    script = Path(sys.argv[1] if len(sys.argv) > 1 else Path(__file__).parents[2] / "shared/tools/yardstick.py")
    yardstick = runpy.run_path(str(script))["auctions_per_cpu_second"] if script.exists() else lambda: float("nan")
    print(f"{'field':30}{'a CPU-second':>14}{'yardstick':>11}{'ratio':>8}")
    for name, how in FIELDS.items():
        simulate("2025", effort=Effort(10), **how)
        pairs = [(yardstick(), RUNS / timed(time.process_time, Effort(RUNS, jobs=1), **how)) for _ in range(REPEATS)]
        plain, ours = map(max, zip(*pairs, strict=True))
        print(f"{name:30}{ours:14,.0f}{plain:11.0f}{ours / plain:8.1f}")

    for name, how in FIELDS.items():
        one, two = (min(timed(time.perf_counter, Effort(RUNS, jobs=n), **how) for _ in range(REPEATS)) for n in (1, 2))
        print(f"Two workers against one, {name}: {one / two:.2f} times")

    command = [Path(sys.executable).with_name("warroom"), "simulate", "2025", "--runs", "100000"]
    subprocess.run(command, check=True, capture_output=True)
    print(f"Peak memory for 100,000 runs: {resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024:.0f} MB")


if __name__ == "__main__":
    main()
