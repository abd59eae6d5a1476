"""Estimates that need no simulation: what each player will cost, and the other teams' final squads."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from simulator.league.arrays import Floats, Ints
from simulator.league.auction import Auction
from simulator.squad.strength import SideStrength
from simulator.valuation.interfaces import PriceForecast

# Turns prices into runs, so that the shapes' costs weigh as they do for us: a regular is some 50 runs and 5 crore.
_RUNS_PER_LAKH = 0.1


def asking_prices(auction: Auction, forecast: PriceForecast, level: float | None = None) -> Ints:
    """(lots,) lakh that a team who means to have each player should allow, as a legal bid.

    It is his mean price given a sale, or the price that such a sale stays under with the chance `level`. Plans made
    at the median cost more than the purse more often than not.
    """
    prices = np.rint(forecast.mean if level is None else forecast.at(level))
    base = auction.base_prices
    rungs = auction.rules.ladder.rungs(int(prices.max(initial=0)))
    return np.where(prices > base, rungs[np.searchsorted(rungs, prices)], base)


def fill_league(
    auction: Auction, strength: SideStrength, prices: Ints, p_sold: Floats, settled: Mapping[str, Sequence[int]]
) -> Ints:
    """(teams, width) squads, padded with -1: the `settled` ones, and the others filled from the lots that are left.

    Rivals value players by price, not by our ratings. Lots go at `prices` (lakh), the most wanted first, each to the
    team that gains most by him in proportion to its money for each open slot. A team left short fills up at base
    prices.
    """
    rules, lots = auction.rules, len(auction.lots)
    members = [list(settled.get(code, auction.squad(code))) for code in auction.codes]
    sizes = np.array([len(squad) for squad in members])
    squads = np.full((len(members), max(rules.squad_max, sizes.max()) + 1), -1, dtype=np.int16)
    for row, squad in zip(squads, members, strict=True):
        row[: len(squad)] = squad
    purses = auction.purses
    buying = np.array([code not in settled for code in auction.codes])
    abroad = np.array([strength.overseas[squad].sum() for squad in members])
    wanted = np.concatenate([prices * p_sold, auction.fees])
    strength = strength.unbriefed
    market = replace(strength, impact=np.where(wanted > 0, wanted * _RUNS_PER_LAKH, strength.values))
    base, cheapest = auction.base_prices, auction.lowest_base

    order = np.argsort(-wanted[:lots], kind="stable")
    for lakh, most in ((prices, rules.squad_max), (base, rules.squad_min)):
        for lot in order[np.isin(order, squads, invert=True)]:
            able = buying & (sizes < most) & (abroad + strength.overseas[lot] <= rules.overseas_max)
            able &= purses - cheapest * np.maximum(rules.squad_min - sizes - 1, 0) >= lakh[lot]
            if (teams := np.flatnonzero(able)).size:
                with_him = squads[teams]
                with_him[:, -1] = lot
                gain = market.runs(with_him) - market.runs(squads[teams])
                team = teams[np.argmax(gain * purses[teams] / (rules.squad_max - sizes[teams]))]
                squads[team, sizes[team]] = lot
                sizes[team] += 1
                purses[team] -= lakh[lot]
                abroad[team] += strength.overseas[lot]
    return squads[:, :-1]
