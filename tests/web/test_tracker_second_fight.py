"""Sending the survivors on to a second fight, in a real browser."""

from playwright.sync_api import expect
from web.tracking import REFUSED, example

ORCS = b"""rules = "tft"
fighters = [{ name = "Orc", side = "Orcs", count = 2, st = 10, dx = 9, weapon = "club" }]"""


def won(start, **look):
    """The party has beaten the wolves, and Orm has fallen."""
    game = start(example("wolves"), **look)
    game.ruled(do="damage", fighters=["Wolves", "Orm"], dice="50")
    game.button("Start a second fight").click()
    return game


def test_the_party_meets_a_file_of_foes_and_a_players_page_follows(start, audit):
    game = won(start, expected=REFUSED)
    page, player = game.page, game.player("Ragnar", phone=True)
    with page.expect_file_chooser() as chooser:
        game.button("Meet those of a fight file").click()
    chooser.value.set_files({"name": "orcs.txt", "mimeType": "text/plain", "buffer": ORCS})
    plan = page.locator("dialog dd")
    expect(plan).to_have_text(["Ragnar, Sigrid (Party)", "Orc 1, Orc 2 (Orcs)", "tft"])
    page.get_by_label("Under the rules").select_option("keep")
    audit(page)
    game.button("Start it").click()
    for each in (page, player):
        expect(each.locator(".fighter .name")).to_have_text(["Ragnar", "Sigrid", "Orc 1", "Orc 2"])
        expect(each.locator("#subtitle")).to_contain_text("tft-block")
    page.locator("[data-option=wait]").click()
    player.locator("[data-option=wait]").tap()
    expect(page.locator("#log")).to_contain_text("Ragnar waits")


def test_an_examples_hero_joins_only_if_the_referee_ticks_him(start):
    game = won(start)
    page = game.page
    page.get_by_label("They meet").select_option(label="example: Ragnar and Wulf")
    expect(page.get_by_role("checkbox", name="Ragnar")).not_to_be_checked()
    page.get_by_role("checkbox", name="Wulf").uncheck()
    expect(page.locator("dialog .notice.warn")).to_contain_text("no foe")
    page.get_by_role("checkbox", name="Wulf").check()
    game.button("Start it").click()
    expect(page.locator(".fighter .name")).to_have_text(["Ragnar", "Sigrid", "Wulf"])
