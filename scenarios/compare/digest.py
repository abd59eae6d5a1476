"""What is kept of a case's runs: a few figures for each run and team, and any costlier parts that a study asks for."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar, cast

import numpy as np

from simulator.engine.outcome import Outcome
from simulator.engine.state import LOT, PRICE, TEAM
from simulator.league.arrays import Floats, Ints
from simulator.league.auction import Auction
from simulator.squad.season import wins

Part = TypeVar("Part")
# From (runs, teams, width) squads, and the lakh paid for each player, to (runs, teams) cricket runs a season.
StrengthOf = Callable[[Ints, Ints], Floats]
# `GroupedSales` sums over this many groups of runs (batch means), so that its memory does not grow with the runs.
GROUPS = 50


def season_wins(auction: Auction, strengths: Sequence[StrengthOf], outcome: Outcome) -> Floats:
    """(measures, runs, teams) expected wins, by each measure of strength."""
    return wins(np.array([strength(outcome.state.squads, outcome.state.paid) for strength in strengths]), auction)


@dataclass(frozen=True)
class Scoring:
    """What to measure at the end of each run.

    `score` turns a batch's outcome into (runs, teams) expected wins, or into (measures, runs, teams) with
    expected wins first. `seats` limits the figures for each run to those teams. Each of `parts` summarises a batch
    as an object of its own class, whose class method `join` combines the batches.
    """

    score: Callable[[Outcome], Floats]
    seats: Sequence[int] | None = None
    parts: Sequence[Callable[[Outcome], object]] = ()

    def digest(self, outcome: Outcome) -> Digest:
        state, seats = outcome.state, slice(None) if self.seats is None else list(self.seats)
        scores = self.score(outcome).reshape(-1, *state.purse.shape)
        figures = (figure[..., seats] for figure in (scores, state.purse, state.size, state.overseas))
        return Digest._make((*figures, {type(part): part for part in (make(outcome) for make in self.parts)}))


class Digest(NamedTuple):
    """How the runs of one case ended."""

    scores: Floats  # (measures, runs, seats)
    purse: Ints  # (runs, seats) lakh left
    size: Ints  # (runs, seats) players in the squad
    overseas: Ints  # (runs, seats)
    parts: dict[Any, Any]  # by class

    @classmethod
    def join(cls, batches: Sequence[Digest]) -> Digest:
        *figures, parts = zip(*batches, strict=True)
        joined = {kind: kind.join([batch[kind] for batch in parts]) for kind in parts[0]}
        return cls._make((*(np.concatenate(figure, axis=-2) for figure in figures), joined))

    @property
    def runs(self) -> int:
        return len(self.purse)

    @property
    def wins(self) -> Floats:
        """(runs, seats) expected wins."""
        return np.asarray(self.scores[0])

    def part(self, kind: type[Part]) -> Part:
        return cast(Part, self.parts[kind])


class Purchases(NamedTuple):
    """How often each team bought each of some players, and the lakh that it paid in all. Both are (players, teams)."""

    times: Ints
    paid: Floats

    @classmethod
    def of(cls, auction: Auction, players: Sequence[int], outcome: Outcome) -> Purchases:
        """`players` are indices into `auction.players`."""
        sales, teams = outcome.sales, len(auction.teams)
        cells, size = sales[:, LOT].astype(np.int64) * teams + sales[:, TEAM], len(auction.players) * teams
        sums = (np.bincount(cells, weights, size).reshape(-1, teams) for weights in (None, sales[:, PRICE]))
        return cls._make(total[list(players)] for total in sums)

    @classmethod
    def join(cls, batches: Sequence[Purchases]) -> Purchases:
        return cls._make(map(sum, zip(*batches, strict=True)))


class GroupedSales(NamedTuple):
    """Sales summed by lot, buyer and group of runs, which is enough for paired intervals on prices and buyers."""

    keys: Ints  # (n,) each distinct (lot × teams + team) × GROUPS + group, ascending
    times: Floats  # (n,) how often it happened
    paid: Floats  # (n,) lakh in all

    @classmethod
    def of(cls, outcome: Outcome) -> GroupedSales:
        sales, teams = outcome.sales.astype(np.int64), outcome.state.purse.shape[1]
        keys = (sales[:, LOT] * teams + sales[:, TEAM]) * GROUPS + outcome.sale_runs % GROUPS
        return cls.join([cls(keys, np.ones(len(keys)), sales[:, PRICE].astype(float))])

    @classmethod
    def join(cls, batches: Sequence[GroupedSales]) -> GroupedSales:
        keys, *amounts = map(np.concatenate, zip(*batches, strict=True))
        distinct, index = np.unique(keys, return_inverse=True)
        return cls(distinct, *(np.bincount(index, amount).astype(float) for amount in amounts))


class Squads(NamedTuple):
    """The squads of the first runs. Both arrays are (runs, teams, width)."""

    players: Ints  # indices into `auction.players`, padded with -1
    lakh: Ints  # the price paid; 0 for a player who was already held

    @classmethod
    def of(cls, before_run: int, outcome: Outcome) -> Squads:
        runs = max(before_run - outcome.runs.start, 0)
        return cls(outcome.state.squads[:runs].copy(), outcome.state.paid[:runs].copy())

    @classmethod
    def join(cls, batches: Sequence[Squads]) -> Squads:
        return cls._make(map(np.concatenate, zip(*batches, strict=True)))
