"""Recent form: each player's matches before a date, for summing with weights that decay over time.

The impact rating, the price model, usage, traits, MVP and lift all read matches through `Form`. Each chooses its own
columns and half-lives. For example, `form.total(form.decay(1) * form["sixes"])` has a half-life of one year.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from simulator.league.arrays import Flags, Floats, Ints
from simulator.league.auction import Auction
from simulator.league.leagues import LEAGUES
from simulator.records.freshness import LEAGUE_STALE_DAYS, STALE_DAYS

if TYPE_CHECKING:
    from simulator.records.past import Past

DAYS_A_YEAR = 365.25
# Exceeds the day number of any date, so that player * _STRIDE + day sorts by player and then by day.
_STRIDE = 1 << 22


def days(dates: object) -> Ints:
    """Converts a date, or many, to days since 1970."""
    return np.asarray(dates, dtype="datetime64[D]").astype(np.int64)


def ratio(top: Floats, bottom: Floats) -> Floats:
    """Returns `top / bottom`, or 0 where `bottom` is not positive."""
    return np.divide(top, bottom, out=np.zeros(np.broadcast(top, bottom).shape), where=bottom > 0)


@dataclass(frozen=True, eq=False)
class Form:
    """The matches of `size` players, each player's in order of date.

    The arrays are (matches,): each match's `row` in `table`, the index of its `player`, and its age in `days_ago`.
    """

    table: pd.DataFrame
    row: Ints
    player: Ints
    days_ago: Ints
    size: int

    def __getitem__(self, column: str) -> Floats:
        """(matches,) a numeric column of the table."""
        return np.asarray(self.table[column].to_numpy()[self.row], dtype=np.float64)

    @cached_property
    def matches(self) -> Ints:
        """(players,) the number of matches."""
        return np.bincount(self.player, minlength=self.size)

    def played_in(self, competition: str) -> Flags:
        return (self.table["competition"].iloc[self.row] == competition).to_numpy(dtype=bool)

    def decay(self, half_life: float, unit_days: float = DAYS_A_YEAR) -> Floats:
        """(matches,) exponentially decaying weights. The half-life is in years unless another unit is given."""
        return np.asarray(0.5 ** (self.days_ago / unit_days / half_life))

    def total(self, values: Floats | Flags) -> Floats:
        """(players,) the sum of `values` (matches,)."""
        return np.bincount(self.player, values, self.size).astype(np.float64)

    def largest(self, values: Floats | Ints, default: float) -> Floats:
        """(players,) the maximum of `values` (matches,), or `default` for a player with no match."""
        largest = np.where(self.matches > 0, -np.inf, default)
        np.maximum.at(largest, self.player, values.astype(np.float64))
        return largest

    def split_by(self, group: Ints, groups: int) -> Form:
        """Returns a form whose totals reshape to (players, groups). `group` (matches,) is each match's group."""
        return replace(self, player=self.player * groups + group, size=self.size * groups)


def form_as_of(table: pd.DataFrame, ids: Iterable[str | None], on: date | Ints = date.max) -> Form:
    """Selects each player's matches before `on`, which is one date or a day number for each of `ids`.

    `table` has a row for each `player` and match, in order of `date`. An id may be repeated with different days.
    A player with no id has no matches, like one who has yet to play. Time after the end of the record does not count
    toward a match's age, since a season that is missing from the data is not a season in which nobody played.
    """
    players, day = pd.Categorical(table["player"]), days(table["date"])
    order = np.argsort(players.codes, kind="stable")
    keys = (players.codes.astype(np.int64) * _STRIDE + day)[order]
    wanted = players.categories.get_indexer(pd.Index(list(ids), dtype=object)).astype(np.int64) * _STRIDE
    until = np.broadcast_to(days(on), len(wanted))
    first = np.searchsorted(keys, wanted)
    count = np.searchsorted(keys, wanted + until) - first
    player = np.repeat(np.arange(len(wanted)), count)
    row = order[np.arange(count.sum()) + np.repeat(first - np.cumsum(count) + count, count)]
    ages = until[player] - day[row] - _unrecorded_days(table, day, row, until[player])
    return Form(table, row, player, ages, len(wanted))


def _unrecorded_days(table: pd.DataFrame, day: Ints, row: Ints, until: Ints) -> Ints:
    """(matches,) how many of the days from each match in `row` to its `until` the record says nothing about.

    These are the days after the record ends. An auction league is played once a year, so for its matches they are a
    year for each season that is missing.
    """
    unrecorded = (until - day.max(initial=0) - STALE_DAYS).clip(0)
    if "competition" not in table:
        return np.asarray(unrecorded)
    in_league = table["competition"].isin(LEAGUES).to_numpy()
    seasons = ((until - day[in_league].max(initial=0)) // LEAGUE_STALE_DAYS).clip(0)
    return np.asarray(np.where(in_league[row], seasons * LEAGUE_STALE_DAYS, unrecorded))


def auction_form(auction: Auction, past: Past) -> Form:
    """Selects the matches of `auction.players` before the auction."""
    return form_as_of(past.appearances, auction.cricsheet_ids, auction.date)
