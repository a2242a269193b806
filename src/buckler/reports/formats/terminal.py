"""Reports in columns of characters: for the terminal, and as plain text."""

import io
from collections.abc import Iterable, Iterator

from rich import box
from rich.cells import cell_len
from rich.console import Console, JustifyMethod, RenderableType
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
        print(_captured(blocks, console.width, plain=False), flush=True)


def plain_text(blocks: Iterable[Block], width: int = 80) -> str:
    """Blocks as text with no styles, and nothing but ASCII in its rules."""
    return _captured(blocks, width, plain=True)


def _captured(blocks: Iterable[Block], width: int, plain: bool) -> str:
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
                yield _table(block, _fitted(block, columns, width), plain)
        case Shares(_, points, rest) if len({it.series for it in points} - {rest}) <= len(_FILLS):
            yield _shares(block, width)


def _cells(table: Table, place: int) -> list[str]:
    return [printable(row[place]) for row in table.rows]


def _title(table: Table, place: int) -> str:
    return printable(table.head[place]) if table.head else ""


def _widest(texts: Iterable[str]) -> int:
    return max([1, *map(cell_len, texts)])


def _unbroken(table: Table, place: int) -> int:
    """The width in which a column breaks no figure, and no word of ordinary length."""
    cells = _cells(table, place)
    whole = cells if place >= table.labels else [word for cell in cells for word in cell.split()]
    return min(_widest([*whole, *_title(table, place).split()]), _WIDEST_LABEL)


def _pages(table: Table, width: int) -> Iterator[list[int]]:
    """The columns in groups that fit the width, each with the labels."""
    count = len(table.rows[0] if table.rows else table.head)
    labels = list(range(min(table.labels, count)))
    taken = sum(max(_widest(_cells(table, at)), _unbroken(table, at)) + _GAP for at in labels)
    room = width + _GAP - min(taken, _WIDEST_LABEL)
    page, used = list[int](), 0
    for place in range(len(labels), count):
        wide = _unbroken(table, place) + _GAP
        if page and used + wide > room:
            yield labels + page
            page, used = [], 0
        page.append(place)
        used += wide
    yield labels + page


def _fitted(table: Table, columns: list[int], width: int) -> dict[int, int]:
    """Each column's width. Lines break between words first, then within them, and else run over.

    Left to itself, Rich cuts off what does not fit.
    """
    widths = {at: _widest([_title(table, at), *_cells(table, at)]) for at in columns}
    unbroken = {at: _unbroken(table, at) for at in columns}
    figures = {at: _widest(_cells(table, at)) * (at >= table.labels) for at in columns}
    least = {at: min(unbroken[at], max(figures[at], _NARROWEST_LABEL)) for at in columns}
    for floor in (unbroken, least):
        for _ in range(sum(widths.values()) + _GAP * (len(columns) - 1) - width):
            loosest = max(columns, key=lambda at: widths[at] - floor[at])
            widths[loosest] = max(floor[loosest], widths[loosest] - 1)
    return widths


def _table(table: Table, widths: dict[int, int], plain: bool) -> Grid:
    # Of each gap, one space is the box's and one the cell's own: versions of Rich differ on whether
    # a column's width includes the table's padding.
    indents = {place: int(place != min(widths)) for place in widths}

    def cell(place: int, text: str) -> Padding:
        return Padding(_span(text), (0, 0, 0, indents[place]))

    grid = Grid(
        box=_RULED_PLAINLY if plain else _RULED,
        show_header=bool(table.head),
        show_edge=False,
        padding=0,
        border_style="dim",
        width=sum(widths.values()) + _GAP * (len(widths) - 1),
    )
    for place, wide in widths.items():
        justify: JustifyMethod = "left" if place < table.labels else "right"
        grid.add_column(
            cell(place, _title(table, place)), justify=justify, width=wide + indents[place]
        )
    for number, row in enumerate(table.rows):
        if number in table.breaks and number:
            grid.add_row()
        grid.add_row(*(cell(place, row[place]) for place in widths))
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
