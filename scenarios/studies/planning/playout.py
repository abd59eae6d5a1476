"""The rest of the auction played both ways on the same luck: with a player won at a price, and with him lost.

He is called next in both. The room sees him sold as it would any other lot, so those who miss him turn to their
fallbacks; and when we lose him we only stay out, so rivals bid for him and one of them pays.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from scenarios.studies.planning.team_context import TeamContext
from simulator.engine.batches import Effort, gather
from simulator.engine.outcome import Outcome
from simulator.engine.setup import AuctionSetup
from simulator.league.arrays import Floats
from strategies.wrappers import ForcedBid, with_forced_bids

# The first two prices tried lie this share either side of the guess, and at least this share of the purse.
_REACH, _LEAST_REACH = 0.25, 0.04
_MORE_TRIES = 3
# Wins fall with the logarithm of what is left of this many times the purse: each crore hurts more than the last.
_STRETCH = 1.3
# How far, as a share, what a lakh buys differs from one target to the next.
_RATE_DOUBT = 0.2
_Z_90 = 1.645


@dataclass(frozen=True)
class BreakEven:
    """Lakh at which winning and losing him are level, and its 90% interval. `rate` is the wins that a lakh buys."""

    lakh: float
    low_lakh: float
    high_lakh: float
    rate: float


def wins_at(seat: TeamContext, lot: int, prices: Sequence[int | None], effort: Effort) -> Floats:
    """(prices, runs) our wins if we buy him at each price, by card if we hold one. None is losing him."""
    called = seat.calling(lot)
    jobs = [(_losing(called, lot) if p is None else _winning(called, lot, p), partial(_wins, seat)) for p in prices]
    return np.array([np.concatenate(batches) for batches in gather(jobs, effort)])


def find_break_even(seat: TeamContext, lot: int, guess: float, effort: Effort, rate: float = 0) -> BreakEven:
    """Tries a price either side of `guess`, and more until one is near where winning and losing are level.

    Told roughly what a lakh buys, it starts with `guess` alone.
    """
    called, base, most = seat.calling(lot), seat.auction.lots[lot].base_price_lakh, int(seat.most[lot])

    def reach(lakh: float) -> float:
        return max(_REACH * lakh, _LEAST_REACH * seat.purse_lakh)

    low = int(np.clip(guess - reach(guess), base, max(most - 2 * reach(guess), base)))
    prices = [int(np.clip(guess, base, most))] if rate else sorted({low, int(min(low + 2 * reach(guess), most))})
    lost, *won = wins_at(called, lot, [None, *prices], effort)
    for tries_left in reversed(range(_MORE_TRIES + 1)):
        found = interpolate_break_even(np.array(prices, float), np.array(won) - lost, seat.purse_lakh, rate)
        aim = int(np.clip(found.lakh, max(base, min(prices) / 2 - reach(0)), most))
        if not tries_left or min(abs(aim - price) for price in prices) <= reach(aim):
            break
        prices.append(aim)
        won.append(wins_at(called, lot, [aim], effort)[0])
    return found


def interpolate_break_even(prices: Floats, gains: Floats, purse: int, rate: float = 0) -> BreakEven:
    """Where the mean of `gains` (prices, runs) meets zero, judged by the two prices either side of that or nearest."""
    order, scale = np.argsort(prices), _STRETCH * purse
    first = np.clip((gains.mean(axis=1) > 0).sum() - 1, 0, max(len(prices) - 2, 0))
    pains, gains = -scale * np.log1p(-prices[order[first : first + 2]] / scale), gains[order[first : first + 2]]
    if len(pains) == 2:
        seen = (gains[0] - gains[1]) / (pains[1] - pains[0])
        # Two prices close together say little about the rate, and the one that was given then counts for more.
        doubt, noise = (_RATE_DOUBT * max(rate, seen.mean())) ** 2, seen.var() / len(seen)
        rate = rate + (seen.mean() - rate) * doubt / (doubt + noise) if rate else seen.mean()
    gain, sides = gains.mean(axis=0), np.array([0, -_Z_90, _Z_90]) / np.sqrt(gains.shape[1])
    if rate <= 0:  # money made no difference, as for a last place: he is worth all that there is, or nothing
        lakh, low, high = purse * (gain.mean() + sides * gain.std() > 0.0)
        return BreakEven(lakh, low, high, 0.0)
    level = pains.mean() + gain.mean() / rate
    if len(pains) == 2:  # the line is least sure far from the prices that were tried
        gain = gains[0] + (gains[1] - gains[0]) * (level - pains[0]) / (pains[1] - pains[0])
    lakh, low, high = -scale * np.expm1(-np.maximum(level + sides * gain.std() / rate, 0) / scale)
    return BreakEven(lakh, low, high, rate)


def _wins(seat: TeamContext, outcome: Outcome) -> Floats:
    return seat.league_wins(outcome.state.squads)[:, seat.index]


def _losing(seat: TeamContext, lot: int) -> AuctionSetup:
    ours, *rivals = seat.auction_setup.bidder_groups
    return replace(seat.auction_setup, bidder_groups=(with_forced_bids(ours, lot, {seat.index: ForcedBid()}), *rivals))


def _winning(seat: TeamContext, lot: int, price: int) -> AuctionSetup:
    """The lot opens at `price` and draws one bid: ours, or a rival's that we match."""
    able = seat.state.ceiling[0, seat.briefing.start.terms.overseas[lot]] >= price
    able[seat.index] = False
    orders = dict.fromkeys(range(len(able)), ForcedBid())
    if seat.cards[lot] and able.any():
        orders |= {int(able.argmax()): ForcedBid(bid=price), seat.index: ForcedBid(match=price)}
    else:
        orders[seat.index] = ForcedBid(bid=price, match=price)
    bidder_groups = tuple(
        with_forced_bids(bidder_group, lot, orders) for bidder_group in seat.auction_setup.bidder_groups
    )
    return replace(seat.auction_setup, bidder_groups=bidder_groups, openings={lot: price})
