"""The web app, put together."""

import mimetypes
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib import import_module
from importlib.metadata import version
from importlib.util import find_spec

from fastapi import FastAPI
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from buckler.errors import BucklerError
from buckler.web import pages, shelf
from buckler.web.failures import Json, refuse
from buckler.web.guards import Guards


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
    app.add_middleware(Guards, token=token)
    for kind_of_error in (BucklerError, HTTPException, RequestValidationError):
        app.add_exception_handler(kind_of_error, refuse)
    for router in (pages.router, shelf.router):
        app.include_router(router)
    if find_spec("buckler.web.lab"):
        app.include_router(import_module("buckler.web.lab").router)
    app.mount("/static", StaticFiles(directory=pages.STATIC))
    return app


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    yield
