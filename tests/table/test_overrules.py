"""The referee's rulings, at awkward moments above all."""

import pytest
from table.playing import (
    asked,
    fighter,
    iconoclast,
    lasting,
    options,
    pending,
    play,
    remove,
    set_,
    texts,
    tft,
)

from buckler import BucklerError, IllegalError

FOUR = [{"name": name, "side": side} for name, side in zip("ABCD", "XYXY", strict=True)]
TFT_FOUR = tft(*(each | {"dx": 14 - place} for place, each in enumerate(FOUR)))
ICO_FOUR = iconoclast(*FOUR)


def rest_of_turn(fight):
    """Who is asked to act until the round, or in Iconoclast the beat, is out."""
    clock, order = ("round", "beat"), ""
    now = [fight.document().get(key) for key in clock]
    while [fight.document().get(key) for key in clock] == now:
        order += pending(fight)["fighter"]
        fight.answer("wait")
    return order


@pytest.mark.parametrize("four", [TFT_FOUR, ICO_FOUR], ids=["tft", "iconoclast"])
@pytest.mark.parametrize(
    ("doings", "left"),
    [
        (["wait", remove("A")], "BCD"),
        (["wait", remove("B")], "CD"),
        (["attack:B", remove("A")], "BCD"),
        (["attack:B", remove("B")], "ACD"),
        (["attack:B", "10", remove("B")], "CD"),
    ],
    ids=["acted", "acting", "attacking", "defender-before-dice", "defender-after-dice"],
)
def test_removing_a_fighter_skips_nobody_and_repeats_nobody(start, four, doings, left):
    fight = start(four, *doings, options={"criticals": "extremes"} if four == TFT_FOUR else {})
    assert rest_of_turn(fight) == left


def test_removing_one_who_is_reacting(start):
    fight = start(ICO_FOUR, "attack:B", "25", "wait", "wait", "wait", "dodge", remove("B"))
    assert (fight.document()["beat"], asked(fight)) == (4, ("A", "action"))


@pytest.mark.parametrize("four", [TFT_FOUR, ICO_FOUR], ids=["tft", "iconoclast"])
def test_removing_everybody_ends_the_fight_and_newcomers_restart_it(start, four):
    fight = start(four, "attack:B", remove("X", "Y"))
    assert (pending(fight)["kind"], pending(fight)["winner"]) == ("end", None)
    sheet = {"st": 9, "dx": 9} if four == TFT_FOUR else {"pa": 30, "combat": 9, "trauma": 9}
    play(fight, *({"do": "add", "fighter": {"name": name} | sheet} for name in "AB"))
    assert pending(fight)["kind"] == "decision"
    assert [each["number"] for each in fight.document()["fighters"]] == [4, 5]


def test_every_field_can_be_set_to_what_it_is(start):
    for example in ("wolves", "crew-and-guards"):
        fight = start(example)
        state = fight.document()
        name, fields = state["fighters"][0]["name"], state["fighters"][0]["fields"]
        assert list(fields) == [each["name"] for each in state["editable"]]
        play(fight, set_(name, **{key: it for key, it in fields.items() if it is not None}))
        assert texts(fight)[-1] == f"{name}: no change."


def test_setting_fields_is_forgiving_and_logged(start):
    duel = start("duel", set_("wulf", ST="15", Armour="Half Plate", prone="yes", name="Ulf"))
    assert fighter(duel, "Ulf")["health"] == 15
    assert fighter(duel, "Ulf")["conditions"] == ["prone"]
    assert "armor none to half-plate" in texts(duel)[-1]
    assert options(duel)["attack:Ulf"]["odds"]["attack"] == 15


def test_cover_is_given_worn_and_taken_away(start):
    fight = start("cade-and-terek", set_("Terek", cover={"dv": 15, "capacity": 20}), "attack", "25")
    assert options(fight)["absorb"]["odds"]["mean_damage"] == 5
    play(fight, "absorb", set_("Terek", **{"cover.dv": 9}))
    assert "cover (DV 9, 5 left)" in fighter(fight, "Terek")["gear"]
    assert fighter(play(fight, set_("Terek", cover="none")), "Terek")["fields"]["cover_left"] == 0


def test_a_defender_who_loses_his_guard_in_mid_attack(start):
    duel = start("duel", "attack", "2 2 3", set_("Wulf", shield="none"))
    assert (asked(duel), pending(duel)["goal"]) == (("Wulf", "defense"), 11)
    play(duel, set_("Wulf", weapon="none"))
    assert (asked(duel), pending(duel)["faces_matter"]) == (("Ragnar", "attack"), False)
    stock = start("duel", "attack", set_("Wulf", prone=True), rules="tft")
    assert asked(stock) == ("Ragnar", "attack")


def test_a_deflect_without_its_weapon_is_chosen_anew(start):
    fight = start("cade-and-terek", "attack", "25", "deflect", set_("Terek", weapon="none"))
    assert list(options(fight)) == ["absorb", "dodge"]
    play(fight, "dodge", set_("Terek", lockout=1))
    assert fighter(fight, "Terek")["health"] == 70


@pytest.mark.parametrize(
    ("dice", "faces", "damage"),
    [("1d6−2", "6", 4), ("1D6", "3", 3), ("d6+2", "1", 3), ("2d", "12", 12), ("5", "", 5)],
)
def test_damage_dice_as_people_type_them(start, dice, faces, damage):
    dealt = {"do": "damage", "fighters": ["Ragnar"], "dice": dice, "faces": faces}
    assert fighter(start("duel", dealt), "Ragnar")["health"] == 12 - damage + 1
    assert fighter(start("duel", dealt | {"armor": False}), "Ragnar")["health"] == 12 - damage


def test_damage_to_a_side_stuns_and_wears_armor(start):
    wolves = start("wolves", {"do": "damage", "fighters": "Wolves", "dice": "6"})
    assert [it["conditions"] for it in wolves.document()["fighters"][3:]] == [["stunned"]] * 3
    crew = start("crew-and-guards", {"do": "damage", "fighters": "Cade", "dice": "20"})
    assert (fighter(crew, "Cade")["health"], fighter(crew, "Cade")["fields"]["armor_left"]) == (
        75,
        45,
    )


def test_modifiers_last_their_rounds_or_until_ended(start):
    dark = {"do": "modifier", "name": "darkness", "amount": -2, "rounds": 2}
    spell = {
        "do": "modifier",
        "name": "bless",
        "amount": 1,
        "rolls": "attack",
        "fighters": "Ragnar",
    }
    duel = start("duel", dark, spell)
    goals = []
    for _ in range(3):
        odds = options(duel)["attack:Wulf"]["odds"]
        goals.append((odds["attack"], odds["defense"]))
        play(duel, "wait", "wait")
    assert goals == [(10, 11), (10, 11), (12, 13)]
    assert play(duel, {"do": "end-modifier", "name": "Bless"}).document()["modifiers"] == []


@pytest.mark.parametrize("four", [TFT_FOUR, ICO_FOUR], ids=["tft", "iconoclast"])
def test_the_referee_says_who_acts(start, four):
    assert rest_of_turn(start(four, {"do": "turn", "fighter": "C"})) == "CABD"
    assert rest_of_turn(start(four, "wait", {"do": "turn", "fighter": "A"})) == "ABCD"
    with pytest.raises(IllegalError, match="under way"):
        start(four, "attack:B", {"do": "turn", "fighter": "C"})


@pytest.mark.parametrize(
    ("overrule", "cause"),
    [
        (set_("Wulf", helth=3), 'did you mean "health"'),
        (set_("Wulf", weapon="lightsaber"), "unknown weapon"),
        (set_("Wulf", dx=-1), "dx: must be at least 0"),
        (set_("Wulf", name="ragnar"), "already"),
        (set_("Wulf", backup="none", backup_at="held"), "no such weapon"),
        (set_("Wolf", health=3), 'did you mean "Wulf"'),
        ({"do": "damage", "fighters": "Wulf", "dice": "2d6x"}, "not dice"),
        ({"do": "damage", "fighters": "Wulf", "dice": "1d", "faces": "7"}, "no face 7"),
        ({"do": "add", "fighter": {"name": "Orc", "st": 9}}, "dx: is missing"),
        ({"do": "add", "fighter": {"name": "Orc", "st": 9, "dx": 9, "count": 500}}, "at most 500"),
        ({"do": "note", "text": "x" * 3000}, "limit"),
        ({"do": "smite"}, "unknown overrule"),
    ],
)
def test_a_wrong_overrule_names_its_cause_and_changes_nothing(start, overrule, cause):
    duel = start("duel")
    before = duel.document()
    with pytest.raises(BucklerError, match=cause):
        duel.overrule(overrule)
    assert duel.document() == before


def test_a_side_left_to_tactics_is_never_asked(start):
    wolves = start("wolves", auto=["Wolves"])
    wolf = {"name": "Alpha", "side": "wolves", "st": 12, "dx": 15, "weapon": "bite"}
    wolves.overrule({"do": "add", "fighter": wolf})
    while (now := pending(wolves))["kind"] != "end":
        assert now["fighter"] in ("Ragnar", "Sigrid", "Orm")
        wolves.answer(now["options"][0]["id"] if now["kind"] == "decision" else "")
    assert any(text.startswith("Alpha attacks") for text in texts(wolves))


def test_leaving_everyone_to_tactics_is_one_step(start):
    duel = start("duel")
    before = lasting(duel)
    duel.auto("Ragnar", "Wulf")
    assert pending(duel)["kind"] == "end"
    duel.undo()
    assert lasting(duel) == before


@pytest.mark.parametrize(
    "endless",
    [
        tft({"name": "A", "stops": 100}, {"name": "B", "stops": 100}),
        iconoclast({"name": "A", "pa": 5}, {"name": "B", "pa": 5}),
    ],
    ids=["tft", "iconoclast"],
)
def test_tactics_pause_in_a_fight_that_cannot_end(start, endless, monkeypatch):
    monkeypatch.setattr("buckler.limits.IDLE_ROUNDS", 20)
    fight = start(endless, auto=["A", "B"])
    assert (pending(fight)["paused"], fight.document()["round"]) == (True, 21)
    assert play(fight, "").document()["round"] == 41
