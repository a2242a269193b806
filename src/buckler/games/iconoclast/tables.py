"""An Iconoclast fight as tables for the sampling kernel."""

from typing import NamedTuple

import numpy as np

from buckler.games import crowd
from buckler.games.crowd import Crowd
from buckler.games.iconoclast import thumb
from buckler.games.iconoclast.blows import (
    BEATS,
    NEVER_WEARS,
    REACTIONS,
    blow_bonus,
    is_reaction_beat,
)
from buckler.games.iconoclast.schema import FIST
from buckler.games.iconoclast.state import State, base_target, cost
from buckler.games.iconoclast.tactics import pressure
from buckler.games.play import total
from buckler.jit import Array

AUTO = len(REACTIONS)
NO_BLOW = -1

SHEET = np.dtype(
    [(name, "i4") for name in ("attack", "defense", "ranged_defense", "shield_bonus", "armor_dv", "cover_dv", "tactics", "pa")]
    + [("cost", "i4", len(REACTIONS)), ("tempo", "f8", (BEATS + 1, len(REACTIONS)))]
    + [("has_beat", "u1", BEATS + 1), ("riposte", "?"), ("unseen", "?")],
    align=True,
)  # fmt: skip
WEAPON = np.dtype(
    [("pressure", "f8")]
    + [(name, "i4") for name in ("multiplier", "max_damage", "deflect_bonus", "foe_defense")]
    + [("deflects", "?"), ("ranged", "?")],
    align=True,
)
BODY = np.dtype(
    [(name, "i4") for name in ("weapon", "shield", "armor", "cover", "lockout", "first_blow", "last_blow")]
    + [("acted", "?")],
    align=True,
)  # fmt: skip
"""Capacities left, and the ends of the chain of blows on their way to him."""
BLOW = np.dtype(
    [(name, "i4") for name in ("sender", "damage", "bonus", "next")]
    + [("unseen", "?"), ("no_cover", "?")],
    align=True,
)
RIPOSTE = np.dtype([("attacker", "i4"), ("defender", "i4")])
COUNTS = np.dtype([(name, "i8") for name in ("in_flight", "free_blow", "made_blows")])
_MOST_BLOWS_EACH = 8


class Brawl(NamedTuple):
    """A fight in the kernel. `weapons` is by fighter and whether his own is whole.

    `order` is by falling PA, then file order. `reactors` is scratch for one reaction beat.
    """

    sheets: Array
    weapons: Array
    order: Array
    each: bool
    first_beat: int
    first_bodies: Array
    first_blows: Array
    bodies: Array
    blows: Array
    reactors: Array
    ripostes: Array
    counts: Array
    crowd: Crowd


def brawl(state: State) -> Brawl:
    fight, fighters = state.fight, range(len(state.bodies))
    bodies = np.array(
        [(*body.wear, body.lockout, NO_BLOW, NO_BLOW, body.acted) for body in state.bodies], BODY
    )
    in_flight = [
        (
            blow.sender,
            blow.damage,
            blow_bonus(
                blow.foe_defense, blow.ranged, fight.fighters[blow.target].ranged_defense_bonus
            ),
            blow.target,
            blow.unseen,
            blow.no_cover,
        )
        for blow in state.blows
    ]
    return Brawl(
        np.array([_sheet(state, who) for who in fighters], SHEET),
        np.array(
            [[_weapon(state, who, whole) for whole in (False, True)] for who in fighters], WEAPON
        ),
        np.array(sorted(fighters, key=lambda who: -fight.fighters[who].pa)),
        fight.rules.options.several_blows == "each",
        state.beat,
        bodies,
        np.array(in_flight, BLOW),  # `next` holds the target until the blow is sent
        bodies,
        np.empty(_MOST_BLOWS_EACH * len(bodies) + len(in_flight), BLOW),
        np.empty(len(bodies), np.int64),
        np.empty(len(bodies), RIPOSTE),
        np.zeros(1, COUNTS),
        crowd.new_crowd(crowd.members(state), fight.sides),
    )


def own_copy(shared: Brawl, sides: tuple[str, ...]) -> Brawl:
    """The same fight, with working memory for one thread."""
    scratch = {
        name: getattr(shared, name).copy()
        for name in ("bodies", "blows", "reactors", "ripostes", "counts")
    }
    return shared._replace(crowd=crowd.new_crowd(shared.crowd.first, sides), **scratch)


def _sheet(state: State, who: int) -> tuple[object, ...]:
    sheet, early = state.fight.fighters[who], state.fight.rules.options.react_before_first_beat
    costs, beats = [cost(sheet, reaction) for reaction in range(len(REACTIONS))], range(BEATS + 1)
    tempo = [
        [
            thumb.tempo(beat, each, sheet.opening_beat, sheet.sixth_beat, early)
            if is_reaction_beat(beat)
            else 0
            for each in costs
        ]
        for beat in beats
    ]
    return (
        total(base_target(state, who, "attack")),
        total(base_target(state, who, "defense")),
        sheet.ranged_defense_bonus,
        sheet.shield.deflect_bonus if sheet.shield else 0,
        *(layer.dv if layer else 0 for layer in (sheet.armor, sheet.cover)),
        REACTIONS.index(sheet.tactics) if sheet.tactics in REACTIONS else AUTO,
        *(sheet.pa, costs, tempo, [state.has_beat(who, beat) for beat in beats]),
        *(sheet.riposte, sheet.unseen),
    )


def _weapon(state: State, who: int, whole: bool) -> tuple[object, ...]:
    weapon = state.fight.fighters[who].weapon if whole else FIST
    return (
        pressure(state, who, weapon),
        *(weapon.multiplier, weapon.max_damage or NEVER_WEARS, weapon.deflect_bonus),
        *(weapon.foe_defense, weapon.deflects, weapon.ranged),
    )
