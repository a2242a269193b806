"""What the board shows is what happened."""

from table.playing import iconoclast, pending, play, tft

from buckler import load_fight, log_text

CROWD = [
    {"name": "Hero", "dx": 16, "st": 90},
    {"name": "Orc", "side": "Orcs", "count": 3, "st": 90},
]


def test_the_beat_of_a_dodge_is_not_shown_as_lost(start):
    fight = start(iconoclast({"name": "A"}, {"name": "B", "pa": 30}), "wait", "wait")
    play(fight, "attack", "25", "attack", "25", "dodge 50")
    state = fight.document()
    assert (state["beat"], state["pending"]["fighter"]) == (5, "B")
    assert [it["beat"] for it in state["timeline"] if it["lost"] == ["A"]] == [6, 1]


def test_a_beat_stays_lost_for_one_who_absorbs_in_it_locked_out(start):
    ally = {"name": "C", "side": "A", "pa": 25}
    fight = start(
        iconoclast({"name": "A", "pa": 35, "dodge_cost": 3}, {"name": "B", "pa": 30}, ally)
    )
    play(fight, "wait", "attack:A", "25", "dodge 50")
    play(fight, "attack:A", "25", "attack:B", "25")
    state = fight.document()
    assert (state["beat"], state["pending"]["fighter"]) == (5, "B")
    assert "A is locked out, and absorbs" in log_text(fight)
    for shown in (state, fight.player_view(["A"])):
        assert [it["beat"] for it in shown["timeline"] if it["lost"] == ["A"]] == [5, 6]


def test_health_above_the_full_is_remarked_on(start):
    fight = start("duel")
    for change, remarks in (("-2", 0), ("+2", 0), ("+5", 1), ("-1", 1)):
        play(fight, {"do": "set", "fighter": "Wulf", "fields": {"health": change}, "typed": True})
        assert log_text(fight).count("Wulf is above his full health of 13") == remarks


def test_healing_takes_an_amount_with_a_plus_sign(start):
    fight = play(start("duel"), {"do": "set", "fighter": "Wulf", "fields": {"health": 5}})
    play(fight, {"do": "heal", "fighters": "Wulf", "dice": "+3"})
    assert "Wulf: health 5 to 8." in log_text(fight)


def test_every_cell_since_the_last_answer_is_shown(start, command):
    ally = {"name": "Ally", "side": "Hero", "dx": 3, "st": 90, "shield": "large", "stops": 99}
    fight = start(tft(*CROWD, ally, criticals="extremes"), auto=["Orcs", "Ally"])
    play(fight, {"do": "set", "fighter": "Hero", "fields": {"side": "Orcs"}}, "wait")
    cells = fight.document()["matrix"]["cells"]
    told = [line.text for line in fight.log() if line.kind == "cell"]
    assert len(cells) > 1
    assert [
        f"Matrix, {it['attack']} against {it['defense']}: {it['outcome']}." for it in cells
    ] == told
    printed = command("play", "--resume", fight.id, lines=["undo", "redo"])[1]
    assert all("{attacker} at {defender}: {outcome}".format(**it) in printed for it in cells)
    assert fight.player_view(["Hero"])["matrix"]["cells"] == cells
    play(fight, "undo", {"do": "sight", "fighters": "Ally", "sight": "hidden"}, "wait")
    assert (
        fight.document()["matrix"]["cells"] != fight.player_view(["Hero"])["matrix"]["cells"] == []
    )


def test_edited_rules_are_labelled_so(store, start, command, tmp_path):
    house = tmp_path / "house.toml"
    house.write_text('extends = "tft-block"\n[shields.large]\ndefense = 4\n', encoding="utf-8")
    for loading, label in (
        ({}, "tft-block"),
        ({"rules": house}, "house"),
        ({"rules": house, "options": {"parry_dx": 1}}, "house (edited)"),
        ({"options": {"parry_dx": 1}}, "tft-block (edited)"),
    ):
        wolves = store.create(load_fight("wolves", **loading))
        for shown in (wolves.document(), wolves.player_view(), store.list()[0]._asdict()):
            assert (shown["rules"], shown["rules_label"]) == (label.split()[0], label)
    assert label in log_text(wolves)
    assert label in command("play", "--resume", "last")[1] and label in command("encounters")[1]


def test_the_approach_is_counted_and_explained(start):
    wolves = start("wolves")
    assert wolves.document()["approach"] == 1
    assert "until round 2, only missile weapons can attack" in pending(wolves)["text"]
    play(wolves, *["wait"] * 6)
    assert (wolves.document()["approach"], pending(wolves)["text"][-3:]) == (0, "do?")
