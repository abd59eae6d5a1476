"""Last season's contracts, and the terms on which a team would retain a player."""

from dataclasses import replace
from functools import cache

from simulator.league.auction import Auction, Held
from simulator.league.retention import lowest_slab, squads_after
from simulator.records.auctions import open_auction, open_results, shipped_names
from simulator.records.next_auction.draft import same_league
from simulator.records.shipped import SHIPPED
from simulator.valuation.board import Board


def earlier_auctions(auction: Auction) -> list[Auction]:
    """The shipped auctions of the same league that came before this one, oldest first."""
    league = same_league(auction, [open_auction(SHIPPED / name) for name in shipped_names(auction.league)])
    return [other for other in league if other.season < auction.season]


def last_contracts(auction: Auction) -> dict[str, Held]:
    """By player key, every contract as last season's auction left it. Empty if that auction is not shipped."""
    last = [other.name for other in earlier_auctions(auction) if other.season == auction.season - 1]
    return _contracts_after(last[-1]) if last else {}


@cache
def _contracts_after(name: str) -> dict[str, Held]:
    auction, results = open_auction(SHIPPED / name), open_results(SHIPPED / name)
    return {held.player.key: held for held in (squads_after(auction, results) if results else auction.held)}


def retention_contract(board: Board, index: int, team: str, fee: int | None = None) -> Held:
    """The contract on which a team would keep the player at this index, for `fee` lakh or else the usual fee.

    The usual fee is the one that he is held at; before a mega auction, the lowest slab; and otherwise last season's.
    """
    auction, player = board.auction, board.auction.players[index]
    rules = auction.rules
    if held := auction.held_at(index):
        old = held
    elif rules.capped_slabs_lakh:
        slab = lowest_slab(rules, player)
        old = Held(team, player, slab, slab)
    else:
        # A player with no contract joined as a replacement, at base price. If no contracts are known, use the forecast.
        contracts, base = last_contracts(auction), auction.lots[index].base_price_lakh
        guess = base if contracts else rules.ladder.legal_bid(board.prices.at(0.5)[index], base)
        old = contracts.get(player.key, Held(team, player, guess, guess))
    if fee is None:
        return replace(old, team=team, player=player)
    # A slab above his old fee is still charged, whatever he is now paid.
    charge = max(fee, old.charge_lakh) if old.charge_lakh > old.fee_lakh else fee
    return Held(team, player, fee, charge, old.how)
