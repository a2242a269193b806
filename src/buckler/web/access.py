"""Who may ask for what: the referee's token, and the players' links."""

import json
import os
import secrets
import threading
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from buckler import limits
from buckler.errors import FileError, TooLargeError
from buckler.files.saved import write_whole
from buckler.files.text import read_text
from buckler.home import home

LINKS_FORMAT = 1

_changing = threading.Lock()


class Link(NamedTuple):
    """The right to watch an encounter, and to answer for the fighters with these numbers."""

    token: str
    encounter: str
    fighters: tuple[int, ...]


def same_token(given: str, known: str) -> bool:
    return secrets.compare_digest(given.encode(errors="replace"), known.encode())


def referee_token() -> str:
    """The referee's token. It is kept in a file, so that it outlasts the server."""
    path = home() / "referee-token"
    token = read_text(path).strip() if os.path.exists(path) else ""
    if not token:
        token = secrets.token_urlsafe(18)
        write_whole(path, f"{token}\n")
    return token


def links(encounter: str) -> list[Link]:
    """An encounter's links. A file that cannot be read grants nothing."""
    try:
        saved = json.loads(read_text(_links_file(encounter), limits.ENCOUNTER_BYTES))
        if saved["format"] != LINKS_FORMAT:
            return []
        return [Link(token, encounter, tuple(own)) for token, own in saved["links"].items()]
    except (FileError, ValueError, LookupError, TypeError, AttributeError):
        return []


def find_link(token: str) -> Link | None:
    encounter = token.rpartition(".")[0]
    return next((link for link in links(encounter) if same_token(token, link.token)), None)


def grant(encounter: str, fighters: tuple[int, ...]) -> Link:
    """The link for these fighters, made if there is none yet."""
    with _changing:
        known = links(encounter)
        for link in known:
            if link.fighters == fighters:
                return link
        if len(known) >= limits.CONNECTIONS:
            raise TooLargeError(f"an encounter has at most {limits.CONNECTIONS} player links")
        link = Link(f"{encounter}.{secrets.token_urlsafe(16)}", encounter, fighters)
        _keep(encounter, [*known, link])
        return link


def revoke(encounter: str, token: str | None = None) -> bool:
    """Take back one link or, with no `token`, all of them. False if there was none."""
    with _changing:
        known = links(encounter)
        kept = [link for link in known if token is not None and link.token != token]
        if kept != known:
            _keep(encounter, kept)
        return kept != known


def _keep(encounter: str, kept: list[Link]) -> None:
    document = {"format": LINKS_FORMAT, "links": {link.token: link.fighters for link in kept}}
    write_whole(_links_file(encounter), json.dumps(document))


def _links_file(encounter: str) -> Path:
    # The id comes from a request, so it must not shape a path.
    digest = sha256(encounter.encode(errors="replace")).hexdigest()[:16]
    return home() / "links" / f"{digest}.json"
