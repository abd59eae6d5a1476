"""The rules of a sale, compiled: what may be bid, who wins and at what price, and who may match."""

import numpy as np

from simulator.compiled import at, kernel, step
from simulator.engine.random_keys import Keys, mix_keys
from simulator.engine.state import LOT, MATCHED, NOBODY, PASSED, PRICE, TEAM, State, Terms
from simulator.league.arrays import Flags, Floats, Ints


@step
def _rungs_around(bands: Ints, price: int) -> tuple[int, int]:
    """The rung at or under a price, and the one above it."""
    band = len(bands) - 1
    while bands[band, 0] > price:
        band -= 1
    under = price - int(np.uint32(price - bands[band, 0]) % np.uint32(bands[band, 1]))
    above = under + bands[band, 1]
    return under, min(above, bands[band + 1, 0]) if band + 1 < len(bands) else above


@step
def _set_ceiling(terms: Terms, state: State, run: int, team: int) -> None:
    size = state.size[run, team]
    spare = max(0, state.purse[run, team] - terms.lowest_base * max(0, terms.squad_min - size - 1))
    state.ceiling[run, 0, team] = spare if size < terms.squad_max else 0
    state.ceiling[run, 1, team] = state.ceiling[run, 0, team] if state.overseas[run, team] < terms.overseas_max else 0


@step
def may_match(terms: Terms, state: State, run: int, lot: int, team: int) -> bool:
    """Whether the team has the right, a card, and room to keep a player of his kind."""
    if terms.rtm_team[lot] != team or state.cards[run, team] < 1:
        return False
    full = False
    for group in range(terms.keep_groups.shape[1]):
        full |= terms.keep_groups[lot, group] and state.keep_room[run, team, group] < 1
    return not full


@kernel
def set_ceilings(terms: Terms, state: State) -> None:
    for team in range(len(terms.team_keys)):
        _set_ceiling(terms, state, np.int64(0), at(team))  # type: ignore[arg-type]


@kernel
def clip_to_legal_bids(overseas: Ints, ceiling: Ints, lots: Ints, seats: Ints, answers: Floats, sheet: Ints) -> None:
    """Copy one desk's `answers` (runs, seats) to the `sheet` (runs, teams), as whole lakh that it may bid."""
    for run in range(len(lots)):
        if lots[run] != NOBODY:
            abroad = at(overseas[at(lots[run])])
            for seat in range(len(seats)):
                answer, most = answers[run, seat], np.float32(ceiling[run, abroad, at(seats[seat])])
                # Both keep their first argument against NaN, which makes it no bid.
                sheet[run, at(seats[seat])] = max(np.float32(0), min(answer, most))


@kernel
def find_winners_and_prices(terms: Terms, state: State, limits: Ints, tie_keys: Keys) -> int:
    """Work out how the bidding ends from everyone's limit. Returns how many runs offer a right to match."""
    offers = 0
    for run in range(len(limits)):
        lot = state.lot[run]
        state.leader[run] = state.underbidder[run] = state.offered[run] = NOBODY
        if lot == NOBODY:
            continue
        # A limit and its team in one number, so that the top two are found without a branch.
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
            under, price = _rungs_around(terms.bands, second >> 8)
            if best >> 8 < price:
                price = max(under, opening)
                luck, first, next_ = mix_keys(tie_keys[run], terms.lot_keys[lot]), 0, 0
                for team in range(limits.shape[1]):
                    entry = int(mix_keys(luck, terms.team_keys[team]) >> np.uint64(16)) * 256 + team
                    entry *= limits[run, team] >= price
                    next_ = max(next_, min(first, entry))
                    first = max(first, entry)
                # Only one side can make the opening bid.
                leader, underbidder = first & 255, next_ & 255 if price > opening else NOBODY
        state.leader[run], state.underbidder[run], state.price[run] = leader, underbidder, price
        holder = terms.rtm_team[lot]
        if holder not in (NOBODY, leader) and may_match(terms, state, run, lot, holder):  # noqa: SIM102
            if state.ceiling[run, terms.overseas[lot], holder] >= price:
                state.offered[run] = lot
                offers += 1
    return offers


@kernel
def collect_rtm_claims(terms: Terms, state: State, sheet: Ints, most: Ints) -> int:
    """Note the `most` (runs,) that each old team would match, and end offers under the price. Counts the rest."""
    claims = 0
    for run in range(len(most)):
        if state.offered[run] != NOBODY:
            most[run] = sheet[run, at(terms.rtm_team[at(state.offered[run])])]
            if most[run] < state.price[run]:
                state.offered[run] = NOBODY
            else:
                claims += 1
    return claims


@kernel
def resolve_rtm_claims(terms: Terms, state: State, sheet: Ints, most: Ints, final_raise: bool, matched: Flags) -> None:
    """Where a claim stands, take the leader's final raise; the old team leads if its `most` still covers the price."""
    for run in range(len(most)):
        lot = state.offered[run]
        if lot != NOBODY:
            if final_raise:
                raised = _rungs_around(terms.bands, sheet[run, at(state.leader[run])])[0]
                state.price[run] = max(state.price[run], raised)
            if most[run] >= state.price[run]:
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
        state.squads[run, team, at(state.size[run, team])] = lot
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
