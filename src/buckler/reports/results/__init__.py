"""Any result as a report, a chart, a post or a page."""

from collections.abc import Callable
from importlib import import_module
from typing import Any, cast

from buckler.analysis.fight.request import read_choice
from buckler.reports.document import Chart, Report
from buckler.reports.formats import html
from buckler.shown import Format, Shown

# By the name of the result's class, so that showing odds loads nothing that analysis needs.
_REPORTS = {
    "ExchangeOdds": ("exchanges", "exchange_report"),
    "ReactionOdds": ("exchanges", "reaction_report"),
    "OddsTable": ("exchanges", "table_report"),
    "FightOdds": ("pairings", "pairings_report"),
    "Analysis": ("fights", "analysis_report"),
    "Comparison": ("fights", "comparison_report"),
    "Sweep": ("sweep", "sweep_report"),
    "Tournament": ("tournament", "tournament_report"),
    "Advice": ("advice", "advice_report"),
}


def report_of(result: Shown) -> Report:
    name = next(kind.__name__ for kind in type(result).__mro__ if kind.__name__ in _REPORTS)
    module, function = _REPORTS[name]
    return cast(
        Report, getattr(import_module(f"buckler.reports.results.{module}"), function)(result)
    )


def render(report: Report, format: Format) -> str:
    from buckler.reports.formats import posts

    ways: dict[str, Callable[[Report], str]] = {
        "markdown": posts.markdown,
        "bbcode": posts.bbcode,
        "text": posts.text,
        "html": html.page,
    }
    return ways[read_choice("format", format, tuple(ways))](report)


def text_of(result: Shown, format: Format) -> str:
    return render(report_of(result), format)


def html_of(result: Shown, *, level: int = 2) -> str:
    """A fragment without the chart, for a page that forbids inline styles and scripts."""
    return html.fragment(report_of(result), level=level)


def svg_of(result: Shown) -> str:
    """The chart as an `svg` element, which such a page can hold too."""
    from buckler.reports.formats.charts import svg

    return svg(_chart(result))


def chart_of(result: Shown) -> Any:
    from buckler.reports.formats.charts import altair_chart

    return altair_chart(_chart(result))


def notebook_html(result: Shown) -> str:
    return html.fragment(report_of(result), chart=True, level=3)


def _chart(result: Shown) -> Chart:
    chart = report_of(result).chart
    assert chart, "every result has a chart"
    return chart
