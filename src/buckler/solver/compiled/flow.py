"""Down the ladder: how often each node is visited, and in which round the fight ends."""

from typing import NamedTuple

from buckler.jit import Array, Record, expanded, kernel
from buckler.solver.compiled.arrange import Ladder, stored_at
from buckler.solver.compiled.lanes import ROUNDS, TOTAL, a_round_later, add_share, empty
from buckler.solver.compiled.loops import factor, follow, reach_row, solve_visits
from buckler.solver.model import NOBODY, bands_of, is_end

_NEGLIGIBLE = 1e-12
"""A later descent passes over a rung with less chance. Totals and means lose nothing."""


class Flowing(NamedTuple):
    """One descent, for fifteen rounds. The `opening` one also finds totals over all rounds.

    `carried` holds, by rung and head, what starts the round after those. `taken` sums the visits to
    each move; `record`, unless empty, takes them by rung and slot.
    """

    opening: bool
    weights: Array
    choices: Array
    ended: Array
    trapped: Array
    taken: Array
    record: Array
    carried: Array
    store: Array
    here: Array
    arriving: Array
    leaving: Array
    visits: Array
    pool: Array


@kernel
def descend(ladder: Ladder, work: Flowing, start: int, stop: int) -> None:
    """Push the chances through the rungs whose second health is from `stop` - 1 down to `start`."""
    for second in range(stop - 1, start - 1, -1):
        for number, root in enumerate(ladder.roots):
            if work.opening and root.second == second:
                row = work.store[ladder.rows[0, root.first] + root.slot]
                row[TOTAL] += work.weights[number]
                row[1] += work.weights[number]
        for first in range(ladder.top[0], -1, -1):
            band = ladder.bands[bands_of(first, second, ladder.weak)]
            mass = _gather(ladder, work, band, first, second)
            if mass > (0.0 if work.opening else _NEGLIGIBLE):
                for number in range(band.first_group, band.end_group):
                    _flow_group(ladder, work, ladder.groups[number], first, second)
            elif mass:
                for slot in range(band.landing):
                    empty(work.here[slot])


@expanded
def _gather(ladder: Ladder, work: Flowing, band: Record, first: int, second: int) -> float:
    """Fetch what has landed on a rung. Returns how much there is to push on."""
    mass = 0.0
    for victim, left, slots in ((0, first, band.landing), (1, second, band.far)):
        start = stored_at(ladder, victim, first, left)
        for slot in range(slots):
            row = work.store[start + slot]
            if row[TOTAL]:
                mass += row[TOTAL]
                add_share(work.here[slot], row, 1.0)
                empty(row)
    for head in range(band.heads):
        mass += work.carried[second, first, head]
    return mass


@expanded
def _flow_group(ladder: Ladder, work: Flowing, group: Record, first: int, second: int) -> None:
    mass = 0.0
    for number in range(group.first, group.end):
        node = ladder.nodes[number]
        mass += work.here[node.slot, TOTAL]
        mass += work.carried[second, first, node.head_number] if node.new_round else 0.0
        if mass:
            break
    if not mass:
        return
    if group.chooses:
        follow(ladder, group, work.choices[second, first], NOBODY)
    if group.loops:
        _run_loop(ladder, work, group, work.carried[second, first])
    elif group.heads:
        _pass_head(work, ladder.nodes[group.first], work.carried[second, first])
    for number in range(group.first, group.end):
        node = ladder.nodes[number]
        row = work.leaving[number - group.first] if node.new_round else work.here[node.slot]
        if row[TOTAL]:
            if len(work.record):
                work.record[second, first, node.slot] = row[TOTAL]
            if not is_end(node):
                _push(ladder, work, row, node.move, first, second)
            else:
                add_share(work.ended[node.down], row, 1.0)
            empty(row)
    # The loop has already counted what came back round to the heads.
    for head in range(group.heads):
        empty(work.here[ladder.nodes[group.first + head].slot])


@expanded
def _pass_head(work: Flowing, node: Record, carried: Array) -> None:
    """At a head to which nothing comes back, each round's share just leaves in the next."""
    row, waiting = work.here[node.slot], carried[node.head_number]
    carried[node.head_number] = row[ROUNDS]
    a_round_later(work.leaving[0], row, row[TOTAL] + (0.0 if work.opening else waiting), waiting)


@expanded
def _run_loop(ladder: Ladder, work: Flowing, group: Record, carried: Array) -> None:
    """Find what leaves each head, in all and round by round."""
    heads, pool = group.heads, work.pool
    if group.stale:
        factor(ladder.nodes, ladder.moves, ladder.edges, group, pool, 0.0)
    for head in range(heads):
        node = ladder.nodes[group.first + head]
        empty(work.arriving[head])
        add_share(work.arriving[head], work.here[node.slot], 1.0)
        work.leaving[head, 1] = carried[node.head_number]
    for local in range(heads, group.end - group.first):
        row = work.here[ladder.nodes[group.first + local].slot]
        if row[TOTAL]:
            for head in range(heads):
                add_share(work.arriving[head], row, pool[reach_row(group, local) + head])
    for lane in range(1, ROUNDS + 1):
        for head in range(heads):
            arrives = work.arriving[head, lane]
            for source in range(heads):
                arrives += work.leaving[source, lane] * pool[reach_row(group, source) + head]
            if lane < ROUNDS:
                work.leaving[head, lane + 1] = arrives
            else:
                carried[ladder.nodes[group.first + head].head_number] = arrives
    for head in range(heads):
        work.visits[head] = work.arriving[head, TOTAL]
        work.leaving[head, TOTAL] = 0.0
        for lane in range(1, ROUNDS + 1):
            work.leaving[head, TOTAL] += work.leaving[head, lane]
    if work.opening:
        work.trapped[ladder.nodes[group.first].down] += solve_visits(group, pool, work.visits)
        for head in range(heads):
            work.leaving[head, TOTAL] = work.visits[head]


@expanded
def _push(ladder: Ladder, work: Flowing, row: Array, number: int, first: int, second: int) -> None:
    move = ladder.moves[number]
    work.taken[number] += row[TOTAL]
    for index in range(move.first_edge, move.first_wound):
        add_share(work.here[ladder.edges[index].to], row, ladder.edges[index].chance)
    health = second if move.victim else first
    for index in range(move.first_wound, move.end_edge):
        edge = ladder.edges[index]
        left = health - edge.damage
        if left <= 0:
            add_share(
                work.store[stored_at(ladder, move.victim, first, 0) + move.fatal], row, edge.tail
            )
            break
        slot = edge.to if left > ladder.weak else edge.to_weak
        add_share(work.store[stored_at(ladder, move.victim, first, left) + slot], row, edge.chance)
