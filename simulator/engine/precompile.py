"""Compiles the room's kernels in a second process, while a first run is still fitting its models.

Numba compiles one kernel at a time in a process. The second process leaves its machine code in the disk cache, where
the first finds it. If it is late or fails, the first compiles what it needs as usual.
"""

import pickle
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from subprocess import DEVNULL, Popen
from tempfile import TemporaryFile

import numpy as np

from simulator.compiled import awaits_caching
from simulator.engine.bidder import Bidder, BidderGroup
from simulator.engine.hammer import find_winners_and_prices
from simulator.engine.room import run_auction
from simulator.engine.setup import AuctionSetup, StartingState
from simulator.league.arrays import Flags, Floats
from simulator.league.auction import Auction
from simulator.squad.strength import SideStrength


@contextmanager
def compiling_ahead(auction: Auction, workers: int) -> Iterator[None]:
    """Compile in a second process during this context, unless there is no core for it or nothing to gain."""
    if workers < 2 or not sys.executable or not awaits_caching(find_winners_and_prices):
        yield
        return
    # A file, since writing to a pipe would wait until the other process had finished its imports.
    with TemporaryFile() as given:
        pickle.dump(auction, given)
        given.seek(0)
        with Popen([sys.executable, "-P", "-m", __name__], stdin=given, stdout=DEVNULL, stderr=DEVNULL) as process:
            try:
                yield
            finally:
                process.kill()


class _Absent(Bidder):
    """Bids for nobody, and so needs no board."""

    def limits(self) -> Floats:
        return np.zeros((self.view.runs, len(self.view.seats)))

    def nominations(self) -> Flags:
        return np.zeros(self.view.state.owner.shape, bool)


def compile_kernels(auction: Auction) -> None:
    """Run and score the auction once, which compiles the kernels that its rules need."""
    setup = AuctionSetup(StartingState(auction), (BidderGroup(tuple(range(len(auction.teams))), _Absent),))
    end, players = run_auction(setup, range(1), 0).state, len(auction.players)
    strength = SideStrength(np.zeros(players), np.zeros(players, np.int64), np.zeros(players, bool), auction.rules)
    strength.runs_at_prices(end.squads, end.paid)


if __name__ == "__main__":
    compile_kernels(pickle.load(sys.stdin.buffer))
