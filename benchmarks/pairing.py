"""How many times fewer runs a comparison needs with common random numbers: `python benchmarks/pairing.py`.

The runs needed for an interval go with the variance of the difference: var(a) + var(b) on independent draws, and
var(a - b) on common ones. The first figure is pooled over the seats, and holds for a tournament, where each seat has
runs of its own. The second shows why it has: it is the saving in the mean of the seats if they all shared their runs.
"""

import numpy as np

from scenarios.compare.harness import Case, compare
from scenarios.studies.opening import DEFAULT_MODELS
from scenarios.studies.tournaments.auction import TournamentAuction, open_tournament_auction
from simulator.engine.batches import Effort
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


def wins_of(context: TournamentAuction, name: str) -> Floats:
    """(seats, runs)."""
    seats = range(len(context.auction.teams))
    cases = [Case(context.auction_setup(strategy_from(name), (seat,)), context.scoring((seat,))) for seat in seats]
    return np.array([digest.wins[:, 0] for digest in compare(cases, Effort(RUNS))])


def savings(first: Floats, second: Floats) -> str:
    apart, gap = (first.var(axis=1) + second.var(axis=1)).mean(), first - second
    own, shared = apart / gap.var(axis=1).mean(), apart / len(gap) / gap.mean(axis=0).var()
    return f"{own:.1f} times; {shared:.1f} if seats shared their draws"


if __name__ == "__main__":
    for auction, against in ("2024", "market"), ("2024", "history"), ("2022", "market"):
        context = open_tournament_auction(auction, against, DEFAULT_MODELS, look_back=False)
        wins = {name: wins_of(context, name) for name in {name for pair in PAIRS for name in pair}}
        for first, second in PAIRS:
            print(f"{auction} against {against}: {first} v {second}: {savings(wins[first], wins[second])}")
