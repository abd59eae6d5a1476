"""Wall time of every command: `python benchmarks/commands.py [mini] [mega] [large] [--only COMMAND]`.

Cold is from the shell with an empty cache of boards, cached is the same again, and Python is a further call in a
process that has everything loaded. Kernels are compiled beforehand, except in the first line, which is a first run.
The large auction is made up: 5,770 lots and 100 teams, simulated a tenth as often.
"""

import contextlib
import io
import os
import random
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from typing import Annotated

import typer

from scenarios.cli.app import main as warroom
from simulator.records.files.spreadsheets import write_table
from simulator.records.matches.record import whole_record

# Each command, and its options on the large auction; None where that needs results or earlier squads.
COMMANDS = {
    "auctions {auction}": "",
    "players {auction}": "",
    "player #1 --auction {auction}": "",
    "squad {auction} --team CSK": "",
    "simulate {auction}": "--runs 200",
    "replay {auction}": None,
    "replay {auction} --strategy CSK=optimizer": None,
    "whatif {auction} --purse CSK=+10cr": "--runs 200",
    "plan {auction} --team CSK": "--runs 50",
    "retain {auction} --team CSK": None,
    "tournament {auction} --strategy optimizer --team CSK": "--runs 30",
    "tune {auction} --strategy balanced --trials 10 --runs 20": None,
    "backtest market {auction}": None,
    "backtest ratings {auction}": None,
    "backtest grades {auction}": None,
    "new {scratch}/next --from {auction}": "",
}
PROGRAM = Path(sys.executable).with_name("warroom")


def made_up(folder: Path) -> str:
    """The men who have played most lately, anywhere, with roles, sets and base prices at random."""
    draw, people = random.Random(0), whole_record("male").appearances.drop_duplicates("player", keep="last").tail(5770)
    lots = [
        {
            "list_no": number + 1,
            "set_no": number // 10 + 1,
            "name": person.name,
            "cricsheet_id": person.player,
            "role": draw.choice(["batter", "keeper", "allrounder", "allrounder", "bowler", "bowler"]),
            "overseas": draw.random() < 0.35,
            "base_price_lakh": draw.choice([30, 30, 30, 50, 75, 200] if number > 500 else [75, 200]),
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
    subprocess.run([PROGRAM, *words], check=True, stdout=subprocess.DEVNULL, env=os.environ | variables)
    return time.perf_counter() - start


def in_python(words: list[str]) -> float:
    start = time.perf_counter()
    with contextlib.redirect_stdout(io.StringIO()), contextlib.suppress(SystemExit):
        warroom(words)
    return time.perf_counter() - start


def main(sizes: Annotated[list[str] | None, typer.Argument()] = None, only: str = "") -> None:
    with TemporaryDirectory() as root:
        if not only:
            first = in_shell(["simulate", "2025"], WARROOM_HOME=mkdtemp(dir=root), NUMBA_CACHE_DIR=mkdtemp(dir=root))
            print(
                f"First `simulate 2025`, compiling included: {first:.1f} s. `--help`: {in_shell(['--help']):.2f} s.\n"
            )
        os.environ["WARROOM_HOME"] = mkdtemp(dir=root)
        in_python(["simulate", "2026", "--strategy", "CSK=optimizer", "--runs", "2"])
        auctions = {"mini": "2026", "mega": "2025", "large": made_up(Path(root, "large"))}
        sizes = sizes or list(auctions)
        print(f"| seconds: cold, cached, Python | {' | '.join(sizes)} |\n|---|{'---|' * len(sizes)}")
        for command, when_large in COMMANDS.items():
            if not command.startswith(only):
                continue
            cells = []
            for size in sizes:
                if size == "large" and when_large is None:
                    cells.append("")
                    continue
                os.environ["WARROOM_HOME"] = mkdtemp(dir=root)
                line = f"{command} {when_large if size == 'large' else ''}".split()
                times = [
                    run([word.format(auction=auctions[size], scratch=mkdtemp(dir=root)) for word in line])
                    for run in (in_shell, in_shell, in_python)
                ]
                cells.append(", ".join(f"{seconds:.1f}" for seconds in times))
            label = " ".join(
                word for word in command.split() if "{" not in word and word not in ("--auction", "--from")
            )
            print(f"| `{label}` | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    typer.run(main)
