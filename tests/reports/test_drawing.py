import os
import re
import socket
import sys
from types import SimpleNamespace

import pytest

from buckler import BucklerError, odds, sweep
from buckler.reports.formats import drawing
from buckler.reports.results import svg_of


def test_a_converter_that_dies_costs_only_that_chart(monkeypatch):
    result, workers = odds("tft", attack=9), drawing._converter(os.getpid())
    with monkeypatch.context() as patched:
        submit = workers.submit
        patched.setattr(workers, "submit", lambda *_: submit(os._exit, 1))
        with pytest.raises(BucklerError, match="could not be drawn"):
            svg_of(result)
        page = result._repr_html_()
    assert "The chart could not be drawn" in page
    assert "<table>" in page
    assert "<svg" in result.to_text("html")


def test_a_chart_can_fetch_nothing():
    with socket.create_server(("127.0.0.1", 0)) as ours:
        url = f"http://127.0.0.1:{ours.getsockname()[1]}/a.json"
        with pytest.raises(drawing.ChartError, match="not allowed"):
            drawing.draw({"data": {"url": url}, "mark": "bar"}, "svg")
        ours.setblocking(False)
        with pytest.raises(BlockingIOError):
            ours.accept()


def test_the_second_major_converter_is_configured_in_place_of_told(monkeypatch):
    settings = {}
    converter = SimpleNamespace(configure=settings.update, vegalite_to_svg=lambda spec: "<svg/>")
    monkeypatch.setitem(sys.modules, "vl_convert", converter)
    assert drawing._convert({}, "svg") == b"<svg/>"
    assert settings == {"allowed_base_urls": []}


@pytest.mark.parametrize("values", [[10, 11], [10, 11, 12]])
def test_a_curve_over_few_numbers_labels_each_once(values):
    drawn = svg_of(sweep("duel", {"Wulf.dx": values}))
    assert re.findall(r">(\d+)</text>", drawn) == list(map(str, values))
