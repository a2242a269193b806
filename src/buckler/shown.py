"""What every result can do: draw itself, and go into a data frame, a forum post or JSON."""

from abc import ABC, abstractmethod
from typing import Any, Literal

Format = Literal["markdown", "bbcode", "text", "html"]
Row = dict[str, Any]


class Shown(ABC):
    """The base of every result. A script that shows nothing never loads the reports."""

    @abstractmethod
    def to_json(self) -> dict[str, Any]:
        """The document that the command prints with `--json`."""

    @abstractmethod
    def rows(self) -> list[Row]:
        """Flat rows of text and numbers, for `pandas.DataFrame(result.rows())` and `--csv`."""

    def chart(self) -> Any:
        """The result as an Altair chart."""
        from buckler.reports.formats.charts import altair_chart
        from buckler.reports.results import chart_of

        return altair_chart(chart_of(self))

    def to_text(self, format: Format = "text") -> str:
        """The result with all that it takes to repeat it. `html` is a page with its chart."""
        from buckler.reports.formats import render
        from buckler.reports.results import report_of

        return render(report_of(self), format)

    def _repr_html_(self) -> str:
        from buckler.reports.results import html_of

        return html_of(self, chart=True, level=3)
