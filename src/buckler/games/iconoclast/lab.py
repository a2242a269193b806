"""How Iconoclast's best play is charted. Its tournaments need a roster."""

from collections.abc import Iterator
from typing import get_args

from buckler.engine.lab import FOE_HEALTH, HEALTH, Builds, Layout, Situation
from buckler.errors import IllegalError
from buckler.games.iconoclast.schema import Fighter, Rules, Tactics

SHEET = ("pa", "combat", "trauma")
HABITS: tuple[str, ...] = tuple(name for name in get_args(Tactics) if name != "best")
LAYOUT = Layout(
    HEALTH,
    "damage",
    {
        HEALTH: "Trauma left",
        FOE_HEALTH: "the foe's Trauma",
        "damage": "incoming damage",
        "blows": "the number of blows",
    },
)


def builds(rules: Rules, points: int, which: Builds, charge: bool) -> Iterator[Fighter]:
    raise IllegalError(
        f"{rules.name} has no starting builds; give a roster: a fight file or a CSV of fighters"
    )


def raises(rules: Rules, fighter: Fighter) -> dict[str, Fighter]:
    return {}


def occasion(situation: Situation, options: tuple[str, ...]) -> str:
    return f"Beat {situation['beat']}"
