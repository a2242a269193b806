"""The moments of a TFT fight that become the solver's nodes: drafting, tidying and numbering them.

In a duel a moment holds only the band of each health, and the ladder supplies the rest.
"""

from typing import NamedTuple

import numpy as np

from buckler.fast.crowd import NO_FOE
from buckler.fast.tft import turn
from buckler.fast.tft.tables import Tables
from buckler.games.tft.conditions import WEAK_AT
from buckler.jit import Array, expanded, inline

ROUND, LOT, ACT, STRIKE, END = range(5)
"""A moment's phase: a round starts; a tie; `actor` acts; he attacks `target`; it is over."""
MOMENT = np.dtype([(name, "i2") for name in ("round", "phase", "actor", "target")])
COUNTS = np.dtype([("nodes", "i8"), ("moves", "i8"), ("edges", "i8"), ("full", "?")], align=True)
DRAFT, THROWN = -1, -2
"""The last rows are scratch: for the next moment, and for the one at which dice are thrown."""

_SCATTER = np.uint64(0x9E3779B97F4A7C15)


class Moments(NamedTuple):
    """`moments` and `bodies` are views of `words`, a row for each node. `index` is its hash table.

    After `last_round` all rounds are alike. `top` is each fighter's highest health.
    """

    words: Array
    moments: Array
    bodies: Array
    index: Array
    used: Array
    top: Array
    last_round: int
    duel: bool


@inline
def draft_from(known: Moments, node: int, row: int) -> None:
    for word in range(known.words.shape[1]):
        known.words[row, word] = known.words[node, word]


@inline
def is_up(tables: Tables, known: Moments, node: int, who: int) -> bool:
    return bool(known.bodies[node, who].health > tables.out_at)


@inline
def is_foe(tables: Tables, known: Moments, node: int, who: int, other: int) -> bool:
    return (
        is_up(tables, known, node, other) and tables.sheets[who].side != tables.sheets[other].side
    )


@inline
def rank(tables: Tables, known: Moments, node: int, who: int) -> int:
    """His initiative, or lower than any if he is not waiting to act."""
    body = known.bodies[node, who]
    if body.acted or not is_up(tables, known, node, who):
        return -(1 << 30)
    return turn.initiative(tables, turn.actor(tables, who, body), known.moments[node].round)


@inline
def first_to_act(tables: Tables, known: Moments, node: int) -> tuple[int, int]:
    """The first of those who tie for the next action, and how many they are."""
    first, ties, highest = 0, 0, -(1 << 29)
    for who in range(len(tables.sheets)):
        his = rank(tables, known, node, who)
        if his > highest:
            first, ties, highest = who, 0, his
        ties += his == highest
    return first, ties


@inline
def settle(tables: Tables, known: Moments) -> int:
    """The node for the draft, taken as the moment between two turns."""
    moment = known.moments[DRAFT]
    goes_on = _forget(tables, known)
    waiting = False
    for who in range(len(tables.sheets)):
        waiting |= is_up(tables, known, DRAFT, who) and not known.bodies[DRAFT, who].acted
    if not waiting:
        moment.round = min(moment.round + 1, known.last_round)
        for who in range(len(tables.sheets)):
            turn.new_round(known.bodies[DRAFT, who])
    moment.actor, ties = first_to_act(tables, known, DRAFT)
    moment.phase, moment.target = (ACT if ties == 1 else LOT) if waiting else ROUND, 0
    if not goes_on:
        moment.round, moment.phase, moment.actor = 0, END, 0
    return number(known)


@expanded
def _forget(tables: Tables, known: Moments) -> bool:
    """Clear what can no longer matter, so that moments merge. Returns whether the fight goes on."""
    fighters, goes_on = len(tables.sheets), False
    for who in range(fighters):
        body, foes, foes_to_act = known.bodies[DRAFT, who], 0, 0
        for other in range(fighters):
            if is_foe(tables, known, DRAFT, who, other):
                foes += 1
                foes_to_act += not known.bodies[DRAFT, other].acted
        up = is_up(tables, known, DRAFT, who)
        goes_on |= up and foes > 0
        if not up or not foes:
            body.stance, body.acted, foes, foes_to_act = 0, False, 0, 0
        if not up:
            body.health = tables.out_at
        elif known.duel or not foes:
            weak = known.duel and body.health <= WEAK_AT
            body.health = min(WEAK_AT, known.top[who]) if weak else known.top[who]
        if not foes_to_act:
            body.taken, body.defending = 0, False
        if not foes_to_act or not turn.counts_blocks(tables):
            body.blocks = 0
        if foes < 2 or (body.foe != NO_FOE and not is_up(tables, known, DRAFT, body.foe)):
            body.foe = NO_FOE
    return goes_on


@inline
def number(known: Moments) -> int:
    """The node for the draft as it stands, made if it is new."""
    words, used, hashed = known.words, known.used[0], np.uint64(0)
    for word in range(words.shape[1]):
        hashed = (hashed ^ words[DRAFT, word]) * _SCATTER
        hashed ^= hashed >> np.uint64(29)
    place = int(np.int64(hashed >> np.uint64(1)))
    while True:
        place = (place + 1) & (len(known.index) - 1)
        node = int(known.index[place]) - 1
        if node < 0:
            break
        same = True
        for word in range(words.shape[1]):
            same &= words[node, word] == words[DRAFT, word]
        if same:
            return node
    if used.nodes == len(words) + THROWN:
        used.full = True
        return 0
    draft_from(known, DRAFT, used.nodes)
    used.nodes += 1
    known.index[place] = used.nodes
    return int(used.nodes - 1)
