"""Targeting as the kernels do it, at a cost for each attack that does not grow with the crowd."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from buckler.games.play import State
from buckler.games.targeting import CODES, RANDOM, SPREAD, WEAKEST, appeal
from buckler.jit import Array, inline, inline_rules, record_type, wide
from buckler.jit.sampling import DRAW, below, private, private_like

NO_FOE = -1
GOES_ON = -4

MEMBER = record_type("u4 side", "i4 targeting health foe", "? up")
_SIDE = record_type("i4 up weakest")

inline_rules(appeal)


class Crowd(NamedTuple):
    """Who is up and whom each attacks. `claims` is by the attacking side and the foe.

    A side's `weakest` is its weakest foe, or NO_FOE until someone asks.
    """

    first: Array
    members: Array
    sides: Array
    claims: Array
    sides_up: Array


def members(state: State) -> Array:
    sides = {side: number for number, side in enumerate(state.fight.sides)}
    rows = [
        (
            sides[sheet.side],
            CODES[sheet.targeting],
            body.health,
            NO_FOE if body.foe is None else body.foe,
            state.up(who),
        )
        for who, (sheet, body) in enumerate(zip(state.fight.fighters, state.bodies, strict=True))
    ]
    return np.array(rows, MEMBER)


def new_crowd(first: Array, sides: Sequence[str]) -> Crowd:
    claims = private((len(sides), len(first)), np.int32)
    return Crowd(
        first, private_like(first), private(len(sides), _SIDE), claims, private(1, np.int64)
    )


@inline
def muster(crowd: Crowd) -> None:
    """Put everyone back as the fight starts."""
    crowd.sides_up[0] = 0
    for number, side in enumerate(crowd.sides):
        side.up, side.weakest = 0, NO_FOE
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
    member = crowd.members[who]
    if member.targeting == RANDOM:
        while True:
            other = below(stream, len(crowd.members))
            if is_foe(crowd, who, other):
                return other
    foe = settled_foe(crowd, who)
    if foe == NO_FOE:
        foe = _most_appealing(crowd, who)
        if member.targeting == WEAKEST:
            crowd.sides[member.side].weakest = foe
        else:
            member.foe = foe
            crowd.claims[member.side, foe] += 1
    return foe


@inline
def settled_foe(crowd: Crowd, who: int) -> int:
    """The foe whom he keeps to while nobody is hurt, or NO_FOE."""
    member = crowd.members[who]
    if member.targeting == RANDOM:
        return NO_FOE
    foe = wide(member.foe if member.targeting == SPREAD else crowd.sides[member.side].weakest)
    return int(foe) if foe != NO_FOE and crowd.members[foe].up else NO_FOE


@inline
def may_attack(crowd: Crowd, who: int, other: int) -> bool:
    """Whether he could come to attack `other` while nobody is hurt."""
    if not crowd.members[who].up or not is_foe(crowd, who, other):
        return False
    return settled_foe(crowd, who) in (NO_FOE, other)


@inline
def _most_appealing(crowd: Crowd, who: int) -> int:
    member, count = crowd.members[who], len(crowd.members)
    lowest = 1 << 62
    for other in range(count):
        rank = appeal(
            member.targeting, crowd.members[other].health, crowd.claims[member.side, other]
        )
        # One number ranks foes before others, then by appeal, then by file order, with no branch.
        lowest = min(lowest, (wide(not is_foe(crowd, who, other)) << 50) + (rank << 16) + other)
    return lowest & 0xFFFF


@inline
def hurt(crowd: Crowd, who: int, damage: int, out_at: int) -> None:
    member = crowd.members[who]
    member.health -= damage
    if member.health <= out_at:
        member.up = False
        crowd.sides[member.side].up -= 1
        crowd.sides_up[0] -= crowd.sides[member.side].up == 0
        if member.foe != NO_FOE:
            crowd.claims[member.side, member.foe] -= 1
        return
    for number, side in enumerate(crowd.sides):
        if side.weakest != NO_FOE and number != member.side:
            weakest = crowd.members[side.weakest]
            if not weakest.up:
                side.weakest = NO_FOE
            elif (member.health, who) < (weakest.health, side.weakest):
                side.weakest = who


@inline
def count_down(crowd: Crowd, down: Array) -> None:
    for who, member in enumerate(crowd.members):
        down[who] += not member.up
