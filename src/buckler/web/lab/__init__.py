"""The designer's lab: a page on which rules are edited beside what they do to a fight."""

from buckler.web.lab.routes import router

__all__ = ["router"]
