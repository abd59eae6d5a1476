"""Splits the runs of several auctions into batches, and shares them among threads, processes or a Dask cluster."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

from simulator.engine.outcome import Outcome
from simulator.engine.room import run_auction
from simulator.engine.setup import AuctionSetup
from simulator.engine.workers import on_cluster, on_cores
from simulator.league.auction import Auction
from simulator.league.errors import UserError

T = TypeVar("T")

MOST_RUNS = 1_000_000
# All the workers' batches together hold at most this many lots, counted once for each run: 20,000 runs of a mega
# auction, or about 300 MB.
_LOTS_AT_ONCE = 11_600_000
# A larger batch has less overhead for each run, but beyond this its state no longer fits the processor's cache.
_BATCH_RUNS = 1500
# Kernels release the GIL, so a few threads work in parallel and start at no cost. More would queue for the GIL between
# kernels, and long work is then worth the second that processes take to start.
_MOST_THREADS = 4
# A batch of fewer runs than this spends much of its time between kernels, so runs are not split further for workers.
_LEAST_SHARE = 200
# Preparing an `AuctionSetup` holds the GIL, and takes about as long as this many runs.
_SETUP_RUNS = 300
# With many setups to prepare, processes repay their start from about four seconds of work, counted in runs × lots.
_WORTH_PROCESSES = 12_000_000


@dataclass(frozen=True)
class Effort:
    """How much to simulate, and where. Only `runs` and `seed` change the result.

    `jobs` is the number of workers, all cores if None. `cluster` is the address of a Dask scheduler.
    `report(done, total)` is told of each batch's runs as they finish.
    """

    runs: int = 2000
    seed: int = 0
    jobs: int | None = None
    cluster: str | None = None
    report: Callable[[int, int], None] | None = None

    def __post_init__(self) -> None:
        if not 1 <= self.runs <= MOST_RUNS:
            raise UserError(f"The number of runs must be between 1 and {MOST_RUNS:,}, not {self.runs:,}.")
        if self.seed < 0:
            raise UserError(f"The seed must be 0 or more, not {self.seed}.")
        if self.jobs is not None and self.jobs < 1:
            raise UserError(f"The number of jobs must be 1 or more, not {self.jobs}.")

    @property
    def workers(self) -> int:
        from joblib import cpu_count

        return int(self.jobs or cpu_count())


def gather(setups: Sequence[tuple[AuctionSetup, Callable[[Outcome], T]]], effort: Effort) -> list[list[T]]:
    """Play each setup `effort.runs` times, and return for each what its function makes of every batch."""
    batches = split_into_batches([setup.start.auction for setup, _ in setups], effort)
    tasks = [(partial(_summarise, *setups[index], runs, effort.seed), len(runs)) for index, runs in batches]
    results: list[list[T]] = [[] for _ in setups]
    for result, (index, _) in zip(run_tasks(tasks, effort, outgrows_threads(len(tasks), effort)), batches, strict=True):
        results[index].append(result)
    return results


def _summarise(setup: AuctionSetup, summarise: Callable[[Outcome], T], runs: range, seed: int) -> T:
    return summarise(run_auction(setup, runs, seed))


def split_into_batches(auctions: Sequence[Auction], effort: Effort) -> list[tuple[int, range]]:
    """The batches that play each auction `effort.runs` times: an index into `auctions`, and the run numbers."""
    runs, batches = effort.runs, []
    workers = 1 if len(auctions) >= effort.workers else effort.workers
    for index, auction in enumerate(auctions):
        size = max(1, len(auction.lots), 50 * len(auction.teams))
        most = max(100, min(_BATCH_RUNS, _LOTS_AT_ONCE // (effort.workers * size)))
        count = -(-runs // most)
        if runs >= _LEAST_SHARE * workers:
            count += -count % workers
        batches += [(index, range(runs * batch // count, runs * (batch + 1) // count)) for batch in range(count)]
    return batches


def outgrows_threads(batches: int, effort: Effort) -> bool:
    """Whether this many batches, whose setups are already prepared, are quicker on processes."""
    return effort.workers > _MOST_THREADS and batches > 4 * effort.workers


def worth_processes(auction: Auction, setups: int, runs: int) -> bool:
    """Whether processes are quicker than threads when the workers must also prepare this many setups."""
    return setups * (runs + _SETUP_RUNS) * len(auction.lots) > _WORTH_PROCESSES


def run_tasks(tasks: Sequence[tuple[Callable[[], T], int]], effort: Effort, processes: bool) -> Iterator[T]:
    """The result of each task, in order. A task comes with its number of runs, for `effort.report`."""
    done, total = 0, sum(runs for _, runs in tasks)
    calls = [task for task, _ in tasks]
    with on_cluster(calls, effort.cluster) if effort.cluster else on_cores(calls, effort.workers, processes) as results:
        for result, (_, runs) in zip(results, tasks, strict=True):
            done += runs
            if effort.report:
                effort.report(done, total)
            yield result
