"""Targeting as the kernels do it, at a cost for each attack that does not grow with the crowd."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from buckler.engine.play import State
from buckler.engine.targeting import CODES, RANDOM, SPREAD, WEAKEST, priority
from buckler.jit import Array, index, inline, inline_rules, record_type, wide
from buckler.jit.sampling import DRAW, Shape, below, private_block

NO_FOE = -1
GOES_ON = -4

MEMBER = record_type("u4 side", "i4 targeting health foe", "? up")
_SIDE = record_type("i8 up weakest least")
_PLACE, _NOT_A_FOE = 0xFFFF, 1 << 50

inline_rules(priority)


class Crowd(NamedTuple):
    """Who is up and whom each attacks. `claims` is by the attacking side and the foe.

    A side's `weakest` is the rank of its weakest foe, or NO_FOE until someone asks. No foe
    ranks below its `least` by claims.
    """

    first: Array
    members: Array
    sides: Array
    claims: Array
    sides_up: Array


def members(state: State, down_at: int = 0) -> Array:
    """Everyone as the kernels know him, with health that counts from 0 for down."""
    sides = {side: number for number, side in enumerate(state.fight.sides)}
    rows = [
        (
            sides[sheet.side],
            CODES[sheet.targeting],
            (body.health - down_at) * state.up(who),
            NO_FOE if body.foe is None else body.foe,
            state.up(who),
        )
        for who, (sheet, body) in enumerate(zip(state.fight.fighters, state.bodies, strict=True))
    ]
    return np.array(rows, MEMBER)


def shapes(fighters: int, sides: int) -> tuple[Shape, ...]:
    """Those of a Crowd's arrays after `first`."""
    return (fighters, MEMBER), (sides, _SIDE), ((sides, fighters), np.int32), (1, np.int64)


def new_crowd(first: Array, sides: Sequence[str]) -> Crowd:
    return Crowd(first, *private_block(*shapes(len(first), len(sides)))[1])


@inline
def muster(crowd: Crowd) -> None:
    """Put everyone back as the fight starts."""
    crowd.sides_up[0] = 0
    for number, side in enumerate(crowd.sides):
        side.up, side.weakest, side.least = 0, NO_FOE, 0
        for who in range(len(crowd.members)):
            crowd.claims[number, who] = 0
    for who, member in enumerate(crowd.first):
        crowd.members[who] = member
        if member.up:
            crowd.sides_up[0] += crowd.sides[member.side].up == 0
            crowd.sides[member.side].up += 1
            if member.foe != NO_FOE:
                crowd.claims[member.side, member.foe] += 1


@inline
def verdict(crowd: Crowd) -> int:
    """The only side that has anyone up, or DRAW, or GOES_ON."""
    if crowd.sides_up[0] > 1:
        return GOES_ON
    for number, side in enumerate(crowd.sides):
        if side.up:
            return number
    return DRAW


@inline
def is_foe(crowd: Crowd, who: int, other: int) -> bool:
    return bool(crowd.members[other].up & (crowd.members[other].side != crowd.members[who].side))


@inline
def take_foe(crowd: Crowd, who: int, stream: Array) -> int:
    """Whom a fighter attacks now. He must have a foe who is up."""
    foe = chosen_foe(crowd, who)
    while foe == NO_FOE:
        other = below(stream, len(crowd.members))
        foe = other if is_foe(crowd, who, other) else NO_FOE
    return index(foe)


@inline
def chosen_foe(crowd: Crowd, who: int) -> int:
    """The same, or NO_FOE if he draws his foe by lot."""
    member = crowd.members[index(who)]
    if member.targeting == RANDOM:
        return NO_FOE
    foe = settled_foe(crowd, who)
    if foe == NO_FOE:
        rank = _first_by_priority(crowd, who)
        foe = rank & _PLACE
        if member.targeting == WEAKEST:
            crowd.sides[member.side].weakest = rank
        else:
            member.foe, crowd.sides[member.side].least = foe, rank
            crowd.claims[member.side, index(foe)] += 1
    return foe


@inline
def settled_foe(crowd: Crowd, who: int) -> int:
    """The foe whom he keeps to while nobody is hurt, or NO_FOE."""
    member = crowd.members[who]
    weakest = crowd.sides[member.side].weakest
    known = wide(member.foe) if member.targeting == SPREAD else weakest
    if member.targeting == RANDOM or known == NO_FOE:
        return NO_FOE
    return known & _PLACE if crowd.members[index(known & _PLACE)].up else NO_FOE


@inline
def may_attack(crowd: Crowd, who: int, other: int) -> bool:
    """Whether he could come to attack `other` while nobody is hurt."""
    if not crowd.members[who].up or not is_foe(crowd, who, other):
        return False
    return settled_foe(crowd, who) in (NO_FOE, other)


@inline
def _ranked(priority: int, who: int) -> int:
    """One number that orders by priority and then by place in the file, with no branch."""
    return priority * (_PLACE + 1) + who


@inline
def _first_by_priority(crowd: Crowd, who: int) -> int:
    member, lowest = crowd.members[who], 2 * _NOT_A_FOE
    if member.targeting == SPREAD:
        # Claims are handed out in file order, so the next is usually just past the last.
        fewest, start = divmod(crowd.sides[member.side].least, _PLACE + 1)
        for other in range(index(start), index(len(crowd.members))):
            if is_foe(crowd, who, other) & (crowd.claims[member.side, other] == fewest):
                return _ranked(fewest, other)
    for other in range(len(crowd.members)):
        health, claims = crowd.members[other].health, crowd.claims[member.side, other]
        rank = _ranked(priority(member.targeting, health, claims), other)
        lowest = min(lowest, rank + _NOT_A_FOE * (not is_foe(crowd, who, other)))
    return lowest


@inline
def hurt(crowd: Crowd, who: int, damage: int) -> None:
    member = crowd.members[who]
    member.health -= damage
    if member.health <= 0:
        member.up = False
        crowd.sides[member.side].up -= 1
        crowd.sides_up[0] -= crowd.sides[member.side].up == 0
        if member.foe != NO_FOE:
            crowd.claims[member.side, member.foe] -= 1
            own = crowd.sides[member.side]
            own.least = min(own.least, _ranked(crowd.claims[member.side, member.foe], member.foe))
    # Health never rises, so the weakest stays so until he is down or passed.
    rank = _ranked(max(member.health, 0), who)
    for number, side in enumerate(crowd.sides):
        side.weakest = min(side.weakest, rank + _NOT_A_FOE * (number == member.side))


@inline
def count_down(crowd: Crowd, down: Array) -> None:
    for who, member in enumerate(crowd.members):
        down[who] += not member.up
