"""Chooses a plan's targets and their walk-away prices: by play-outs for the main ones, and by the MILP for the rest."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from scenarios.studies.planning.advice import Adviser, WalkAway
from scenarios.studies.planning.playout import BreakEven, find_break_even
from scenarios.studies.planning.team_context import TeamContext
from simulator.engine.batches import Effort, run_tasks, worth_processes
from simulator.engine.workers import on_cores
from simulator.league.arrays import Floats
from simulator.squad.shapes import POSITIONS

# A target ends up ours at least this often, and adds at least this many wins.
_LEAST_CHANCE, _LEAST_WINS = 0.08, 0.025
# Each position lists this many more targets than the team is likely to buy for its side.
_SPARES = 2
_MOST_TARGETS = 15
# Under this share of the purse a price is lost in the noise of a play-out, so it is solved and not played out.
_LEAST_PLAYED = 0.025
# The same error in lakh matters less in a dearer player: from this share of the purse up, he gets fewer runs.
_FULL_RUNS_UNDER, _LEAST_RUNS_SHARE = 0.08, 0.35


@dataclass(frozen=True)
class Target:
    """A lot to bid for, and its walk-away price. `solved_lakh` is the MILP's own price, kept as a check."""

    lot: int
    price: WalkAway
    solved_lakh: int


def shortlist(adviser: Adviser, asked: Sequence[int] = ()) -> list[int]:
    """The lots locked or `asked` for, then those from which we stand to gain most, a few for each position."""
    context, room = adviser.seat, adviser.room
    chosen = [lot for lot in dict.fromkeys([*context.brief.lock, *asked]) if lot < len(context.most)]
    chosen = [lot for lot in chosen if lot in asked or context.most[lot]]
    candidates = np.flatnonzero((room.p_ours >= _LEAST_CHANCE) & (context.most > 0) & ~context.needs_scouting).tolist()
    gain = {lot: room.p_ours[lot] * room.wins_over(lot) for lot in candidates if lot not in chosen}
    open_slots = np.ceil(starters_bought(adviser) - 0.25) + _SPARES
    found = []
    for lot in sorted(gain, key=gain.__getitem__, reverse=True):
        open_slots[context.strength.positions[lot]] -= 1
        if open_slots[context.strength.positions[lot]] >= 0 and gain[lot] >= room.p_ours[lot] * _LEAST_WINS:
            found.append(lot)
    # The best at each position is kept before the third best at any.
    firsts = {context.strength.positions[lot]: lot for lot in reversed(found)}.values()
    kept = set(sorted(found, key=lambda lot: lot not in firsts)[:_MOST_TARGETS])
    return chosen + [lot for lot in found if lot in kept]


def starters_bought(adviser: Adviser) -> Floats:
    """(positions,) how many of the side that we end with are still to be bought, on average."""
    context, squads = adviser.seat, adviser.room.squads
    bought = context.strength.picked(squads)[:, 0] & ~np.isin(squads, context.squad)
    return np.bincount(context.strength.positions[squads[bought]], minlength=len(POSITIONS)) / len(squads)


def price_targets(adviser: Adviser, lots: Sequence[int], play: int, effort: Effort) -> list[Target]:
    """Price `lots`: the first `play` that are dear enough by play-outs, and the rest by the MILP, scaled to match."""
    context = adviser.seat
    _ = adviser.best  # saves a solve for each target who is not in it
    with on_cores([partial(adviser.solved, lot) for lot in lots], effort.workers, processes=False) as solves:
        solved = dict(zip(lots, solves, strict=True))
    # The two err in different ways: in a mega auction their mean lies nearer to a play-out than either.
    guess = {lot: (solved[lot].lakh + min(adviser.limits[lot], context.most[lot])) / 2 for lot in lots}
    free = [
        lot for lot in lots if context.most[lot] and lot not in context.brief.lock and not context.needs_scouting[lot]
    ]
    playing = [lot for lot in free if guess[lot] >= _LEAST_PLAYED * context.purse_lakh][:play]
    found = _play_out(context, {lot: guess[lot] for lot in sorted(playing, key=guess.__getitem__)}, effort)
    played = {lot: adviser.as_bids(lot, crossing) for lot, crossing in found}
    corrected = _corrected(adviser, {lot: guess[lot] for lot in free}, played)
    return [Target(lot, played.get(lot) or corrected.get(lot, solved[lot]), solved[lot].lakh) for lot in lots]


def _play_out(context: TeamContext, guesses: dict[int, float], effort: Effort) -> Iterator[tuple[int, BreakEven]]:
    """Each target's break-even price. The workers share the first target's runs, and then each takes whole targets."""
    if not guesses:
        return
    shares = np.clip(_FULL_RUNS_UNDER * context.purse_lakh / np.array([*guesses.values()]), _LEAST_RUNS_SHARE, 1)
    runs = dict(zip(guesses, np.ceil(effort.runs * shares).astype(int).tolist(), strict=True))
    first, *rest = guesses
    found = find_break_even(context, first, guesses[first], replace(effort, runs=runs[first], report=None))
    yield first, found
    # Money is worth least around the cheapest, so his rate errs toward trying a second price for the others.
    search = partial(find_break_even, context, rate=found.rate)
    tasks = [(partial(search, lot, guesses[lot], Effort(runs[lot], effort.seed, jobs=1)), runs[lot]) for lot in rest]
    processes = worth_processes(context.auction, 2 * len(rest), min(runs.values()))
    yield from zip(rest, run_tasks(tasks, effort, processes), strict=True)


def _corrected(adviser: Adviser, solved: dict[int, float], played: dict[int, WalkAway]) -> dict[int, WalkAway]:
    """`solved` prices, scaled down if play-outs were lower. The range is the error seen at similar prices."""
    if not played:
        return {}
    ours, theirs = np.array([(solved[lot], played[lot].lakh) for lot in sorted(played)], float).T
    scale = min(theirs.sum() / max(ours.sum(), 1), 1)
    prices = {}
    for lot, lakh in solved.items():
        nearest = np.argsort(np.abs(ours - lakh), kind="stable")[: max(len(ours) // 2, 3)]
        miss = np.quantile(np.abs(theirs - scale * ours)[nearest], 0.9)
        middle, low, high = (adviser.seat.legal(lot, scale * lakh + shift) for shift in (0, -miss, miss))
        prices[lot] = WalkAway(middle, low, high, "solved")
    return prices
