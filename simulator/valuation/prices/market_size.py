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
    rules, seat = auction.rules, {code: index for index, code in enumerate(auction.codes)}
    seats = np.array([seat[held.team] for held in auction.held], dtype=np.int64)
    abroad = np.array([held.player.overseas for held in auction.held], dtype=bool)
    purses = np.array([team.purse_lakh for team in auction.teams], dtype=np.float64)
    cheapest = max(auction.lowest_base, 1)
    slots = np.clip(rules.squad_max - np.bincount(seats, minlength=len(seat)), 0, purses // cheapest)
    overseas = np.clip(rules.overseas_max - np.bincount(seats[abroad], minlength=len(seat)), 0, slots)
    listed_overseas = sum(lot.player.overseas for lot in auction.lots)
    overseas_slots = int(min(overseas.sum(), listed_overseas))
    return MarketSize(
        purse_lakh=float(purses[slots > 0].sum()),
        budget_lakh=float(purses.sum() + sum(held.charge_lakh for held in auction.held)),
        richest_lakh=float(purses[slots > 0].max(initial=0)),
        slots=int(min(slots.sum(), len(auction.lots) - listed_overseas + overseas_slots)),
        overseas_slots=overseas_slots,
        openness=float(slots.sum() / (rules.squad_max * max(len(seat), 1))),
    )
