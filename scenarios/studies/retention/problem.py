"""The keep-lists open to one team, and the auction that follows each."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial

import numpy as np

from scenarios.compare.digest import Purchases, Scoring, StrengthOf, season_wins
from scenarios.compare.harness import Case
from scenarios.studies.whatifs.contracts import retention_contract
from scenarios.studies.whatifs.listing import Entrant, with_entrants
from simulator.engine.outcome import Outcome
from simulator.engine.workers import Pickled
from simulator.league.arrays import Floats
from simulator.league.auction import Auction, Held, Lot, Team
from simulator.league.retention import adjusted_team, broken_rules, charges, last_team, with_adjusted_teams
from simulator.squad.brief import Brief
from simulator.squad.horizon import season_values
from simulator.squad.strength import SideStrength
from simulator.valuation.appraisal import reappraise
from simulator.valuation.board import Board
from strategies.market import Market
from strategies.optimizer import Optimizer
from strategies.strategy import Briefing, Strategy, seat_teams

# The keys of the players kept.
KeepList = frozenset[str]
# What freed money is worth depends on how well it is spent, so each list is played with each of these strategies.
BIDDERS: dict[str, Strategy] = {"best_bidder": Optimizer(), "usual_bidder": Market()}


@dataclass(frozen=True)
class RetentionChoice:
    """One decision to simulate: the players `kept`, and any attempt to get a released player back.

    `chase` is a released player whom the team buys at any price it can pay, with a right-to-match `card` or without.
    `as_if` fixes the team's purse and cards whatever it keeps, to measure one thing at a time.
    """

    kept: KeepList
    chase: str | None = None
    card: bool = False
    as_if: Team | None = None

    @property
    def bidders(self) -> list[Strategy]:
        """The strategies that it is played with. Only the optimizer can be told to chase a player."""
        return list(BIDDERS.values())[: 1 if self.chase else None]


def last_squad(auction: Auction, team: str) -> list[int]:
    """The indices of the players whom the team holds, and of those listed who were last with it."""
    return [*auction.squad(team), *(index for index, lot in enumerate(auction.lots) if last_team(lot) == team)]


def rivals_are_full(auction: Auction, team: str) -> bool:
    """Whether the other teams have less than one open place each, as when nobody has been released yet."""
    rivals = len(auction.teams) - 1
    return rivals * auction.rules.squad_max - (len(auction.held) - auction.held_by[team]) < rivals


@dataclass(frozen=True, eq=False)
class RetentionProblem:
    """One team's retention decision, judged over `horizon` seasons.

    `asks` are the fees that players want and `expected` the prices they would fetch, in lakh by player's key.
    `win_price` is the lakh that the owner will pay for one more win a season, if not what franchises have paid.
    """

    board: Board
    team: str
    horizon: int
    rivals: Strategy
    asks: Mapping[str, int] = field(default_factory=dict)
    expected: Mapping[str, int] = field(default_factory=dict)
    win_price: int | None = None

    @cached_property
    def lakh_per_win(self) -> float:
        return Brief(win_price=self.win_price).lakh_per_win(self.board.auction)

    @cached_property
    def contracts(self) -> dict[str, Held]:
        """By key, the terms on which each of last season's squad would stay."""
        auction = self.board.auction
        keys = {index: auction.players[index].key for index in last_squad(auction, self.team)}
        return {
            key: retention_contract(self.board, index, self.team, self.asks.get(key)) for index, key in keys.items()
        }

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
        """(horizon, the pool's players) impact in cricket runs. It does not depend on any player's fee."""
        return season_values(self.pool, self.horizon)

    @cached_property
    def pickled(self) -> Pickled["RetentionProblem"]:
        """The problem as sent to workers, which may lack the match data, so all that needs it is computed first."""
        _ = self.contracts, self.values
        return Pickled.of(self)

    @cached_property
    def seat(self) -> int:
        return self.board.auction.codes.index(self.team)

    @cached_property
    def lowest_base(self) -> int:
        return self.pool.auction.lowest_base

    def squad(self, kept: KeepList) -> list[Held]:
        """The contracts of a list, each with its charge to the purse, the dearest first."""
        squad = sorted((self.contracts[key] for key in kept), key=lambda held: (-held.fee_lakh, held.player.key))
        charged = charges(self.board.auction.rules, squad)
        return [replace(held, charge_lakh=charge) for held, charge in zip(squad, charged, strict=True)]

    def team_after(self, kept: KeepList) -> Team:
        """The purse and cards that a list leaves."""
        auction = self.board.auction
        squad = [self.contracts[key] for key in kept]
        return adjusted_team(auction.teams[self.seat], auction.rules, self.held, auction.rules, squad)

    def cost_of_keeping(self, kept: KeepList, key: str) -> int:
        """The lakh that one player adds to the charge for the rest of a list."""
        return self.team_after(kept - {key}).purse_lakh - self.team_after(kept | {key}).purse_lakh

    def breaks(self, kept: KeepList) -> list[str]:
        """A sentence for each retention rule that the list breaks."""
        squad = [self.contracts[key] for key in kept]
        return list(broken_rules(self.board.auction.rules, self.team_after(kept), squad, self.lowest_base).values())

    def auction(self, choice: RetentionChoice) -> Auction:
        """The auction that follows a choice."""
        old, pool = self.board.auction, self.pool.auction
        # Rights are worked out afresh from the real auction, and not from the pool, where the team has every card.
        rights = {lot.player.key: lot.rtm_team for lot in old.lots}

        def listed(lot: Lot) -> Lot:
            return lot if lot.rtm_team == (right := rights.get(lot.player.key)) else replace(lot, rtm_team=right)

        lots = tuple(listed(lot) for lot in pool.lots if lot.player.key not in choice.kept)
        new = with_adjusted_teams(old, replace(pool, lots=lots, held=(*pool.held, *self.squad(choice.kept))))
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
        limits = broken_rules(auction.rules, self.team_after(kept), [self.contracts[k] for k in (*kept, key)], 0)
        return right and self.team_after(kept).rtm_cards > 0 and not any(rule.startswith("keep_max") for rule in limits)

    def cases(self, choice: RetentionChoice) -> list[Case]:
        """A case for each of `choice.bidders`."""
        board = reappraise(self.pool, auction := self.auction(choice))
        brief = Brief(lock=(auction.index_of[choice.chase],) if choice.chase else (), win_price=self.win_price)
        briefing = Briefing(board, briefs={self.team: brief}, horizon=self.horizon)
        rows = [self.pool.auction.index_of[player.key] for player in auction.players]
        strengths = [replace(SideStrength.of(board), impact=season[rows]).runs_at_prices for season in self.values]
        purchases = partial(Purchases.of, auction, [auction.index_of[key] for key in self.contracts])
        scoring = Scoring(partial(_mean_wins, auction, strengths), [self.seat], [purchases])
        return [Case(seat_teams(briefing, self.rivals, {self.team: bidder}), scoring) for bidder in choice.bidders]


def _mean_wins(auction: Auction, seasons: Sequence[StrengthOf], outcome: Outcome) -> Floats:
    return np.asarray(season_wins(auction, seasons, outcome).mean(axis=0))
