"""The kernel that samples TFT fights of any size."""

from typing import NamedTuple

import numpy as np

from buckler.games import crowd
from buckler.games.crowd import GOES_ON, Crowd
from buckler.games.tft import turn
from buckler.games.tft.exchange import damage_through
from buckler.games.tft.tables import ATTACK, BREAK, DROP, MULTIPLIER, NO_GUARD, Tables
from buckler.games.tft.turn import Actor, Exchange
from buckler.jit import Array, expanded, inline, kernel, routine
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


class Melee(NamedTuple):
    """A fight in the kernel. Those yet to act wait in a queue for each initiative.

    `queue_of` gives the queue by initiative less `lowest`; the first queue goes first.
    `reaches` says which stances a fighter can come to from each if he is not hurt.
    """

    first_round: int
    first_bodies: Array
    bodies: Array
    crowd: Crowd
    lowest: int
    queue_of: Array
    queues: Array
    queued: Array
    reaches: Array


@kernel
def sample(tables: Tables, melee: Melee, run: Run) -> None:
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


@inline
def _queue_for(tables: Tables, melee: Melee, it: Actor, round: int) -> int:
    return int(melee.queue_of[turn.initiative(tables, it, round) - melee.lowest])


@inline
def _enqueue(melee: Melee, queue: int, who: int) -> None:
    melee.queues[queue, melee.queued[queue]] = who
    melee.queued[queue] += 1


@expanded
def _fight_round(tables: Tables, melee: Melee, round: int, run: Run) -> bool:
    """Play a round, or as much of it as the fight lasts. Returns whether anyone was hurt."""
    for who, body in enumerate(melee.bodies):
        if melee.crowd.members[who].up:
            _enqueue(melee, _queue_for(tables, melee, turn.actor(tables, who, body), round), who)
    hurt = False
    for queue in range(len(melee.queued)):
        while melee.queued[queue]:
            place = below(run.stream, melee.queued[queue])
            melee.queued[queue] -= 1
            who = melee.queues[queue, place]
            melee.queues[queue, place] = melee.queues[queue, melee.queued[queue]]
            it = turn.actor(tables, who, melee.bodies[who])
            if it.body.acted or not melee.crowd.members[who].up or melee.crowd.sides_up[0] < 2:
                continue
            # A wound may have slowed him since he was queued. Nothing ever makes him faster.
            later = _queue_for(tables, melee, it, round)
            if later != queue:
                _enqueue(melee, later, who)
                continue
            action = it.stance.actions[turn.stage(tables, round), 0]
            it.body.acted = True
            if action == ATTACK:
                hurt |= _attack(tables, melee, who, it, round, run)
            else:
                it.body.stance = it.stance.acted[action]
    return hurt


@expanded
def _attack(tables: Tables, melee: Melee, who: int, it: Actor, round: int, run: Run) -> bool:
    target = crowd.take_foe(melee.crowd, who, run.stream)
    foe = turn.actor(tables, target, melee.bodies[target])
    blow = turn.exchange(tables, it, foe)
    outcome = _draw_outcome(tables, blow, run)
    foe.body.blocks += blow.guard < NO_GUARD
    it.body.stance = it.stance.attacked[outcome]
    run.counts[ROLLS] += turn.rolls(tables, blow, outcome)
    run.counts[DROPS] += outcome == DROP
    run.counts[BREAKS] += outcome == BREAK
    if not MULTIPLIER[outcome]:
        return False
    rolled = it.weapon.add
    for _ in range(it.weapon.dice + turn.charges(tables, it, round)):
        rolled += 1 + below(run.stream, it.weapon.sides)
    damage = damage_through(rolled, MULTIPLIER[outcome], blow.stops)
    turn.wound(foe, damage)
    foe.body.health -= damage
    crowd.hurt(melee.crowd, target, damage, tables.out_at)
    return damage > 0


@inline
def _draw_outcome(tables: Tables, blow: Exchange, run: Run) -> int:
    draw, outcome, so_far = uniform(run.stream), 0, 0.0
    # Counting, not branching: the processor cannot guess dice.
    for passed in range(len(MULTIPLIER) - 1):
        so_far += tables.odds[blow.kind, blow.dx, blow.guard, passed]
        outcome += draw >= so_far
    return outcome


@routine
def _anyone_can_be_hurt(tables: Tables, melee: Melee, round: int) -> bool:
    if round <= tables.approach:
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
    for stance in range(np.int64(mine.end_stance - mine.first_stance)):
        body.stance = stance
        it = turn.actor(tables, who, body)
        if not melee.reaches[mine.first_stance + own, stance] or it.stance.actions[0, 0] != ATTACK:
            continue
        most = it.weapon.dice * it.weapon.sides + it.weapon.add
        for foe_stance in range(np.int64(his.end_stance - his.first_stance)):
            if not melee.reaches[his.first_stance + theirs, foe_stance]:
                continue
            for earlier_blocks in range(len(melee.bodies) - 1 if turn.counts_blocks(tables) else 1):
                foe.stance, foe.blocks = foe_stance, earlier_blocks
                blow = turn.exchange(tables, it, turn.actor(tables, other, foe))
                for outcome in range(len(MULTIPLIER)):
                    possible = tables.odds[blow.kind, blow.dx, blow.guard, outcome] > 0.0
                    found |= possible and damage_through(most, MULTIPLIER[outcome], blow.stops) > 0
    body.stance, foe.stance, foe.blocks = own, theirs, blocks
    return found
