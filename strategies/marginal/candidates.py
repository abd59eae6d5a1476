"""The players still to come, ranked by net value at each shadow price of money."""

from typing import NamedTuple

import numpy as np

from simulator.compiled import at, kernel
from simulator.engine.setup import StartingState
from simulator.engine.state import NOBODY, PASSED
from simulator.league.arrays import Flags, Floats, Ints
from simulator.squad.curse import Curse
from simulator.squad.picking import CLASSES
from simulator.squad.strength import SideStrength

# Shadow prices of money lie on a grid with this step in the logarithm, from 1/40 of the room's average to 12 times it.
RATE_STEP, AVERAGE_RATE_INDEX, _RATES_ABOVE_AVERAGE = 0.12, 31, 21
# How many of each class are ranked, and about how many rankings are kept for the sets called in full and for the rest.
_RANKED, _EARLY_GROUPS, _LATE_GROUPS = 10, 32, 8
# How many of each class it nominates for the accelerated round, and for a recall.
_SHORTLIST, _RECALLED = 5, 2


class Candidates(NamedTuple):
    """One team's valuation of the list. Values are in runs of strength a season, and a group is one or more sets."""

    seat: int
    classes: Ints  # (lots,) as in `squad.picking`
    value: Floats  # (lots,) 0 for a player whom it cannot hope to win
    price: Floats  # (lots,) lakh that it expects to need to win him
    rates: Floats  # (rates,) the grid of shadow prices of a lakh
    ranked: Ints  # (groups, rates, CLASSES, n) lots to come, best first, padded with NOBODY; (runs, 1, ...) in a recall
    group: Ints  # (stages,)
    reserves: Floats  # (groups, rates, n) net value of the nth best reserve to come: the least that a slot is worth
    side_weight: float  # the three `SideStrength.weights`
    cover_weight: float
    reserve_weight: float
    cover_rate_shift: int  # cover is ranked at a rate this many grid steps higher, since its value counts for less
    owner: Ints  # (lots,) `State.owner` at the start; a player has been called once that changes
    expected_log_money: Floats  # (stages,) log lakh that the average team would have if the auction went as forecast
    own_value: Floats  # (lots,) his value when he is the current lot
    curse: Curse
    least_rate: float  # the runs that a lakh is worth to the owner if it is not spent
    elasticity: float = 0.0  # of prices to the money in the room
    use_fallbacks: bool = True  # whether others of the lot's class count as alternatives to him
    recall: bool = False
    rounds_left: int = 0  # in a recall, how many more will follow
    last_round: bool = False  # whether this is the last recall


def shortlist(start: StartingState, classes: Ints, value: Floats) -> Flags:
    """(lots,) the players whom it expects to be called: the sets called in full, then the best few of each class."""
    listed = np.zeros(len(value), bool)
    listed[start.to_come[: start.called_in_full]] = True
    listed[best_of_each_class(start.to_come[start.called_in_full :], value, classes, _SHORTLIST)[0]] = True
    return listed & (value > 0)


def awaiting_recall(start: StartingState) -> Flags:
    """(lots,) the players who have gone unsold and can be called again."""
    passed = (start.state.owner[0] == PASSED) & (start.auction.rules.recall_rounds > 0)
    passed[start.to_come] = False
    return np.asarray(passed & ~start.finally_unsold)


def candidates_of(
    start: StartingState,
    seat: int,
    strength: SideStrength,
    value: Floats,
    price: Floats,
    expected_log_money: Floats,
    least_rate: float,
) -> Candidates:
    """Rank the players to come, whose `value` and `price` are (lots,), for each group of sets and each rate."""
    classes, (side, cover, reserve) = strength.classes[: len(value)], map(float, strength.weights)
    slots = max(int((start.terms.squad_max - start.state.size).sum()), 1)
    value_on_offer = np.sort(np.minimum(value, strength.values.max(initial=1)))[-slots:].sum()
    average = max(max(value_on_offer, 1) / max(start.state.purse.sum(), 1), least_rate)
    rates = average * np.exp(RATE_STEP * np.arange(-AVERAGE_RATE_INDEX, _RATES_ABOVE_AVERAGE + 1))

    # Each set called in full starts a group. Later sets, where little is at stake, share groups.
    starts = np.flatnonzero(np.diff(start.sets, prepend=-1))
    early, late = starts[starts <= start.called_in_full], starts[starts > start.called_in_full]
    starts = np.concatenate([[0], early[1 :: 1 + len(early) // _EARLY_GROUPS], late[:: 1 + len(late) // _LATE_GROUPS]])
    listed = np.flatnonzero(shortlist(start, classes, value)[start.to_come])
    # The best of those who went unsold before the simulation began will be recalled after all the rest.
    again = best_of_each_class(np.flatnonzero(awaiting_recall(start) & (value > 0)), value, classes, _RECALLED)[0]
    coming, stages = np.append(start.to_come[listed], again), np.append(listed, np.full(len(again), len(start.to_come)))
    # The last group is for when every lot has been called, and holds only those who will be recalled.
    group_starts = np.append(starts, len(start.to_come))
    ranked = np.full((len(group_starts), len(rates), CLASSES, _RANKED), NOBODY, np.int16)
    net = value[coming] - rates[:, None] * price[coming] / (side + cover + reserve)
    order = np.argsort(-net, kind="stable")
    _rank_to_come(coming[order], stages[order], classes, group_starts, np.zeros(CLASSES, int), ranked)
    reserves = np.zeros((len(group_starts), len(rates), start.terms.squad_max))
    as_reserve = (reserve * value[coming] - rates[:, None] * price[coming]).clip(0)
    useful = (start.terms.overseas[coming] == 0) & (as_reserve[0] > 0)
    for index, first_stage in enumerate(starts):
        best = np.sort(as_reserve[:, useful & (stages >= first_stage)])[:, ::-1][:, : reserves.shape[2]]
        reserves[index, :, : best.shape[1]] = best
    group = np.searchsorted(group_starts, np.arange(len(start.to_come) + 1), side="right") - 1
    shift = round(np.log((side + cover + reserve) / (cover + reserve)) / RATE_STEP)
    tables, weights = (rates, ranked, group, reserves), (side, cover, reserve, shift)
    owner = start.state.owner[0]
    return Candidates(
        seat, classes, value, price, *tables, *weights, owner, expected_log_money, value, strength.curse, least_rate
    )


@kernel
def _rank_to_come(lots: Ints, stages: Ints, classes: Ints, group_starts: Ints, counts: Ints, ranked: Ints) -> None:
    """Fill `Candidates.ranked` from `lots` and their `stages`, both (rates, n) and best first. `counts` is scratch."""
    for group in range(len(group_starts)):
        for rate in range(len(lots)):
            for kind in range(CLASSES):
                counts[kind] = 0
            for place in range(lots.shape[1]):
                kind = classes[at(lots[rate, place])]
                if stages[rate, place] >= group_starts[group] and counts[at(kind)] < _RANKED:
                    ranked[group, rate, at(kind), at(counts[at(kind)])] = lots[rate, place]
                    counts[at(kind)] += 1


def recall_candidates(candidates: Candidates, owner: Ints, price: Floats, rounds_left: int) -> Candidates:
    """The candidates in a recall: in each run, the best few unsold players of each class, at `price` (lots,)."""
    ranked = np.full((len(owner), 1, CLASSES, _RECALLED), NOBODY, np.int16)
    # They have gone unsold once, so the whole of the winner's curse applies.
    value = np.where(candidates.value > 0, candidates.own_value - candidates.curse.runs, 0)
    order = np.argsort(candidates.rates[AVERAGE_RATE_INDEX // 2] * price - value, kind="stable")
    order = order[value[order] > 0]
    for kind in range(CLASSES):
        lots = order[candidates.classes[order] == kind]
        unsold = owner[:, lots] < 0
        for rank in range(_RECALLED if len(lots) else 0):
            first = unsold.argmax(axis=1)
            ranked[:, 0, kind, rank] = np.where(unsold.any(axis=1), lots[first], NOBODY)
            unsold[np.arange(len(owner)), first] = False
    return candidates._replace(
        value=value,
        price=price,
        ranked=ranked,
        elasticity=0.0,
        recall=True,
        rounds_left=rounds_left,
        last_round=not rounds_left,
    )


def best_of_each_class(players: Ints, values: Floats, classes: Ints, count: int) -> tuple[Ints, Ints]:
    """The `count` most valuable of `players` in each class, and the rank of each within his class."""
    players = players[np.lexsort((-values[players], classes[players]))]
    ranks = np.arange(len(players)) - np.searchsorted(classes[players], classes[players])
    return players[ranks < count], ranks[ranks < count]
