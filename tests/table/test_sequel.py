"""A second fight is the same campaign."""

import pytest
from table.playing import fighter, hurt, names, play, set_, texts, tft

from buckler import IllegalError, load_fight, parse_fight
from buckler.files.fight import parse_foes

PARTY = ["Ragnar", "Sigrid", "Orm"]
WOLVES = ["Wolf 1", "Wolf 2", "Wolf 3"]
ANN = {"name": "Ann", "side": "Party"}
ORC = {"name": "Orc", "side": "Orcs"}
WARG = """
[[fighters]]
name = "Warg"
st = 12
dx = 12
weapon = "bite"
shield = "large"
[weapons.bite]
damage = "3d"
kind = "natural"
"""


def test_a_file_of_foes_only_is_enough(store, start, command, tmp_path):
    first, file = start("wolves", hurt("Wolves")), tmp_path / "warg.toml"
    file.write_text(WARG, encoding="utf-8")
    assert names(store.again(first.id, file)) == [*PARTY, "Warg"]
    status, printed = command("encounters", "again", first.id, file, "--carry")
    assert (status, "Warg: Warg" in printed) == (0, True)


@pytest.mark.parametrize("side", ["Party", "Friends"])
def test_an_examples_heroes_stay_out_unless_they_are_asked_for(store, start, side):
    first = start(tft(ANN | {"side": side}, ORC), hurt("Orc"))
    second = store.again(first.id, "wolves")
    assert names(second) == ["Ann", *WOLVES]
    assert texts(second)[0] == "Left out (the file's own heroes): Ragnar, Sigrid, Orm."
    assert names(store.again(first.id, "wolves", sides=["party", "wolves"])) == [
        "Ann",
        *PARTY,
        *WOLVES,
    ]
    assert names(store.again(first.id, "duel")) == ["Ann", "Wulf"]


def test_a_recruit_in_the_partys_own_file_joins_and_a_list_of_foes_is_whole(store, start):
    first = start(tft(ANN, ORC), hurt("Orc"))
    recruit = parse_fight(tft(ORC, ANN, ANN | {"name": "Bo"}))
    assert names(store.again(first.id, recruit)) == ["Ann", "Orc", "Bo"]
    beasts = parse_fight(tft(*({"name": it} for it in ("Bear", "Boar", "Elk"))))
    assert names(store.again(first.id, beasts)) == ["Ann", "Bear", "Boar", "Elk"]


def test_the_fallen_stay_fallen_and_the_renamed_stay_one(store, start):
    fight = start("wolves", hurt("Wolves", "Orm"), set_("Sigrid", name="Siggy"))
    ids = [fighter(fight, it)["id"] for it in ("Ragnar", "Siggy")]
    for file in ("wolves", None, "wolves", "wolves"):
        fight = play(store.again(fight.id, file), hurt("Wolves"))
        assert names(fight) == ["Ragnar", "Siggy", *WOLVES]
    assert [fighter(fight, it)["id"] for it in ("Ragnar", "Siggy")] == ids


def test_new_foes_join_an_unfinished_fight_whatever_their_names(store, start):
    first = start("wolves", hurt("Wolf 1"), {"do": "sight", "fighters": "Wolves", "sight": "open"})
    second = store.again(first.id, "wolves")
    assert names(second) == [*PARTY, "Wolf 2", "Wolf 3", "Wolf 1", "Wolf 4", "Wolf 5"]
    assert "The last fight was not over, so all go on: Party, Wolves." in texts(second)
    assert [it["sight"] for it in second.document()["fighters"][3:]] == ["open"] * 2 + ["seen"] * 3
    assert names(store.again(first.id, "wolves", survivors="Party")) == [*PARTY, *WOLVES]
    namesake = parse_foes(tft(ORC | {"name": "Orm"}), first.fight.rules)
    assert names(store.again(first.id, namesake, survivors="Party")) == [*PARTY, "Orm 2"]


def test_house_rules_go_along_unless_the_files_are_asked_for(store, start, command):
    first = start("duel", hurt("Wulf"), options={"parry_dx": 2})
    kept, files = (store.again(first.id, "wolves", rules=it) for it in (None, "file"))
    assert [it.fight.rules.options.parry_dx for it in (kept, files)] == [2, 0]
    assert "The rules are still tft-block (edited), not the file's tft-block." in texts(kept)
    assert store.again(kept.id, "wolves").document()["rules_label"] == "tft-block (edited)"
    for flags, parry in (([], 2), (["--file-rules"], 0), (["--option", "parry_dx=1"], 1)):
        command("encounters", "again", first.id, "wolves", "--fresh", *flags)
        assert store.open(store.list()[0].id).fight.rules.options.parry_dx == parry


def test_the_rules_are_remarked_on_only_if_the_foes_file_has_others(store, start):
    first = start("duel", hurt("Wulf"), options={"parry_dx": 2})
    foes = 'fighters = [{ name = "Orc", st = 9, dx = 9 }]\n'
    for more, remarks in (
        ("", []),
        ('[weapons.claw]\ndamage = "1d"\nkind = "natural"', []),
        ("[options]\nparry_dx = 1", ["The rules are still the last fight's, not the file's own."]),
    ):
        second = store.again(first.id, parse_foes(foes + more, first.fight.rules))
        assert [it for it in texts(second) if it.startswith("The rules")] == remarks


@pytest.mark.parametrize("rules", ["keep", "file"])
def test_namesake_weapons_keep_their_own_numbers(store, start, rules):
    first = start("wolves", hurt("Party"))
    second = store.again(first.id, parse_foes(WARG, load_fight("duel").rules), rules=rules)
    weapons = second.fight.rules.weapons
    bites = [weapons[fighter(second, it)["weapon"]].damage for it in ("Wolf 1", "Warg")]
    assert list(map(str, bites)) == ["1d6+1", "3d6"]


def test_a_preview_starts_nothing_and_names_what_is_wrong(store, start):
    first = start("wolves", hurt("Wolves", "Orm"))
    plan = store.preview_again(first.id, "wolves")
    listed = [[it["name"] for it in plan[key]] for key in ("going_on", "joining", "left_out")]
    assert (listed, plan["problem"]) == ([PARTY[:2], WOLVES, ["Orm"]], None)
    assert "no foe" in store.preview_again(first.id, "wolves", sides=[])["problem"]
    with pytest.raises(IllegalError, match="unknown side"):
        store.again(first.id, "wolves", sides=["Orcs"])
    assert len(store.list()) == 1
