"""The web app, put together."""

import mimetypes
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version

from fastapi import FastAPI
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from buckler.errors import BucklerError
from buckler.table import Store
from buckler.web import building, encounters, outlook, pages, players
from buckler.web.failures import Json, refuse
from buckler.web.guards import Guards
from buckler.web.lab import routes as lab


def create_app(token: str | None = None, address: str | None = None) -> FastAPI:
    """The app. With the referee's `token`, every request needs it or a player's.

    `address` is where other devices reach the server, for the players' links.
    """
    # Windows takes types from its registry, where scripts are often plain text.
    for kind, suffix in (("text/javascript", "js"), ("text/css", "css"), ("image/svg+xml", "svg")):
        mimetypes.add_type(kind, f".{suffix}")
    app = FastAPI(
        title="buckler",
        summary="Build a fight, run it step by step, and show it to the players.",
        version=version("buckler"),
        docs_url=None,
        redoc_url=None,
        default_response_class=Json,
        generate_unique_id_function=lambda route: route.name,
        lifespan=_lifespan,
    )
    app.state.address = address
    app.state.store = Store()
    app.state.outlooks = outlook.Outlooks()
    app.add_middleware(Guards, token=token)
    for kind_of_error in (BucklerError, HTTPException, RequestValidationError, Exception):
        app.add_exception_handler(kind_of_error, refuse)
    for router in (
        encounters.router,
        players.views,
        players.links,
        outlook.router,
        building.router,
        pages.router,
        lab.router,
    ):
        app.include_router(router)
    # A player's page finds its files under his link, since every request must carry his token.
    for path in ("/static", pages.PLAYER_PATH + "{token}/static"):
        app.mount(path, StaticFiles(directory=pages.STATIC))
    return app


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    yield
    app.state.outlooks.worker.stop()
    app.state.store.close()
