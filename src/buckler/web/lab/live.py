"""Answers that are wanted at once, and only until the next edit."""

import asyncio
from collections.abc import Callable
from time import monotonic
from typing import Any, TypeVar

from fastapi import Request

from buckler.web.lab.progress import Phase
from buckler.web.worker import Workers, while_wanted

T = TypeVar("T")

_RESTART_SECONDS = 2.0
"""About what a new process costs. Work gets this long before it is gone round, or given up."""
_LOOK_SECONDS = 0.1


class _Call:
    """One request's work."""

    def __init__(self, workers: Workers, function: Callable[..., Any], arguments: Any) -> None:
        self.compiling = False
        self._working_since: float | None = None
        self.task = asyncio.create_task(workers.run(function, *arguments, progress=self._note))
        # A failure that nobody waits for is no news.
        self.task.add_done_callback(lambda task: task.cancelled() or task.exception())

    async def done_or_slow(self) -> None:
        """Starting and compiling are never slow: another worker would only begin them again."""
        while not self.task.done():
            since = self._working_since
            if since is not None and monotonic() - since > _RESTART_SECONDS:
                return
            await asyncio.wait([self.task], timeout=_LOOK_SECONDS)

    def _note(self, phase: Phase, share: float) -> None:
        self.compiling = phase == "compiling"
        self._working_since = None if self.compiling else self._working_since or monotonic()


class Live:
    """Figures take turns on a warm worker. A slow one is gone round, and ends with its asker."""

    def __init__(self) -> None:
        self._workers = Workers()
        self._turn = asyncio.Lock()
        self._latest: _Call | None = None

    @property
    def compiling(self) -> bool:
        return bool(self._latest and self._latest.compiling and not self._latest.task.done())

    async def answer(self, request: Request, function: Callable[..., T], *arguments: Any) -> T:
        calls: list[_Call] = []

        async def work() -> T:
            async with self._turn:
                if self._latest:
                    await self._latest.done_or_slow()
                self._latest = _Call(self._workers, function, arguments)
                calls.append(self._latest)
            result: T = await asyncio.shield(self._latest.task)
            return result

        try:
            return await while_wanted(request, work())
        finally:
            for call in calls:
                await call.done_or_slow()
                call.task.cancel()

    def stop(self) -> None:
        self._workers.stop()
