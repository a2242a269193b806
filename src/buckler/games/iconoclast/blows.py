"""Beats, blows and reactions, as functions of integers that the kernels compile too.

What depends on a die is arithmetic, since in a kernel an `if` is guessed wrong half the time.
"""

ABSORB, DODGE, DEFLECT = range(3)
REACTIONS = ("absorb", "dodge", "deflect")
BEATS = 6
NEVER_WEARS = 1 << 30
"""Stands for no `capacity` and for no `max_damage`."""


def next_beat(beat: int) -> int:
    return beat % BEATS + 1


def is_reaction_beat(beat: int) -> bool:
    return beat == 3 or beat == 5


def has_beat(beat: int, first_beat: int, sixth_beat: bool, reacts_early: bool) -> bool:
    if beat == BEATS:
        return sixth_beat
    return beat >= first_beat or (reacts_early and is_reaction_beat(beat))


def lockout_after(cost: int) -> int:
    """A lockout counts the beats that a fighter is out of, starting with the present one."""
    return cost + (cost > 0)


def blow_damage(roll: int, target: int, multiplier: int, max_damage: int) -> int:
    """The blow that an attack roll sends: 0 for a miss."""
    damage = max(roll // 10 * multiplier, (multiplier + 1) // 2)
    return min(damage, max_damage) * (roll <= target)


def succeeds(roll: int, damage: int, target: int) -> bool:
    return (damage < roll) & (roll <= target)


def success_ways(damage: int, target: int) -> int:
    """How many of the 100 rolls succeed."""
    return max(0, min(target, 100) - damage)


def averted(reaction: int, roll: int, damage: int, target: int, capacity: int) -> int:
    """How much of `damage` a defense roll keeps off. `capacity` is that of what deflects."""
    deflected = min(roll - damage, damage, capacity) * (reaction == DEFLECT)
    return (damage * (reaction == DODGE) + deflected) * succeeds(roll, damage, target)


def worn(capacity: int, used: int) -> int:
    return capacity - used * (capacity != NEVER_WEARS)
