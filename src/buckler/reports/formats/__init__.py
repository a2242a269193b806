"""A report for the terminal, a forum, a browser or a spreadsheet, and its chart."""

from typing import get_args

from buckler.analysis.fight.request import read_choice
from buckler.reports.document import Report
from buckler.shown import Format


def render(report: Report, format: Format) -> str:
    from buckler.reports.formats import html, posts

    ways = {"markdown": posts.markdown, "bbcode": posts.bbcode, "text": posts.text}
    chosen = read_choice("format", format, get_args(Format))
    return html.page(report) if chosen == "html" else ways[chosen](report)
