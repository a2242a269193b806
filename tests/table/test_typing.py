"""What a person types is read as he meant it, or he is asked or told."""

import json

import pytest
from table.playing import HIT, add, fighter, hurt, options, pending, play, set_, step_of, texts

from buckler import AmbiguousError, IllegalError
from buckler.cli.play.typing import read_line

AT_DAMAGE = HIT[:-1]


def last(store):
    return store.open(store.list()[0].id)


@pytest.mark.parametrize(
    ("dice", "typed", "faces"),
    [("2d", "11", "1 1"), ("2d", "12", "1 2"), ("2d8", "15", "1 5"), ("2d10", "20", "2 10")],
)
def test_dice_with_two_readings_offer_both(start, dice, typed, faces):
    duel = start("duel", set_("Wulf", st=50))
    with pytest.raises(AmbiguousError) as doubt:
        duel.overrule(hurt("Wulf", dice=dice, faces=typed, typed=True))
    assert [it.answer for it in doubt.value.readings] == [faces, f"total {typed}"]
    taken = []
    for ruling in (
        *(hurt("Wulf", dice=dice, faces=it.answer, typed=True) for it in doubt.value.readings),
        hurt("Wulf", dice=dice, faces=typed),
    ):
        taken.append(50 - fighter(play(duel, ruling), "Wulf")["health"])
        duel.undo()
    assert taken == [sum(map(int, faces.split())), int(typed), int(typed)]


@pytest.mark.parametrize(("typed", "health"), [("10", 3), ("21", 10), ("7", 6), ("=11", 2)])
def test_dice_with_one_reading_are_taken(start, typed, health):
    duel = start("duel", *AT_DAMAGE, {"answer": typed, "typed": True})
    assert fighter(duel, "Wulf")["health"] == health


def test_a_typed_roll_or_correction_asks_and_a_programs_does_not(start):
    duel = start("duel", *AT_DAMAGE)
    with pytest.raises(AmbiguousError, match="faces 1 and 2, or a total of 12"):
        duel.answer({"answer": "12", "typed": True})
    duel.answer("12")
    with pytest.raises(AmbiguousError):
        duel.correct(step_of(duel, "12"), "11", typed=True)
    duel.correct(step_of(duel, "12"), "11")
    assert fighter(duel, "Wulf")["health"] == 2


@pytest.mark.parametrize(
    ("lines", "health"),
    [
        (["11", "f"], 11),
        (["11", "", "t"], 2),
        (["11", "2 1"], 10),
        (["2 2", "fix 4 12", "faces"], 10),
        (["damage wulf 2d rolled 11", "f"], 11),
        (["damage ragnar 2d rolled 11", "12", "2 1"], 13),
    ],
)
def test_the_terminal_asks_a_person_at_the_keyboard(command, store, lines, health):
    printed = command("play", "duel", lines=[*AT_DAMAGE, *lines], keyboard=True)[1]
    assert "Type f for the faces, or t for the total" in printed
    assert fighter(last(store), "Wulf")["health"] == health


def test_the_terminal_tells_a_script_which_reading_it_took(command):
    assert "Taken as the total 11" in command("play", "duel", lines=[*AT_DAMAGE, "11"])[1]
    lines = [*AT_DAMAGE, "11", "set Ragnar health=+3"]
    state = json.loads(command("play", "duel", "--json", lines=lines)[1].splitlines()[-1])
    assert [it["health"] for it in state["fighters"]] == [3, 2]


@pytest.mark.parametrize(
    ("fields", "name", "value"),
    [
        ("health=+3", "health", 8),
        ("health=−3", "health", 2),
        ("health-=3", "health", 2),
        ("health==-3", "health", -3),
        ("st=+2 health=+1", "health", 8),
        ("dx=-2", "dx", 9),
        ("attack_bonus=+3", "attack_bonus", 3),
        ("attack_bonus=-3", "attack_bonus", -3),
        ("attack_bonus+=3", "attack_bonus", 4),
        ("name=+3", "name", "+3"),
    ],
)
def test_a_typed_sign_changes_a_number_but_sets_a_bonus(command, store, fields, name, value):
    command("play", "duel", lines=["set Wulf health=5 attack_bonus=1", f"set Wulf {fields}"])
    assert last(store).document()["fighters"][1]["fields"][name] == value


def test_a_number_that_is_not_there_cannot_be_changed(start):
    with pytest.raises(IllegalError, match="no number to change"):
        start("cade-and-terek", set_("Cade", weapon_left="-3") | {"typed": True})


def test_healing_stops_at_full_and_raises_the_fallen(command, store):
    lines = ["damage party 3 direct", "damage orm 11", "heal party 1d+1 rolled 4"]
    command("play", "wolves", lines=lines)
    party = last(store).document()["fighters"][:3]
    assert [(it["health"], it["down"]) for it in party] == [(12, False), (11, False), (4, False)]
    for fields in ({}, {"amount": 1, "dice": "1d"}):
        with pytest.raises(IllegalError, match="either an amount or dice"):
            last(store).overrule({"do": "heal", "fighters": "Orm", **fields})


@pytest.mark.parametrize(
    ("faces", "dx", "result"),
    [
        ("3 3 3 2", 12, "succeeds"),
        ("3 3 3 3", 12, "fails"),
        ("4 4 4 4", 30, "succeeds"),
        ("5 5 5 5", 30, "fails"),
    ],
)
def test_a_check_on_four_dice(command, store, faces, dx, result):
    command("play", "duel", lines=[f"set Ragnar dx={dx}", "other leap check 4d", faces])
    *_, note, rolled = texts(last(store))
    assert (note, rolled.endswith(f"and {result}.")) == ("Ragnar: leap", True)


def test_words_that_could_not_count_are_refused_before_the_turn_is_spent(start):
    duel, alley = start("duel"), start("cade-and-terek")
    assert ["check_dice" in options(it)["other"]["words"] for it in (duel, alley)] == [True, False]
    with pytest.raises(IllegalError, match="one d100"):
        alley.answer(read_line("other leap check 4d", alley.document()))
    with pytest.raises(IllegalError, match="needs a roll"):
        duel.answer({"answer": "other", "modifier": -2, "typed": True})


@pytest.mark.parametrize(
    ("line", "meaning"),
    [
        ("other leap check 4d6 -2", {"note": "leap", "check_dice": "4", "modifier": "-2"}),
        ("other check on 4 dice to leap", {"note": "to leap", "check_dice": "4"}),
        ("other Sleep cost 2 on Orm", {"note": "Sleep on Orm", "health_cost": "2"}),
        ("mod blur on Orm -2 attack", {"name": "blur", "fighters": ["Orm"], "rolls": "attack"}),
        ("mod blur on Orm for 2 -2", {"name": "blur", "fighters": ["Orm"], "rounds": "2"}),
        ("mod hold on tight +1", {"name": "hold on tight", "fighters": []}),
        ("end blur on Orm", {"name": "blur", "fighters": ["Orm"]}),
        ("add Troll hidden st=9", {"hidden": True, "fighter": {"name": "Troll", "st": "9"}}),
        ("add st=9 name=Troll Hidden", {"hidden": True, "fighter": {"name": "Troll", "st": "9"}}),
        ("add Hidden st=9", {"hidden": False, "fighter": {"name": "Hidden", "st": "9"}}),
    ],
)
def test_a_word_out_of_its_place_is_not_swallowed_by_a_name_or_note(start, line, meaning):
    assert meaning.items() <= read_line(line, start("wolves").document()).items()


def test_a_check_that_is_typed_into_the_note_is_rolled(start):
    leap = {"answer": "other", "note": "leap check 4d"}
    assert pending(start("duel", leap | {"typed": True}))["dice"] == "4d6"
    assert pending(start("duel", leap))["kind"] == "decision"


@pytest.mark.parametrize(
    "ruling",
    [
        set_("Wulf", defense_bonus=2),
        add("Orc", shield="small", defense_bonus=2),
        {"do": "modifier", "name": "ward", "amount": 2, "rolls": "defense"},
    ],
    ids=lambda ruling: ruling["do"],
)
def test_a_ruling_that_can_have_no_effect_says_so(start, ruling):
    told = [texts(start("duel", ruling, rules=it))[-1] for it in ("tft", "tft-block")]
    assert ["has no effect" in it for it in told] == [True, False]


def test_what_stays_in_a_note_is_pointed_out(command):
    printed = command("play", "duel", lines=["other check the door", "other sing"])[1]
    assert printed.count("is only part of the note") == 1


def test_the_terminal_ends_one_of_two_modifiers(command, store):
    lines = ["mod blur -1", "mod blur -2 on Ragnar", "mod blur -2 on Wulf", "end blur"]
    printed = command("play", "duel", lines=[*lines, "end blur on wulf", "end blur on everyone"])[1]
    assert "could be the one on everyone, Ragnar or Wulf" in printed
    assert [it["fighters"] for it in last(store).document()["modifiers"]] == [["Ragnar"]]
