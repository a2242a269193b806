"""Tactics `auto`, the rule of thumb, as functions of numbers that the kernels compile too.

It weighs the share of his own Trauma that a reaction saves against the share of his foe's that the
lost attacks would have taken. benchmarks/auto_tactics.py measures it against `best`.
"""

from typing import Any, NamedTuple

from buckler.games.iconoclast import blows
from buckler.games.iconoclast.blows import DEFLECT, DODGE

LOST_ATTACK = 0.85
"""The share of an attack's mean damage that counts: the foe defends too."""
RIPOSTED = 0.8
"""And of that, against a foe who ripostes."""
LOST_REACTION = 0.3
"""What a reaction keeps off of the coming blows, at a Target of 100."""
SPARE_HITS = 2
"""Being up at all is worth so many of the foe's hits."""
_LIFE = 1000.0


class Punch(NamedTuple):
    """Damage through armor: the mean of one attack, and of one that hurts."""

    attack: float
    hit: float


class Offer(NamedTuple):
    """What a reaction's rolls do: mean damage `saved`, and the chance of a `riposte`."""

    saved: float
    riposte: float


class Price(NamedTuple):
    """What a reaction gives up: attacks of his own, and his reaction to so many of the foe's."""

    attacks: int
    unanswered: int


def punch(target: int, multiplier: int, max_damage: int, dv: int) -> Punch:
    damage = hits = 0
    for tens in range(11):
        lowest = max(1, 10 * tens)
        ways = max(0, min(target, 100, 10 * tens + 9) - lowest + 1)
        through = max(0, blows.blow_damage(lowest, target, multiplier, max_damage) - dv)
        damage, hits = damage + ways * through, hits + ways * (through > 0)
    return Punch(damage / 100, damage / max(1, hits))


def saving(reaction: int, damage: int, target: int, most: int) -> float:
    """The mean damage that one defense roll keeps off, if no more than `most` counts."""
    ways, most = blows.success_ways(damage, target), min(damage, most)
    if reaction == DODGE:
        return ways * most / 100
    partial = min(ways, most)
    return (partial * (partial + 1) // 2 + (ways - partial) * most) / 100


def keeps_off(reaction: int, damage: int, target: int, capacity: int, needed: int) -> int:
    """Of 100 defense rolls, how many keep off the `needed` damage. 0 if none is needed."""
    if not 0 < needed <= min(damage, capacity):
        return 0
    return blows.success_ways(damage if reaction == DODGE else damage + needed - 1, target)


def price(beat: int, cost: int, own_beats: Any, foe_beats: Any) -> Price:
    """`own_beats` and `foe_beats` say, by beat, whether each has it."""
    attacks = unanswered = coming = 0
    for _ in range(cost):
        beat = blows.next_beat(beat)
        if not blows.is_reaction_beat(beat):
            attacks, coming = attacks + own_beats[beat], coming + foe_beats[beat]
        elif own_beats[beat]:
            unanswered, coming = unanswered + coming, 0
    return Price(attacks, unanswered)


def attack_worth(own: Punch, foe: Punch, foe_ripostes: bool, trauma: Any, foe_trauma: Any) -> Any:
    """One of his attacks, in points of his own Trauma. The Traumas may be arrays."""
    counted = own.attack * LOST_ATTACK * (RIPOSTED if foe_ripostes else 1.0) * (foe_trauma > 0)
    return counted * (trauma + SPARE_HITS * foe.hit) / (foe_trauma + max(1.0, own.hit))


def merit(offer: Offer, rescues: Any, price: Price, attack: Any, foe: Punch, target: int) -> Any:
    """A reaction's gain over absorbing. `rescues` counts the rolls that keep him up."""
    exposure = LOST_REACTION * price.unanswered * foe.attack * min(max(target, 0), 100) / 100
    return _LIFE * rescues + offer.saved - exposure - (price.attacks - offer.riposte) * attack


def pick(dodge: Any, deflect: Any) -> Any:
    """The reaction with the most merit; absorbing has none."""
    return ((dodge > 0) | (deflect > 0)) * (DODGE + (DEFLECT - DODGE) * (deflect > dodge))
