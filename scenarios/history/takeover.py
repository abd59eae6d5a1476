"""Strategies in some seats of a past auction, against rivals held to what they really bid."""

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
from strategies.agent.market_params import expected_order_statistic, habits_for, interpolate, price_level
from strategies.market import Market
from strategies.strategy import Briefing, MakeBidder, Strategy, bidder_groups
from strategies.wrappers import ForcedBid, with_forced_bids

# The name under which a seat is left to bid as it really did.
RECORDED = "recorded"
# A side does not give the place of a lost buy to one who would use less than this of the money that it freed.
_FAIR_PART = 0.3


def take_over(
    record: AuctionRecord, briefing: Briefing, chosen: Mapping[str, Strategy], toughness: float = 1
) -> AuctionSetup:
    """`chosen` is by team code. `toughness` multiplies how far a real winner would have gone on."""
    codes = record.auction.codes
    seated = bidder_groups(briefing, {codes.index(code): strategy for code, strategy in chosen.items()})
    return among_real_rivals(record, briefing, seated, toughness)


def among_real_rivals(
    record: AuctionRecord, briefing: Briefing, seated: tuple[BidderGroup, ...], toughness: float = 1
) -> AuctionSetup:
    """The `seated` desks, and after them one for all the other teams, which is told the `briefing`."""
    codes = record.auction.codes
    taken = {codes[seat] for bidder_group in seated for seat in bidder_group.seats}
    if rivals := tuple(seat for seat, code in enumerate(codes) if code not in taken):
        margin = toughness * winners_margin(briefing)
        seated += (BidderGroup(rivals, partial(_Rival, record.completed, margin, Market().prepare(briefing, rivals))),)
    return record.auction_setup(briefing.start, seated, taken)


def letting_go(auction_setup: AuctionSetup, record: AuctionRecord, lots: Sequence[int]) -> AuctionSetup:
    """The same day, but the real buyers of these `lots` stay out of the bidding for them."""
    seated = auction_setup.bidder_groups
    for lot in lots:
        staying_out = {int(record.winner[lot]): ForcedBid(reason="it lets him go")}
        seated = tuple(with_forced_bids(bidder_group, lot, staying_out) for bidder_group in seated)
    # With its buyer gone, a lot no longer has to start at the price that he paid.
    openings = {lot: lakh for lot, lakh in auction_setup.openings.items() if lot not in lots}
    return replace(auction_setup, bidder_groups=seated, openings=openings)


def winners_margin(briefing: Briefing) -> Floats:
    """(lots,) the mean of the log of a winner's limit over the hammer price.

    It is the expected gap between the keenest side and the next, at the spread of views fitted on earlier auctions.
    """
    auction = briefing.board.auction
    gap = expected_order_statistic(1, len(auction.teams)) - expected_order_statistic(2, len(auction.teams))
    return np.asarray(gap * interpolate(habits_for(auction).spread, price_level(briefing.board)))


def _beyond_price(record: AuctionRecord, margin: Floats, view: View, purpose: str) -> Floats:
    """(lots, runs) lakh: the real price, times a draw whose logarithm is exponential."""
    sold, limits = np.flatnonzero(record.price), np.zeros((len(margin), view.runs), np.float32)
    luck = uniforms(view.terms.lot_keys[sold], view.luck(purpose))
    limits[sold] = record.price[sold, None] * (1 - luck) ** -margin[sold, None]
    return limits


class _Rival(RecordedBidder):
    """When it loses a player whom it really bought, it spends that money on another.

    For one of the same role it bids as `market` does. For any who was really contested and would use a fair part of
    the money, it is as keen as a real winner.
    """

    def __init__(self, record: AuctionRecord, margin: Floats, market: MakeBidder, view: View) -> None:
        super().__init__(record, view)
        self.market = market(view)
        self.winning = _beyond_price(record, margin, view, "real winner's limit")
        self.falling_back = _beyond_price(record, margin, view, "fallback limit")
        self.roles = np.array([list(Role).index(lot.player.role) for lot in record.auction.lots], int)
        self.owed = np.zeros((len(Role), view.runs, len(view.seats)), np.int8)
        # Lakh that its lost buys have freed, less what it has spent on others; and that it really had at this point.
        self.freed = np.zeros(self.owed.shape[1:], np.int32)
        self.real_purse = np.array(view.state.purse[0, view.seats], int)
        self.as_recorded = True

    def winning_limit(self) -> Floats:
        return np.asarray(self.winning[self.view.state.lot[0]])

    def limits(self) -> Floats:
        self.spare = self._with_freed_money() if (self.freed > 0).any() else np.zeros_like(self.freed, np.float32)
        return np.maximum(super().limits(), self.spare) if self.as_recorded else self.spare

    def _with_freed_money(self) -> Floats:
        """(runs, seats) lakh that it would bid for this lot as a fallback."""
        view, state = self.view, self.view.state
        keen = self.market.limits() * (self.owed[self.roles[state.lot], np.arange(view.runs)] > 0)
        if self.as_recorded:
            price, base = self.record.price[state.lot[0]], view.terms.opening[state.lot[0]]
            if price > base:
                keen = np.maximum(keen, self.falling_back[state.lot[0], :, None])
            keen *= max(price, base) >= _FAIR_PART * self.freed
        money = np.where(self.freed > 0, state.purse[:, view.seats] - self.real_purse, 0)
        return np.asarray(np.minimum(keen, money).clip(0), np.float32)

    def match_limits(self) -> Floats:
        return super().match_limits() if self.as_recorded else np.zeros_like(self.spare)

    def nominations(self) -> Flags:
        return np.asarray(self.market.nominations() & (self.owed.max(axis=2) > 0).T[:, self.roles])

    def set_opens(self) -> None:
        self.as_recorded = self.view.round is Round.FULL
        self.market.set_opens()

    def hammer_falls(self) -> None:
        state = self.view.state
        self.market.hammer_falls()
        if not self.record.price[state.lot[0]] and state.leader.max() == NOBODY:
            return
        bought = (state.leader[:, None] == self.view.seats) & (state.lot[:, None] >= 0)
        really = self.wins[state.lot[0]] & self.as_recorded
        self.real_purse -= self.record.price[state.lot[0]] * really
        self.freed += self.record.price[state.lot[0]] * (really & ~bought) - state.price[:, None] * (bought & ~really)
        self.owed[self.roles[state.lot], np.arange(self.view.runs)] += really.astype(np.int8) - bought

    def reasons(self) -> list[str]:
        said = zip(self.spare[0], super().reasons(), strict=True)
        return ["a fallback for a real buy that it lost" if spare > 0 else reason for spare, reason in said]
