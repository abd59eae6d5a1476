"""Each team's needs, funds and targets in each run, and the kernel that updates them after a sale."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from simulator.compiled import Record, Records, at, kernel, step
from simulator.engine.bidder import View
from simulator.engine.random_keys import Keys
from simulator.engine.state import NOBODY, TO_COME, State, Terms, read_only
from simulator.league.arrays import Ints
from simulator.league.players import Position
from simulator.valuation.needs import FLOOR, WANTED
from strategies.agent.list_outlook import DUTIES, NO_DUTY, ListOutlook, outlook_of
from strategies.strategy import Briefing

_POSITIONS, _SKILLS = len(Position), len(WANTED)
# The logarithms of the lakh that a team can spend on one player, and of its open slots for home and overseas players.
FUNDS = np.dtype([("log_money", "f4"), ("log_slots", "f4", 2)], align=True)
# One team in one run. Records keep a team's figures next to each other in memory.
TEAM = np.dtype(
    [
        ("holes", "f4", _POSITIONS),  # first-choice players still wanted in each position
        ("mean_hole", "f4"),
        ("points", "f4", _SKILLS),  # requirement points for batting, bowling and experience, over their mean, less 1
        ("funds", FUNDS),
        ("ceiling", "f4", 2),  # lakh that the rules let it bid for a home and for an overseas player
        ("other_slots", "f4"),  # slots that would still be open after one more buy
        ("below_minimum", "f4"),  # 1 if the squad is under the minimum size, else 0
        ("owed", "f4", DUTIES),  # players that it must still buy for each duty
        ("spendable", "f4", DUTIES),  # lakh that it can spend on a player of each duty and still meet the other duties
        ("contributions", "f4", _SKILLS),  # the squad's batting, bowling and experience
    ],
    align=True,
)

# Added to a count of slots, so that none has a finite logarithm.
_SLOT_SMOOTHING = 0.5
# The share of open overseas slots that teams keep for overseas players.
KEPT_FOR_OVERSEAS = 0.8
# The first `AgentState.priority` to be nominated, which targets have.
TOP_PRIORITY = 0
# Targets are bit masks of this many seats. With a byte for each seat, cache misses make a run about 10% slower.
SEATS_PER_MASK = 16
# A table of logarithms from 0.5 up, indexed by a float32's exponent and first 8 mantissa bits. It is within 0.2%.
_DROPPED_BITS, _HALF = 15, int(np.float32(0.5).view(np.int32))
_LOG = np.log((_HALF + ((2 * np.arange(28 * 256, dtype=np.int32) + 1) << _DROPPED_BITS - 1)).view(np.float32))


class AgentState(NamedTuple):
    """What changes during the auction, for the teams that one `Agent` bids for."""

    seats: Ints  # (seats,) those teams' seats in the room
    index_of: Ints  # (teams,) each team's index in `seats`, or NOBODY
    team_keys: Keys  # (seats,) odd random keys, for each team's noise
    view_keys: Keys  # (runs,) random keys, for the room's view of each player
    teams: Records  # (runs, seats) of TEAM
    room: Records  # (runs,) the FUNDS of the average team in the room
    targets: NDArray[np.uint16]  # (lots, runs, masks) a bit for each of `seats` that has the player as a target
    priority: Ints  # (runs, lots) lower numbers are nominated first


def new_agent_state(view: View, outlook: ListOutlook) -> AgentState:
    """The state before the first lot, with no targets."""
    terms, runs, seats = view.terms, view.runs, len(view.seats)
    index_of = np.full(len(terms.team_keys), NOBODY, np.int32)
    index_of[view.seats] = np.arange(seats)
    teams = np.zeros(seats, TEAM)
    for team, squad in zip(teams, view.state.squads[0, view.seats], strict=True):
        held = squad[squad >= 0]
        team["holes"] = outlook.regulars - np.bincount(outlook.position[held], outlook.quality[held], _POSITIONS)
        team["owed"] = np.maximum(outlook.duties - np.bincount(outlook.duty[held], minlength=DUTIES), 0)
        team["contributions"] = outlook.contributions[held].sum(axis=0)
    agent_state = AgentState(
        seats=view.seats,
        index_of=index_of,
        team_keys=terms.team_keys[view.seats] | np.uint64(1),
        view_keys=view.rng_keys("view of a player"),
        teams=np.repeat(teams[None], runs, axis=0),
        room=np.empty(runs, FUNDS),
        targets=np.zeros((len(terms.opening), runs, -(-seats // SEATS_PER_MASK)), np.uint16),
        priority=np.zeros((runs, len(terms.opening)), np.int8),
    )
    update_after_sale(terms, view.state, outlook, agent_state, at_start=True, falls_back=False, chases=False)
    return agent_state


def expected_funds(briefing: Briefing, unspent: float, unfilled: float) -> Records:
    """(stages,) the FUNDS that the average team would have if the auction went as forecast.

    `unspent` and `unfilled` are the money and slots expected to be left at the end, as shares of those used.
    """
    outlook, start = outlook_of(briefing), briefing.start
    prices, teams = briefing.board.prices, len(start.auction.teams)
    p_sold = start.auction.p_listed * prices.p_sold
    sales = np.bincount(start.terms.overseas, p_sold, minlength=2)
    money = (outlook.spend_due + unspent * (p_sold * prices.mean).sum()) / teams + start.terms.lowest_base
    funds = np.empty(len(money), FUNDS)
    funds["log_money"] = np.log(np.maximum(money, 1), dtype=float)
    funds["log_slots"] = np.log((outlook.sales_due + unfilled * sales) / teams + _SLOT_SMOOTHING)
    return funds


def missed_lots(briefing: Briefing) -> dict[tuple[int, int], int]:
    """By seat and position, the last real lot on which a team was the underbidder, unless it has since bought one."""
    auction, missed = briefing.board.auction, {}
    for sale in briefing.progress.sales:
        lot = auction.index_of[sale.player]
        position = int(briefing.board.position_groups[lot])
        if sale.underbidder:
            missed[auction.codes.index(sale.underbidder), position] = lot
        missed.pop((auction.codes.index(sale.team), position), None)
    return missed


def retarget_after_misses(
    view: View, outlook: ListOutlook, agent_state: AgentState, missed: Iterable[tuple[int, int]]
) -> None:
    """Choose a fallback for each (seat, lot) that was missed before the simulation, as if he had just been sold."""
    for seat, lot in missed:
        lots, buyer, under = (np.full_like(view.state.lot, one) for one in (lot, view.state.owner[0, lot], seat))
        state = read_only(view.state._replace(lot=lots, leader=buyer, underbidder=under))
        update_after_sale(view.terms, state, outlook, agent_state, at_start=True, falls_back=True, chases=True)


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
    """Update `agent_state` with the sale just made in each run. `at_start`, add no player and update every team.

    If `falls_back`, a team that loses a target chooses another. If it `chases` too, so does the underbidder.
    """
    for run in range(len(state.lot)):
        lot, buyer, underbidder = at(state.lot[run]), state.leader[run], state.underbidder[run]
        if not at_start and (state.lot[run] == NOBODY or buyer == NOBODY):
            continue
        _update_room(terms, state, run, agent_state.room[run])
        winner = agent_state.index_of[at(max(buyer, 0))]
        first, last = (0, len(agent_state.seats)) if at_start else (max(winner, 0), winner + 1)
        for index in range(first, last):
            team = agent_state.teams[run, at(index)]
            if not at_start:
                _add_player(outlook, lot, team)
            _update_needs(team)
            _update_funds(terms, state, run, at(agent_state.seats[at(index)]), team)
        chaser = agent_state.index_of[at(max(underbidder, 0))] if chases & (underbidder != NOBODY) else NOBODY
        for mask in range(agent_state.targets.shape[2] if falls_back else 0):
            losers = (np.int64(agent_state.targets[lot, run, mask]) | _bit(chaser, mask)) & ~_bit(winner, mask)
            while losers:
                index, losers = pop_seat(mask, losers)
                _choose_fallback(terms, state, outlook, agent_state, run, index)


@step
def pop_seat(mask: int, bits: np.int64) -> tuple[int, np.int64]:
    """The first index in `seats` whose bit is set in one mask of `AgentState.targets`, and the bits that are left."""
    bit = 0
    while not bits >> bit & 1:
        bit += 1
    return mask * SEATS_PER_MASK + bit, bits & (bits - 1)


@step
def _bit(index: int, mask: int) -> int:
    """The bit for an index in `seats`; 0 if it belongs to another mask, or is NOBODY."""
    return 1 << int(index % SEATS_PER_MASK) if index // SEATS_PER_MASK == mask else 0


@step
def average_money(terms: Terms, state: State, run: int) -> float:
    """Lakh that the average team could bid for one player, plus the lowest base price."""
    money = 0
    for seat in range(len(terms.team_keys)):
        money += state.ceiling[run, 0, seat]
    return money / len(terms.team_keys) + terms.lowest_base


@step
def _update_room(terms: Terms, state: State, run: int, funds: Record) -> None:
    all_slots = overseas_slots = 0
    for seat in range(len(terms.team_keys)):
        slots = terms.squad_max - state.size[run, seat]
        all_slots += slots
        overseas_slots += min(slots, terms.overseas_max - state.overseas[run, seat])
    share = 1 / len(terms.team_keys)
    _set_funds(funds, average_money(terms, state, run), all_slots * share, overseas_slots * share)


@step
def _add_player(outlook: ListOutlook, lot: int, team: Record) -> None:
    duty = at(outlook.duty[lot])
    team["holes"][at(outlook.position[lot])] -= outlook.quality[lot]
    team["owed"][duty] = max(0, team["owed"][duty] - 1)
    for skill in range(_SKILLS):
        team["contributions"][skill] += outlook.contributions[lot, skill]


@step
def _update_needs(team: Record) -> None:
    """Recompute the mean hole, and the requirement points of `valuation.needs`."""
    holes = total = np.float32(0)
    for position in range(_POSITIONS):
        holes += team["holes"][position]
    team["mean_hole"], points = holes / _POSITIONS, team["points"]
    for skill in range(_SKILLS):
        points[skill] = FLOOR[skill] + max(0.0, WANTED[skill] - team["contributions"][skill])
        total += points[skill]
    for skill in range(_SKILLS):
        points[skill] = points[skill] * (np.float32(_SKILLS) / total) - np.float32(1)


@step
def _update_funds(terms: Terms, state: State, run: int, seat: int, team: Record) -> None:
    """Recompute what follows from the team's purse and open slots."""
    slots = terms.squad_max - state.size[run, seat]
    overseas_slots = min(slots, terms.overseas_max - state.overseas[run, seat])
    team["ceiling"][0], team["ceiling"][1] = state.ceiling[run, 0, seat], state.ceiling[run, 1, seat]
    team["other_slots"], team["below_minimum"] = slots - 1, state.size[run, seat] < terms.squad_min
    _set_funds(team["funds"], float(team["ceiling"][0] + terms.lowest_base), float(slots), float(overseas_slots))
    owed = np.float32(0)
    for duty in range(NO_DUTY):
        owed += team["owed"][duty]
    for duty in range(DUTIES):
        needed = team["owed"][duty] > 0
        spare = state.purse[run, seat] - (owed - needed) * terms.lowest_base
        team["spendable"][duty] = spare * (needed or slots > owed)


@step
def _choose_fallback(
    terms: Terms, state: State, outlook: ListOutlook, agent_state: AgentState, run: int, index: int
) -> None:
    """Target the player most like the one just sold, of those still to come whom the team can expect to afford."""
    lot, seat = at(state.lot[run]), at(agent_state.seats[index])
    mask, bit = at(index // SEATS_PER_MASK), 1 << index % SEATS_PER_MASK
    for rank in range(outlook.fallbacks.shape[1]):
        if outlook.fallbacks[lot, rank] == NOBODY:
            return
        other = at(outlook.fallbacks[lot, rank])
        affordable = outlook.price[other] <= state.ceiling[run, at(terms.overseas[other]), seat]
        if affordable & (state.owner[run, other] == TO_COME) and not agent_state.targets[other, run, mask] & bit:
            agent_state.targets[other, run, mask] |= bit
            agent_state.priority[run, other] = TOP_PRIORITY
            return


@step
def _set_funds(funds: Record, money: float, slots: float, overseas_slots: float) -> None:
    funds["log_money"] = _log(max(money, 1.0))
    funds["log_slots"][0] = _log(slots - KEPT_FOR_OVERSEAS * overseas_slots + _SLOT_SMOOTHING)
    funds["log_slots"][1] = _log(overseas_slots + _SLOT_SMOOTHING)


@step
def _log(amount: float) -> float:
    return _LOG[at(np.float32(amount).view(np.int32) - _HALF >> _DROPPED_BITS)]  # type: ignore[no-any-return]
