"""How the referee stays signed in, once he has opened the printed address.

A browser sends a cookie to every port of a host, so whatever else serves there gets it. Its cookie
therefore opens only the pages' empty frames and static files. The token itself goes into the
address's own storage, from which api.js signs each call. A program that follows the
address with a cookie jar gets a cookie that opens the API too, on this port alone.
"""

import hmac

from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from buckler.web.access import same_token
from buckler.web.pages import bare_page, wants_page

# Browsers that signed in to version 0.1 have the token itself under this name.
_COOKIE = "buckler-referee"
_LASTS = 90 * 86_400


def has_cookie(request: Request, token: str) -> bool:
    """Whether a cookie of the request's opens what it asks for."""
    frame = request.method in ("GET", "HEAD") and not request.scope["path"].startswith("/api/")
    cookies = [_cookie(request, token, scope) for scope in ("api", "frames")[: 1 + frame]]
    return any(
        same_token(request.cookies.get(name, ""), value)
        for name, value in (*cookies, (_COOKIE, token))
    )


def sign_in(request: Request, token: str) -> Response | None:
    """For a request that was let in, the reply that signs its sender in, if it calls for one."""
    path, asked = request.scope["path"], bool(request.query_params.get("token"))
    exposed = same_token(request.cookies.get(_COOKIE, ""), token)
    reply: Response
    # Either way the token leaves the address bar, which may be on the table's screen.
    if wants_page(request) and (asked or exposed) and not path.startswith("/api/"):
        needs = "If this stays, allow this address scripts and cookies."
        reply, scope = bare_page("Signing in", needs, token=token), "frames"
    elif asked and path == "/":
        reply, scope = RedirectResponse("/", 303), "api"
    else:
        return None
    reply.set_cookie(*_cookie(request, token, scope), _LASTS, httponly=True, samesite="lax")
    if exposed:
        reply.delete_cookie(_COOKIE)
    return reply


def _cookie(request: Request, token: str, scope: str) -> tuple[str, str]:
    """A name and a value for this port, from which the token cannot be worked out."""
    name = f"{_COOKIE}-{request.scope['server'][1]}"
    return name, hmac.new(token.encode(), f"{name} {scope}".encode(), "sha256").hexdigest()
