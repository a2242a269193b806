"""One exchange: from two throws to a list of effects, and its exact odds.

The stock roll, Defend, the simple Block and the matrix differ in how the throws are read, in who
throws first, and in the table that the two readings are looked up in.
"""

from collections import Counter
from collections.abc import Iterator
from enum import IntEnum
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from buckler.dice import D100, Dice, Throw
from buckler.games.tft.effects import Effects
from buckler.games.tft.schema import Criticals, Defense, Kind, Rules

TAKE, DEFEND, BLOCK = "take", "defend", "block"
THREE_DICE, FOUR_DICE = Dice(3), Dice(4)
LOWEST_DX, HIGHEST_DX = 2, 19
"""Beyond these, more or less DX changes no roll of a fight."""

STOCK_OUTCOMES = ("miss", "hit", "double", "triple", "drop", "break")
_FIXED_TOTALS = {
    THREE_DICE: {3: "triple", 4: "double", 5: "hit", 16: "miss", 17: "drop", 18: "break"},
    FOUR_DICE: {4: "triple", 5: "double", 20: "miss"}
    | {21: "drop", 22: "drop", 23: "break", 24: "break"},
}
_FUMBLES = ("drop", "break")
_ALIKE = {"doubles": 2, "triples": 3}


class Level(IntEnum):
    """How well a roll went, in the order of the matrix's rows and cells."""

    CRITICAL_SUCCESS = 0
    SUCCESS = 1
    FAILURE = 2
    CRITICAL_FAILURE = 3

    @property
    def succeeds(self) -> bool:
        return self <= Level.SUCCESS

    @property
    def short(self) -> str:
        return ("CS", "S", "F", "CF")[self]

    @property
    def words(self) -> str:
        return self.name.lower().replace("_", " ")


_LEVELS = ((Level.FAILURE, Level.CRITICAL_FAILURE), (Level.SUCCESS, Level.CRITICAL_SUCCESS))


class Grading(NamedTuple):
    """A roll that is read as a Level."""

    dice: Dice
    criticals: Criticals | None
    automatic: bool

    @property
    def alike(self) -> int:
        return _ALIKE.get(self.criticals or "", 0)

    def succeeds(self, total: int, dx: int) -> bool:
        if self.automatic and not 5 < total < 16:
            return total <= 5
        return total <= dx

    def critical(self, throw: Throw) -> bool:
        if self.criticals == "extremes":
            return not 5 < throw.total < 16
        if self.criticals == "fives":
            return throw.total % 5 == 0
        return bool(self.criticals) and throw.alike >= self.alike

    def read(self, total: int, critical: bool, dx: int) -> Level:
        return _LEVELS[self.succeeds(total, dx)][critical]


class StockRoll(NamedTuple):
    """The base game's roll, which is read as a place in STOCK_OUTCOMES."""

    dice: Dice
    alike: int = 0

    def outcome(self, total: int, dx: int) -> str:
        return _FIXED_TOTALS[self.dice].get(total) or ("hit" if total <= dx else "miss")

    def critical(self, throw: Throw) -> bool:
        return False

    def read(self, total: int, critical: bool, dx: int) -> int:
        return STOCK_OUTCOMES.index(self.outcome(total, dx))


Reader = Grading | StockRoll
Table = tuple[tuple[Effects, ...], ...]


class Exchange(NamedTuple):
    """`table` is by the reading of the attack roll, and then of the defense roll.

    A defender who makes no roll counts as failing. If he rolls first, and that settles it, the
    attacker does not roll.
    """

    attack: Reader
    defense: Grading | None
    table: Table
    defense_first: bool = False

    def effects(self, attack: int, defense: int | None) -> Effects:
        return self.table[attack][Level.FAILURE if defense is None else defense]

    def settled_by(self, defense: int) -> Effects | None:
        """The effects of a defense roll that leaves the attacker nothing to roll for."""
        column = {row[defense] for row in self.table}
        return column.pop() if self.defense_first and len(column) == 1 else None

    def cells(self) -> Iterator[tuple[int, int | None, Effects, int]]:
        """Each pair of readings, with its effects and the rolls that it takes before damage."""
        for defense in Level if self.defense else [None]:
            rolls = 1 if defense is None or self.settled_by(defense) else 2
            for attack in range(len(self.table)):
                yield attack, defense, self.effects(attack, defense), rolls


class Procedure(NamedTuple):
    """All the rules that bear on an exchange, in a form that can key a cache."""

    defense: Defense
    grading: Grading
    matrix: tuple[tuple[str, ...], ...]
    helpless_fail: bool
    ranged_fumbles: bool

    @property
    def defenses(self) -> tuple[str, ...]:
        return TAKE, DEFEND if self.defense == "stock" else BLOCK


def procedure(rules: Rules) -> Procedure:
    options, matrix = rules.options, rules.matrix
    dice = D100 if rules.dice == "1d100" else THREE_DICE
    return Procedure(
        rules.defense,
        Grading(dice, options.criticals, options.automatic),
        (matrix.CS, matrix.S, matrix.F, matrix.CF),
        options.no_block == "failure",
        options.ranged_fumbles,
    )


@lru_cache(maxsize=256)
def exchange(rules: Procedure, defense: str, kind: Kind) -> Exchange:
    """An attack with this kind of weapon that meets this defense."""

    def effects(cell: str, spared: bool, instead: str) -> Effects:
        return tuple(instead if spared and it in _FUMBLES else it for it in cell.split(", "))

    if rules.defense == "matrix" and (defense == BLOCK or rules.helpless_fail):
        spared = kind == "natural" or (kind == "ranged" and not rules.ranged_fumbles)
        table = tuple(tuple(effects(cell, spared, "block") for cell in row) for row in rules.matrix)
        return Exchange(rules.grading, rules.grading if defense == BLOCK else None, table)
    table = tuple(
        tuple(effects("block" if it.succeeds else own, kind == "natural", "miss") for it in Level)
        for own in STOCK_OUTCOMES
    )
    if defense == BLOCK:
        return Exchange(StockRoll(THREE_DICE), rules.grading._replace(criticals=None), table, True)
    return Exchange(StockRoll(FOUR_DICE if defense == DEFEND else THREE_DICE), None, table)


@lru_cache(maxsize=4096)
def reading_ways(roll: Reader, dx: int) -> list[int]:
    """The ways to throw each reading, out of `roll.dice.ways`."""
    ways = [0] * len(Level if isinstance(roll, Grading) else STOCK_OUTCOMES)
    for total, critical, count in _throws(roll):
        ways[roll.read(total, critical, dx)] += count
    return ways


@lru_cache(maxsize=64)
def _throws(roll: Reader) -> list[tuple[int, bool, int]]:
    return [(it.total, roll.critical(it), ways) for it, ways in roll.dice.throws(roll.alike)]


@lru_cache(maxsize=4096)
def effect_odds(it: Exchange, attack: int, defense: int) -> dict[Effects, Fraction]:
    """The chance of each list of effects that can happen, at these two DXs."""
    ways: Counter[Effects] = Counter()
    for attacked, defended, effects, _ in it.cells():
        blocks = reading_ways(it.defense, defense)[defended or 0] if it.defense else 1
        ways[effects] += reading_ways(it.attack, attack)[attacked] * blocks
    return {effects: Fraction(count, ways.total()) for effects, count in ways.items() if count}
