"""How Iconoclast's best play is charted. Its tournaments need a roster."""

from buckler.engine.lab import FOE_HEALTH, HEALTH, Layout, Situation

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


def occasion(situation: Situation, options: tuple[str, ...]) -> str:
    return f"Beat {situation['beat']}"
