"""Player links: the referee's routes that make them, and all that one of them opens."""

from typing import Annotated, cast

import segno
from fastapi import APIRouter, Depends, HTTPException, Query, Request, Response
from fastapi.responses import HTMLResponse
from pydantic import BaseModel, Field

from buckler import limits
from buckler.errors import IllegalError
from buckler.table import Encounter, StaleError, Store
from buckler.table.schema import PlayerView
from buckler.web import access
from buckler.web.access import Link
from buckler.web.building import Body
from buckler.web.encounters import FOLLOW, Named, Saved, Seen, Step
from buckler.web.failures import Json, refusals
from buckler.web.pages import PLAYER_PATH, page
from buckler.words import find, unknown

links = APIRouter(
    prefix="/api/encounters/{id}/links", tags=["players"], responses=refusals(404, 422)
)
views = APIRouter(
    prefix=PLAYER_PATH + "{token}", tags=["players"], responses=refusals(403, 404, 422)
)


class NewLink(Body):
    fighters: list[Named] = Field(
        [], max_length=limits.FIGHTERS, description="Names or ids. With none, he only watches."
    )


class PlayerLink(BaseModel):
    token: str
    fighters: list[str]
    ids: list[str] = Field(description="Those of `fighters`.")
    absent: int = Field(description="How many more it was made for, who are not in this fight.")
    url: str = Field(description="The player's page.")
    shared: bool = Field(description="Whether other devices can open it, which needs --lan.")
    qr: str = Field(description="The page's address as a QR code: an SVG image in a data URL.")


@links.get("")
def list_links(request: Request, store: Saved, id: str) -> list[PlayerLink]:
    """The encounter's player links, with those that came along from earlier fights."""
    id = store.open(id).id
    names = store.campaigns.names(id)
    return [_shown(request, names, link) for link in _links(store, id)]


@links.post("", status_code=201)
def create_link(request: Request, store: Saved, id: str, body: NewLink) -> PlayerLink:
    """A link for these fighters: the same one each time, until it is taken back."""
    encounter = store.open(id)
    ids = {each["name"]: each["id"] for each in encounter.document()["fighters"]}
    own = set()
    for name in body.fighters:
        if name not in ids.values() and (known := find(name, ids)) is None:
            raise IllegalError(unknown("fighter", name, ids))
        own.add(name if name in ids.values() else ids[str(known)])
    link = access.grant(encounter.id, tuple(sorted(own)), _links(store, encounter.id))
    return _shown(request, store.campaigns.names(encounter.id), link)


@links.delete("/{token}", status_code=204)
def revoke_link(store: Saved, id: str, token: str) -> None:
    """Take a link back."""
    link = next((it for it in _links(store, store.open(id).id) if it.token == token), None)
    if not (link and access.revoke(link.encounter, token)):
        raise HTTPException(404, "there is no such link")


def _links(store: Store, id: str) -> list[Link]:
    fights = [*store.campaigns.earlier(id), id]
    return [link for each in fights for link in access.checked(each, store.campaigns.doubtful)]


def _shown(request: Request, names: dict[str, str], link: Link) -> PlayerLink:
    address = request.app.state.address
    url = f"{address or str(request.base_url).rstrip('/')}{PLAYER_PATH}{link.token}/"
    ids = [id for id in names if id in link.fighters]
    return PlayerLink(
        token=link.token,
        fighters=[names[id] for id in ids],
        ids=ids,
        absent=len(link.fighters) - len(ids),
        url=url,
        shared=address is not None,
        qr=segno.make(url, micro=False).svg_data_uri(scale=5, light="#fff"),
    )


async def _link(request: Request, token: str) -> Link:
    """The link that the guards found for the path's `token`."""
    return cast(Link, request.state.link)


Own = Annotated[Link, Depends(_link)]
Viewed = Annotated[
    str | None,
    Query(description="The `id` of the view that the caller has, since a link goes on to sequels."),
]


def _seat(store: Store, link: Link) -> tuple[Encounter, tuple[str, ...]]:
    """The fight that a link leads to now, and its fighters."""
    fighters = link.fighters
    if link.by_place:
        known = access.checked(link.encounter, store.campaigns.doubtful)
        fighters = next((it.fighters for it in known if it.token == link.token), ())
    return store.open(store.campaigns.present(link.encounter) or link.encounter), fighters


@views.get("/", include_in_schema=False)
def player_page(link: Own) -> HTMLResponse:
    return page("player", static="static")


@views.get("/view", response_model=PlayerView, responses=FOLLOW)
def get_view(store: Saved, link: Own, seen: Seen = None, encounter: Viewed = None) -> Response:
    """What this player may see."""
    present, fighters = _seat(store, link)
    if (present.id, present.revision) == (encounter or link.encounter, seen):
        return Response(status_code=204)
    return Json(present.player_view(fighters))


@views.post("/steps", response_model=PlayerView, responses=refusals(409))
def answer_as_player(store: Saved, link: Own, body: Step, encounter: Viewed = None) -> Json:
    """Answer for one of his own fighters, with none of the referee's words."""
    present, fighters = _seat(store, link)
    if encounter not in (None, present.id):
        raise StaleError("another fight has begun, so nothing was done")
    present.answer(body.reply(), revision=body.revision, player=fighters)
    return Json(present.player_view(fighters))
