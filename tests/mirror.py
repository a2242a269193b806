"""A duel that is even, since both fighters are alike."""

from buckler import parse_fight

MIRROR = parse_fight("""
rules = "tft-block"
fighters = [
  { name = "A", st = 10, dx = 12, weapon = "cutlass" },
  { name = "B", st = 10, dx = 12, weapon = "cutlass" },
]""")
