"""The tracker and the player's view on a touch screen."""

from playwright.sync_api import expect
from web.tracking import example


def test_one_tap_on_something_else_does_not_spend_a_players_turn(start):
    game = start(example("duel"))
    player, before = game.player("Ragnar", phone=True), game.state
    player.locator("[data-option=other]").tap()
    player.get_by_role("button", name="Cancel").press("Enter")
    assert game.state == before
    player.locator("[data-option=other]").press("Enter")
    player.get_by_role("button", name="Spend the turn").press("Enter")
    expect(player.locator("#question")).to_have_text("Waiting for Wulf.")


def test_dice_and_numbers_have_a_number_pad_with_the_signs_that_it_lacks(start, audit):
    game = start(example("duel"), phone=True)
    page = game.page

    def tap_in(label, text):
        field = page.locator("dialog .field", has_text=label)
        expect(field.locator("input")).to_have_attribute("inputmode", "numeric")
        field.locator("input").tap()
        for key in text:
            if name := {"d": "d", "+": "plus", "-": "minus", " ": "space"}.get(key):
                field.get_by_role("button", name=f"Type {name}").tap()
            else:
                page.keyboard.press(key)

    game.button("Damage").tap()
    tap_in("Dice or amount", "2d+1")
    tap_in("Faces", "1 2")
    page.get_by_role("checkbox", name="Wulf").tap()
    audit(page)
    game.keys("\n")
    expect(page.locator("#log")).to_contain_text("4 damage")

    game.button("Modifier").tap()
    page.get_by_label("Name").fill("fog")
    tap_in("Amount", "-2")
    game.keys("\n")
    assert game.state["modifiers"][0]["amount"] == -2


def test_the_timeline_and_the_modifiers_are_by_the_question(start, audit):
    game = start(example("crew-and-guards"), phone=True)
    game.ruled(do="modifier", name="smoke", amount=-20)
    for page in (game.page, game.player(game.state["pending"]["fighter"], phone=True)):
        expect(page.locator("#turn").get_by_text("smoke −20")).to_be_in_viewport()
        expect(page.locator(".timeline")).to_be_in_viewport()
        page.set_viewport_size({"width": 320, "height": 568})
        expect(page.locator("#strip .has").first).to_be_in_viewport()
        audit(page)


def test_no_word_of_the_matrix_is_broken_on_a_narrow_phone(start):
    page = start(example("duel"), phone=True).page
    lines = """cell => {
        const text = document.createRange();
        text.selectNodeContents(cell);
        return new Set([...text.getClientRects()].map((line) => line.bottom)).size;
    }"""
    for width in (375, 320):
        page.set_viewport_size({"width": width, "height": 700})
        for cell in page.locator(".matrix th, .matrix tbody td").all():
            assert cell.evaluate(lines) <= len(cell.inner_text().split())
