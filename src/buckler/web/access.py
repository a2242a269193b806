"""Who may ask for what: the referee's token, and the players' links."""

import json
import os
import secrets
import threading
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from buckler import limits
from buckler.errors import FileError, TooLargeError
from buckler.files.formats.text import read_text
from buckler.files.saved import write_whole
from buckler.home import home
from buckler.table.ids import NOBODY, id_by_place

LINKS_FORMAT = 2

_changing = threading.Lock()


class Link(NamedTuple):
    """The right to watch an encounter and its sequels, and to answer for fighters, by their ids.

    A link of format 1 knew them `by_place`, and must be `checked` before it is used.
    """

    token: str
    encounter: str
    fighters: tuple[str, ...]
    by_place: bool = False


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
        old = {1: True, LINKS_FORMAT: False}[saved["format"]]
        return [
            Link(token, encounter, tuple(map(id_by_place, own) if old else own["fighters"]), old)
            for token, own in saved["links"].items()
        ]
    except (FileError, ValueError, LookupError, TypeError, AttributeError):
        return []


def checked(encounter: str, doubtful: Callable[[str], Collection[str]]) -> list[Link]:
    """An encounter's links, of which none gives a fighter whom it may not have been made for."""
    with _changing:
        known = links(encounter)
        if any(link.by_place for link in known):
            barred = doubtful(encounter)
            known = [
                Link(token, encounter, tuple(NOBODY if it in barred else it for it in own))
                for token, _, own, _ in known
            ]
            # On a read-only disk, they are checked anew each time.
            with suppress(FileError):
                _keep(encounter, known)
        return known


def find_link(token: str) -> Link | None:
    encounter = token.rpartition(".")[0]
    return next((link for link in links(encounter) if same_token(token, link.token)), None)


def grant(encounter: str, fighters: tuple[str, ...], inherited: Sequence[Link] = ()) -> Link:
    """The link for these fighters, made if there is none yet."""
    with _changing:
        known = links(encounter)
        for link in (*inherited, *known):
            if set(link.fighters) == set(fighters):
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
    stored = {link.token: {"fighters": link.fighters} for link in kept}
    document = {"format": LINKS_FORMAT, "links": stored}
    write_whole(_links_file(encounter), json.dumps(document))


def _links_file(encounter: str) -> Path:
    # The id comes from a request, so it must not shape a path.
    digest = sha256(encounter.encode(errors="replace")).hexdigest()[:16]
    return home() / "links" / f"{digest}.json"
