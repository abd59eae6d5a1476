"""How many times fewer runs a comparison needs on the same luck: `python benchmarks/pairing.py`.

The runs needed for an interval go with the variance of the difference: var(a) + var(b) on separate luck, and
var(a - b) on the same. The first figure is pooled over the seats, and holds for a tournament, where each seat has runs
of its own. The second shows why it has: it is the saving in the mean of the seats if they all shared the same runs.
"""

import numpy as np

from scenarios.studies.opening import DEFAULT_MODELS
from scenarios.studies.tournaments.auction import TournamentAuction, open_tournament_auction
from simulator.engine.room import run_auction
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


def wins_of(arena: TournamentAuction, name: str) -> Floats:
    """(seats, runs)."""
    seats = range(len(arena.auction.teams))
    states = (run_auction(arena.auction_setup(strategy_from(name), (seat,)), range(RUNS), 0).state for seat in seats)
    return np.array([arena.score(s.squads, s.purse, (seat,)).wins[:, 0] for seat, s in enumerate(states)])


def savings(first: Floats, second: Floats) -> str:
    apart, gap = (first.var(axis=1) + second.var(axis=1)).mean(), first - second
    own, shared = apart / gap.var(axis=1).mean(), apart / len(gap) / gap.mean(axis=0).var()
    return f"{own:.1f} times; {shared:.1f} if seats shared their luck"


if __name__ == "__main__":
    for auction, against in ("2024", "market"), ("2024", "history"), ("2022", "market"):
        arena = open_tournament_auction(auction, against, DEFAULT_MODELS, look_back=False)
        wins = {name: wins_of(arena, name) for name in {name for pair in PAIRS for name in pair}}
        for first, second in PAIRS:
            print(f"{auction} against {against}: {first} v {second}: {savings(wins[first], wins[second])}")
