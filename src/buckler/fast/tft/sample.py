"""The kernel that samples TFT fights of any size."""

from typing import NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from buckler.fast import crowd, periods
from buckler.fast.crowd import GOES_ON, Crowd
from buckler.fast.tft import turn
from buckler.fast.tft.tables import (
    ATTACK,
    BREAK,
    DROP,
    MULTIPLIER,
    NO_GUARD,
    OUTCOME_COUNT,
    Tables,
)
from buckler.fast.tft.turn import Actor
from buckler.games.tft.conditions import WEAK_AT
from buckler.games.tft.exchange import damage_through
from buckler.jit import Array, Record, expanded, index, inline, kernel, record_type, routine, wide
from buckler.jit.sampling import (
    BREAKS,
    DROPS,
    MOST_ROUNDS,
    QUIET_ROUNDS,
    ROLLS,
    STALEMATE,
    UNFINISHED,
    Run,
    below,
    record,
    uniform,
)

POSTURE = record_type(
    ("queue", "u2", 2),  # in other rounds, and in that of the charge
    ("guard", "u1", 2),  # against melee and ranged attacks, before any block in the round
    "u1 kind ranged",
    "i4 dx exposure",
)
"""What an attack needs of a fighter in one stance, hale or weak: worked out once, not each time."""


class Melee(NamedTuple):
    """A fight in the kernel. Those yet to act wait in a queue for each initiative.

    `ranks` has each queue's initiative, highest first, and `filled` a bit for each that is not
    empty. `odds` is the tables' as running sums. `reaches` says which stances a fighter can come to
    from each if he is not hurt.
    """

    first_round: int
    first_bodies: Array
    bodies: Array
    postures: Array
    crowd: Crowd
    ranks: Array
    queues: Array
    queued: Array
    filled: Array
    odds: Array
    reaches: Array


@kernel
def sample(tables: Tables, melee: Melee, run: Run) -> None:
    _work_out_postures(tables, melee)
    for _ in range(run.fights):
        if run.stop[0]:
            return
        crowd.muster(melee.crowd)
        for who, body in enumerate(melee.first_bodies):
            melee.bodies[who] = body
        verdict, rounds, quiet = GOES_ON, 0, 0
        while verdict == GOES_ON:
            round = melee.first_round + rounds
            quiet = 0 if _fight_round(tables, melee, round, run) else quiet + 1
            rounds += 1
            verdict = crowd.verdict(melee.crowd)
            if verdict != GOES_ON:
                break
            if (
                quiet
                and quiet % QUIET_ROUNDS == 0
                and not _anyone_can_be_hurt(tables, melee, round)
            ):
                verdict = STALEMATE
            elif rounds == MOST_ROUNDS:
                verdict = UNFINISHED
            for body in melee.bodies:
                turn.new_round(body)
        crowd.count_down(melee.crowd, run.tally.down)
        record(run, verdict, rounds)


@expanded
def _work_out_postures(tables: Tables, melee: Melee) -> None:
    for who, body in enumerate(melee.bodies):
        turn.new_round(body)
        for stance in range(wide(tables.sheets[who].end_stance - tables.sheets[who].first_stance)):
            for weak in range(2):
                body.stance, body.health = stance, WEAK_AT + 1 - weak
                it = turn.actor(tables, who, body)
                posture = melee.postures[it.sheet.first_stance + body.stance, weak]
                posture.kind, posture.ranged = it.weapon.kind, it.weapon.ranged
                posture.dx, posture.exposure = turn.attack_dx(it), turn.exposure(it)
                for second in range(2):
                    posture.guard[second] = turn.guard(tables, it, second == 1, 0)
                    rank, queue = turn.initiative(tables, it, tables.approach + second), 0
                    while melee.ranks[queue] != rank:
                        queue += 1
                    posture.queue[second] = queue


@expanded
def _posture(tables: Tables, melee: Melee, who: int) -> Record:
    body = melee.bodies[who]
    return melee.postures[
        tables.sheets[who].first_stance + body.stance, index(body.health <= WEAK_AT)
    ]


@inline
def _enqueue(melee: Melee, queue: int, who: int, up: bool) -> None:
    melee.queues[queue, melee.queued[queue]] = who
    melee.queued[queue] += up
    melee.filled[queue >> 6] |= wide(up) << (queue & 63)


@inline
def _dequeue(melee: Melee, queue: int, stream: Array) -> int:
    """Draw one from a queue by lot."""
    place = index(below(stream, melee.queued[queue])) if melee.queued[queue] > 1 else index(0)
    melee.queued[queue] -= 1
    who = melee.queues[queue, place]
    melee.queues[queue, place] = melee.queues[queue, melee.queued[queue]]
    melee.filled[queue >> 6] ^= wide(melee.queued[queue] == 0) << (queue & 63)
    return int(who)


@expanded
def _fight_round(tables: Tables, melee: Melee, round: int, run: Run) -> bool:
    """Play a round, or as much of it as the fight lasts. Returns whether anyone was hurt."""
    charge, stage, hurt = int(round == tables.approach + 1), turn.stage(tables, round), False
    for fighter, member in enumerate(melee.crowd.members):
        _enqueue(melee, _posture(tables, melee, fighter).queue[charge], fighter, member.up)
    for word in range(len(melee.filled)):
        while melee.filled[word]:
            queue = index(64 * word + trailing_zeros(melee.filled[word]))
            who = _dequeue(melee, queue, run.stream)
            it, posture = turn.actor(tables, who, melee.bodies[who]), _posture(tables, melee, who)
            if not melee.crowd.members[who].up or it.body.acted or melee.crowd.sides_up[0] < 2:
                continue
            action = it.stance.actions[stage, 0]
            # A wound may have slowed him since he was queued. Nothing ever makes him faster.
            if posture.queue[charge] != queue:
                _enqueue(melee, posture.queue[charge], who, True)
            elif action == ATTACK:
                hurt |= _attack(tables, melee, who, it, posture, round, run)
            else:
                it.body.stance = it.stance.acted[action]
    return hurt


@expanded
def _attack(
    tables: Tables, melee: Melee, who: int, it: Actor, own: Record, round: int, run: Run
) -> bool:
    target = crowd.take_foe(melee.crowd, who, run.stream)
    foe, his = turn.actor(tables, target, melee.bodies[target]), _posture(tables, melee, target)
    guard, dx = his.guard[own.ranged], own.dx + his.exposure
    if turn.counts_blocks(tables) or foe.body.defending or not turn.is_steady(tables, round):
        dx += turn.shift(tables, round, who, periods.ATTACK)
        defense = turn.shift(tables, round, target, periods.DEFENSE)
        guard = np.uint8(turn.guard(tables, foe, it.weapon.ranged, defense))
        foe.body.blocks += guard < NO_GUARD
    draw, outcome, odds = (
        uniform(run.stream),
        0,
        melee.odds[own.kind, turn.clip(dx), guard],
    )
    # Counting, not branching: the processor cannot guess dice.
    for passed in range(OUTCOME_COUNT - 1):
        outcome += draw >= odds[passed]
    it.body.stance = it.stance.attacked[outcome]
    run.counts[ROLLS] += turn.rolls(tables, guard, outcome)
    run.counts[DROPS] += outcome == DROP
    run.counts[BREAKS] += outcome == BREAK
    if not MULTIPLIER[outcome]:
        return False
    rolled = it.weapon.add
    for _ in range(it.weapon.dice + turn.charges(tables, it, round)):
        rolled += 1 + below(run.stream, it.weapon.sides)
    damage = damage_through(rolled, MULTIPLIER[outcome], turn.stops(foe))
    turn.wound(foe, damage)
    foe.body.health -= damage
    crowd.hurt(melee.crowd, target, damage, tables.out_at)
    return damage > 0


@routine
def _anyone_can_be_hurt(tables: Tables, melee: Melee, round: int) -> bool:
    if round <= tables.approach or not turn.is_steady(tables, round):
        return True
    for who in range(len(melee.bodies)):
        for other in range(len(melee.bodies)):
            if crowd.may_attack(melee.crowd, who, other) and _can_hurt(tables, melee, who, other):
                return True
    return False


@expanded
def _can_hurt(tables: Tables, melee: Melee, who: int, other: int) -> bool:
    """Try every pair of stances that the two can come to, then put them back as they are."""
    body, foe = melee.bodies[who], melee.bodies[other]
    own, theirs, blocks, found = body.stance, foe.stance, foe.blocks, False
    mine, his = tables.sheets[who], tables.sheets[other]
    for stance in range(wide(mine.end_stance - mine.first_stance)):
        body.stance = stance
        it = turn.actor(tables, who, body)
        if not melee.reaches[mine.first_stance + own, stance] or it.stance.actions[0, 0] != ATTACK:
            continue
        most = it.weapon.dice * it.weapon.sides + it.weapon.add
        for foe_stance in range(wide(his.end_stance - his.first_stance)):
            if not melee.reaches[his.first_stance + theirs, foe_stance]:
                continue
            for earlier_blocks in range(len(melee.bodies) - 1 if turn.counts_blocks(tables) else 1):
                foe.stance, foe.blocks = foe_stance, earlier_blocks
                blow = turn.exchange(tables, it, turn.actor(tables, other, foe), 0, 0)
                for outcome in range(OUTCOME_COUNT):
                    possible = tables.odds[blow.kind, blow.dx, blow.guard, outcome] > 0.0
                    found |= possible and damage_through(most, MULTIPLIER[outcome], blow.stops) > 0
    body.stance, foe.stance, foe.blocks = own, theirs, blocks
    return found
