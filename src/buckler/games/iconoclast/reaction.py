"""One reaction: the rolls that it takes, and what gets through.

The kernel compiles the functions, and gives them records in place of Stats and Blows.
"""

from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

from buckler.games.iconoclast import blows
from buckler.games.iconoclast.blows import ABSORB, DEFLECT, DODGE, NEVER_WEARS
from buckler.games.iconoclast.state import Blow, State, Wear
from buckler.games.iconoclast.stats import Stats, stats_of

Losses = list[tuple[int, int, int, int]]
"""Of each blow: its damage, and what the reaction, cover and armor took off it."""


class Threat(NamedTuple):
    """The blows from `first` to before `end`, which one roll meets.

    `damage` is the sum of those that are seen. `bonus` is their part in the roll's `target`.
    """

    first: int
    end: int
    damage: int = 0
    bonus: int = 0
    target: int = 0


class Result(NamedTuple):
    """What blows did to a fighter. `riposte`: he has earned one."""

    damage: int
    wear: Wear
    riposte: bool


class Defender(NamedTuple):
    """A fighter with blows landing on him. His `stats` hold for the whole beat."""

    stats: Stats
    wear: Wear
    blows: Sequence[Blow]

    def reactions(self, lockout: int = 0) -> list[int]:
        """The reactions open to him."""
        if lockout or all(blow.unseen for blow in self.blows):
            return [ABSORB]
        return [ABSORB, DODGE, DEFLECT] if self.stats.deflects else [ABSORB, DODGE]

    def threats(self, reaction: int) -> list[Threat]:
        """All of the blows, roll by roll."""
        found, end = [], 0
        while end < len(self.blows):
            found.append(next_threat(self, reaction, end))
            end = found[-1].end
        return found

    def rolls(self, reaction: int) -> list[Threat]:
        """The threats that he rolls against."""
        return [threat for threat in self.threats(reaction) if threat.damage and reaction != ABSORB]

    def result(self, reaction: int, averted: Sequence[int], log: Losses | None = None) -> Result:
        """What gets through when each roll has `averted` so much."""
        result = unhurt(self, reaction)
        for threat, amount in zip_longest(self.threats(reaction), averted, fillvalue=0):
            assert isinstance(threat, Threat)
            result = meet(self, reaction, threat, amount, result, log)
        return result


def defender_of(state: State, fighter: int) -> Defender:
    wear = state.bodies[fighter].wear
    return Defender(stats_of(state, fighter, wear), wear, state.incoming(fighter))


def next_threat(defender: Defender, reaction: int, first: int) -> Threat:
    stats, end, damage, bonus = defender.stats, first, 0, NEVER_WEARS
    while end < len(defender.blows) and not (stats.rolls_for_each and damage):
        blow, end = defender.blows[end], end + 1
        if not blow.unseen:
            damage += blow.damage
            bonus = min(bonus, blow.foe_defense + stats.ranged_defense_bonus * blow.ranged)
    return Threat(first, end, damage, bonus, stats.defense[reaction] + bonus)


def first_sender(defender: Defender) -> int:
    """Who sent the first blow that he sees. There must be one."""
    number = 0
    while defender.blows[number].unseen:
        number += 1
    return defender.blows[number].sender


def capacity(stats: Stats, wear: Wear, reaction: int) -> int:
    """The most that a reaction can still keep off."""
    left = wear.shield if stats.with_shield else wear.weapon * stats.deflects
    return left if reaction == DEFLECT else NEVER_WEARS


def unhurt(defender: Defender, reaction: int) -> Result:
    """The Result before he has met a blow."""
    return Result(0, defender.wear, (reaction == DEFLECT) & defender.stats.riposte)


def meet(
    defender: Defender,
    reaction: int,
    threat: Threat,
    averted: int,
    so_far: Result,
    log: Losses | None,
) -> Result:
    """Add the blows of one roll: what it has not `averted` meets cover, then armor, then him."""
    stats, taken, spare = defender.stats, so_far.damage, averted
    weapon, shield, armor, cover = so_far.wear
    deflected = averted * (reaction == DEFLECT)
    shield = blows.worn(shield, deflected * stats.with_shield)
    weapon = blows.worn(weapon, deflected * (not stats.with_shield))
    for number in range(threat.first, threat.end):
        blow = defender.blows[number]
        kept_off = min(spare, blow.damage) * (not blow.unseen)
        damage, spare = blow.damage - kept_off, spare - kept_off
        by_cover = min(damage, stats.cover_dv, cover) * (not blow.no_cover)
        by_armor = min(damage - by_cover, stats.armor_dv, armor)
        cover, armor = blows.worn(cover, by_cover), blows.worn(armor, by_armor)
        taken += damage - by_cover - by_armor
        if log is not None:
            log.append((blow.damage, kept_off, by_cover, by_armor))
    riposte = so_far.riposte & (averted == threat.damage)
    return Result(taken, Wear(weapon, shield, armor, cover), riposte)


def absorbed(defender: Defender) -> Result:
    everything = Threat(0, len(defender.blows), 0, 0, 0)
    return meet(defender, ABSORB, everything, 0, unhurt(defender, ABSORB), None)


def fixed_reaction(defender: Defender) -> int:
    """The one of his tactics if it is open to him and one of its rolls could succeed."""
    wanted, end, could = defender.stats.tactics, 0, False
    while end < len(defender.blows):
        _, end, damage, _, target = next_threat(defender, wanted, end)
        could |= (damage > 0) & (blows.success_ways(damage, target) > 0)
    return wanted * (could & (capacity(defender.stats, defender.wear, wanted) > 0))
