"""A TFT fight as a saved encounter stores it. `buckler.engine.stored` says how to change this."""

from buckler.engine.stored import (
    BASE_RULES,
    BASE_SHEET,
    CHECK,
    DICE,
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
    named,
    nested,
    optional,
    words,
)
from buckler.games.tft.body import Body
from buckler.games.tft.exchange import Level
from buckler.games.tft.schema import Armor, Fighter, Matrix, Options, Rules, Shield, Weapon
from buckler.games.tft.state import Attack, State

# Effects are stored in the words of a rules file, which the schema checks.
_OUTCOME = TEXT
_EFFECTS = Shape(
    lambda stored: () if stored is None else tuple(TEXT.read(stored).split(", ")),
    lambda effects: ", ".join(effects) or None,
)
_PLACE = words("held", "ground", "stowed", "gone")
_LEVEL = coded(
    {0: Level.CRITICAL_SUCCESS, 1: Level.SUCCESS, 2: Level.FAILURE, 3: Level.CRITICAL_FAILURE}
)

_OPTIONS = Record(
    Options,
    criticals=Field("criticals", words("doubles", "triples", "extremes", "fives")),
    automatic=Field("automatic", FLAG),
    blockers=Field("blockers", words("any", "swords-and-shields")),
    st_discount=Field("st_discount", optional(WHOLE), None),
    parry_dx=Field("parry_dx", WHOLE),
    repeat_block=Field("repeat_block", WHOLE),
    blocks_per_round=Field("blocks_per_round", optional(WHOLE), None),
    no_block=Field("no_block", words("stock", "failure")),
    ranged_fumbles=Field("ranged_fumbles", FLAG),
    out_at=Field("out_at", WHOLE),
)
_MATRIX = Record(
    Matrix,
    CS=Field("CS", listed(_OUTCOME)),
    S=Field("S", listed(_OUTCOME)),
    F=Field("F", listed(_OUTCOME)),
    CF=Field("CF", listed(_OUTCOME)),
)
_WEAPON = Record(
    Weapon,
    damage=Field("damage", DICE),
    st=Field("st", WHOLE),
    kind=Field("kind", words("sword", "axe", "pole", "ranged", "natural")),
    hands=Field("hands", WHOLE),
    reload=Field("reload", WHOLE),
)
_SHIELD = Record(
    Shield,
    attack=Field("attack", WHOLE),
    defense=Field("defense", WHOLE),
    stops=Field("stops", WHOLE),
)
_ARMOR = Record(Armor, stops=Field("stops", WHOLE), dx=Field("dx", WHOLE))
RULES = Record(
    Rules,
    **BASE_RULES,
    options=Field("options", _OPTIONS),
    defense=Field("defense", words("stock", "simple-block", "matrix")),
    dice=Field("dice", words("3d6", "1d100")),
    matrix=Field("matrix", _MATRIX),
    weapons=Field("weapons", named(_WEAPON)),
    shields=Field("shields", named(_SHIELD)),
    armor=Field("armor", named(_ARMOR)),
)

SHEET = Record(
    Fighter,
    **BASE_SHEET,
    tactics=Field("tactics", words("standard", "best")),
    st=Field("st", WHOLE),
    dx=Field("dx", WHOLE),
    weapon=Field("weapon", TEXT),
    backup=Field("backup", TEXT),
    shield=Field("shield", TEXT),
    armor=Field("armor", TEXT),
    hits=Field("hits", WHOLE),
    attack_bonus=Field("attack_bonus", WHOLE),
    defense_bonus=Field("defense_bonus", WHOLE),
    damage_bonus=Field("damage_bonus", WHOLE),
    stops=Field("stops", WHOLE),
    stun_at=Field("stun_at", WHOLE),
    fall_at=Field("fall_at", WHOLE),
    charge=Field("charge", FLAG),
    switch=Field("switch", FLAG),
)

_STANCE = {
    "main": Field("main", _PLACE, "held"),
    "backup": Field("backup", _PLACE, "stowed"),
    "main_reload": Field("main_reload", WHOLE, 0),
    "backup_reload": Field("backup_reload", WHOLE, 0),
    "stunned": Field("stunned", FLAG, False),
    "prone": Field("prone", FLAG, False),
}
BODY = nested(
    Record(
        Body,
        health=Field("health", WHOLE),
        **_STANCE,
        acted=Field("acted", FLAG, False),
        defending=Field("defending", FLAG, False),
        taken=Field("taken", WHOLE, 0),
        blocks=Field("blocks", WHOLE, 0),
        foe=Field("foe", optional(WHOLE), None),
        gone=Field("gone", FLAG, False),
    ),
    "stance",
    _STANCE,
)

_ATTACK = Record(
    Attack,
    attacker=Field("attacker", WHOLE),
    defender=Field("defender", WHOLE),
    word=Field("word", WORD, {}),
    stage=Field("stage", words("defend", "attack", "defense", "damage"), "attack"),
    level=Field("level", optional(_LEVEL), None),
    guard=Field("guard", optional(_LEVEL), None),
    outcome=Field("effects", _EFFECTS, None),
    wounds=Field("wounds", listed(WHOLE), []),
)
STATE = Record(
    State,
    ("fight", "bodies"),
    round=Field("round", WHOLE, 1),
    actor=Field("actor", optional(WHOLE), None),
    attack=Field("attack", optional(_ATTACK), None),
    check=Field("check", optional(CHECK), None),
    modifiers=Field("modifiers", MODIFIERS, []),
)
