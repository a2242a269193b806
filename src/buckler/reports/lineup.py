"""Who fought."""

from collections.abc import Sequence
from itertools import groupby

from buckler.engine.schema import Fight
from buckler.games import game_of
from buckler.reports.document import Table


def lineup(fight: Fight) -> Table:
    """The fighters, with a run of numbered ones who are alike on one line."""
    describe = game_of(fight.rules).card.describe
    rows = [
        [side, folded([fighter.name for fighter in alike]), sheet]
        for side in fight.sides
        for sheet, alike in groupby((it for it in fight.fighters if it.side == side), describe)
    ]
    if len(fight.sides) == len(fight.fighters) and all(row[0] == row[1] for row in rows):
        return Table((), [row[1:] for row in rows], labels=2)
    for row, above in zip(rows[:0:-1], rows[-2::-1], strict=True):
        row[0] = "" if row[0] == above[0] else row[0]
    return Table((), rows, labels=3)


def folded(names: Sequence[str]) -> str:
    """`Wolf 1-3` for Wolf 1, Wolf 2 and Wolf 3; any other names with commas."""
    stem = names[0].removesuffix(" 1")
    if len(names) > 1 and list(names) == [f"{stem} {n}" for n in range(1, len(names) + 1)]:
        return f"{stem} 1-{len(names)}"
    return ", ".join(names)
