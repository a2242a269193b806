"""Tactics `auto`, the rule of thumb, as functions of numbers that the kernels compile too."""

from buckler.games.iconoclast import blows
from buckler.games.iconoclast.blows import ABSORB, DEFLECT, DODGE

LOST_REACTION = 0.1
"""What losing the next reaction costs, as a share of a round's attacks."""


def saving(reaction: int, damage: int, target: int, most: int) -> float:
    """The mean damage that one defense roll keeps off, if no more than `most` counts."""
    ways, most = blows.success_ways(damage, target), min(damage, most)
    if reaction == DODGE:
        return ways * most / 100
    partial = min(ways, most)
    return (partial * (partial + 1) // 2 + (ways - partial) * most) / 100


def rescue(reaction: int, damage: int, target: int, capacity: int, needed: int) -> int:
    """Of 100 defense rolls, how many keep off the `needed` damage."""
    if not 0 < needed <= min(damage, capacity):
        return 0
    return blows.success_ways(damage if reaction == DODGE else damage + needed - 1, target)


def tempo(beat: int, cost: int, first_beat: int, sixth_beat: bool, reacts_early: bool) -> float:
    """The share of a round's attacks that a reaction in `beat` gives up."""
    attacks = lost_attacks = lost_reactions = 0
    for later in range(blows.BEATS):
        beat = blows.next_beat(beat)
        has = blows.has_beat(beat, first_beat, sixth_beat, reacts_early)
        attacks += has and not blows.is_reaction_beat(beat)
        lost_attacks += has and not blows.is_reaction_beat(beat) and later < cost
        lost_reactions += has and blows.is_reaction_beat(beat) and later < cost
    return lost_attacks / max(1, attacks) + LOST_REACTION * lost_reactions


def merit(saved: float, rescued: int, tempo: float, pressure: float) -> float:
    return 1000.0 * rescued + saved - tempo * pressure


def pick(dodge: float, deflect: float) -> int:
    """The reaction with the most merit. Absorbing has none."""
    if max(dodge, deflect) <= 0:
        return ABSORB
    return DODGE if dodge >= deflect else DEFLECT
