"""The result of a batch of runs."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from simulator.engine.state import State
from simulator.league.arrays import Ints


@dataclass(frozen=True)
class Outcome:
    """The final `state` of the runs whose numbers are `runs`."""

    runs: range
    state: State

    @cached_property
    def sales(self) -> Ints:
        """(sales, 4) every sale, run by run in order of sale, with the columns of `State.ledger`."""
        ledger = self.state.ledger
        made = np.arange(ledger.shape[1]) < self.state.sold[:, None]
        return np.compress(made.ravel(), ledger.reshape(-1, 4), axis=0)

    @property
    def sale_runs(self) -> Ints:
        """(sales,) the run in which each of `sales` was made."""
        return np.repeat(np.arange(self.runs.start, self.runs.stop), self.state.sold)
