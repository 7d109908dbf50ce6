"""Where jobs run: in this process, in local processes, or on a Dask cluster."""

import itertools
import logging
import multiprocessing
import os
import sys
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, CancelledError, Executor, Future, wait
from contextlib import contextmanager, suppress
from typing import Any, Protocol, TypeVar

import psutil

from mspacbot import stopping
from mspacbot.errors import AgentFailed, BadInput, Fault, agent_traceback
from mspacbot.evaluation.jobs import Job, play_job, reused_window
from mspacbot.evaluation.results import GameResult
from mspacbot.evaluation.worker_start import start_worker

Key = TypeVar("Key")
Batch = list[tuple[Any, Job]]

ATTEMPTS = 5
_SIMULATED_BATCH = 8  # a simulated game may take less time than sending it to a worker
_MOST_ON_WINDOWS = 61  # Windows cannot wait for more processes at once.
_IN_FLIGHT_EACH = 2  # Each worker has the batch that it is playing, and the next.

log = logging.getLogger(__name__)


class Workers(Protocol):
    def __call__(self, jobs: Iterable[tuple[Key, Job]]) -> Iterator[tuple[Key, GameResult]]:
        """Give each result with its job's key as soon as it is in. Jobs are drawn only as they are needed."""


def _while_there_is_time(jobs: Iterable[tuple[Key, Job]]) -> Iterator[tuple[Key, Job]]:
    return itertools.takewhile(lambda entry: time.time() < entry[1].limits.deadline, jobs)


def _play_here(jobs: Iterable[tuple[Key, Job]]) -> Iterator[tuple[Key, GameResult]]:
    for key, job in _while_there_is_time(jobs):
        if result := play_job(job):
            yield key, result


def _play_batch(jobs: list[Job]) -> list[GameResult | None]:
    try:
        return [play_job(job) for job in jobs]
    except (Exception, SystemExit) as error:
        if trace := agent_traceback(error):
            raise AgentFailed(trace) from None  # the agent's own error may not survive pickling
        raise


def _batches(jobs: Iterable[tuple[Key, Job]]) -> Iterator[Batch]:
    left = _while_there_is_time(jobs)
    for first in left:
        is_quick = first[1].connection.simulated and not first[1].player.agent.searches
        yield [first, *itertools.islice(left, is_quick * (_SIMULATED_BATCH - 1))]


def _play_on(
    executor: Executor, count: Callable[[], int], batches: Iterator[Batch], again: deque[Batch]
) -> Iterator[tuple[Any, GameResult]]:
    """Play the batches in `again`, then the others. Those that are left unfinished go into `again`."""
    in_flight: dict[Future[list[GameResult | None]], Batch] = {}
    try:
        while True:
            for _ in range(_IN_FLIGHT_EACH * count() - len(in_flight)):
                again.extend(itertools.islice(batches, 0 if again else 1))
                if again:
                    with stopping.deferred():  # an exception must not come while the executor holds a lock
                        future = executor.submit(_play_batch, [job for _, job in again[0]])
                        in_flight[future] = again.popleft()
            if not in_flight:
                return
            with stopping.deferred():
                done = wait(in_flight, 0.2, FIRST_COMPLETED).done
            for future in sorted(done, key=lambda each: each.exception() is not None):
                results = future.result()
                for (key, _), result in zip(in_flight.pop(future), results, strict=True):
                    if result:
                        yield key, result
    finally:
        again.extend(in_flight.values())


class _LocalPool:
    """A pool of loky's processes, which take classes from a script without running that script again."""

    def __init__(self, count: int) -> None:
        self._count = min(count, _MOST_ON_WINDOWS) if sys.platform == "win32" else count
        self._executor: Any = None

    def __call__(self, jobs: Iterable[tuple[Key, Job]]) -> Iterator[tuple[Key, GameResult]]:
        import loky

        batches, again = _batches(jobs), deque[Batch]()
        for _ in range(ATTEMPTS):
            if self._executor is None:
                self._executor = loky.ProcessPoolExecutor(
                    self._count,
                    initializer=start_worker,
                    initargs=(os.getpid(),),
                    env={"OPENBLAS_NUM_THREADS": "1", "OPENCV_FOR_THREADS_NUM": "1"},
                )
            try:
                yield from _play_on(self._executor, lambda: self._count, batches, again)
                return
            except BrokenExecutor:
                log.warning("A worker died. Its games will be played again.")
                self.close()
        raise Fault(f"Workers died {ATTEMPTS} times over. If memory is short, use fewer --workers.")

    def close(self) -> None:
        if self._executor is None:
            return
        # The workers are killed here, as loky would also kill their watchdogs before those clean up.
        offspring = []
        for pid in list(self._executor._processes):  # loky has no public list of its workers
            with suppress(psutil.Error):
                offspring += (process := psutil.Process(pid)).children(recursive=True)
                process.kill()
        self._executor.shutdown(kill_workers=True)
        self._executor = None
        psutil.wait_procs(offspring, timeout=3)


@contextmanager
def _cluster(address: str) -> Iterator[Workers]:
    try:
        from distributed import Client, KilledWorker
    except ImportError as error:
        raise Fault('--scheduler needs Dask. Install the extra with: pip install ".[cluster]"') from error
    try:
        client = Client(address, timeout=10, set_as_default=False)
    except ValueError as error:
        raise BadInput(f"{address!r} is not a scheduler's address, such as tcp://127.0.0.1:8786.") from error
    except OSError as error:
        raise Fault(f"No Dask scheduler answers at {address}. Start one with `dask scheduler`.") from error

    def count() -> int:
        return max(sum(client.nthreads().values()), 1)

    def play(jobs: Iterable[tuple[Key, Job]]) -> Iterator[tuple[Key, GameResult]]:
        try:
            if not client.nthreads():
                log.warning("The cluster has no workers yet. Start some with `dask worker %s`.", address)
            yield from _play_on(client.get_executor(pure=False), count, _batches(jobs), deque())
        except (KilledWorker, CancelledError, OSError) as error:
            raise Fault(f"The cluster failed ({type(error).__name__}). Mend it and try again.") from error

    with client:
        yield play


@contextmanager
def open_workers(count: int = 1, scheduler: str | None = None) -> Iterator[Workers]:
    if scheduler:
        with _cluster(scheduler) as workers:
            yield workers
        return
    pool = _LocalPool(count)
    try:
        # A daemonic process, such as a worker of the caller's own pool, may start no workers.
        yield pool if count > 1 and not multiprocessing.current_process().daemon else _play_here
    finally:
        pool.close()
        reused_window.close()
        reused_window.slowdown = 1
