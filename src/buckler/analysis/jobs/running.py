"""Running many numbered items of work: here, on worker processes, or on any executor."""

import pickle
import zlib
from collections.abc import Callable
from concurrent.futures import (
    FIRST_COMPLETED,
    BrokenExecutor,
    CancelledError,
    Executor,
    Future,
    wait,
)
from functools import lru_cache
from time import perf_counter
from typing import Any, Protocol, cast

from buckler.analysis.fight.request import part, read_progress, read_threads
from buckler.analysis.fight.results import Progress
from buckler.analysis.jobs.checkpoint import Checkpoint
from buckler.analysis.jobs.workers import Workers
from buckler.errors import BucklerError
from buckler.files.arguments import wrong

CHUNK_SECONDS = 0.25
"""How much work goes in a chunk: what an interruption can lose, and a cancel may wait for."""
WORKERS_PAY_SECONDS = 4.0
"""Less work than this is done sooner than worker processes could start and share it."""

_IN_FLIGHT = 256
_TRIES = 3

Keep = Callable[[int, list[Any]], None]
"""Gets every run of results, with the number of its first item."""


class WorkersLostError(BucklerError):
    """The processes that a job ran on have died or gone out of reach."""

    def __init__(self, cause: str) -> None:
        super().__init__(f"{cause}; run the same job again to resume it")


class Job(Protocol):
    """Items that can be done in any order and anywhere. It must pickle."""

    def __len__(self) -> int: ...

    def do(self, items: range, threads: int, progress: Progress, /) -> list[Any]:
        """A result for each item, of the kinds that JSON holds."""


class Runner:
    """Where jobs are done: on `executor` if there is one, else on so many processes."""

    def __init__(self, threads: int | None, executor: Executor | None) -> None:
        if executor is not None and not hasattr(executor, "submit"):
            raise wrong(
                "executor", executor, "an Executor, as `with cluster(address) as ...` gives"
            )
        self._cores, self._executor = read_threads(threads), executor

    def run(self, job: Job, checkpoint: Checkpoint, keep: Keep, progress: Progress) -> None:
        """Do what `checkpoint` lacks."""
        backlog, cores = _Backlog(len(job), checkpoint, keep, progress), self._cores
        # The first items are done here in any case, so that kernels are compiled once and timed.
        while items := backlog.take():
            started = perf_counter()
            results = job.do(items, cores, part(backlog.report, 0, 1, len(items)))
            backlog.record(items, results, perf_counter() - started)
            if self._executor:
                _share(job, backlog, self._executor, max(_IN_FLIGHT, 2 * cores))
            elif cores > 1 and backlog.left > 1 and backlog.seconds_left > WORKERS_PAY_SECONDS:
                with Workers(cores) as workers:
                    _share(job, backlog, workers, 2 * cores)


class _Backlog:
    """Which items are still to do, and how many of them make a chunk."""

    def __init__(self, size: int, checkpoint: Checkpoint, keep: Keep, progress: Progress) -> None:
        self._size, self._checkpoint, self._keep, self._progress = size, checkpoint, keep, progress
        self._done, self._next = bytearray(size), 0
        for start, results in checkpoint.read():
            keep(start, results)
            self._done[start : start + len(results)] = [1] * len(results)
        self.left = self._done.count(0)
        self._chunk, self._chunks_done, self._seconds_each = 1, 0, 0.0
        self._told = 0.0
        self.report()

    @property
    def seconds_left(self) -> float:
        # The first chunk's time is mostly that of loading kernels.
        return self.left * self._seconds_each if self._chunks_done > 1 else 0.0

    def take(self) -> range | None:
        if (start := self._done.find(0, self._next)) < 0:
            return None
        self._next = start + len(self._done[start : start + self._chunk].partition(b"\1")[0])
        return range(start, self._next)

    def record(self, items: range, results: list[Any], seconds: float) -> None:
        self._checkpoint.add(items.start, results)
        self._keep(items.start, results)
        self.left -= len(items)
        self._chunks_done += 1
        self._seconds_each = max(seconds, 1e-6) / len(items)
        self._chunk = max(1, min(4 * self._chunk, int(CHUNK_SECONDS / self._seconds_each)))
        self.report()

    def report(self, in_hand: float = 0) -> None:
        self._told = max(self._told, min(1, (self._size - self.left + in_hand) / self._size))
        self._progress(self._told)


def _share(job: Job, backlog: _Backlog, executor: Executor, most: int) -> None:
    pickled = zlib.compress(pickle.dumps(job))
    flying: dict[Future[tuple[list[Any], float]], tuple[range, int]] = {}

    def send(items: range, tries: int) -> None:
        flying[executor.submit(_do, pickled, items.start, items.stop)] = items, tries

    try:
        while backlog.left:
            while len(flying) < most and (fresh := backlog.take()):
                send(fresh, 1)
            # Waking now and then lets `progress` cancel, and Ctrl-C through on Windows.
            wait(flying, CHUNK_SECONDS, FIRST_COMPLETED)
            # `wait` overlooks a future that was cancelled before it began.
            for future in [future for future in flying if future.done()]:
                items, tries = flying.pop(future)
                try:
                    results, seconds = future.result()
                except Exception as error:
                    if tries == _TRIES or isinstance(error, BucklerError | CancelledError):
                        raise
                    send(items, tries + 1)
                else:
                    backlog.record(items, results, seconds)
            backlog.report()
    except (BrokenExecutor, CancelledError) as error:
        raise WorkersLostError("the workers died or were shut down") from error
    finally:
        for future in flying:
            future.cancel()


def _do(pickled: bytes, start: int, stop: int) -> tuple[list[Any], float]:
    job, started = _unpickled(pickled), perf_counter()
    return job.do(range(start, stop), 1, read_progress(None)), perf_counter() - started


@lru_cache(maxsize=2)
def _unpickled(pickled: bytes) -> Job:
    """A worker unpickles a job once, not for every chunk."""
    return cast(Job, pickle.loads(zlib.decompress(pickled)))
