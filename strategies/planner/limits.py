"""How high a franchise agent goes. Compiled.

The logarithm of a limit is the room's view of the player, plus the side's taste for him and its own whim, plus a
weighted sum of its motives. The weights are what tell one kind of agent from another.
"""

from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from simulator.compiled import kernel, step
from simulator.engine.chance import mix
from simulator.engine.state import NOBODY, State, Terms
from simulator.league.arrays import Flags, Floats
from strategies.planner.mind import MONEY, PLACES, Mind
from strategies.planner.outlook import NO_DUTY, Outlook

# A side's own motives, then the two that the whole room feels.
MOTIVES = ("need", "panic", "points", "lift", "target", "wealth", "places", "inflation", "squeeze")
LIFT, TARGET, INFLATION, SQUEEZE = (MOTIVES.index(name) for name in ("lift", "target", "inflation", "squeeze"))

NORMAL = np.array([NormalDist().inv_cdf((level + 0.5) / 256) for level in range(256)], np.float32)
# A table is several times quicker than exp, and 0.4% is finer than any ladder.
_STEPS = 256
_EXP = np.exp(np.arange(17 * _STEPS) / _STEPS).astype(np.float32)
# A side will put at least this share of its spare money on one player, however many places it has to fill.
_BOLDEST_SHARE = np.float32(0.3)
# A side nominates a player whom it falls this far short of wanting, since it may feel differently by then.
_NOMINATION_SLACK = 0.15
_ZERO = np.float32(0)
_at = np.uint64  # an unsigned index spares Numba its test for negative ones


class Temper(NamedTuple):
    views: Floats  # (lots, 1 or 256) log lakh: equally likely views that the room may take
    taste: Floats  # (lots, seats) log
    spread: Floats  # (lots,) the standard deviation of a side's whim
    weights: Floats  # (lots, motives)
    headroom: Floats  # (lots,) about the most that a side adds to the room's view
    par: Floats  # (stages, 3) what `Mind.room` would hold if the day went as forecast
    keep_back: Floats  # (stages,) lakh saved for each other open place
    reach: float  # a side whose log limit is this close to the base price still bids it
    fill: float  # how much further it reaches when places are being left open


@step
def _room_motives(terms: Terms, state: State, temper: Temper, mind: Mind, run: int, lot: int) -> tuple[float, float]:
    stage, places = _at(state.stage[run]), _at(PLACES + terms.overseas[lot])
    return mind.room[run, MONEY] - temper.par[stage, MONEY], mind.room[run, places] - temper.par[stage, places]


@step
def _side_motives(
    terms: Terms, state: State, outlook: Outlook, mind: Mind, run: int, lot: int, seat: int
) -> tuple[float, ...]:
    position, places = _at(outlook.position[lot]), _at(PLACES + terms.overseas[lot])
    hole, points = mind.holes[position, run, seat], np.float32(-1)
    for need in range(3):
        points += outlook.skills[lot, need] * mind.points[need, run, seat]
    return (
        hole - mind.holes[len(mind.holes) - 1, run, seat],
        max(hole, _ZERO) * outlook.dry[_at(state.stage[run]), position],
        points,
        mind.synergy[seat],
        np.float32(np.uint8(mind.wanted[lot, run, seat])),
        mind.side[MONEY, run, seat] - mind.room[run, MONEY],
        mind.side[places, run, seat] - mind.room[run, places],
    )


@step
def add_up_synergy(state: State, outlook: Outlook, mind: Mind, run: int, lot: int) -> None:
    for seat in range(len(mind.seats)):
        mind.synergy[seat] = 0
    for rank in range(outlook.partners.shape[1]):
        if outlook.partners[lot, rank] < 0:
            return
        owner = state.owner[run, _at(outlook.partners[lot, rank])]
        if owner >= 0 and mind.seat_of[_at(owner)] != NOBODY:
            mind.synergy[_at(mind.seat_of[_at(owner)])] += outlook.partner_lift[lot, rank]


@step
def _room_view(
    terms: Terms, state: State, temper: Temper, mind: Mind, run: int, lot: int
) -> tuple[np.uint64, float, float]:
    """The luck of this player in this run, the room's log price for him, and the least at which he gets a bid."""
    luck = mix(mind.view_keys[run], terms.lot_keys[lot])
    inflation, squeeze = _room_motives(terms, state, temper, mind, run, lot)
    view = temper.views[lot, luck & _at(temper.views.shape[1] - 1)]
    view += temper.weights[lot, INFLATION] * inflation + temper.weights[lot, SQUEEZE] * squeeze
    return luck, view, np.float32(temper.reach) + np.float32(temper.fill) * squeeze


@step
def _limit(
    terms: Terms,
    state: State,
    outlook: Outlook,
    temper: Temper,
    mind: Mind,
    run: int,
    lot: int,
    seat: int,
    room: tuple[np.uint64, float, float],
    urgency: tuple[float, float],
) -> float:
    luck, view, reach = room
    team, duty = _at(mind.seats[seat]), _at(outlook.duty[lot])
    whim = NORMAL[mix(luck, mind.team_keys[seat]) >> _at(56)]
    worth = view + temper.taste[lot, seat] + temper.spread[lot] * whim
    motives = _side_motives(terms, state, outlook, mind, run, lot, seat)
    for motive in range(len(motives)):
        worth += temper.weights[lot, motive] * motives[motive]

    on_duty = (duty != NO_DUTY) & (mind.owed[duty, run, seat] > 0)
    owed, others = mind.owed[NO_DUTY, run, seat] - on_duty, terms.squad_max - state.size[run, team] - 1
    spare, base = np.float32(state.ceiling[run, _at(terms.overseas[lot]), team]), np.float32(terms.opening[lot])
    most = max(spare - np.float32(others) * temper.keep_back[_at(state.stage[run])], _BOLDEST_SHARE * spare)
    most = min(max(most, np.float32(2 * terms.lowest_base)), spare)
    most = min(most, np.float32(state.purse[run, team] - owed * terms.lowest_base))

    reach += urgency[0] if on_duty else urgency[1] if state.size[run, team] < terms.squad_min else _ZERO
    limit = _EXP[_at(min(max(worth * np.float32(_STEPS), _ZERO), np.float32(len(_EXP) - 1)))]
    bids = (worth + reach >= outlook.log_base[lot]) & (on_duty | (others >= owed))
    return min(max(limit, base), most) if bids else _ZERO


@kernel
def work_out_limits(
    terms: Terms,
    state: State,
    outlook: Outlook,
    temper: Temper,
    mind: Mind,
    urgency: tuple[float, float],
    limits: Floats,
) -> None:
    """Fill `limits` (runs, seats). `urgency` is added to the reach for a duty, and when short of the minimum."""
    for run in range(len(limits)):
        if state.lot[run] != NOBODY:
            lot = _at(state.lot[run])
            room = _room_view(terms, state, temper, mind, run, lot)
            if temper.weights[lot, LIFT]:
                add_up_synergy(state, outlook, mind, run, lot)
            for seat in range(len(mind.seats)):
                limits[run, seat] = _limit(terms, state, outlook, temper, mind, run, lot, seat, room, urgency)


@kernel
def nominate(
    terms: Terms,
    state: State,
    outlook: Outlook,
    temper: Temper,
    mind: Mind,
    urgency: tuple[float, float],
    per_place: int,
    nominated: Flags,
) -> None:
    """Mark in `nominated` (runs, lots) those whom a side would bid for now, up to `per_place` for each open place."""
    for seat in range(len(mind.seats)):
        mind.synergy[seat] = 0
    for run in range(len(nominated)):
        keenest, names_left = _ZERO, 0
        for seat in range(len(mind.seats)):
            team = mind.seats[seat]
            places = terms.squad_max - state.size[run, team] if state.ceiling[run, 0, team] >= terms.lowest_base else 0
            mind.quota[seat] = per_place * places
            names_left += mind.quota[seat]
            if places and (mind.owed[NO_DUTY, run, seat] or state.size[run, team] < terms.squad_min):
                keenest = max(urgency[0] if mind.owed[NO_DUTY, run, seat] else urgency[1], keenest)
        for lot in range(nominated.shape[1] if names_left else 0):
            luck, view, reach = _room_view(terms, state, temper, mind, run, lot)
            reach += np.float32(_NOMINATION_SLACK)
            if (state.owner[run, lot] >= 0) | (view + temper.headroom[lot] + reach + keenest < outlook.log_base[lot]):
                continue
            for seat in range(len(mind.seats)):
                if mind.quota[seat]:
                    limit = _limit(terms, state, outlook, temper, mind, run, lot, seat, (luck, view, reach), urgency)
                    mind.quota[seat] -= limit >= terms.opening[lot]
                    nominated[run, lot] |= limit >= terms.opening[lot]


@kernel
def list_motives(terms: Terms, state: State, outlook: Outlook, temper: Temper, mind: Mind, motives: Floats) -> None:
    """Fill `motives` (seats, motives), unweighted, for the lot of the first run."""
    lot = state.lot[0]
    add_up_synergy(state, outlook, mind, 0, lot)
    for seat in range(len(mind.seats)):
        for place, motive in enumerate(_side_motives(terms, state, outlook, mind, 0, lot, seat)):
            motives[seat, place] = motive
        motives[seat, INFLATION], motives[seat, SQUEEZE] = _room_motives(terms, state, temper, mind, 0, lot)
