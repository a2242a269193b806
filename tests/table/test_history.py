"""Undo, redo, corrections and second fights."""

import pytest
from table.playing import (
    HIT,
    asked,
    fighter,
    iconoclast,
    lasting,
    pending,
    play,
    set_,
    step_of,
    texts,
    tft,
)

from buckler import IllegalError, load_fight, parse_fight
from buckler.table import Store


def test_a_broken_weapon_comes_back_and_breaks_again(start):
    for seed in range(100):
        duel = start("duel", "attack", "6 6 5", "", seed=seed)
        if fighter(duel, "Ragnar")["weapon"] == "bare hands" and "breaks" in texts(duel)[-1]:
            break
    broken = lasting(duel)
    duel.answer("undo")
    assert fighter(duel, "Ragnar")["weapon"] == "broadsword"
    duel.answer("redo")
    assert lasting(duel) == broken
    assert "broadsword (gone)" in fighter(duel, "Ragnar")["gear"]


def test_undo_goes_back_to_the_last_prompt_that_a_person_met(start):
    wolves, met = start("wolves", auto=["Wolves"]), []
    while (now := pending(wolves))["kind"] != "end":
        met.append(lasting(wolves))
        wolves.answer(now["options"][0]["id"] if now["kind"] == "decision" else "")
    end, revision = lasting(wolves), wolves.revision
    for state in reversed(met):
        wolves.undo()
        assert lasting(wolves) == state
    with pytest.raises(IllegalError, match="nothing to undo"):
        wolves.undo()
    play(wolves, *["redo"] * len(met))
    assert (lasting(wolves), wolves.revision) == (end, revision + 2 * len(met))


def test_a_new_answer_ends_what_could_be_redone(start):
    duel = start("duel", "attack", "undo", "wait")
    assert not duel.document()["can_redo"]
    with pytest.raises(IllegalError, match="nothing to redo"):
        duel.redo()


def test_seeded_dice_do_not_depend_on_where_play_was_resumed(start):
    answers = ["attack", "", "", "r"]
    whole = start("cade-and-terek", *answers[:2], seed=5, auto=["Terek"])
    resumed = start("cade-and-terek", answers[0], seed=5, auto=["Terek"])
    for encounter, first in ((whole, []), (resumed, answers[1:2])):
        with Store() as other:
            play(other.open(encounter.id), *first).auto("Cade")
    assert texts(whole) == texts(resumed)
    assert texts(whole) != texts(start("cade-and-terek", seed=6, auto=["Cade", "Terek"]))


def test_a_correction_keeps_later_answers_that_still_fit(start):
    duel = start("duel", *HIT, "attack")
    wrong = lasting(duel)
    assert duel.correct(step_of(duel, "4 5 6"), "5 5 6") == []
    assert (fighter(duel, "Wulf")["health"], asked(duel)) == (7, ("Wulf", "attack"))
    assert not any("4-5-6" in text for text in texts(duel))
    right = lasting(duel)
    duel.undo()
    assert lasting(duel) == wrong
    duel.redo()
    assert lasting(duel) == right


def test_a_correction_drops_from_the_first_answer_that_does_not_fit(start):
    duel = start("duel", *HIT, {"do": "note", "text": "Rain."}, "attack")
    dropped = duel.correct(step_of(duel, "4 5 6"), "4 5 1")
    assert dropped == [
        "Damage 2d6: 2-1 = 3. Wulf takes 3: health 13 to 10.",
        "Wulf attacks Ragnar (morningstar).",
    ]
    assert (fighter(duel, "Wulf")["health"], asked(duel)) == (13, ("Wulf", "action"))
    assert texts(duel)[-3:] == [
        "Note: Rain.",
        f"Dropped: {dropped[0]} (another question comes at that point: What does Wulf do?)",
        f"Dropped: {dropped[1]} (it came after a step that was dropped)",
    ]


def test_a_correction_drops_an_answer_that_is_no_longer_legal(start):
    duel = start("duel", "attack", "1 2 4", "1 1 4", "wait", "pick-up")
    # Now the sword is broken instead of dropped.
    assert duel.correct(step_of(duel, "1 2 4"), "6 6 5") == ["Ragnar picks up the broadsword."]
    assert (duel.document()["round"], asked(duel)) == (2, ("Ragnar", "action"))


def test_corrections_stack_in_any_order(start):
    duel = start("duel", *HIT, "wait")
    first = lasting(duel)
    for old, new in (("2 1", "2 2"), ("1 2 4", "1 1 4"), ("2 2", "1 1")):
        duel.correct(step_of(duel, old), new)
    assert [line.faces for line in duel.log() if line.dice] == ["1 1 4", "4 5 6", "1 1"]
    assert fighter(duel, "Wulf")["health"] == 9
    assert lasting(play(duel, "undo", "undo", "undo")) == first


def test_a_correction_never_shows_who_was_hidden(start):
    hide = {"do": "sight", "fighters": "Grendel", "sight": "hidden"}
    duel = start("duel", *HIT, set_("Wulf", name="Grendel"), hide)
    duel.correct(step_of(duel, "4 5 6"), "4 5 1")
    assert fighter(duel, "Grendel")["sight"] == "hidden"


@pytest.mark.parametrize("step", [-1, 0, 1, 99, 10**30])
def test_only_a_roll_can_be_corrected(start, step):
    with pytest.raises(IllegalError, match="not a roll"):
        start("duel", *HIT).correct(step, "1 1 1")


def test_the_log_comes_in_pages(start):
    fight, pages, before = start("wolves", auto=["Party", "Wolves"]), [], None
    while page := fight.log(before=before, steps=7):
        pages, before = page + pages, page[0].step
    assert pages == fight.log()
    assert pages[-1].round == fight.document()["round"]


def test_survivors_go_on_with_their_wounds_or_fresh(store, start):
    hurt = set_("Ragnar", health=5, weapon_at="broken", stunned=True)
    first = start("wolves", hurt, {"do": "damage", "fighters": ["Wolves", "Orm"], "dice": "30"})
    record = store.export(first.id)
    carried = store.again(first.id, load_fight("wolves"), carry=True)
    names = [each["name"] for each in carried.document()["fighters"]]
    assert names == ["Ragnar", "Sigrid", "Wolf 1", "Wolf 2", "Wolf 3"]
    facts = ("health", "weapon", "conditions")
    assert [fighter(carried, "Ragnar")[key] for key in facts] == [5, "bare hands", []]
    fresh = store.again(first.id, carry=False)
    assert [fighter(fresh, "Ragnar")[key] for key in facts] == [12, "broadsword", []]
    assert store.export(first.id) == record


def test_survivors_bring_their_own_gear_and_their_wear(store, start):
    first = start("wolves", {"do": "damage", "fighters": "Party", "dice": "30"})
    second = store.again(first.id, parse_fight(tft({"name": "A"}, {"name": "B"}, rules="tft")))
    assert (second.document()["rules"], fighter(second, "Wolf 1")["weapon"]) == ("tft", "bite")
    pair = iconoclast({"name": "A", "armor": {"dv": 5, "capacity": 8}}, {"name": "B"})
    first = start(pair, *({"do": "damage", "fighters": it, "dice": "90"} for it in "AB"))
    assert "armor (DV 5, 3 left)" in fighter(store.again(first.id), "A")["gear"]
    with pytest.raises(IllegalError, match="cannot fight under"):
        store.again(first.id, load_fight("duel"))
