"""Answering in the tracker: nothing typed or clicked is lost, misread or taken twice."""

import re

import pytest
from playwright.sync_api import expect
from web.tracking import REFUSED, example


def test_a_double_click_answers_once(start):
    game = start(example("duel"))
    game.keys("1")
    # The second click comes after the next prompt, with the same button, has been drawn.
    game.page.get_by_role("button", name="Roll", exact=True).hover()
    for count in (1, 2):
        game.page.mouse.down(click_count=count)
        game.page.mouse.up(click_count=count)
        expect(game.page.locator("#question")).to_contain_text("Wulf")
    game.keys("nthe end\n")
    assert sum(bool(line["dice"]) for line in game.state["log"]) == 1


def test_a_change_elsewhere_does_not_wipe_what_a_player_is_typing(start):
    game = start(example("duel"))
    game.keys("1")
    player = game.player("Ragnar")
    player.keyboard.type("12")
    game.keys("na note\n")
    game.keys("3\n", page=game.caught_up(player))
    expect(game.page.locator("#log")).to_contain_text("1-2-3")


def test_each_quick_click_on_undo_or_redo_is_one_step(start):
    game = start(example("duel"))
    game.keys("1", "123\n", "456\n", "34\n")
    held = game.hold("**/undo")
    game.button("Undo").click(click_count=3)
    game.until(lambda: held)
    held[0].continue_()
    expect(game.page.locator("#question")).to_contain_text("Ragnar rolls 3d6 to attack")
    game.button("Redo").dblclick()
    expect(game.page.locator("#question")).to_contain_text("for damage")


def test_quick_clicks_on_undo_stop_at_another_tabs_change(start):
    game = start(example("duel"), expected=REFUSED)
    game.keys("1", "123\n")
    held = game.hold("**/undo")
    game.button("Undo").dblclick()
    game.until(lambda: held)
    game.ruled(do="note", text="mine")
    before = game.state
    held[0].continue_()
    expect(game.page.locator(".toast")).to_contain_text("nothing was done")
    expect(game.page.locator("#turn")).not_to_have_class(re.compile("waiting"))
    assert game.state == before


@pytest.mark.parametrize("name", ["Undo", "Auto: Wulf"])
def test_dice_that_are_typed_after_a_click_are_the_answer(start, name):
    game = start(example("duel"))
    game.keys("1", "na note\n")
    with game.page.expect_response(re.compile("undo|overrules")):
        game.button(name).click()
    game.caught_up(game.page)
    game.keys("123\n")
    expect(game.page.locator("#log")).to_contain_text("Ragnar rolls 1-2-3")


def test_dice_that_are_typed_ahead_of_their_question_wait_for_it(start):
    game = start(example("duel"))
    held = game.hold("**/steps")
    game.page.keyboard.type("112")
    game.until(lambda: held)
    held[0].continue_()
    expect(game.page.locator("#faces")).to_have_value("12")
    game.keys("3\n")
    expect(game.page.locator("#log")).to_contain_text("Ragnar rolls 1-2-3")


def test_dice_and_word_outlast_a_refusal_and_a_change_of_the_odds(start):
    game = start(example("duel"), expected=REFUSED)
    page = game.page
    game.keys("1")
    page.keyboard.type("w-1\n127\n")
    expect(page.locator("#refusal")).to_be_visible()
    page.keyboard.type("12")
    game.ruled(do="modifier", name="fog", amount=-2)
    expect(page.locator("#question")).to_contain_text("fog -2")
    page.keyboard.press("r")
    expect(page.locator("#refusal")).to_contain_text("Enter the dice that you typed")
    page.keyboard.press("End")
    game.keys("3\n")
    expect(page.locator("#log")).to_contain_text("1-2-3 = 6 to attack, against 8")


def test_the_rest_of_dice_that_someone_else_gave_first_answers_nothing(start):
    game = start(example("duel"))
    game.keys("1")
    game.page.keyboard.type("12")
    game.page.evaluate("performance.now = () => 1e9")  # However slow the test, he has not paused.
    game.changed("steps", answer="123")
    expect(game.page.locator(".toast")).to_contain_text("changed before 12 was entered")
    game.page.keyboard.type("3\n")
    game.keys("456\n")
    assert [line["faces"] for line in game.state["log"] if line["dice"]] == ["1 2 3", "4 5 6"]


def test_eleven_on_two_dice_is_asked_about(start, audit):
    game = start(example("duel"), expected=REFUSED)
    game.keys("1", "123\n", "456\n")
    game.page.keyboard.type("11\n")
    choices = game.page.get_by_role("dialog", name="Which is 11?").get_by_role("button")
    expect(choices).to_have_count(3)
    audit(game.page)
    game.page.keyboard.press("Escape")
    expect(game.page.locator("#faces")).to_have_value("11")
    game.page.locator("#faces").press("Enter")
    choices.filter(has_not_text=re.compile("Cancel|11")).click()
    expect(game.page.locator("#log")).to_contain_text("1-1")


def test_something_else_keeps_the_referees_word(start):
    game = start(example("duel"))
    page = game.page
    page.keyboard.type("w-3")
    page.get_by_label("Unseen").check()
    page.locator("[data-option=other]").click()
    expect(page.locator("dialog")).to_contain_text("left out: Unseen")
    page.keyboard.type("a leap")
    page.get_by_label("How many dice").fill("4d")
    game.ruled(do="note", text="meanwhile")
    game.keys("\n")
    pending = game.state["pending"]
    assert (pending["purpose"], pending["dice"], pending["goal"]) == ("check", "4d6", 11 - 3)


def test_something_else_is_not_spent_on_the_next_fighter(start):
    game = start(example("duel"))
    game.page.keyboard.type("3a leap")
    game.changed("steps", answer="wait")
    before = game.state
    game.page.keyboard.press("Enter")
    expect(game.page.locator("dialog")).to_contain_text("moved on to another question")
    expect(game.page.get_by_label("What he does")).to_have_value("a leap")
    assert game.state == before
