"""The chance of winning from here, worked out in other processes."""

import asyncio
from typing import Annotated, Any, Literal, NotRequired

from fastapi import APIRouter, Request
from pydantic import Field

from buckler import limits
from buckler.engine.schema import Document
from buckler.table import Encounter
from buckler.table.schema import Closed
from buckler.web.encounters import Saved
from buckler.web.failures import Json, refusals
from buckler.web.worker import Workers, while_wanted

router = APIRouter(tags=["encounters"], responses=refusals(404, 422, 503))


class Outlook(Closed):
    revision: Annotated[int, Field(description="The revision that it is for.")]
    method: Literal["exact", "sample"]
    win: dict[str, float]
    fights: int | None
    seed: int | None
    interval: Annotated[dict[str, tuple[float, float]], Field(description="At 95%, for a sample.")]
    choices: Annotated[
        dict[str, dict[str, float]], Field(description="Each option's `win` and `score`.")
    ]
    best: str | None
    close: Annotated[
        bool, Field(description="Whether a sample cannot tell the top two choices apart.")
    ]
    note: NotRequired[Annotated[str | None, Field(description="What was left out, if anything.")]]


class Outlooks:
    """Answers each encounter's requests in turn, for the fight as it stands when the turn comes.

    Work that has begun is finished even if nobody waits for it: it is brief, but for the first
    compile, which ending its process would only start again.
    """

    def __init__(self) -> None:
        self.worker = Workers()
        self._latest: dict[str, tuple[Any, asyncio.Task[Document]]] = {}

    async def of(self, encounter: Encounter) -> Document:
        while True:
            revision, state = await asyncio.to_thread(encounter.position)
            known, work = self._latest.get(encounter.id, (None, None))
            if work is None or (work.done() and (known != state or work.exception())):
                known, work = state, self._begin(encounter.id, state)
            await asyncio.wait([work])
            if known == state:
                return {"revision": revision, **work.result()}

    def _begin(self, id: str, state: Any) -> asyncio.Task[Document]:
        done = [each for each, (_, work) in self._latest.items() if work.done()]
        for each in done[: -limits.JOBS]:
            del self._latest[each]
        work = asyncio.create_task(self.worker.run(_work_out, state))
        # A failure that nobody waits for is no news.
        work.add_done_callback(lambda it: it.cancelled() or it.exception())
        self._latest[id] = (state, work)
        return work


@router.get("/api/encounters/{id}/outlook", response_model=Outlook)
async def get_outlook(request: Request, store: Saved, id: str) -> Json:
    """Each side's chance of winning, and the best choice. It may take seconds."""
    encounter = await asyncio.to_thread(store.open, id)
    return Json(await while_wanted(request, request.app.state.outlooks.of(encounter)))


def _work_out(state: Any) -> Document:
    # Only the worker loads the kernels.
    from buckler.analysis.fight.outlook import outlook

    return outlook(state).to_json()
