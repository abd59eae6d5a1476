"""How a batch of runs ended."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from simulator.engine.state import State
from simulator.league.arrays import Ints


@dataclass(frozen=True)
class Outcome:
    """`runs` are the numbers of the runs in `state`."""

    runs: range
    state: State

    @cached_property
    def sales(self) -> Ints:
        """(sales, 4) the ledger's rows, run by run in order of sale."""
        ledger = self.state.ledger
        made = np.arange(ledger.shape[1]) < self.state.sold[:, None]
        return np.compress(made.ravel(), ledger.reshape(-1, 4), axis=0)

    @property
    def sale_runs(self) -> Ints:
        """(sales,) the run of each."""
        return np.repeat(np.arange(self.runs.start, self.runs.stop), self.state.sold)
