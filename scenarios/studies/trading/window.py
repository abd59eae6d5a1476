"""The trade window before one auction: how long contracts run, what players will accept, and what a deal is worth."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from scenarios.compare.digest import Scoring
from scenarios.compare.harness import Case, compare
from scenarios.compare.paired import Difference, paired
from scenarios.studies.planning.team_context import TeamContext
from scenarios.studies.trading.deal import Deal
from scenarios.studies.whatifs.contracts import earlier_auctions
from scenarios.studies.whatifs.listing import Entrant, with_entrants
from simulator.engine.batches import Effort
from simulator.engine.outcome import Outcome
from simulator.league.arrays import Floats, Ints
from simulator.league.auction import Auction
from simulator.records.next_auction.draft import MEGA_CYCLE, mega_is_due
from simulator.records.past import known_before
from simulator.squad.brief import Brief
from simulator.squad.horizon import SEASON_COLUMNS
from simulator.valuation.board import Board
from simulator.valuation.form import auction_form
from strategies.optimizer import Optimizer
from strategies.strategy import Briefing, Strategy, seat_teams


class Verdict(NamedTuple):
    """What a deal changes for its `team` and then its `partner`, in wins a season. Each array is (2,).

    `gain` is net of money, and `on_field` is the change in expected wins alone.
    """

    deal: Deal
    gain: Difference
    on_field: Floats


def contract_seasons(board: Board) -> int:
    """The seasons until the next mega auction ends every contract, as far as the rating forecasts them."""
    auction = board.auction
    league = [*earlier_auctions(auction), auction]
    seasons = next((n for n in range(1, MEGA_CYCLE) if mega_is_due(auction.season + n, league)), MEGA_CYCLE)
    return min(seasons, sum(column in board.players for column in SEASON_COLUMNS))


@dataclass(frozen=True, eq=False)
class TradeWindow:
    """Deals are valued over `horizon` seasons. In the auction, teams that are not party to a deal bid as `field`.

    `brief` is that of a deal's own `team`. Its partner has none.
    """

    board: Board
    horizon: int
    field: Strategy
    brief: Brief

    @property
    def auction(self) -> Auction:
        return self.board.auction

    @cached_property
    def context(self) -> TeamContext:
        """Measures every squad, before and after any deal, so that a new fee changes no player's value."""
        return TeamContext(Briefing(self.board, horizon=self.horizon), self.auction.codes[0], self.field)

    @cached_property
    def lakh_per_win(self) -> Floats:
        """(2,) the money a season that is as good as one more win in each, to us and to them."""
        return np.array([self.brief.lakh_per_win(self.auction), self.context.lakh_per_win], float)

    @cached_property
    def asking_fees(self) -> Ints:
        """(held,) lakh: the least that each player is taken to accept in a move.

        If he is forecast to fetch less than his fee in an open auction, he settles for the geometric mean of the two,
        since refusing risks release. Otherwise he keeps his fee.
        """
        held, fees, ladder = self.auction.held, self.auction.fees, self.auction.rules.ladder
        pool = with_entrants(self.board, [Entrant.released(contract) for contract in held])
        lots = [pool.auction.index_of[contract.player.key] for contract in held]
        middle = np.sqrt(fees * pool.prices.forecast_lakh[lots]).clip(self.auction.lowest_base)
        rungs = ladder.rungs(int(middle.max()))
        return np.asarray(np.minimum(fees, rungs[np.searchsorted(rungs, middle)]))

    @cached_property
    def matches_for_team(self) -> Floats:
        """(held,) how many matches each has played for the team that holds him."""
        auction = self.auction
        form = auction_form(auction, known_before(auction))
        holders = np.array([""] * len(auction.lots) + [held.team for held in auction.held])
        for_them = form.table["team"].iloc[form.row].to_numpy() == holders[form.player]
        return form.total(for_them & form.played_in(auction.league.competition))[len(auction.lots) :]

    def cash_wins(self, lakh: float) -> Floats:
        """(2,) a single payment, as wins a season over the contract, to us and to them."""
        return lakh / self.horizon / self.lakh_per_win

    def judge(self, deals: Sequence[Deal], effort: Effort) -> list[Verdict]:
        """Play the auction with and without each deal, on common random numbers. Both parties bid as `optimizer`."""
        pairs = list(dict.fromkeys((deal.team, deal.partner) for deal in deals))
        cases = [self._case(self.auction, pair, effort.seed) for pair in pairs]
        cases += [self._case(deal.applied(self.auction), (deal.team, deal.partner), effort.seed) for deal in deals]
        scores = [digest.scores for digest in compare(cases, effort)]
        verdicts = []
        for deal, after in zip(deals, scores[len(pairs) :], strict=True):
            before, cash = scores[pairs.index((deal.team, deal.partner))], self.cash_wins(deal.cash_lakh)
            gain = paired(before[0], after[0] + cash * [-1, 1])
            verdicts.append(Verdict(deal, gain, (after[1] - before[1]).mean(axis=0)))
        return verdicts

    def _case(self, auction: Auction, parties: tuple[str, str], seed: int) -> Case:
        # A trade changes no player and no lot, so the board's rows and forecasts stand.
        briefs = {} if self.brief == Brief() else {parties[0]: _still_possible(self.brief, auction, parties[0])}
        briefing = Briefing(replace(self.board, auction=auction), briefs=briefs, horizon=self.horizon)
        setup = seat_teams(briefing, self.field, dict.fromkeys(parties, Optimizer()))
        seats = [*map(auction.codes.index, parties)]
        lakh_per_win = self.lakh_per_win[np.where(np.arange(len(auction.teams)) == seats[0], 0, 1)]
        return Case(setup, Scoring(partial(_net_wins, self.context, lakh_per_win, seed), seats))


def _still_possible(brief: Brief, auction: Auction, team: str) -> Brief:
    """The brief less its demands on the players whom a typed deal has moved against it."""
    ours = set(auction.squad(team))
    others = set(range(len(auction.lots), len(auction.players))) - ours
    captain, plays, lock = (
        tuple(player for player in players if player not in others)
        for players in (brief.captain, brief.plays, brief.lock)
    )
    exclude = tuple(player for player in brief.exclude if player not in ours)
    return replace(brief, captain=captain, plays=plays, lock=lock, exclude=exclude)


def _net_wins(context: TeamContext, lakh_per_win: Floats, seed: int, outcome: Outcome) -> Floats:
    """(2, runs, teams) wins with the money left, at each team's own price for a win, and without it."""
    on_field = context.net_wins(outcome, seed) - outcome.state.purse / context.lakh_per_win
    return np.array([on_field + outcome.state.purse / lakh_per_win, on_field])
