"""Plays each competitor in each seat, and measures its gain over what that seat would otherwise have got."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from scenarios.compare.harness import Case, Deferred, compare
from scenarios.history.record import AuctionRecord
from scenarios.studies.tournaments.auction import TournamentAuction
from scenarios.studies.tournaments.competitors import Competitor
from scenarios.studies.tournaments.gains import Gain
from simulator.engine.batches import MOST_RUNS, Effort
from simulator.engine.workers import Pickled
from strategies.strategy import Strategy


class SeatResult(NamedTuple):
    """One competitor's gain in one seat. `auction` and `competitor` are indices into the lists that were played."""

    auction: int
    competitor: int
    seat: int
    gain: Gain


class _Fixture(NamedTuple):
    auction: int
    competitor: int | None  # None for the baseline, in which every seat bids as the field does
    seats: tuple[int, ...]  # those that use the strategy
    scored: tuple[int, ...]


def play(
    contexts: Sequence[TournamentAuction],
    seats: Sequence[Sequence[int]],
    competitors: Sequence[Competitor],
    effort: Effort,
    cases_in_study: int = 0,
) -> Iterator[SeatResult]:
    """Every competitor in the given `seats` of each auction. `cases_in_study` is as for `compare`."""
    fixtures, cases = [], []
    for index, context in enumerate(contexts):
        pickled = Pickled.of(context)
        for fixture in _fixtures(index, context, seats[index], competitors):
            strategy = None if fixture.competitor is None else competitors[fixture.competitor].strategy
            fixtures.append(fixture)
            cases.append(Deferred(context.auction, partial(_prepare, pickled, strategy, fixture)))

    baselines = [context.real_figures() for context in contexts]
    for digest, fixture in zip(compare(cases, effort, cases_in_study), fixtures, strict=True):
        figures = contexts[fixture.auction].figures(digest, fixture.scored)
        if fixture.competitor is None:
            baselines[fixture.auction] = figures
            continue
        for seat, figure in figures.items():
            yield SeatResult(fixture.auction, fixture.competitor, seat, figure.over(baselines[fixture.auction][seat]))


def _fixtures(
    index: int, context: TournamentAuction, seats: Sequence[int], competitors: Sequence[Competitor]
) -> list[_Fixture]:
    """Copycats take the seats that follow, and one fixture scores all the seats that use the strategy in it."""
    teams, fixtures = len(context.auction.teams), []
    for number, competitor in enumerate(competitors):
        waiting = list(seats) if competitor.copycats < teams else []
        while waiting:
            users = tuple((waiting[0] + step) % teams for step in range(competitor.copycats + 1))
            fixtures.append(_Fixture(index, number, users, tuple(seat for seat in waiting if seat in users)))
            waiting = [seat for seat in waiting if seat not in users]
    if not isinstance(context.field, AuctionRecord):
        firsts = {fixture.seats[0] for fixture in fixtures}
        fixtures += [_Fixture(index, None, (seat,), tuple(range(teams))) for seat in firsts]
    # Seat by seat, so that two workers do not both solve the plans that a strategy shares among its seats.
    return sorted(fixtures, key=lambda fixture: (fixture.seats[0], fixture.competitor is not None))


def _prepare(pickled: Pickled[TournamentAuction], strategy: Strategy | None, fixture: _Fixture) -> list[Case]:
    context = pickled.open()
    # Strategies share their random draws within a seat. Seats do not, so their errors average out.
    first_run = fixture.seats[0] * MOST_RUNS
    return [Case(context.auction_setup(strategy, fixture.seats), context.scoring(fixture.scored), first_run)]
