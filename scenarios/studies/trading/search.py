"""Screens every deal of up to three players, and returns a varied shortlist of those that both teams should want.

The screen needs no auction for each deal. It moves the players between a few simulated final squads, and counts the
change in each purse at the price of a win.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, islice

import numpy as np

from scenarios.studies.trading.deal import Deal, Move
from scenarios.studies.trading.window import TradeWindow, Verdict
from scenarios.studies.whatifs.moves import traded
from simulator.engine.room import run_auction
from simulator.engine.state import NOBODY
from simulator.league.arrays import Flags, Floats, Ints
from simulator.squad.season import runs_per_win
from strategies.strategy import seat_teams

# Judgement: a team does not offer a player who has played this many seasons' matches for it.
LONG_SERVICE_SEASONS = 7
_FINAL_SQUADS = 6
# A deal of three players ranks as one of two with this share of its gain, since it is harder to agree.
_THIRD_PLAYER_SHARE = 0.7
_DEALS_PER_PLAYER, _DEALS_PER_PARTNER = 2, 3


@dataclass(frozen=True)
class Demands:
    """What a team asks of a deal, in wins a season. The figures are judgement.

    It must gain `least_gain`, and `share_of_fees` of what those who leave are paid, since no team parts with a star for
    a trifle. Its side may lose only `most_wins_lost` on the field, whatever money that saves.
    """

    least_gain: float
    share_of_fees: float
    most_wins_lost: float


USUAL_DEMANDS, LEAST_DEMANDS = Demands(0.01, 0.15, 0.05), Demands(0.002, 0, 0.1)


@dataclass(frozen=True, eq=False)
class DealSearch:
    """The deals of `team` with any of `partners`. Players are indices in `auction.players`.

    Nobody in `kept` moves. If `involving` names players, every deal has one of them.
    """

    window: TradeWindow
    team: str
    partners: Sequence[str]
    kept: Collection[int]
    involving: Collection[int]
    seed: int
    demands: Demands = USUAL_DEMANDS

    def on_offer(self, team: str) -> list[int]:
        """A team's players, but for long servers, those who have just been traded, and the `kept`."""
        auction = self.window.auction
        staying = self.window.matches_for_team >= LONG_SERVICE_SEASONS * auction.rules.season_matches
        staying |= np.array([held.how == "traded" for held in auction.held], bool)
        return [
            player
            for player in auction.squad(team)
            if player in self.involving or not (player in self.kept or staying[player - len(auction.lots)])
        ]

    def shortlist(self, count: int) -> list[Deal]:
        """The legal deals in which the lesser gain is greatest. Many will fail in simulation, so variants are kept."""
        found = sorted((each for partner in self.partners for each in self._acceptable(partner)), key=lambda x: -x[0])
        return list(islice(self.varied((deal for _, deal in found), times=2), count))

    def varied(self, deals: Iterable[Deal], times: int = 1) -> Iterator[Deal]:
        """The legal `deals`, in order, up to `times` a quota for each player, partner and exchange of two players."""
        uses: Counter[object] = Counter()
        for deal in deals:
            players = [move.player for move in (*deal.gives, *deal.gets) if move.player not in self.involving]
            quotas: dict[object, int] = {(given.player, got.player): 1 for given in deal.gives for got in deal.gets}
            quotas |= dict.fromkeys(players, _DEALS_PER_PLAYER)
            if len(self.partners) > 1:
                quotas[deal.partner] = _DEALS_PER_PARTNER
            if all(uses[key] < times * most for key, most in quotas.items()) and not deal.breaks(self.window.auction):
                uses.update(quotas.keys())
                yield deal

    def holds_up(self, verdict: Verdict) -> bool:
        """Whether both teams accept a deal once it has been simulated."""
        sides = (verdict.deal.gives, verdict.deal.gets)
        leaving = np.array([sum(self._charges[0][move.player] for move in moves) for moves in sides])
        return bool(self._both_accept(verdict.gain.change, verdict.on_field, leaving))

    def _both_accept(self, gains: Floats, on_field: Floats, leaving_lakh: Ints) -> Flags:
        """(...) from (2, ...) arrays, for us and them."""
        demands = self.demands
        least = np.maximum(demands.least_gain, demands.share_of_fees * (leaving_lakh.T / self.window.lakh_per_win).T)
        return np.asarray(((gains >= least) & (on_field >= -demands.most_wins_lost)).all(axis=0))

    def _acceptable(self, partner: str) -> Iterator[tuple[float, Deal]]:
        """Each deal with this partner that passes the screen, and its rank."""
        gives, gets = self._packages(partner)
        won, saved = self._changes(partner, gives, gets)
        gains = won + saved
        cash = self._cash(gives, gets, gains)
        gains += np.outer(self.window.cash_wins(1) * [-1, 1], cash)
        passed = self._both_accept(gains, won, self._charges[0][np.array([gives, gets])].sum(axis=2))
        gives, gets, cash, least = gives[passed], gets[passed], cash[passed], gains.min(axis=0)[passed]
        wanted = self._worth_their_fees(self.team, gives, gets) & self._worth_their_fees(partner, gets, gives)
        for row in np.flatnonzero(wanted):
            given, got = (
                tuple(self._moves[player] for player in side[row] if player != NOBODY) for side in (gives, gets)
            )
            rank = least[row] * (_THIRD_PLAYER_SHARE if len(given + got) > 2 else 1)
            yield float(rank), Deal(self.team, partner, given, got, int(cash[row]))

    def _packages(self, partner: str) -> tuple[Ints, Ints]:
        """Two (deals, 2) arrays, padded with NOBODY: the players whom we give, and those whom we get."""

        def packages(players: list[int]) -> Ints:
            return np.array([(NOBODY, NOBODY), *combinations([*players, NOBODY], 2)], np.int16)

        ours, theirs = packages(self.on_offer(self.team)), packages(self.on_offer(partner))
        given, got = (ours != NOBODY).sum(axis=1)[:, None], (theirs != NOBODY).sum(axis=1)
        allowed = (given + got == 1) | ((given * got > 0) & (given + got <= 3))
        if self.involving:
            named = [np.asarray(np.isin(side, list(self.involving)).any(axis=1)) for side in (ours, theirs)]
            allowed &= named[0][:, None] | named[1]
        rows, columns = np.nonzero(allowed)
        return ours[rows], theirs[columns]

    def _changes(self, partner: str, gives: Ints, gets: Ints) -> tuple[Floats, Floats]:
        """(2, deals) wins a season for us and them: on the field, and in fees saved. A stronger partner costs wins."""
        nobody, (old, new) = np.full((1, 2), NOBODY, np.int16), self._charges
        sides = ((self.team, gives, gets), (partner, gets, gives))
        won = np.array([self._wins(team, out, into) - self._wins(team, nobody, nobody) for team, out, into in sides])
        saved = np.array([old[out].sum(axis=1) - new[into].sum(axis=1) for _, out, into in sides])
        return won - won[::-1] / (len(self.window.auction.teams) - 1), saved / self.window.lakh_per_win[:, None]

    def _cash(self, gives: Ints, gets: Ints, gains: Floats) -> Ints:
        """(deals,) lakh that we pay for a lone player, or receive: what evens the gains, up to a season of his fee."""
        fees, step = self._charges[1], self.window.auction.rules.increments_lakh[0][1]
        even = np.trunc((gains[0] - gains[1]) / self.window.cash_wins(step).sum()) * step
        buying, selling = gives[:, 0] == NOBODY, gets[:, 0] == NOBODY
        return np.asarray(even.clip(-fees[gives[:, 0]] * selling, fees[gets[:, 0]] * buying), np.int64)

    def _worth_their_fees(self, team: str, out: Ints, into: Ints) -> Flags:
        """(deals,) whether each player who joins `team` is worth his fee to it, so that none is a makeweight."""
        wanted, with_all = np.ones(len(out), bool), self._wins(team, out, into)
        lakh_per_win = self.window.lakh_per_win[int(team != self.team)]
        for slot, players in enumerate(into.T):
            others = np.where(np.arange(2) == slot, NOBODY, into)
            worth = with_all - self._wins(team, out, others) - self._charges[1][players] / lakh_per_win
            wanted &= (players == NOBODY) | (worth >= self.demands.least_gain)
        return wanted

    def _wins(self, team: str, out: Ints, into: Ints) -> Floats:
        """(deals,) the mean strength in wins of a team's final squads, without `out` and with `into`."""
        auction, runs = self.window.auction, np.zeros(len(out))
        for squad in self._final_squads[:, auction.codes.index(team)]:
            rest = np.where((squad == out[:, :1]) | (squad == out[:, 1:]), NOBODY, squad)
            runs += self.window.context.strength.runs(np.hstack([rest, into]))
        return runs / _FINAL_SQUADS / runs_per_win(auction)

    @cached_property
    def _final_squads(self) -> Ints:
        """(runs, teams, width) how the auction might end with no deal."""
        setup = seat_teams(self.window.context.briefing, self.window.field)
        return run_auction(setup, range(_FINAL_SQUADS), self.seed).state.squads

    @cached_property
    def _moves(self) -> dict[int, Move]:
        """Each held player's move, at his asking fee."""
        auction, asks = self.window.auction, self.window.asking_fees.tolist()
        return {
            player: Move(player, ask if ask < held.fee_lakh else None)
            for player, (held, ask) in enumerate(zip(auction.held, asks, strict=True), start=len(auction.lots))
        }

    @cached_property
    def _charges(self) -> Ints:
        """(2, players + 1) lakh charged for each player now, and after a move. The last entry is for NOBODY."""
        auction = self.window.auction
        charges = np.zeros((2, len(auction.players) + 1), np.int64)
        for held, move in zip(auction.held, self._moves.values(), strict=True):
            charges[:, move.player] = held.charge_lakh, traded(held, held.team, move.fee_lakh).charge_lakh
        return charges
