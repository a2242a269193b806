"""The tracker and the player's view, in a real browser."""

import re
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from buckler.files.shelf import example_fights

NAMES = ["Ælin", "Gómez", "ゴブリン", "<b>x</b>", "[red]", "=1+1", "W" * 80]
REFUSED = "status of (409|422)"
CUT_OFF = "net::ERR_"


def example(name):
    return example_fights()[name].read_text(encoding="utf-8")


class Game:
    """An encounter, with the referee's page open on it."""

    def __init__(self, server, open_page, fight, **look):
        self.server, self.open_page = server, open_page
        self.id = server.http.post("/api/encounters", json={"fight": fight, "seed": 3}).json()["id"]
        self.url = f"/api/encounters/{self.id}"
        self.page = self.tab(**look)

    @property
    def state(self):
        return self.server.http.get(self.url).json()

    def fighter(self, name):
        return next((it for it in self.state["fighters"] if it["name"] == name), None)

    def tab(self, **look):
        return self.caught_up(self.open_page(f"{self.server.url}/encounters/{self.id}", **look))

    def player(self, *fighters, **look):
        link = self.server.http.post(f"{self.url}/links", json={"fighters": fighters}).json()
        return self.caught_up(self.open_page(link["url"], **look))

    def caught_up(self, page):
        expect(page.locator("#turn")).to_have_attribute(
            "data-revision", str(self.state["revision"])
        )
        return page

    def keys(self, *presses, page=None):
        """Type each text, where a line end is Enter. Each must change the encounter."""
        page = page or self.page
        for text in presses:
            turn = page.locator("#turn")
            before = turn.get_attribute("data-revision")
            page.keyboard.type(text)
            expect(turn).not_to_have_attribute("data-revision", before)
            expect(page.locator("dialog:not(:has-text('dropped'))")).to_have_count(0)

    def elsewhere(self, answer):
        body = {"revision": self.state["revision"], "answer": answer}
        assert self.server.http.post(f"{self.url}/steps", json=body).status_code == 200


@pytest.fixture
def start(server, open_page):
    return lambda fight, **look: Game(server, open_page, fight, **look)


@pytest.mark.parametrize(
    ("title", "hero", "faces"),
    [
        ("Ragnar and Wulf", "Wulf", {"attack": "124", "defense": "4 5 6", "damage": "7"}),
        ("Cade and Terek", "Terek", {"attack": "45", "defense": "99"}),
    ],
)
def test_a_whole_fight_on_real_dice_with_a_player(
    start_server, open_page, audit, title, hero, faces
):
    server = start_server("--lan")
    referee = open_page(server.printed)
    referee.get_by_role("button", name=f"Start {title}").click()
    expect(referee.locator("#question")).to_contain_text("What does")
    url = referee.url.replace("/encounters", "/api/encounters")
    audit(referee)

    referee.keyboard.press("p")
    referee.get_by_label(hero, exact=True).check()
    referee.get_by_role("button", name="Make a link").click()
    link = referee.get_by_label(f"The link for {hero}").input_value()
    referee.get_by_alt_text(f"QR code for {hero}").evaluate("image => image.decode()")
    audit(referee)
    referee.keyboard.press("Escape")
    player = open_page(link, dark=True)
    player.set_viewport_size({"width": 360, "height": 740})

    answered = set()
    while (state := server.http.get(url).json())["pending"]["kind"] != "end":
        pending = state["pending"]
        page = player if pending["fighter"] == hero else referee
        turn = page.locator("#turn")
        expect(turn).to_have_attribute("data-revision", str(state["revision"]))
        if (page, pending["kind"]) not in answered:
            answered.add((page, pending["kind"]))
            audit(page)
        choice = "2" if pending["purpose"] == "reaction" and state["round"] == 1 else "1"
        page.keyboard.type(f"{faces[pending['purpose']]}\n" if "dice" in pending else choice)
        expect(turn).not_to_have_attribute("data-revision", str(state["revision"]))

    assert len(answered) == 4
    for page in (referee, player):
        expect(page.locator("#question")).to_contain_text(f"{state['pending']['winner']} won")
        audit(page)
    expect(player.locator(".health")).to_have_count(1)
    expect(player.get_by_role("button", name=re.compile("Undo|Fix|Overrule"))).to_have_count(0)


def test_the_matrix_lights_the_cell_and_a_broken_weapon_is_undone_and_redone(start):
    game = start(example("duel"), expected=REFUSED)
    page, ragnar = game.page, game.page.locator(".fighter", has_text="Ragnar")
    game.keys("1")
    page.keyboard.type("227\n")
    expect(page.locator("#refusal")).to_contain_text("no face 7")
    game.keys("665\n", "112\n")
    expect(
        page.locator(".matrix tbody tr:nth-child(4) td:nth-of-type(1)[aria-current]")
    ).to_have_text("break")
    expect(ragnar).to_contain_text("bare hands")
    game.keys("u")
    expect(ragnar).not_to_contain_text("bare hands")
    game.keys("y")
    expect(ragnar).to_contain_text("bare hands")
    expect(page.locator("#log")).to_contain_text("1-1-2")


def test_a_dodge_in_beat_5_loses_beats_across_the_rounds_edge(start):
    game = start(example("cade-and-terek").replace("pa = 35", "pa = 35\nsixth_beat = true"))
    terek = game.page.locator(".timeline tbody tr", has_text="Terek").locator("td")
    game.keys("1", "99\n", "1", "25\n")
    expect(terek).to_have_text(["", "20", "", "", "", ""])
    game.keys("2")
    expect(game.page.locator("[data-option=deflect]")).to_contain_text("10%, mean damage 19.45")
    game.keys("2", "25\n")
    expect(game.page.locator(".timeline thead b")).to_have_text(list("612345"))
    expect(terek).to_have_text(["lost", "lost", "", "", "", ""])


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


def test_a_stale_tab_is_refused_and_catches_up(start):
    game = start(example("duel"), expected=REFUSED)
    game.page.evaluate("Object.defineProperty(document, 'hidden', { value: true })")
    game.page.wait_for_timeout(1000)
    game.elsewhere("wait")
    before = game.state
    expect(game.page.locator("#question")).to_contain_text("Ragnar")
    game.keys("1")
    expect(game.page.locator(".toast")).to_contain_text("nothing was done")
    expect(game.page.locator("#question")).to_contain_text("Wulf")
    assert game.state == before


def test_a_view_catches_up_after_a_sleep_and_a_restart(start_server, open_page):
    server = start_server("--lan")
    state = server.http.post("/api/encounters", json={"fight": example("duel")}).json()
    url = f"/api/encounters/{state['id']}"
    link = server.http.post(f"{url}/links", json={"fighters": ["Wulf"]}).json()
    phone = open_page(link["url"], phone=True, expected=CUT_OFF)
    expect(phone.locator("#question")).to_have_text("Waiting for Ragnar.")

    phone.context.set_offline(True)
    expect(phone.locator("#trouble")).to_be_visible()
    server.http.post(f"{url}/steps", json={"revision": state["revision"], "answer": "wait"})
    phone.context.set_offline(False)
    expect(phone.locator("#trouble")).to_be_hidden()
    phone.get_by_role("button", name="Attack Ragnar").tap()
    expect(phone.locator("#faces")).to_be_visible()

    server.stop()
    expect(phone.locator("#trouble")).to_be_visible()
    server.start()
    revision = server.http.get(url).json()["revision"]
    server.http.post(f"{url}/steps", json={"revision": revision, "answer": "123"})
    expect(phone.locator("#question")).to_have_text("Waiting for Ragnar.")


def test_more_tabs_than_connections_follow_a_fight_in_the_terminal(start, server):
    game = start(example("duel"))
    tabs = [game.page, *(game.page.context.new_page() for _ in range(7))]
    for tab in tabs[1:]:
        tab.goto(game.page.url)
    command = [sys.executable, "-m", "buckler", "play", "--resume", game.id, "--json"]
    subprocess.run(command, input=b"attack:Wulf\n1 2 3\n", env=server.environment, check=True)
    for tab in tabs:
        expect(tab.locator("#log")).to_contain_text("1-2-3")


def test_a_misread_die_is_corrected_from_the_log(start):
    game = start(example("duel"))
    game.keys("1", "123\n", "456\n", "34\n")
    assert game.fighter("Wulf")["health"] == 6
    game.page.get_by_role("button", name="Fix the dice: Wulf rolls 4-5-6").click()
    game.keys("1 2 4\n")
    expect(game.page.locator("dialog li")).to_have_count(1)
    assert game.fighter("Wulf")["health"] == 13


def test_a_change_elsewhere_does_not_wipe_what_a_player_is_typing(start):
    game = start(example("duel"))
    game.keys("1")
    player = game.player("Ragnar")
    player.keyboard.type("12")
    game.keys("na note\n")
    game.keys("3\n", page=game.caught_up(player))
    expect(game.page.locator("#log")).to_contain_text("1-2-3")


def test_a_long_fight_pauses_and_its_log_pages_backward(start):
    sheets = (f'{{ name = "{name}", st = 9, dx = 9, stops = 99 }}' for name in ("Ann", "Bo"))
    game = start(f'rules = "tft"\nfighters = [{", ".join(sheets)}]')
    for side in ("Ann", "Bo"):
        game.page.get_by_role("button", name=f"Auto: {side}").focus()
        game.keys("\n")
    expect(game.page.get_by_role("button", name="Play on")).to_be_visible()
    lines = game.server.http.get(f"{game.url}/log?before={game.state['log'][0]['step']}").json()
    game.page.get_by_role("button", name="Earlier steps").click()
    expect(game.page.locator("#log li")).to_have_count(len(lines) + len(game.state["log"]))


def test_every_overrule(start, audit):
    game = start(example("duel"), dark=True, expected=REFUSED)
    page, player = game.page, game.player("Ragnar")

    def on_sheet(name, button):
        page.get_by_role("button", name=f"Overrule {name}").press("Enter")
        page.get_by_role("button", name=button, exact=True).focus()
        game.keys("\n")

    page.keyboard.type("w-1")
    page.get_by_label("From").select_option("side")
    page.keyboard.press("Escape")
    game.keys("1")
    assert game.state["pending"]["goal"] == 11 - 1 + 2
    game.keys("u")

    page.keyboard.type("3a spell")
    page.get_by_label("Health that it costs").fill("2")
    page.get_by_label("It needs a roll").check()
    audit(page)
    game.keys("\n", "\n")
    assert game.fighter("Ragnar")["health"] == 10

    page.keyboard.type("mfog\n")
    expect(page.locator("dialog .field", has_text="Amount")).to_contain_text("is missing")
    audit(page)
    page.keyboard.press("Tab")
    game.keys("-2\n")
    expect(player.locator("#roster")).to_contain_text("fog −2")
    page.get_by_role("button", name="End fog").focus()
    game.keys("\n")
    assert game.state["modifiers"] == []

    page.keyboard.type("d1d")
    page.get_by_label("Faces").fill("3")
    page.get_by_role("checkbox", name="Wulf").check()
    game.keys("\n")
    assert game.fighter("Wulf")["health"] == 10

    page.keyboard.type("f\n7")
    page.get_by_label("Prone").check()
    audit(page)
    game.keys("\n")
    assert (game.fighter("Ragnar")["health"], game.fighter("Ragnar")["fields"]["prone"]) == (
        7,
        True,
    )

    page.keyboard.press("a")
    page.get_by_label("Hidden from the players").check()
    game.keys("\n", "na trapdoor\n")
    on_sheet("Newcomer", "Acts now")
    assert game.state["pending"]["fighter"] == "Newcomer"
    assert not re.search("Newcomer|trapdoor", game.caught_up(player).content())
    on_sheet("Newcomer", "Everything")
    expect(player.locator(".fighter", has_text="Newcomer")).to_contain_text("12 / 12")
    on_sheet("Newcomer", "Remove")
    assert game.fighter("Newcomer") is None

    on_sheet("Wulf", "Put him on auto")
    page.get_by_role("button", name="Auto: Ragnar").focus()
    game.keys("\n")
    assert game.state["pending"]["kind"] == "end"


def test_the_chance_of_winning_comes_on_request(start, audit):
    game = start(example("duel"))
    game.page.keyboard.press("c")
    expect(game.page.locator("#outlook")).to_contain_text("Exact", timeout=120_000)
    expect(game.page.locator("[data-option='attack:Wulf']")).to_contain_text("best")
    audit(game.page)


def test_names_stay_text_and_whole_on_a_phone(start, audit):
    sheets = (f'[[fighters]]\nname = "{name}"\npa = 40\ncombat = 9\ntrauma = 9' for name in NAMES)
    game = start('rules = "iconoclast"\n' + "\n".join(sheets), phone=True)
    game.elsewhere("attack:<b>x</b>")
    game.elsewhere("20")
    for page in (game.caught_up(game.page), game.player("Gómez", phone=True)):
        expect(page.locator(".fighter .name")).to_have_text(NAMES)
        expect(page.locator(".timeline tbody th")).to_have_text(NAMES)
        expect(page.locator("#log")).to_contain_text("Ælin attacks <b>x</b>")
        audit(page)
