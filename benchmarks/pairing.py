"""How many times fewer runs a comparison needs on the same luck: `python benchmarks/pairing.py`.

The runs needed for an interval go with the variance of the difference: var(a) + var(b) on separate luck, and
var(a - b) on the same. Each figure is over all the seats of an auction.
"""

import numpy as np

from scenarios.studies.contest.arena import Arena, open_arena
from scenarios.studies.opening import DEFAULT_MODELS
from simulator.engine.room import hold
from simulator.league.arrays import Floats
from strategies.catalogue import strategy_from

RUNS = 200
PAIRS = (
    ("optimizer", "optimizer:boldness=1.1"),
    ("optimizer", "bargain-hunter"),
    ("optimizer", "market"),
    ("balanced", "stars-first"),
    ("balanced", "market"),
)


def wins_of(arena: Arena, name: str) -> Floats:
    """(seats, runs)."""
    seats = range(len(arena.auction.teams))
    states = (hold(arena.sitting(strategy_from(name), (seat,)), range(RUNS), 0).state for seat in seats)
    return np.array([arena.score(s.squads, s.purse, (seat,)).wins[:, 0] for seat, s in enumerate(states)])


def saving(first: Floats, second: Floats) -> float:
    return float((first.var(axis=-1) + second.var(axis=-1)).sum() / (first - second).var(axis=-1).sum())


if __name__ == "__main__":
    for auction, against in ("2024", "market"), ("2024", "history"), ("2022", "market"):
        arena = open_arena(auction, against, DEFAULT_MODELS, look_back=False)
        wins = {name: wins_of(arena, name) for name in {name for pair in PAIRS for name in pair}}
        for first, second in PAIRS:
            print(f"{auction} against {against}: {first} v {second}: {saving(wins[first], wins[second]):.1f} times")
