"""What the tables hold. The rules fill them, and the kernels know nothing else of the rules.

A fighter's *condition* is all that the rules say of him besides his health, the damage that he has
taken in this round and his foe. It is known by a number, which is odd while his health is low.
"""

from typing import NamedTuple

from buckler.jit import Array, record_type

NONE = -1
NOBODY, CHOSEN, OPPONENT = range(3)
"""Whom a play is aimed at: his choice by `targeting`, or the other party to the last exchange."""
UNCHANGED, NEW_ROUND = range(2)
"""The first columns of `Tables.changed`."""

# What indexes another table is unsigned, which spares numba's check for negative indices.
PLAY = record_type("u4 count after queue aim threat kind dice", "i4 dx stops")
"""One of the `count` things that he may do on his turn. `queue` is his place in the order."""
GUARD = record_type("u4 count after defense dice", "i4 dx exposure stops")
"""One of the `count` ways in which he may meet a threat. `exposure` adds to the attacker's `dx`."""
EXCHANGE = record_type("u4 fork end_branch", "i4 chances attack_step defense_step")
"""Its first fork, and where its branches' chances start for each step of the two `dx`."""
FORK = record_type("u4 first end", "? chosen")
"""Chance picks one of its branches; or, if it is `chosen`, the defender does."""
BRANCH = record_type("u4 attacker defender on wound", "i4 fork")
"""A change to each of the two, then a `wound` (0 is none) `on` one, then another fork.

The branches of one fork that wound differ in nothing but the wound.
"""
SPREAD = record_type("u4 first count stopped")
"""A wound's amounts, and whether the victim's `stops` come off."""
ROUND = record_type("u4 stage period")


class Tables(NamedTuple):
    """The last of `rounds` stands for all later ones. Health counts from 0 for down."""

    changed: Array  # by condition and change. The last changes are those of `thresholds`.
    thresholds: Array  # by fighter: a record, so that kernels know how many there are
    plays: Array  # by stage, choice and condition
    guards: Array  # by threat, choice and condition
    exchanges: Array  # by kind of attack and defense
    forks: Array
    branches: Array
    counts: Array  # by branch
    chances: Array  # of CHANCE, whose values are branches
    spreads: Array  # by wound, the dealer's dice and the victim's
    amounts: Array  # of CHANCE
    rounds: Array
    shifts: Array  # by period, fighter and roll
    lowest_dx: int
    highest_dx: int
    low_health: int
    idle: int  # the queue of those who have no turn
    out_of_danger: int  # the change for one whom nobody can attack any more in this round
    strikes_back: bool  # whether attacking can get one hurt
