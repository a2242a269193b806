"""Reports as HTML: a fragment with no style or script of its own, or a page that stands alone."""

from collections.abc import Callable

from jinja2 import Environment, PackageLoader, StrictUndefined

from buckler.reports.document import Code, Heading, Items, Report, Table, Text
from buckler.words import printable

templates = Environment(
    loader=PackageLoader("buckler.reports.formats"),
    autoescape=True,
    undefined=StrictUndefined,
    finalize=lambda value: value if hasattr(value, "__html__") else printable(str(value)),
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)
templates.tests["instance"] = isinstance
templates.globals.update(Code=Code, Heading=Heading, Items=Items, Table=Table, Text=Text)


def fragment(report: Report, *, chart: bool = False, level: int = 2) -> str:
    """A `section.report`, whose title is a heading of `level`."""
    return _fill("section.html", report if chart else report._replace(chart=None), level)


def page(report: Report, failed: Callable[[str], None] | None = None) -> str:
    """One file that needs no network, with the chart and how to repeat the result.

    If the chart cannot be drawn, the page says why in its place, and `failed` is told too.
    """
    return _fill("page.html", report._replace(blocks=report.exported()), 1, failed)


def _fill(
    name: str, report: Report, level: int, failed: Callable[[str], None] | None = None
) -> str:
    svg, blocks = "", report.blocks
    if report.chart:
        from buckler.reports.formats import charts, drawing

        try:
            svg = charts.svg(report.chart)
        except drawing.ChartError as error:
            if failed:
                failed(str(error))
            blocks = [Text(f"{str(error).capitalize()}.", quiet=True), *blocks]
    template = templates.get_template(name)
    return template.render(title=report.title, level=level, svg=svg, blocks=blocks)
