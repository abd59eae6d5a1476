"""Play-outs: the rest of the auction simulated with a player won at a price, and with him lost.

Both use common random numbers, and he is called next in both. Rivals see him sold as they would any other lot, so
those who miss him turn to their fallbacks. When we lose him we only stay out, so rivals bid for him and one pays.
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
from simulator.engine.setup import AuctionSetup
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


def net_wins_in(context: TeamContext, setups: Sequence[AuctionSetup], effort: Effort) -> Floats:
    """(setups, runs) our `TeamContext.net_wins`."""
    scoring = Scoring(partial(context.net_wins, seed=effort.seed), seats=[context.index])
    return np.array([digest.wins[:, 0] for digest in compare([Case(setup, scoring) for setup in setups], effort)])


def net_wins_at(context: TeamContext, lot: int, prices: Sequence[int | None], effort: Effort) -> Floats:
    """(prices, runs) our net wins if we buy him at each price, by card if we hold one. None is losing him."""
    called = context.calling(lot)
    setups = [_losing(called, lot) if price is None else _winning(called, lot, price) for price in prices]
    return net_wins_in(called, setups, effort)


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


def _losing(context: TeamContext, lot: int) -> AuctionSetup:
    """We do not bid for the lot."""
    ours, *rivals = context.auction_setup.bidder_groups
    return replace(
        context.auction_setup, bidder_groups=(with_forced_bids(ours, lot, {context.index: ForcedBid()}), *rivals)
    )


def _winning(context: TeamContext, lot: int, price: int) -> AuctionSetup:
    """The lot opens at `price` and draws one bid: ours, or a rival's that we match."""
    able = context.state.ceiling[0, context.briefing.start.terms.overseas[lot]] >= price
    able[context.index] = False
    forced = dict.fromkeys(range(len(able)), ForcedBid())
    if context.cards[lot] and able.any():
        forced |= {int(able.argmax()): ForcedBid(bid=price), context.index: ForcedBid(match=price)}
    else:
        forced[context.index] = ForcedBid(bid=price, match=price)
    groups = tuple(with_forced_bids(group, lot, forced) for group in context.auction_setup.bidder_groups)
    return replace(context.auction_setup, bidder_groups=groups, openings={lot: price})
