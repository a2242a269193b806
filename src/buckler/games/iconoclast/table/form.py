"""A form for Iconoclast's fighters."""

from buckler.engine.schema import Document

MAIN = ("pa", "combat", "trauma", "weapon.name", "weapon.multiplier", "armor.dv", "armor.capacity")
NEWCOMER: Document = {
    "pa": 30,
    "combat": 20,
    "trauma": 90,
    "weapon": {"name": "knife", "multiplier": 4},
}
