"""The engine's arrays: `Terms`, which every run shares, and `State`, with an entry for each run."""

from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.lib.stride_tricks import as_strided

from simulator.engine.random_keys import Keys, name_keys
from simulator.league.arrays import Flags, Ints
from simulator.league.auction import Auction
from simulator.league.errors import UserError
from simulator.league.rules import KEEP_GROUPS

NOBODY = -1
# What `State.owner` holds for a player who has no team.
TO_COME, PASSED = -1, -2
# The columns of a sale in `State.ledger`.
LOT, TEAM, PRICE, MATCHED = range(4)
# Bidders answer in float32, which holds every whole number up to this.
MOST_LAKH = 2**24
# A team is held in an int8, and a player in an int16.
MOST_TEAMS, MOST_PLAYERS = 2**7 - 1, 2**15 - 1


class Terms(NamedTuple):
    """The list and the rules as arrays, for compiled code. They do not change during an auction."""

    opening: Ints  # (lots,) lakh: the first bid
    overseas: Ints  # (lots,) 0 or 1
    rtm_team: Ints  # (lots,) who may match, or NOBODY
    keep_groups: Flags  # (lots, groups) the `keep_max` groups that he counts toward, if matched
    bands: Ints  # (bands, 2) lakh: the price at which each band of the bidding ladder starts, and its step
    lot_keys: Keys  # (lots,) for random draws
    team_keys: Keys  # (teams,)
    squad_min: int
    squad_max: int
    overseas_max: int
    lowest_base: int


class State(NamedTuple):
    """The state of each run of a batch. Every bidder may see all of it."""

    purse: Ints  # (runs, teams) lakh
    size: Ints  # (runs, teams) players in the squad
    overseas: Ints  # (runs, teams) overseas players in the squad
    cards: Ints  # (runs, teams) right-to-match cards left
    ceiling: Ints  # (runs, 2, teams) lakh: the most it may bid for a home and for an overseas player
    keep_room: Ints  # (runs, teams, groups) how many more of each `keep_max` group it may match
    squads: Ints  # (runs, teams, squad_max) indices in `auction.players`, padded with NOBODY
    paid: Ints  # (runs, teams, squad_max) lakh paid in this auction for each of `squads`; 0 for one already held
    owner: Ints  # (runs, lots) a team, TO_COME or PASSED
    sold: Ints  # (runs,) sales so far
    ledger: Ints  # (runs, most sales, 4) the sales in order: LOT, TEAM, PRICE, MATCHED
    lot: Ints  # (runs,) on the block; NOBODY in a run whose round has ended
    offered: Ints  # (runs,) the lot, in runs where a right to match is on offer; else NOBODY
    stage: Ints  # (runs,) how far the auctioneer has got through `StartingState.to_come`
    leader: Ints  # (runs,) who holds the highest bid, or NOBODY
    underbidder: Ints  # (runs,) who made the last losing bid, or NOBODY
    price: Ints  # (runs,) lakh: the highest bid

    def repeated(self, runs: int) -> "State":
        """`runs` copies of a single run."""
        return State(*(np.repeat(array, runs, axis=0) for array in self))


Arrays = TypeVar("Arrays", Terms, State)


def read_only(arrays: Arrays) -> Arrays:
    """Read-only NumPy views of the same arrays."""
    items: list[Any] = [as_strided(item, writeable=False) if isinstance(item, np.ndarray) else item for item in arrays]
    return type(arrays)(*items)


def matchable(terms: Terms, state: State, runs: Ints | int, lots: Ints) -> Flags:
    """Whether each lot's old team has a card, and room to keep him. `hammer.may_match` is the same, compiled."""
    holders = terms.rtm_team[lots]
    full = (terms.keep_groups[lots] & (state.keep_room[runs, holders] < 1)).any(axis=-1)
    return np.asarray((holders != NOBODY) & (state.cards[runs, holders] > 0) & ~full)


def terms_of(auction: Auction) -> Terms:
    """Raises a `UserError` if the auction does not fit the engine's number types."""
    rules, lots = auction.rules, auction.lots
    if not 1 <= len(auction.teams) <= MOST_TEAMS or max(len(auction.players), rules.squad_max) > MOST_PLAYERS:
        raise UserError(
            f"The room takes 1 to {MOST_TEAMS} teams and up to {MOST_PLAYERS:,} players, not {len(auction.teams):,} "
            f"teams of up to {rules.squad_max:,}, from {len(auction.players):,} players."
        )
    for lot in lots:
        if not 0 < lot.base_price_lakh < MOST_LAKH:
            raise UserError(f"The base price of {lot.player.name} must be between 1 and {MOST_LAKH - 1} lakh.")
    if max(map(max, rules.increments_lakh)) >= MOST_LAKH:
        raise UserError(f"The prices and steps of increments_lakh must be under {MOST_LAKH} lakh.")
    seat: dict[str | None, int] = {code: index for index, code in enumerate(auction.codes)}
    holders = [seat.get(lot.rtm_team, NOBODY) if rules.right_to_match != "none" else NOBODY for lot in lots]
    groups = [[KEEP_GROUPS[group](lot.player) for group, _ in rules.keep_max] for lot in lots]
    return Terms(
        opening=np.array([lot.base_price_lakh for lot in lots], np.int32),
        overseas=np.array([lot.player.overseas for lot in lots], np.int32),
        rtm_team=np.array(holders, np.int32),
        keep_groups=np.array(groups, bool).reshape(len(lots), len(rules.keep_max)),
        bands=np.array(rules.increments_lakh, np.int32),
        lot_keys=name_keys(lot.player.key for lot in lots),
        team_keys=name_keys(auction.codes),
        squad_min=rules.squad_min,
        squad_max=rules.squad_max,
        overseas_max=rules.overseas_max,
        lowest_base=auction.lowest_base,
    )


def initial_state(auction: Auction) -> State:
    """One run, before the first lot. The caller must set its ceilings with `hammer.set_ceilings`."""
    rules, teams = auction.rules, len(auction.teams)
    squads = np.full((1, teams, rules.squad_max), NOBODY, np.int16)
    size, overseas = np.zeros((2, 1, teams), np.int32)
    keep_room = np.zeros((1, teams, len(rules.keep_max)), np.int32)
    for seat, team in enumerate(auction.teams):
        squad = auction.squad(team.code)
        players = [auction.players[index] for index in squad]
        size[0, seat], overseas[0, seat] = len(squad), sum(player.overseas for player in players)
        if len(squad) > rules.squad_max:
            raise UserError(f"{team.code} holds {len(squad)} players, and squad_max is {rules.squad_max}.")
        if overseas[0, seat] > rules.overseas_max:
            raise UserError(
                f"{team.code} holds {overseas[0, seat]} from overseas; overseas_max is {rules.overseas_max}."
            )
        if not 0 <= team.purse_lakh < MOST_LAKH:
            raise UserError(f"The purse of {team.code} must be between 0 and {MOST_LAKH - 1} lakh.")
        squads[0, seat, : len(squad)] = squad
        keep_room[0, seat] = [most - sum(map(KEEP_GROUPS[group], players)) for group, most in rules.keep_max]
    most_sales = min(len(auction.lots), teams * rules.squad_max - int(size.sum()))
    lot, offered, leader, underbidder = np.full((4, 1), NOBODY, np.int32)
    sold, stage, price = np.zeros((3, 1), np.int32)
    return State(
        purse=np.array([[team.purse_lakh for team in auction.teams]], np.int32),
        size=size,
        overseas=overseas,
        cards=np.array([[team.rtm_cards for team in auction.teams]], np.int32),
        ceiling=np.zeros((1, 2, teams), np.int32),
        keep_room=keep_room,
        squads=squads,
        paid=np.zeros(squads.shape, np.int32),
        owner=np.full((1, len(auction.lots)), TO_COME, np.int8),
        sold=sold,
        ledger=np.zeros((1, most_sales, 4), np.int32),
        lot=lot,
        offered=offered,
        stage=stage,
        leader=leader,
        underbidder=underbidder,
        price=price,
    )
