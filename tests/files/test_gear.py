"""Fighters who are taken into other rules, with their gear."""

import pytest

from buckler import FileError, IllegalError, TooLargeError, limits, load_fight, parse_fight
from buckler.files.gear import bring, bring_table, own_gear

BITE = '[weapons.bite]\ndamage = "{}"\nkind = "natural"\n'


def fight(tables="", carried='weapon = "dagger"', rules="tft-block"):
    return parse_fight(
        f'rules = "{rules}"\n'
        f'fighters = [{{name = "Ann", st = 12, dx = 12, count = 2, {carried}}},'
        f' {{name = "Bo", st = 12, dx = 12}}]\n{tables}'
    )


def test_his_own_gear_keeps_its_numbers_beside_a_namesake():
    old = fight(BITE.format("3d"), 'weapon = "bite"')
    new = fight(BITE.format("1d").replace("bite", "Bite"))
    rules, fighters, notes = bring(old.fighters, old.rules, new.rules)
    assert [it.weapon for it in fighters] == ["bite (2)", "bite (2)", "none"]
    assert [str(rules.weapons[name].damage) for name in ("Bite", "bite (2)")] == ["1d6", "3d6"]
    assert 'Ann 1\'s "bite"' in notes[0] and '"bite (2)"' in notes[0]
    assert "bite (2)" not in new.rules.weapons
    assert bring(old.fighters, old.rules, rules)[:2] == (rules, fighters)


@pytest.mark.parametrize("tables", ["", BITE.format("3d")])
def test_gear_that_is_new_or_the_same_comes_without_a_word(tables):
    old = fight(BITE.format("3d"), 'weapon = "bite"')
    assert bring(old.fighters, old.rules, fight(tables).rules) == (old.rules, old.fighters, ())


def test_standard_gear_follows_the_rules_that_he_comes_to():
    old = fight(carried='weapon = "mace", shield = "small"', rules="tft")
    new = fight('[weapons.mace]\ndamage = "3d"')
    rules, fighters, notes = bring(old.fighters[:1], old.rules, new.rules)
    assert (rules, fighters) == (new.rules, old.fighters[:1])
    assert notes == ("Ann 1's \"mace\" follows this fight's rules: 3d6, ST 11.",)
    assert own_gear(old.rules, old.fighters[0]) == {}


def test_a_built_in_name_with_other_numbers_is_his_own():
    old = fight('[weapons.dagger]\ndamage = "2d"', 'weapon = "mace"')
    gear = own_gear(old.rules, old.fighters[0])
    assert list(gear["weapons"]) == ["dagger"]
    rules, table, _ = bring_table({"name": "Ann", "Weapon": "Mace"}, gear, fight().rules)
    assert table == {"name": "Ann", "Weapon": "mace", "backup": "dagger (2)"}
    assert str(rules.weapons["dagger (2)"].damage) == "2d6"


def test_a_table_takes_nothing_from_a_namesake_and_keeps_its_faults():
    new = fight(BITE.format("1d") + "hands = 2")
    gear = {"weapons": {"bite": {"damage": "1d", "kind": "natural"}}}
    rules, table, _ = bring_table({"weapon": "bite", "armor": "bark"}, gear, new.rules)
    assert (table, rules.weapons["bite (2)"].hands) == ({"weapon": "bite (2)", "armor": "bark"}, 1)
    with pytest.raises(FileError, match=r"weapons\.bite\.kind: is missing"):
        bring_table({}, {"weapons": {"bite": {"damage": "1d"}}}, new.rules)


def test_a_new_name_and_the_table_stay_within_the_limits(monkeypatch):
    name = "b" * limits.NAME_LENGTH
    old = fight(BITE.format("3d").replace("bite", name), f'weapon = "{name}"')
    new = fight(BITE.format("1d").replace("bite", name))
    assert bring(old.fighters, old.rules, new.rules).fighters[0].weapon == name[4:] + " (2)"
    monkeypatch.setattr(limits, "GEAR", len(new.rules.weapons))
    with pytest.raises(TooLargeError, match="limit"):
        bring(old.fighters, old.rules, new.rules)


def test_gear_on_the_sheet_needs_no_bringing_and_another_game_is_refused():
    crew = load_fight("crew-and-guards")
    assert bring(crew.fighters, crew.rules, crew.rules) == (crew.rules, crew.fighters, ())
    with pytest.raises(IllegalError, match="cannot fight under"):
        bring(crew.fighters, crew.rules, fight().rules)
