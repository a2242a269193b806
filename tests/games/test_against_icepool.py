"""One exchange's odds, worked out again from the written rules with the dice library icepool."""

from functools import cache
from itertools import product

import icepool
import pytest
from icepool import d6, d100

import buckler

MATRIX = {
    "CS": {"CS": "block", "S": "hit", "F": "double", "CF": "triple"},
    "S": {"CS": "drop", "S": "block", "F": "hit", "CF": "double"},
    "F": {"CS": "drop", "S": "block", "F": "block", "CF": "hit"},
    "CF": {"CS": "break", "S": "drop", "F": "block", "CF": "block"},
}
CRITICAL = {
    "doubles": lambda faces: len(set(faces)) < 3,
    "triples": lambda faces: len(set(faces)) == 1,
    "extremes": lambda faces: sum(faces) in (3, 4, 5, 16, 17, 18),
    "fives": lambda faces: str(sum(faces))[-1] in "05",
}
DXS = (2, 8, 11, 15, 19)


def chances(die):
    return dict(zip(die.outcomes(), die.probabilities(), strict=True))


@cache
def level(dx, criticals="doubles", automatic=True, dice=(d6, d6, d6)):
    highest = min(max(dx, 5), 15) if automatic else dx

    def of(*faces):
        return "C" * CRITICAL[criticals](faces) + ("S" if sum(faces) <= highest else "F")

    return icepool.map(of, *dice)


def stock(dx, dice=3):
    fixed = {3: "triple", 4: "double", 5: "hit", 16: "miss", 17: "drop", 18: "break"}
    if dice == 4:
        fixed = {4: "triple", 5: "double", 20: "miss", 21: "drop", 22: "drop"}
        fixed |= {23: "break", 24: "break"}
    return (dice @ d6).map(lambda total: fixed.get(total, "hit" if total <= dx else "miss"))


def matrix(attack, defense):
    return icepool.map(lambda row, column: MATRIX[row][column], attack, defense)


def ours(rules, **question):
    return buckler.odds(rules, **question).outcomes


@pytest.mark.parametrize("dx", DXS)
def test_the_stock_roll(dx):
    for rules in ("tft", "tft-simple-block", "tft-block"):
        assert ours(rules, attack=dx) == chances(stock(dx))
    assert ours("tft", attack=dx, defend=True) == chances(stock(dx, 4))


@pytest.mark.parametrize("automatic", [True, False])
@pytest.mark.parametrize("criticals", CRITICAL)
def test_both_blocks(criticals, automatic):
    options = {"criticals": criticals, "automatic": automatic}
    for attack, defense in product(DXS, DXS):
        asked = {"attack": attack, "defense": defense}
        blow, guard = level(attack, **options), level(defense, **options)
        missed = stock(attack)
        simple = guard.map({"CS": "block", "S": "block", "F": missed, "CF": missed})
        assert ours("tft-simple-block", **asked, options=options) == chances(simple)
        assert ours("tft-block", **asked, options=options) == chances(matrix(blow, guard))
        spared = matrix(blow, guard).map({"drop": "block", "break": "block"})
        more = options | {"ranged_fumbles": False, "no_block": "failure"}
        assert ours("tft-block", **asked, ranged=True, options=more) == chances(spared)
        assert ours("tft-block", attack=attack, options=more) == chances(matrix(blow, "F"))


@pytest.mark.parametrize(("attack", "defense"), [(60, 50), (4, 99), (100, 35), (120, 0)])
def test_the_percentile_block(attack, defense):
    levels = (level(skill, "fives", False, (d100,)) for skill in (attack, defense))
    assert ours("percentile-block", attack=attack, defense=defense) == chances(matrix(*levels))


def test_the_damage_of_a_pairing():
    fight = buckler.load_fight("wolves")
    on_orm, on_ragnar = (
        next(it for it in buckler.fight_odds(fight).pairings if it.defender == name)
        for name in ("Orm", "Ragnar")
    )
    for pairing, defense, stops in ((on_orm, 11, 0), (on_ragnar, 12, 1)):
        outcome = matrix(level(14), level(defense))
        times = outcome.map(lambda name: {"hit": 1, "double": 2, "triple": 3}.get(name, 0))
        assert pairing.damage == chances(icepool.highest(times * (d6 + 1) - stops, 0))


@pytest.mark.parametrize(("damage", "target"), list(product((1, 20, 55, 100), (0, 30, 70, 130))))
def test_iconoclasts_reactions(damage, target):
    reactions = buckler.odds("iconoclast", damage=damage, defense=target).reactions
    made = range(damage + 1, target + 1)
    dodge = d100.map(lambda roll: 0 if roll in made else damage)
    deflect = d100.map(lambda roll: max(0, 2 * damage - roll) if roll in made else damage)
    success = d100.map(lambda roll: roll in made).probability(True)
    assert {name: (it.success, it.damage, it.beats) for name, it in reactions.items()} == {
        "absorb": (0, {damage: 1}, 0),
        "dodge": (success, chances(dodge), 2),
        "deflect": (success, chances(deflect), 1),
    }
