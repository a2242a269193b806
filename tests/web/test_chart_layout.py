"""In a browser, no text of a chart is cut off or printed over another."""

import pytest

from buckler.reports.chart import Bars, Chart, Dots, Heat, Lines, Point, Shares, Tile
from buckler.reports.formats.charts import svg

LONG = "Sir Wolfram WALDEMAR the Magnificent, Warden of the Western Marches and Mews"
NAMES = [LONG, "W" * 60, "ゴブリン" * 10]
TITLE = " ".join(NAMES)
PANELS = {
    "shares": [Shares("Wins", [Point(x, 0.33, name, "33%") for x in NAMES for name in NAMES])],
    "bars": [Bars(LONG, "Score", [Point(name, 1.0, name, "over 99.98%") for name in NAMES])],
    "lines": [Lines(TITLE, "Wins", [Point(x, 0.5, name) for x in (1, 2) for name in NAMES])],
    "dots": [Dots(TITLE, TITLE, [Point(0.02, 0.5, "gains", name) for name in NAMES])],
    "small heat": [Heat(LONG, LONG, LONG, [Tile("1", "2", 0.5, "50%")], title=TITLE)] * 2,
    "named heat": [Heat("Foe", "Build", "Score", [Tile(name, name, 0.5) for name in NAMES])],
    "crowded heat": [Heat("A", "B", "C", [Tile(f"Orc {n}", f"Elf {n}", n) for n in range(40)])],
}
# Each text's box in its own slant, so that neighbors which lean alike can be told apart.
FAULTS = """() => {
  const frame = document.querySelector("svg").getBoundingClientRect(), faults = [];
  const texts = [...document.querySelectorAll("text")].filter(
    (text) => text.textContent && text.getAttribute("opacity") !== "0");
  const covers = (one, other) => {
    const own = one.getBBox(), box = other.getBBox();
    const turn = one.getScreenCTM().inverse().multiply(other.getScreenCTM());
    for (let x = box.x + 2; x < box.x + box.width - 1; x += 4) {
      const at = new DOMPoint(x, box.y + box.height / 2).matrixTransform(turn);
      if (at.x > own.x && at.x < own.x + own.width && at.y > own.y && at.y < own.y + own.height)
        return true;
    }
  };
  for (const text of texts) {
    const box = text.getBoundingClientRect();
    if (box.left < frame.left || box.right > frame.right || box.top < frame.top
        || box.bottom > frame.bottom || text.textContent.includes("…"))
      faults.push(`cut: ${text.textContent}`);
    for (const other of texts)
      if (other !== text && covers(text, other))
        faults.push(`${other.textContent} over ${text.textContent}`);
  }
  return [faults, texts.map((text) => text.textContent)];
}"""


def looked_at(browser, chart):
    """In the widest of the usual fonts, where there is one."""
    with browser.new_page() as page:
        page.set_content("<style>text { font-family: 'DejaVu Sans', Verdana }</style>" + svg(chart))
        return page.evaluate(FAULTS)


def test_a_title_wider_than_its_panel_is_whole(browser):
    title = "The fight is even at about shields.large.defense = 2.0 when criticals = doubles. " * 2
    panel = Heat("Defender", "Attacker", "Score", [Tile(LONG, LONG, 0.5)])
    assert (
        looked_at(browser, Chart(title, title, [panel._replace(tiles=[Tile("1", "2", 1)])]))[0]
        == []
    )
    assert looked_at(browser, Chart("Hits", "", [panel]))[0] == []


@pytest.mark.parametrize("kind", PANELS)
def test_every_text_has_room(browser, kind):
    faults, texts = looked_at(browser, Chart(TITLE, TITLE, PANELS[kind]))
    assert faults == []
    for panel in PANELS[kind]:
        if isinstance(panel, Heat):
            assert {name for tile in panel.tiles for name in tile[:2]} <= set(texts)
