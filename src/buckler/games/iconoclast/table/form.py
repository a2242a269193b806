"""A form for Iconoclast's fighters."""

from buckler.engine.schema import Document
from buckler.games.iconoclast.schema import Rules

MAIN = ("pa", "combat", "trauma", "weapon.name", "weapon.multiplier", "armor.dv", "armor.capacity")
GEAR: dict[str, str] = {}
NEWCOMER: Document = {
    "pa": 30,
    "combat": 20,
    "trauma": 90,
    "weapon": {"name": "knife", "multiplier": 4},
}


def gear_note(rules: Rules, gear: object) -> str:
    """Gear is written on each sheet, so the rules list none."""
    return ""
