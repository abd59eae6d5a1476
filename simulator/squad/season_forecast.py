"""How one team's squad would fare, season by season, among rivals whose squads are settled."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from simulator.league.arrays import Floats, Ints
from simulator.league.auction import Auction
from simulator.squad.season import fields_a_side, odds, wins
from simulator.squad.strength import SideStrength

_BISECTIONS = 40


@dataclass(frozen=True, eq=False)
class SeasonForecast:
    """A league of `squads` (teams, width), in which the squad that is asked about replaces that of `team`."""

    auction: Auction
    team: str
    seasons: Sequence[SideStrength]
    squads: Ints

    def table(self, squad: Sequence[int]) -> pd.DataFrame:
        """A row a season and team: runs, wins, p_playoffs and p_title. Only runs, for one that cannot field a side."""
        auction = self.auction
        runs = self._league(np.concatenate([each.runs(np.array([squad], dtype=np.int64)) for each in self.seasons]))
        won = wins(runs, auction)
        chances = odds(won, auction.rules)
        years = range(auction.season, auction.season + len(runs))
        index = pd.MultiIndex.from_product([years, auction.codes], names=["season", "team"])
        sizes = np.where(np.array(auction.codes) == self.team, len(squad), (self.squads >= 0).sum(axis=1))
        results = {"wins": won, "p_playoffs": chances.playoffs, "p_title": chances.title}
        fielded = fields_a_side(sizes[None])
        columns = {"runs": runs, **{name: np.where(fielded, values, np.nan) for name, values in results.items()}}
        return pd.DataFrame({name: values.ravel() for name, values in columns.items()}, index).reset_index()

    def own(self, squad: Sequence[int]) -> pd.DataFrame:
        """The team's rows of `table`."""
        table = self.table(squad)
        return table[table["team"] == self.team].drop(columns="team").reset_index(drop=True)

    def runs_for(self, target: float, most: float) -> float:
        """The runs a season, up to `most`, that give `target` wins a season, found by bisection."""
        low, high, seat = -most - 1, most, self.auction.codes.index(self.team)
        for _ in range(_BISECTIONS):
            middle = (low + high) / 2
            enough = wins(self._league(np.array([middle])), self.auction)[:, seat].mean() >= target
            low, high = (low, middle) if enough else (middle, high)
        return high

    def _league(self, own_runs: Floats) -> Floats:
        """(seasons, teams) runs."""
        return np.where(np.array(self.auction.codes) == self.team, own_runs[:, None], self._rival_runs)

    @cached_property
    def _rival_runs(self) -> Floats:
        return np.array([strength.unbriefed.runs(self.squads) for strength in self.seasons])
