"""Base prices for players whose list gives none."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from simulator.league.auction import Auction, Lot
from simulator.league.errors import UserError
from simulator.league.players import Player
from simulator.records.files.cells import LEAST_LAKH

# A capped player enters at no more than this share of his worth. From 0.3 to 0.7, 2022's list fits alike.
_BASE_SHARE = 0.5


class BasePriceGuesser:
    """Guesses a player's base price from the tiers on the last list and his own last base price."""

    def __init__(self, lists: Sequence[Auction]) -> None:
        if not lists[-1].lots:
            raise UserError(f"{lists[-1].name} has no lots, so there are no base prices to list more players at.")
        self._last = {lot.player.key: lot.base_price_lakh for auction in lists for lot in auction.lots}
        self._tiers = {}
        for capped in (False, True):
            lots = [lot for lot in lists[-1].lots if lot.player.capped == capped] or lists[-1].lots
            prices = Counter(lot.base_price_lakh for lot in lots)
            # A price that only one player has is no tier.
            self._tiers[capped] = sorted([price for price in prices if prices[price] > 1] or prices)

    def of(self, player: Player, worth: float = 0) -> int:
        """The highest tier not above his last base price or, if he is capped, half his `worth` in lakh."""
        tiers = self._tiers[player.capped]
        # Uncapped players nearly all enter at the lowest price, whatever they are worth.
        ceiling = max(self._last.get(player.key, 0), _BASE_SHARE * worth if player.capped else 0)
        return max((tier for tier in tiers if tier <= ceiling), default=tiers[0])


def with_base_prices(listed: Auction, earlier: Sequence[Auction], most: int, *, lowest: bool = False) -> list[Lot]:
    """The lots, with a guess of at most `most` lakh for each base price of 0.

    The prices in use are the list's own if it gives most of them, and otherwise those of the last `earlier` list.
    With `lowest`, every guess is the lowest of them.
    """
    priced = tuple(lot for lot in listed.lots if lot.base_price_lakh)
    if len(priced) == len(listed.lots):
        return list(priced)
    lists = [auction for auction in earlier if auction.lots]
    if priced and (not lists or 2 * len(priced) >= len(listed.lots)):
        lists.append(replace(listed, lots=priced))
    prices = BasePriceGuesser(lists) if lists and not lowest else None
    least = lists[-1].lowest_base if lists else LEAST_LAKH
    charges = {held.player.key: held.charge_lakh for auction in earlier for held in auction.held}

    def guess(player: Player) -> int:
        return max(1, min(most, prices.of(player, charges.get(player.key, 0)) if prices else least))

    return [lot if lot.base_price_lakh else replace(lot, base_price_lakh=guess(lot.player)) for lot in listed.lots]
