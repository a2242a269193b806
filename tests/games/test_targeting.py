"""Whom a fighter attacks in a fight of more than two."""

S, F = (1, 2, 4), (4, 5, 6)


def party(tft, targeting):
    """Ann and Bob, in this order, against Cy and the weaker Di."""
    ours, theirs = {"side": "Us", "targeting": targeting}, {"side": "Them"}
    return tft(Ann=ours, Bob=ours, Cy=theirs | {"dx": 9}, Di=theirs | {"dx": 8, "hits": 2})


def test_spread_takes_the_least_claimed_foe_and_keeps_him_while_he_is_up(tft):
    bout = party(tft, "spread")
    assert bout.habit == ("attack:Cy",)
    assert bout.do("attack:Cy", F, F).habit == ("attack:Di",)
    assert bout.do("attack:Cy", F, F).wait_until(2).habit == ("attack:Cy",)
    assert bout.do("attack:Cy", (2, 2, 3), F, 10).habit == ("attack:Di",)


def test_weakest_looks_anew_at_each_attack_and_ties_go_in_file_order(tft):
    bout = party(tft, "weakest")
    assert bout.habit == ("attack:Di",)
    assert bout.do("attack:Cy", S, F, 2).habit == ("attack:Cy",)


def test_random_draws_from_every_foe(tft):
    assert party(tft, "random").habit == ("attack:Cy", "attack:Di")


def test_with_three_sides_both_others_are_foes(iconoclast):
    assert iconoclast(Dex={}).options == ["attack:Terek", "attack:Dex"]
