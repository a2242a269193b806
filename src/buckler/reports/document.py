"""The one form that every result takes before it is shown. All of its text is plain text."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from buckler.reports.chart import Chart, Shares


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


Block = Heading | Text | Items | Code | Table | Shares


class Report(NamedTuple):
    """`to_repeat` gives the files and the command behind the result; only exports ask for it."""

    title: str
    blocks: Sequence[Block]
    chart: Chart | None = None
    to_repeat: Callable[[], Sequence[Block]] = tuple

    def exported(self) -> list[Block]:
        """The blocks of a post or a page, which have no use for the terminal's bars."""
        return [
            block for block in (*self.blocks, *self.to_repeat()) if not isinstance(block, Shares)
        ]
