"""One team at one point in an auction: its squad and purse, its constraints, and how its rivals bid."""

from __future__ import annotations

from dataclasses import KW_ONLY, dataclass, replace
from functools import cached_property

import numpy as np

from simulator.engine.bidder import BidderGroup
from simulator.engine.outcome import Outcome
from simulator.engine.random_keys import Keys, name_keys, random_bits, run_keys
from simulator.engine.setup import AuctionSetup
from simulator.engine.state import State, matchable
from simulator.league.arrays import Flags, Floats, Ints
from simulator.league.auction import Auction
from simulator.squad.brief import Brief
from simulator.squad.constraints import Constraint, highest_allowed_bids
from simulator.squad.season import wins
from simulator.squad.strength import Side, SideStrength
from strategies.agent.limits import NORMAL
from strategies.marginal.lock_reserves import LockReserves
from strategies.optimizer import Optimizer
from strategies.strategy import Briefing, MakeBidder, Strategy, bidder_groups

_OPTIMIZER = Optimizer()
# A coach picks his sides on part of each player's true skill, as the season reveals it: about a quarter of the
# variance in half a season, which is this share of the standard deviation.
_SKILL_REVEALED = 0.5


@dataclass(frozen=True, eq=False)
class TeamContext:
    """`team` is a code. It bids as `bidder`, and every other team as `field`."""

    briefing: Briefing
    team: str
    field: Strategy
    _: KW_ONLY
    bidder: Strategy = _OPTIMIZER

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
        most = highest_allowed_bids(lots, self.constraints, self.state.ceiling[0, terms.overseas, self.index])
        on_offer = self.for_sale & ~np.isin(lots, self.brief.exclude)
        return np.where(on_offer & (most >= terms.opening), most, 0)

    @cached_property
    def _most_beside_locks(self) -> Floats:
        reserves = LockReserves.of(self.briefing.board, self.brief, self.most)
        return reserves.most(self.briefing.start.terms, self.state, self.index, np.arange(len(self.most)))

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
        ours = self.optimizer if self.bidder == _OPTIMIZER else self.bidder.prepare(self.briefing, (self.index,))
        groups = BidderGroup((self.index,), ours), *bidder_groups(self.briefing, rivals)
        return AuctionSetup(self.briefing.start, groups)

    @cached_property
    def optimizer(self) -> MakeBidder:
        """The `optimizer` strategy prepared for our seat, which quick prices and play-outs share."""
        return _OPTIMIZER.prepare(self.briefing, (self.index,))

    def calling(self, lot: int) -> TeamContext:
        """The same room with this lot on the block."""
        progress, key = self.briefing.progress, self.auction.players[lot].key
        if progress.on_block == key:
            return self
        return replace(self, briefing=replace(self.briefing, progress=replace(progress, on_block=key)))

    def with_brief(self, brief: Brief) -> TeamContext:
        return replace(self, briefing=replace(self.briefing, briefs={**self.briefing.briefs, self.team: brief}))

    def unlocked(self, lot: int) -> TeamContext:
        """The same room, with no lock on this lot."""
        return self.with_brief(replace(self.brief, lock=tuple(other for other in self.brief.lock if other != lot)))

    @cached_property
    def lakh_per_win(self) -> float:
        return self.brief.lakh_per_win(self.auction)

    @cached_property
    def rating_error(self) -> Floats:
        """(players,) the standard deviation of each player's true impact about his rating; 0 if it gives none."""
        board = self.briefing.board
        return board.column("impact_error") if "impact_error" in board.players else np.zeros(len(board.players))

    @cached_property
    def _player_keys(self) -> Keys:
        return name_keys(player.key for player in self.auction.players)

    def skill_draws(self, outcome: Outcome, seed: int) -> Floats:
        """(runs, teams, width) runs by which each squad member's true impact differs from his rating, in each run."""
        bits = random_bits(run_keys(seed, "true skill", outcome.runs), self._player_keys)
        squads = outcome.state.squads
        runs = np.arange(len(bits)).repeat(len(squads) // len(bits))[:, None, None]
        return np.asarray(NORMAL[bits[runs, squads] % np.uint64(len(NORMAL))] * self.rating_error[squads])

    def net_wins(self, outcome: Outcome, seed: int) -> Floats:
        """(runs, teams) what a walk-away price maximises: wins, plus the money left at our price for a win.

        Wins are averaged over a draw of true skill and its opposite (antithetic variates), which values a deep squad.
        """
        end, draws = outcome.state, _SKILL_REVEALED * self.skill_draws(outcome, seed)
        won = sum(wins(self.league_runs(end, sign * draws), self.auction) for sign in (1, -1)) / 2
        return np.asarray(won + end.purse / self.lakh_per_win)

    def legal(self, lot: int, limit: float) -> int:
        """The highest bid that we may make within `limit`, leaving enough for any locks; 0 if there is none."""
        limit = min(limit, self._most_beside_locks[lot])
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
