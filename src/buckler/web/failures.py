"""How an error becomes a reply: its status, and one shape of body."""

import json
from typing import Any

from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response

from buckler.errors import BucklerError, FileError, Problem
from buckler.files.saved import TakenError
from buckler.files.toml import field_name
from buckler.table import ForbiddenError, NotFoundError, StaleError, StorageError
from buckler.web.worker import WorkerError

_STATUSES: dict[type[BucklerError], int] = {
    ForbiddenError: 403,
    NotFoundError: 404,
    StaleError: 409,
    TakenError: 409,
    WorkerError: 503,
    StorageError: 507,
}


class Json(JSONResponse):
    """JSON in ASCII, which can hold any text that a request did."""

    def render(self, content: Any) -> bytes:
        return json.dumps(content, allow_nan=False, separators=(",", ":")).encode()


class Fault(BaseModel):
    """One thing that is wrong with a file, a form or a request."""

    field: str = Field(description="The field, as a person would name it.")
    path: list[str | int] = Field(description="The field's keys, counting from 0.")
    cause: str
    line: int | None = None


class Reading(BaseModel):
    """One thing that an ambiguous answer could mean."""

    label: str
    answer: Any = Field(description="What to send to mean this one.")


class Failure(BaseModel):
    """The body of every refusal. A field after `problems` is there if the error has it."""

    error: str
    problems: list[Fault] = []
    readings: list[Reading] | None = Field(None, description="What the answer could mean.")
    taken: str | None = Field(None, description="The name of what saving would replace.")
    copy_of: str | None = Field(None, description="The encounter that this one is a copy of.")


class Refusal(HTTPException):
    """A refusal with any status, and with more of a Failure's fields."""

    def __init__(self, status: int, message: str, **fields: Any) -> None:
        super().__init__(status, message)
        vars(self).update(fields)


def faults(error: FileError) -> list[Fault]:
    return [
        Fault.model_construct(field=it.field, path=list(it.path), cause=it.cause, line=it.line)
        for it in error.problems
    ]


def refusals(*statuses: int) -> dict[int | str, dict[str, Any]]:
    """A route's refusals, for its OpenAPI description."""
    return {status: {"model": Failure} for status in statuses}


def refuse(request: Request, error: Exception) -> Response:
    if isinstance(error, RequestValidationError):
        error = FileError(map(_request_problem, error.errors()))
    if isinstance(error, HTTPException):
        status, message, headers = error.status_code, error.detail, error.headers
    else:
        kinds = (status for kind, status in _STATUSES.items() if isinstance(error, kind))
        status, message, headers = next(kinds, 422), str(error), None
    if "text/html" in request.headers.get("accept", ""):
        return PlainTextResponse(f"buckler: {message}".encode(errors="replace"), status, headers)
    problems = faults(error) if isinstance(error, FileError) else []
    stated = {name: it for name in Failure.model_fields if (it := getattr(error, name, None))}
    failure = Failure.model_validate(
        stated | {"error": "", "problems": []}, from_attributes=True
    ).model_dump(exclude_unset=True)
    return Json(
        failure | {"error": message, "problems": list(map(dict, problems))}, status, headers
    )


def _request_problem(fault: dict[str, Any]) -> Problem:
    path = tuple(fault["loc"][1:])
    if fault["type"] == "json_invalid" or not path:
        return Problem("request", "", "the body must be a JSON object, sent as application/json")
    cause = "is missing" if fault["type"] == "missing" else fault["msg"]
    return Problem("request", field_name(path), cause.removeprefix("Value error, "), None, path)
