"""A takeover: strategies bid for some teams of a past auction, against rivals who bid as they really did."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from scenarios.history.record import AuctionRecord
from scenarios.history.recorded import RecordedBidder
from simulator.engine.bidder import BidderGroup, Round, View
from simulator.engine.random_keys import uniforms
from simulator.engine.setup import AuctionSetup
from simulator.engine.state import NOBODY
from simulator.league.arrays import Flags, Floats
from simulator.league.players import Role
from strategies.agent.market_params import expected_order_statistic, interpolate, market_params_for, price_level
from strategies.market import Market
from strategies.strategy import Briefing, MakeBidder, Strategy, bidder_groups
from strategies.wrappers import ForcedBid, with_forced_bids

# The name under which a seat is left to bid as it really did.
RECORDED = "recorded"
# A team that lost a real buy does not replace him with a player who costs under this share of the money freed.
_LEAST_SHARE_OF_FREED = 0.3


def take_over(
    record: AuctionRecord, briefing: Briefing, chosen: Mapping[str, Strategy], toughness: float = 1
) -> AuctionSetup:
    """Seat the `chosen` strategies, by team code. `toughness` scales how far past the price a real winner would go."""
    codes = record.auction.codes
    seated = bidder_groups(briefing, {codes.index(code): strategy for code, strategy in chosen.items()})
    return among_real_rivals(record, briefing, seated, toughness)


def among_real_rivals(
    record: AuctionRecord, briefing: Briefing, seated: tuple[BidderGroup, ...], toughness: float = 1
) -> AuctionSetup:
    """The `seated` groups, followed by one of real rivals for all the other teams, which gets the `briefing`."""
    codes = record.auction.codes
    taken = {codes[seat] for group in seated for seat in group.seats}
    if rivals := tuple(seat for seat, code in enumerate(codes) if code not in taken):
        margin, market = toughness * winners_margin(briefing), Market().prepare(briefing, rivals)
        seated += (BidderGroup(rivals, partial(_RealRival, record.completed, margin, market)),)
    return record.auction_setup(briefing.start, seated, taken)


def without_real_buyers(setup: AuctionSetup, record: AuctionRecord, lots: Sequence[int]) -> AuctionSetup:
    """The same day, but the real buyers of these `lots` stay out of the bidding for them."""
    seated = setup.bidder_groups
    for lot in lots:
        staying_out = {int(record.winner[lot]): ForcedBid(reason="it lets him go")}
        seated = tuple(with_forced_bids(group, lot, staying_out) for group in seated)
    # With its buyer gone, a lot no longer has to start at the price that he paid.
    openings = {lot: lakh for lot, lakh in setup.openings.items() if lot not in lots}
    return replace(setup, bidder_groups=seated, openings=openings)


def winners_margin(briefing: Briefing) -> Floats:
    """(lots,) the mean of the log of a winner's limit over the hammer price.

    It is the expected gap between the top two order statistics of the teams' valuations, at their fitted spread.
    """
    auction = briefing.board.auction
    gap = expected_order_statistic(1, len(auction.teams)) - expected_order_statistic(2, len(auction.teams))
    return np.asarray(gap * interpolate(market_params_for(auction).spread, price_level(briefing.board)))


def _draw_limits_above_price(record: AuctionRecord, margin: Floats, view: View, purpose: str) -> Floats:
    """(lots, runs) lakh: the real price, times a Pareto draw whose logarithm has mean `margin`."""
    sold, limits = np.flatnonzero(record.price), np.zeros((len(margin), view.runs), np.float32)
    draws = uniforms(view.terms.lot_keys[sold], view.rng_keys(purpose))
    limits[sold] = record.price[sold, None] * (1 - draws) ** -margin[sold, None]
    return limits


class _RealRival(RecordedBidder):
    """Bids as recorded, and when it loses a player whom it really bought, spends the freed money on a fallback.

    For a player of the same role it bids as `market` does. For any player who was really contested and would use
    enough of the money, it draws a limit as it does for a real winner.
    """

    def __init__(self, record: AuctionRecord, margin: Floats, market: MakeBidder, view: View) -> None:
        super().__init__(record, view)
        self.market = market(view)
        self.winning_limits = _draw_limits_above_price(record, margin, view, "real winner's limit")
        self.contested_limits = _draw_limits_above_price(record, margin, view, "fallback limit")
        self.roles = np.array([list(Role).index(lot.player.role) for lot in record.auction.lots], int)
        # (roles, runs, seats) real buys that it has lost and not yet replaced.
        self.unreplaced = np.zeros((len(Role), view.runs, len(view.seats)), np.int8)
        # (runs, seats) lakh that its lost buys have freed, less what it has spent on fallbacks.
        self.freed = np.zeros(self.unreplaced.shape[1:], np.int32)
        # (seats,) lakh that it really had at this point.
        self.real_purse = np.array(view.state.purse[0, view.seats], int)
        self.as_recorded = True

    def winning_limit(self) -> Floats:
        return np.asarray(self.winning_limits[self.view.state.lot[0]])

    def limits(self) -> Floats:
        self.fallback = self._fallback_limits() if (self.freed > 0).any() else np.zeros_like(self.freed, np.float32)
        return np.maximum(super().limits(), self.fallback) if self.as_recorded else self.fallback

    def _fallback_limits(self) -> Floats:
        """(runs, seats) lakh that it would bid for this lot as a fallback."""
        view, state = self.view, self.view.state
        limits = self.market.limits() * (self.unreplaced[self.roles[state.lot], np.arange(view.runs)] > 0)
        if self.as_recorded:
            price, base = self.record.price[state.lot[0]], view.terms.opening[state.lot[0]]
            if price > base:
                limits = np.maximum(limits, self.contested_limits[state.lot[0], :, None])
            limits *= max(price, base) >= _LEAST_SHARE_OF_FREED * self.freed
        money = np.where(self.freed > 0, state.purse[:, view.seats] - self.real_purse, 0)
        return np.asarray(np.minimum(limits, money).clip(0), np.float32)

    def match_limits(self) -> Floats:
        return super().match_limits() if self.as_recorded else np.zeros_like(self.fallback)

    def nominations(self) -> Flags:
        return np.asarray(self.market.nominations() & (self.unreplaced.max(axis=2) > 0).T[:, self.roles])

    def set_opens(self) -> None:
        self.as_recorded = self.view.round is Round.FULL
        self.market.set_opens()

    def hammer_falls(self) -> None:
        state = self.view.state
        real_price = self.record.price[state.lot[0]]
        self.market.hammer_falls()
        if not real_price and state.leader.max() == NOBODY:
            return
        bought = (state.leader[:, None] == self.view.seats) & (state.lot[:, None] >= 0)
        really_bought = self.wins[state.lot[0]] & self.as_recorded
        self.real_purse -= real_price * really_bought
        self.freed += real_price * (really_bought & ~bought) - state.price[:, None] * (bought & ~really_bought)
        self.unreplaced[self.roles[state.lot], np.arange(self.view.runs)] += really_bought.astype(np.int8) - bought

    def reasons(self) -> list[str]:
        pairs = zip(self.fallback[0], super().reasons(), strict=True)
        return ["a fallback for a real buy that it lost" if fallback > 0 else reason for fallback, reason in pairs]
