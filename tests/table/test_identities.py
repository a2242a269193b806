"""Fighters, modifiers, gear and copies are known by more than a name or a place."""

import json

import pytest
from table.playing import HIT, add, fighter, hurt, names, options, play, set_, step_of, texts

from buckler import AmbiguousError, IllegalError

BITE = {"weapons": {"bite": {"damage": "3d", "kind": "natural"}}}


def blur(*fighters, amount=-2, **fields):
    return {"do": "modifier", "name": "blur", "amount": amount, "fighters": fighters, **fields}


def end(**fields):
    return {"do": "end-modifier", **fields}


def modifiers(encounter):
    return [(it["amount"], it["fighters"]) for it in encounter.document()["modifiers"]]


def mine(encounter, id):
    return [it["name"] for it in encounter.player_view([id])["fighters"] if it["mine"]]


def test_an_id_is_kept_by_redo_and_renames_and_never_given_again(start):
    duel = start("duel", add("Squire"))
    squire = fighter(duel, "Squire")["id"]
    assert mine(play(duel, "undo", "redo", set_(squire, name="Page")), squire) == ["Page"]
    play(duel, "undo", "undo", add(squire) | {"hidden": True})
    assert len(duel.player_view([squire])["fighters"]) == 2
    with pytest.raises(IllegalError, match="not in the fight"):
        play(duel, "undo", set_(squire, health=1))


def test_one_name_on_two_fighters_is_two_modifiers(start):
    duel = start("duel", blur("Ragnar"), blur("Wulf"))
    odds = options(duel)["attack:Wulf"]["odds"]
    assert (odds["attack"], odds["defense"]) == (9, 11)
    ragnars = duel.document()["modifiers"][0]["id"]
    for ending, left in (
        (end(id=ragnars), [(-2, ["Wulf"])]),
        (end(name="blur", fighters="Wulf"), [(-2, ["Ragnar"])]),
        (end(name="blur"), []),
    ):
        assert modifiers(play(duel, ending)) == left
        duel.undo()
    with pytest.raises(AmbiguousError, match="Ragnar or Wulf"):
        duel.overrule(end(name="blur", typed=True))


def test_a_modifier_says_what_it_replaces_or_adds_to(start):
    wolves = start("wolves", blur("Party"), blur("Orm", amount=-4))
    assert modifiers(wolves) == [(-2, ["Ragnar", "Sigrid"]), (-4, ["Orm"])]
    assert "replaces the blur of -2 to all rolls of Orm" in texts(wolves)[-1]
    assert modifiers(play(wolves, blur(amount=-1))) == [(-1, [])]
    assert "adds to the blur of -1 on everyone" in texts(play(wolves, blur("Orm")))[-1]
    with pytest.raises(IllegalError, match="cannot end on Sigrid alone"):
        wolves.overrule(end(name="blur", fighters="Sigrid"))


def test_a_modifier_that_runs_out_says_whose_it_was(start):
    duel = start("duel", blur("Ragnar", rounds=1), blur("Wulf"), "wait", "wait")
    assert (texts(duel)[-1], modifiers(duel)) == ("blur ends on Ragnar.", [(-2, ["Wulf"])])


def test_a_fighter_who_is_added_keeps_his_own_gear(start, store):
    wolves = start("wolves", add("Warg", weapon="bite") | {"gear": BITE})
    weapons = store.import_(store.export(wolves.id)).fight.rules.weapons
    bites = [weapons[fighter(wolves, it)["weapon"]].damage for it in ("Warg", "Wolf 1")]
    assert list(map(str, bites)) == ["3d6", "1d6+1"]
    assert "keeps its numbers" in texts(wolves)[-1]
    assert wolves.document()["rules_label"] == "tft-block"
    assert "bite (2)" not in play(wolves, "undo").fight.rules.weapons


def test_fixing_a_hit_to_a_miss_keeps_later_overrules(start):
    duel = start("duel", *HIT, "wait", add("Warg", weapon="bite", count=2) | {"gear": BITE})
    play(duel, blur("Warg 1"), blur("Wulf"), end(name="blur", fighters="Wulf"))
    play(duel, set_("Ragnar", health="-2") | {"typed": True}, hurt("Warg 1", dice="1d", faces="3"))
    play(duel, {"do": "remove", "fighters": "Warg 2"}, {"do": "turn", "fighter": "Wulf"})
    before = duel.document()
    dropped = duel.correct(step_of(duel, "4 5 6"), "4 5 1")
    assert [(it[:11], it.reason[:22]) for it in dropped] == [
        ("Damage 2d6:", "another question comes"),
        ("Wulf waits.", "it came after a step t"),
        ("Wulf goes n", "it came after a step t"),
    ]
    after = duel.document()
    assert after["modifiers"] == before["modifiers"]
    assert [it["id"] for it in after["fighters"]] == [it["id"] for it in before["fighters"]]
    assert [it["health"] for it in after["fighters"]] == [10, 13, 6]
    assert str(duel.fight.rules.weapons["bite"].damage) == "3d6"


def test_a_correction_finds_the_same_fighter_and_modifier(start):
    # Once round 1 never ends, Ragnar's blur is still in force when `end blur` is played again.
    duel = start("duel", *HIT, blur("Ragnar", rounds=1), "wait", blur("Wulf"), end(name="blur"))
    duel.correct(step_of(duel, "4 5 6"), "4 5 1")
    assert modifiers(duel) == [(-2, ["Ragnar"])]


def test_an_overrule_that_cannot_be_kept_is_listed_with_its_cause(start):
    duel = start("duel", *HIT, hurt("Wulf", dice="1"), add("Squire"))
    assert duel.correct(step_of(duel, "4 5 6"), "6 6 5") == []
    dropped = duel.correct(step_of(duel, "2 1"), "6 6")
    assert [(it, it.reason) for it in dropped] == [
        ("1 damage to Wulf.", "nobody who is named is still up")
    ]
    assert names(duel) == ["Ragnar", "Wulf", "Squire"]


def test_the_dice_of_damage_and_healing_can_be_fixed(start):
    heal = {"do": "heal", "fighters": "Wulf", "dice": "1d+1", "faces": "1"}
    duel = start("duel", hurt("Wulf", dice="2d-1", faces="3 4"), heal, hurt("Wulf", dice="1"))
    assert [(it.dice, it.faces) for it in duel.log() if it.dice] == [("2d6", "3 4"), ("1d6", "1")]
    assert duel.correct(step_of(duel, "3 4"), "4 4") == duel.correct(step_of(duel, "1"), "3") == []
    assert fighter(duel, "Wulf")["health"] == 13 - 7 + 4 - 1
    assert fighter(play(duel, "undo", "undo"), "Wulf")["health"] == 13 - 6 + 2 - 1


def test_a_second_import_is_known_as_a_copy(store, start):
    duel, twin = start("duel", "attack"), start("duel", "attack")
    text = store.export(duel.id)
    store.delete(duel.id)
    first = store.import_(f"```json\n{text}```\n", copy=False)
    assert store.copy_of(first.id) is store.copy_of(twin.id) is None
    store.rename(play(first, "undo", "wait").id, "The bridge")
    with pytest.raises(IllegalError, match='here already, as "The bridge"'):
        store.import_(text, copy=False)
    second = store.import_(text)
    assert store.copy_of(second.id).id == first.id
    assert [(it.id, it.copy) for it in store.list()] == [
        (second.id, 2),
        (first.id, None),
        (twin.id, None),
    ]


def test_the_terminal_tells_of_a_copy_and_asks(command, store, start, tmp_path):
    duel, file = start("duel"), tmp_path / "duel.json"
    file.write_text(store.export(duel.id), encoding="utf-8")
    printed = command("encounters", "import", file, lines=["n"], keyboard=True)[1]
    assert ("here already" in printed, len(store.list())) == (True, 1)
    assert command("encounters", "import", file, "--no-copy")[0] == 2
    command("encounters", "import", file, lines=["y"], keyboard=True)
    assert f'second copy of "{duel.title}" ({duel.id})' in command("encounters", "import", file)[1]
    assert (
        json.loads(command("encounters", "import", file, "--json")[1])["copy_of"]["id"] == duel.id
    )
    assert "Ragnar and Wulf (copy 4)" in command("encounters")[1]
