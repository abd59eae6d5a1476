"""What a franchise agent keeps track of in each run, and how a sale changes it. Compiled."""

import math
from typing import NamedTuple

import numpy as np

from simulator.compiled import kernel, step
from simulator.engine.bidder import View
from simulator.engine.chance import Keys
from simulator.engine.state import NOBODY, TO_COME, State, Terms
from simulator.league.arrays import Flags, Floats, Ints
from simulator.valuation.needs import FLOOR, WANTED
from strategies.planner.outlook import NO_DUTY, Outlook, outlook_of
from strategies.strategy import Briefing

# A side with no money or no places left still has a finite logarithm.
_SOME_PLACES = 0.5
# An open overseas place is nearly always kept for an overseas player.
_KEPT_FOR_OVERSEAS = 0.8
# The rows of `Mind.side` and the columns of `Mind.room`: logarithms, the second of home and the third of overseas.
MONEY, PLACES = 0, 1


class Mind(NamedTuple):
    seats: Ints  # (seats,) the teams
    seat_of: Ints  # (teams,) or NOBODY
    team_keys: Keys  # (seats,)
    view_keys: Keys  # (runs,)
    holes: Floats  # (positions + 1, runs, seats) regulars still wanted; last, the mean
    supplied: Floats  # (runs, seats, 3)
    points: Floats  # (3, runs, seats) requirement points, scaled to a mean of 1
    owed: Ints  # (duties + 1, runs, seats) players still wanted for each duty; last, for all
    side: Floats  # (3, runs, seats) its spare money and open places
    room: Floats  # (runs, 3) the same for the average team
    wanted: Flags  # (lots, runs, seats) its targets
    synergy: Floats  # (seats,) room to work in
    quota: Ints  # (seats,) room to work in


def new_mind(view: View, outlook: Outlook) -> Mind:
    terms, runs, seats = view.terms, view.runs, len(view.seats)
    seat_of = np.full(len(terms.team_keys), NOBODY, np.int32)
    seat_of[view.seats] = np.arange(seats)
    squads = view.state.squads[0, view.seats]
    held = squads >= 0
    in_position = outlook.position[squads, None] == np.arange(len(outlook.regulars) + 1)
    holes = np.append(outlook.regulars, 0) - (in_position * (outlook.standing[squads] * held)[..., None]).sum(axis=1)
    on_duty = (outlook.duty[squads, None] == np.arange(NO_DUTY + 1)) & held[..., None]
    owed = np.maximum(outlook.duties - on_duty.sum(axis=1), 0)
    supplied = (outlook.supplies[squads] * held[..., None]).sum(axis=1)
    mind = Mind(
        seats=view.seats,
        seat_of=seat_of,
        team_keys=terms.team_keys[view.seats],
        view_keys=view.luck("view of a player"),
        holes=np.repeat(holes.T[:, None].astype(np.float32), runs, axis=1),
        supplied=np.repeat(supplied[None].astype(np.float32), runs, axis=0),
        points=np.empty((3, runs, seats), np.float32),
        owed=np.repeat(owed.T[:, None].astype(np.int8), runs, axis=1),
        side=np.empty((3, runs, seats), np.float32),
        room=np.empty((runs, 3), np.float32),
        wanted=np.zeros((len(terms.opening), runs, seats), bool),
        synergy=np.zeros(seats, np.float32),
        quota=np.zeros(seats, np.int32),
    )
    take_stock(terms, view.state, outlook, mind, True, False, False)
    return mind


def room_at_par(briefing: Briefing, unspent: float, unfilled: float) -> Floats:
    """(stages, 3) what `Mind.room` would hold if the day went as forecast.

    `unspent` and `unfilled` are the money and places expected to be left at the end, against those used.
    """
    outlook, start = outlook_of(briefing), briefing.start
    prices, teams = briefing.board.prices, len(start.auction.teams)
    sales = np.bincount(start.terms.overseas, prices.p_sold, minlength=2)
    money = (outlook.spend_due + unspent * (prices.p_sold * prices.mean).sum()) / teams + start.terms.lowest_base
    places = (outlook.sales_due + unfilled * sales) / teams + _SOME_PLACES
    return np.log(np.column_stack([money, places])).astype(np.float32, order="C")


@step
def _means(terms: Terms, state: State, run: int, team: int) -> tuple[float, float, float]:
    """A team's spare money, and the places that it has open for home and for overseas players."""
    places = terms.squad_max - state.size[run, team]
    abroad = min(places, terms.overseas_max - state.overseas[run, team])
    return (
        float(state.ceiling[run, 0, team] + terms.lowest_base),
        places - _KEPT_FOR_OVERSEAS * abroad + _SOME_PLACES,
        abroad + _SOME_PLACES,
    )


@step
def _review(terms: Terms, state: State, mind: Mind, run: int, seat: int) -> None:
    """Work out again all that follows from one side's squad and purse."""
    positions, holes, owed, points = len(mind.holes) - 1, 0.0, 0, 0.0
    for position in range(positions):
        holes += mind.holes[position, run, seat]
    mind.holes[positions, run, seat] = holes / positions
    for duty in range(NO_DUTY):
        owed += mind.owed[duty, run, seat]
    mind.owed[NO_DUTY, run, seat] = owed
    for need in range(3):
        mind.points[need, run, seat] = FLOOR[need] + max(0.0, WANTED[need] - mind.supplied[run, seat, need])
        points += mind.points[need, run, seat]
    means = _means(terms, state, run, mind.seats[seat])
    for row in range(3):
        mind.points[row, run, seat] *= 3 / points
        mind.side[row, run, seat] = math.log(np.float32(means[row]))


@step
def _fall_back(terms: Terms, state: State, outlook: Outlook, mind: Mind, run: int, seat: int) -> None:
    """Make a target of the most similar player who is still to come and whom the side can expect to afford."""
    for rank in range(outlook.similar.shape[1]):
        other = outlook.similar[state.lot[run], rank]
        if other < 0:
            return
        affordable = outlook.price[other] <= state.ceiling[run, terms.overseas[other], mind.seats[seat]]
        if state.owner[run, other] == TO_COME and affordable and not mind.wanted[other, run, seat]:
            mind.wanted[other, run, seat] = True
            return


@kernel
def take_stock(
    terms: Terms, state: State, outlook: Outlook, mind: Mind, at_start: bool, falls_back: bool, chases: bool
) -> None:
    """Bring the mind up to date with the sale just made in each run, or fill it in `at_start`.

    A side that `falls_back` does so when it loses a target; one that `chases`, also when it was the underbidder.
    """
    teams = len(mind.seat_of)
    for run in range(len(state.lot)):
        lot, buyer = state.lot[run], state.leader[run]
        if not at_start and (lot == NOBODY or buyer == NOBODY):
            continue
        for seat in range(len(mind.seats)):
            team = mind.seats[seat]
            if team == buyer:
                mind.holes[outlook.position[lot], run, seat] -= outlook.standing[lot]
                mind.owed[outlook.duty[lot], run, seat] = max(0, mind.owed[outlook.duty[lot], run, seat] - 1)
                for need in range(3):
                    mind.supplied[run, seat, need] += outlook.supplies[lot, need]
            if team == buyer or at_start:
                _review(terms, state, mind, run, seat)
            elif falls_back and (mind.wanted[lot, run, seat] or (chases and team == state.underbidder[run])):
                _fall_back(terms, state, outlook, mind, run, seat)
        money = home = abroad = 0.0
        for team in range(teams):
            means = _means(terms, state, run, team)
            money, home, abroad = money + means[0], home + means[1], abroad + means[2]
        for column, total in enumerate((money, home, abroad)):
            mind.room[run, column] = math.log(np.float32(total / teams))
