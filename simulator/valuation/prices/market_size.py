"""The money and open squad slots in an auction, which set the scale of its prices."""

from dataclasses import dataclass

import numpy as np

from simulator.league.auction import Auction


@dataclass(frozen=True)
class MarketSize:
    """Totals over the teams that can still buy. `slots` is capped at the number that the list can fill."""

    purse_lakh: float
    # The purses, with what the players held have already cost.
    budget_lakh: float
    richest_lakh: float
    slots: int
    overseas_slots: int
    # The share of all squad slots that are open: near 0.9 at a mega auction and 0.3 at a mini.
    openness: float

    @property
    def unit(self) -> float:
        """The market unit of money: lakh for each open slot. It was 207 to 341 in every IPL auction, mega or mini."""
        return max(self.purse_lakh, 1.0) / max(self.slots, 1)


def market_size_of(auction: Auction) -> MarketSize:
    """A listed player who may yet be kept counts toward his team's squad by the chance of that."""
    rules, seat = auction.rules, {code: index for index, code in enumerate(auction.codes)}
    shares = [(seat[held.team], held.player.overseas, 1.0) for held in auction.held]
    shares += [
        (seat[lot.previous_team or ""], lot.player.overseas, 1 - lot.p_listed)
        for lot in auction.lots
        if lot.p_listed < 1
    ]
    seats, abroad, share = np.array(shares, dtype=np.float64).reshape(-1, 3).T
    size, from_abroad = (np.bincount(seats.astype(int), x, len(seat)).round() for x in (share, share * abroad))
    full_purses = auction.purses.astype(np.float64)
    purses, cheapest = full_purses - auction.expected_kept_lakh, max(auction.lowest_base, 1)
    slots = np.clip(rules.squad_max - size, 0, purses // cheapest)
    overseas = np.clip(rules.overseas_max - from_abroad, 0, slots)
    listed_overseas = sum(lot.player.overseas for lot in auction.lots)
    overseas_slots = int(min(overseas.sum(), listed_overseas))
    return MarketSize(
        purse_lakh=float(purses[slots > 0].sum()),
        budget_lakh=float(full_purses.sum() + sum(held.charge_lakh for held in auction.held)),
        richest_lakh=float(purses[slots > 0].max(initial=0)),
        slots=int(min(slots.sum(), len(auction.lots) - listed_overseas + overseas_slots)),
        overseas_slots=overseas_slots,
        openness=float(slots.sum() / (rules.squad_max * max(len(seat), 1))),
    )
