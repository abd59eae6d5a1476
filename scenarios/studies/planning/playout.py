"""Play-outs: the rest of the auction simulated with a player won at a price, and with him lost.

Both are played in one batch on common random numbers, and he is called next in both. Rivals see him sold as they would
any other lot, so those who miss him turn to their fallbacks. When we lose him we only stay out, so a rival pays.
Each run is scored by `TeamContext.net_wins`, which counts money and draws every player's true skill.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from scenarios.compare.digest import Scoring
from scenarios.compare.harness import Case, compare
from scenarios.studies.planning.team_context import TeamContext
from simulator.engine.batches import Effort
from simulator.engine.observers import ObservedRoom, Observer, Process, RoomEvent
from simulator.engine.setup import AuctionSetup
from simulator.engine.state import NOBODY
from simulator.league.arrays import Floats
from strategies.wrappers import ForcedBid, with_forced_bids

# The search ends when a price has been tried within this share of the crossing, or this share of the purse.
_REACH, _LEAST_REACH = 0.25, 0.04
_MORE_TRIES = 3
# Wins are modelled as linear in log(_STRETCH × purse - price), so each crore spent costs more wins than the last.
_STRETCH = 1.3
# The relative error of the optimizer's shadow price, as an estimate of the wins that a lakh buys.
_RATE_SPREAD = 0.3


@dataclass(frozen=True)
class BreakEven:
    """Lakh at which winning and losing him are level, and its standard error from the simulation's noise."""

    lakh: float
    error_lakh: float


def net_wins_in(context: TeamContext, setup: AuctionSetup, effort: Effort) -> Floats:
    """(copies, runs) our `TeamContext.net_wins`."""
    scoring = Scoring(partial(context.net_wins, seed=effort.seed), seats=[context.index])
    [digest] = compare([Case(setup, scoring)], effort)
    return digest.wins.reshape(-1, setup.copies).T


def net_wins_at(context: TeamContext, lot: int, prices: Sequence[int | None], effort: Effort) -> Floats:
    """(prices, runs) our net wins if we buy him at each price. None is losing him."""
    called = context.calling(lot)
    return net_wins_in(called, buying_at(called, lot, prices), effort)


def buying_at(called: TeamContext, lot: int, prices: Sequence[int | None]) -> AuctionSetup:
    """A copy of each run for each price. We buy the lot on the block at it, by card if we hold one, or stay out."""
    setup, overseas = called.auction_setup, called.briefing.start.terms.overseas[lot]
    richest_rival = np.delete(called.state.ceiling[0, overseas], called.index).max(initial=0)
    award = _AwardFirstLot(called.index, tuple(price or 0 for price in prices), richest_rival * called.cards[lot])
    ours, *rivals = setup.bidder_groups
    groups = with_forced_bids(ours, lot, {called.index: ForcedBid()}), *rivals
    return replace(setup, bidder_groups=groups, observers=(*setup.observers, award), copies=len(prices))


def find_break_even(context: TeamContext, lot: int, guess: float, rate: float, effort: Effort) -> BreakEven:
    """Find the break-even price by the secant method. `rate` is a first estimate of the wins that a lakh buys."""
    called, base, most = context.calling(lot), context.auction.lots[lot].base_price_lakh, int(context.most[lot])

    def reach(lakh: float) -> float:
        return max(_REACH * lakh, _LEAST_REACH * context.purse_lakh)

    prices = [int(np.clip(guess, base, most))]
    lost, *won = net_wins_at(called, lot, [None, *prices], effort)
    for tries_left in reversed(range(_MORE_TRIES + 1)):
        gains = np.array(won) - lost
        found = interpolate_break_even(np.array(prices, float), gains, context.purse_lakh, rate)
        aim = int(np.clip(found.lakh, max(base, min(prices) / 2 - reach(0)), most))
        if not tries_left or min(abs(aim - price) for price in prices) <= reach(aim):
            break
        prices.append(aim)
        won.append(net_wins_at(called, lot, [aim], effort)[0])
    return found


def interpolate_break_even(prices: Floats, gains: Floats, purse: int, rate: float) -> BreakEven:
    """Where the mean of (prices, runs) `gains` crosses zero, from the two prices that bracket it or are nearest."""
    order, scale = np.argsort(prices), _STRETCH * purse
    first = np.clip((gains.mean(axis=1) > 0).sum() - 1, 0, max(len(prices) - 2, 0))
    costs, gains = -scale * np.log1p(-prices[order[first : first + 2]] / scale), gains[order[first : first + 2]]
    if len(costs) == 2:
        seen = (gains[0] - gains[1]) / (costs[1] - costs[0])
        # A precision-weighted mean of the given rate and the measured one, which is noisy if the prices are close.
        # Under his forecast price the winner's curse flattens the slope, but cannot be allowed to reverse it.
        prior_variance, noise = (_RATE_SPREAD * max(rate, seen.mean())) ** 2, seen.var() / len(seen)
        rate = max(rate + (seen.mean() - rate) * prior_variance / (prior_variance + noise), rate / 2)
    gain = gains.mean(axis=0)
    crossing, error = max(costs.mean() + gain.mean() / rate, 0), gain.std() / np.sqrt(len(gain)) / rate
    return BreakEven(float(-scale * np.expm1(-crossing / scale)), float(error * np.exp(-crossing / scale)))


@dataclass(frozen=True)
class _AwardFirstLot(Observer):
    """Sells the first lot to `seat` at one of `prices` in each copy of a run. At 0 the bidding stands.

    The sale spends a right-to-match card at any price up to `by_card_to`, since a rival could have bid that much.
    """

    seat: int
    prices: tuple[int, ...]
    by_card_to: int

    def watch(self, room: ObservedRoom) -> Process:
        if (yield room.timeline.wait_for(RoomEvent.LIMITS_IN)):
            state = room.state
            prices = np.resize(self.prices, len(state.lot))
            won = prices > 0
            state.leader[won], state.price[won] = self.seat, prices[won]
            state.underbidder[won] = state.offered[won] = NOBODY
            room.matched[:] = won & (prices <= self.by_card_to)
