"""The walk-away price: the price at which buying a player and losing him leave a team equally well off.

Well off means expected wins, plus the money left at the owner's price for a win. The price is found in two steps:

- `quick_prices` gives the limit of the `optimizer` strategy, from shadow prices of money and squad slots.
- `settled_price` starts there, and corrects it by playing out the rest of the auction both ways (`playout.py`).

`TeamContext.legal` then rounds it down to a bid that the rules, the purse and the brief allow.
"""

from dataclasses import dataclass, replace
from math import ceil, hypot
from typing import Literal

import numpy as np

from scenarios.studies.planning.playout import find_break_even
from scenarios.studies.planning.team_context import TeamContext
from simulator.engine.batches import Effort
from simulator.engine.bidder import Round, View
from simulator.engine.random_keys import run_keys
from simulator.engine.state import NOBODY, read_only
from simulator.league.arrays import Floats, Ints
from simulator.squad.season import runs_per_win
from simulator.valuation.impact.rating import Z_80
from strategies.optimizer import OptimizerBidder

# Under this share of the purse a price is lost in the noise of a play-out. Under this share of his forecast price it
# will seldom win him. Either way the quick price stands.
_LEAST_SHARE_OF_PURSE, _LEAST_SHARE_OF_FORECAST = 0.025, 0.6
# The same error in lakh matters less in a dearer player: from this share of the purse up, he gets fewer runs.
_FULL_RUNS_UNDER, _LEAST_RUNS_SHARE = 0.04, 1 / 3


@dataclass(frozen=True)
class WalkAway:
    """A walk-away price as a legal bid, or 0 to pass.

    Low to high is an 80% range, for the error in his rating and any noise of the play-outs.
    """

    lakh: int
    low_lakh: int
    high_lakh: int
    basis: Literal["quick", "played out"]


@dataclass(frozen=True)
class QuickPrices:
    """The optimizer's limits (lots,) in lakh, at each rating and at the ends of its 80% range.

    `rate` is the wins that a lakh buys, at the optimizer's shadow price.
    """

    lakh: Floats
    low_lakh: Floats
    high_lakh: Floats
    rate: float

    def walk_away(self, context: TeamContext, lot: int) -> WalkAway:
        lakh, low, high = (context.legal(lot, limits[lot]) for limits in (self.lakh, self.low_lakh, self.high_lakh))
        return WalkAway(lakh, min(low, lakh), max(high, lakh), "quick")


def quick_prices(context: TeamContext, lots: Ints) -> QuickPrices:
    """What the optimizer would bid for each of `lots` if it were called next. Other lots get 0."""
    lakh, rate = optimizer_limits(context, lots)
    low, high = (optimizer_limits(context, lots, errors)[0] for errors in (-Z_80, Z_80))
    return QuickPrices(lakh, low, high, rate)


def optimizer_limits(context: TeamContext, lots: Ints, errors: float = 0, lost: int = NOBODY) -> tuple[Floats, float]:
    """`QuickPrices.lakh` and `rate`, if each of `lots` were so many standard `errors` better, and a lot were `lost`."""
    start, limits = context.briefing.start, np.zeros(len(context.most))
    if not len(lots):
        return limits, 1 / context.lakh_per_win
    # The bidder is shown the same room once for each lot. It has no use for the ledger, which is the largest part.
    state = context.state._replace(ledger=context.state.ledger[:, :0]).repeated(len(lots))
    state.lot[:] = lots
    if lost != NOBODY:
        state.owner[:, lost] = (context.index + 1) % len(context.auction.teams)
    view = View(
        read_only(start.terms),
        read_only(state),
        np.array([context.index], np.int32),
        lambda purpose: run_keys(0, purpose, range(len(lots))),
        rounds_left=start.recalls_left + 1,
    )
    bidder = context.optimizer(view)
    assert isinstance(bidder, OptimizerBidder)
    rate = bidder.shadow_price / runs_per_win(context.auction)
    if start.in_recall:
        state.stage[:] = len(start.to_come)
        view.round, view.rounds_left = Round.RECALL, start.recalls_left - 1
        bidder.set_opens()
    if errors:
        bidder.revalue(errors * context.rating_error[: len(limits)])
    limits[lots] = np.fmax(bidder.limits(), bidder.match_limits())[:, 0]
    return limits, rate


def worth_playing(context: TeamContext, lot: int, quick_lakh: float) -> bool:
    """Whether a play-out could change what we do about a lot with this quick price."""
    forecast = context.briefing.board.prices.forecast_lakh[lot]
    least = max(_LEAST_SHARE_OF_PURSE * context.purse_lakh, _LEAST_SHARE_OF_FORECAST * forecast, 1)
    return bool(quick_lakh >= least and lot not in context.brief.lock and not context.needs_scouting[lot])


def settled_price(context: TeamContext, lot: int, effort: Effort) -> WalkAway:
    """The price with him on the block, played out if that is `worth_playing`.

    It depends only on the state of the auction, the runs and the seed, so every command gives the same one.
    """
    if not context.most[lot]:
        return WalkAway(0, 0, 0, "quick")
    called = context.calling(lot)
    prices = quick_prices(called, np.array([lot]))
    quick = prices.walk_away(called, lot)
    if not worth_playing(called, lot, quick.lakh):
        return quick
    share = np.clip(_FULL_RUNS_UNDER * context.purse_lakh / quick.lakh, _LEAST_RUNS_SHARE, 1)
    found = find_break_even(called, lot, quick.lakh, prices.rate, replace(effort, runs=ceil(effort.runs * share)))
    below, above = (hypot(end - quick.lakh, Z_80 * found.error_lakh) for end in (quick.low_lakh, quick.high_lakh))
    lakh, low, high = (called.legal(lot, found.lakh + shift) for shift in (0, -below, above))
    return WalkAway(lakh, low, high, "played out")
