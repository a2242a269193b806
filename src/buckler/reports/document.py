"""The one form that every result takes before it is shown. All of its text is plain text."""

from collections.abc import Callable, Sequence
from typing import NamedTuple


class Heading(NamedTuple):
    text: str


class Text(NamedTuple):
    """A paragraph. A `quiet` one is small print."""

    text: str
    quiet: bool = False


class Items(NamedTuple):
    """A list of short paragraphs."""

    lines: Sequence[str]


class Code(NamedTuple):
    """Lines to be copied as they are."""

    text: str
    language: str = ""


class Table(NamedTuple):
    """Rows under a head, which may be empty. The first `labels` columns are words, the rest
    figures. A row in `breaks` starts a new group."""

    head: Sequence[str]
    rows: Sequence[Sequence[str]]
    labels: int = 1
    breaks: Sequence[int] = ()


class Point(NamedTuple):
    """One figure of a chart, with its 95% interval if it was sampled."""

    x: str | float
    y: float
    series: str = ""
    label: str = ""
    interval: tuple[float, float] | None = None


class Shares(NamedTuple):
    """A bar for each `x`, split among its series. `rest` is the series that is drawn grey."""

    axis: str
    points: Sequence[Point]
    rest: str = ""


class Bars(NamedTuple):
    """A bar for each `x` and series."""

    x: str
    y: str
    points: Sequence[Point]
    percent: bool = True


class Lines(NamedTuple):
    """A curve of chances for each series, and a dashed line at `level`."""

    x: str
    y: str
    points: Sequence[Point]
    level: float | None = None


class Dots(NamedTuple):
    """One chance against another, with the line where they are equal."""

    x: str
    y: str
    points: Sequence[Point]


class Tile(NamedTuple):
    x: str
    y: str
    value: float | str
    label: str = ""


class Heat(NamedTuple):
    """Tiles colored by a number, on either side of `middle` if there is one; or by a word.

    Rows, and columns unless `columns` lists them, come in the order of the tiles.
    """

    x: str
    y: str
    legend: str
    tiles: Sequence[Tile]
    percent: bool = True
    middle: float | None = None
    title: str = ""
    columns: Sequence[str] = ()


Panel = Shares | Bars | Lines | Dots | Heat


class Chart(NamedTuple):
    """Panels under a title that states the finding."""

    title: str
    subtitle: str
    panels: Sequence[Panel]


Block = Heading | Text | Items | Code | Table | Shares


class Report(NamedTuple):
    """`to_repeat` gives what a reader needs to repeat the result; only exports ask for it."""

    title: str
    blocks: Sequence[Block]
    chart: Chart | None = None
    to_repeat: Callable[[], Sequence[Block]] = tuple

    def exported(self) -> list[Block]:
        """The blocks of a post or a page, which have no use for the terminal's bars."""
        return [
            block for block in (*self.blocks, *self.to_repeat()) if not isinstance(block, Shares)
        ]
