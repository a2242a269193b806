"""A group's loop of rounds in which nobody is hurt, as a linear system over its heads.

The pool holds a row for each of the group's nodes: the chance of coming next to each head and,
last, of leaving the group. Below them are the heads' rows factored by the Grassmann-Taksar-Heyman
method, which never subtracts: so a loop that cannot be left has a pivot of exactly 0.
"""

from buckler.jit import Array, Record, expanded, inline, routine
from buckler.solver.compiled.arrange import OUTSIDE, Ladder
from buckler.solver.model import NOBODY


@inline
def reach_row(group: Record, local: int) -> int:
    """Where in the pool the row starts of the group's node number `local`."""
    return int(group.pool + local * (group.heads + 1))


@inline
def _factor_row(group: Record, head: int) -> int:
    return reach_row(group, group.end - group.first + head)


@inline
def follow(ladder: Ladder, group: Record, choices: Array, least_chooser: int) -> None:
    """Take this rung's `choices` at the group's nodes, for choosers from `least_chooser` up."""
    for number in range(group.first, group.end):
        node = ladder.nodes[number]
        if node.chooser != NOBODY and node.chooser >= least_chooser:
            move = node.first_move + choices[node.slot]
            group.stale |= move != node.move
            node.move = move


@routine
def factor(
    nodes: Array, moves: Array, edges: Array, group: Record, pool: Array, fade: float
) -> None:
    """Work out a group's rows for the moves now taken. `fade` leaks from it in every round."""
    heads = group.heads
    for local in range(group.end - group.first - 1, -1, -1):
        row, move = reach_row(group, local), moves[nodes[group.first + local].move]
        for head in range(heads):
            pool[row + head] = 0.0
        pool[row + heads] = (
            edges[move.first_wound].tail if move.first_wound < move.end_edge else 0.0
        )
        for index in range(move.first_edge, move.first_wound):
            edge = edges[index]
            if edge.local == OUTSIDE:
                pool[row + heads] += edge.chance
            elif edge.local < heads:
                pool[row + edge.local] += edge.chance
            else:
                onward = reach_row(group, edge.local)
                for head in range(heads + 1):
                    pool[row + head] += edge.chance * pool[onward + head]
    for head in range(heads):
        row, source = _factor_row(group, head), reach_row(group, head)
        for other in range(heads + 1):
            pool[row + other] = pool[source + other] * (1.0 - fade)
        pool[row + heads] += fade
    for head in range(heads):
        _eliminate(group, pool, head)
    group.stale = False


@expanded
def _eliminate(group: Record, pool: Array, head: int) -> None:
    row, pivot = _factor_row(group, head), 0.0
    for other in range(head + 1, group.heads + 1):
        pivot += pool[row + other]
    pool[row + head] = pivot
    for later in range(head + 1, group.heads):
        below = _factor_row(group, later)
        if pivot == 0.0:
            pool[below + group.heads] += pool[below + head]
        elif pool[below + head] != 0.0:
            pool[below + head] /= pivot
            for other in range(head + 1, group.heads + 1):
                pool[below + other] += pool[below + head] * pool[row + other]


@inline
def solve_values(group: Record, pool: Array, values: Array) -> None:
    """Turn what each head gains in one round into what it gains in all."""
    for head in range(group.heads):
        row = _factor_row(group, head)
        for earlier in range(head):
            values[head] += pool[row + earlier] * values[earlier]
    for head in range(group.heads - 1, -1, -1):
        row = _factor_row(group, head)
        for later in range(head + 1, group.heads):
            values[head] += pool[row + later] * values[later]
        values[head] = values[head] / pool[row + head] if pool[row + head] else 0.0


@inline
def solve_visits(group: Record, pool: Array, visits: Array) -> float:
    """Turn first arrivals at each head into all visits. Returns the chance that is trapped."""
    trapped = 0.0
    for head in range(group.heads):
        for earlier in range(head):
            visits[head] += visits[earlier] * pool[_factor_row(group, earlier) + head]
        pivot = pool[_factor_row(group, head) + head]
        trapped += 0.0 if pivot else visits[head]
        visits[head] = visits[head] / pivot if pivot else 0.0
    for head in range(group.heads - 1, -1, -1):
        if pool[_factor_row(group, head) + head]:
            for later in range(head + 1, group.heads):
                visits[head] += visits[later] * pool[_factor_row(group, later) + head]
    return trapped
