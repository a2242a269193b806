"""Background jobs: one runs at a time, and the last few are kept until the server stops."""

import asyncio
import logging
import secrets
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

from fastapi import HTTPException
from pydantic import BaseModel, Field

from buckler import limits
from buckler.errors import BucklerError
from buckler.web.lab.stages import Stage
from buckler.web.lab.studies import Findings, plain
from buckler.web.worker import Worker
from buckler.words import printable, quoted

Kind = Literal["sweep", "tournament"]


class Job(BaseModel):
    id: str
    kind: Kind
    title: str
    state: Literal["waiting", Stage, "done", "failed", "cancelled"] = "waiting"
    progress: float = Field(0.0, description="The share of the work that is done.")
    summary: str = Field("", description="Its finding once it is done, or why it failed.")


@dataclass
class _Entry:
    job: Job
    task: "asyncio.Task[Findings | None]"


class Jobs:
    def __init__(self) -> None:
        self.worker = Worker()
        self._turn = asyncio.Lock()
        self._entries: dict[str, _Entry] = {}

    def all(self) -> list[Job]:
        return [entry.job for entry in reversed(self._entries.values())]

    def job(self, id: str) -> Job:
        return self._entry(id).job

    def findings(self, id: str) -> Findings:
        task = self._entry(id).task
        if task.done() and not task.cancelled() and (findings := task.result()):
            return findings
        raise HTTPException(409, f"the job has no result: its state is {self.job(id).state}")

    def start(self, kind: Kind, title: str, work: Callable[..., Findings], *arguments: Any) -> Job:
        """Queue a job. If there is no room, the oldest one that has ended makes way."""
        if len(self._entries) >= limits.JOBS:
            ended = next((id for id, it in self._entries.items() if it.task.done()), None)
            if ended is None:
                raise HTTPException(503, f"the limit of {limits.JOBS} unfinished jobs is reached")
            del self._entries[ended]
        job = Job(id=secrets.token_hex(6), kind=kind, title=printable(title))
        self._entries[job.id] = _Entry(job, asyncio.create_task(self._run(job, work, arguments)))
        return job

    async def cancel(self, id: str) -> Job:
        """End a job and its processes. One that has ended stays as it is."""
        entry = self._entry(id)
        if entry.task.cancel():
            await asyncio.wait([entry.task])
            entry.job.state = "cancelled"
        return entry.job

    async def forget(self, id: str) -> None:
        await self.cancel(id)
        self._entries.pop(id, None)

    def _entry(self, id: str) -> _Entry:
        if id not in self._entries:
            raise HTTPException(404, f"there is no job {quoted(id)}")
        return self._entries[id]

    async def _run(
        self, job: Job, work: Callable[..., Findings], arguments: Any
    ) -> Findings | None:
        def note(stage: Stage, share: float) -> None:
            job.state, job.progress = stage, share

        async with self._turn:
            job.state = "starting"
            try:
                findings = await self.worker.run(work, *arguments, progress=note)
            except BucklerError as error:
                job.state, job.summary = "failed", plain(error)
                return None
            except Exception:
                logging.getLogger(__name__).exception("a %s failed", job.kind)
                job.state, job.summary = "failed", "This is a bug; the server's terminal has more."
                return None
        job.state, job.progress, job.summary = "done", 1.0, findings.summary
        return findings
