"""What every result can do: draw itself, and go into a data frame, a forum post or JSON."""

from abc import ABC, abstractmethod
from importlib import import_module
from typing import Any, Literal

Format = Literal["markdown", "bbcode", "text", "html"]
Row = dict[str, Any]


def _reports(module: str) -> Any:
    # Reports sit above every result, and a script that shows nothing never loads them.
    return import_module(f"buckler.reports.{module}")


class Shown(ABC):
    """The base of every result."""

    @abstractmethod
    def to_json(self) -> dict[str, Any]:
        """The document that the command prints with `--json`."""

    @abstractmethod
    def rows(self) -> list[Row]:
        """Flat rows of text and numbers, for `pandas.DataFrame(result.rows())` and `--csv`."""

    def chart(self) -> Any:
        """The result as an Altair chart."""
        return _reports("results").chart_of(self)

    def to_text(self, format: Format = "text") -> str:
        """The result with all that it takes to repeat it. `html` is a page with its chart."""
        return str(_reports("results").text_of(self, format))

    def _repr_html_(self) -> str:
        return str(_reports("results").notebook_html(self))
