"""An Iconoclast fight as tables for the sampling kernel."""

from typing import NamedTuple

import numpy as np

from buckler.games import crowd
from buckler.games.crowd import Crowd
from buckler.games.iconoclast.blows import (
    BEATS,
    NEVER_WEARS,
    REACTIONS,
    blow_bonus,
    is_reaction_beat,
)
from buckler.games.iconoclast.schema import FIST
from buckler.games.iconoclast.state import State, base_target, cost, weapon_damage
from buckler.games.play import total
from buckler.jit import Array, record_type
from buckler.jit.sampling import private_like

AUTO = len(REACTIONS)

SHEET = record_type(
    "i4 attack defense ranged_defense shield_bonus armor_dv cover_dv tactics pa",
    "? riposte unseen",
    ("cost", "i4", len(REACTIONS)),
    ("has_beat", "u1", BEATS + 1),
)
WEAPON = record_type(
    "i4 multiplier max_damage deflect_bonus foe_defense hardest",
    "? deflects ranged",
    ("damage", "i4", 100),
)
BODY = record_type("i4 weapon shield armor cover free_at seen bonus", "u4 blows")
"""Capacities left; the first beat, counting from 0, that he is not locked out of; and of the
blows on their way to him, the sum of those `seen`, their lowest `bonus`, and the count of all."""
BLOW = record_type("u4 sender", "i4 damage bonus", "? unseen no_cover")
RIPOSTE = record_type("u4 attacker defender")
_MOST_BLOWS_A_FOE = 7
"""Between two reactions of his: four attacks, two ripostes, and room to write a miss."""


class Brawl(NamedTuple):
    """A fight in the kernel. `weapons` is by fighter and whether his own is whole.

    `order` lists for each beat those `having` it, by falling PA and then file order. Ties among
    reactors are drawn only `with_lots`.
    `blows` and `first_blows` are by target. `ripostes` is scratch for one beat.
    """

    sheets: Array
    weapons: Array
    order: Array
    having: Array
    each: bool
    with_lots: bool
    first_beat: int
    first_bodies: Array
    first_blows: Array
    bodies: Array
    blows: Array
    ripostes: Array
    crowd: Crowd


def brawl(state: State) -> Brawl:
    sheets, options = state.fight.fighters, state.fight.rules.options
    fighters = range(len(sheets))
    incoming = [
        [_blow(state, who, number) for number in range(len(state.landing(who)))] for who in fighters
    ]
    first_blows = np.zeros((len(sheets), max(map(len, incoming))), BLOW)
    for row, blows in zip(first_blows, incoming, strict=True):
        row[: len(blows)] = np.array(blows, BLOW)
    acted = [body.acted and not is_reaction_beat(state.beat) for body in state.bodies]
    bodies = [
        (*body.wear, max(body.lockout, acted[who]), 0, NEVER_WEARS, 0)
        for who, body in enumerate(state.bodies)
    ]
    # Who reacts first shows only in the order of ripostes, and in what `auto` sees of his foe.
    riposters = [sheet.pa for sheet in sheets if sheet.riposte]
    watchful = any(sheet.tactics not in REACTIONS for sheet in sheets)
    by_pa = np.array(sorted(fighters, key=lambda who: -sheets[who].pa), np.uint32)
    has_beat = np.array([[state.has_beat(who, beat) for who in by_pa] for beat in range(BEATS + 1)])
    return Brawl(
        np.array([_sheet(state, who) for who in fighters], SHEET),
        np.array(
            [[_weapon(state, who, whole) for whole in (False, True)] for who in fighters], WEAPON
        ),
        by_pa[np.argsort(~has_beat, axis=1, kind="stable")],
        has_beat.sum(axis=1),
        options.several_blows == "each",
        watchful or len(set(riposters)) < len(riposters),
        state.beat,
        np.array(bodies, BODY),
        first_blows,
        np.empty(len(sheets), BODY),
        np.empty((len(sheets), _MOST_BLOWS_A_FOE * len(sheets) + first_blows.shape[1]), BLOW),
        np.empty(len(sheets), RIPOSTE),
        crowd.new_crowd(crowd.members(state), state.fight.sides),
    )


def own_copy(shared: Brawl, sides: tuple[str, ...]) -> Brawl:
    """The same fight, with working memory for one thread."""
    names = ("bodies", "blows", "order", "ripostes")
    scratch = {name: private_like(getattr(shared, name)) for name in names}
    scratch["order"][:] = shared.order
    return shared._replace(crowd=crowd.new_crowd(shared.crowd.first, sides), **scratch)


def _blow(state: State, who: int, number: int) -> tuple[int, ...]:
    blow = state.landing(who)[number]
    bonus = blow_bonus(
        blow.foe_defense, blow.ranged, state.fight.fighters[who].ranged_defense_bonus
    )
    return blow.sender, blow.damage, bonus, blow.unseen, blow.no_cover


def _sheet(state: State, who: int) -> tuple[object, ...]:
    sheet = state.fight.fighters[who]
    costs, beats = [cost(sheet, reaction) for reaction in range(len(REACTIONS))], range(BEATS + 1)
    return (
        total(base_target(state, who, "attack")),
        total(base_target(state, who, "defense")),
        sheet.ranged_defense_bonus,
        sheet.shield.deflect_bonus if sheet.shield else 0,
        *(layer.dv if layer else 0 for layer in (sheet.armor, sheet.cover)),
        REACTIONS.index(sheet.tactics) if sheet.tactics in REACTIONS else AUTO,
        *(sheet.pa, sheet.riposte, sheet.unseen, costs),
        [state.has_beat(who, beat) for beat in beats],
    )


def _weapon(state: State, who: int, whole: bool) -> tuple[object, ...]:
    weapon = state.fight.fighters[who].weapon if whole else FIST
    target = total(base_target(state, who, "attack"))
    by_roll = [weapon_damage(weapon, roll, target) for roll in range(1, 101)]
    return (
        *(weapon.multiplier, weapon.max_damage or NEVER_WEARS, weapon.deflect_bonus),
        *(weapon.foe_defense, max(by_roll), weapon.deflects, weapon.ranged, by_roll),
    )
