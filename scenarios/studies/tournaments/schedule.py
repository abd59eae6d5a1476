"""Each strategy in each seat of an auction, set against what that seat would otherwise have got."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby
from typing import NamedTuple

import numpy as np

from scenarios.history.record import AuctionRecord
from scenarios.studies.tournaments.auction import Scores, TournamentAuction
from scenarios.studies.tournaments.gains import Gain
from simulator.engine.batches import MOST_RUNS, Effort, run_tasks, split_into_batches, worth_processes
from simulator.engine.room import run_auction
from simulator.engine.workers import Pickled
from simulator.squad.season import fields_a_side
from strategies.strategy import Strategy


@dataclass(frozen=True)
class Competitor:
    """A strategy, and how many rivals use it too. With no strategy, the seat bids as the field does."""

    name: str
    strategy: Strategy | None
    copycats: int = 0


class SeatResult(NamedTuple):
    """`arena` and `entry` are places in the lists that were played."""

    arena: int
    entry: int
    seat: int
    gain: Gain


class _Fixture(NamedTuple):
    arena: int
    entry: int | None
    seats: tuple[int, ...]
    scored: tuple[int, ...]


def play(
    arenas: Sequence[TournamentAuction],
    seats: Sequence[Sequence[int]],
    entries: Sequence[Competitor],
    effort: Effort,
    job: int = 0,
) -> Iterator[SeatResult]:
    """Every entry in the given `seats` of each arena. A sitting is prepared by its worker, and dropped once played.

    `job` is the number of sittings in all, where this is one of many calls that will share the same workers.
    """
    bouts = [bout for place, arena in enumerate(arenas) for bout in _fixtures(place, arena, seats[place], entries)]
    parcels = [Pickled.of(arena) for arena in arenas]
    batches = split_into_batches([arenas[bout.arena].auction for bout in bouts], effort)
    tasks = []
    for index, runs in batches:
        bout = bouts[index]
        strategy = None if bout.entry is None else entries[bout.entry].strategy
        tasks.append((partial(_hold, parcels[bout.arena], strategy, bout, runs, effort.seed), len(runs)))
    auction_setups = max(job, len(bouts))
    results = run_tasks(
        tasks, effort, any(worth_processes(arena.auction, auction_setups, effort.runs) for arena in arenas)
    )

    otherwise: dict[int, Gain] = {}
    for index, parts in groupby(zip(results, batches, strict=True), lambda part: part[1][0]):
        bout, arena = bouts[index], arenas[bouts[index].arena]
        figures = _by_seat(arena, _join([scores for scores, _ in parts]))
        if bout.entry is None:
            otherwise = dict(zip(bout.scored, figures, strict=True))
            continue
        if isinstance(arena.field, AuctionRecord) and (index == 0 or bouts[index - 1].arena != bout.arena):
            otherwise = dict(enumerate(_by_seat(arena, arena.real_scores(arena.field.results))))
        for seat, figure in zip(bout.scored, figures, strict=True):
            gain = replace(figure.over(otherwise[seat]), has_baseline=not np.isnan(otherwise[seat].playoffs))
            yield SeatResult(bout.arena, bout.entry, seat, gain)


def _fixtures(
    place: int, arena: TournamentAuction, seats: Sequence[int], entries: Sequence[Competitor]
) -> list[_Fixture]:
    """Copycats sit in the seats that follow, and one sitting scores all who use the strategy in it."""
    teams, bouts = len(arena.auction.teams), []
    for number, entry in enumerate(entries):
        waiting = list(seats) if entry.copycats < teams else []
        while waiting:
            users = tuple((waiting[0] + step) % teams for step in range(entry.copycats + 1))
            bouts.append(_Fixture(place, number, users, tuple(seat for seat in waiting if seat in users)))
            waiting = [seat for seat in waiting if seat not in users]
    if not isinstance(arena.field, AuctionRecord):
        bouts += [_Fixture(place, None, (seat,), tuple(range(teams))) for seat in {bout.seats[0] for bout in bouts}]
    # Seat by seat, so that two workers do not both solve the plans that a strategy shares among its seats.
    return sorted(bouts, key=lambda bout: (bout.seats[0], bout.entry is not None))


def _hold(
    parcel: Pickled[TournamentAuction], strategy: Strategy | None, bout: _Fixture, runs: range, seed: int
) -> Scores:
    arena = parcel.open()
    # Strategies meet the same luck in a seat, but each seat has runs of its own, or a lucky draw would favour them all.
    first = bout.seats[0] * MOST_RUNS
    state = run_auction(
        arena.auction_setup(strategy, bout.seats), range(first + runs.start, first + runs.stop), seed
    ).state
    return arena.score(state.squads, state.purse, bout.scored)


def _join(batches: Sequence[Scores]) -> Scores:
    *by_run, picks, league_picks = zip(*batches, strict=True)
    return Scores._make((*map(np.concatenate, by_run), sum(picks), sum(league_picks)))


def _by_seat(arena: TournamentAuction, scores: Scores) -> list[Gain]:
    wins, hindsight, playoffs = np.where(fields_a_side(scores.size), scores[:3], np.nan)
    left = scores.left_lakh
    return [
        Gain.of(wins[:, seat], hindsight[:, seat], playoffs[:, seat], left[:, seat], luck if arena.seen else None)
        for seat, luck in enumerate(arena.luck(scores))
    ]
