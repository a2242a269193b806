"""Users' text stays text, and whole, in every form of a report."""

import csv
import io
import re
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from buckler import IllegalError, fight_odds, parse_fight
from buckler.files.writing import toml_text
from buckler.reports.document import Code, Heading, Items, Report, Table, Text
from buckler.reports.formats import html, posts, terminal
from buckler.reports.formats.spreadsheet import csv_text
from buckler.reports.results import html_of, svg_of

NAMES = [
    "Ælin",
    "ゴブリン",
    "<b>x</b>",
    "[red]",
    "=1+1",
    "a|b *c* _d_ `e`",
    "1. \\&amp;",
    ":smile:",
]
NAMES += ["constructor", 'it\'s "so"']


class Page(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.tags, self.attributes, self.texts = set(), set(), []
        self.feed(source)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes.update(name for name, _ in attributes)

    def handle_data(self, data):
        self.texts += [data.strip()] * bool(data.strip())


def everywhere(name):
    blocks = [Heading(name), Text(name), Items([name]), Table([name, name], [[name, name]])]
    return Report(name, [*blocks, Code(name)])


def brawl():
    fighters = [{"name": name, "st": 9, "dx": 9} for name in NAMES]
    return fight_odds(parse_fight(toml_text({"rules": "tft", "fighters": fighters})))


@pytest.mark.parametrize("name", NAMES)
def test_names_stay_text(name, capsys):
    report = everywhere(name)
    terminal.show(report)
    assert capsys.readouterr().out.count(name) == 9
    assert posts.text(report).count(name) == 9
    assert posts.bbcode(report).replace("\u200b", "").count(name) == 9
    assert Page(html.fragment(report)).texts == [name] * 9


@settings(derandomize=True, deadline=None)
@given(st.sampled_from(NAMES) | st.text("ab1 .)-+=_*`~#>|[]()<&!\\", min_size=1).map(str.strip))
def test_markdown_reads_back_as_it_was_written(name):
    page = Page(MarkdownIt("js-default", {"html": True}).render(posts.markdown(everywhere(name))))
    assert page.texts == [name] * 9 * bool(name)


def test_bbcode_has_only_our_own_tags():
    post = posts.bbcode(Report("[url=x]y[/url]", [Table([], [["[/code][img]z"]])]))
    outside = re.sub(r"(?s)(?<=\[code\]).*?(?=\[/code\])", "", post)
    assert re.findall(r"\[/?\w+", outside) == ["[b", "[/b", "[code", "[/code"]


def test_control_characters_never_reach_the_terminal(capsys):
    terminal.show(Report("a\x1b[2Jb", [Table([], [["\x07"]])]))
    assert capsys.readouterr().out.split() == ["a\\x1b[2Jb", "\\x07"]


def test_a_long_name_is_folded_and_not_cut():
    shown = terminal.plain_text([Table(["", "x" * 80], [["ゴ" * 80, "12.5%"]])])
    assert (shown.count("ゴ"), shown.count("x"), shown.count("12.5%")) == (80, 80, 1)


def test_no_cell_of_a_spreadsheet_is_a_formula():
    rows = [{"=key": name, "n": -1.5} for name in ("=1+1", "+1", "−1", "@a", 'ゴ, "b"')]
    assert list(csv.reader(io.StringIO(csv_text(rows)))) == [
        ["'=key", "n"],
        *([name, "-1.5"] for name in ("'=1+1", "'+1", "'−1", "'@a", 'ゴ, "b"')),
    ]


def test_a_strict_page_can_hold_fragment_and_chart():
    svg = svg_of(brawl())
    assert set(NAMES) <= {each.text for each in ElementTree.fromstring(svg).iter()}
    page = Page(html_of(brawl()) + svg)
    assert "table" in page.tags
    assert not {"style", "script", "b", "href", "src"} & (page.tags | page.attributes)


def test_a_result_draws_itself_in_a_notebook():
    result = fight_odds(parse_fight(brawl().to_text("markdown").split("```")[1][4:]))
    assert {"svg", "table"} <= Page(result._repr_html_()).tags
    assert result.chart().to_dict()["title"]["text"][0].startswith("The hardest attack")
    with pytest.raises(IllegalError, match='did you mean "markdown"'):
        result.to_text("markdwn")
