"""The board: the ratings, grades, lift and price forecast of an auction's players, as known before it."""

from __future__ import annotations

from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from simulator.league.arrays import Flags, Floats, Ints
from simulator.league.auction import Auction
from simulator.league.players import Position
from simulator.valuation.interfaces import PriceForecast
from simulator.valuation.registry import Models

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Pairs:
    """Lift between players who have shared a side, each pair once with `first < second`: all (pairs,).

    `first` and `second` are indices into `auction.players`; `log_lift` is already shrunk by `matches`.
    """

    first: Ints
    second: Ints
    matches: Ints
    log_lift: Floats


@dataclass(frozen=True, eq=False)
class Board:
    """The valuation of an auction. `players` has a row for each of `auction.players`, in that order.

    Its columns are those of `usage` and `mvp_points`, `traits` (a bit for each yes/no trait), `team_lift`, and all
    that the rating and the grader give. `grade` is the band of `impact`, and the grader's is `classifier_grade`.
    `scouted` marks those whose value the user has set, and `scout_notes` is the user's own text.

    `matches_to` is the date of the latest match behind them. `slack` is the money
    that the price forecast left in the purses, against what it spent; a what-if keeps it with the forecast.
    """

    auction: Auction
    players: pd.DataFrame
    prices: PriceForecast
    pairs: Pairs
    matches_to: date | None
    models: Models = field(default_factory=Models)
    slack: float = 0.0

    def column(self, name: str) -> Floats:
        """(players,) one numeric column."""
        return self.players[name].to_numpy(dtype=np.float64, copy=True)

    @cached_property
    def needs_scouting(self) -> Flags:
        """(players,) who has too little record and no scouting report; by default, who has no match."""
        return self.players.get("needs_scouting", self.players["t20_matches"] == 0).to_numpy(dtype=bool)

    @cached_property
    def positions(self) -> Ints:
        """(players,) each player's position, as an index into `Position`."""
        indices = {position: index for index, position in enumerate(Position)}
        return np.array([indices[position] for position in self.players["position"]], dtype=np.int64)

    @cached_property
    def position_groups(self) -> Ints:
        """(players,) `positions`, with middle order counted as opener and death pace as new-ball pace."""
        same = {Position.MIDDLE: Position.OPENER, Position.DEATH: Position.NEW_BALL}
        return np.array([list(Position).index(same.get(position, position)) for position in Position])[self.positions]
