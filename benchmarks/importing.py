"""How fast `warroom import` is, and how it scales: `python benchmarks/importing.py CRICSHEET_FOLDER [TIMES]`.

Every match gets a new id and year, so that each is really stored. The whole command is timed, on a tenth of the
matches and on all of them; TIMES multiplies both.
"""

import json
import os
import re
import resource
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path

TARGET_SECONDS, TARGET_MATCHES, TARGET_GROWTH = 15, 12_608, 12
_YEAR = re.compile(rb'("dates":\s*\[\s*")(\d{4})')


def write_new_matches(source: Path, whole: Path, tenth: Path, times: int) -> None:
    settings = {"mode": "w", "compression": zipfile.ZIP_DEFLATED, "compresslevel": 1}
    with zipfile.ZipFile(whole, **settings) as large, zipfile.ZipFile(tenth, **settings) as small:
        written = 0
        for path in sorted(source.glob("*.zip")):
            with zipfile.ZipFile(path) as archive:
                for content in (archive.read(name) for name in archive.namelist() if name.endswith(".json")):
                    for copy in range(1, times + 1):
                        # By a multiple of 400 years, which keeps every 29 February.
                        moved = _YEAR.sub(lambda m, by=400 * copy: b"%s%d" % (m[1], int(m[2]) + by), content, count=1)
                        for target in (large, small) if written % 10 == 0 else (large,):
                            target.writestr(f"{10**8 + written}.json", moved)
                        written += 1


def measure(archive: Path) -> tuple[int, float, float, float]:
    """Matches added, seconds, CPU-seconds with the workers', and the largest process so far in MB."""
    command = [sys.executable, "-c", "from scenarios.cli.app import main; main()", "import", str(archive), "--json"]
    environment = os.environ | {"WARROOM_HOME": str(archive.with_suffix(""))}
    start, used = time.perf_counter(), resource.getrusage(resource.RUSAGE_CHILDREN)
    output = subprocess.run([*command, "--jobs", "2"], env=environment, check=True, capture_output=True).stdout
    seconds, usage = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
    added = sum(row["added"] for row in json.loads(output)["competitions"])
    cpu, megabytes = sum(usage[:2]) - sum(used[:2]), usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    print(f"{added:>7,} matches  {seconds:5.1f} s  {cpu:5.1f} CPU-s  largest process {megabytes:,.0f} MB")
    return added, seconds, cpu, megabytes


def main(source: Path, times: int) -> bool:
    with tempfile.TemporaryDirectory() as scratch:
        whole, tenth = Path(scratch, "whole.zip"), Path(scratch, "tenth.zip")
        write_new_matches(source, whole, tenth, times)
        (*_, small_cpu, small_memory), (added, seconds, cpu, memory) = measure(tenth), measure(whole)
    scaled_seconds, growth = seconds * TARGET_MATCHES / added, (cpu / small_cpu, memory / small_memory)
    print(f"{scaled_seconds:.1f} s for {TARGET_MATCHES:,} matches (target {TARGET_SECONDS})")
    print(f"ten times the matches: {growth[0]:.1f} × CPU, {growth[1]:.1f} × memory (target {TARGET_GROWTH})")
    return scaled_seconds <= TARGET_SECONDS and max(growth) <= TARGET_GROWTH


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    sys.exit(not main(Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 1))
