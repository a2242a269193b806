"""One exchange: from the dice and the final DX values to an outcome, and its exact odds."""

from collections import defaultdict
from enum import IntEnum
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple, get_args

from buckler.dice import D100, Dice, Throw
from buckler.games.tft.schema import Criticals, Defense, Kind, Outcome, Rules

OUTCOMES: tuple[Outcome, ...] = get_args(Outcome)
MULTIPLIERS: dict[Outcome, int] = {"hit": 1, "double": 2, "triple": 3}
THREE_DICE, FOUR_DICE = Dice(3), Dice(4)

_FIXED_TOTALS: dict[Dice, dict[int, Outcome]] = {
    THREE_DICE: {3: "triple", 4: "double", 5: "hit", 16: "miss", 17: "drop", 18: "break"},
    FOUR_DICE: {
        4: "triple",
        5: "double",
        20: "miss",
        21: "drop",
        22: "drop",
        23: "break",
        24: "break",
    },
}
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


class Grading(NamedTuple):
    """The rules that give a roll its level."""

    dice: Dice
    criticals: Criticals
    automatic: bool

    @property
    def alike(self) -> int:
        return _ALIKE.get(self.criticals, 0)

    def succeeds(self, total: int, dx: int) -> bool:
        if self.automatic and not 5 < total < 16:
            return total <= 5
        return total <= dx

    def critical(self, throw: Throw) -> bool:
        if self.criticals == "extremes":
            return not 5 < throw.total < 16
        if self.criticals == "fives":
            return throw.total % 5 == 0
        return throw.alike >= self.alike

    def level(self, throw: Throw, dx: int) -> Level:
        return _level(self.succeeds(throw.total, dx), self.critical(throw))


class Procedure(NamedTuple):
    """All the rules that bear on an exchange, in a form that can key a cache."""

    defense: Defense
    grading: Grading
    matrix: tuple[tuple[Outcome, ...], ...]
    helpless_fail: bool
    ranged_fumbles: bool

    def stops_attack(self, guard: Level | None) -> bool:
        """Whether the defender's roll spares the attacker his."""
        return self.defense == "simple-block" and guard is not None and guard.succeeds

    def column(self, guard: Level | None) -> Level | None:
        """The matrix's column for the defender's roll, or for none. None is the stock roll."""
        if self.defense != "matrix":
            return None
        return Level.FAILURE if guard is None and self.helpless_fail else guard

    def cell(self, attack: Level, column: Level, kind: Kind) -> Outcome:
        outcome = self.matrix[attack][column]
        spared = kind == "natural" or (kind == "ranged" and not self.ranged_fumbles)
        return "block" if spared and outcome in ("drop", "break") else outcome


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


def stock_dice(defended: bool) -> Dice:
    return FOUR_DICE if defended else THREE_DICE


def stock_outcome(dice: Dice, total: int, dx: int, natural: bool) -> Outcome:
    """The base game's roll: on three dice, or on four against a fighter who Defends."""
    outcome = _FIXED_TOTALS[dice].get(total) or ("hit" if total <= dx else "miss")
    return "miss" if natural and outcome in ("drop", "break") else outcome


def damage_through(rolled: int, multiplier: int, stops: int) -> int:
    """What a hit takes off health, from the damage dice with all that is added to them."""
    return max(0, max(0, rolled) * multiplier - stops)


def _level(succeeds: bool, critical: bool) -> Level:
    if succeeds:
        return Level.CRITICAL_SUCCESS if critical else Level.SUCCESS
    return Level.CRITICAL_FAILURE if critical else Level.FAILURE


@lru_cache(maxsize=64)
def _graded_throws(grading: Grading) -> list[tuple[int, bool, int]]:
    throws = grading.dice.throws(grading.alike)
    return [(throw.total, grading.critical(throw), ways) for throw, ways in throws]


@lru_cache(maxsize=4096)
def level_ways(grading: Grading, dx: int) -> tuple[int, ...]:
    """The ways to roll each Level, out of `grading.dice.ways`."""
    ways = [0] * len(Level)
    for total, critical, count in _graded_throws(grading):
        ways[_level(grading.succeeds(total, dx), critical)] += count
    return tuple(ways)


@lru_cache(maxsize=4096)
def _stock_ways(dice: Dice, dx: int, natural: bool) -> tuple[tuple[Outcome, int], ...]:
    ways: defaultdict[Outcome, int] = defaultdict(int)
    for total, count in dice.totals():
        ways[stock_outcome(dice, total, dx, natural)] += count
    return tuple(ways.items())


def attack_ways(
    rules: Procedure, dx: int, guard: Level | None, kind: Kind, defended: bool = False
) -> tuple[tuple[Outcome, int], ...]:
    """Outcomes and their ways, given the defender's level, or None if he makes no roll."""
    if rules.stops_attack(guard):
        return (("block", 1),)
    column = rules.column(guard)
    if column is None:
        return _stock_ways(stock_dice(defended), dx, kind == "natural")
    return tuple(zip(_column(rules, column, kind), level_ways(rules.grading, dx), strict=True))


@lru_cache(maxsize=256)
def _column(rules: Procedure, column: Level, kind: Kind) -> tuple[Outcome, ...]:
    return tuple(rules.cell(level, column, kind) for level in Level)


@lru_cache(maxsize=4096)
def outcome_odds(
    rules: Procedure, attack: int, defense: int | None, kind: Kind, defended: bool = False
) -> tuple[tuple[Outcome, Fraction], ...]:
    """The chance of each outcome that can happen. No `defense` DX: he cannot block."""
    guards: dict[Level | None, int] = {None: 1}
    if defense is not None:
        guards = dict(zip(Level, level_ways(rules.grading, defense), strict=True))
    chances = dict.fromkeys(OUTCOMES, Fraction())
    for guard, guard_ways in guards.items():
        ways = attack_ways(rules, attack, guard, kind, defended)
        all_ways = sum(guards.values()) * sum(count for _, count in ways)
        for outcome, count in ways:
            chances[outcome] += Fraction(guard_ways * count, all_ways)
    return tuple((outcome, chance) for outcome, chance in chances.items() if chance)
