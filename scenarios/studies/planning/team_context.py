"""One team at one point in an auction: its squad and purse, its constraints, and how its rivals bid."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from simulator.engine.setup import AuctionSetup
from simulator.engine.state import State, matchable
from simulator.league.arrays import Flags, Floats, Ints
from simulator.league.auction import Auction
from simulator.squad.brief import Brief
from simulator.squad.constraints import Constraint, highest_allowed_bid
from simulator.squad.season import wins
from simulator.squad.strength import Side, SideStrength
from strategies.optimizer import Optimizer
from strategies.strategy import Briefing, Strategy, bidder_groups


@dataclass(frozen=True, eq=False)
class TeamContext:
    """`team` is a code. It bids as the optimizer, and every other team as `field`."""

    briefing: Briefing
    team: str
    field: Strategy

    @property
    def auction(self) -> Auction:
        return self.briefing.board.auction

    @property
    def state(self) -> State:
        return self.briefing.start.state

    @cached_property
    def index(self) -> int:
        """The team's seat: its index in `auction.teams`."""
        return self.auction.codes.index(self.team)

    @property
    def brief(self) -> Brief:
        return self.briefing.briefs.get(self.team, Brief())

    @property
    def squad(self) -> Ints:
        return self.state.squads[0, self.index, : self.state.size[0, self.index]].astype(np.int64)

    @property
    def purse_lakh(self) -> int:
        return int(self.state.purse[0, self.index])

    @cached_property
    def strength(self) -> SideStrength:
        return SideStrength.of(self.briefing.board, self.brief, self.briefing.horizon)

    @cached_property
    def side(self) -> Side:
        """The side that we could field now, and its holes."""
        return self.strength.side(self.squad)

    @cached_property
    def constraints(self) -> list[Constraint]:
        """The brief's, less any lock on a player who can no longer be bought, or exclusion of one who is ours."""
        owner = dict(enumerate(self.state.owner[0].tolist()))
        lost = np.flatnonzero(~self.for_sale & (self.state.owner[0] != self.index))
        brief = replace(
            self.brief,
            lock=tuple(lot for lot in self.brief.lock if lot not in lost),
            exclude=tuple(lot for lot in self.brief.exclude if owner.get(lot) != self.index),
        )
        return brief.constraints(self.auction, self.team, self.strength)

    @cached_property
    def for_sale(self) -> Flags:
        """(lots,) who is unsold and may yet be called."""
        return np.asarray((self.state.owner[0] < 0) & ~self.briefing.start.finally_unsold)

    @cached_property
    def most(self) -> Ints:
        """(lots,) lakh that the rules, the purse and the owner allow; 0 for the sold, excluded or unaffordable."""
        terms, lots = self.briefing.start.terms, np.arange(len(self.auction.lots))
        ceilings = self.state.ceiling[0, terms.overseas, self.index].tolist()
        most = np.array(
            [highest_allowed_bid(lot, self.constraints, ceiling) for lot, ceiling in enumerate(ceilings)], np.int64
        )
        on_offer = self.for_sale & ~np.isin(lots, self.brief.exclude)
        return np.where(on_offer & (most >= terms.opening), most, 0)

    @cached_property
    def needs_scouting(self) -> Flags:
        """(lots,) who has too little record, and no scout's report, to be priced."""
        return self.briefing.board.needs_scouting[: len(self.most)]

    @cached_property
    def matchable(self) -> Flags:
        """(lots,) whether his old team, whichever it is, could still use a card on him."""
        return matchable(self.briefing.start.terms, self.state, 0, np.arange(len(self.auction.lots)))

    @cached_property
    def cards(self) -> Flags:
        """(lots,) whether we could use a right-to-match card on him."""
        return np.asarray(self.matchable & (self.briefing.start.terms.rtm_team == self.index))

    @cached_property
    def auction_setup(self) -> AuctionSetup:
        """The rest of the auction, ready to simulate. Our bidder group is the first."""
        rivals = {seat: self.field for seat in range(len(self.auction.teams)) if seat != self.index}
        return AuctionSetup(
            self.briefing.start,
            (*bidder_groups(self.briefing, {self.index: Optimizer()}), *bidder_groups(self.briefing, rivals)),
        )

    def calling(self, lot: int) -> TeamContext:
        """The same room with this lot on the block."""
        progress, key = self.briefing.progress, self.auction.players[lot].key
        if progress.on_block == key:
            return self
        return replace(self, briefing=replace(self.briefing, progress=replace(progress, on_block=key)))

    def legal(self, lot: int, limit: float) -> int:
        """The highest bid that we may make within `limit`; 0 if there is none."""
        return self.auction.rules.ladder.legal_bid(min(limit, self.most[lot]), self.auction.lots[lot].base_price_lakh)

    def league_wins(self, end: State) -> Floats:
        """(runs, teams) expected wins a season, of the squads in `end`."""
        return wins(self.league_runs(end), self.auction)

    def league_runs(self, end: State, changes: Floats | float = 0.0) -> Floats:
        """(runs, teams) strength in cricket runs a season over the horizon. `changes` are shaped as `end.squads`."""
        runs = self.strength.unbriefed.runs_at_prices(end.squads, end.paid, changes)
        if self.strength is not self.strength.unbriefed:
            ours = np.broadcast_to(changes, end.squads.shape)[:, self.index]
            runs[:, self.index] = self.strength.runs_at_prices(end.squads[:, self.index], end.paid[:, self.index], ours)
        return runs
