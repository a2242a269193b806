"""A report for the terminal, a forum, a browser or a spreadsheet, and its chart."""

from typing import get_args

from buckler.analysis.fight.request import read_choice
from buckler.reports.document import Report
from buckler.shown import Format


def render(report: Report, format: Format) -> str:
    from buckler.reports.formats import posts

    ways = {"markdown": posts.markdown, "bbcode": posts.bbcode, "text": posts.text}
    if post := ways.get(read_choice("format", format, get_args(Format))):
        return post(report)
    from buckler.reports.formats import html

    return html.page(report)
