"""The list of a changed auction: players who join it, and the order of its sets."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np

from scenarios.studies.whatifs.contracts import earlier_auctions, last_contracts
from simulator.league.auction import Auction, Held, Lot
from simulator.league.errors import UserError, unknown_name_error
from simulator.league.names import normalised
from simulator.league.players import Player, Role
from simulator.league.retention import settle
from simulator.records.folders.base_prices import BasePriceGuesser
from simulator.records.folders.sets import MISSING, fill_sets, join_set
from simulator.valuation.appraisal import reappraise
from simulator.valuation.board import Board
from simulator.valuation.scouting import Report, apply_scouting

# Judgement: a star is among the league's best by impact, this many to a side.
_STARS_A_SIDE = 3


@dataclass(frozen=True)
class Entrant:
    """`fee_lakh` is what he was paid, and `price_lakh` what the user expects him to fetch. The rest can be guessed."""

    player: Player
    team: str | None = None
    fee_lakh: int = 0
    price_lakh: int | None = None
    base_price_lakh: int | None = None
    set_name: str | None = None

    @classmethod
    def released(cls, held: Held) -> "Entrant":
        return cls(held.player, held.team, held.fee_lakh)


def with_entrants(board: Board, entrants: Sequence[Entrant]) -> Board:
    """The board with these players listed, and any of them who was held released. Other forecasts stay as they are.

    A set tells the price model what the teams think of a player, so each is priced twice: once among the first of
    his kind, to learn his worth, and again in the set where players of that worth stand.
    """
    if not entrants:
        return board
    auction = board.auction
    base_prices = BasePriceGuesser([*earlier_auctions(auction), auction])
    lots = []
    for entrant in entrants:
        base = entrant.base_price_lakh or base_prices.of(entrant.player, entrant.price_lakh or entrant.fee_lakh)
        lots.append(join_set(Lot(MISSING, MISSING, "", entrant.player, base, entrant.team), auction.lots))
    trial = reappraise(board, _listed(auction, lots))
    for place, entrant in enumerate(entrants):
        row = trial.auction.index_of[entrant.player.key]
        forecast = trial.prices.mean[row]
        worth = entrant.price_lakh or float(np.sqrt(forecast * (entrant.fee_lakh or forecast)))
        lot = lots[place]
        if entrant.set_name:
            host = set_named(auction, entrant.set_name)[0]
        else:
            host = _peer(board, entrant.player, bool(trial.players["spin"].iloc[row]), worth) or lot
        base = entrant.base_price_lakh or max(lot.base_price_lakh, base_prices.of(entrant.player, worth))
        lots[place] = replace(lot, set_no=host.set_no, set_code=host.set_code, base_price_lakh=base)
    listed = reappraise(board, _listed(auction, lots))
    prices = [(entrant.player.key, _price(entrant, auction, listed)) for entrant in entrants]
    reports = [Report(key, price_lakh=lakh) for key, lakh in prices if lakh is not None]
    return apply_scouting(listed, reports) if reports else listed


def _price(entrant: Entrant, old: Auction, listed: Board) -> int | None:
    """What takes the place of his forecast, if anything.

    The price model learns from players who were let go, and so marks down one whom his side would rather keep. A star
    fetches his fee at least. Before a mega auction any fee is fresh, but partly the slab's doing, and is met half way.
    """
    place, fee = listed.auction.index_of[entrant.player.key], entrant.fee_lakh
    forecast, impact = listed.prices.at(0.5)[place], listed.column("impact")
    if entrant.price_lakh is not None or entrant.player.key not in old.index_of or fee <= forecast:
        return entrant.price_lakh
    if (impact > impact[place]).sum() < _STARS_A_SIDE * len(old.teams):
        return fee
    return round(np.sqrt(forecast * fee)) if old.rules.mega else None


def _listed(auction: Auction, lots: Sequence[Lot]) -> Auction:
    keys = {lot.player.key for lot in lots}
    held = tuple(held for held in auction.held if held.player.key not in keys)
    listed = fill_sets([*auction.lots, *lots])
    rules = auction.rules
    if rules.called_in_full is not None:
        # A new list number must not fall within those called in full.
        rules = replace(rules, called_in_full=min(rules.called_in_full, max(lot.list_no for lot in auction.lots)))
    return settle(auction, replace(auction, rules=rules, lots=listed, held=held))


def _peer(board: Board, player: Player, spins: bool, worth: float) -> Lot | None:
    """A lot from the first set, marquee or of his kind, in which he would be worth as much as the middle player."""
    lots, prices, spinners = board.auction.lots, board.prices.mean, board.players["spin"].to_numpy()
    host, at_head = None, True
    for _, members in groupby(range(len(lots)), lambda place: lots[place].set_no):
        places = list(members)
        roles = [lots[place].player.role for place in places]
        at_head &= 2 * max(map(roles.count, Role)) <= len(roles)
        alike = sum(
            (lots[place].player.role, lots[place].player.capped) == (player.role, player.capped)
            and (player.role is not Role.BOWLER or spinners[place] == spins)
            for place in places
        )
        if (at_head and player.capped) or 2 * alike > len(places):
            host = lots[places[0]]
            if worth >= np.median(prices[places]):
                break
    return host


def former_player(auction: Auction, name: str) -> Entrant | None:
    """One who is not in this auction, as the latest auction to have his name described him."""
    for earlier in reversed(earlier_auctions(auction)):
        found = [player for player in earlier.players if normalised(player.name) == normalised(name)]
        if len(found) == 1:
            contract = last_contracts(auction).get(found[0].key)
            return replace(Entrant.released(contract), player=found[0]) if contract else Entrant(found[0])
    return None


def set_named(auction: Auction, name: str) -> list[Lot]:
    """The lots of the set with this code or, failing that, this number."""
    found = [lot for lot in auction.lots if normalised(lot.set_code) == normalised(name)]
    if found := found or [lot for lot in auction.lots if str(lot.set_no) == name]:
        return found
    raise unknown_name_error("set", name, (lot.set_code for lot in auction.lots))


def reordered(auction: Auction, first: Sequence[str], last: Sequence[str]) -> Auction:
    """With these sets called first, and these last before the accelerated round. List numbers stay as they are."""
    early, late = (
        [number for name in names for number in dict.fromkeys(lot.set_no for lot in set_named(auction, name))]
        for names in (first, last)
    )
    if len({*early, *late}) < len(early) + len(late):
        raise UserError("names a set twice.")
    full = [lot.set_no for lot in auction.lots[: auction.lots_called_in_full]]
    if lot := next((lot for lot in auction.lots[len(full) :] if lot.set_no in late), None):
        raise UserError(f"set {lot.set_code} is in the accelerated round, so it cannot be put back to just before it.")
    called = [*early, *(number for number in full if number not in late), *late]
    order = {old: new for new, old in enumerate(dict.fromkeys([*called, *(lot.set_no for lot in auction.lots)]), 1)}
    lots = sorted((replace(lot, set_no=order[lot.set_no]) for lot in auction.lots), key=lambda lot: lot.set_no)
    return replace(auction, lots=tuple(lots))
