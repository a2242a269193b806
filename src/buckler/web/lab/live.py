"""Answers that are wanted at once, and only until the next edit."""

import asyncio
from collections.abc import Callable
from time import monotonic
from typing import Any, TypeVar

from fastapi import HTTPException, Request

from buckler import limits
from buckler.web.lab.stages import Stage
from buckler.web.worker import Worker

T = TypeVar("T")

_RESTART_SECONDS = 2.0
"""About what a new process costs. Unwanted work gets this long to end by itself."""


class Live:
    """A worker that gives up a request when whoever made it has hung up."""

    def __init__(self) -> None:
        self.worker = Worker()
        self.compiling = False
        self._turn = asyncio.Lock()
        self._waiting = 0
        self._working_since: float | None = None

    async def answer(self, request: Request, function: Callable[..., T], *arguments: Any) -> T:
        if self._waiting >= limits.JOBS:
            raise HTTPException(503, f"the limit of {limits.JOBS} waiting jobs is reached")
        begun = asyncio.Event()
        work = asyncio.create_task(self._run(begun, function, arguments))
        # The body has been read, so the next message is the end of the connection.
        hung_up = asyncio.ensure_future(request.receive())
        self._waiting += 1
        try:
            await asyncio.wait([work, hung_up], return_when=asyncio.FIRST_COMPLETED)
            while begun.is_set() and not work.done() and self._worth_finishing():
                await asyncio.wait([work], timeout=0.1)
            if not work.done():
                raise HTTPException(400, "the request was given up")
            return work.result()
        finally:
            self._waiting -= 1
            hung_up.cancel()
            work.cancel()

    async def _run(self, begun: asyncio.Event, function: Callable[..., T], arguments: Any) -> T:
        async with self._turn:
            begun.set()
            try:
                return await self.worker.run(function, *arguments, progress=self._note)
            finally:
                self.compiling, self._working_since = False, None

    def _note(self, stage: Stage, share: float) -> None:
        self.compiling = stage == "compiling"
        self._working_since = None if self.compiling else monotonic()

    def _worth_finishing(self) -> bool:
        """Starting and compiling always are: the next request would only begin them again."""
        return self._working_since is None or monotonic() - self._working_since < _RESTART_SECONDS
