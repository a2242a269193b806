"""Player links: the referee's routes that make them, and all that one of them opens."""

from typing import Annotated, cast

import segno
from fastapi import APIRouter, Depends, HTTPException, Request, Response
from fastapi.responses import HTMLResponse
from pydantic import BaseModel, Field

from buckler import limits
from buckler.errors import IllegalError
from buckler.table import Encounter
from buckler.web import access
from buckler.web.access import Link
from buckler.web.documents import PlayerView
from buckler.web.encounters import FOLLOW, Saved, Seen, Step
from buckler.web.failures import Json, refusals
from buckler.web.guards import PLAYER_PATH
from buckler.web.pages import page
from buckler.web.shelf import Body
from buckler.words import find, unknown

links = APIRouter(
    prefix="/api/encounters/{id}/links", tags=["players"], responses=refusals(404, 422)
)
seats = APIRouter(
    prefix=PLAYER_PATH + "{token}", tags=["players"], responses=refusals(403, 404, 422)
)


class NewLink(Body):
    fighters: list[str] = Field(
        [], max_length=limits.FIGHTERS, description="Whom he answers for. With none, he watches."
    )


class PlayerLink(BaseModel):
    token: str
    fighters: list[str]
    url: str = Field(description="The player's page.")
    shared: bool = Field(description="Whether other devices can open it, which needs --lan.")
    qr: str = Field(description="The page's address as a QR code: an SVG image in a data URL.")


@links.get("")
def list_links(request: Request, store: Saved, id: str) -> list[PlayerLink]:
    """The encounter's player links."""
    encounter = store.open(id)
    return [_shown(request, encounter, link) for link in access.links(encounter.id)]


@links.post("", status_code=201)
def create_link(request: Request, store: Saved, id: str, body: NewLink) -> PlayerLink:
    """A link for these fighters: the same one each time, until it is taken back."""
    encounter = store.open(id)
    numbers = {each["name"]: each["number"] for each in encounter.document()["fighters"]}
    own = set()
    for name in body.fighters:
        if (known := find(name, numbers)) is None:
            raise IllegalError(unknown("fighter", name, numbers))
        own.add(numbers[known])
    return _shown(request, encounter, access.grant(encounter.id, tuple(sorted(own))))


@links.delete("/{token}", status_code=204)
def revoke_link(store: Saved, id: str, token: str) -> None:
    """Take a link back."""
    if not access.revoke(store.open(id).id, token):
        raise HTTPException(404, "there is no such link")


def _shown(request: Request, encounter: Encounter, link: Link) -> PlayerLink:
    address = request.app.state.address
    url = f"{address or str(request.base_url).rstrip('/')}{PLAYER_PATH}{link.token}/"
    sheets = enumerate(encounter.fight.fighters)
    return PlayerLink(
        token=link.token,
        fighters=[sheet.name for number, sheet in sheets if number in link.fighters],
        url=url,
        shared=address is not None,
        qr=segno.make(url, micro=False).svg_data_uri(scale=5, light="#fff"),
    )


async def _link(request: Request, token: str) -> Link:
    """The link that the guards found for the path's `token`."""
    return cast(Link, request.state.link)


Own = Annotated[Link, Depends(_link)]


@seats.get("/", include_in_schema=False)
def player_page(link: Own) -> HTMLResponse:
    return page("player", static="static")


@seats.get("/view", response_model=PlayerView, responses=FOLLOW)
def get_view(store: Saved, link: Own, seen: Seen = None) -> Response:
    """What this player may see."""
    encounter = store.open(link.encounter)
    if encounter.revision == seen:
        return Response(status_code=204)
    return Json(encounter.player_view(link.fighters))


@seats.post("/steps", response_model=PlayerView, responses=refusals(409))
def answer_as_player(store: Saved, link: Own, body: Step) -> Json:
    """Answer for one of his own fighters, with none of the referee's words."""
    encounter = store.open(link.encounter)
    encounter.answer(body.reply(), revision=body.revision, player=link.fighters)
    return Json(encounter.player_view(link.fighters))
