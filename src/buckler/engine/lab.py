"""A game's part of the designer's lab: its starting builds, and how its best play is charted."""

from collections.abc import Iterator, Mapping
from typing import Any, Literal, NamedTuple, Protocol

from buckler.engine.schema import BaseFighter

Situation = Mapping[str, int | str | bool]
"""What a fighter knows at a choice, besides the two healths."""

HEALTH, FOE_HEALTH = "health", "foe_health"
"""The two healths, where they are named beside the keys of a Situation."""


class Layout(NamedTuple):
    """What a chart of best play has down and across, and the players' words for every key."""

    rows: str
    columns: str
    words: Mapping[str, str]


Builds = Literal["default", "all"]


class Lab(Protocol):
    """A game's `lab` module."""

    @property
    def SHEET(self) -> tuple[str, ...]:
        """The fields that a ranking always shows."""

    @property
    def HABITS(self) -> tuple[str, ...]:
        """Every tactics but `best`."""

    @property
    def LAYOUT(self) -> Layout: ...

    def builds(self, rules: Any, points: int, which: Builds, charge: bool, /) -> Iterator[Any]:
        """The starting fighters, each his own side. IllegalError if the game has none."""

    def raises(self, rules: Any, fighter: Any, /) -> Mapping[str, BaseFighter]:
        """The fighter with one more point, by what it is spent on. The first two are compared."""

    def occasion(self, situation: Situation, options: tuple[str, ...], /) -> str:
        """The heading of the chart's panel that a choice belongs in."""
