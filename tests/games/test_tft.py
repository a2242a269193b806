"""Each rule and option of The Fantasy Trip, as docs/rules.md states it."""

import pytest

import buckler
from buckler.errors import FileError, IllegalError

CS, S, F, CF = (2, 2, 3), (1, 2, 4), (4, 5, 6), (5, 5, 4)
BITE = {"weapons": {"bite": {"damage": "1d+1", "kind": "natural"}}}
UNARMED = {"weapon": "none", "backup": "none"}


def outcome(bout):
    return next(it.kind for it in reversed(bout.log) if it.kind not in ("round", "damage"))


@pytest.mark.parametrize(
    ("dx", "outcomes"),
    [
        (11, "triple double" + " hit" * 7 + " miss" * 5 + " drop break"),
        (1, "triple double hit" + " miss" * 11 + " drop break"),
        (30, "triple double" + " hit" * 11 + " miss drop break"),
    ],
)
def test_the_stock_roll(tft, dx, outcomes):
    bouts = (tft("tft", Ann={"dx": dx}, Bob=UNARMED | {"dx": 0}) for _ in range(16))
    rolled = [outcome(bout.do("attack:Bob", total)) for total, bout in enumerate(bouts, start=3)]
    assert rolled == outcomes.split()


@pytest.mark.parametrize(
    ("dx", "outcomes"),
    [
        (11, "triple double" + " hit" * 6 + " miss" * 9 + " drop drop break break"),
        (30, "triple double" + " hit" * 14 + " miss drop drop break break"),
    ],
)
def test_the_roll_against_defend(tft, dx, outcomes):
    rolled = [
        outcome(tft("tft", Ann={"dx": dx}).do("attack:Bob", "defend", total))
        for total in range(4, 25)
    ]
    assert rolled == outcomes.split()


def test_defend_costs_the_action_and_lasts_the_round(tft):
    bout = tft("tft", Cy={"dx": 9}).do("attack:Bob", "defend", 15)
    assert bout.asks == "Cy action"
    assert bout.do("attack:Bob").pending.dice.number == 4
    assert bout.do(15, "attack:Bob").asks == "Bob defend"
    assert bout.do("take").pending.dice.number == 3


def test_who_may_defend(tft):
    assert tft("tft").do("attack:Bob", facing="side").asks == "Bob defend"
    assert tft("tft").do("attack:Bob", facing="rear").asks == "Ann attack 15"
    assert tft("tft").do("wait", "attack:Ann").asks == "Bob attack 10"
    assert tft("tft", Bob={"weapon": "longbow"}).do("attack:Bob").asks == "Ann attack 11"
    assert tft("tft", Ann={"weapon": "longbow"}, Bob=UNARMED).do("attack:Bob").asks == "Bob defend"
    assert tft("tft").do("attack:Bob").habit == ("take",)


def test_defend_ends_a_stun(tft):
    bout = tft("tft", Cy={"dx": 9}).do("attack:Bob", "take", 10, 5, "attack:Bob")
    assert bout.body("Bob").stunned
    assert not bout.do("defend").body("Bob").stunned


def test_adjusted_dx(tft):
    ann = {"dx": 20, "armor": "chain", "shield": "tower", "hits": 17}
    bout = tft(Ann=ann | {"attack_bonus": 1, "defense_bonus": -2})
    assert bout.do("attack:Bob").asks == "Ann attack 13"
    assert bout.do(F, F, "attack:Ann", F).asks == "Ann defense 15"
    assert tft(Ann={"st": 3, "dx": 14, "weapon": "dagger"}).do("attack:Bob").asks == "Ann attack 11"


def test_order_goes_by_attack_dx_without_bonuses_and_ties_by_lot(tft):
    assert tft(Bob={"attack_bonus": 5}).asks == "Ann action"
    assert tft(Ann={"shield": "tower"}).asks == "Bob action"
    bout = tft(Bob={"dx": 11}, Cy={"dx": 11})
    assert bout.asks == "lot Ann Bob Cy"
    assert bout.do("Bob", "wait").asks == "lot Ann Cy"
    assert bout.do("Cy", "wait", "wait").asks == "lot Ann Bob Cy"


@pytest.mark.parametrize(("facing", "goal", "health"), [("front", 11, 18), ("side", 13, 16)])
def test_a_shield_stops_damage_from_the_front_only(tft, facing, goal, health):
    bout = tft("tft", Bob={"shield": "large"}).do("attack:Bob", "take", facing=facing)
    assert bout.asks == f"Ann attack {goal}"
    assert bout.do(10, 4).health("Bob") == health


def test_who_can_block(tft):
    def after(facing="front", options=None, **fighters):
        return (
            tft("tft-simple-block", None, options, **fighters).do("attack:Bob", facing=facing).asks
        )

    bow, shield, swords = {"weapon": "longbow"}, {"shield": "small"}, "swords-and-shields"
    assert after("side", Bob=shield) == "Bob defense 10"
    assert after("side", Bob=UNARMED | shield) == "Ann attack 13"
    assert after("rear", Bob=shield) == "Ann attack 15"
    assert after(Bob=UNARMED | shield) == after(Ann=bow, Bob=shield) == "Bob defense 11"
    assert after(Ann=bow) == after(Bob=bow) == after(Bob=UNARMED) == "Ann attack 11"
    assert after(Bob={"weapon": "mace"}) == after(options={"blockers": swords}) == "Bob defense 10"
    assert after(options={"blockers": swords}, Bob={"weapon": "mace"}) == "Ann attack 11"
    assert after(options={"parry_dx": -2}) == "Bob defense 8"
    assert after(options={"parry_dx": -2}, Bob=shield) == "Bob defense 11"


@pytest.mark.parametrize(
    ("options", "weapon", "least"),
    [
        ({}, "battleaxe", 15),
        ({"blockers": "swords-and-shields"}, "battleaxe", 14),
        ({"blockers": "swords-and-shields"}, "javelin", 8),
        ({"blockers": "swords-and-shields"}, "morningstar", 13),
        ({"blockers": "swords-and-shields"}, "two-handed sword", 14),
        ({"blockers": "swords-and-shields", "st_discount": 0}, "halberd", 13),
        ({"st_discount": 2}, "halberd", 11),
    ],
)
def test_the_st_that_a_weapon_needs(tft, options, weapon, least):
    assert tft(options=options, Bob={"weapon": weapon, "st": least}).health("Bob") == least
    with pytest.raises(FileError, match=f"needs ST {least},"):
        tft(options=options, Bob={"weapon": weapon, "st": least - 1})


@pytest.mark.parametrize(
    ("options", "dx", "faces", "level"),
    [
        ({}, 11, (3, 3, 3), "CS"),
        ({}, 11, (1, 4, 6), "S"),
        ({}, 1, (1, 2, 2), "CS"),
        ({}, 18, (4, 6, 6), "CF"),
        ({"automatic": False}, 1, (1, 2, 2), "CF"),
        ({"automatic": False}, 18, (4, 6, 6), "CS"),
        ({"criticals": "triples"}, 11, (2, 2, 3), "S"),
        ({"criticals": "triples"}, 11, (4, 4, 4), "CF"),
        ({"criticals": "extremes"}, 11, (2, 2, 2), "S"),
        ({"criticals": "extremes"}, 11, (1, 1, 3), "CS"),
        ({"criticals": "fives"}, 11, (1, 3, 6), "CS"),
        ({"criticals": "fives"}, 11, (4, 4, 4), "F"),
    ],
)
def test_the_level_of_a_roll(tft, options, dx, faces, level):
    bout = tft(options=options, Ann={"dx": dx}, Bob={"dx": 0}).do("attack:Bob", faces)
    assert bout.log[-1].data == {"attack": level}


def test_repeated_blocks(tft):
    def second(**options):
        bout = tft("tft-simple-block", None, options, Cy={"dx": 9})
        asked = bout.do("attack:Bob", 7, "wait", "attack:Bob").asks
        assert bout.do(7 if "defense" in asked else 15, "attack:Bob").asks == "Bob defense 10"
        return asked

    assert second() == "Bob defense 10"
    assert second(repeat_block=-3) == "Bob defense 7"
    assert second(blocks_per_round=1) == "Cy attack 9"


def test_against_one_who_cannot_block(tft):
    assert outcome(tft(Bob=UNARMED).do("attack:Bob", CS)) == "hit"
    failure = {"no_block": "failure"}
    assert outcome(tft(options=failure, Bob=UNARMED).do("attack:Bob", CS)) == "double"
    assert outcome(tft(options=failure, Bob=UNARMED).do("attack:Bob", (6, 6, 6))) == "block"


def test_ranged_fumbles(tft):
    archery, spared = {"Ann": {"weapon": "longbow"}}, {"ranged_fumbles": False}
    shield = {"shield": "small"}
    assert outcome(tft(**archery, Bob=shield).do("attack:Bob", CF, CS)) == "break"
    assert outcome(tft(options=spared, **archery, Bob=shield).do("attack:Bob", CF, CS)) == "block"
    assert outcome(tft(options=spared, **archery).do("attack:Bob", 18)) == "break"


def test_natural_weapons_are_never_lost_and_never_block(tft):
    wolf = {"weapon": "bite"}
    bout = tft(fields=BITE, Ann=wolf).do("attack:Bob", CF, CS)
    assert (outcome(bout), bout.body("Ann")[1:3]) == ("block", ("held", "gone"))
    assert bout.do("attack:Ann", 10).asks == "Bob damage 2d6"
    assert outcome(tft("tft", BITE, Ann=wolf).do("attack:Bob", "take", 18)) == "miss"
    assert tft(Ann=UNARMED).do("attack:Bob", S, F).asks == "Ann damage 1d6-3"


def test_a_house_matrix(tft):
    matrix = {"matrix": {"F": ["block", "triple", "block", "hit"]}}
    assert outcome(tft(fields=matrix).do("attack:Bob", F, S)) == "triple"


@pytest.mark.parametrize(("bonus", "taken"), [(0, 6), (1, 9), (-2, 0), (-9, 0)])
def test_damage_is_multiplied_before_armor_and_hide_stop_it(tft, bonus, taken):
    ann, bob = {"weapon": "shortsword", "damage_bonus": bonus}, {"armor": "leather", "stops": 1}
    assert tft(Ann=ann, Bob=bob).do("attack:Bob", CS, CF, 4).health("Bob") == 20 - taken


def test_a_stun_comes_of_the_rounds_sum_and_lasts_through_the_next_action(tft):
    bout = tft(Cy={"dx": 9}).do("attack:Bob", S, F, 3, "wait", "attack:Bob", S, F, 2)
    assert bout.do("attack:Bob", S).asks == "Bob defense 8"
    assert bout.do(F, 4).asks == "Cy action"
    assert bout.do("wait", "attack:Ann").asks == "Bob attack 8"
    assert bout.do(F, F, "attack:Bob", S, F, 4, "attack:Ann").asks == "Bob attack 10"


def test_a_fall_loses_the_action_but_not_the_stun(tft):
    bout = tft(Bob={"shield": "small"}).do("attack:Bob", S, F, 8)
    assert (bout.state.round, bout.body("Bob").stunned) == (2, True)
    assert bout.do("attack:Bob", facing="rear").asks == "Ann attack 15"
    assert bout.do(16).options == ["stand"]
    assert bout.do("stand", "attack:Bob", S).asks == "Bob defense 11"


def test_a_prone_fighters_shield_stops_nothing(tft):
    bout = tft("tft", Bob={"shield": "large"}).do("attack:Bob", "take", 10, 10, "attack:Bob")
    assert bout.do(15, 3).health("Bob") == 9


def test_own_thresholds(tft):
    def after(damage):
        body = tft(Bob={"stun_at": 9, "fall_at": 11}).do("attack:Bob", S, F, damage).body("Bob")
        return body.stunned, body.prone

    assert [after(8), after(9), after(11)] == [(False, False), (True, False), (True, True)]


@pytest.mark.parametrize(("out_at", "asks"), [(0, "Bob action"), (1, "won by Ann")])
def test_out_at(tft, out_at, asks):
    assert tft(options={"out_at": out_at}, Bob={"hits": 17}).do("attack:Bob", S, F, 2).asks == asks


def test_a_lost_weapon_is_picked_up_or_replaced(tft):
    bout = tft().do("attack:Bob", S, CS, "wait")
    assert (bout.options, bout.habit) == (["pick-up", "draw", "attack:Bob"], ("pick-up",))
    bout.do("draw", "wait", "attack:Bob", S, CS, "wait", "pick-up")
    assert bout.body("Ann")[1:3] == ("held", "ground")
    assert tft().do("attack:Bob", CF, CS, "wait").options == ["draw", "attack:Bob"]
    assert tft(Ann={"weapon": "none"}).habit == ("draw",)


def test_a_crossbow_needs_reloading_even_if_it_was_dropped(tft):
    bout, turns = tft(Ann={"weapon": "heavy crossbow"}).do("attack:Bob", 17), []
    for _ in range(3):
        turns += bout.do("wait").habit
        bout.do(turns[-1])
    assert turns == ["pick-up", "reload", "reload"]
    assert bout.do("wait").options == ["attack:Bob"]


def test_in_the_approach_only_archers_attack_and_then_one_may_switch(tft):
    bout = tft(fields={"approach": 1}, Ann={"weapon": "longbow", "switch": True})
    assert bout.options == ["attack:Bob"]
    assert (bout.do("wait").options, bout.habit) == ([], ("wait",))
    assert bout.do("wait").habit == ("switch",)
    assert bout.do("switch").body("Ann")[1:3] == ("gone", "held")


def test_a_charge_goes_first_with_one_more_die_once(tft):
    bout = tft(fields={"approach": 1}, Bob={"weapon": "halberd", "charge": True})
    assert bout.asks == "Ann action"
    assert bout.wait_until(2).do("attack:Ann", CS, F).asks == "Bob damage 3d6"
    assert bout.do(3).health("Ann") == 14
    assert bout.do("wait", "wait", "attack:Ann", S, F).asks == "Bob damage 2d6"
    assert tft(Bob={"charge": True}).asks == "Ann action"


def test_the_fight_ends_when_one_side_is_left(tft):
    bout = tft(Bob={"hits": 19}, Cy={"hits": 19, "dx": 9}).do("attack:Bob", S, F, 2)
    assert bout.asks == "Cy action"
    assert bout.do("wait", "attack:Cy", S, F, 2).asks == "won by Ann"


def test_percentile_block_is_for_one_exchange_in_which_both_roll(tft):
    with pytest.raises(IllegalError, match="one exchange only"):
        tft("percentile-block")
    with pytest.raises(IllegalError, match="both must roll"):
        buckler.odds("percentile-block", attack=60)
    with pytest.raises(FileError, match="needs three dice"):
        buckler.odds("percentile-block", attack=60, defense=50, options={"criticals": "doubles"})
    outcomes = buckler.odds("percentile-block", attack=60, defense=50).outcomes
    assert (outcomes["triple"] * 10_000, outcomes["break"] * 10_000) == (12 * 10, 8 * 10)
