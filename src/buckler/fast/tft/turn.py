"""One fighter's turn on the kernels' tables: what the sampler and the graph builder share."""

from typing import NamedTuple

import numpy as np

from buckler.fast.tft.tables import (
    BLOCK,
    DEFENDED,
    HIGHEST_DX,
    LOWEST_DX,
    MULTIPLIER,
    NO_GUARD,
    Tables,
)
from buckler.games.tft import conditions
from buckler.games.tft.exchange import damage_through
from buckler.jit import Record, expanded, inline, inline_rules

BODY = np.dtype(
    {
        "names": ["health", "taken", "stance", "foe", "blocks", "acted", "defending"],
        "formats": ["i4", "i2", "u2", "i2", "i2", "?", "?"],
        "itemsize": 16,
        "aligned": True,
    }
)

inline_rules(
    conditions.approaching,
    conditions.can_block,
    conditions.can_defend,
    conditions.charging,
    conditions.first_reaches,
    conditions.guard_bonus,
    conditions.initiative,
    conditions.position_bonus,
    conditions.shield_counts,
    conditions.stun_penalty,
    conditions.wound_penalty,
    damage_through,
)


class Actor(NamedTuple):
    """A fighter's rows of the tables, as he is now."""

    sheet: Record
    body: Record
    stance: Record
    weapon: Record


class Exchange(NamedTuple):
    """An attack's row of the odds, and what stops its damage."""

    kind: int
    dx: int
    guard: int
    stops: int


@expanded
def actor(tables: Tables, who: int, body: Record) -> Actor:
    sheet = tables.sheets[who]
    stance = tables.stances[sheet.first_stance + body.stance]
    return Actor(sheet, body, stance, tables.weapons[who, stance.hand])


@inline
def _own_dx(it: Actor) -> int:
    penalties = conditions.stun_penalty(it.stance.stunned) + conditions.wound_penalty(
        it.body.health
    )
    return int(it.sheet.dx + penalties)


@inline
def charges(tables: Tables, it: Actor, round: int) -> bool:
    return conditions.charging(it.sheet.charge, it.weapon.pole, round, tables.approach)


@inline
def initiative(tables: Tables, it: Actor, round: int) -> int:
    return conditions.initiative(_own_dx(it) + it.sheet.shield_attack, charges(tables, it, round))


@inline
def stage(tables: Tables, round: int) -> int:
    """Which of a stance's two lists of actions applies."""
    return int(conditions.approaching(round, tables.approach))


@inline
def can_defend(tables: Tables, it: Actor, ranged: bool) -> bool:
    prone, melee = it.stance.prone, it.weapon.melee
    return not tables.blocking and conditions.can_defend(prone, False, melee, ranged)


@inline
def attack_dx(it: Actor) -> int:
    return int(_own_dx(it) + it.sheet.shield_attack + it.sheet.attack_bonus)


@inline
def exposure(it: Actor) -> int:
    """What an attack on him gains. In analysis every attack is from the front."""
    return conditions.position_bonus(it.stance.prone, False, False)


@inline
def _shielded(it: Actor) -> bool:
    return conditions.shield_counts(it.sheet.has_shield, it.stance.prone, True)


@inline
def shift(tables: Tables, round: int, who: int, roll: int) -> int:
    """What modifiers that have yet to end add to one of his rolls."""
    period = tables.periods[min(round - tables.first_round, len(tables.periods) - 1)]
    return int(tables.shifts[period, who, roll])


@inline
def is_steady(tables: Tables, round: int) -> bool:
    return round - tables.first_round >= len(tables.periods) - 1


@inline
def guard(tables: Tables, it: Actor, ranged: bool, shifted: int) -> int:
    """His defense DX against an attack, or DEFENDED, or NO_GUARD."""
    sheet, shielded, blocks = it.sheet, _shielded(it), it.body.blocks
    left = tables.blocks_per_round - blocks
    if tables.blocking and conditions.can_block(
        it.stance.prone, False, shielded, it.weapon.parries, ranged, left
    ):
        bonus = conditions.guard_bonus(shielded, sheet.shield_defense, tables.parry_dx)
        bonus += sheet.defense_bonus + shifted
        return clip(_own_dx(it) + bonus + tables.repeat_block * blocks)
    return DEFENDED if it.body.defending and can_defend(tables, it, ranged) else NO_GUARD


@inline
def stops(it: Actor) -> int:
    return int(it.sheet.stops + it.sheet.shield_stops * _shielded(it))


@inline
def exchange(tables: Tables, it: Actor, foe: Actor, attack: int, defense: int) -> Exchange:
    dx = clip(attack_dx(it) + exposure(foe) + attack)
    return Exchange(it.weapon.kind, dx, guard(tables, foe, it.weapon.ranged, defense), stops(foe))


@inline
def clip(dx: int) -> int:
    return min(max(dx, LOWEST_DX), HIGHEST_DX)


@inline
def rolls(tables: Tables, guard: int, outcome: int) -> int:
    """How many rolls an exchange takes that comes to this outcome, damage included."""
    spared = tables.block_spares_roll & (outcome == BLOCK)
    return int(not spared) + int(guard < NO_GUARD) + int(MULTIPLIER[outcome] > 0)


@inline
def wound(defender: Actor, damage: int) -> None:
    """What damage does to a fighter besides taking health."""
    sheet, body = defender.sheet, defender.body
    stuns = conditions.first_reaches(body.taken, damage, sheet.stun_at)
    fells = conditions.first_reaches(body.taken, damage, sheet.fall_at)
    body.stance = defender.stance.wounded[int(stuns), int(fells)]
    body.acted |= fells
    body.taken = min(body.taken + damage, max(sheet.stun_at, sheet.fall_at))


@inline
def new_round(body: Record) -> None:
    body.acted, body.defending, body.taken, body.blocks = False, False, 0, 0


@inline
def counts_blocks(tables: Tables) -> bool:
    """Whether a fighter's earlier blocks in the round make any difference."""
    return tables.repeat_block != 0 or tables.blocks_per_round < conditions.NO_LIMIT
