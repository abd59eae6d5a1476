"""How long the app takes from a click in Chromium to the answer on the screen, for CSK at 2025.

    python benchmarks/app.py

It prints the median of each step, in seconds on the clock and in CPU seconds of the server and its two workers.
"""

import re
import shutil
import subprocess
import sys
import time
from collections import defaultdict
from contextlib import contextmanager, suppress
from statistics import median
from tempfile import TemporaryDirectory

import psutil
from playwright.sync_api import sync_playwright

COMMAND = "from scenarios.cli.app import main; main('open 2025 --team CSK --port 0 --no-browser'.split())"
PLAYERS = ("KL Rahul", "Rishabh Pant", "Jos Buttler", "Mohammad Siraj", "Shreyas Iyer")
POSITIONS = ("opener", "middle", "keeper", "death", "spin")
TEAMS = ("CSK", "MI", "RCB", "DC", "GT")


class Steps:
    """Takes the steps in one page, and keeps the times of each."""

    def __init__(self, page, address, server):
        self.page, self.address, self.server, self.times = page, f"{address}2025/CSK", server, defaultdict(list)

    def cpu_seconds(self):
        total = 0
        for process in (self.server, *self.server.children(recursive=True)):
            with suppress(psutil.NoSuchProcess):
                total += sum(process.cpu_times()[:2])
        return total

    def rest(self):
        """Waits for the work in the background to end, so that it is not counted in the next step."""
        while True:
            before = self.cpu_seconds()
            self.page.wait_for_timeout(700)
            # On a busy machine, a worker can be waiting for a core.
            waiting = any(child.status() == psutil.STATUS_RUNNING for child in self.server.children(recursive=True))
            if self.cpu_seconds() - before < 0.04 and not waiting:
                return

    def until(self, selector, text=""):
        test = "([s, t]) => [...document.querySelectorAll(s)].some((one) => one.textContent.includes(t))"
        while not self.page.evaluate(test, [selector, text]):
            time.sleep(0.01)

    @contextmanager
    def timed(self, step):
        """Yields a function that also records the time so far, under another name."""
        clock, cpu = time.perf_counter(), self.cpu_seconds()

        def record(name):
            self.times[name].append((time.perf_counter() - clock, self.cpu_seconds() - cpu))

        yield record
        record(step)

    def click(self, selector):
        self.page.locator(selector).first.dispatch_event("click")

    def visit(self, view, shown="#result article"):
        self.page.goto(f"{self.address}/{view}")
        self.until(shown)

    def browse(self):
        self.visit("players")
        self.rest()
        for position, name in zip(POSITIONS, PLAYERS, strict=True):
            with self.timed("filter the board"):
                self.visit(f"players?position={position}")
            with self.timed("go back to the whole board"):
                self.visit("players")
            with self.timed("open a player's card") as record:
                self.click(f"a[data-player]:text-is('{name}')")
                self.until("#drawer .editor", name)
                record("open a player's panel")
                self.until("#card article")
            self.click("#drawer [aria-label=Close]")

    def edit_the_plan(self):
        self.visit("plan")
        for name in PLAYERS[:3]:
            self.rest()
            self.click(f"#result a[data-player]:text-is('{name}')")
            self.until("#card article")
            with self.timed("the changed plan, settled") as record:
                self.click(".toggle.exclude")
                self.until(".toggle.exclude[aria-pressed=true]")
                record("save an edit")
                self.until(".changes", f"{name}: Excluded")
                record("the changed plan, quick")
                self.until("#result .exports", "Bid sheet")
            self.click("#drawer [aria-label=Close]")

    def ask_what_ifs(self):
        self.visit("whatif", ".prompt")
        for team in TEAMS:
            self.rest()
            with self.timed("a what-if, in full") as record:
                self.visit(f"whatif?add=purse&part={team}&part=%2B10.00+cr")
                record("a what-if, quick")
                self.until("#result .exports", "Excel")

    def record_sales(self):
        self.visit("day", "main")
        self.page.get_by_role("button", name="Begin auction day").click()
        self.page.wait_for_selector("#line")
        for step, names in (("alone", PLAYERS), ("beside a search for trades", PLAYERS)):
            self.rest()
            if step != "alone":
                self.page.request.get(f"{self.address.replace('2025', '2027')}/trades")
            for name in names:
                self.page.fill("#line", name)
                with self.timed(f"call a lot on auction day, {step}"):
                    self.page.press("#line", "Enter")
                    self.until("#name", name)


def main():
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        server = psutil.Popen([sys.executable, "-c", COMMAND], cwd=folder, stdout=subprocess.PIPE, text=True)
        try:
            address = next(found[0] for line in server.stdout if (found := re.search(r"http://\S+/", line)))
            flags = ["--disable-background-networking", "--disable-component-update"]
            page = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags).new_page()
            page.set_default_timeout(300_000)
            steps = Steps(page, address, server)
            for take in (steps.browse, steps.edit_the_plan, steps.ask_what_ifs, steps.record_sales):
                take()
        finally:
            server.terminate()
            server.wait()
    print(f"{'step':<58}{'clock':>7}{'CPU':>7}")
    for step, times in steps.times.items():
        print(f"{step:<58}" + "".join(f"{median(column):>7.2f}" for column in zip(*times, strict=True)))


if __name__ == "__main__":
    main()
