"""Pages that load no other file, since whoever gets one may have no right to any."""

import secrets
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader
from starlette.requests import Request
from starlette.responses import HTMLResponse

PLAYER_PATH = "/player/"

_TITLES = {401: "This is the referee's page", 403: "This page is closed", 404: "Nothing is here"}
_POLICY = (
    "default-src 'none'; style-src 'nonce-{0}'; script-src 'nonce-{0}'; img-src data:; "
    "base-uri 'none'; frame-ancestors 'none'"
)
_templates = Environment(
    loader=FileSystemLoader(Path(__file__).parent / "templates"), autoescape=True, auto_reload=False
)


def wants_page(request: Request) -> bool:
    return "text/html" in request.headers.get("accept", "")


def refusal_page(
    request: Request, status: int, message: str, headers: Mapping[str, str] | None
) -> HTMLResponse:
    player = request.scope["path"].startswith(PLAYER_PATH)
    title = _TITLES.get(status, "That could not be done")
    if player and status in (403, 404):
        title = "This link has ended"
    sentence = message[:1].upper() + message[1:] + "." * (not message.endswith((".", "?")))
    way_home = not player and status not in (400, 401, 403)
    return bare_page(status, headers, title=title, message=sentence, way_home=way_home)


def bare_page(status: int, headers: Mapping[str, str] | None, **context: Any) -> HTMLResponse:
    nonce = secrets.token_urlsafe(12)
    text = _templates.get_template("bare.html").render(nonce=nonce, **context)
    policy = {"Content-Security-Policy": _POLICY.format(nonce)}
    return HTMLResponse(text.encode(errors="replace"), status, {**(headers or {}), **policy})
