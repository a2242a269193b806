"""The lab in a real browser."""

import re

from playwright.sync_api import expect

from buckler.analysis.analyze import analyze
from buckler.files.fight import load_fight, revise
from buckler.files.rules import parse_rules
from buckler.reports.figures import percent

ROW = ["hit", "block", "hit", "double"]
# The first result of all may have to wait for kernels to compile.
FIRST = {"timeout": 180_000}


def wins(fight):
    return percent(analyze(fight).win[fight.sides[0]])


def shown(page, column):
    return page.locator(f"#result:not([aria-busy]) .win .{column}").first


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def test_from_an_edit_to_an_encounter(start_server, open_page, audit):
    server, duel = start_server(), load_fight("duel")
    edited = revise(duel, changes={"matrix.S": ROW})
    assert wins(edited) != wins(duel)
    page = open_page(f"{server.url}/lab")
    expect(shown(page, "edited")).to_have_text(wins(duel), **FIRST)
    page.get_by_label("Attacker S, defender CS").select_option("hit")
    expect(shown(page, "edited")).to_have_text(wins(edited))
    expect(shown(page, "baseline")).to_have_text(wins(duel))
    expect(page.locator("#method")).to_have_text("Exact")
    expect(page.locator("#odds tr", has_text="Drop").locator(".change")).to_have_text("-12.2")

    page.reload()
    expect(page.get_by_label("Attacker S, defender CS")).to_have_value("hit")
    expect(shown(page, "edited")).to_have_text(wins(edited))

    page.get_by_label("Vary").select_option("Wulf.dx")
    page.get_by_label("Values", exact=True).fill("10..12")
    press(page, "Run the sweep")
    sweep = page.locator(".job", has_text="Sweep of Wulf.dx")
    expect(sweep.get_by_role("row", name=re.compile("^11 "))).to_contain_text(wins(edited), **FIRST)
    expect(sweep.locator("img")).not_to_have_js_property("naturalWidth", 0)

    page.get_by_label("Weapons", exact=True).select_option("all")
    press(page, "Run the tournament")
    tournament = page.locator(".job", has_text="Tournament of")
    expect(tournament.locator("progress")).to_have_attribute("value", re.compile("."), **FIRST)
    audit(page)
    tournament.get_by_role("button", name="Cancel").click()
    expect(tournament).to_contain_text("Cancelled")

    with page.expect_download() as download:
        press(page, "Download them")
    assert list(parse_rules(download.value.path().read_bytes()).matrix.S) == ROW
    press(page, "Save the rules")
    page.get_by_role("dialog").get_by_label("Name").fill("sharp")
    page.keyboard.press("Enter")
    expect(page.get_by_label("Base rules")).to_contain_text("sharp")
    assert list(parse_rules((server.home / "rules/sharp.toml").read_bytes()).matrix.S) == ROW

    press(page, "Start an encounter")
    page.wait_for_url("**/encounters/*")
    exported = server.http.get(f"/api/encounters/{page.url.rpartition('/')[2]}/export")
    assert re.search(r"\W+".join(["S", *ROW]), exported.text.replace("\\n", " "))


def test_a_late_reply_never_replaces_a_newer_one(server, open_page):
    page = open_page(f"{server.url}/lab")
    expect(shown(page, "edited")).to_be_visible(**FIRST)
    held = []
    page.route("**/api/lab/result", lambda route: held.append(route), times=1)
    cell = page.get_by_label("Attacker S, defender CS")
    cell.select_option("triple")
    expect(page.locator("#waiting")).to_be_visible()
    cell.select_option("hit")
    newer = wins(revise(load_fight("duel"), changes={"matrix.S": ROW}))
    expect(shown(page, "edited")).to_have_text(newer)
    held[0].fulfill(response=held[0].fetch())
    page.wait_for_timeout(200)
    expect(shown(page, "edited")).to_have_text(newer)


def test_gear_faults_and_the_other_game_on_a_phone(server, open_page, audit):
    page = open_page(f"{server.url}/lab", phone=True, dark=True, expected="409")
    press(page, "Gear")
    press(page, "Add to the weapons")
    page.get_by_role("dialog").get_by_label("Name").fill("<b>Æxe</b>")
    page.keyboard.press("Enter")
    damage = page.get_by_label("<b>Æxe</b>: Damage")
    damage.fill("lots")
    expect(damage).to_have_accessible_description(re.compile("not dice"))
    audit(page)
    damage.fill("3d")
    press(page, "Fighters")
    page.locator("#sheets").get_by_label("Weapon", exact=True).first.select_option("<b>Æxe</b>")
    axe = {"weapons.axe": {"damage": "3d", "kind": "sword"}, "Ragnar.weapon": "axe"}
    armed = wins(revise(load_fight("duel"), changes=axe))
    expect(page.locator("#ticker")).to_contain_text(f"Wins for Ragnar: {armed}", **FIRST)

    page.get_by_label("Base rules").select_option("iconoclast")
    expect(page.get_by_label("Parry wear")).to_be_attached()
    fight = load_fight(page.get_by_label("Fight", exact=True).input_value())
    first = fight.fighters[0]
    page.get_by_label("Combat", exact=True).first.press("ArrowUp")
    better = revise(fight, changes={f"{first.name}.combat": first.combat + 1})
    expect(shown(page, "edited")).to_have_text(wins(better), **FIRST)
    expect(shown(page, "baseline")).to_have_text(wins(fight))
    audit(page)

    for _ in range(2):
        press(page, "Save the rules")
        page.get_by_role("dialog").get_by_label("Name").fill("twice")
        page.keyboard.press("Enter")
        expect(page.get_by_label("Base rules")).to_contain_text("twice")
    press(page, "Replace them")
    expect(page.get_by_role("dialog")).to_have_count(0)
    assert server.http.delete("/api/rules/twice").status_code == 204

    page.get_by_label("Base rules").select_option("tft-block")
    expect(shown(page, "edited")).to_have_text(armed)
