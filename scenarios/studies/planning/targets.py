"""Whom to go after, and the walk-away price of each: played out where it matters most, and solved for the rest."""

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
# A place lists this many more targets than it is likely to buy for the side.
_SPARES = 2
_MOST_TARGETS = 15
# Under this share of the purse a price is lost in the luck of the day, so it is solved and not played out.
_LEAST_PLAYED = 0.025
# The same error in lakh matters less in a dearer player: from this share of the purse up, he gets fewer runs.
_FULL_RUNS_UNDER, _LEAST_RUNS_SHARE = 0.08, 0.35


@dataclass(frozen=True)
class Target:
    """`solved_lakh` is the MILP's own price, kept as a check on the other."""

    lot: int
    price: WalkAway
    solved_lakh: int


def shortlist(adviser: Adviser, asked: Sequence[int] = ()) -> list[int]:
    """Those locked or `asked` for, then those from whom we stand to gain most, a few for each position."""
    seat, room = adviser.seat, adviser.room
    chosen = [lot for lot in dict.fromkeys([*seat.brief.lock, *asked]) if lot < len(seat.most)]
    chosen = [lot for lot in chosen if lot in asked or seat.most[lot]]
    hopes = np.flatnonzero((room.p_ours >= _LEAST_CHANCE) & (seat.most > 0) & ~seat.unseen).tolist()
    gain = {lot: room.p_ours[lot] * room.wins_over(lot) for lot in hopes if lot not in chosen}
    open_places = np.ceil(starters_bought(adviser) - 0.25) + _SPARES
    found = []
    for lot in sorted(gain, key=gain.__getitem__, reverse=True):
        open_places[seat.strength.positions[lot]] -= 1
        if open_places[seat.strength.positions[lot]] >= 0 and gain[lot] >= room.p_ours[lot] * _LEAST_WINS:
            found.append(lot)
    # The best at each position is kept before the third best at any.
    firsts = {seat.strength.positions[lot]: lot for lot in reversed(found)}.values()
    kept = set(sorted(found, key=lambda lot: lot not in firsts)[:_MOST_TARGETS])
    return chosen + [lot for lot in found if lot in kept]


def starters_bought(adviser: Adviser) -> Floats:
    """(positions,) how many of the side that we end with are still to be bought, on average."""
    seat, squads = adviser.seat, adviser.room.squads
    bought = seat.strength.picked(squads)[:, 0] & ~np.isin(squads, seat.squad)
    return np.bincount(seat.strength.positions[squads[bought]], minlength=len(POSITIONS)) / len(squads)


def price_targets(adviser: Adviser, lots: Sequence[int], play: int, effort: Effort) -> list[Target]:
    """The first `play` of those who are dear enough are played out, and the rest corrected by what that shows."""
    seat = adviser.seat
    _ = adviser.best  # saves a solve for each target who is not in it
    with on_cores([partial(adviser.solved, lot) for lot in lots], effort.workers, processes=False) as solves:
        solved = dict(zip(lots, solves, strict=True))
    # The two err in different ways: in a mega auction their mean lies nearer to a play-out than either.
    guess = {lot: (solved[lot].lakh + min(adviser.limits[lot], seat.most[lot])) / 2 for lot in lots}
    free = [lot for lot in lots if seat.most[lot] and lot not in seat.brief.lock and not seat.unseen[lot]]
    playing = [lot for lot in free if guess[lot] >= _LEAST_PLAYED * seat.purse_lakh][:play]
    found = _play_out(seat, {lot: guess[lot] for lot in sorted(playing, key=guess.__getitem__)}, effort)
    played = {lot: adviser.as_bids(lot, level) for lot, level in found}
    corrected = _corrected(adviser, {lot: guess[lot] for lot in free}, played)
    return [Target(lot, played.get(lot) or corrected.get(lot, solved[lot]), solved[lot].lakh) for lot in lots]


def _play_out(seat: TeamContext, guesses: dict[int, float], effort: Effort) -> Iterator[tuple[int, BreakEven]]:
    """The first target is shared among the workers, and then each takes whole targets."""
    if not guesses:
        return
    shares = np.clip(_FULL_RUNS_UNDER * seat.purse_lakh / np.array([*guesses.values()]), _LEAST_RUNS_SHARE, 1)
    runs = dict(zip(guesses, np.ceil(effort.runs * shares).astype(int).tolist(), strict=True))
    first, *rest = guesses
    found = find_break_even(seat, first, guesses[first], replace(effort, runs=runs[first], report=None))
    yield first, found
    # Money is worth least around the cheapest, so his rate errs toward trying a second price for the others.
    tasks = [
        (
            partial(find_break_even, seat, lot, guesses[lot], Effort(runs[lot], effort.seed, jobs=1), found.rate),
            runs[lot],
        )
        for lot in rest
    ]
    processes = worth_processes(seat.auction, 2 * len(rest), min(runs.values()))
    yield from zip(rest, run_tasks(tasks, effort, processes), strict=True)


def _corrected(adviser: Adviser, solved: dict[int, float], played: dict[int, WalkAway]) -> dict[int, WalkAway]:
    """`solved` prices, scaled down if play-outs were lower, with the range by which the nearest in price differed."""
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
