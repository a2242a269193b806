"""The worked examples of the two texts, played on the state machines."""

import pytest

# Against 11.
THROWS = {"CS": (2, 2, 3), "S": (1, 2, 4), "F": (3, 5, 6), "CF": (4, 4, 5)}


@pytest.mark.parametrize(("faces", "level"), [((2, 2, 3), "CS"), ((4, 4, 5), "CF")])
def test_doubles_against_11(tft, faces, level):
    bout = tft().do("attack:Bob")
    assert bout.asks == "Ann attack 11"
    assert bout.do(faces).log[-1].data == {"attack": level}


@pytest.mark.parametrize(
    ("attack", "defense", "damage", "weapon"),
    [
        ("CS", "CS", 0, "held"),
        ("CS", "S", 2, "held"),
        ("CS", "F", 4, "held"),
        ("CS", "CF", 6, "held"),
        ("S", "CS", 0, "ground"),
        ("S", "S", 0, "held"),
        ("S", "F", 2, "held"),
        ("S", "CF", 4, "held"),
        ("F", "CS", 0, "ground"),
        ("F", "S", 0, "held"),
        ("F", "F", 0, "held"),
        ("F", "CF", 2, "held"),
        ("CF", "CS", 0, "gone"),
        ("CF", "S", 0, "ground"),
        ("CF", "F", 0, "held"),
        ("CF", "CF", 0, "held"),
    ],
)
def test_the_sixteen_cells(tft, attack, defense, damage, weapon):
    bout = tft(Bob={"shield": "small"}).do("attack:Bob", THROWS[attack])
    assert bout.asks == "Bob defense 11"
    bout.do(THROWS[defense], *[(1, 1)] * bool(damage))
    assert (20 - bout.health("Bob"), bout.body("Ann").main) == (damage, weapon)
    assert bout.asks == "Bob action"


def test_a_simple_block_spares_the_attack_roll(tft):
    bout = tft("tft-simple-block").do("attack:Bob")
    assert bout.asks == "Bob defense 10"
    assert bout.do(10).asks == "Bob action"
    assert tft("tft-simple-block").do("attack:Bob", 11).asks == "Ann attack 11"


@pytest.mark.parametrize(
    ("shield", "attack", "defense"), [("small", 10, 11), ("large", 9, 12), ("tower", 8, 13)]
)
def test_shields_add_to_defense_and_stop_nothing(tft, shield, attack, defense):
    bout = tft(Bob={"shield": shield}).do("attack:Bob", THROWS["S"])
    assert bout.asks == f"Bob defense {defense}"
    assert bout.do(THROWS["F"], 4).health("Bob") == 16
    assert bout.do("attack:Ann").asks == f"Bob attack {attack}"


@pytest.fixture
def struck(example):
    """Cade has rolled 20 with the katana in beat 2."""
    bout = example("cade-and-terek")
    assert (bout.state.beat, bout.asks) == (2, "Cade action")
    return bout.do("attack:Terek", 20)


def test_terek_has_three_options_against_20_in_beat_3(struck):
    assert (struck.state.beat, struck.options) == (3, ["absorb", "dodge", "deflect"])
    assert struck.do("absorb").health("Terek") == 70
    assert struck.do("wait").asks == "Terek action"


def test_terek_dodges_on_21_to_30_only(struck):
    dodging, taken = struck.do("dodge").state, {}
    for roll in range(1, 101):
        struck.state = dodging
        taken[roll] = 90 - struck.do(roll).health("Terek")
    assert taken == {roll: 0 if 21 <= roll <= 30 else 20 for roll in range(1, 101)}


def test_after_a_dodge_terek_can_do_nothing_about_the_next_blow(struck):
    struck.do("dodge", 25, "attack:Terek", 40)
    assert (struck.health("Terek"), struck.state.round, struck.asks) == (50, 2, "Cade action")


def test_tereks_deflect_on_25_leaves_15_and_costs_beat_4_alone(struck):
    assert struck.do("deflect", 25).health("Terek") == 75
    assert (struck.state.beat, struck.asks) == (4, "Cade action")
    struck.do("attack:Terek", 10)
    assert (struck.state.beat, struck.asks) == (5, "Terek reaction")


def test_twice_the_damage_deflects_it_all(example):
    assert example("cade-and-terek").do("attack:Terek", 10, "deflect", 20).health("Terek") == 90


def test_josef_and_bobby_both_dodge_in_beat_5(example):
    bout = example("josef-and-bobby")
    assert (bout.state.beat, bout.asks) == (1, "Josef action")
    bout.wait_until(1, 4).do("attack:Bobby", 20, "attack:Josef", 20)
    assert bout.state.beat == 5
    bout.do("dodge", 40, "dodge", 40)
    turns = []
    while bout.state.round == 2:
        turns.append((bout.state.beat, bout.asks))
        bout.do("wait")
    assert turns == [(2, "Josef action"), (4, "Josef action"), (4, "Bobby action")]
