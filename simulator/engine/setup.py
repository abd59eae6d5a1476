"""The inputs of a simulation: the state that the auction starts from, and the bidder for each team."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from simulator.engine.bidder import BidderGroup
from simulator.engine.hammer import record_sales, set_ceilings
from simulator.engine.observers import Observer
from simulator.engine.state import NOBODY, PASSED, TO_COME, State, Terms, initial_state, terms_of
from simulator.league.arrays import Flags, Ints
from simulator.league.auction import Auction
from simulator.league.errors import UserError
from simulator.league.money import crore
from simulator.league.results import Progress, Sale


@dataclass(frozen=True)
class StartingState:
    """An auction after the sales and passes in `progress`, which may be none."""

    auction: Auction
    progress: Progress = field(default_factory=Progress)

    @cached_property
    def terms(self) -> Terms:
        return terms_of(self.auction)

    @cached_property
    def state(self) -> State:
        """The state of one run. Raises a `UserError` that gives the reason if a sale or a call was illegal."""
        terms, state = self.terms, initial_state(self.auction)
        set_ceilings(terms, state)
        state.owner[0, [self.auction.index_of[key] for key in self.progress.passed]] = PASSED
        for sale in self.progress.sales:
            lot, team = self.auction.index_of[sale.player], self.auction.codes.index(sale.team)
            if reason := self._why_illegal(state, sale, lot, team):
                name = self.auction.players[lot].name
                raise UserError(f"{sale.team} cannot buy {name} for {crore(sale.price_lakh)}: {reason}.")
            state.lot[0], state.leader[0], state.price[0] = lot, team, sale.price_lakh
            record_sales(terms, state, np.array([sale.rtm]))
        state.lot[0] = state.leader[0] = NOBODY
        if self.progress.on_block is not None:
            lot = self.auction.index_of[self.progress.on_block]
            if reason := self._why_not_for_sale(state, lot):
                raise UserError(f"{self.auction.players[lot].name} cannot be called: {reason}.")
        return state

    def check(self) -> None:
        """Raise a `UserError` if a sale or a call was illegal when it was made."""
        _ = self.state

    @cached_property
    def to_come(self) -> Ints:
        """The lot on the block, if any, and then the lots not yet called, in list order."""
        block = [] if self.progress.on_block is None else [self.auction.index_of[self.progress.on_block]]
        called = {*self.progress.passed, *(sale.player for sale in self.progress.sales), self.progress.on_block}
        rest = [index for index, lot in enumerate(self.auction.lots) if lot.player.key not in called]
        return np.array(block + rest, np.int32)

    @cached_property
    def sets(self) -> Ints:
        """The set of each of `to_come`, counted from 0. A lot on the block is a set of its own."""
        numbers = np.array([self.auction.lots[lot].set_no for lot in self.to_come])
        opens = np.diff(numbers, prepend=numbers[:1]) != 0
        opens[1:2] |= self.progress.on_block is not None
        return np.cumsum(opens)

    @property
    def called_in_full(self) -> int:
        """How many of `to_come` are called without being nominated."""
        block = self.progress.on_block is not None
        return block + int((self.to_come[block:] < self.auction.lots_called_in_full).sum())

    @cached_property
    def in_recall(self) -> bool:
        """Whether the next lot belongs to a recall round: one has begun, or every lot has been called once."""
        all_called = not (self.state.owner[0] == TO_COME).any()
        return self.recalls_left > 0 and (bool(self.progress.recalls) or all_called)

    @property
    def recalls_left(self) -> int:
        """How many recall rounds have not ended, counting one that is under way."""
        return self.auction.rules.recall_rounds - max(len(self.progress.recalls) - 1, 0)

    @cached_property
    def called_in_recall(self) -> Flags:
        """(lots,) who has already been called in the recall round that is under way."""
        called = np.zeros(len(self.auction.lots), bool)
        called[[self.auction.index_of[key] for keys in self.progress.recalls[-1:] for key in keys]] = True
        return called

    @cached_property
    def finally_unsold(self) -> Flags:
        """(lots,) who has been passed over, is not on the block, and has no round left in which to be called."""
        unsold = (self.state.owner[0] == PASSED) & (self.recalls_left - self.called_in_recall < 1)
        unsold[self.to_come] = False
        return np.asarray(unsold)

    def _why_not_for_sale(self, state: State, lot: int) -> str | None:
        if lot >= len(self.auction.lots):
            return "he is held by a team, not listed"
        if state.owner[0, lot] >= 0:
            return f"he is already sold to {self.auction.codes[state.owner[0, lot]]}"
        return None

    def _why_illegal(self, state: State, sale: Sale, lot: int, team: int) -> str | None:
        terms, rules = self.terms, self.auction.rules
        if reason := self._why_not_for_sale(state, lot):
            return reason
        if sale.price_lakh < terms.opening[lot]:
            return f"his base price is {crore(int(terms.opening[lot]))}"
        if state.size[0, team] >= rules.squad_max:
            return f"its squad is full at {rules.squad_max}"
        if terms.overseas[lot] and state.overseas[0, team] >= rules.overseas_max:
            return f"it already has {rules.overseas_max} overseas players"
        if sale.price_lakh > state.purse[0, team]:
            return f"it has only {crore(int(state.purse[0, team]))} left"
        if sale.price_lakh > state.ceiling[0, 0, team]:
            return (
                f"it must keep enough to reach {rules.squad_min} players, so can bid {crore(state.ceiling[0, 0, team])}"
            )
        if not sale.rtm:
            return None
        if terms.rtm_team[lot] != team:
            return "it has no right to match for him"
        if state.cards[0, team] < 1:
            return "it has no right-to-match card left"
        for (group, most), counts, room in zip(
            rules.keep_max, terms.keep_groups[lot], state.keep_room[0, team], strict=True
        ):
            if counts and room < 1:
                return f"it already keeps the most that it may ({most} {group.replace('_', ' ')})"
        return None


def recalls_among(auction: Auction, calls: Sequence[str]) -> tuple[tuple[str, ...], ...]:
    """Split the day's `calls` (player keys, in order) into recall rounds, as `Progress.recalls` holds them.

    A round calls nobody twice, so a second call opens the next round. It does not while lots remain to be called in
    full, nor when a lot is reopened at once, nor past the last round that the rules allow.
    """
    waiting = {lot.player.key for lot in auction.lots[: auction.lots_called_in_full]}
    rounds: list[dict[str, None]] = [{}]
    for previous, key in zip([None, *calls], calls, strict=False):
        if key in rounds[-1] and key != previous and not waiting and len(rounds) <= auction.rules.recall_rounds:
            rounds.append({})
        rounds[-1][key] = None
        waiting.discard(key)
    return tuple(tuple(keys) for keys in rounds[1:])


@dataclass(frozen=True)
class AuctionSetup:
    """Everything that `run_auction` needs besides the runs and the seed.

    `order` (lots), if given, is called in every run in place of the draw and the accelerated round. `openings` gives
    lots a first bid above their base price, which bidders are not shown. The seats in `exempt_from_minimum` are not
    made to buy up to the minimum squad. The `observers` watch every batch that is run from this setup.
    Each run is played as `copies` adjacent rows of the state, on the same draws, for an observer to set apart.
    """

    start: StartingState
    bidder_groups: tuple[BidderGroup, ...]
    order: tuple[int, ...] | None = None
    openings: Mapping[int, int] = field(default_factory=dict)
    exempt_from_minimum: tuple[int, ...] = ()
    observers: tuple[Observer, ...] = ()
    copies: int = 1
