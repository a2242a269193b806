"""Each rule and option of Iconoclast, as docs/rules.md states it."""

import pytest

from buckler.games.iconoclast.exchange import losing

# A second attacker, who goes just after Cade. Terek's Target is 80 where he is ABLE.
DEX = {"pa": 30, "combat": 30, "side": "Cade", "weapon": {"multiplier": 10}}
ABLE = {"combat": 65}


def turns(bout, name):
    """The beats of round 1 in which a fighter may act."""
    beats = []
    while bout.state.round == 1:
        beats += [bout.state.beat] * (bout.asks == f"{name} action")
        bout.do("wait")
    return beats


@pytest.mark.parametrize(
    ("terek", "beats"),
    [
        ({"pa": 40}, [1, 2, 4]),
        ({"pa": 39}, [2, 4]),
        ({"pa": 30}, [2, 4]),
        ({"pa": 29}, [4]),
        ({"pa": 11}, [4]),
        ({"pa": 10}, []),
        ({"pa": 10, "sixth_beat": True}, [6]),
        ({"first_beat": 2}, [2, 4]),
    ],
)
def test_action_beats(iconoclast, terek, beats):
    bout = iconoclast(Terek=terek)
    assert turns(bout, "Terek") == beats
    assert bool(bout.state.fight.warnings) == (not beats)


@pytest.mark.parametrize(("pa", "beat"), [(20, 3), (19, 5), (10, 5)])
def test_without_early_reactions_a_blow_waits_for_his_first_beat(iconoclast, pa, beat):
    bout = iconoclast({"react_before_first_beat": False}, Terek={"pa": pa}).do("attack:Terek", 20)
    while bout.asks != "Terek reaction":
        bout.do("wait")
    assert (bout.state.round, bout.state.beat) == (1, beat)


def test_higher_pa_goes_first_then_file_order_in_action_and_lot_in_reaction(iconoclast):
    assert iconoclast(Terek={"pa": 36}).asks == "Terek action"
    bout = iconoclast(Terek={"pa": 35})
    assert bout.do("attack:Terek", 20, "attack:Cade", 20).asks == "lot Cade Terek"


@pytest.mark.parametrize(
    ("weapon", "roll", "damage"),
    [
        ({"multiplier": 7}, 1, 4),
        ({"multiplier": 7}, 9, 4),
        ({"multiplier": 7}, 10, 7),
        ({"multiplier": 7}, 59, 35),
        ({"multiplier": 7}, 100, 70),
        ({"multiplier": 7, "max_damage": 30}, 59, 30),
        ("fist", 59, 5),
    ],
)
def test_the_blow(iconoclast, weapon, roll, damage):
    bout = iconoclast(Cade={"weapon": weapon, "attack_bonus": 40})
    assert bout.do("attack:Terek", roll, "absorb").health("Terek") == 90 - damage


def test_an_attack_lands_up_to_its_target(iconoclast):
    assert iconoclast().do("attack:Terek", 60).asks == "Terek reaction"
    assert iconoclast().do("attack:Terek", 61).asks == "Cade action"


def test_a_blow_of_beat_6_lands_in_the_next_round(iconoclast):
    bout = iconoclast(Cade={"sixth_beat": True}).wait_until(1, 6).do("attack:Terek", 20, "wait")
    assert (bout.state.round, bout.state.beat, bout.asks) == (2, 3, "Terek reaction")


def test_the_defense_target(iconoclast):
    def target(reaction, ranged=False, **terek):
        weapon = {"multiplier": 1, "foe_defense": -7, "ranged": ranged}
        terek |= {"defense_bonus": 2, "ranged_defense_bonus": 20}
        terek |= {"weapon": {"multiplier": 1, "deflect_bonus": 5}}
        bout = iconoclast(Cade={"weapon": weapon}, Terek=terek)
        return bout.do("attack:Terek", 20, reaction).pending.goal

    assert [target("dodge"), target("dodge", ranged=True), target("deflect")] == [25, 45, 30]
    assert target("deflect", shield={"deflect_bonus": 1}) == 26


def test_a_deflect_needs_something_to_deflect_with(iconoclast):
    assert iconoclast(Terek={"weapon": "fist"}).do("attack:Terek", 20).options == [
        "absorb",
        "dodge",
    ]
    assert (
        "deflect"
        in iconoclast(Terek={"weapon": "fist", "shield": {}}).do("attack:Terek", 20).options
    )


@pytest.mark.parametrize(
    ("terek", "reaction", "beats"),
    [
        ({}, "dodge", [1, 2]),
        ({"sixth_beat": True}, "dodge", [1, 2, 6]),
        ({"sixth_beat": True, "dodge_cost": 3}, "dodge", [1, 2]),
        ({"dodge_cost": 0}, "dodge", [1, 2, 4]),
        ({}, "deflect", [1, 2]),
        ({"deflect_cost": 0}, "deflect", [1, 2, 4]),
    ],
)
def test_a_failed_reaction_costs_its_beats_too(iconoclast, terek, reaction, beats):
    bout = iconoclast(Terek=terek | {"first_beat": 1}).do("wait", "attack:Terek", 20, "wait")
    assert [1, 2, *turns(bout.do(reaction, 99), "Terek")] == beats


def test_the_unseen_can_only_be_absorbed(iconoclast):
    for bout in (
        iconoclast(Cade={"unseen": True}).do("attack:Terek", 20),
        iconoclast().do("attack:Terek", 20, unseen=True),
    ):
        assert (bout.health("Terek"), bout.asks) == (70, "Cade action")
    bout = iconoclast(Cade={"unseen": True}, Dex=DEX).do("attack:Terek", 40, "attack:Terek", 10)
    assert bout.do("dodge", 11).health("Terek") == 50


def two_blows(iconoclast, options=None, **terek):
    """Blows of 20 and 10 land on Terek. His Target is 80 against the first and 70 the second."""
    dex = DEX | {"weapon": {"multiplier": 10, "foe_defense": -10}}
    bout = iconoclast(options, Terek=ABLE | terek, Dex=dex)
    return bout.do("attack:Terek", 20, "attack:Terek", 10)


def test_one_roll_against_the_total_with_the_lowest_target(iconoclast):
    assert two_blows(iconoclast).do("dodge").asks == "Terek defense 70"
    assert two_blows(iconoclast).do("dodge", 30).health("Terek") == 60
    assert two_blows(iconoclast).do("dodge", 31).health("Terek") == 90
    # 18 comes off the first blow, so armor has only 2 of that one to soak, and 5 of the second.
    assert two_blows(iconoclast, armor={"dv": 5}).do("deflect", 48).health("Terek") == 85


def test_a_roll_against_each_blow_for_one_cost(iconoclast):
    bout = two_blows(iconoclast, {"several_blows": "each"}).do("deflect")
    assert bout.asks == "Terek defense 80"
    assert (bout.do(25).asks, bout.health("Terek")) == ("Terek defense 70", 90)
    assert bout.do(60).health("Terek") == 75
    assert bout.do("attack:Terek", 10, "wait").asks == "Terek reaction"


def test_cover_soaks_before_armor_and_both_wear(iconoclast):
    layers = {"cover": {"dv": 8, "capacity": 11}, "armor": {"dv": 9, "capacity": 50}}
    body = two_blows(iconoclast, **layers).do("absorb").body("Terek")
    assert (body.health, body.wear.cover, body.wear.armor) == (87, 0, 34)


def test_what_deflects_wears_only_under_parry_wear(iconoclast):
    terek = ABLE | {"weapon": {"multiplier": 4, "capacity": 6}, "shield": {"capacity": 12}}
    assert iconoclast(Terek=terek).do("attack:Terek", 20, "deflect", 40).health("Terek") == 90
    bout = iconoclast({"parry_wear": True}, Terek=terek)
    assert bout.do("attack:Terek", 20, "deflect", 40).health("Terek") == 82
    assert bout.do("attack:Terek", 20, "deflect", 40).health("Terek") == 68
    assert bout.do("attack:Terek", 20).options == ["absorb", "dodge"]
    assert bout.do("absorb", "wait", "attack:Cade", 50, "absorb").health("Cade") == 85


@pytest.mark.parametrize(
    ("answers", "asks"),
    [
        (("deflect", 60), "Terek attack 80"),
        (("deflect", 59), "Cade action"),
        (("dodge", 60), "Cade action"),
    ],
)
def test_a_riposte_needs_all_the_seen_damage_deflected(iconoclast, answers, asks):
    assert two_blows(iconoclast, riposte=True).do(*answers).asks == asks


def test_a_riposte_goes_at_the_first_sender_and_lands_in_the_next_reaction_beat(iconoclast):
    bout = two_blows(iconoclast, riposte=True).do("deflect", 60, 50)
    assert (bout.state.beat, bout.body("Terek").foe) == (4, None)
    assert bout.do("wait", "wait", "absorb").health("Cade") == 70


@pytest.mark.parametrize(("roll", "end"), [(20, "draw"), (10, "won by Terek")])
def test_a_blow_lands_though_its_sender_is_down(iconoclast, roll, end):
    bout = iconoclast(Cade={"trauma": 4}, Terek={"trauma": 20}).wait_until(1, 4)
    assert bout.do("attack:Terek", roll, "attack:Cade", 10, "absorb").asks == "Terek reaction"
    assert bout.do("absorb").asks == end


@pytest.mark.parametrize("tactics", ["absorb", "dodge", "deflect"])
def test_fixed_tactics_react_only_with_hope(iconoclast, tactics):
    assert iconoclast(Terek={"tactics": tactics}).do("attack:Terek", 29).habit == (tactics,)
    assert iconoclast(Terek={"tactics": tactics}).do("attack:Terek", 30).habit == ("absorb",)


def test_lost_beats_are_listed_as_a_player_would():
    assert [losing([4, 5, 6][:count]) for count in (1, 2, 3)] == [
        "loses beat 4",
        "loses beats 4 and 5",
        "loses beats 4, 5 and 6",
    ]
