"""Nothing is cut off, however wide the terminal is."""

from collections import Counter

import pytest
from rich.cells import cell_len

from buckler.reports.chart import Point, Shares
from buckler.reports.document import Items, Report, Table
from buckler.reports.formats import terminal

WEAPONS = [
    "dagger",
    "rapier",
    "cutlass",
    "shortsword",
    "broadsword",
    "club",
    "mace",
    "morningstar",
    "battleaxe",
]
LONG = "Sir Wolfram the Magnificent, Warden of the Marches"
TABLES = {
    "weapons": Table(["", *WEAPONS], [[name, *["12.3%"] * 9] for name in WEAPONS[4:8]]),
    "heads": Table(["", f"Wins: {LONG}", "ゴ" * 40], [[LONG, "under 0.39%", "1.0% to 2.5%"]]),
    "words": Table((), [["Heroes", LONG, "ST 12, DX 12, " + "x" * 50]], labels=3),
    "ranks": Table(["#", "Build", "Score", "Worst foe"], [["1", LONG, "90.0%", "#12"]], 2),
    "fractions": Table(["Outcome", "Fraction"], [["hit", "1" * 45 + "/" + "7" * 45]]),
    "figures": Table([*map(str, range(20))], [["100%"] * 20], labels=0),
}


def letters(*texts):
    return Counter("".join("".join(texts).split()))


def shown(block, width, capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", str(width))
    terminal.show(Report("", [block]))
    return capsys.readouterr().out


@pytest.mark.parametrize("name", TABLES)
def test_a_table_is_whole_at_every_width(name, capsys, monkeypatch):
    table = TABLES[name]
    whole = letters(*table.head, *(cell for row in table.rows for cell in row))
    for width in (1, *range(18, 125)):
        out = shown(table, width, capsys, monkeypatch)
        assert not whole - letters(out), f"cut at {width}"
        assert width < 48 or max(map(cell_len, out.splitlines())) <= width
        assert out.count("12.3%") == 36 * (name == "weapons")


def test_lists_and_bars_are_whole_at_every_width(capsys, monkeypatch):
    bars = Shares("", [Point(LONG, 0.5, "ゴ" * 30), Point(LONG, 0.5, "Wulf")])
    for width in range(10, 90, 3):
        assert not letters(LONG) - letters(shown(Items([LONG]), width, capsys, monkeypatch))
        out = shown(bars, width, capsys, monkeypatch)
        assert not letters(LONG, "ゴ" * 30, "Wulf") - letters(out)
