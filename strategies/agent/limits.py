"""The kernels that compute a franchise agent's limit, and its final raise against a right to match."""

from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from simulator.compiled import Record, Records, at, kernel, step
from simulator.engine.random_keys import mix_keys
from simulator.engine.state import NOBODY, State, Terms
from simulator.league.arrays import Floats, Ints
from strategies.agent.list_outlook import ListOutlook
from strategies.agent.state import AgentState, pop_seat

# The terms of a log limit. The weight of "noise" is the spread. "thrift" has none: it records that money set the limit.
MOTIVES = ("need", "panic", "points", "wealth", "places", "lift", "target", "inflation", "noise", "thrift")
NEED, PANIC, POINTS, WEALTH, PLACES, LIFT, TARGET, INFLATION, NOISE, THRIFT = range(len(MOTIVES))

# Equally likely quantiles of the standard normal distribution. The top bits of a 64-bit random key choose one.
_DRAW_BITS = 8
NORMAL = np.array([NormalDist().inv_cdf((level + 0.5) / 2**_DRAW_BITS) for level in range(2**_DRAW_BITS)], np.float32)
_DRAW_SHIFT = 64 - _DRAW_BITS
# A table of exp in steps of 0.4%, which is finer than any ladder, up to more than any purse.
_EXP_STEPS = 256
_EXP = np.exp(np.arange(17 * _EXP_STEPS) / _EXP_STEPS).astype(np.float32)
# However many slots it has to fill, a team may spend this share of its ceiling, or this many lowest base prices.
_LEAST_SHARE, _LEAST_BASE_PRICES = np.float32(0.3), 2
_ZERO, _ONE = np.float32(0), np.float32(1)


class AgentArrays(NamedTuple):
    """An `AgentConfig` in the form that the kernels read."""

    views: Floats  # (lots, 1 or 256) log lakh: equally likely values that the room may put on the player
    leanings: Floats  # (lots, a power of two) equally likely additions to the view; a run has one column throughout
    bias: Floats  # (lots, seats) added to the log limit
    weights: Floats  # (lots, motives)
    priorities: Ints  # the same shape as `views`: his priority for nomination at each view
    expected_funds: Records  # (stages,) what `AgentState.room` would hold if the auction went as forecast
    keep_back: Floats  # (stages,) lakh saved for each other open slot
    reach: float  # a team whose log limit is this close to the log base price still bids the base price
    fill: float  # how much `reach` grows with the log of the room's open slots over those expected


class _Lot(NamedTuple):
    """What all teams share about one run's lot. Reading it once spares the loop over teams from reading it again."""

    overseas: int
    position: int
    duty: int
    rng_key: np.uint64
    inflation: float  # log of the room's money over that expected
    log_value: float  # the room's view, with inflation
    base: np.float32  # lakh
    log_threshold: float  # a team whose log value is under this does not bid
    keep_back: float
    scarcity: float
    room_log_money: float
    room_log_slots: float
    skills: tuple[float, float, float]


@kernel
def compute_limits(
    terms: Terms,
    state: State,
    outlook: ListOutlook,
    arrays: AgentArrays,
    agent_state: AgentState,
    urgency: Floats,
    limits: Floats,
    motives: Floats | None,
) -> None:
    """Fill `limits` (runs, seats) lakh. To explain a single run, also fill `motives` (seats, motives), given as zeros.

    `urgency` (2,) is added to a team's reach for a player whose duty it lacks, and when under the minimum squad.
    Numba compiles a call with `motives=None` separately, so the explanation costs other runs nothing.
    """
    for_duty, below_minimum = urgency[0], urgency[1]
    least = np.float32(_LEAST_BASE_PRICES * terms.lowest_base)
    for run in range(len(limits)):
        if state.lot[run] == NOBODY:
            continue
        lot, row = at(state.lot[run]), limits[run]
        shared, weights = _read_lot(terms, state, outlook, arrays, agent_state, run), arrays.weights[lot]
        squad_weights = weights[NEED], weights[PANIC], weights[POINTS], weights[WEALTH], weights[PLACES]
        spread = weights[NOISE]
        # Until a team's limit is written, its entry holds the sum of its bias and its weighted lift and target.
        for index in range(len(row)):
            row[index] = arrays.bias[lot, index]
        if weights[LIFT]:
            _add_lift(state.owner[run], outlook, agent_state.index_of, lot, weights[LIFT], row, motives)
        _add_targets(agent_state.targets[lot, run], weights[TARGET], row, motives)
        for index in range(len(row)):
            team = agent_state.teams[run, index]
            # The key is already well mixed, so one multiplication gives each team an independent draw.
            noise = NORMAL[shared.rng_key * agent_state.team_keys[index] >> at(_DRAW_SHIFT)]
            squad_motives = _squad_motives(team, shared)
            log_value = shared.log_value + row[index] + spread * noise
            log_value = _add_weighted(log_value, squad_weights, squad_motives)
            urged = log_value + min(team["owed"][shared.duty], _ONE) * for_duty + team["below_minimum"] * below_minimum
            bids = np.float32(np.int32(urged >= shared.log_threshold))  # a factor, since a branch is often mispredicted
            value, budget = bids * max(_exp(log_value), shared.base), _budget(team, shared, least)
            row[index] = min(value, max(budget, _ZERO))
            if motives is not None:
                for motive in range(len(squad_motives)):
                    motives[index, motive] = squad_motives[motive]
                motives[index, INFLATION] = shared.inflation
                motives[index, NOISE], motives[index, THRIFT] = noise, max(budget, _ZERO) < value


@step
def draw_view(terms: Terms, arrays: AgentArrays, agent_state: AgentState, run: int, lot: int) -> tuple[np.uint64, int]:
    """A player's random key in a run, and which column of `views` the room takes. Columns are a power of two."""
    rng_key = mix_keys(agent_state.view_keys[run], terms.lot_keys[lot])
    return rng_key, rng_key & at(arrays.views.shape[1] - 1)


@step
def _read_lot(
    terms: Terms, state: State, outlook: ListOutlook, arrays: AgentArrays, agent_state: AgentState, run: int
) -> _Lot:
    lot, stage = at(state.lot[run]), at(state.stage[run])
    overseas, position = at(terms.overseas[lot]), at(outlook.position[lot])
    room, expected = agent_state.room[run], arrays.expected_funds[stage]
    rng_key, view = draw_view(terms, arrays, agent_state, run, lot)
    leaning = arrays.leanings[lot, agent_state.view_keys[run] & at(arrays.leanings.shape[1] - 1)]
    inflation = room["log_money"] - expected["log_money"]
    reach = np.float32(arrays.reach + arrays.fill * (room["log_slots"][overseas] - expected["log_slots"][overseas]))
    return _Lot(
        overseas=overseas,
        position=position,
        duty=at(outlook.duty[lot]),
        rng_key=rng_key,
        inflation=inflation,
        log_value=arrays.views[lot, view] + leaning + arrays.weights[lot, INFLATION] * inflation,
        base=np.float32(terms.opening[lot]),
        log_threshold=outlook.log_base[lot] - reach,
        keep_back=arrays.keep_back[stage],
        scarcity=outlook.scarcity[stage, position],
        room_log_money=room["log_money"],
        room_log_slots=room["log_slots"][overseas],
        skills=(outlook.skills[lot, 0], outlook.skills[lot, 1], outlook.skills[lot, 2]),
    )


@step
def _add_lift(
    owners: Ints, outlook: ListOutlook, index_of: Ints, lot: int, weight: float, sums: Floats, motives: Floats | None
) -> None:
    """Add to `sums` (seats,) the player's weighted log lift with each partner whom a team has bought."""
    for rank in range(outlook.partners.shape[1]):
        # Padding has no lift, and a partner whom none of these teams owns adds 0 to the first: neither needs a branch.
        owner = owners[at(max(outlook.partners[lot, rank], 0))]
        index = index_of[at(max(owner, 0))]
        lift = outlook.partner_lift[lot, rank] * np.float32(np.int32((owner >= 0) & (index >= 0)))
        sums[at(max(index, 0))] += weight * lift
        if motives is not None:
            motives[at(max(index, 0)), LIFT] += lift


@step
def _add_targets(masks: NDArray[np.uint16], weight: float, sums: Floats, motives: Floats | None) -> None:
    """Add `weight` to `sums` (seats,) for each team that has the player as a target."""
    for mask in range(len(masks)):
        bits = np.int64(masks[mask])
        while bits:
            index, bits = pop_seat(mask, bits)
            sums[at(index)] += weight
            if motives is not None:
                motives[at(index), TARGET] = 1


@step
def _squad_motives(team: Record, lot: _Lot) -> tuple[Any, ...]:
    """The first five of MOTIVES, which depend on the team's squad and purse."""
    hole, points = team["holes"][lot.position], team["points"]
    batting, bowling, experience = lot.skills
    return (
        hole - team["mean_hole"],
        max(hole, _ZERO) * lot.scarcity,
        batting * points[0] + bowling * points[1] + experience * points[2],
        team["funds"]["log_money"] - lot.room_log_money,
        team["funds"]["log_slots"][lot.overseas] - lot.room_log_slots,
    )


@step
def _add_weighted(total: float, weights: tuple[float, ...], motives: tuple[float, ...]) -> float:
    needs = weights[NEED] * motives[NEED] + weights[PANIC] * motives[PANIC]
    total += needs + (weights[POINTS] * motives[POINTS] + weights[WEALTH] * motives[WEALTH])
    return total + weights[PLACES] * motives[PLACES]


@step
def _budget(team: Record, lot: _Lot, least: np.float32) -> np.float32:
    """The most lakh that the team will pay for one player, keeping money for its other slots and its duties."""
    ceiling = team["ceiling"][lot.overseas]
    paced = max(max(ceiling - team["other_slots"] * lot.keep_back, _LEAST_SHARE * ceiling), least)
    return min(paced, team["spendable"][lot.duty])


@step
def _exp(log_lakh: float) -> np.float32:
    index = min(max(log_lakh * np.float32(_EXP_STEPS), _ZERO), np.float32(len(_EXP) - 1))
    return _EXP[at(np.int32(index))]  # type: ignore[no-any-return]


@kernel
def final_raises(offered: Ints, prices: Ints, limits: Floats, bluff: np.float32, raises: Floats) -> None:
    """Where a right to match is `offered`, fill `raises` (runs, seats): a share, `bluff`, from price to limit."""
    for run in range(len(limits)):
        price = np.float32(prices[run])
        for index in range(limits.shape[1] if offered[run] != NOBODY else 0):
            raises[run, index] = price + bluff * (limits[run, index] - price)
