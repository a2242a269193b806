"""Reports as HTML: a fragment with no style or script of its own, or a page that stands alone."""

from collections.abc import Callable, Iterable, Sequence
from html import escape
from pathlib import Path

from buckler.reports.document import Block, Chart, Code, Heading, Items, Report, Table, Text
from buckler.words import printable

_POLICY = "default-src 'none'; style-src 'unsafe-inline'"


def fragment(report: Report, *, chart: bool = False, level: int = 2) -> str:
    """A `section.report`, whose title is a heading of `level`."""
    return _section(report, report.blocks, chart, level)


def page(report: Report, failed: Callable[[str], None] | None = None) -> str:
    """One file that needs no network, with the chart and how to repeat the result.

    If the chart cannot be drawn, the page says why in its place, and `failed` is told too.
    """
    body = _section(report, report.exported(), True, 1, failed)
    return whole_page(report.title, body, "report.css")


def whole_page(title: str, body: str, stylesheet: str, more_style: str = "") -> str:
    style = Path(__file__).with_name(stylesheet).read_text(encoding="utf-8") + more_style
    return (
        '<!doctype html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">\n'
        f"{element('title', title)}\n<style>\n{style}</style>\n</head>\n"
        f"<body>\n<main>\n{body}\n</main>\n</body>\n</html>\n"
    )


def element(tag: str, text: str, attributes: str = "") -> str:
    return f"<{tag}{attributes}>{escape(printable(text))}</{tag}>"


def blocks_html(blocks: Iterable[Block], level: int) -> str:
    """Blocks whose headings are of `level`."""
    return "\n".join(filter(None, (_block(block, level) for block in blocks)))


def _section(
    report: Report,
    blocks: Iterable[Block],
    chart: bool,
    level: int,
    failed: Callable[[str], None] | None = None,
) -> str:
    parts = [element(f"h{level}", report.title)]
    if chart and report.chart:
        parts.append(_figure(report.chart, failed))
    parts.append(blocks_html(blocks, level + 1))
    return '<section class="report">\n' + "\n".join(parts) + "\n</section>"


def _figure(chart: Chart, failed: Callable[[str], None] | None) -> str:
    from buckler.reports.formats.charts import svg
    from buckler.reports.formats.drawing import ChartError

    try:
        return f"<figure>{svg(chart)}</figure>"
    except ChartError as error:
        if failed:
            failed(str(error))
        return element("p", f"{str(error).capitalize()}.", ' class="quiet"')


def _block(block: Block, level: int) -> str:
    match block:
        case Heading(text):
            return element(f"h{level}", text)
        case Text(text, quiet):
            return element("p", text, ' class="quiet"' if quiet else "")
        case Items(lines):
            return f"<ul>{''.join(element('li', line) for line in lines)}</ul>"
        case Code(text):
            return f"<pre><code>{escape(text.rstrip())}</code></pre>"
        case Table():
            return _table(block)
    return ""


def _table(table: Table) -> str:
    def line(cells: Sequence[str], scope: str, attributes: str = "") -> str:
        html = []
        for place, cell in enumerate(cells):
            figure = ' class="figure"' if place >= table.labels else ""
            heads = cell and (scope == "col" or place == 0 < table.labels)
            tag, scoped = ("th", f' scope="{scope}"') if heads else ("td", "")
            html.append(element(tag, cell, scoped + figure))
        return f"<tr{attributes}>{''.join(html)}</tr>\n"

    head = f"<thead>{line(table.head, 'col')}</thead>" if table.head else ""
    rows = (
        line(row, "row", ' class="break"' if number and number in table.breaks else "")
        for number, row in enumerate(table.rows)
    )
    body = f"<table>{head}<tbody>\n{''.join(rows)}</tbody></table>"
    return f'<div class="scroll" tabindex="0">{body}</div>'
