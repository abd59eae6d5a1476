"""Running tasks in parallel: on local threads or processes through joblib, or on a Dask cluster."""

import os
import pickle
import signal
import warnings
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from typing import Any, Generic, TypeVar, cast

from simulator.league.errors import UserError
from simulator.orphans import exit_with_parent
from simulator.records.cache import CacheWarning, code_version

T = TypeVar("T")

_PACKAGES = ("simulator", "strategies", "scenarios")
_CONNECT_SECONDS, _WORKER_SECONDS = 5, 15
# Tasks kept at a cluster for each of its threads: enough that none waits for work while an earlier result is late.
_QUEUED = 4


@dataclass(frozen=True)
class Pickled(Generic[T]):
    """A large object that many tasks share. Each worker unpickles it once, so its cached properties are kept too."""

    packed: bytes

    @classmethod
    def of(cls, item: T) -> "Pickled[T]":
        import cloudpickle

        return cls(cloudpickle.dumps(item))

    def open(self) -> T:
        return cast(T, _cached_loads(self.packed))


_cached_loads = lru_cache(maxsize=6)(pickle.loads)


@contextmanager
def on_cores(tasks: Sequence[Callable[[], T]], workers: int, processes: bool) -> Iterator[Iterator[T]]:
    """The results of local workers, in order. Leaving the context early cancels the remaining tasks."""
    from joblib import Parallel, delayed

    if processes:  # Joblib replaces one whose memory has grown, as on a very large auction, and no work is lost
        warnings.filterwarnings("ignore", "A worker stopped while some jobs")
    # A pool of processes is kept between calls only while its size stays the same.
    count = 1 if len(tasks) < 2 else workers if processes else min(workers, len(tasks))
    backend = {"backend": "loky", "initializer": _initialise_worker} if processes else {"backend": "threading"}
    results = Parallel(count, return_as="generator", batch_size=1, **backend)(delayed(task)() for task in tasks)
    try:
        yield results
    finally:
        # Joblib warns of the results that were not collected.
        with warnings.catch_warnings(action="ignore"):
            results.close()


def _initialise_worker() -> None:
    """A worker process ignores Ctrl-C, which its parent handles, and exits if the parent is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    warnings.simplefilter("ignore", CacheWarning)  # the parent has already warned
    exit_with_parent(os.getppid())


@contextmanager
def on_cluster(tasks: Sequence[Callable[[], T]], address: str) -> Iterator[Iterator[T]]:
    """The results, in order. The scheduler gives a lost worker's tasks to the others."""
    try:
        from distributed import Client
    except ImportError:
        raise UserError(
            '--cluster needs Dask: install Warroom with its extra, as in pip install ".[cluster]".'
        ) from None
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise UserError(f"No Dask scheduler answers at {address}: {error}") from None
    with client:
        _check_workers(client, address)
        yield _in_order(client, iter(tasks), address)


def _check_workers(client: Any, address: str) -> None:
    """Refuse workers with another version of Warroom, whose results would silently differ."""
    try:
        client.wait_for_workers(1, timeout=_WORKER_SECONDS)
    except TimeoutError:
        raise UserError(f"The Dask scheduler at {address} has no workers. Start one: dask worker {address}") from None

    # Defined here so that it is pickled by value, and can run on a worker that lacks Warroom.
    def version(folders: tuple[str, ...]) -> str | None:
        try:
            from simulator.records import cache
        except ImportError:
            return None
        return cache.code_version(folders)

    versions = client.run(version, _PACKAGES, on_error="ignore")
    if others := [worker for worker, theirs in versions.items() if theirs != code_version(_PACKAGES)]:
        raise UserError(f"Each worker needs this same version of Warroom installed; {', '.join(others)} has not.")


def _in_order(client: Any, tasks: Iterator[Callable[[], T]], address: str) -> Iterator[T]:
    from concurrent.futures import CancelledError

    from distributed import KilledWorker

    queue: deque[Any] = deque()
    try:
        while True:
            free = _QUEUED * max(1, sum(client.nthreads().values())) - len(queue)
            queue.extend(client.submit(task, pure=False) for task in islice(tasks, max(free, 0)))
            if not queue:
                return
            yield queue.popleft().result()
    except (CancelledError, KilledWorker, OSError) as error:
        raise UserError(f"The cluster at {address} could not finish the work: {error}") from None
