"""Many runs of many sittings, cut into batches and shared among workers."""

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
# Large batches spread the cost of each event thin. All the workers' batches together hold at most this many lots,
# counted once for each run: 20,000 runs of a mega auction, or about 300 MB.
_LOTS_AT_ONCE = 11_600_000
_BATCH_RUNS = 5000
# Kernels release the interpreter's lock, so a few threads work side by side and start at no cost. More would queue
# for the lock between kernels, and a long job is then worth the second that processes take to start.
_MOST_THREADS = 4
# A batch of fewer runs than this spends much of its time between kernels, so runs are not split further for workers.
_LEAST_SHARE = 200
# Preparing a sitting holds the lock, and takes about as long as this many runs. With many sittings threads gain little,
# and processes repay the time that they take to start from about four seconds of work, counted in runs × lots.
_SITTING_RUNS, _WORTH_PROCESSES = 300, 12_000_000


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


Job = tuple[AuctionSetup, Callable[[Outcome], T]]


def run_batches(jobs: Sequence[Job[T]], effort: Effort) -> Iterator[tuple[int, T]]:
    """Hold each sitting `effort.runs` times. Yields its place in `jobs` and each batch's digest, all in order."""
    batches = split_into_batches([auction_setup.start.auction for auction_setup, _ in jobs], effort)
    tasks = [(partial(_digest, *jobs[index], runs, effort.seed), len(runs)) for index, runs in batches]
    processes = effort.workers > _MOST_THREADS and len(batches) > 4 * effort.workers
    yield from zip((index for index, _ in batches), run_tasks(tasks, effort, processes), strict=True)


def gather(jobs: Sequence[Job[T]], effort: Effort) -> list[list[T]]:
    """For each job, the digests of its batches."""
    digests: list[list[T]] = [[] for _ in jobs]
    for index, digest in run_batches(jobs, effort):
        digests[index].append(digest)
    return digests


def _digest(auction_setup: AuctionSetup, digest: Callable[[Outcome], T], runs: range, seed: int) -> T:
    return digest(run_auction(auction_setup, runs, seed))


def split_into_batches(auctions: Sequence[Auction], effort: Effort) -> list[tuple[int, range]]:
    """The batches of one sitting of each auction: its place, and the runs."""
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


def worth_processes(auction: Auction, auction_setups: int, runs: int) -> bool:
    """For a job whose workers prepare each of its `auction_setups` for themselves."""
    return auction_setups * (runs + _SITTING_RUNS) * len(auction.lots) > _WORTH_PROCESSES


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
