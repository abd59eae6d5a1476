"""One auction of a tournament: the rivals that a strategy meets there, and how its squads are scored."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from scenarios.compare.digest import Digest, Scoring
from scenarios.history.hindsight import Hindsight, hindsight
from scenarios.history.record import AuctionRecord
from scenarios.history.takeover import take_over
from scenarios.studies.opening import Models, open_board
from scenarios.studies.tournaments.barred import Barred
from scenarios.studies.tournaments.gains import Gain
from simulator.engine.outcome import Outcome
from simulator.engine.setup import AuctionSetup, StartingState
from simulator.engine.state import NOBODY
from simulator.league.arrays import Floats, Ints
from simulator.league.auction import Auction
from simulator.league.errors import UserError, unknown_name_error
from simulator.league.results import Progress
from simulator.records.auctions import open_auction, open_results
from simulator.records.next_auction.drawn_releases import with_releases_drawn
from simulator.squad.brief import Brief
from simulator.squad.season import fields_a_side, odds, runs_per_win, wins
from simulator.squad.strength import SideStrength
from strategies.catalogue import DEFAULT_FIELD, built_in, strategy_from
from strategies.strategy import Briefing, Strategy, seat_teams

HISTORY = "history"


class Picks(NamedTuple):
    """(teams, layers + 1, players) the runs in which a player was in each layer of a squad, and in it at all."""

    counts: Ints

    @classmethod
    def of(cls, strength: SideStrength, outcome: Outcome) -> Picks:
        (_, teams, width), players = outcome.state.squads.shape, len(strength.impact)
        squads = outcome.state.squads.reshape(-1, width)
        cells = (np.arange(len(squads)) % teams * players)[:, None] + squads
        layers = [*strength.picked(squads).swapaxes(0, 1), squads != NOBODY]
        counts = [np.bincount(cells[picked], minlength=teams * players).reshape(teams, -1) for picked in layers]
        return cls(np.stack(counts, axis=1))

    @classmethod
    def join(cls, batches: Sequence[Picks]) -> Picks:
        return cls(np.sum([batch.counts for batch in batches], axis=0))


@dataclass(frozen=True, eq=False)
class TournamentAuction:
    """An auction and its rivals. `field` is their strategy, or the record of the bids that they repeat.

    `hindsight` is sent to workers with the rest, since a cluster's worker need not have the user's matches. `barred`
    are the lots that the strategy on trial may not buy.
    """

    briefing: Briefing
    field: Strategy | AuctionRecord
    hindsight: Hindsight | None = None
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

    def scoring(self, seats: tuple[int, ...]) -> Scoring:
        return Scoring(self._score, seats, [partial(Picks.of, self.briefing.strength)] if self.hindsight else [])

    def figures(self, digest: Digest, seats: Sequence[int]) -> dict[int, Gain]:
        """By seat, the figures in a digest made by `scoring(seats)`, before any baseline is taken from them."""
        expected, in_hindsight, playoffs = np.where(fields_a_side(digest.size), digest.scores, np.nan).swapaxes(1, 2)
        surprise, left = self._surprise(digest), digest.purse.mean(axis=0)
        return {
            seat: Gain(expected[i], in_hindsight[i], surprise.get(seat), float(playoffs[i].mean()), float(left[i]))
            for i, seat in enumerate(seats)
        }

    def real_figures(self) -> dict[int, Gain]:
        """The `figures` of the real squads, which are the baseline against history; nothing against a strategy."""
        if not isinstance(self.field, AuctionRecord):
            return {}
        end = StartingState(self.auction, Progress(self.field.results.sales)).state
        seats = tuple(range(len(self.auction.teams)))
        return self.figures(self.scoring(seats).digest(Outcome(range(1), end)), seats)

    def _score(self, outcome: Outcome) -> Floats:
        """(3, runs, teams) expected wins, wins in hindsight (0 if unknown) and the chance of the play-offs."""
        strength, auction, squads = self.briefing.strength, self.auction, outcome.state.squads
        expected = wins(strength.runs_at_prices(squads, outcome.state.paid), auction)
        in_hindsight = wins(self.hindsight.runs(strength, squads), auction) if self.hindsight else 0 * expected
        return np.array([expected, in_hindsight, odds(expected, auction.rules).playoffs])

    def _surprise(self, digest: Digest) -> dict[int, Floats]:
        """By seat, `Gain.surprise`: each player's residual, times how much more the seat uses him than its rivals."""
        if not self.hindsight:
            return {}
        forecast, season = self.briefing.strength.values, self.hindsight.season
        # The residual, in cricket runs, of a regression through the origin of his season on his forecast.
        residual = season - forecast * (forecast * season).sum() / max((forecast**2).sum(), 1e-9)
        use = (digest.part(Picks).counts * np.array(self.briefing.strength.weights)[:, None]).sum(axis=1)
        reliance = (use - (use.sum(axis=0) - use) / max(len(use) - 1, 1)) / digest.runs
        return dict(enumerate(reliance * residual / runs_per_win(self.auction)))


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
        field = AuctionRecord.of(auction, results).completed  # once, before it is sent to workers
    elif isinstance(against, str) and against.isalpha() and get_close_matches(against.lower(), [HISTORY]):
        raise unknown_name_error("field", against, [HISTORY, *built_in()])
    elif toughness != 1 or sold_only:
        option = "--sold-only" if sold_only else "--toughness"
        raise UserError(f"{option} is for playing against history, and {auction.name} is not played against it.")
    else:
        field = strategy_from(against or DEFAULT_FIELD)
    board = open_board(auction if isinstance(field, AuctionRecord) else with_releases_drawn(auction), models)
    unsold = np.flatnonzero(field.winner == NOBODY).tolist() if isinstance(field, AuctionRecord) else []
    barred = tuple(unsold) if sold_only else ()
    # A strategy that reads its brief then plans without them.
    briefs = dict.fromkeys(auction.codes, Brief(price_caps=dict.fromkeys(barred, 0))) if barred else {}
    seen = hindsight(board) if look_back else None
    return TournamentAuction(Briefing(board, briefs=briefs), field, seen, toughness, barred)
