"""Strategies in some seats of a past auction, against rivals held to what they really bid."""

from collections.abc import Mapping
from functools import partial

import numpy as np

from scenarios.history.record import Record, Recorded
from simulator.engine.bidder import Desk, Round, View
from simulator.engine.chance import Keys, draws
from simulator.engine.sitting import Sitting
from simulator.league.arrays import Flags, Floats
from simulator.league.players import Role
from strategies.market import Market
from strategies.planner.habits import between, dearness, habits_before
from strategies.planner.limits import NORMAL
from strategies.strategy import Briefing, MakeBidder, Strategy, desks

# The name under which a seat is left to bid as it really did.
RECORDED = "recorded"
# A side does not give the place of a lost buy to one who would use less than this of the money that it freed.
_FAIR_PART = 0.3


def take_over(record: Record, briefing: Briefing, chosen: Mapping[str, Strategy], toughness: float = 1) -> Sitting:
    """`chosen` is by team code. `toughness` multiplies how far a real winner would have gone on."""
    codes = record.auction.codes
    rivals = tuple(seat for seat, code in enumerate(codes) if code not in chosen)
    seated = desks(briefing, {codes.index(code): strategy for code, strategy in chosen.items()})
    if rivals:
        margin = toughness * winners_margin(briefing)
        seated += (Desk(rivals, partial(_Rival, record.completed[0], margin, Market().prepare(briefing, rivals))),)
    return record.sitting(briefing.start, seated, chosen)


def winners_margin(briefing: Briefing) -> Floats:
    """(lots,) the mean of the log of a winner's limit over the hammer price.

    It is the expected gap between the keenest side and the next, at the spread of views fitted on earlier auctions.
    """
    auction = briefing.board.auction
    teams, below = len(auction.teams), np.arange(1, len(NORMAL)) / len(NORMAL)
    # The gap covers a point when exactly one side is above it.
    gap = (teams * below ** (teams - 1) * (1 - below) * np.diff(NORMAL)).sum()
    return np.asarray(gap * between(habits_before(auction.date).spread, dearness(briefing.board)))


class _Rival(Recorded):
    """When it loses a player whom it really bought, it spends that money on another.

    For one of the same role it bids as `market` does. For any whose real price would use a fair part of the money,
    it is as keen as a real winner.
    """

    def __init__(self, record: Record, margin: Floats, market: MakeBidder, view: View) -> None:
        super().__init__(record, view)
        self.margin, self.market = margin, market(view)
        self.keys = view.luck("real winner's limit"), view.luck("fallback limit")
        self.roles = np.array([list(Role).index(lot.player.role) for lot in record.auction.lots], int)
        self.owed = np.zeros((len(Role), view.runs, len(view.seats)), np.int8)
        # Lakh, places and overseas places that its real buys will yet take: (3, seats).
        self.uses = np.column_stack([record.price, np.ones_like(record.price), view.terms.overseas]).astype(np.int32)
        self.committed = self.uses.T @ (self.wins & (view.state.owner[0, :, None] < 0))
        self.as_recorded = True

    def winning_limit(self) -> Floats:
        return self._beyond_price(self.keys[0])

    def _beyond_price(self, keys: Keys) -> Floats:
        """(runs,) lakh: the real price, times a draw whose logarithm is exponential."""
        lot = self.view.state.lot[0]
        luck = (draws(keys, self.view.terms.lot_keys[lot : lot + 1])[:, 0] >> np.uint64(11)) / 2**53
        return np.asarray(self.record.price[lot] * (1 - luck) ** -self.margin[lot], np.float32)

    def limits(self) -> Floats:
        view, state, seats = self.view, self.view.state, self.view.seats
        self.spare = np.zeros(self.owed.shape[1:], np.float32)
        if self.owed.any():
            lakh, places, abroad = self.committed
            money = (state.purse[:, seats] - lakh).astype(np.float32)
            able = (self.owed.sum(axis=0, dtype=np.int8) > 0) & (state.size[:, seats] + places < view.terms.squad_max)
            able &= (state.overseas[:, seats] + abroad < view.terms.overseas_max) | (
                view.terms.overseas[state.lot, None] == 0
            )
            keen = self.market.limits() * (self.owed[self.roles[state.lot], np.arange(view.runs)] > 0)
            if self.as_recorded:
                keen = np.maximum(keen, self._beyond_price(self.keys[1])[:, None])
                able &= max(self.record.price[state.lot[0]], view.terms.opening[state.lot[0]]) >= _FAIR_PART * money
            self.spare = able * np.minimum(keen, money)
        return np.maximum(super().limits(), self.spare) if self.as_recorded else self.spare

    def match_limits(self) -> Floats:
        return super().match_limits() if self.as_recorded else np.zeros_like(self.spare)

    def nominations(self) -> Flags:
        return np.asarray(self.market.nominations() & (self.owed > 0).any(axis=2).T[:, self.roles])

    def set_opens(self) -> None:
        self.as_recorded = self.view.round is Round.FULL
        self.market.set_opens()

    def hammer_falls(self) -> None:
        state = self.view.state
        self.market.hammer_falls()
        change = -((state.leader[:, None] == self.view.seats) & (state.lot[:, None] >= 0)).astype(np.int8)
        if self.as_recorded:
            change += self.wins[state.lot[0]]
            self.committed -= self.uses[state.lot[0], :, None] * self.wins[state.lot[0]]
        self.owed[self.roles[state.lot], np.arange(self.view.runs)] += change

    def reasons(self) -> list[str]:
        said = zip(self.spare[0], super().reasons(), strict=True)
        return ["a fallback for a real buy that it lost" if spare > 0 else reason for spare, reason in said]
