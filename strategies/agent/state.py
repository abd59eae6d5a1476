"""What a franchise agent keeps track of in each run, and how a sale changes it. Compiled."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from simulator.compiled import at, kernel, step
from simulator.engine.bidder import View
from simulator.engine.random_keys import Keys
from simulator.engine.state import NOBODY, TO_COME, State, Terms
from simulator.league.arrays import Floats, Ints
from simulator.league.players import Position
from simulator.valuation.needs import FLOOR, WANTED
from strategies.agent.list_outlook import NO_DUTY, ListOutlook, outlook_of
from strategies.strategy import Briefing

# A side's figures lie together in `AgentState.sides`, for speed. Each name is where a run of them starts.
HOLES = 0  # by position: regulars still wanted
MEAN_HOLE = HOLES + len(Position)
POINTS = MEAN_HOLE + 1  # the three requirement points, scaled to a mean of 1, less 1
MEANS = POINTS + 3  # logarithms of its spare money, and of its places for home and for overseas players
CEILING = MEANS + 3  # for a home and for an overseas player
OTHERS = CEILING + 2  # places that would still be open after one more buy
SHORT = OTHERS + 1  # 1 if it is under the minimum squad
OWED = SHORT + 1  # by duty, and none for NO_DUTY: players that it must still buy
FREE = OWED + NO_DUTY + 1  # by the same: lakh that it can spend on one and still meet its duties
SUPPLIED = FREE + NO_DUTY + 1  # batting, bowling and experience
_FIGURES = SUPPLIED + 3
# Places within MEANS, and within `AgentState.room`.
MONEY, PLACES = 0, 1

# A side with no places left still has a finite logarithm.
_SOME_PLACES = 0.5
# An open overseas place is nearly always kept for an overseas player.
KEPT_FOR_OVERSEAS = 0.8
# Logarithms by a float's leading bits, from a half up: within 0.2%. Calling `log` costs a twentieth of a run.
_DROPPED_BITS, _HALF = 15, int(np.float32(0.5).view(np.int32))
_LOG = np.log((_HALF + ((2 * np.arange(28 * 256, dtype=np.int32) + 1) << _DROPPED_BITS - 1)).view(np.float32))
SEATS_A_WORD = 16
# The powers of two in a word all leave different remainders by this prime, which finds a bit's place with no loop.
_BIT_MODULUS = 19
_PLACE_OF_BIT = np.zeros(_BIT_MODULUS, np.int64)
_PLACE_OF_BIT[2 ** np.arange(SEATS_A_WORD) % _BIT_MODULUS] = np.arange(SEATS_A_WORD)


class AgentState(NamedTuple):
    seats: Ints  # (seats,) the teams
    seat_of: Ints  # (teams,) or NOBODY
    team_keys: Keys  # (seats,) odd
    view_keys: Keys  # (runs,)
    sides: Floats  # (runs, seats, figures)
    room: Floats  # (runs, 3) the MEANS of the average team
    wanted: NDArray[np.uint16]  # (lots, runs, words) a bit for each seat that has him as a target
    marks: Ints  # (runs, lots) who is nominated first, from 0, which is a target's mark


def new_agent_state(view: View, outlook: ListOutlook) -> AgentState:
    terms, runs, seats = view.terms, view.runs, len(view.seats)
    seat_of = np.full(len(terms.team_keys), NOBODY, np.int32)
    seat_of[view.seats] = np.arange(seats)
    sides = np.zeros((seats, _FIGURES), np.float32)
    for side, squad in zip(sides, view.state.squads[0, view.seats], strict=True):
        held = squad[squad >= 0]
        filled = np.bincount(outlook.position[held], outlook.standing[held], len(Position))
        side[HOLES:MEAN_HOLE] = outlook.regulars - filled
        side[OWED:FREE] = np.maximum(outlook.duties - np.bincount(outlook.duty[held], minlength=NO_DUTY + 1), 0)
        side[SUPPLIED:] = outlook.supplies[held].sum(axis=0)
    agent_state = AgentState(
        seats=view.seats,
        seat_of=seat_of,
        team_keys=terms.team_keys[view.seats] | np.uint64(1),
        view_keys=view.luck("view of a player"),
        sides=np.repeat(sides[None], runs, axis=0),
        room=np.empty((runs, 3), np.float32),
        marks=np.zeros((runs, len(terms.opening)), np.int8),
        wanted=np.zeros((len(terms.opening), runs, -(-seats // SEATS_A_WORD)), np.uint16),
    )
    update_after_sale(terms, view.state, outlook, agent_state, True, False, False)
    return agent_state


def expected_room_means(briefing: Briefing, unspent: float, unfilled: float) -> Floats:
    """(stages, 3) what `AgentState.room` would hold if the day went as forecast.

    `unspent` and `unfilled` are the money and places expected to be left at the end, against those used.
    """
    outlook, start = outlook_of(briefing), briefing.start
    prices, teams = briefing.board.prices, len(start.auction.teams)
    sales = np.bincount(start.terms.overseas, prices.p_sold, minlength=2)
    money = (outlook.spend_due + unspent * (prices.p_sold * prices.mean).sum()) / teams + start.terms.lowest_base
    places = (outlook.sales_due + unfilled * sales) / teams + _SOME_PLACES
    return np.log(np.column_stack([np.maximum(money, 1), places])).astype(np.float32, order="C")


@step
def first_seat(word: int, bits: int | np.int64) -> int:
    """The seat of the lowest bit that is set, in one word of `AgentState.wanted`."""
    return word * SEATS_A_WORD + _PLACE_OF_BIT[at(bits & -bits) % at(_BIT_MODULUS)]  # type: ignore[no-any-return]


@step
def average_money(terms: Terms, state: State, run: int) -> float:
    """Lakh that the average side could put on one player, and a little more."""
    money = 0
    for team in range(len(terms.team_keys)):
        money += state.ceiling[run, 0, team]
    return money / len(terms.team_keys) + terms.lowest_base


@step
def _review(side: Floats, purse: int, places: int, lowest_base: int) -> None:
    """Work out again what follows from a side's holes, duties and skills."""
    holes = points = owed = np.float32(0)
    for position in range(HOLES, MEAN_HOLE):
        holes += side[position]
    side[MEAN_HOLE], side[OTHERS] = holes / (MEAN_HOLE - HOLES), places - 1
    for need in range(3):
        side[POINTS + need] = FLOOR[need] + max(0.0, WANTED[need] - side[SUPPLIED + need])
        points += side[POINTS + need]
    for need in range(3):
        side[POINTS + need] = side[POINTS + need] * (np.float32(3) / points) - np.float32(1)
    for duty in range(NO_DUTY):
        owed += side[OWED + duty]
    for duty in range(NO_DUTY + 1):
        meets = side[OWED + duty] > 0
        side[FREE + duty] = (purse - (owed - meets) * lowest_base) * (meets or places > owed)


@kernel
def update_after_sale(
    terms: Terms,
    state: State,
    outlook: ListOutlook,
    agent_state: AgentState,
    at_start: bool,
    falls_back: bool,
    chases: bool,
) -> None:
    """Bring the mind up to date with the sale just made in each run, or fill it in `at_start`.

    A side that `falls_back` does so when it loses a target; one that `chases`, also when it was the underbidder.
    """
    teams, each = len(agent_state.seat_of), 1 / len(agent_state.seat_of)
    for run in range(len(state.lot)):
        lot, buyer = at(state.lot[run]), state.leader[run]
        if not at_start and (state.lot[run] == NOBODY or buyer == NOBODY):
            continue
        all_places = all_abroad = 0
        for team in range(teams):
            places = terms.squad_max - state.size[run, team]
            all_places += places
            all_abroad += min(places, terms.overseas_max - state.overseas[run, team])
        _log_means(agent_state.room[run], 0, average_money(terms, state, run), all_places * each, all_abroad * each)

        own = agent_state.seat_of[at(max(buyer, 0))]
        for seat in range(0 if at_start else max(own, 0), len(agent_state.seats) if at_start else own + 1):
            side, team = agent_state.sides[run, at(seat)], at(agent_state.seats[at(seat)])
            if not at_start:
                side[at(HOLES + outlook.position[lot])] -= outlook.standing[lot]
                side[at(OWED + outlook.duty[lot])] = max(0, side[at(OWED + outlook.duty[lot])] - 1)
                for need in range(3):
                    side[SUPPLIED + need] += outlook.supplies[lot, need]
            places = terms.squad_max - state.size[run, team]
            abroad = min(places, terms.overseas_max - state.overseas[run, team])
            side[CEILING], side[CEILING + 1] = state.ceiling[run, 0, team], state.ceiling[run, 1, team]
            side[SHORT] = state.size[run, team] < terms.squad_min
            _log_means(side, MEANS, float(side[CEILING] + terms.lowest_base), float(places), float(abroad))
            _review(side, state.purse[run, team], places, terms.lowest_base)

        under = state.underbidder[run]
        chaser = agent_state.seat_of[at(max(under, 0))] if chases & (under >= 0) else NOBODY
        for word in range(agent_state.wanted.shape[2] * falls_back):
            losers = (agent_state.wanted[lot, run, word] | _bit(chaser, word)) & ~_bit(own, word)
            while losers:
                bit = losers & -losers
                losers -= bit
                team = at(agent_state.seats[at(first_seat(word, bit))])
                # The most similar player who is still to come, and whom it can expect to afford, becomes a target.
                for rank in range(outlook.similar.shape[1]):
                    if outlook.similar[lot, rank] < 0:
                        break
                    other = at(outlook.similar[lot, rank])
                    affordable = outlook.price[other] <= state.ceiling[run, at(terms.overseas[other]), team]
                    if (
                        affordable & (state.owner[run, other] == TO_COME)
                        and not agent_state.wanted[other, run, word] & bit
                    ):
                        agent_state.wanted[other, run, word] |= bit
                        agent_state.marks[run, other] = 0
                        break


@step
def _bit(seat: int, word: int) -> int:
    """A seat's bit in one word of `AgentState.wanted`; 0 if it is in another, or is NOBODY."""
    return (seat // SEATS_A_WORD == word) << (seat % SEATS_A_WORD)


@step
def _log_means(figures: Floats, start: int, money: float, places: float, abroad: float) -> None:
    figures[start + MONEY] = _log(max(money, 1.0))
    figures[start + PLACES] = _log(places - KEPT_FOR_OVERSEAS * abroad + _SOME_PLACES)
    figures[start + PLACES + 1] = _log(abroad + _SOME_PLACES)


@step
def _log(amount: float) -> float:
    return _LOG[at(np.float32(amount).view(np.int32) - _HALF >> _DROPPED_BITS)]  # type: ignore[no-any-return]
