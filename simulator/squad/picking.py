"""Picking the best side from a squad, compiled. A player's class is `position * 2 + overseas`."""

import numpy as np

from simulator.compiled import at, kernel, step
from simulator.league.arrays import Floats, Ints
from simulator.squad.shapes import POSITIONS, ShapeTable

POSITION_COUNT = len(POSITIONS)
CLASSES = 2 * POSITION_COUNT
# One more than any layer may have in a position. A length known when compiling lets short loops be unrolled.
DEPTH = 6


@step
def insert_sorted(row: Floats, value: float) -> None:
    """Put a value in its place in a descending `row` (DEPTH,), and lose the last."""
    for place in range(DEPTH):
        ahead = row[place]
        row[place] = value if value > ahead else ahead
        value = value if value < ahead else ahead


@step
def pick_side(lists: Floats, table: ShapeTable, taken: Ints) -> float:
    """The worth of the best side, leaving in `taken` (CLASSES,) how many it has from the head of each list.

    `lists`: (CLASSES, DEPTH) runs, each row descending, and padded with 0.
    Worth is a valuated matroid, so adding the best player each time is exact; so then is giving up overseas players
    one at a time, each by the cheapest single swap.
    """
    penalty, strides = table.penalty, table.strides
    for kind in range(CLASSES):
        taken[kind] = 0
    code, abroad, total = 0, 0, 0.0
    for _ in range(table.size):
        best, chosen = -np.float64(penalty[at(code)]), -1
        for position in range(POSITION_COUNT):
            home = lists[2 * position, at(taken[2 * position])]
            away = lists[2 * position + 1, at(taken[2 * position + 1])]
            gain = (away if away > home else home) - penalty[at(code + strides[position])]
            chosen = 2 * position + (away > home) if gain > best else chosen
            best = gain if gain > best else best
        if chosen < 0:
            break
        total += lists[at(chosen), at(taken[at(chosen)])]
        taken[at(chosen)] += 1
        code += strides[at(chosen >> 1)]
        abroad += chosen & 1

    for _ in range(abroad - table.overseas):
        best, leaves, enters = -np.float64(np.inf), 0, -1
        for out in range(POSITION_COUNT):
            if taken[2 * out + 1]:
                lost, without = lists[2 * out + 1, at(taken[2 * out + 1] - 1)], code - strides[out]
                swap, chosen = -np.float64(penalty[at(without)]), -1
                for position in range(POSITION_COUNT):
                    home = lists[2 * position, at(taken[2 * position])]
                    gain = home - penalty[at(without + strides[position])]
                    chosen = position if gain > swap else chosen
                    swap = gain if gain > swap else swap
                if swap - lost > best:
                    best, leaves, enters = swap - lost, out, chosen
        taken[2 * leaves + 1] -= 1
        total -= lists[2 * leaves + 1, taken[2 * leaves + 1]]
        code -= strides[leaves]
        if enters >= 0:
            total += lists[2 * enters, taken[2 * enters]]
            taken[2 * enters] += 1
            code += strides[enters]
    return float(total - penalty[at(code)])


@kernel
def pick_sides(
    squads: Ints,
    values: Floats,
    changes: Floats,
    classes: Ints,
    tables: tuple[ShapeTable, ...],
    lists: Floats,
    taken: Ints,
    worth: Floats,
) -> None:
    """Fills `worth` (squads, layers + 1), whose last column is for everyone, and `taken` (squads, layers, CLASSES).

    `changes`, shaped as `squads`, are added to `values`. `lists` (CLASSES, DEPTH) is room to work in.
    """
    for row in range(squads.shape[0]):
        for kind in range(CLASSES):
            for place in range(DEPTH):
                lists[kind, place] = 0.0
        everyone = 0.0
        for slot in range(squads.shape[1]):
            player = squads[row, slot]
            if player >= 0:
                value = max(values[at(player)] + changes[row, slot], 0.0)
                everyone += value
                insert_sorted(lists[at(classes[at(player)])], value)
        for layer in range(len(tables)):
            worth[row, layer] = pick_side(lists, tables[layer], taken[row, layer])
        worth[row, len(tables)] = everyone
