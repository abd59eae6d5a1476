"""One auction as a place to try strategies: whom they meet there, and how their squads are scored."""

from __future__ import annotations

from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from scenarios.history.buys import real_squads
from scenarios.history.hindsight import Hindsight, hindsight
from scenarios.history.record import AuctionRecord
from scenarios.history.takeover import take_over
from scenarios.studies.opening import Models, open_board
from scenarios.studies.tournaments.barred import Barred
from simulator.engine.setup import AuctionSetup, StartingState
from simulator.engine.state import NOBODY
from simulator.league.arrays import Floats, Ints
from simulator.league.auction import Auction
from simulator.league.errors import UserError, unknown_name_error
from simulator.league.results import Progress, Results
from simulator.records.auctions import open_auction, open_results
from simulator.squad.brief import Brief
from simulator.squad.season import odds, runs_per_win, wins
from strategies.catalogue import DEFAULT_FIELD, built_in, strategy_from
from strategies.strategy import Briefing, Strategy, seat_teams

HISTORY = "history"


class Scores(NamedTuple):
    """Each is (runs, seats), but `picks`. `hindsight` is in wins, and 0 where it is not known.

    `picks` (seats, layers + 1, players) counts the runs in which a player was in each layer of the seat's squad,
    and in the squad at all; `league_picks` counts the same for any team.
    """

    wins: Floats
    hindsight: Floats
    playoffs: Floats
    left_lakh: Ints
    size: Ints
    picks: Ints
    league_picks: Ints


@dataclass(frozen=True, eq=False)
class TournamentAuction:
    """`field` is the strategy of the other seats, or the record to which they are held.

    Hindsight, `seen`, travels with the arena, since a worker of a cluster need not have the user's matches.
    """

    briefing: Briefing
    field: Strategy | AuctionRecord
    seen: Hindsight | None = None
    toughness: float = 1
    barred: tuple[int, ...] = ()

    @property
    def auction(self) -> Auction:
        return self.briefing.board.auction

    def auction_setup(self, strategy: Strategy | None, seats: tuple[int, ...]) -> AuctionSetup:
        """With no strategy, the seats bid as the rest of the field does."""
        seated = Barred(strategy, self.barred) if strategy and self.barred else strategy
        chosen = {self.auction.codes[seat]: seated for seat in seats} if seated else {}
        if isinstance(self.field, AuctionRecord):
            return take_over(self.field, self.briefing, chosen, self.toughness)
        return seat_teams(self.briefing, self.field, chosen)

    def score(self, squads: Ints, purses: Ints, seats: tuple[int, ...]) -> Scores:
        """`squads` are (runs, teams, width) and `purses` (runs, teams)."""
        strength, places = self.briefing.strength, list(seats)
        expected = wins(strength.runs(squads), self.auction)
        looked_back = np.zeros_like(expected)
        picks = np.zeros((purses.shape[1], len(strength.weights), len(self.auction.players)), np.int64)
        if self.seen:
            looked_back = wins(self.seen.runs(strength, squads), self.auction)
            flat = squads.reshape(-1, squads.shape[2])
            cells = (np.arange(len(flat)) % len(picks) * picks.shape[2])[:, None] + flat
            for layer, picked in enumerate([*strength.picked(flat).swapaxes(0, 1), flat != NOBODY]):
                picks[:, layer] = np.bincount(cells[picked], minlength=picks[:, 0].size).reshape(len(picks), -1)
        playoffs = odds(expected, self.auction.rules).playoffs
        by_seat = (figure[:, places] for figure in (expected, looked_back, playoffs, purses, (squads != NOBODY).sum(2)))
        return Scores._make((*by_seat, picks[places], picks.sum(axis=0)))

    def real_scores(self, results: Results) -> Scores:
        """Of every seat, as one run."""
        purses = StartingState(self.auction, Progress(results.sales)).state.purse
        return self.score(real_squads(self.auction, results)[None], purses, tuple(range(purses.shape[1])))

    def luck(self, scores: Scores) -> Floats:
        """(seats, players) wins that each seat owes to each player's season being better or worse than forecast."""
        teams, weights = len(self.auction.teams), np.array(self.briefing.strength.weights)[:, None]
        own, league = (scores.picks * weights).sum(axis=1), (scores.league_picks * weights).sum(axis=0)
        reliance = (own - (league - own) / max(teams - 1, 1)) / len(scores.wins)
        return np.asarray(reliance * self._surprise / runs_per_win(self.auction))

    @cached_property
    def _surprise(self) -> Floats:
        """(players,) runs beyond what players with his forecast gave that season."""
        forecast = self.briefing.strength.values
        if not self.seen:
            return np.zeros_like(forecast)
        season = self.seen.season
        return np.asarray(season - forecast * (forecast * season).sum() / max((forecast**2).sum(), 1e-9))


def open_tournament_auction(
    given: str | Path | Auction,
    against: str | Strategy | None,
    models: Models,
    toughness: float = 1,
    sold_only: bool = False,
    look_back: bool = True,
) -> TournamentAuction:
    """`against` is `history` or a strategy; if None, history where the auction has results, and else the market."""
    auction = open_auction(given)
    results = None if isinstance(given, Auction) else open_results(given)
    field: Strategy | AuctionRecord
    if str(against).strip().lower() == HISTORY or (against is None and results):
        if results is None:
            raise UserError(f"{auction.name} has no results, so no history to play against. Use --against market.")
        field = AuctionRecord.of(auction, results).completed  # once, before the arena is sent to workers
    elif isinstance(against, str) and against.isalpha() and get_close_matches(against.lower(), [HISTORY]):
        raise unknown_name_error("field", against, [HISTORY, *built_in()])
    elif toughness != 1 or sold_only:
        option = "--sold-only" if sold_only else "--toughness"
        raise UserError(f"{option} is for playing against history, and {auction.name} is not played against it.")
    else:
        field = strategy_from(against or DEFAULT_FIELD)
    board = open_board(auction, models)
    barred = (
        tuple(np.flatnonzero(field.winner == NOBODY).tolist()) if sold_only and isinstance(field, AuctionRecord) else ()
    )
    # A strategy that reads its brief then plans without them.
    briefs = dict.fromkeys(auction.codes, Brief(price_caps=dict.fromkeys(barred, 0))) if barred else {}
    return TournamentAuction(
        Briefing(board, briefs=briefs), field, hindsight(board) if look_back else None, toughness, barred
    )
