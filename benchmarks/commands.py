"""Wall time of every command: `python benchmarks/commands.py [mini] [mega] [large] [--only COMMAND]`.

Cold is from the shell with an empty cache of boards, cached is the same again, and Python is a further call in a
process that has everything loaded. Kernels are compiled beforehand, except in the first line, which is a first run.
The large auction is made up: 5,770 lots and 100 teams, simulated a tenth as often. `live` is timed until it serves its
page. `import` reads one small league, the IPL, and all the zips in the folder given by --cricsheet, if there is one.
"""

import contextlib
import io
import os
import random
import re
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from typing import Annotated
from unittest import mock

import pandas as pd
import typer

from scenarios.cli.app import main as warroom
from simulator.records.files.spreadsheets import write_table
from simulator.records.matches.record import whole_record

# Each command, and its options on the large auction; None where that needs results or squads.
COMMANDS = {
    "auctions {auction}": "",
    "players {auction}": "",
    "player #1 --auction {auction}": "",
    "compare #1 #2 --auction {auction}": "",
    "replace Dhoni --auction {auction}": None,
    "rivals {auction} --team CSK": "--runs 50",
    "trades {auction} --team CSK": None,
    "squad {auction} --team CSK": "",
    "simulate {auction}": "--runs 200",
    "replay {auction}": None,
    "replay {auction} --strategy CSK=optimizer": None,
    "whatif {auction} --purse CSK=+10cr": "--runs 200",
    "plan {auction} --team CSK": "--runs 50",
    "retain {auction} --team CSK": "--runs 25",
    "tournament {auction} --strategy optimizer --team CSK": "--runs 30",
    "tune {auction} --strategy balanced --trials 10 --runs 20": "--runs 2 --team CSK",
    "check-strategy balanced --auction {auction}": "",
    "live {auction} --team CSK --journal {scratch}/day.db --port 0 --no-browser": "",
    "backtest market {auction}": None,
    "backtest ratings {auction}": None,
    "backtest grades {auction}": None,
    "new {scratch}/next --from {auction}": "",
    "import {zips}": "",
}
ZIPS = {"mini": "mlc_json.zip", "mega": "ipl_json.zip", "large": "*.zip"}
# What a row's label leaves out.
LEFT_OUT_OF_LABEL = re.compile(r" --journal .*|( --auction| --from)? \{\S+")
PROGRAM = Path(sys.executable).with_name("warroom")


def write_large_auction(folder: Path) -> str:
    """Write an auction of the players who have played most recently, with random roles and base prices."""
    rng, people = random.Random(0), whole_record("male").appearances.drop_duplicates("player", keep="last").tail(5770)
    lots = [
        {
            "list_no": number + 1,
            "set_no": number // 10 + 1,
            "name": person.name,
            "cricsheet_id": person.player,
            "role": rng.choice(["batter", "keeper", "allrounder", "allrounder", "bowler", "bowler"]),
            "previous_team": "CSK" if number in range(0, 300, 100) else "",
            "overseas": rng.random() < 0.35,
            "base_price_lakh": rng.choice([30, 30, 30, 50, 75, 200] if number > 500 else [75, 200]),
        }
        for number, person in enumerate(people[::-1].itertuples())
    ]
    folder.mkdir()
    write_table(folder / "lots.csv", lots)
    write_table(folder / "teams.csv", [{"team": f"T{n}" if n else "CSK", "purse_lakh": 9000} for n in range(100)])
    (folder / "auction.toml").write_text("date = 2026-06-15\n[rules]\nimpact_player = true\ncalled_in_full = 1160\n")
    return str(folder)


def in_shell(words: list[str], **variables: str) -> float:
    start = time.perf_counter()
    with subprocess.Popen([PROGRAM, *words], stdout=subprocess.PIPE, text=True, env=os.environ | variables) as running:
        serving = any(words[0] == "live" and "http://" in line for line in running.stdout)
        if serving:
            running.kill()
    if running.returncode and not serving:
        sys.exit(f"warroom {' '.join(words)} failed.")
    return time.perf_counter() - start


def in_python(words: list[str]) -> float:
    start = time.perf_counter()
    with (
        contextlib.redirect_stdout(io.StringIO()),
        contextlib.suppress(SystemExit),
        mock.patch("scenarios.live.serving.serve", lambda day, *_: day.close()),
    ):
        warroom(words)
    return time.perf_counter() - start


def cell(command: str, auction: str, zips: list[Path], root: str) -> str:
    """The cold, cached and Python times of one command, in a new Warroom home."""
    os.environ["WARROOM_HOME"], times = mkdtemp(dir=root), []
    for run in (in_shell, in_shell, in_python):
        scratch = mkdtemp(dir=root)
        words = [word.format(auction=auction, scratch=scratch) for word in command.replace("{zips}", "").split()]
        times.append(run(words + [str(path) for path in zips if "{zips}" in command]))
    return ", ".join(f"{seconds:.1f}" for seconds in times)


def after_editing_a_purse(root: str) -> float:
    """The time of a look-up in a folder that was looked up before, once one purse in it has changed."""
    os.environ["WARROOM_HOME"], folder = mkdtemp(dir=root), Path(root, "edited")
    in_shell(["new", str(folder), "--from", "2025"])
    in_shell(["players", str(folder)])
    teams = pd.read_csv(folder / "teams.csv")
    teams.loc[0, "purse_lakh"] += 100
    teams.to_csv(folder / "teams.csv", index=False)
    return in_shell(["players", str(folder)])


def main(
    sizes: Annotated[list[str] | None, typer.Argument()] = None,
    only: str = "",
    cricsheet: Path = Path(__file__).parents[2] / "shared/data/cricsheet",
) -> None:
    with TemporaryDirectory() as root:
        if not only:
            first = in_shell(["simulate", "2025"], WARROOM_HOME=mkdtemp(dir=root), NUMBA_CACHE_DIR=mkdtemp(dir=root))
            print(
                f"First `simulate 2025`, compiling included: {first:.1f} s. `--help`: {in_shell(['--help']):.2f} s.\n"
            )
            print(f"`players` after editing one purse: {after_editing_a_purse(root):.1f} s.\n")
        os.environ["WARROOM_HOME"] = mkdtemp(dir=root)
        in_python(["simulate", "2025", "--strategy", "CSK=optimizer", "--runs", "2"])
        auctions = {"mini": "2026", "mega": "2025", "large": write_large_auction(Path(root, "large"))}
        sizes = sizes or list(auctions)
        print(f"| seconds: cold, cached, Python | {' | '.join(sizes)} |\n|---|{'---|' * len(sizes)}")
        for command, when_large in COMMANDS.items():
            if not command.startswith(only):
                continue
            cells = []
            for size in sizes:
                options, zips = when_large if size == "large" else "", sorted(cricsheet.glob(ZIPS[size]))
                lacking = options is None or ("{zips}" in command and not zips)
                cells.append("" if lacking else cell(f"{command} {options}", auctions[size], zips, root))
            print(f"| `{LEFT_OUT_OF_LABEL.sub('', command)}` | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    typer.run(main)
