"""A squad's strength in runs a season: a weighted sum of its best side, that side with its cover, and everyone."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Protocol

import numpy as np

from simulator.league.arrays import Flags, Floats, Ints
from simulator.league.players import Position
from simulator.league.rules import Rules
from simulator.squad.curse import NO_CURSE, Curse, curse_of
from simulator.squad.horizon import season_values
from simulator.squad.picking import CLASSES, DEPTH, pick_sides
from simulator.squad.shapes import POSITIONS, RESERVE_SHARE, Layer, ShapeTable, layers, shape_table
from simulator.valuation.board import Board

# A usual side, by position. It only names the holes when several would do.
_USUAL = np.array([2, 2.5, 1.2, 1.3, 1.4, 1.4, 2])
_TIE_BREAK = 1e-6
# More than any player is worth, so that one whom the coach always plays is picked first.
_FORCED_PICK_BONUS = 300.0


@dataclass(frozen=True)
class Side:
    """A picked side, as indices in `auction.players` by position and then value. Replacements fill the `holes`."""

    players: tuple[int, ...]
    positions: tuple[Position, ...]
    holes: tuple[Position, ...]
    cover: tuple[int, ...]


class SideRequirements(Protocol):
    """The part of a team's `Brief` that changes how its side is picked."""

    @property
    def side(self) -> Mapping[Position, int]: ...

    @property
    def plays(self) -> tuple[int, ...]: ...


@dataclass(frozen=True, eq=False)
class SideStrength:
    """Scores a squad by the sides that can be picked from it.

    `impact` (runs), `positions` (indices in `Position`) and `overseas` are all (players,).
    `dataclasses.replace(strength, impact=...)` is the same model on other values, which should be scaled to runs.
    A coach may set `side_minimums` by position, and name `regulars` who are in the side whatever their impact.
    `curse` lowers the value of a player who was bought under his forecast price, in `runs_at_prices`.
    """

    impact: Floats
    positions: Ints
    overseas: Flags
    rules: Rules
    side_minimums: tuple[tuple[Position, int], ...] = ()
    regulars: tuple[int, ...] = ()
    curse: Curse = NO_CURSE

    @classmethod
    def of(cls, board: Board, brief: SideRequirements | None = None, horizon: int = 1) -> SideStrength:
        """Over a `horizon` of several seasons, a player's value is his mean for one of them."""
        overseas = np.array([player.overseas for player in board.auction.players], dtype=np.bool_)
        impact = season_values(board, horizon).mean(axis=0)
        strength = cls(impact, board.positions, overseas, board.auction.rules, curse=curse_of(board))
        return replace(strength, side_minimums=tuple(brief.side.items()), regulars=brief.plays) if brief else strength

    @cached_property
    def unbriefed(self) -> SideStrength:
        """The same model without one team's brief, for scoring the other teams."""
        return replace(self, side_minimums=(), regulars=()) if self.side_minimums or self.regulars else self

    @cached_property
    def values(self) -> Floats:
        """(players,) the values on which sides are picked: impact, floored at 0, plus a bonus for `regulars`."""
        values = np.fmax(self.impact, 0, dtype=np.float64)
        values[list(self.regulars)] += _FORCED_PICK_BONUS
        return values

    def forced_pick_bonus(self, squads: Ints) -> Floats:
        """(n,) the runs that the bonus for `regulars` adds to each squad."""
        return np.asarray(_FORCED_PICK_BONUS * sum(self.weights) * np.isin(squads, self.regulars).sum(axis=1))

    @cached_property
    def classes(self) -> Ints:
        return (self.positions * 2 + self.overseas).astype(np.int64)

    @cached_property
    def layers(self) -> tuple[Layer, ...]:
        return layers(self.rules, self.side_minimums)

    @cached_property
    def tables(self) -> tuple[ShapeTable, ...]:
        return tuple(shape_table(layer) for layer in self.layers)

    @cached_property
    def weights(self) -> tuple[float, ...]:
        """The weight of each layer, then that of the whole squad."""
        return (*(layer.weight for layer in self.layers), RESERVE_SHARE)

    def runs(self, squads: Ints, scored_on: Floats | None = None) -> Floats:
        """(...) runs a season of `squads`: (..., width) indices in `auction.players`, padded with -1.

        With `scored_on` (players,), sides are still picked on `values`, but earn those runs, negative or not.
        """
        if squads.ndim > 2:
            return self.runs(squads.reshape(-1, squads.shape[-1]), scored_on).reshape(squads.shape[:-1])
        worth, taken = self._pick(squads, self.values if scored_on is None else self._ranking)
        if scored_on is not None:
            change = np.where(squads >= 0, (scored_on - self._ranking)[squads], 0)
            worth[:, :-1] += (self._picked(squads, taken) * change[:, None]).sum(axis=2)
            worth[:, -1] += change.sum(axis=1)
        runs = np.asarray(sum(weight * worth[:, layer] for layer, weight in enumerate(self.weights)))
        return runs - self.forced_pick_bonus(squads) if self.regulars and scored_on is None else runs

    def runs_at_prices(self, squads: Ints, paid: Ints, changes: Floats | float = 0.0) -> Floats:
        """`runs`, knowing the lakh `paid` for each of `squads`, and with any further `changes` to their values."""
        changes = np.broadcast_to(changes - self.curse.at(squads, paid), squads.shape)
        flat = squads.reshape(-1, squads.shape[-1])
        worth, _ = self._pick(flat, self.values, changes.reshape(flat.shape))
        runs = sum(weight * worth[:, layer] for layer, weight in enumerate(self.weights))
        return np.reshape(runs - self.forced_pick_bonus(flat) if self.regulars else runs, squads.shape[:-1])

    def picked(self, squads: Ints) -> Flags:
        """(n, layers, width): who is in each squad's side, and who in its wider group."""
        return self._picked(squads, self._pick(squads, self._ranking)[1])

    def side(self, squad: Sequence[int] | Ints) -> Side:
        members = np.array(squad, dtype=np.int64)
        members = members[members >= 0]
        members = members[np.lexsort((-self._ranking[members], self.positions[members]))]
        playing, wider = self.picked(members[None])[0]
        table = self.tables[0]
        filled = np.bincount(self.positions[members[playing]], minlength=len(POSITIONS))
        counts = filled.copy()
        for _ in range(table.size - filled.sum()):
            counts[np.lexsort((counts - _USUAL, table.penalty[counts @ table.strides + table.strides]))[0]] += 1
        return Side(
            players=tuple(members[playing].tolist()),
            positions=tuple(POSITIONS[index] for index in self.positions[members[playing]]),
            holes=tuple(POSITIONS[index] for index in np.repeat(np.arange(len(POSITIONS)), counts - filled)),
            cover=tuple(members[wider & ~playing].tolist()),
        )

    @cached_property
    def _ranking(self) -> Floats:
        """`values`, nudged so that a squad's own players go before replacements, and the least bad of them first."""
        return np.asarray(self.values + _TIE_BREAK / (1 - np.fmin(self.impact, 0)))

    def _pick(self, squads: Ints, values: Floats, changes: Floats | None = None) -> tuple[Floats, Ints]:
        if squads.size and squads.max() >= len(values):
            raise IndexError(f"A squad holds player {squads.max()}, but only {len(values)} are rated.")
        count = len(squads)
        worth = np.empty((count, len(self.weights)))
        taken = np.empty((count, len(self.tables), CLASSES), dtype=np.uint8)
        scratch = np.empty((CLASSES, DEPTH))
        squads = np.ascontiguousarray(squads, dtype=np.int16)
        changes = np.zeros(squads.shape, np.float32) if changes is None else np.array(changes, np.float32, order="C")
        pick_sides(squads, values, changes, self.classes, self.tables, scratch, taken, worth)
        return worth, taken

    def _picked(self, squads: Ints, taken: Ints) -> Flags:
        """Those whose rank within their class, in their own squad, is under the number taken from it."""
        priority = np.lexsort((-self._ranking, self.classes)).argsort().astype(np.int16)[squads]
        classes = np.where(squads >= 0, self.classes[squads], -1).astype(np.int8)
        rank = np.zeros(squads.shape, dtype=np.int16)
        for slot in range(squads.shape[1]):
            rank += (classes == classes[:, slot, None]) & (priority > priority[:, slot, None])
        return np.asarray(
            (rank[:, None] < np.take_along_axis(taken, classes[:, None], axis=2)) & (classes[:, None] >= 0)
        )
