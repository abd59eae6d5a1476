"""How soon the page has advice, through the real 2025 auction: `python benchmarks/live.py [--every N]`.

It starts `warroom live` and makes the calls that the page makes, so the times are wall time and include HTTP, the
journal's commit and drawing the panels. Each player is chosen the instant the last sale is confirmed, with the
forecast for that sale still running, which is harder than any real room.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import httpx2
import numpy as np

from simulator.records.auctions import open_results

# As often as the page asks while advice is being worked out.
POLL_SECONDS = 0.08


class Tab:
    """A browser tab, as far as its HTTP calls go."""

    def __init__(self, address: str) -> None:
        self.http = httpx2.Client(base_url=address, timeout=60, trust_env=False)
        self.revision, self.version, self.html = 0, "", ""

    def enter(self, text: str) -> None:
        answer = self.http.post("/api/line", json={"text": text, "revision": self.revision}).raise_for_status()
        self.revision = answer.json()["revision"]
        self.refresh()

    def refresh(self) -> None:
        if html := self.http.get("/panels", params={"seen": self.version}).raise_for_status().text:
            self.html, self.version = html, re.findall(r'data-version="(.*?)"', html)[0]


def go_through(tab: Tab, every: int) -> dict[str, list[float]]:
    """Enter the whole auction, and return the seconds taken for advice, refined advice and recording a sale."""
    results = open_results("2025")
    assert results is not None
    sales = {sale.player: sale for sale in results.sales}
    awaited = {sale.player for sale in results.sales[::every]}
    times: dict[str, list[float]] = {"advice": [], "refined": [], "recorded": []}
    for key in results.order:
        start = time.perf_counter()
        tab.enter(f"@{key}")
        assert 'id="walk-away"' in tab.html
        if key in sales:
            times["advice"].append(time.perf_counter() - start)
        if key in awaited:
            while "playing it out" in tab.html:
                time.sleep(POLL_SECONDS)
                tab.refresh()
            assert '<p class="trouble"></p>' in tab.html
            times["refined"].append(time.perf_counter() - start)
        start, sale = time.perf_counter(), sales.get(key)
        tab.enter(f"{sale.team} {sale.price_lakh}L{' rtm' * sale.rtm}" if sale else "u")
        if sale:
            times["recorded"].append(time.perf_counter() - start)
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--every", type=int, default=1, help="wait for the play-outs of one sale in so many")
    parser.add_argument("--team", default="CSK")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        arguments = ["2025", "--team", given.team, "--journal", f"{folder}/day.db", "--port", "0", "--no-browser"]
        start = time.perf_counter()
        command = [str(Path(sys.executable).with_name("warroom")), "live", *arguments]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                assert server.stdout is not None
                address = next(found[0] for line in server.stdout if (found := re.search(r"http://\S+", line)))
                print(f"ready in {time.perf_counter() - start:.1f} s")
                times = go_through(Tab(address), given.every)
            finally:
                server.kill()
    for name, seconds in times.items():
        median, p95, most = np.quantile(seconds, [0.5, 0.95, 1])
        print(f"{name:>8}: median {median:.3f} s, 95th percentile {p95:.3f} s, slowest {most:.3f} s ({len(seconds)})")
    print(f"{os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}, server CPU {sum(os.times()[2:4]):.0f} s")


if __name__ == "__main__":
    main()
