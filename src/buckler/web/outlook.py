"""The chance of winning from here, worked out in a process of its own."""

import asyncio
from typing import Any

from fastapi import APIRouter, HTTPException, Request

from buckler import limits
from buckler.games.schema import Document
from buckler.table import Encounter
from buckler.web.documents import Outlook
from buckler.web.encounters import Saved
from buckler.web.failures import Json, refusals
from buckler.web.worker import Worker

router = APIRouter(tags=["encounters"], responses=refusals(404, 422, 503))


class Outlooks:
    """Answers one request at a time, each for the fight as it stands when its turn comes."""

    def __init__(self) -> None:
        self.worker = Worker()
        self._turn = asyncio.Lock()
        self._waiting = 0
        self._last: tuple[Any, Document] | None = None

    async def of(self, encounter: Encounter) -> Document:
        if self._waiting >= limits.JOBS:
            raise HTTPException(503, f"the limit of {limits.JOBS} waiting jobs is reached")
        self._waiting += 1
        try:
            async with self._turn:
                revision, state = await asyncio.to_thread(encounter.position)
                if self._last is None or self._last[0] != state:
                    self._last = (state, await self.worker.run(_work_out, state))
                return {"revision": revision, **self._last[1]}
        finally:
            self._waiting -= 1


@router.get("/api/encounters/{id}/outlook", response_model=Outlook)
async def get_outlook(request: Request, store: Saved, id: str) -> Json:
    """Each side's chance of winning, and the best choice. It may take seconds."""
    encounter = await asyncio.to_thread(store.open, id)
    return Json(await request.app.state.outlooks.of(encounter))


def _work_out(state: Any) -> Document:
    # Only the worker loads the kernels.
    from buckler.analysis.outlook import outlook

    return outlook(state).to_json()
