"""The referee's pages. Each is a frame that its script fills from the API."""

from pathlib import Path
from typing import Any

from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse
from jinja2 import Environment, FileSystemLoader, StrictUndefined

STATIC = Path(__file__).parent / "static"

router = APIRouter(include_in_schema=False)

_templates = Environment(
    loader=FileSystemLoader(Path(__file__).parent / "templates", encoding="utf-8"),
    autoescape=True,
    undefined=StrictUndefined,
    auto_reload=False,
)


def page(name: str, static: str = "/static", **context: Any) -> HTMLResponse:
    """The page of templates/NAME.html, which loads static/NAME/main.js."""
    template = _templates.get_template(f"{name}.html")
    return HTMLResponse(template.render(page=name, static=static, **context))


@router.get("/")
def home() -> HTMLResponse:
    return page("home")


@router.get("/build")
def build() -> HTMLResponse:
    return page("builder")


@router.get("/encounters/{id}")
def tracker(request: Request, id: str) -> HTMLResponse:
    request.app.state.store.open(id)  # An unknown one is refused.
    return page("tracker")
