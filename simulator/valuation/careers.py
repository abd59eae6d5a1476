"""The matches of a list of players, laid out for summing by player."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from simulator.league.arrays import Flags, Floats, Ints
from simulator.league.auction import Auction

if TYPE_CHECKING:
    from simulator.records.past import Past


def ratio(top: Floats, bottom: Floats) -> Floats:
    """`top / bottom`, and 0 where there is nothing to divide by."""
    return np.divide(top, bottom, out=np.zeros(np.broadcast(top, bottom).shape), where=bottom > 0)


@dataclass(frozen=True, eq=False)
class Careers:
    """`rows` are appearances; `place` (rows,) says which of the `size` players each belongs to."""

    rows: pd.DataFrame
    place: Ints
    size: int

    def __getitem__(self, column: str) -> Floats:
        return self.rows[column].to_numpy(dtype=np.float64)

    def total(self, values: Floats | Flags) -> Floats:
        """(players,) the sum of one value for each row."""
        return np.bincount(self.place, weights=values, minlength=self.size).astype(np.float64)

    def played_in(self, competition: str) -> Flags:
        return (self.rows["competition"] == competition).to_numpy(dtype=bool)

    def years_before(self, day: date) -> Floats:
        days = np.datetime64(day) - self.rows["date"].to_numpy(dtype="datetime64[D]")
        return np.asarray(days.astype(np.float64) / 365.25)


def careers_of(ids: Sequence[str | None], appearances: pd.DataFrame) -> Careers:
    """A player with no id has no rows, exactly as one who has yet to play."""
    places = {player: place for place, player in enumerate(ids) if player}
    codes, players = pd.factorize(appearances["player"])
    place = np.array([places.get(player, -1) for player in players], dtype=np.int64)[codes]
    return Careers(appearances[place >= 0], place[place >= 0], len(ids))


def careers(auction: Auction, past: Past) -> Careers:
    """The matches of `auction.players`."""
    return careers_of([player.cricsheet_id for player in auction.players], past.appearances)
