"""An Iconoclast fight as tables for the sampling kernel."""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from buckler.engine.play import total
from buckler.fast import crowd, periods
from buckler.fast.crowd import NO_FOE
from buckler.games.iconoclast.blows import (
    BEATS,
    NEVER_WEARS,
    REACTIONS,
    blow_bonus,
    is_reaction_beat,
)
from buckler.games.iconoclast.exchange import guard_cost
from buckler.games.iconoclast.schema import FIST, Weapon
from buckler.games.iconoclast.state import Blow, State, base_target, cost, weapon_damage
from buckler.jit import Array, record_type
from buckler.jit.sampling import private, private_like

AUTO = len(REACTIONS)

SHEET = record_type(
    "i4 ranged_defense shield_bonus armor_dv cover_dv tactics pa",
    "? riposte unseen",
    ("cost", "i4", len(REACTIONS)),
    ("has_beat", "u1", BEATS + 1),
)
WEAPON = record_type(
    "i4 multiplier max_damage deflect_bonus foe_defense",
    "? deflects ranged",
    ("damage", "i4", 100),  # of each roll, if it hits
)
BODY = record_type("i4 weapon shield armor cover free_at seen bonus", "u4 blows")
"""Capacities left; the first beat, counting from 0, that he is not locked out of; and of the
blows on their way to him, the sum of those `seen`, their lowest `bonus`, and the count of all."""
BLOW = record_type("u4 sender", "i4 damage bonus", "? unseen no_cover")
FIRST_BLOW = record_type("u4 target sender", "i4 damage bonus", "? unseen no_cover fresh")
RIPOSTE = record_type("u4 attacker defender")
_MOST_BLOWS_A_FOE = 7
"""Between two reactions of his: four attacks, two ripostes, and room to write a miss."""


class Brawl(NamedTuple):
    """A fight in the kernel. `weapons` is by fighter and whether his own is whole.

    `order` lists for each beat those `having` it, by falling PA and then file order. Ties among
    reactors are drawn only `with_lots`. `targets` has each fighter's for attack and defense by
    period, and `period` is the present one. `blows` is by target, and `ripostes` is for one beat.
    """

    sheets: Array
    weapons: Array
    order: Array
    having: Array
    each: bool
    with_lots: bool
    periods: Array
    targets: Array
    period: Array = None
    bodies: Array = None
    blows: Array = None
    ripostes: Array = None
    crowd: Any = None


class Opening(NamedTuple):
    """The moment at which each sampled fight starts, so many `rounds` after the tables' first.

    Those `blows` that are fresh were sent in this beat. A `reactor`, unless NO_FOE, is in the
    middle of a `reaction`, whose rolls so far have `averted` so much.
    """

    rounds: int
    beat: int
    members: Array
    bodies: Array
    blows: Array
    ripostes: Array
    reactor: int
    reaction: int
    cost: int
    averted: Array


def brawl(state: State) -> Brawl:
    sheets, options = state.fight.fighters, state.fight.rules.options
    fighters = range(len(sheets))
    # Who reacts first shows only in the order of ripostes, and in what `auto` sees of his foe.
    riposters = [sheet.pa for sheet in sheets if sheet.riposte]
    watchful = any(sheet.tactics not in REACTIONS for sheet in sheets)
    by_pa = np.array(sorted(fighters, key=lambda who: -sheets[who].pa), np.uint32)
    has_beat = np.array([[state.has_beat(who, beat) for who in by_pa] for beat in range(BEATS + 1)])
    plain = state._replace(modifiers=())
    targets = [
        [total(base_target(plain, who, it)) for it in ("attack", "defense")] for who in fighters
    ]
    return Brawl(
        np.array([_sheet(state, who) for who in fighters], SHEET),
        np.array([[_weapon(FIST), _weapon(sheet.weapon)] for sheet in sheets], WEAPON),
        by_pa[np.argsort(~has_beat, axis=1, kind="stable")],
        has_beat.sum(axis=1),
        options.several_blows == "each",
        watchful or len(set(riposters)) < len(riposters),
        periods.period_by_round(state),
        periods.shifts(state) + np.array(targets, np.int32),
    )


def opening(state: State, first_round: int) -> Opening:
    guard, reacting = state.guard, is_reaction_beat(state.beat)
    bodies = [
        (*body.wear, max(body.lockout, body.acted and not reacting), 0, NEVER_WEARS, 0)
        for body in state.bodies
    ]
    ripostes = [it[:2] for it in (state.strike, *state.ripostes) if it]
    return Opening(
        state.round - first_round,
        state.beat,
        crowd.members(state),
        np.array(bodies, BODY),
        np.array([_blow(state, blow) for blow in state.blows], FIRST_BLOW),
        np.array(ripostes, RIPOSTE),
        *((guard.fighter, guard.reaction, guard_cost(state, guard)) if guard else (NO_FOE, 0, 0)),
        np.array(guard.averted if guard else (), np.int64),
    )


def own_copy(shared: Brawl, start: Opening, sides: tuple[str, ...]) -> Brawl:
    """The fight with working memory for one thread."""
    fighters, order = len(shared.sheets), private_like(shared.order)
    order[:] = shared.order
    return shared._replace(
        order=order,
        period=private(1, np.uint32),
        bodies=private(fighters, BODY),
        blows=private((fighters, _MOST_BLOWS_A_FOE * fighters + len(start.blows)), BLOW),
        ripostes=private(fighters + len(start.ripostes), RIPOSTE),
        crowd=crowd.new_crowd(start.members, sides),
    )


def _blow(state: State, blow: Blow) -> tuple[int, ...]:
    wits, guard = state.fight.fighters[blow.target].ranged_defense_bonus, state.guard
    bonus = blow_bonus(blow.foe_defense, blow.ranged, wits)
    if guard and guard.fighter == blow.target and not blow.fresh:
        bonus += guard.word.modifier
    return blow.target, blow.sender, blow.damage, bonus, blow.unseen, blow.no_cover, blow.fresh


def _sheet(state: State, who: int) -> tuple[object, ...]:
    sheet = state.fight.fighters[who]
    costs, beats = [cost(sheet, reaction) for reaction in range(len(REACTIONS))], range(BEATS + 1)
    return (
        sheet.ranged_defense_bonus,
        sheet.shield.deflect_bonus if sheet.shield else 0,
        *(layer.dv if layer else 0 for layer in (sheet.armor, sheet.cover)),
        REACTIONS.index(sheet.tactics) if sheet.tactics in REACTIONS else AUTO,
        *(sheet.pa, sheet.riposte, sheet.unseen, costs),
        [state.has_beat(who, beat) for beat in beats],
    )


@lru_cache(maxsize=256)
def _weapon(weapon: Weapon) -> tuple[object, ...]:
    by_roll = [weapon_damage(weapon, roll, 100) for roll in range(1, 101)]
    return (
        *(weapon.multiplier, weapon.max_damage or NEVER_WEARS, weapon.deflect_bonus),
        *(weapon.foe_defense, weapon.deflects, weapon.ranged, by_roll),
    )
