"""A fighter in numbers. Reactions and tactics read nothing else of him, here or in the kernel."""

from typing import NamedTuple

from buckler.engine.play import total
from buckler.games.iconoclast.blows import BEATS, NEVER_WEARS, REACTIONS
from buckler.games.iconoclast.schema import Shield
from buckler.games.iconoclast.state import (
    Blow,
    State,
    Wear,
    base_target,
    cost,
    defense_target,
    deflector,
    exposure,
    held_weapon,
    new_blow,
)

AUTO = len(REACTIONS)
_REACTIONS = range(len(REACTIONS))


class Stats(NamedTuple):
    """They may depend on which pieces of his gear are worn out, but on no other wear.

    `blow` is what he sends, but for its target and damage. `exposure` is by whether the foe's
    weapon is ranged, `defense` and `cost` by reaction, and `has_beat` by beat. `tactics` is the
    reaction that he keeps to, or AUTO.
    """

    attack: int
    multiplier: int
    max_damage: int
    blow: Blow
    exposure: tuple[int, ...]
    defense: tuple[int, ...]
    ranged_defense_bonus: int
    cost: tuple[int, ...]
    armor_dv: int
    cover_dv: int
    tactics: int
    has_beat: tuple[int, ...]
    deflects: bool
    with_shield: bool
    rolls_for_each: bool
    riposte: bool


def stats_of(state: State, fighter: int, wear: Wear) -> Stats:
    rules, sheet = state.fight.rules, state.fight.fighters[fighter]
    weapon, tool = held_weapon(sheet, wear), deflector(sheet, wear)
    return Stats(
        total(base_target(state, fighter, "attack")),
        weapon.multiplier,
        weapon.max_damage or NEVER_WEARS,
        new_blow(fighter, sheet, wear),
        tuple(total(exposure(sheet, wear, ranged)) for ranged in (False, True)),
        tuple(total(defense_target(state, fighter, tool, reaction)) for reaction in _REACTIONS),
        sheet.ranged_defense_bonus,
        tuple(cost(rules, sheet, reaction) for reaction in _REACTIONS),
        sheet.armor.dv if sheet.armor and wear.armor else 0,
        sheet.cover.dv if sheet.cover and wear.cover else 0,
        REACTIONS.index(sheet.tactics) if sheet.tactics in REACTIONS else AUTO,
        tuple(int(state.has_beat(fighter, beat)) for beat in range(BEATS + 1)),
        tool is not None,
        isinstance(tool, Shield),
        rules.options.several_blows == "each",
        sheet.riposte,
    )


def attack_target(own: Stats, foe: Stats) -> int:
    return own.attack + foe.exposure[int(own.blow.ranged)]
