"""Chooses the players whom a plan prices one by one, and settles their walk-away prices."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from scenarios.studies.planning.advice import Adviser
from scenarios.studies.planning.room_forecast import RoomForecast
from scenarios.studies.planning.walk_away import WalkAway, settled_price, worth_playing
from simulator.engine.batches import Effort, run_tasks, worth_processes
from simulator.league.arrays import Floats
from simulator.squad.shapes import POSITIONS

# A target ends up ours at least this often, and adds at least this many wins.
_LEAST_CHANCE, _LEAST_WINS = 0.08, 0.025
# Each position lists this many more targets than the team is likely to buy for its side.
_SPARES = 2
# A plan has this many targets, or this many for each starter to be bought if that is more.
_MOST_TARGETS, _FOR_EACH_STARTER = 15, 2
_DEAREST = 10
# No plan is built round a player whom his team is more likely to keep than to release.
_LIKELY_LISTED = 0.5


def shortlist(adviser: Adviser, asked: Sequence[int] = ()) -> list[int]:
    """The lots locked or `asked` for, then those from which we stand to gain most, a few for each position."""
    context, room = adviser.seat, adviser.room
    chosen = [lot for lot in dict.fromkeys([*context.brief.lock, *asked]) if lot < len(context.most)]
    chosen = [lot for lot in chosen if lot in asked or context.most[lot]]
    within_reach = (room.p_ours >= _LEAST_CHANCE) & (context.most > 0) & (context.auction.p_listed >= _LIKELY_LISTED)
    candidates = np.flatnonzero(within_reach & ~context.needs_scouting).tolist()
    gain = {lot: room.p_ours[lot] * room.wins_over(lot) for lot in candidates if lot not in chosen}
    starters = starters_bought(room)
    open_slots, found = np.ceil(starters - 0.25) + _SPARES, []
    for lot in sorted(gain, key=gain.__getitem__, reverse=True):
        open_slots[context.strength.positions[lot]] -= 1
        if open_slots[context.strength.positions[lot]] >= 0 and gain[lot] >= room.p_ours[lot] * _LEAST_WINS:
            found.append(lot)
    # The best at each position is kept before the third best at any.
    firsts = {context.strength.positions[lot]: lot for lot in reversed(found)}.values()
    most = max(_MOST_TARGETS, round(_FOR_EACH_STARTER * starters.sum()))
    kept = set(sorted(found, key=lambda lot: lot not in firsts)[:most])
    return chosen + [lot for lot in found if lot in kept]


def dearest(adviser: Adviser) -> list[int]:
    """The lots for sale with the highest forecast prices, dearest first. An owner will ask about each of them."""
    lots = np.flatnonzero(adviser.seat.for_sale & (adviser.seat.auction.p_listed >= _LIKELY_LISTED))
    return [int(lot) for lot in lots[np.argsort(-adviser.expected[lots], kind="stable")][:_DEAREST]]


def starters_bought(room: RoomForecast) -> Floats:
    """(positions,) how many of the side that we end with are still to be bought, on average."""
    context, squads = room.seat, room.squads
    bought = context.strength.picked(squads)[:, 0] & ~np.isin(squads, context.squad)
    return np.bincount(context.strength.positions[squads[bought]], minlength=len(POSITIONS)) / len(squads)


def settle_prices(adviser: Adviser, lots: Sequence[int], play: int, effort: Effort) -> dict[int, WalkAway]:
    """The walk-away price of each of `lots`. Only the first `play` that are worth playing out are played out."""
    context, alone = adviser.seat, Effort(effort.runs, effort.seed, jobs=1)
    left_quick = [lot for lot in lots if worth_playing(context, lot, adviser.quick(lot).lakh)][play:]
    settling = [lot for lot in lots if lot not in left_quick] if play else []
    tasks = [(partial(settled_price, context, lot, alone), effort.runs) for lot in settling]
    processes = worth_processes(context.auction, len(tasks), effort.runs)
    settled = dict(zip(settling, run_tasks(tasks, effort, processes), strict=True))
    return {lot: settled.get(lot) or adviser.quick(lot) for lot in lots}
