"""How high a franchise agent goes. Compiled.

The logarithm of a limit is the room's view of the player, plus the side's taste for him and its own whim, plus a
weighted sum of its motives. The weights are what tell one kind of agent from another.
"""

from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from simulator.compiled import at, kernel, step
from simulator.engine.random_keys import mix_keys
from simulator.engine.state import NOBODY, State, Terms
from simulator.league.arrays import Floats, Ints
from strategies.agent.list_outlook import ListOutlook
from strategies.agent.state import (
    CEILING,
    FREE,
    HOLES,
    MEAN_HOLE,
    MEANS,
    MONEY,
    OTHERS,
    OWED,
    PLACES,
    POINTS,
    SHORT,
    AgentState,
    first_seat,
)

# All that moves a limit. A whim is weighted by the spread, and thrift only says whether money held the side back.
MOTIVES = ("need", "panic", "points", "wealth", "places", "lift", "target", "inflation", "whim", "thrift")
LIFT, TARGET, INFLATION, WHIM, THRIFT = range(len(MOTIVES))[-5:]

NORMAL = np.array([NormalDist().inv_cdf((level + 0.5) / 256) for level in range(256)], np.float32)
# A table is several times quicker than exp, and 0.4% is finer than any ladder.
_STEPS = 256
_EXP = np.exp(np.arange(17 * _STEPS) / _STEPS).astype(np.float32)
# A side will put at least this share of its spare money on one player, however many places it has to fill.
_BOLDEST_SHARE = np.float32(0.3)
_ZERO = np.float32(0)


class AgentArrays(NamedTuple):
    views: Floats  # (lots, 1 or 256) log lakh: equally likely views that the room may take
    bias: Floats  # (lots, seats) log
    weights: Floats  # (lots, motives)
    marks: Ints  # the same shape as `views`: how far he is from a bid at that view, for `nominate`
    par: Floats  # (stages, 3) what `AgentState.room` would hold if the day went as forecast
    keep_back: Floats  # (stages,) lakh saved for each other open place
    reach: float  # a side whose log limit is this close to the base price still bids it
    fill: float  # how much further it reaches when places are being left open


@step
def draw_room_view(
    terms: Terms, agent_arrays: AgentArrays, agent_state: AgentState, run: int, lot: int
) -> tuple[np.uint64, np.uint64]:
    """Random bits for a player in a run, and which of his `views` the room takes."""
    luck = mix_keys(agent_state.view_keys[run], terms.lot_keys[lot])
    return luck, luck & at(agent_arrays.views.shape[1] - 1)


@kernel
def compute_limits(
    terms: Terms,
    state: State,
    outlook: ListOutlook,
    agent_arrays: AgentArrays,
    agent_state: AgentState,
    urgency: Floats,
    limits: Floats,
    motives: Floats | None,
) -> None:
    """Fill `limits` (runs, seats). For the log of a single run, fill `motives` (seats, motives) of zeros too.

    Numba compiles a call with None apart, so keeping the motives costs the other runs nothing.
    `urgency` (2,) is added to a side's reach for a duty, and when it is short of the minimum.
    """
    seats, for_duty, when_short = len(agent_state.seats), urgency[0], urgency[1]
    least = np.float32(2 * terms.lowest_base)
    for run in range(len(limits)):
        if state.lot[run] == NOBODY:
            continue
        # All that the seats share is read first: the compiler cannot know that writing a limit leaves it unchanged.
        lot, stage = at(state.lot[run]), at(state.stage[run])
        abroad, position, duty = at(terms.overseas[lot]), at(outlook.position[lot]), at(outlook.duty[lot])
        places = at(PLACES) + abroad
        room_money, room_places = agent_state.room[run, MONEY], agent_state.room[run, places]
        (luck, taken), w = draw_room_view(terms, agent_arrays, agent_state, run, lot), agent_arrays.weights[lot]
        inflation = room_money - agent_arrays.par[stage, MONEY]
        view, spread = agent_arrays.views[lot, taken] + w[INFLATION] * inflation, w[WHIM]
        reach = np.float32(agent_arrays.reach + agent_arrays.fill * (room_places - agent_arrays.par[stage, places]))
        base, floor = np.float32(terms.opening[lot]), outlook.log_base[lot] - reach
        dry, keep_back = outlook.dry[stage, position], agent_arrays.keep_back[stage]
        weights, for_lift, for_target = (w[0], w[1], w[2], w[3], w[4]), w[LIFT], w[TARGET]
        batting, bowling, experience = outlook.skills[lot, 0], outlook.skills[lot, 1], outlook.skills[lot, 2]

        # Taste, and the motives that few sides have, are added up in the place that the limit will take.
        for seat in range(seats):
            limits[run, seat] = agent_arrays.bias[lot, seat]
        for rank in range(outlook.partners.shape[1] if for_lift else 0):
            owner = state.owner[run, at(max(outlook.partners[lot, rank], 0))]
            seat = agent_state.seat_of[at(max(owner, 0))]
            lift = outlook.partner_lift[lot, rank] * np.float32(np.int32((owner | seat) >= 0))
            limits[run, at(max(seat, 0))] += for_lift * lift
            if motives is not None:
                motives[at(max(seat, 0)), LIFT] += lift
        for word in range(agent_state.wanted.shape[2]):
            bits = np.int64(agent_state.wanted[lot, run, word])
            while bits:
                seat, bits = first_seat(word, bits), bits & (bits - 1)
                limits[run, at(seat)] += for_target
                if motives is not None:
                    motives[at(seat), TARGET] = 1

        for seat in range(seats):
            side = agent_state.sides[run, seat]
            hole = side[at(HOLES) + position]
            felt = (
                hole - side[MEAN_HOLE],
                max(hole, _ZERO) * dry,
                batting * side[POINTS] + bowling * side[POINTS + 1] + experience * side[POINTS + 2],
                side[MEANS + MONEY] - room_money,
                side[at(MEANS) + places] - room_places,
            )
            # The bits are already well mixed, so one multiplication gives each side a draw of its own.
            whim = NORMAL[luck * agent_state.team_keys[seat] >> at(56)]
            worth = view + limits[run, seat] + spread * whim
            worth += (weights[0] * felt[0] + weights[1] * felt[1]) + (weights[2] * felt[2] + weights[3] * felt[3])
            worth += weights[4] * felt[4]

            limit = most = _ZERO
            if worth + min(side[at(OWED) + duty], np.float32(1)) * for_duty + side[SHORT] * when_short >= floor:
                spare = side[at(CEILING) + abroad]
                most = max(max(spare - side[OTHERS] * keep_back, _BOLDEST_SHARE * spare), least)
                limit = _EXP[at(np.int32(min(max(worth * np.float32(_STEPS), _ZERO), np.float32(len(_EXP) - 1))))]
                limit, most = max(limit, base), min(most, side[at(FREE) + duty])
            limits[run, seat] = min(limit, most)
            if motives is not None:
                for motive in range(len(felt)):
                    motives[seat, motive] = felt[motive]
                motives[seat, INFLATION], motives[seat, WHIM], motives[seat, THRIFT] = inflation, whim, most < limit
