"""The rules of a sale, as compiled kernels. `find_winners_and_prices` sets the hammer price."""

import numpy as np

from simulator.compiled import at, kernel, step
from simulator.engine.random_keys import Keys, mix_keys
from simulator.engine.state import LOT, MATCHED, NOBODY, PASSED, PRICE, TEAM, State, Terms
from simulator.league.arrays import Flags, Floats, Ints


@kernel
def find_winners_and_prices(terms: Terms, state: State, limits: Ints, tie_keys: Keys) -> int:
    """Set each run's leader, underbidder and hammer price from the teams' `limits` (runs, teams) lakh.

    This is the result of an English auction: the highest limit wins, and pays one rung of the ladder above the
    runner-up's last bid, or the opening price if nobody else bids. Returns how many runs offer a right to match.
    """
    offers = 0
    for run in range(len(limits)):
        lot = state.lot[run]
        state.leader[run] = state.underbidder[run] = state.offered[run] = NOBODY
        if lot == NOBODY:
            continue
        # Each entry is a limit with its team in the low byte, so that the top two are found without a branch.
        best = second = 0
        for team in range(limits.shape[1]):
            entry = int(limits[run, team]) * 256 + team
            second = max(second, min(best, entry))
            best = max(best, entry)
        opening = terms.opening[at(lot)]
        if best >> 8 < opening:
            continue
        leader, underbidder, price = best & 255, NOBODY, opening
        if second >> 8 >= opening:
            underbidder = second & 255
            last_losing_bid, price = _rungs_around(terms.bands, second >> 8)
            if best >> 8 < price:  # the top limits end on the same rung
                price = max(last_losing_bid, opening)
                leader, runner_up = _break_tie(terms, limits, run, price, mix_keys(tie_keys[run], terms.lot_keys[lot]))
                underbidder = runner_up if price > opening else NOBODY  # only one team can make the opening bid
        state.leader[run], state.underbidder[run], state.price[run] = leader, underbidder, price
        holder = terms.rtm_team[lot]
        if holder not in (NOBODY, leader) and may_match(terms, state, run, lot, holder):  # noqa: SIM102
            if state.ceiling[run, terms.overseas[lot], holder] >= price:
                state.offered[run] = lot
                offers += 1
    return offers


@step
def _break_tie(terms: Terms, limits: Ints, run: int, price: int, key: np.uint64) -> tuple[int, int]:
    """The first two, in a random order, of the teams whose limits reach `price`."""
    first = second = 0
    for team in range(limits.shape[1]):
        entry = int(mix_keys(key, terms.team_keys[team]) >> np.uint64(16)) * 256 + team
        entry *= int(limits[run, team] >= price)
        second = max(second, min(first, entry))
        first = max(first, entry)
    return first & 255, second & 255


@step
def _rungs_around(bands: Ints, price: int) -> tuple[int, int]:
    """The rung of the bidding ladder at or under a price, and the rung above that."""
    band = len(bands) - 1
    while bands[band, 0] > price:
        band -= 1
    under = price - int(np.uint32(price - bands[band, 0]) % np.uint32(bands[band, 1]))
    above = under + bands[band, 1]
    return under, min(above, bands[band + 1, 0]) if band + 1 < len(bands) else above


@step
def _set_ceiling(terms: Terms, state: State, run: int, team: int) -> None:
    """A team may bid its purse, less the lowest base price for each other player that its minimum squad needs."""
    size = state.size[run, team]
    spare = max(0, state.purse[run, team] - terms.lowest_base * max(0, terms.squad_min - size - 1))
    state.ceiling[run, 0, team] = spare if size < terms.squad_max else 0
    state.ceiling[run, 1, team] = state.ceiling[run, 0, team] if state.overseas[run, team] < terms.overseas_max else 0


@step
def may_match(terms: Terms, state: State, run: int, lot: int, team: int) -> bool:
    """Whether the team is his old team, has a card, and is under each `keep_max` limit that he counts toward."""
    if terms.rtm_team[lot] != team or state.cards[run, team] < 1:
        return False
    full = False
    for group in range(terms.keep_groups.shape[1]):
        full |= terms.keep_groups[lot, group] and state.keep_room[run, team, group] < 1
    return not full


@kernel
def set_ceilings(terms: Terms, state: State) -> None:
    """Set every team's ceilings in a state of one run."""
    for team in range(len(terms.team_keys)):
        _set_ceiling(terms, state, np.int64(0), at(team))  # type: ignore[arg-type]


@kernel
def clip_to_legal_bids(overseas: Ints, ceiling: Ints, lots: Ints, seats: Ints, answers: Floats, bids: Ints) -> None:
    """Copy one bidder's `answers` (runs, seats) into `bids` (runs, teams), as whole lakh from 0 to each ceiling."""
    for run in range(len(lots)):
        if lots[run] != NOBODY:
            is_overseas = at(overseas[at(lots[run])])
            for seat in range(len(seats)):
                answer, most = answers[run, seat], np.float32(ceiling[run, is_overseas, at(seats[seat])])
                # `min` and `max` return their first argument when either is NaN, so NaN becomes no bid.
                bids[run, at(seats[seat])] = max(np.float32(0), min(answer, most))


@kernel
def collect_rtm_claims(terms: Terms, state: State, bids: Ints, match_limit: Ints) -> int:
    """Store each old team's `match_limit` (runs,), and end the offer where it is under the price. Counts the claims."""
    claims = 0
    for run in range(len(match_limit)):
        if state.offered[run] != NOBODY:
            match_limit[run] = bids[run, at(terms.rtm_team[at(state.offered[run])])]
            if match_limit[run] < state.price[run]:
                state.offered[run] = NOBODY
            else:
                claims += 1
    return claims


@kernel
def take_final_raises(terms: Terms, state: State, bids: Ints) -> None:
    """Where the old team has claimed the player, raise the price to the leader's final bid, rounded down to a rung."""
    for run in range(len(bids)):
        if state.offered[run] != NOBODY:
            raised = _rungs_around(terms.bands, bids[run, at(state.leader[run])])[0]
            state.price[run] = max(state.price[run], raised)


@kernel
def resolve_rtm_claims(terms: Terms, state: State, match_limit: Ints, matched: Flags) -> None:
    """Make the old team the leader where it has claimed the player and its `match_limit` still covers the price."""
    for run in range(len(matched)):
        lot = state.offered[run]
        if lot != NOBODY and match_limit[run] >= state.price[run]:
            matched[run], state.underbidder[run], state.leader[run] = True, state.leader[run], terms.rtm_team[lot]


@kernel
def record_sales(terms: Terms, state: State, matched: Flags) -> None:
    """Sell each run's lot to its leader, or pass it over. `matched` (runs,) marks the sales that spend a card."""
    for run in range(len(matched)):
        lot, team = at(state.lot[run]), at(state.leader[run])
        if state.lot[run] == NOBODY:
            continue
        if state.leader[run] == NOBODY:
            state.owner[run, lot] = PASSED
            continue
        state.owner[run, lot] = team
        state.purse[run, team] -= state.price[run]
        slot = at(state.size[run, team])
        state.squads[run, team, slot], state.paid[run, team, slot] = lot, state.price[run]
        state.size[run, team] += 1
        state.overseas[run, team] += terms.overseas[lot]
        _set_ceiling(terms, state, run, team)
        if matched[run]:
            state.cards[run, team] -= 1
            for group in range(terms.keep_groups.shape[1]):
                state.keep_room[run, team, group] -= terms.keep_groups[lot, group]
        sale = at(state.sold[run])
        state.ledger[run, sale, LOT], state.ledger[run, sale, TEAM] = lot, team
        state.ledger[run, sale, PRICE], state.ledger[run, sale, MATCHED] = state.price[run], matched[run]
        state.sold[run] += 1
