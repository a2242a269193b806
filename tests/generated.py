"""Hypothesis strategies for small fights under generated house rules, with every option."""

from hypothesis import strategies as st

import buckler
from buckler.files.writing import toml_text

OUTCOMES = ["miss", "block", "hit", "double", "triple", "drop", "break"]
TARGETING = st.sampled_from(["spread", "weakest", "random"])


def some(required=None, **optional):
    return st.fixed_dictionaries(required or {}, optional=optional)


def _fight(document, fighters, sides):
    named = [
        fighter | {"name": name, "side": side}
        for fighter, name, side in zip(fighters, "ABCDEF", sides, strict=False)
    ]
    return buckler.parse_fight(toml_text(document | {"fighters": named}))


_ROW = st.lists(st.sampled_from(OUTCOMES), min_size=4, max_size=4)
_TFT_OPTIONS = some(
    criticals=st.sampled_from(["doubles", "triples", "extremes", "fives"]),
    automatic=st.booleans(),
    blockers=st.sampled_from(["any", "swords-and-shields"]),
    parry_dx=st.integers(-3, 1),
    repeat_block=st.integers(-4, 1),
    blocks_per_round=st.integers(0, 2),
    no_block=st.sampled_from(["stock", "failure"]),
    ranged_fumbles=st.booleans(),
    out_at=st.integers(0, 1),
)
_TFT_WEAPON = some(
    {
        "damage": st.sampled_from(["1d3", "1d2+1", "2d2-2", "1d4-2", "1d3+2"]),
        "kind": st.sampled_from(["sword", "axe", "pole", "ranged", "natural"]),
    },
    reload=st.integers(0, 1),
)


def _tft_fighter(health, tactics, lean):
    """With `lean` he has no backup, which keeps a party small enough to enumerate."""
    return some(
        {
            "st": st.integers(2, health),
            "dx": st.integers(8, 17),
            "weapon": st.sampled_from(["one", "two", "none"]),
            "backup": st.just("none") if lean else st.sampled_from(["none", "one", "two"]),
            "stun_at": st.integers(1, 4),
            "fall_at": st.integers(1, 5),
            "tactics": st.sampled_from(tactics),
            "targeting": TARGETING,
        },
        shield=st.sampled_from(["small", "tower"]),
        armor=st.sampled_from(["cloth", "leather"]),
        attack_bonus=st.integers(-3, 3),
        defense_bonus=st.integers(-3, 3),
        damage_bonus=st.integers(-1, 1),
        stops=st.sampled_from([1, 1, 9]),
        charge=st.booleans(),
        switch=st.booleans(),
    )


def tft_fights(sides="AB", health=5, tactics=("standard",), lean=False):
    document = some(
        {
            "rules": st.sampled_from(["tft", "tft-simple-block", "tft-block"]),
            "options": _TFT_OPTIONS,
            "weapons": some({"one": _TFT_WEAPON, "two": _TFT_WEAPON}),
        },
        approach=st.integers(0, 2),
        matrix=some(CS=_ROW, S=_ROW, F=_ROW, CF=_ROW),
    )
    fighters = st.lists(
        _tft_fighter(health, tactics, lean), min_size=len(sides), max_size=len(sides)
    )
    return st.builds(_fight, document, fighters, st.just(sides))


_CAPACITY = st.integers(0, 2)
_LAYER = some({"dv": st.integers(1, 3)}, capacity=_CAPACITY)
FIXED = ("absorb", "dodge", "deflect", "auto")


def _iconoclast_fighter(health, tactics, scale):
    weapon = some(
        {"multiplier": st.integers(scale, 3 * scale)},
        max_damage=st.integers(scale, 3 * scale),
        deflects=st.booleans(),
        deflect_bonus=st.integers(-3, 5),
        capacity=_CAPACITY,
        ranged=st.booleans(),
        foe_defense=st.integers(-12, 3),
    )
    return some(
        {
            "pa": st.integers(11, 12),
            "combat": st.integers(0, 12 * scale),
            "trauma": st.integers(1, health),
            "weapon": weapon,
            "first_beat": st.integers(1, 5),
            "tactics": st.sampled_from(tactics),
            "targeting": TARGETING,
        },
        shield=some(deflect_bonus=st.integers(0, 5), capacity=_CAPACITY),
        armor=_LAYER,
        cover=_LAYER,
        attack_bonus=st.integers(-3, 3),
        defense_bonus=st.integers(-3, 3),
        ranged_defense_bonus=st.integers(0, 5),
        sixth_beat=st.booleans(),
        dodge_cost=st.integers(0, 6),
        deflect_cost=st.integers(0, 2),
        riposte=st.booleans(),
        unseen=st.sampled_from([False, False, True]),
    )


def iconoclast_fights(sides="AB", health=3, tactics=FIXED, scale=1):
    options = some(
        react_before_first_beat=st.booleans(),
        several_blows=st.sampled_from(["total", "each"]),
        parry_wear=st.booleans(),
    )
    document = some({"rules": st.just("iconoclast"), "options": options})
    fighter = _iconoclast_fighter(health, tactics, scale)
    fighters = st.lists(fighter, min_size=len(sides), max_size=len(sides))
    return st.builds(_fight, document, fighters, st.just(sides))
