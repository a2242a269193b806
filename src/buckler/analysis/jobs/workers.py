"""An executor on worker processes that is safe to start from any program.

`ProcessPoolExecutor` will not do for a library: where processes are spawned it runs the caller's
script again in each, it cannot stop work that has begun, and its workers outlive a killed parent.
"""

import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Executor, Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Any, ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")


class Workers(Executor):
    """Each of `count` threads feeds one process. Shutting down ends the processes at once."""

    def __init__(self, count: int) -> None:
        self._threads = ThreadPoolExecutor(count, "buckler-worker")
        self._processes: dict[int, subprocess.Popen[bytes]] = {}
        self._lock = threading.Lock()
        self._open = True

    def submit(self, fn: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> Future[T]:
        return self._threads.submit(self._call, pickle.dumps((fn, args, kwargs)))

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        with self._lock:
            self._open = False
            for process in self._processes.values():
                process.kill()
        self._threads.shutdown(cancel_futures=True)
        while self._processes:
            _reap(self._processes.popitem()[1])

    def _call(self, task: bytes) -> Any:
        thread = threading.get_ident()
        try:
            with self._lock:
                if self._open and thread not in self._processes:
                    self._processes[thread] = _start()
                process = self._processes[thread]
            assert process.stdin and process.stdout
            pickle.dump(task, process.stdin)
            process.stdin.flush()
            result, error = pickle.load(process.stdout)
        except (OSError, EOFError, KeyError, pickle.UnpicklingError) as cause:
            with self._lock:
                if thread in self._processes:
                    _reap(self._processes.pop(thread))
            raise BrokenExecutor("a worker process died") from cause
        if error:
            raise error
        return result


def _start() -> subprocess.Popen[bytes]:
    # The workers find what we find, and nothing else that lies in the current folder.
    path = os.pathsep.join(map(os.path.abspath, sys.path))
    return subprocess.Popen(
        [sys.executable, "-P", "-m", __name__],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=os.environ | {"PYTHONPATH": path, "OPENBLAS_NUM_THREADS": "1"},
    )


def _reap(process: subprocess.Popen[bytes]) -> None:
    with suppress(OSError), process:
        process.kill()


def _serve() -> None:
    # Ctrl-C is for the parent, which then ends us.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    # On Windows, loading a library can wait on a read of standard input in another thread.
    requests = os.fdopen(os.dup(sys.stdin.fileno()), "rb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), sys.stdin.fileno())
    tasks: queue.SimpleQueue[bytes] = queue.SimpleQueue()

    def listen() -> None:
        try:
            while True:
                tasks.put(pickle.load(requests))
        finally:
            os._exit(0)  # The parent is gone, so nobody wants the task in hand.

    threading.Thread(target=listen, daemon=True).start()
    while True:
        try:
            function, args, kwargs = pickle.loads(tasks.get())
            reply = pickle.dumps((function(*args, **kwargs), None))
        except Exception as error:
            reply = pickle.dumps((None, error))
        replies.write(reply)
        replies.flush()


if __name__ == "__main__":
    _serve()
