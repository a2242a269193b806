"""Tactics `auto`, a rule of thumb. The kernel compiles it too.

It weighs the share of his own Trauma that a reaction saves against the share of his foe's that the
lost attacks would have taken. benchmarks/auto_tactics.py measures it against `best`.
"""

from typing import Any

from buckler.games.iconoclast import blows
from buckler.games.iconoclast.blows import ABSORB, DEFLECT, DODGE
from buckler.games.iconoclast.reaction import Defender, absorbed, capacity, next_threat
from buckler.games.iconoclast.stats import Stats, attack_target

LOST_ATTACK = 0.85
"""The share of an attack's mean damage that counts: the foe defends too."""
RIPOSTED = 0.8
"""And of that, against a foe who ripostes."""
LOST_REACTION = 0.3
"""What a reaction keeps off of the coming blows, at a Target of 100."""
SPARE_HITS = 2
"""Being up at all is worth so many of the foe's hits."""
_LIFE = 1000.0


def choose(defender: Defender, foe: Stats, beat: int, trauma: Any, foe_trauma: Any) -> Any:
    """The reaction that gains most over absorbing. Given arrays, at each pair of Traumas."""
    own, harm = defender.stats, absorbed(defender).damage
    (own_attack, own_hit), (foe_attack, foe_hit) = _mean_damage(own, foe), _mean_damage(foe, own)
    counted = own_attack * LOST_ATTACK * (RIPOSTED if foe.riposte else 1.0) * (foe_trauma > 0)
    # One of his attacks, in points of his own Trauma.
    worth = counted * (trauma + SPARE_HITS * foe_hit) / (foe_trauma + max(1.0, own_hit))
    dodge = deflect = 0.0
    for reaction in range(DODGE, DEFLECT + 1):
        saved, rescues, riposte = _benefit(defender, reaction, harm, trauma)
        attacks, unanswered = _loss(own, foe, beat, reaction)
        risk = LOST_REACTION * unanswered * foe_attack * min(max(own.defense[ABSORB], 0), 100) / 100
        gain = _LIFE * rescues + saved - risk - (attacks - riposte) * worth
        dodge, deflect = (gain, deflect) if reaction == DODGE else (dodge, gain)
    return ((dodge > 0) | (deflect > 0)) * (DODGE + (DEFLECT - DODGE) * (deflect > dodge))


def _mean_damage(own: Stats, foe: Stats) -> tuple[float, float]:
    """Through armor and cover: of one attack, and of one that hurts."""
    target, damage, hits = attack_target(own, foe), 0, 0
    for tens in range(11):
        lowest = max(1, 10 * tens)
        ways = blows.success_ways(lowest - 1, min(target, 10 * tens + 9))
        sent = blows.blow_damage(lowest, target, own.multiplier, own.max_damage)
        through = max(0, sent - foe.armor_dv - foe.cover_dv)
        damage, hits = damage + ways * through, hits + ways * (through > 0)
    return damage / 100, damage / max(1, hits)


def _benefit(defender: Defender, reaction: int, harm: int, trauma: Any) -> tuple[float, Any, float]:
    """Mean damage saved of the `harm`, rolls that would keep him up, and a riposte's chance."""
    most = capacity(defender.stats, defender.wear, reaction)
    saved, rescues, end = 0.0, 0, 0
    riposte = 1.0 if defender.stats.riposte and reaction == DEFLECT else 0.0
    while end < len(defender.blows):
        _, end, damage, _, target = next_threat(defender, reaction, end)
        if damage:
            saved += _saving(reaction, damage, target, min(most, harm))
            rescues += _keeps_off(reaction, damage, target, most, harm - trauma + 1)
            riposte *= _keeps_off(reaction, damage, target, most, damage) / 100
    return saved, rescues, riposte


def _saving(reaction: int, damage: int, target: int, most: int) -> float:
    """The mean damage that one defense roll keeps off, if no more than `most` counts."""
    ways, most = blows.success_ways(damage, target), min(damage, most)
    if reaction == DODGE:
        return ways * most / 100
    partial = min(ways, most)
    return (partial * (partial + 1) // 2 + (ways - partial) * most) / 100


def _keeps_off(reaction: int, damage: int, target: int, most: int, needed: Any) -> Any:
    """Of 100 defense rolls, how many keep off the `needed` damage. 0 if none is needed."""
    ways = blows.success_ways(damage, target) - (needed - 1) * (reaction == DEFLECT)
    return ways * ((ways > 0) & (needed > 0) & (needed <= min(damage, most)))


def _loss(own: Stats, foe: Stats, beat: int, reaction: int) -> tuple[int, int]:
    """What a reaction gives up: attacks of his own, and his reaction to so many of the foe's."""
    attacks = unanswered = coming = 0
    for _ in range(own.cost[reaction]):
        beat = blows.next_beat(beat)
        if not blows.is_reaction_beat(beat):
            attacks, coming = attacks + own.has_beat[beat], coming + foe.has_beat[beat]
        elif own.has_beat[beat]:
            unanswered, coming = unanswered + coming, 0
    return attacks, unanswered
