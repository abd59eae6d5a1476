"""Dominance pruning before a solve: a lot is dropped if enough others of his kind are as good and as cheap."""

import heapq
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from simulator.league.arrays import Flags, Floats, Ints
from simulator.squad.constraints import Constraint, CountConstraint, PriceCap, Situation
from simulator.squad.strength import SideStrength


@dataclass(frozen=True)
class Shortlist:
    """`lots` may be bought. `contenders` has, for each layer, those of them and of the held who could be picked.

    `counts` has each constraint that still needs a row, with its members as (players,) flags.
    """

    lots: list[int]
    contenders: list[list[int]]
    counts: list[tuple[CountConstraint, Flags]]


def shortlist(strength: SideStrength, situation: Situation, constraints: Sequence[Constraint]) -> Shortlist:
    values, lakh, held = strength.values, situation.lakh, list(situation.held)
    on_offer = np.zeros(len(values), dtype=np.bool_)
    on_offer[: len(lakh)] = situation.available & (lakh <= situation.purse_lakh)
    on_offer[held] = False
    counts = []
    for constraint in constraints:
        members = np.zeros(len(values), dtype=np.bool_)
        members[slice(None) if constraint.players is None else list(constraint.players)] = True
        if isinstance(constraint, PriceCap):
            on_offer[: len(lakh)] &= ~members[: len(lakh)] | (lakh <= constraint.lakh)
        elif constraint.most == constraint.least == 0 and not members[held].any():
            on_offer &= ~members
        else:
            counts.append((constraint, members))

    # Players stand in for each other only if every constraint counts both or neither.
    lots = np.flatnonzero(on_offer)
    lots = lots[np.lexsort((-values[lots], lakh[lots]))]
    kinds, room = np.zeros(len(lots), dtype=np.int64), np.full(len(lots), len(lots))
    for count, members in counts:
        kinds = np.unique(kinds * 2 + members[lots], return_inverse=True)[1]
        if count.most is not None:
            room = np.where(members[lots], np.minimum(room, count.most - members[held].sum()), room)

    wanted, contenders = _undominated(values[lots], kinds, room), []
    kinds = kinds * (strength.classes.max(initial=0) + 1) + strength.classes[lots]
    for layer in strength.layers:
        most = np.array([quota.most for quota in layer.quotas])[strength.positions[lots]]
        most = np.where(strength.overseas[lots], np.minimum(most, layer.overseas), most)
        picked = _undominated(values[lots], kinds, np.minimum(most, room)) & (values[lots] > 0)
        contenders.append([player for player in held if values[player] > 0] + lots[picked].tolist())
        wanted |= picked
    return Shortlist(lots[wanted].tolist(), contenders, counts)


def _undominated(values: Floats, kinds: Ints, room: Ints) -> Flags:
    """Of players in order of price, those with fewer than `room` of their kind before them who are as good."""
    best: dict[int, list[float]] = defaultdict(list)
    kept = np.zeros(len(values), dtype=np.bool_)
    for index, (value, kind, most) in enumerate(zip(values.tolist(), kinds.tolist(), room.tolist(), strict=True)):
        ahead = best[kind]
        if len(ahead) < most:
            heapq.heappush(ahead, value)
            kept[index] = True
        elif ahead and value > ahead[0]:
            heapq.heapreplace(ahead, value)
            kept[index] = True
    return kept
