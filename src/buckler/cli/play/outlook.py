"""The chance of winning from here, worked out in another process so that no prompt waits."""

import signal
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from buckler import limits
from buckler.engine.schema import Document
from buckler.errors import BucklerError

if TYPE_CHECKING:
    from multiprocessing.pool import AsyncResult, Pool


class Forecaster:
    """Keeps the last outlook, and tells `ready` of each with the revision that it is for."""

    def __init__(self, ready: Callable[[int, Document], None]) -> None:
        self._ready = ready
        self._pool: Pool | None = None
        self._asked: tuple[int, AsyncResult[Document]] | None = None
        self._known: dict[int, Document] = {}

    def known(self, revision: int) -> Document | None:
        return self._known.get(revision)

    def ask(self, revision: int, state: Any, seed: int) -> Document | None:
        """The outlook if it is known; else None, and it is on its way."""
        if self._asked and self._asked[0] == revision:
            return self.known(revision)
        from multiprocessing import get_context

        def done(outlook: Document) -> None:
            self._known = {revision: outlook}
            self._ready(revision, outlook)

        def failed(error: BaseException) -> None:
            done({"error": f"the outlook failed: {error!r}"})

        # Ctrl-C reaches the worker too, but it is this process that ends it.
        quiet = (signal.SIGINT, signal.SIG_IGN)
        self._pool = self._pool or get_context("spawn").Pool(1, signal.signal, quiet)
        self._asked = revision, self._pool.apply_async(_work, (state, seed), {}, done, failed)
        return None

    def wait(self) -> None:
        if self._asked:
            self._asked[1].wait(limits.EXACT_SECONDS)

    def close(self) -> None:
        if self._pool:
            self._pool.terminate()


def _work(state: Any, seed: int) -> Document:
    from buckler.analysis.fight.outlook import outlook

    try:
        return outlook(state, seed=seed).to_json()
    except BucklerError as error:
        return {"error": str(error)}
