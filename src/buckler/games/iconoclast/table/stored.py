"""An Iconoclast fight as an encounter stores it. See `buckler.engine.stored` to change this."""

from buckler.engine.stored import (
    BASE_RULES,
    BASE_SHEET,
    CHECK,
    FLAG,
    MODIFIERS,
    TEXT,
    WHOLE,
    WORD,
    Field,
    Record,
    Shape,
    coded,
    listed,
    optional,
    words,
)
from buckler.games.iconoclast.blows import ABSORB, DEFLECT, DODGE, NEVER_WEARS
from buckler.games.iconoclast.schema import Fighter, Layer, Options, Rules, Shield, Weapon
from buckler.games.iconoclast.state import Blow, Body, Guard, State, Strike, Wear

_ENDLESS = 1_073_741_824
_LEFT = Shape(
    lambda stored: NEVER_WEARS if stored == _ENDLESS else WHOLE.read(stored),
    lambda left: _ENDLESS if left == NEVER_WEARS else left,
)

_OPTIONS = Record(
    Options,
    react_before_first_beat=Field("react_before_first_beat", FLAG),
    several_blows=Field("several_blows", words("total", "each")),
    parry_wear=Field("parry_wear", FLAG),
)
RULES = Record(Rules, **BASE_RULES, options=Field("options", _OPTIONS))

_WEAPON = Record(
    Weapon,
    name=Field("name", TEXT),
    multiplier=Field("multiplier", WHOLE),
    max_damage=Field("max_damage", optional(WHOLE), None),
    deflects=Field("deflects", FLAG),
    deflect_bonus=Field("deflect_bonus", WHOLE),
    capacity=Field("capacity", optional(WHOLE), None),
    ranged=Field("ranged", FLAG),
    foe_defense=Field("foe_defense", WHOLE),
)
_SHIELD = Record(
    Shield,
    name=Field("name", TEXT),
    deflect_bonus=Field("deflect_bonus", WHOLE),
    capacity=Field("capacity", optional(WHOLE), None),
)
_LAYER = Record(
    Layer,
    name=Field("name", optional(TEXT), None),
    dv=Field("dv", WHOLE),
    capacity=Field("capacity", optional(WHOLE), None),
)
SHEET = Record(
    Fighter,
    **BASE_SHEET,
    tactics=Field("tactics", words("auto", "absorb", "dodge", "deflect", "best")),
    pa=Field("pa", WHOLE),
    combat=Field("combat", WHOLE),
    trauma=Field("trauma", WHOLE),
    weapon=Field("weapon", _WEAPON),
    shield=Field("shield", optional(_SHIELD), None),
    armor=Field("armor", optional(_LAYER), None),
    cover=Field("cover", optional(_LAYER), None),
    attack_bonus=Field("attack_bonus", WHOLE),
    defense_bonus=Field("defense_bonus", WHOLE),
    ranged_defense_bonus=Field("ranged_defense_bonus", WHOLE),
    first_beat=Field("first_beat", optional(WHOLE), None),
    sixth_beat=Field("sixth_beat", FLAG),
    dodge_cost=Field("dodge_cost", WHOLE),
    deflect_cost=Field("deflect_cost", WHOLE),
    riposte=Field("riposte", FLAG),
    unseen=Field("unseen", FLAG),
)

_WEAR = Record(
    Wear,
    weapon=Field("weapon", _LEFT),
    shield=Field("shield", _LEFT),
    armor=Field("armor", _LEFT),
    cover=Field("cover", _LEFT),
)
BODY = Record(
    Body,
    health=Field("health", WHOLE),
    wear=Field("wear", _WEAR),
    lockout=Field("lockout", WHOLE, 0),
    acted=Field("acted", FLAG, False),
    foe=Field("foe", optional(WHOLE), None),
    gone=Field("gone", FLAG, False),
)

_BLOW = Record(
    Blow,
    sender=Field("sender", WHOLE),
    target=Field("target", WHOLE),
    damage=Field("damage", WHOLE),
    foe_defense=Field("foe_defense", WHOLE, 0),
    ranged=Field("ranged", FLAG, False),
    unseen=Field("unseen", FLAG, False),
    no_cover=Field("no_cover", FLAG, False),
    fresh=Field("fresh", FLAG, False),
)
_STRIKE = Record(
    Strike,
    attacker=Field("attacker", WHOLE),
    defender=Field("defender", WHOLE),
    word=Field("word", WORD, {}),
    riposte=Field("riposte", FLAG, False),
    damage=Field("damage", WHOLE, 0),
)
_GUARD = Record(
    Guard,
    fighter=Field("fighter", WHOLE),
    reaction=Field("reaction", coded({0: ABSORB, 1: DODGE, 2: DEFLECT})),
    word=Field("word", WORD, {}),
    averted=Field("averted", listed(WHOLE), []),
)
STATE = Record(
    State,
    ("fight", "bodies"),
    round=Field("round", WHOLE, 1),
    beat=Field("beat", WHOLE, 1),
    blows=Field("blows", listed(_BLOW), []),
    ripostes=Field("ripostes", listed(_STRIKE), []),
    actor=Field("actor", optional(WHOLE), None),
    strike=Field("strike", optional(_STRIKE), None),
    guard=Field("guard", optional(_GUARD), None),
    check=Field("check", optional(CHECK), None),
    modifiers=Field("modifiers", MODIFIERS, []),
)
