"""How good `new`'s guesses are, and what opening a folder costs: `python benchmarks/folders.py`."""

import os
import random
import time
import tracemalloc
import warnings
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from sklearn.metrics import brier_score_loss, roc_auc_score

from scenarios.studies.new import new
from simulator.league.retention import squads_after
from simulator.records.auctions import open_auction, open_folder, open_results, shipped_auctions
from simulator.records.files.problems import InputWarning
from simulator.records.files.spreadsheets import write_table


def guesses(folder: Path, source: str, real_name: str, known_on: date) -> None:
    new(folder, source, mega=True, held_on=known_on)
    guessed, real = open_folder(folder).auction, open_auction(real_name)
    kept = {(held.team, held.player.key) for held in real.held if held.how == "retained"}
    right = sum((held.team, held.player.key) in kept for held in guessed.held)
    base = {lot.player.key: lot.base_price_lakh for lot in guessed.lots}
    same = [
        base[lot.player.key] == lot.base_price_lakh for lot in real.lots if lot.player.capped and lot.player.key in base
    ]
    print(
        f"{real_name} from {known_on}: {right} of {len(kept)} retentions found in {len(guessed.held)} guesses; "
        f"{sum(lot.player.key in base for lot in real.lots)} of {len(real.lots)} lots listed; "
        f"{sum(same)} of {len(same)} capped base prices exact"
    )


def releases(folder: Path, source: str, real_name: str) -> None:
    new(folder, source, releases=True)
    guessed, real = open_folder(folder).auction, open_auction(real_name)
    signed = {held.player.key for held in squads_after(open_auction(source), open_results(source))}
    gone, really = (signed - {held.player.key for held in auction.held} for auction in (guessed, real))
    print(f"{real_name}: {len(gone & really)} of {len(really)} releases found in {len(gone)} guesses of {len(signed)}")
    chances = dict(guessed.release_chances)
    went, chance = [key in really for key in chances], list(chances.values())
    print(
        f"  chances add up to {sum(chance):.0f}; AUC {roc_auc_score(went, chance):.2f}; Brier score "
        f"{brier_score_loss(went, chance):.3f}, against {np.var(went):.3f} for the true share given to all"
    )


def cost(folder: Path, size: int) -> None:
    """A list of real first names and surnames, shuffled, with no ids."""
    draw, names = random.Random(size), [player.name.split() for old in shipped_auctions() for player in old.players]
    folder.mkdir()
    lots = [
        {"no": n, "name": f"{draw.choice(names)[0]} {draw.choice(names)[-1]}", "role": "bowler", "base_lakh": 30}
        for n in range(size)
    ]
    write_table(folder / "lots.csv", lots)
    write_table(folder / "teams.csv", [{"team": f"T{n}", "purse_lakh": 12000} for n in range(size // 200)])
    (folder / "auction.toml").write_text("date = 2026-12-15\n")
    start = time.process_time()
    open_auction(folder)
    seconds = time.process_time() - start
    tracemalloc.start()
    open_auction(folder)
    peak = tracemalloc.get_traced_memory()[1] / 1e6
    tracemalloc.stop()
    print(f"{size:,} players: read and linked in {seconds:.1f} CPU-s; {peak:.0f} MB to open again")


if __name__ == "__main__":
    warnings.simplefilter("ignore", InputWarning)
    start = time.process_time()
    count = len(shipped_auctions())
    print(f"A shipped auction loads in {1000 * (time.process_time() - start) / count:.0f} ms")
    with TemporaryDirectory() as scratch:
        os.environ["WARROOM_HOME"] = scratch
        guesses(Path(scratch) / "2022", "2021", "2022", date(2021, 11, 1))
        guesses(Path(scratch) / "2025", "2024", "2025", date(2024, 9, 30))
        for source, mini in (("2022", "2023"), ("2023", "2024"), ("2025", "2026"), ("2026", "2027")):
            releases(Path(scratch) / mini, source, mini)
        for size in (2_000, 20_000):
            cost(Path(scratch) / str(size), size)
