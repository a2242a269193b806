"""What every request must pass before it reaches a route, and the headers of every reply."""

import ipaddress
import re
import socket

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from buckler import limits
from buckler.web.access import find_link, same_token
from buckler.web.failures import refuse
from buckler.web.pages import PLAYER_PATH
from buckler.web.signing_in import has_cookie, sign_in

IMPORT_PATH = "/api/encounters/import"

_DEAD_LINK = "this link does not work, or was taken back; ask the referee for a new one"
_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([a-z0-9._-]+))(?::[0-9]{1,5})?")
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data: blob:; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


class Guards:
    """Middleware. With a referee's `token`, every request needs it or a player's."""

    def __init__(self, app: ASGIApp, token: str | None) -> None:
        self.app, self.token = app, token
        machine = socket.gethostname().lower()
        self.machine_names = {"localhost", machine, f"{machine.partition('.')[0]}.local"}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self.app(scope, receive, send)
        if scope["type"] != "http":
            return await send({"type": "websocket.close"})

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
                headers.setdefault("Cache-Control", "no-cache" if "etag" in headers else "no-store")
            await send(message)

        request = Request(scope)
        most = limits.ENCOUNTER_BYTES if scope["path"] == IMPORT_PATH else limits.REQUEST_BYTES
        try:
            self._check_origin(request)
            app = self._admit(request) or self.app
            stated = request.headers.get("content-length", "0")
            if not stated.isdecimal() or len(stated) > 18 or int(stated) > most:
                raise _too_large(most)
        except HTTPException as error:
            app = refuse(request, error)
        await app(scope, _limited(receive, most), send_with_headers)

    def _check_origin(self, request: Request) -> None:
        host = request.headers.get("host", "").lower()
        match = _HOST.fullmatch(host)
        if not match or not self._is_ours(match[1] or match[2]):
            raise HTTPException(400, "this server does not answer to that host name")
        own = f"http://{host}"
        origin = request.headers.get("origin", own)
        # An image or a script on another site's page sends no Origin. A link may be followed.
        foreign = request.headers.get("sec-fetch-site") in ("cross-site", "same-site")
        followed = request.headers.get("sec-fetch-dest") == "document" and request.method == "GET"
        if origin.lower() != own or (foreign and not followed):
            raise HTTPException(403, "requests from other sites' pages are refused")

    def _is_ours(self, host: str) -> bool:
        if self.token is None:
            return is_loopback(host)
        # Another site can point its own name at this machine, but cannot own an address.
        try:
            ipaddress.ip_address(host)
        except ValueError:
            return host in self.machine_names
        return True

    def _admit(self, request: Request) -> Response | None:
        """Refuse a request that lacks the right token. A reply is the referee's signing in."""
        path: str = request.scope["path"]
        if path.startswith(PLAYER_PATH):
            request.state.link = find_link(path.removeprefix(PLAYER_PATH).partition("/")[0])
            if request.state.link is None:
                raise HTTPException(403, _DEAD_LINK)
            return None
        scheme, _, bearer = request.headers.get("authorization", "").partition(" ")
        asked = request.query_params.get("token")
        given = bearer.strip() if scheme.lower() == "bearer" else asked
        if given and find_link(given):
            raise HTTPException(403, "a player's token opens only his own view")
        if self.token is None:
            return None
        if not (same_token(given, self.token) if given else has_cookie(request, self.token)):
            cause = "this needs the referee's token; open the address that buckler serve printed"
            raise HTTPException(401, cause, {"WWW-Authenticate": "Bearer"})
        return sign_in(request, self.token)


def _too_large(most: int) -> HTTPException:
    return HTTPException(413, f"the request is larger than the limit of {most:,} bytes")


def _limited(receive: Receive, most: int) -> Receive:
    """`receive`, for a body that is sent in chunks with no stated length."""
    size = 0

    async def counting() -> Message:
        nonlocal size
        message = await receive()
        size += len(message.get("body", b""))
        if size > most:
            raise _too_large(most)
        return message

    return counting
