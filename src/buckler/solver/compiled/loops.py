"""A group's loop of rounds in which nobody is hurt, as a linear system over its hubs.

The pool holds a row for each of the group's nodes: the chance of coming next to each hub and, last,
of leaving the group. Below them are the hubs' rows factored by the Grassmann-Taksar-Heyman method,
which never subtracts: so a loop that cannot be left has a pivot of exactly 0.
"""

from buckler.jit import Array, Record, expanded, inline, routine
from buckler.solver.compiled.arrange import OUTSIDE, Ladder
from buckler.solver.model import NOBODY


@inline
def reach_row(group: Record, local: int) -> int:
    """Where in the pool the row starts of the group's node number `local`."""
    return int(group.pool + local * (group.hubs + 1))


@inline
def _factor_row(group: Record, hub: int) -> int:
    return reach_row(group, group.end - group.first + hub)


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
    hubs = group.hubs
    for local in range(group.end - group.first - 1, -1, -1):
        row, move = reach_row(group, local), moves[nodes[group.first + local].move]
        for hub in range(hubs):
            pool[row + hub] = 0.0
        pool[row + hubs] = edges[move.first_wound].tail if move.first_wound < move.end_edge else 0.0
        for index in range(move.first_edge, move.first_wound):
            edge = edges[index]
            if edge.local == OUTSIDE:
                pool[row + hubs] += edge.chance
            elif edge.local < hubs:
                pool[row + edge.local] += edge.chance
            else:
                onward = reach_row(group, edge.local)
                for hub in range(hubs + 1):
                    pool[row + hub] += edge.chance * pool[onward + hub]
    for hub in range(hubs):
        row, source = _factor_row(group, hub), reach_row(group, hub)
        for other in range(hubs + 1):
            pool[row + other] = pool[source + other] * (1.0 - fade)
        pool[row + hubs] += fade
    for hub in range(hubs):
        _eliminate(group, pool, hub)
    group.stale = False


@expanded
def _eliminate(group: Record, pool: Array, hub: int) -> None:
    row, pivot = _factor_row(group, hub), 0.0
    for other in range(hub + 1, group.hubs + 1):
        pivot += pool[row + other]
    pool[row + hub] = pivot
    for later in range(hub + 1, group.hubs):
        below = _factor_row(group, later)
        if pivot == 0.0:
            pool[below + group.hubs] += pool[below + hub]
        elif pool[below + hub] != 0.0:
            pool[below + hub] /= pivot
            for other in range(hub + 1, group.hubs + 1):
                pool[below + other] += pool[below + hub] * pool[row + other]


@inline
def solve_values(group: Record, pool: Array, values: Array) -> None:
    """Turn what each hub gains in one round into what it gains in all."""
    for hub in range(group.hubs):
        row = _factor_row(group, hub)
        for earlier in range(hub):
            values[hub] += pool[row + earlier] * values[earlier]
    for hub in range(group.hubs - 1, -1, -1):
        row = _factor_row(group, hub)
        for later in range(hub + 1, group.hubs):
            values[hub] += pool[row + later] * values[later]
        values[hub] = values[hub] / pool[row + hub] if pool[row + hub] else 0.0


@inline
def solve_visits(group: Record, pool: Array, visits: Array) -> float:
    """Turn first arrivals at each hub into all visits. Returns the chance that is trapped."""
    trapped = 0.0
    for hub in range(group.hubs):
        for earlier in range(hub):
            visits[hub] += visits[earlier] * pool[_factor_row(group, earlier) + hub]
        pivot = pool[_factor_row(group, hub) + hub]
        trapped += 0.0 if pivot else visits[hub]
        visits[hub] = visits[hub] / pivot if pivot else 0.0
    for hub in range(group.hubs - 1, -1, -1):
        if pool[_factor_row(group, hub) + hub]:
            for later in range(hub + 1, group.hubs):
                visits[hub] += visits[later] * pool[_factor_row(group, later) + hub]
    return trapped
