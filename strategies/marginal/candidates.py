"""Who is still to come, ranked for each price that a side might put on a lakh."""

import numpy as np

from simulator.compiled import bound
from simulator.engine.setup import StartingState
from simulator.engine.state import PASSED, read_only
from simulator.league.arrays import Flags, Floats, Ints
from simulator.squad.picking import CLASSES, DEPTH
from simulator.squad.strength import SideStrength
from strategies.marginal.quotas import quotas_of
from strategies.marginal.shadow_prices import RATE_STEP, price_lots
from strategies.marginal.state import Candidates, OptimizerState, Scratch

# The grid of runs a lakh reaches from a fortieth of the room's average to twelve times it.
_RUNGS_BELOW, _RUNGS_ABOVE = 31, 21
_RANKED, _MOST_GROUPS = 10, 32
# How many of each class it nominates for the accelerated round, and for a recall.
_SHORTLIST, _RECALLED = 5, 2
# Plans made before the prices of a lakh and a place count as settled.
_SETTLING = 20


def shortlist(start: StartingState, classes: Ints, value: Floats) -> Flags:
    """(lots,) those whom it counts on seeing: all that are called in full, and the best few of each class after."""
    listed = np.zeros(len(value), bool)
    listed[start.to_come[: start.called_in_full]] = True
    later = start.to_come[start.called_in_full :]
    listed[_heads(later[np.argsort(-value[later], kind="stable")], classes, _SHORTLIST)[0]] = True
    return listed & (value > 0)


def awaiting_recall(start: StartingState) -> Flags:
    """(lots,) those already passed over, if they can be called again."""
    passed = (start.state.owner[0] == PASSED) & (start.auction.rules.recall_rounds > 0)
    passed[start.to_come] = False
    return np.asarray(passed & ~start.finally_unsold)


def candidates_of(
    start: StartingState, team: int, strength: SideStrength, value: Floats, price: Floats, par: Floats
) -> Candidates:
    """`value` (runs) and `price` (lakh) are (lots,)."""
    classes, (side, cover, everyone) = strength.classes[: len(value)], strength.weights
    places = max(int((start.terms.squad_max - start.state.size).sum()), 1)
    runs_on_offer = np.sort(np.minimum(value, strength.values.max(initial=1)))[-places:].sum()
    average = max(runs_on_offer, 1) / max(start.state.purse.sum(), 1)
    rates = average * np.exp(RATE_STEP * np.arange(-_RUNGS_BELOW, _RUNGS_ABOVE + 1))

    # Each set called in full starts a group; later sets, where little is at stake, share them.
    openings = np.flatnonzero(np.diff(start.sets, prepend=-1))
    early, late = openings[openings <= start.called_in_full], openings[openings > start.called_in_full]
    openings = np.concatenate([[0], early[1 :: 1 + len(early) // _MOST_GROUPS], late[:: 1 + len(late) // 8]])
    listed = np.flatnonzero(shortlist(start, classes, value)[start.to_come])
    # The best of those passed over before it took its seat will come again, after all the rest.
    passed = np.flatnonzero(awaiting_recall(start) & (value > 0))
    again = _heads(passed[np.argsort(-value[passed], kind="stable")], classes, _RECALLED)[0]
    hoped, stages = np.append(start.to_come[listed], again), np.append(listed, np.full(len(again), len(start.to_come)))
    # The last group is for when every lot has been called, and holds only those who will come again.
    group_starts = np.append(openings, len(start.to_come))
    ranked = np.full((len(group_starts), len(rates), CLASSES, _RANKED), -1, np.int16)
    for kind in range(CLASSES):
        lots, due = hoped[classes[hoped] == kind], stages[classes[hoped] == kind]
        order = np.argsort(rates[:, None] * price[lots] / (side + cover + everyone) - value[lots], kind="stable")
        # (groups, rates, lots) each one's place, from 1, among those still to come.
        to_come = due[order] >= group_starts[:, None, None]
        place = to_come.cumsum(axis=2, dtype=np.int16)
        groups, rungs, _ = kept = np.nonzero(to_come & (place <= _RANKED))
        ranked[groups, rungs, kind, place[kept] - 1] = lots[order[kept[1:]]]
    reserves = np.zeros((len(group_starts), len(rates), start.terms.squad_max))
    for group, opening in enumerate(openings):
        lots = hoped[stages >= opening]
        lots = lots[start.terms.overseas[lots] == 0]
        best = -np.sort(rates[:, None] * price[lots] - everyone * value[lots], axis=1)[:, : reserves.shape[2]]
        reserves[group, :, : best.shape[1]] = best.clip(0)
    group_of = np.searchsorted(openings, np.arange(len(start.to_come) + 1), side="right") - 1
    group_of[-1] = len(openings)
    cover_rungs = round(np.log((side + cover + everyone) / (cover + everyone)) / RATE_STEP)
    weights = (float(side), float(cover), float(everyone))
    tables = rates, ranked, group_of, reserves
    return Candidates(
        team, classes, value, price, *tables, weights, cover_rungs, value, price, start.state.owner[0], par
    )


def recall_candidates(candidates: Candidates, owner: Ints, price: Floats, rounds_left: int) -> Candidates:
    """The prospects in a recall: in each run, the best few unsold players of each class, at `price` (lots,)."""
    ranked = np.full((len(owner), 1, CLASSES, _RECALLED), -1, np.int16)
    order = np.argsort(candidates.rates[_RUNGS_BELOW // 2] * price - candidates.value, kind="stable")
    order = order[candidates.value[order] > 0]
    for kind in range(CLASSES):
        lots = order[candidates.classes[order] == kind]
        unsold = owner[:, lots] < 0
        for rank in range(_RECALLED if len(lots) else 0):
            first = unsold.argmax(axis=1)
            ranked[:, 0, kind, rank] = np.where(unsold.any(axis=1), lots[first], -1)
            unsold[np.arange(len(owner)), first] = False
    return candidates._replace(price=price, ranked=ranked, elasticity=0.0, recall=True, rounds_left=rounds_left)


def initial_optimizer_state(
    start: StartingState, candidates: Candidates, strength: SideStrength, values: Floats
) -> OptimizerState:
    """One run, with the prices of a lakh and a place settled. `values` are (players,).

    The plan is made over and over, and the book takes the mean of its later prices.
    """
    terms, state, team, work = start.terms, start.state, candidates.team, new_scratch()
    squad, held = state.squads[0, team, : state.size[0, team]], np.zeros_like(work.lists[:1])
    players, ranks = _heads(squad[np.argsort(-values[squad], kind="stable")], strength.classes, DEPTH)
    held[0, strength.classes[players], ranks] = np.maximum(values[players], 0)
    book = OptimizerState(
        held, np.full(1, _RUNGS_BELOW), np.zeros((1, 2)), np.zeros((1, 2)), np.full(1, -1), np.ones(1)
    )
    # Any lot that it can afford will do to ask about; the last of them matters least to the plan.
    lot = np.flatnonzero(terms.opening <= state.ceiling[0, terms.overseas, team])[-1:].astype(np.int32)
    if len(lot):
        room, no_orders = (read_only(terms), read_only(state._replace(lot=lot))), quotas_of(start, team, [])
        plan, seen = bound(price_lots, *room, candidates, strength.tables, book, work, no_orders, np.zeros(1)), []
        for _ in range(2 * _SETTLING):
            plan()
            book.reviewed[0] = -1
            seen.append([book.rate[0], *book.place[0]])
        rate, *places = np.mean(seen[_SETTLING:], axis=0)
        book.rate[:], book.place[:] = round(rate), places
    return book


def new_scratch() -> Scratch:
    shape = (2, CLASSES, DEPTH)
    return Scratch(
        np.zeros(shape, np.float32),
        np.zeros(shape, np.int16),
        np.zeros(shape[:2], np.int64),
        np.zeros(CLASSES, np.int64),
    )


def _heads(players: Ints, classes: Ints, count: int) -> tuple[Ints, Ints]:
    """The first `count` of each class, and the rank of each within it."""
    kinds = classes[players]
    order = np.argsort(kinds, kind="stable")
    ranks = np.arange(len(order)) - np.searchsorted(kinds[order], kinds[order])
    return players[order][ranks < count], ranks[ranks < count]
