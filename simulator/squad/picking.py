"""Picking the best side from a squad, compiled. A player's class is `position * 2 + overseas`."""

import numpy as np

from simulator.compiled import at, kernel, step
from simulator.league.arrays import Floats, Ints
from simulator.squad.shapes import POSITIONS, ShapeTable

POSITION_COUNT = len(POSITIONS)
CLASSES = 2 * POSITION_COUNT
# One more than any layer may have in a position. A length known when compiling lets short loops be unrolled.
DEPTH = 6
_HOME, _OVERSEAS = 0, 1
# In place of a class: a replacement player, who is worth 0 and is not from overseas.
_REPLACEMENT = -1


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

    worth = total - penalty[at(code)]
    for _ in range(abroad - table.overseas):
        gain, leaves, enters = _best_swap(lists, table, taken, code, _OVERSEAS)
        code += _take(table, taken, leaves, -1) + _take(table, taken, enters, 1)
        worth += gain
    return float(worth)


@step
def repick_side(lists: Floats, table: ShapeTable, taken: Ints, kind: int) -> None:
    """Update `taken` after one player has joined the list of a class, no later than its first left out.

    It is exact, and far quicker than `pick_side`: he displaces one player, and if that changes a full count of
    overseas players, one more swap follows.
    """
    overseas, code, abroad = kind & 1, 0, 0
    for position in range(POSITION_COUNT):
        code += (taken[2 * position] + taken[2 * position + 1]) * table.strides[position]
        abroad += taken[2 * position + 1]
    code += _take(table, taken, kind, 1)
    like, like_leaves = _best_to_leave(lists, table, taken, code, overseas)
    unlike, unlike_leaves = _best_to_leave(lists, table, taken, code, 1 - overseas)
    code += _take(table, taken, unlike_leaves, -1)
    leaves = enters = _REPLACEMENT
    if abroad == table.overseas and unlike > (like if overseas else -np.inf):
        swap, leaves, enters = _best_swap(lists, table, taken, code, overseas)
        unlike += swap
    if like >= unlike:
        leaves, enters = like_leaves, unlike_leaves
    _take(table, taken, leaves, -1)
    _take(table, taken, enters, 1)


@step
def _take(table: ShapeTable, taken: Ints, kind: int, count: int) -> int:
    """Take `count` more of a class, and return the change in the side's code."""
    if kind == _REPLACEMENT:
        return 0
    taken[at(kind)] += count
    return int(count * table.strides[at(kind >> 1)])


@step
def _best_to_leave(lists: Floats, table: ShapeTable, taken: Ints, code: int, overseas: int) -> tuple[float, int]:
    """The class of home or of `overseas` player that is best left out, after minus his worth and the new penalty."""
    best, chosen = -np.inf if overseas else -np.float64(table.penalty[at(code)]), _REPLACEMENT
    for position in range(POSITION_COUNT):
        kind = 2 * position + overseas
        if taken[at(kind)]:
            worth = -lists[at(kind), at(taken[at(kind)] - 1)] - table.penalty[at(code - table.strides[position])]
            chosen = kind if worth > best else chosen
            best = worth if worth > best else best
    return best, chosen


@step
def _best_swap(lists: Floats, table: ShapeTable, taken: Ints, code: int, leaving: int) -> tuple[float, int, int]:
    """The best swap of an overseas player for a home one, or the reverse: its gain, who leaves and who enters."""
    penalty, strides = table.penalty, table.strides
    best, leaves, enters = -np.float64(np.inf), _REPLACEMENT, _REPLACEMENT
    for out in range(_REPLACEMENT if leaving == _HOME else 0, POSITION_COUNT):
        kind, lost, without = _REPLACEMENT, 0.0, code
        if out != _REPLACEMENT:
            kind = 2 * out + leaving
            if not taken[at(kind)]:
                continue
            lost, without = lists[at(kind), at(taken[at(kind)] - 1)], code - strides[at(out)]
        swap, chosen = -np.float64(penalty[at(without)]), _REPLACEMENT
        for position in range(POSITION_COUNT):
            other = 2 * position + 1 - leaving
            gain = lists[at(other), at(taken[at(other)])] - penalty[at(without + strides[position])]
            chosen = other if gain > swap else chosen
            swap = gain if gain > swap else swap
        if swap - lost > best:
            best, leaves, enters = swap - lost, kind, chosen
    return best + penalty[at(code)], leaves, enters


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
