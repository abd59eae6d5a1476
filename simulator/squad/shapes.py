"""The shapes that a side may take: how many in each position, and what an awkward balance costs.

The quotas define the model. The compiled picker reads them as a table, and the MILP as constraints. Both are exact
because any two groups of positions are nested or disjoint (a laminar family) and the costs are convex.
"""

from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple

import numpy as np

from simulator.league.arrays import Floats, Ints
from simulator.league.errors import UserError
from simulator.league.players import Position
from simulator.league.rules import Rules

POSITIONS = tuple(Position)
OPENER, MIDDLE, KEEPER, ALLROUNDER, NEW_BALL, DEATH, SPIN = range(len(POSITIONS))
PACE = (NEW_BALL, DEATH)
FRONT_LINE = (*PACE, SPIN)
BOWLING_OPTIONS = (ALLROUNDER, *FRONT_LINE)

# The wider group that covers for injuries and form has this many more players, and more from overseas.
COVER, OVERSEAS_COVER = 5, 2
# The share of matches played by one of the side, of its cover, and of the rest: `calibration.appearance_shares` on
# the IPL to 2017, before any shipped auction.
APPEARANCE_SHARES = (0.81, 0.31, 0.06)
# Impact already allows for the matches that a regular misses, so he counts by his share of the others.
_AVAILABLE = 0.85
SIDE_SHARE, COVER_SHARE, RESERVE_SHARE = (share / _AVAILABLE for share in APPEARANCE_SHARES)


@dataclass(frozen=True)
class Quota:
    """From `low` to `high` players in these positions cost nothing.

    `under` and `over` hold the cost, in runs a season, of each further one short or extra. Past them it is illegal,
    as it is under the number that a coach has `insisted` on for a single position.
    """

    positions: tuple[int, ...]
    low: int
    high: int
    under: tuple[float, ...] = ()
    over: tuple[float, ...] = ()
    insisted: int = 0

    @property
    def most(self) -> int:
        return self.high + len(self.over)

    def cost(self, counts: Ints) -> Floats:
        costs = [np.inf, *np.cumsum(self.under)[::-1], *[0] * (self.high - self.low + 1), *np.cumsum(self.over), np.inf]
        cost = np.array(costs, dtype=np.float32).take(counts - (self.low - len(self.under) - 1), mode="clip")
        return np.where(counts < self.insisted, np.inf, cost)


@dataclass(frozen=True)
class Layer:
    """A group picked from the squad, whose worth counts `weight` times towards its strength.

    `quotas` start with one for each position, in order.
    """

    weight: float
    size: int
    overseas: int
    quotas: tuple[Quota, ...]


class ShapeTable(NamedTuple):
    """A layer as the picker reads it. Position counts have the code `counts @ strides`.

    `penalty[code]` is the cost of the best shape that replacements can complete them to; infinite if there is none.
    """

    penalty: Floats
    strides: Ints
    size: int
    overseas: int


def usual_quicks(rules: Rules) -> int:
    """The specialist quicks that a side wants. Women's sides bowl more spin, and the WPL's seldom field a third."""
    return 2 if rules.gender == "female" else 3


def layers(rules: Rules, minimums: tuple[tuple[Position, int], ...] = ()) -> tuple[Layer, Layer]:
    """The side, with a coach's `minimums` for it, and the wider group.

    The free ranges are what IPL sides mostly fielded from 2018 to 2023, and the illegal ones what they hardly ever
    did. The costs are judgement: a clearly better player is worth picking out of position, and a slightly better one
    is not. A regular's impact is some 50 runs. A twelve must have its usual quicks: real ones with fewer lean on an
    all-rounder's pace, which positions do not tell from spin.
    """
    extra, quicks = rules.side_size - 11, usual_quicks(rules)
    side = [
        Quota((OPENER,), 1, 2, under=(15,), over=(12, 30)),  # one will do, since many keepers open
        Quota((MIDDLE,), 1, 4, under=(10,), over=(10,)),
        Quota((KEEPER,), 1, 2, over=(8, 20)),
        Quota((ALLROUNDER,), 1, 3, under=(8,), over=(15,)),
        Quota((NEW_BALL,), 1, 3, under=(15,)),
        Quota((DEATH,), 1, 3, under=(20,)),
        Quota((SPIN,), 1, 5 - quicks, over=(15,)),
        Quota(PACE, quicks, 4, under=() if extra else (20,)),
        Quota(FRONT_LINE, 4 + extra, 5, under=(20,), over=(30,)),  # a sixth has few overs left to bowl
        Quota(BOWLING_OPTIONS, 6, 7 + extra, under=(15,), over=(20,)),
    ]
    for position, least in minimums:
        index = POSITIONS.index(position)
        side[index] = replace(side[index], insisted=least)
    wider = (
        Quota((OPENER,), 2, 3, under=(10,), over=(12,)),
        Quota((MIDDLE,), 2, 4, under=(10,), over=(10,)),
        Quota((KEEPER,), 2, 3, under=(25,), over=(15,)),
        Quota((ALLROUNDER,), 1, 4, under=(10,)),
        Quota((NEW_BALL,), 1, 4, under=(15,)),
        Quota((DEATH,), 1, 4, under=(20,)),
        Quota((SPIN,), 2, 3, under=(25,), over=(25,)),
        Quota(PACE, 4, 6, under=(25,)),
        Quota(FRONT_LINE, 6 + extra, 8 + extra, under=(20,), over=(25,)),
        Quota(BOWLING_OPTIONS, 8, 10 + extra, under=(15,), over=(20,)),
    )
    abroad = rules.side_overseas_max
    return (
        Layer(SIDE_SHARE - COVER_SHARE, rules.side_size, abroad, tuple(side)),
        Layer(COVER_SHARE - RESERVE_SHARE, rules.side_size + COVER, abroad + OVERSEAS_COVER, wider),
    )


@cache
def shape_table(layer: Layer) -> ShapeTable:
    """Tabulate a layer's cost for every count by position."""
    # One count past the most keeps the picker's look at the next player inside the table.
    lengths = [min(quota.most, layer.size) + 2 for quota in layer.quotas[: len(POSITIONS)]]
    counts = np.indices(lengths, dtype=np.int8, sparse=True)
    penalty: Floats = np.zeros((), dtype=np.float32)
    for quota in (*layer.quotas, Quota(tuple(range(len(POSITIONS))), layer.size, layer.size)):
        penalty = penalty + quota.cost(np.asarray(sum(counts[position] for position in quota.positions)))
    for axis, length in enumerate(lengths):
        along = np.moveaxis(penalty, axis, 0)
        for count in reversed(range(length - 1)):
            np.minimum(along[count], along[count + 1], out=along[count])
    if np.isinf(penalty.flat[0]):
        asked = (f"{POSITIONS[q.positions[0]]} {q.insisted} (at most {q.most})" for q in layer.quotas if q.insisted)
        raise UserError(f"No side of {layer.size} that can bat, keep and bowl has these minimums: {', '.join(asked)}.")
    return ShapeTable(penalty.ravel(), np.array(penalty.strides) // penalty.itemsize, layer.size, layer.overseas)
