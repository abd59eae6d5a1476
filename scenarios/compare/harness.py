"""Plays several versions of an auction on common random numbers, and returns a digest of each."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from operator import itemgetter

from scenarios.compare.digest import Digest, Scoring
from simulator.engine.batches import Effort, outgrows_threads, run_tasks, split_into_batches, worth_processes
from simulator.engine.room import run_auction
from simulator.engine.setup import AuctionSetup
from simulator.league.auction import Auction


@dataclass(frozen=True)
class Case:
    """One version of an auction, ready to play, and what to measure in it.

    Run n has the same random draws in every case. Cases whose `first_run` are far apart are therefore independent.
    """

    setup: AuctionSetup
    scoring: Scoring
    first_run: int = 0

    @property
    def auction(self) -> Auction:
        return self.setup.start.auction


@dataclass(frozen=True)
class Deferred:
    """Cases that a worker prepares, plays and drops, for a study with too many to prepare beforehand.

    `prepare` returns several cases if they share their preparation. `auction` serves only to size the batches.
    """

    auction: Auction
    prepare: Callable[[], Sequence[Case]]


def compare(cases: Sequence[Case | Deferred], effort: Effort, cases_in_study: int = 0) -> Iterator[Digest]:
    """Play each case `effort.runs` times and yield its digest, in order. The workers make no difference to it.

    A study that calls this repeatedly gives its total as `cases_in_study`, to choose between threads and processes.
    """
    for _, batches in groupby(play_batches(cases, effort, cases_in_study), itemgetter(0)):
        yield from map(Digest.join, zip(*(digests for _, digests in batches), strict=True))


def play_batches(
    cases: Sequence[Case | Deferred], effort: Effort, cases_in_study: int = 0
) -> Iterator[tuple[int, list[Digest]]]:
    """`compare` before batches are joined: for each batch, an index into `cases` and a digest for each case there."""
    batches = split_into_batches([case.auction for case in cases], effort)
    work = [case.prepare if isinstance(case, Deferred) else case for case in cases]
    tasks = [(partial(_play, work[index], runs, effort.seed), len(runs)) for index, runs in batches]
    deferred, count = [case for case in cases if isinstance(case, Deferred)], max(cases_in_study, len(cases))
    if deferred:
        processes = any(worth_processes(case.auction, count, effort.runs) for case in deferred)
    else:
        processes = outgrows_threads(len(batches), effort)
    for digests, (index, _) in zip(run_tasks(tasks, effort, processes), batches, strict=True):
        yield index, digests


def _play(work: Case | Callable[[], Sequence[Case]], runs: range, seed: int) -> list[Digest]:
    digests = []
    for case in [work] if isinstance(work, Case) else work():
        numbers = range(case.first_run + runs.start, case.first_run + runs.stop)
        digests.append(case.scoring.digest(run_auction(case.setup, numbers, seed)))
    return digests
