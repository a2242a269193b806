"""How an error becomes a reply: its status, and one shape of body."""

import json
from http import HTTPStatus
from typing import Any

from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from buckler import limits
from buckler.errors import BucklerError, FileError, Problem, WrongKindError
from buckler.files.checks.fields import MOST_COMPLAINTS
from buckler.files.formats.toml import field_name
from buckler.files.saved import TakenError
from buckler.table import ForbiddenError, NotFoundError, StaleError, StorageError
from buckler.table.errors import CopyError
from buckler.web.pages import refusal_page, wants_page
from buckler.web.worker import WorkerError
from buckler.words import quoted

_STATUSES: dict[type[BucklerError], int] = {
    ForbiddenError: 403,
    NotFoundError: 404,
    CopyError: 409,
    StaleError: 409,
    TakenError: 409,
    WorkerError: 503,
    StorageError: 507,
}
_UNEXPLAINED = {
    404: "there is nothing at this address",
    405: "this address does not take that kind of request",
    500: "buckler met a fault of its own; the window that runs buckler serve has the details",
}
_TAKEN_BY = {
    "fight": 'use "Open a fight file" on the Fights page',
    "rules": 'use "Add a rules file" on the Fights page',
    "encounter": 'use "Import an encounter" on the Fights page',
    "fighter": 'in the builder, "Add a saved fighter" lists those saved on this computer',
    "roster": "give it to a tournament in the Lab",
    "workbook": "save the sheet as CSV, and give that to a tournament in the Lab",
}
# By pydantic's type of error, or its first word.
_CAUSES = {
    "missing": "is missing",
    "extra_forbidden": "is not a field that is known here",
    "int": "must be a whole number, not {value}",
    "float": "must be a number, not {value}",
    "finite_number": "must be a number, not {value}",
    "bool": "must be true or false, not {value}",
    "string_type": "must be text, not {value}",
    "string_unicode": "holds a broken character",
    "string_too_long": "must have at most {max_length:,} characters",
    "string_too_short": "cannot be empty",
    "list": "must be a list, not {value}",
    "tuple": "must be a list, not {value}",
    "dict": "must be a table, not {value}",
    "model": "must be a table, not {value}",
    "too_long": "has more than the limit of {max_length:,} entries",
    "too_short": "needs at least {min_length:,}",
    "greater_than": "must be more than {gt:,}, not {value}",
    "greater_than_equal": "must be at least {ge:,}, not {value}",
    "less_than": "must be less than {lt:,}, not {value}",
    "less_than_equal": "must be at most {le:,}, not {value}",
    "literal_error": "must be {expected}, not {value}",
    "union_tag_invalid": "must be one of {expected_tags}",
    "union_tag_not_found": "must state its {discriminator}",
}
_FURTHER = ("readings", "taken", "copy_of")
_REQUEST_PROBLEMS = 20
_LINE = 500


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
    copy_of: Any = Field(None, description="The encounter that this one is a copy of.")


def faults(error: FileError) -> list[Fault]:
    return [
        Fault.model_construct(
            field=_cut(it.field, _LINE),
            path=[
                _cut(key, 2 * limits.NAME_LENGTH) if isinstance(key, str) else key
                for key in it.path
            ],
            cause=_cut(it.cause, _LINE),
            line=it.line,
        )
        for it in _for_pages(error).problems[:MOST_COMPLAINTS]
    ]


def refusals(*statuses: int) -> dict[int | str, dict[str, Any]]:
    """A route's refusals, for its OpenAPI description."""
    return {status: {"model": Failure} for status in statuses}


def refuse(request: Request, error: Exception) -> Response:
    if isinstance(error, RequestValidationError):
        error = FileError(map(_request_problem, error.errors()[:_REQUEST_PROBLEMS]))
    if isinstance(error, FileError):
        error = _for_pages(error)
    if isinstance(error, HTTPException):
        status, message, headers = error.status_code, error.detail, error.headers
        if message == HTTPStatus(status).phrase:
            message = _UNEXPLAINED.get(status, message)
    elif isinstance(error, BucklerError):
        kinds = (status for kind, status in _STATUSES.items() if isinstance(error, kind))
        status, message, headers = next(kinds, 422), str(error), None
    else:
        status, message, headers = 500, _UNEXPLAINED[500], None
    message = _cut(message, limits.NOTE_LENGTH)
    if wants_page(request):
        return refusal_page(request, status, message, headers)
    stated = {name: it for name in _FURTHER if (it := getattr(error, name, None))}
    further = Failure.model_validate(stated | {"error": ""}, from_attributes=True)
    problems = faults(error) if isinstance(error, FileError) else []
    body = {"error": message, "problems": list(map(dict, problems))}
    return Json(body | further.model_dump(include=set(stated)), status, headers)


def _cut(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 3] + "..."


def _for_pages(error: FileError) -> FileError:
    """A file of the wrong kind is sent to a button, and not to a command."""
    if not (isinstance(error, WrongKindError) and error.kind in _TAKEN_BY):
        return error
    return FileError(
        [error.problems[0]._replace(cause=f"{error.mistake}; {_TAKEN_BY[error.kind]}")]
    )


def _request_problem(fault: dict[str, Any]) -> Problem:
    path, kind = tuple(fault["loc"][1:]), fault["type"]
    if kind == "json_invalid" or not (path or kind == "value_error"):
        return Problem("request", "", "the body must be a JSON object, sent as application/json")
    template = _CAUSES.get(kind) or _CAUSES.get(kind.partition("_")[0])
    cause = fault["msg"].removeprefix("Value error, ")
    if template:
        cause = template.format(value=quoted(fault.get("input")), **fault.get("ctx", {}))
    return Problem("request", field_name(path), cause, None, path)
