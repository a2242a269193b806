"""Processes for analysis, so that it never holds up a table."""

import asyncio
import multiprocessing
import os
import signal
import threading
import traceback
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import Any, TypeVar

from starlette.requests import Request

from buckler import limits
from buckler.errors import BucklerError

T = TypeVar("T")

_closing = threading.Event()
_KEPT_IDLE = 2


class WorkerError(BucklerError):
    """The worker process ended before its job did."""


class Worker:
    """A process that starts when it is first needed. Its callers must take turns."""

    def __init__(self) -> None:
        self._running: tuple[BaseProcess, Connection] | None = None
        # The loop's own threads are few, and a job holds one for as long as it runs.
        self._thread = ThreadPoolExecutor(1)

    async def run(
        self,
        function: Callable[..., T],
        /,
        *arguments: Any,
        progress: Callable[..., None] | None = None,
        **keywords: Any,
    ) -> T:
        """The result of a module-level function. Cancelling the call ends the process.

        With `progress`, the function gets a keyword of that name whose calls are passed on to it.
        """
        if _closing.is_set():
            raise WorkerError("the server is stopping")
        in_thread = partial(asyncio.get_running_loop().run_in_executor, self._thread)
        try:
            pipe = self._pipe()
            job = (function, arguments, keywords, progress is not None)
            await in_thread(pipe.send, job)
            while (reply := await in_thread(pipe.recv))[0] == "progress":
                assert progress is not None
                progress(*reply[1])
        except (EOFError, OSError):
            self.stop()
            raise WorkerError("the analysis was stopped, or ran out of memory") from None
        except BaseException:
            self.stop()
            raise
        if reply[0] == "error":
            raise reply[1]
        result: T = reply[1]
        return result

    def stop(self) -> None:
        """End the process. The next job starts another."""
        if running := self._running:
            self._running = None
            running[0].kill()
            running[0].join()

    def _pipe(self) -> Connection:
        if self._running is None or not self._running[0].is_alive():
            context = multiprocessing.get_context("spawn")
            ours, theirs = context.Pipe()
            process = context.Process(target=_work, args=(theirs,), daemon=True)
            process.start()
            theirs.close()
            self._running = (process, ours)
        return self._running[1]


class Workers:
    """Gives each job a worker that is idle, or else a new one: no job waits for another."""

    def __init__(self) -> None:
        self._idle: list[Worker] = []
        self._busy: set[Worker] = set()

    async def run(self, function: Callable[..., T], /, *arguments: Any, **keywords: Any) -> T:
        """As `Worker.run`."""
        if len(self._busy) >= limits.JOBS:
            raise WorkerError(f"{limits.JOBS} analyses are running, which is the limit; try again")
        worker = self._idle.pop() if self._idle else Worker()
        self._busy.add(worker)
        try:
            return await worker.run(function, *arguments, **keywords)
        finally:
            self._busy.remove(worker)
            if len(self._idle) < _KEPT_IDLE:
                self._idle.append(worker)
            else:
                worker.stop()

    def stop(self) -> None:
        for worker in (*self._idle, *self._busy):
            worker.stop()


async def while_wanted(request: Request, work: Awaitable[T]) -> T:
    """The result of `work`, which is cancelled if the asker hangs up. His body must be read."""

    async def hung_up() -> None:
        while (await request.receive())["type"] != "http.disconnect":
            pass

    working, watching = asyncio.ensure_future(work), asyncio.ensure_future(hung_up())
    try:
        await asyncio.wait((working, watching), return_when=asyncio.FIRST_COMPLETED)
        if working.done():
            return working.result()
        raise WorkerError("nobody waits for this analysis any more")
    finally:
        working.cancel()
        watching.cancel()


def close_workers() -> None:
    """End every worker's job, and refuse those that wait: the server is stopping."""
    _closing.set()
    for process in multiprocessing.active_children():
        process.kill()


def _work(pipe: Connection) -> None:
    # Ctrl-C reaches every process in the terminal, and the server ends this one.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(10)
    threading.Thread(target=_end_with_server, daemon=True).start()
    sending = threading.Lock()

    def report(*values: Any) -> None:
        with sending:
            pipe.send(("progress", values))

    while True:
        try:
            function, arguments, keywords, reports = pipe.recv()
        except (EOFError, OSError):
            return
        try:
            result = function(*arguments, **keywords, **({"progress": report} if reports else {}))
            pipe.send(("result", result))
        except BucklerError as error:
            pipe.send(("error", error))
        except Exception:
            pipe.send(("error", RuntimeError(traceback.format_exc())))


def _end_with_server() -> None:
    if server := multiprocessing.parent_process():
        server.join()
        os._exit(0)
