"""The exported programs, run by an independent AnyDice interpreter, give our exact odds."""

import re
from fractions import Fraction
from itertools import product

import pytest
from dyceum.anydice import run

from buckler import load_rules, odds, parse_rules
from buckler.reports.card import anydice_program

pytestmark = pytest.mark.filterwarnings("ignore:.*experimental")


def outputs(rules, **asked):
    return {
        name: {value: Fraction(ways, spread.total) for value, ways in spread.items() if ways}
        for name, spread in run(anydice_program(rules, **asked))
    }


def assert_same_exchange(rules, **asked):
    ((key, spread),) = outputs(rules, **asked).items()
    names = {int(code): name for code, name in re.findall(r"(\d) (\w+)", key)}
    assert {names[code]: chance for code, chance in spread.items()} == odds(rules, **asked).outcomes


@pytest.mark.parametrize("attack", [-1, 4, 12, 17, 22])
@pytest.mark.parametrize("defend", [False, True])
def test_the_stock_roll(attack, defend):
    assert_same_exchange("tft", attack=attack, defend=defend)


@pytest.mark.parametrize("name", ["tft-simple-block", "tft-block"])
@pytest.mark.parametrize("criticals", ["doubles", "triples", "extremes", "fives"])
@pytest.mark.parametrize("automatic", [True, False])
def test_the_blocks(name, criticals, automatic):
    rules = load_rules(name, {"criticals": criticals, "automatic": automatic})
    for attack, defense in [(12, 11), (3, 17), (18, 4), (10, None)]:
        assert_same_exchange(rules, attack=attack, defense=defense)


@pytest.mark.parametrize("no_block", ["stock", "failure"])
@pytest.mark.parametrize("fumbles", [True, False])
def test_a_house_matrix(no_block, fumbles):
    house = parse_rules('extends = "tft-block"\nmatrix.CF = ["break", "miss", "drop", "triple"]')
    rules = load_rules(house, {"no_block": no_block, "ranged_fumbles": fumbles})
    for defense, ranged in product([9, None], [True, False]):
        assert_same_exchange(rules, attack=11, defense=defense, ranged=ranged)


def test_percentile_dice():
    assert_same_exchange("percentile-block", attack=62, defense=45)


def test_a_name_cannot_end_its_comment():
    assert_same_exchange(parse_rules("extends = 'tft'\nname = 'a \\ output 1 ゴ'"), attack=9)


@pytest.mark.parametrize(("damage", "defense"), [(20, 30), (5, 60), (40, 30), (30, 120), (1, -5)])
def test_the_reactions(damage, defense):
    reactions = odds("iconoclast", damage=damage, defense=defense).reactions
    assert outputs("iconoclast", damage=damage, defense=defense) == {
        f"damage taken: {name}": each.damage for name, each in reactions.items()
    }
