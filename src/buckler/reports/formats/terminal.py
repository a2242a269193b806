"""Reports in columns of characters: for the terminal, and as plain text."""

import io
from collections.abc import Iterable, Iterator
from operator import attrgetter

from rich import box
from rich.cells import cell_len
from rich.console import Console, RenderableType
from rich.padding import Padding
from rich.table import Column
from rich.table import Table as Grid
from rich.text import Text as Span

from buckler.reports.chart import Shares
from buckler.reports.document import Block, Code, Heading, Items, Report, Table, Text
from buckler.words import printable

_WIDEST_PROSE = 100
_WIDEST_LABEL = 36
_NARROWEST_LABEL = 8
_NARROWEST = 20
_GAP = 2
# The fill tells the series apart where there is no color.
_FILLS = (("█", "dodger_blue2"), ("▒", "dark_orange"), ("▓", "cyan"), ("░", "magenta"))
_REST = ("·", "dim")
_RULED = box.Box("    \n    \n ── \n    \n    \n    \n    \n    \n")
_RULED_PLAINLY = box.Box("    \n    \n -- \n    \n    \n    \n    \n    \n", ascii=True)


def show(report: Report) -> None:
    """Print a report on standard output."""
    console = Console(highlight=False)
    console.width = max(console.width, _NARROWEST)
    blocks = [Heading(report.title), *report.blocks]
    if console.is_terminal:
        _print(console, blocks, plain=False)
    else:
        print(plain_text(blocks, console.width, plain=False), flush=True)


def plain_text(blocks: Iterable[Block], width: int = 80, plain: bool = True) -> str:
    """Blocks as text with no styles and, if `plain`, nothing but ASCII in its rules."""
    out = io.StringIO()
    console = Console(
        file=out, width=width, color_system=None, force_jupyter=False, legacy_windows=False
    )
    _print(console, blocks, plain)
    return "\n".join(line.rstrip() for line in out.getvalue().split("\n")).strip("\n")


def _print(console: Console, blocks: Iterable[Block], plain: bool) -> None:
    prose, spaced = min(console.width, _WIDEST_PROSE), False
    for block in blocks:
        if isinstance(block, Code):
            console.line(spaced)
            console.out(block.text.rstrip("\n"), highlight=False)
        else:
            width = console.width if isinstance(block, Table) else prose
            for piece in _pieces(block, width, plain):
                console.line(spaced)
                console.print(piece, width=width, crop=False)
                spaced = True
        spaced = True


def _span(text: str, style: str = "") -> Span:
    return Span(printable(text), style, overflow="fold")


def _pieces(block: Block, width: int, plain: bool) -> Iterator[RenderableType]:
    match block:
        case Heading(text):
            underline = "\n" + "=" * min(width, cell_len(text)) if plain else ""
            yield _span(text, "bold").append(underline)
        case Text(text, quiet):
            yield _span(text, "dim" if quiet else "")
        case Items(lines):
            grid = Grid.grid(Column(no_wrap=True), Column(overflow="fold"), padding=(0, 1))
            for line in lines:
                grid.add_row("-" if plain else "•", _span(line))
            yield grid
        case Table():
            for columns in _pages(block, width):
                yield _table(block, _fitted(columns, width), plain)
        case Shares(_, points, rest) if len({it.series for it in points} - {rest}) <= len(_FILLS):
            yield _shares(block, width)


class _Column:
    """One column of a table, and the widths that it can be given."""

    def __init__(self, table: Table, place: int) -> None:
        self.is_label = place < table.labels
        self.title = printable(table.head[place]) if table.head else ""
        self.cells = [printable(row[place]) for row in table.rows]
        self.widest_cell = _widest(self.cells)
        # The width that breaks no figure, and no word of ordinary length.
        whole = " ".join(self.cells).split() if self.is_label else self.cells
        self.unbroken = min(_widest([*whole, *self.title.split()]), _WIDEST_LABEL)
        figures = 0 if self.is_label else self.widest_cell
        self.least = min(self.unbroken, max(figures, _NARROWEST_LABEL))


def _widest(texts: Iterable[str]) -> int:
    return max([1, *map(cell_len, texts)])


def _pages(table: Table, width: int) -> Iterator[list[_Column]]:
    """The columns in groups that fit the width, each with the labels."""
    columns = [_Column(table, at) for at in range(len(table.rows[0] if table.rows else table.head))]
    labels = columns[: table.labels]
    taken = sum(max(it.widest_cell, it.unbroken) + _GAP for it in labels)
    room, page = width + _GAP - min(taken, _WIDEST_LABEL), list[_Column]()
    for column in columns[table.labels :]:
        if page and sum(it.unbroken + _GAP for it in (*page, column)) > room:
            yield labels + page
            page = []
        page.append(column)
    yield labels + page


def _fitted(columns: list[_Column], width: int) -> dict[_Column, int]:
    """Each column's width. Lines break between words first, then within them, and else run over.

    Left to itself, Rich cuts off what does not fit.
    """
    widths = {it: max(it.widest_cell, cell_len(it.title)) for it in columns}
    for floor in (attrgetter("unbroken"), attrgetter("least")):
        for _ in range(sum(widths.values()) + _GAP * (len(columns) - 1) - width):
            loosest = max(columns, key=lambda it: widths[it] - floor(it))
            widths[loosest] = max(floor(loosest), widths[loosest] - 1)
    return widths


def _table(table: Table, widths: dict[_Column, int], plain: bool) -> Grid:
    grid = Grid(
        box=_RULED_PLAINLY if plain else _RULED,
        show_header=bool(table.head),
        show_edge=False,
        padding=0,
        border_style="dim",
        width=sum(widths.values()) + _GAP * (len(widths) - 1),
    )
    # Of each gap, one space is the box's and one the cell's own: versions of Rich differ on whether
    # a column's width includes the table's padding.
    body = []
    for place, (column, wide) in enumerate(widths.items()):
        indent, texts = min(place, 1), (column.title, *column.cells)
        title, *cells = (Padding(_span(text), (0, 0, 0, indent)) for text in texts)
        grid.add_column(title, justify="left" if column.is_label else "right", width=wide + indent)
        body.append(cells)
    for number, row in enumerate(zip(*body, strict=True)):
        if number in table.breaks and number:
            grid.add_row()
        grid.add_row(*row)
    return grid


def _shares(shares: Shares, width: int) -> Grid:
    names = dict.fromkeys(point.series for point in shares.points)
    fills = {
        name: _REST if name == shares.rest else _FILLS[place % len(_FILLS)]
        for place, name in enumerate(names)
    }
    bars = {str(point.x): Span() for point in shares.points}
    length = max(10, min(60, width - min(max(map(cell_len, bars)), _WIDEST_LABEL) - _GAP))
    reached = dict.fromkeys(bars, 0.0)
    legend: dict[str, Span] = {}
    for point in shares.points:
        bar, (fill, style) = bars[str(point.x)], fills[point.series]
        reached[str(point.x)] += point.y
        if cells := round(reached[str(point.x)] * length) - len(bar):
            bar.append(fill * cells, style)
            legend[point.series] = Span.assemble((fill * 2, style), " ", printable(point.series))
    grid = Grid.grid(padding=(0, _GAP))
    for label, bar in (*bars.items(), ("", Span("   ", overflow="fold").join(legend.values()))):
        grid.add_row(*[_span(label)] * any(bars), bar)
    return grid
