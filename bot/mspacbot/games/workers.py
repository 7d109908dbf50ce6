"""Where jobs run: in this process, in local processes, or on a Dask cluster."""

import logging
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import (
    FIRST_COMPLETED,
    BrokenExecutor,
    CancelledError,
    Executor,
    Future,
    ProcessPoolExecutor,
    wait,
)
from contextlib import contextmanager, suppress

import psutil

from mspacbot import stopping
from mspacbot.errors import BadInput, Fault
from mspacbot.games.jobs import Job, kept_window, play_job, play_jobs
from mspacbot.loop import GameResult

Results = Iterator[tuple[int, GameResult]]
Workers = Callable[[Sequence[Job]], Results]
"""Plays jobs, and gives each result with its job's index as soon as it is in."""

ATTEMPTS = 5
_SIMULATED_BATCH = 25  # a simulated game takes less time than sending it to a worker

log = logging.getLogger(__name__)


def _play_here(jobs: Sequence[Job]) -> Results:
    for index, job in enumerate(jobs):
        if result := play_job(job):
            yield index, result


def _play_on(executor: Executor, jobs: dict[int, Job]) -> Results:
    """Takes each job out of `jobs` once it is done."""
    indices = list(jobs)
    size = _SIMULATED_BATCH if indices and jobs[indices[0]].console.emulator == "simplified" else 1
    batches = [indices[start : start + size] for start in range(0, len(indices), size)]
    waiting: dict[Future[list[GameResult | None]], list[int]] = {
        executor.submit(play_jobs, [jobs[index] for index in batch]): batch for batch in batches
    }
    while waiting:
        stopping.check()
        # With a timeout, because Windows delivers no Ctrl-C during an endless wait.
        done = wait(waiting, 1, FIRST_COMPLETED).done
        for future in sorted(done, key=lambda each: each.exception() is not None):
            for index, result in zip(waiting.pop(future), future.result(), strict=True):
                del jobs[index]
                if result:
                    yield index, result


def _start_worker() -> None:
    """A worker ends with its parent, however that dies; its guardian then ends its emulator."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def follow_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=follow_parent, daemon=True).start()


class _LocalPool:
    def __init__(self, count: int) -> None:
        self._count = count
        self._executor: ProcessPoolExecutor | None = None

    def __call__(self, jobs: Sequence[Job]) -> Results:
        left = dict(enumerate(jobs))
        for _ in range(ATTEMPTS):
            if self._executor is None:
                self._executor = ProcessPoolExecutor(
                    self._count, multiprocessing.get_context("spawn"), _start_worker
                )
            try:
                yield from _play_on(self._executor, left)
                return
            except BrokenExecutor:
                log.warning("A worker died. Its games will be played again.")
                self.close()
        raise Fault(f"Workers died {ATTEMPTS} times over. If memory is short, use fewer --workers.")

    def close(self) -> None:
        if self._executor is None:
            return
        offspring = []
        for worker in multiprocessing.active_children():
            with suppress(psutil.Error):
                offspring += psutil.Process(worker.pid).children(recursive=True)
            worker.kill()
        self._executor.shutdown()
        self._executor = None
        psutil.wait_procs(offspring, timeout=3)


@contextmanager
def _cluster(address: str) -> Iterator[Workers]:
    try:
        from distributed import Client, KilledWorker
    except ImportError as error:
        raise Fault(
            '--scheduler needs Dask. Install the extra: pip install ".[cluster]" in the project\'s folder.'
        ) from error
    try:
        client = Client(address, timeout=10, set_as_default=False)
    except ValueError as error:
        raise BadInput(f"{address!r} is not a scheduler's address, such as tcp://127.0.0.1:8786.") from error
    except OSError as error:
        raise Fault(f"No Dask scheduler answers at {address}. Start one with `dask scheduler`.") from error

    def play(jobs: Sequence[Job]) -> Results:
        if not client.nthreads():
            log.warning("The cluster has no workers yet. Start some with `dask worker %s`.", address)
        try:
            yield from _play_on(client.get_executor(pure=False), dict(enumerate(jobs)))
        except (KilledWorker, CancelledError, OSError) as error:
            raise Fault(
                f"The cluster failed ({type(error).__name__}). Mend it and give the same command again."
            ) from error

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
        yield pool if count > 1 else _play_here
    finally:
        pool.close()
        kept_window.close()
