"""The keep-lists open to one side, and the auction that follows each."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial

import numpy as np

from scenarios.compare.paired import season_wins
from scenarios.studies.whatifs.contracts import broken_rules, charges, last_team, resettled, retained, settle
from scenarios.studies.whatifs.listing import Entrant, with_entrants
from simulator.engine.batches import Job
from simulator.engine.outcome import Outcome
from simulator.engine.state import LOT, PRICE, TEAM
from simulator.engine.workers import Pickled
from simulator.league.arrays import Floats, Ints
from simulator.league.auction import Auction, Held, Lot, Team
from simulator.squad.brief import Brief
from simulator.squad.horizon import season_values
from simulator.squad.strength import SideStrength, Strength
from simulator.valuation.appraisal import reappraise
from simulator.valuation.board import Board
from strategies.market import Market
from strategies.optimizer import AT_FACE_VALUE
from strategies.strategy import Briefing, Strategy, seat_teams

# The keys of the players kept.
KeepList = frozenset[str]
# What freed money is worth hangs on who spends it, so a list is played with the side bidding in each of these ways.
WAYS = {"best_bidder": AT_FACE_VALUE, "usual_bidder": Market()}


@dataclass(frozen=True)
class RetentionChoice:
    """`chase` is a player whom the side lets go and then gets back at any price it can pay, by a card or without.

    `as_if` gives the side this purse and these cards whatever it keeps, to measure one thing at a time.
    """

    kept: KeepList
    chase: str | None = None
    card: bool = False
    as_if: Team | None = None


def last_squad(auction: Auction, team: str) -> list[int]:
    """The places of those whom it holds, and of those listed who were last with it."""
    return [*auction.squad(team), *(place for place, lot in enumerate(auction.lots) if last_team(lot) == team)]


@dataclass(frozen=True, eq=False)
class RetentionProblem:
    """`asks` are the fees that players want and `expected` the prices they would fetch, in lakh by key."""

    board: Board
    team: str
    horizon: int
    rivals: Strategy
    asks: Mapping[str, int] = field(default_factory=dict)
    expected: Mapping[str, int] = field(default_factory=dict)

    @cached_property
    def contracts(self) -> dict[str, Held]:
        """By key, the terms on which each of last season's squad would stay."""
        auction = self.board.auction
        keys = {place: auction.players[place].key for place in last_squad(auction, self.team)}
        return {key: retained(self.board, place, self.team, self.asks.get(key)) for place, key in keys.items()}

    @cached_property
    def held(self) -> list[Held]:
        return [held for held in self.board.auction.held if held.team == self.team]

    @cached_property
    def pool(self) -> Board:
        """The board if it kept nobody. Every choice takes its forecasts, and its measure of players, from here."""
        entrants = [replace(Entrant.released(h), price_lakh=self.expected.get(h.player.key)) for h in self.held]
        return with_entrants(self.board, entrants)

    @cached_property
    def values(self) -> Floats:
        """(horizon, the pool's players) runs. They do not hang on anyone's fee, so a dearer contract is no asset."""
        return season_values(self.pool, self.horizon)

    @cached_property
    def parcel(self) -> Pickled["RetentionProblem"]:
        """For workers, with all that needs the record of matches already worked out."""
        _ = self.contracts, self.values
        return Pickled.of(self)

    @cached_property
    def seat(self) -> int:
        return self.board.auction.codes.index(self.team)

    @cached_property
    def lowest_base(self) -> int:
        return self.pool.auction.lowest_base

    def squad(self, kept: KeepList) -> list[Held]:
        """With each one's charge, the dearest first."""
        squad = sorted((self.contracts[key] for key in kept), key=lambda held: (-held.fee_lakh, held.player.key))
        charged = charges(self.board.auction.rules, squad)
        return [replace(held, charge_lakh=charge) for held, charge in zip(squad, charged, strict=True)]

    def side(self, kept: KeepList) -> Team:
        """The purse and cards that a list leaves."""
        auction = self.board.auction
        squad = [self.contracts[key] for key in kept]
        return resettled(auction.teams[self.seat], auction.rules, self.held, auction.rules, squad)

    def breaks(self, kept: KeepList) -> list[str]:
        squad = [self.contracts[key] for key in kept]
        return list(broken_rules(self.board.auction.rules, self.side(kept), squad, self.lowest_base).values())

    def auction(self, choice: RetentionChoice) -> Auction:
        old, pool = self.board.auction, self.pool.auction
        # Rights are worked out afresh from the real auction, and not from the pool, where the side has every card.
        rights = {lot.player.key: lot.rtm_team for lot in old.lots}

        def listed(lot: Lot) -> Lot:
            return lot if lot.rtm_team == (right := rights.get(lot.player.key)) else replace(lot, rtm_team=right)

        lots = tuple(listed(lot) for lot in pool.lots if lot.player.key not in choice.kept)
        new = settle(old, replace(pool, lots=lots, held=(*pool.held, *self.squad(choice.kept))))
        if choice.chase and not choice.card:
            lots = tuple(replace(lot, rtm_team=None) if lot.player.key == choice.chase else lot for lot in new.lots)
            new = replace(new, lots=lots)
        if choice.as_if:
            new = replace(new, teams=tuple(choice.as_if if team.code == self.team else team for team in new.teams))
        return new

    def may_match(self, kept: KeepList, key: str) -> bool:
        """Whether the list leaves a card that can be used on him."""
        auction = self.auction(RetentionChoice(kept))
        right = auction.lots[auction.index_of[key]].rtm_team == self.team
        limits = broken_rules(auction.rules, self.side(kept), [self.contracts[k] for k in (*kept, key)], 0)
        return right and self.side(kept).rtm_cards > 0 and not any(rule.startswith("keep_max") for rule in limits)

    def jobs(self, choice: RetentionChoice) -> list[Job["Result"]]:
        """One for each of `WAYS`. A chase has only the first, since no other bidder takes orders."""
        board = reappraise(self.pool, auction := self.auction(choice))
        brief = Brief(lock=(auction.index_of[choice.chase],) if choice.chase else ())
        briefing = Briefing(board, briefs={self.team: brief}, horizon=self.horizon)
        rows = [self.pool.auction.index_of[player.key] for player in auction.players]
        measures = [replace(SideStrength.of(board), impact=season[rows]) for season in self.values]
        places = [auction.index_of[key] for key in self.contracts]
        digest = partial(Result.of, measures, auction, self.seat, places)
        ways = list(WAYS.values())[: 1 if choice.chase else None]
        return [(seat_teams(briefing, self.rivals, {self.team: way}), digest) for way in ways]


@dataclass(frozen=True)
class Result:
    wins: Floats  # (runs,) the side's, as a mean over the seasons
    size: Ints  # (runs, 1) the players that it ends with
    bought: Floats  # (contracts,) runs in which it bought him
    paid: Floats  # (contracts,) lakh in all

    @classmethod
    def of(
        cls, measures: Sequence[Strength], auction: Auction, seat: int, places: list[int], outcome: Outcome
    ) -> "Result":
        ours = outcome.sales[outcome.sales[:, TEAM] == seat]
        bought, paid = (np.bincount(ours[:, LOT], of, len(auction.players))[places] for of in (None, ours[:, PRICE]))
        wins = season_wins(measures, auction, outcome)[..., seat].mean(axis=0)
        return cls(wins, outcome.state.size[:, [seat]], bought * 1.0, paid * 1.0)

    @classmethod
    def join(cls, parts: list["Result"]) -> "Result":
        bought, paid = (np.sum([getattr(part, name) for part in parts], axis=0) for name in ("bought", "paid"))
        wins, size = (np.concatenate([getattr(part, name) for part in parts]) for name in ("wins", "size"))
        return cls(wins, size, bought, paid)
