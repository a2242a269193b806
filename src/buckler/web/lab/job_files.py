"""Jobs in the data directory, so that they outlast the server: a folder each.

`job.json` holds what was asked and how it ended. Each part of the result is a file beside it.
"""

import json
import logging
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, get_args

from pydantic import AwareDatetime, BaseModel, Field

from buckler.errors import BucklerError
from buckler.files.saved import write_whole
from buckler.home import home
from buckler.web.lab.edits import Edits
from buckler.web.lab.findings import FileKind, Findings, Part
from buckler.web.lab.progress import Phase
from buckler.web.lab.studies import REQUESTS, Asked, Kind

FORMAT = 1


class Job(BaseModel):
    id: str
    kind: Kind
    title: str = Field(description="No two jobs have the same.")
    state: Literal["waiting", Phase, "done", "failed", "cancelled"] = "waiting"
    progress: float = Field(0.0, description="The share of the work that is done.")
    summary: str = Field("", description="Its finding once it is done, or why it is not.")
    started: AwareDatetime
    edits: Edits = Field(description="Those that it was started with.")
    can_resume: bool = False
    saved: bool = Field(True, description="False if the disk refused it: it ends with the server.")
    files: list[FileKind] = Field([], description="The forms in which its result can be had.")


@dataclass
class Record:
    """A job, the request that started it, and its study's digest of rules."""

    job: Job
    request: Asked
    rules: str


def save(record: Record, findings: Findings | None = None) -> None:
    """A job that has not ended is saved as stopped, which is what the next server will find."""
    job = record.job
    for part, text in findings.parts.items() if findings else ():
        write_whole(_part_file(job.id, part), text)
    stated = {
        "format": FORMAT,
        "kind": job.kind,
        "title": job.title,
        "started": job.started.isoformat(),
        "state": job.state if job.state in ("done", "failed", "cancelled") else "stopped",
        "progress": job.progress,
        "summary": job.summary,
        "rules_edits": job.edits.rules,
        "fight_edits": job.edits.fight,
        "rules_digest": record.rules,
        "request": record.request.model_dump(mode="json", exclude={"opened"}),
    }
    write_whole(_folder() / job.id / "job.json", json.dumps(stated, indent=1) + "\n")


def saved() -> list[Record]:
    """The oldest first. One that cannot be read is left where it is."""
    records = []
    for path in _folder().glob("*/job.json"):
        try:
            records.append(_read(path))
        except (OSError, ValueError, LookupError, TypeError) as error:
            logging.getLogger(__name__).warning("The job in %s cannot be read: %s", path, error)
    return sorted(records, key=lambda record: record.job.started)


def read_part(id: str, part: Part) -> bytes:
    try:
        return _part_file(id, part).read_bytes()
    except OSError as error:
        raise BucklerError(f"the job's result cannot be read: {error.strerror}") from None


def forget(id: str) -> None:
    shutil.rmtree(_folder() / id, ignore_errors=True)


def _read(path: Path) -> Record:
    id, stated = path.parent.name, json.loads(path.read_bytes())
    if stated["format"] != FORMAT:
        raise ValueError("a newer buckler saved it")
    stopped = stated["state"] == "stopped"
    job = Job(
        id=id,
        kind=stated["kind"],
        title=stated["title"],
        started=stated["started"],
        state="cancelled" if stopped else stated["state"],
        progress=stated["progress"],
        summary="The server stopped before it was done." if stopped else stated["summary"],
        edits=Edits(rules=stated["rules_edits"], fight=stated["fight_edits"]),
        can_resume=stated["state"] in ("stopped", "cancelled"),
        files=[kind for kind in get_args(FileKind) if _part_file(id, kind).exists()],
    )
    return Record(job, REQUESTS[job.kind].model_validate(stated["request"]), stated["rules_digest"])


def _folder() -> Path:
    return home() / "jobs"


def _part_file(id: str, part: Part) -> Path:
    return _folder() / id / ("report.html" if part == "report" else f"result.{part}")
