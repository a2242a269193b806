"""Long work from the command line: a progress bar, word of compiling, and a prompt Ctrl-C."""

import os
import sys
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from typing import TypeVar

from buckler.cli import INTERRUPTED

T = TypeVar("T")
Progress = Callable[[float], None]

_TICK = 0.02
_QUIET_SECONDS = 1.0
_GRACE_SECONDS = 0.4


class _Stopped(BaseException):
    """Unwinds the work, which saves what it has and ends its processes on the way."""


def work(doing: str, task: Callable[[Progress], T], *, resumes: bool = False) -> T:
    """Run `task` on another thread, since compiled code and the compiler ignore Ctrl-C."""
    outcome: Future[T] = Future()
    stop, compiles = threading.Event(), threading.Event()
    done = 0.0

    def progress(share: float) -> None:
        nonlocal done
        done = share
        if stop.is_set():
            raise _Stopped

    def run() -> None:
        try:
            from buckler.jit import compiling

            with compiling(compiles.set):
                outcome.set_result(task(progress))
        except BaseException as error:
            outcome.set_exception(error)

    thread = threading.Thread(target=run, daemon=True)
    try:
        thread.start()
        _watch(doing, thread, compiles, lambda: done)
    except KeyboardInterrupt:
        stop.set()
        try:
            again = " The same command goes on from here." if resumes else ""
            print(f"Stopped.{again}", file=sys.stderr, flush=True)
            thread.join(_GRACE_SECONDS)
        finally:
            # An ordinary exit would wait for the work's own threads, which may be compiling.
            os._exit(INTERRUPTED)
    return outcome.result()


def _watch(
    doing: str, thread: threading.Thread, compiles: threading.Event, done: Callable[[], float]
) -> None:
    told = False
    with _bar(doing) as draw:
        while thread.is_alive():
            thread.join(_TICK)
            if compiles.is_set() and not told:
                told = True
                print("Compiling for this machine; only the first run waits.", file=sys.stderr)
            draw(done())


@contextmanager
def _bar(doing: str) -> Iterator[Progress]:
    """Draws on a terminal only, and not at all for work that is over in a moment."""
    if not sys.stderr.isatty():
        yield lambda share: None
        return
    from rich import progress
    from rich.console import Console

    columns = progress.Progress.get_default_columns()
    bar = progress.Progress(
        *columns, console=Console(stderr=True), transient=True, redirect_stdout=False
    )
    task, due = bar.add_task(doing, total=None), time.monotonic() + _QUIET_SECONDS

    def draw(share: float) -> None:
        if time.monotonic() > due:
            bar.update(task, completed=share, total=1 if share else None)
            bar.start()

    try:
        yield draw
    finally:
        if bar.live.is_started:
            bar.stop()
