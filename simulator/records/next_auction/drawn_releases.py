"""An auction whose guessed releases are left to chance, so that each simulated run draws its own."""

from dataclasses import replace

from simulator.league.auction import Auction
from simulator.league.retention import with_adjusted_teams
from simulator.records.folders.base_prices import BasePriceGuesser
from simulator.records.folders.sets import fill_sets, join_set
from simulator.records.next_auction.pooling import as_lot

# One who is less likely than this to be released always stays, so that no forecast or plan is built round him.
LEAST_CHANCE = 0.2


def with_releases_drawn(auction: Auction, known_team: str | None = None) -> Auction:
    """The auction with all who may be released on its list, each with that chance as `p_listed`.

    Purses and places are as if all of them went, and the engine gives back those who stay before the first lot. A team
    knows its own mind, so the squad of `known_team` is left as it is written.
    """
    if not (chances := dict(auction.release_chances)):
        return auction
    base_prices = BasePriceGuesser([auction])
    joining = [
        join_set(as_lot(held, base_prices), auction.lots)
        for held in auction.held
        if held.team != known_team and chances.get(held.player.key, 0) >= LEAST_CHANCE
    ]
    lots = tuple(
        lot if lot.previous_team == known_team else replace(lot, p_listed=chances.get(lot.player.key, 1.0))
        for lot in fill_sets([*auction.lots, *joining])
    )
    listed = {lot.player.key for lot in joining}
    held = tuple(held for held in auction.held if held.player.key not in listed)
    return with_adjusted_teams(auction, replace(auction, lots=lots, held=held, release_chances=()))
