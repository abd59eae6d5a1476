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
from simulator.league.retention import with_adjusted_teams
from simulator.records.folders.base_prices import BasePriceGuesser
from simulator.records.folders.sets import MISSING, fill_sets, join_set
from simulator.records.names.identity import latest_entry
from simulator.valuation.appraisal import reappraise
from simulator.valuation.board import Board
from simulator.valuation.scouting import Report, apply_scouting

# A star is among the league's best players by impact, this many for each team. The figure is a judgement.
_STARS_PER_TEAM = 3


@dataclass(frozen=True)
class Entrant:
    """A player who joins the list.

    `fee_lakh` is what he was paid, and `price_lakh` what the user expects him to fetch. A missing base price or set
    is guessed.
    """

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

    The price model takes a player's set as a feature, so each entrant is priced twice: first in the earliest set of
    his role, to estimate his worth, and again in the set that holds players of that worth.
    """
    if not entrants:
        return board
    auction = board.auction
    base_prices = BasePriceGuesser([*earlier_auctions(auction), auction])
    lots = []
    for entrant in entrants:
        base = entrant.base_price_lakh or base_prices.of(entrant.player, entrant.price_lakh or entrant.fee_lakh)
        lots.append(join_set(Lot(MISSING, MISSING, "", entrant.player, base, entrant.team), auction.lots))
    trial = reappraise(board, _with_lots(auction, lots))
    for index, entrant in enumerate(entrants):
        row = trial.auction.index_of[entrant.player.key]
        forecast = trial.prices.mean[row]
        worth = entrant.price_lakh or float(np.sqrt(forecast * (entrant.fee_lakh or forecast)))
        lot = lots[index]
        if entrant.set_name:
            set_mate = set_named(auction, entrant.set_name)[0]
        else:
            set_mate = _lot_in_fitting_set(board, entrant.player, bool(trial.players["spin"].iloc[row]), worth) or lot
        base = entrant.base_price_lakh or max(lot.base_price_lakh, base_prices.of(entrant.player, worth))
        lots[index] = replace(lot, set_no=set_mate.set_no, set_code=set_mate.set_code, base_price_lakh=base)
    listed = reappraise(board, _with_lots(auction, lots))
    prices = [(entrant.player.key, _price_override(entrant, auction, listed)) for entrant in entrants]
    reports = [Report(key, price_lakh=lakh) for key, lakh in prices if lakh is not None]
    return apply_scouting(listed, reports) if reports else listed


def _price_override(entrant: Entrant, old: Auction, listed: Board) -> int | None:
    """The price in lakh that replaces an entrant's forecast, or None to keep the forecast.

    The price model is trained on players who were released, so it underprices one whom his team would rather keep.
    A star therefore fetches at least his fee. Before a mega auction a fee is recent but partly set by the slabs, so
    other players get the geometric mean of fee and forecast.
    """
    index, fee = listed.auction.index_of[entrant.player.key], entrant.fee_lakh
    forecast, impact = listed.prices.at(0.5)[index], listed.column("impact")
    if entrant.price_lakh is not None or entrant.player.key not in old.index_of or fee <= forecast:
        return entrant.price_lakh
    if (impact > impact[index]).sum() < _STARS_PER_TEAM * len(old.teams):
        return fee
    return round(np.sqrt(forecast * fee)) if old.rules.mega else None


def _with_lots(auction: Auction, lots: Sequence[Lot]) -> Auction:
    keys = {lot.player.key for lot in lots}
    held = tuple(held for held in auction.held if held.player.key not in keys)
    listed = fill_sets([*auction.lots, *lots])
    rules = auction.rules
    if rules.called_in_full is not None:
        # A new list number must not fall within those called in full.
        rules = replace(rules, called_in_full=min(rules.called_in_full, max(lot.list_no for lot in auction.lots)))
    return with_adjusted_teams(auction, replace(auction, rules=rules, lots=listed, held=held))


def _lot_in_fitting_set(board: Board, player: Player, spins: bool, worth: float) -> Lot | None:
    """A lot from the first set, marquee or of his role, in which the median player is worth no more than he is."""
    lots, prices, spinners = board.auction.lots, board.prices.mean, board.players["spin"].to_numpy()
    set_mate, marquee = None, True
    for _, members in groupby(range(len(lots)), lambda index: lots[index].set_no):
        indices = list(members)
        roles = [lots[index].player.role for index in indices]
        # The marquee sets are the opening ones in which no role has a majority.
        marquee &= 2 * max(map(roles.count, Role)) <= len(roles)
        alike = sum(
            (lots[index].player.role, lots[index].player.capped) == (player.role, player.capped)
            and (player.role is not Role.BOWLER or spinners[index] == spins)
            for index in indices
        )
        if (marquee and player.capped) or 2 * alike > len(indices):
            set_mate = lots[indices[0]]
            if worth >= np.median(prices[indices]):
                break
    return set_mate


def known_entrant(auction: Auction, name: str) -> Entrant | None:
    """A player from the latest earlier auction that had exactly one of this name, or None."""
    if (player := latest_entry(name, earlier_auctions(auction))) is None:
        return None
    contract = last_contracts(auction).get(player.key)
    return replace(Entrant.released(contract), player=player) if contract else Entrant(player)


def set_named(auction: Auction, name: str) -> list[Lot]:
    """The lots of the set with this code or, failing that, this number."""
    found = [lot for lot in auction.lots if normalised(lot.set_code) == normalised(name)]
    if found := found or [lot for lot in auction.lots if str(lot.set_no) == name]:
        return found
    raise unknown_name_error("set", name, (lot.set_code for lot in auction.lots))


def reordered(auction: Auction, first: Sequence[str], last: Sequence[str]) -> Auction:
    """The auction with these sets called first, and these last before the accelerated round. List numbers stay."""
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
