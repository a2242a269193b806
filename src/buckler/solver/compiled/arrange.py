"""Putting a graph in the order in which it is solved, and giving each node its place in memory."""

from typing import NamedTuple

import numpy as np

from buckler.jit import Array, Record, inline, kernel, routine
from buckler.solver.model import BANDS, NOBODY, Graph, bands_of, is_end

OUTSIDE = -1
_FAR, _NEAR, _LOCAL = range(3)

GROUP = np.dtype(
    [
        ("first", "i4"),  # its heads come first, then its other nodes in the order of play
        ("heads", "i4"),
        ("end", "i4"),
        ("loops", "?"),  # if not, it is a single node
        ("chooses", "?"),
        ("stale", "?"),  # its loop must be factored again
        ("pool", "i8"),
    ],
    align=True,
)
"""Nodes that lead to one another without a wound."""
BAND = np.dtype(
    [(name, "i4") for name in ("first_group", "end_group", "far", "landing", "width", "heads")]
)
"""Its nodes' slots: below `far` a wound to the second health lands, below `landing` any wound."""
ROOT = np.dtype([("slot", "i8"), ("first", "i8"), ("second", "i8")])
_MARK = np.dtype(
    [(name, "i4") for name in ("seen", "low", "edge", "parent", "below", "group", "reach", "slot")]
)


class Ladder(NamedTuple):
    """An arranged graph, whose edges lead to slots. `top` is the highest rung.

    What lands on lower rungs waits in one store. `rows[victim, health]` is where: for the first
    health in the present column of rungs, for the second in a ring of the columns within reach.
    """

    nodes: Array
    moves: Array
    edges: Array
    groups: Array
    bands: Array
    roots: Array
    rows: Array
    top: tuple[int, int]
    weak: int
    far_width: int


class Sizes(NamedTuple):
    """How much the solver must allocate."""

    store: int
    width: int
    heads: int
    group_heads: int
    pool: int


@inline
def stored_at(ladder: Ladder, victim: int, first: int, left: int) -> int:
    """Where the slots start of the rung on which a wound leaves `victim` with health `left`."""
    return int(ladder.rows[victim, left] + victim * first * ladder.far_width)


@inline
def after(
    ladder: Ladder, move: Record, edge: Record, first: int, second: int
) -> tuple[int, int, int]:
    """The second health, first health and slot to which an edge leads."""
    if not edge.damage:
        return second, first, int(edge.to)
    left = max(0, (second if move.victim else first) - edge.damage)
    slot = edge.to if left > ladder.weak else edge.to_weak if left else move.fatal
    return (left, first, int(slot)) if move.victim else (second, left, int(slot))


def arrange(graph: Graph) -> tuple[Ladder, Sizes, Array]:
    """The ladder, its sizes, and each of the graph's nodes' slot. Takes over the graph's arrays."""
    count = len(graph.nodes)
    marks, order = np.zeros(count, _MARK), np.empty(count, np.int32)
    roots = np.array([(root.node, *root.health) for root in graph.roots], ROOT)
    nodes, groups, bands = np.empty_like(graph.nodes), np.empty(count, GROUP), np.zeros(BANDS, BAND)
    raw = _Raw(graph.nodes, graph.moves, graph.edges, roots, marks, order, np.empty_like(order))
    group_count, pool, group_heads, hardest = _arrange(raw, nodes, groups, bands)
    _, _, far, landing, width, heads = map(max, zip(*bands.tolist(), strict=True))
    first, second = map(max, zip(*(root.health for root in graph.roots), strict=True))
    ring = min(hardest + 1, max(second, 1))
    column = (first + 1) * landing
    healths = np.arange(max(first, second) + 1)
    places = np.where(healths > 0, 1 + healths % ring, 0)
    rows = np.array([healths * landing, column + places * (first + 1) * far])
    ladder = Ladder(
        nodes, graph.moves, graph.edges, groups[:group_count], bands, roots, rows,
        (first, second), graph.weak, far,
    )  # fmt: skip
    store = column + (ring + 1) * (first + 1) * far
    return ladder, Sizes(store, width, heads, group_heads, pool), marks["slot"]


def band_at(ladder: Ladder) -> Array:
    """The band of each rung, by second and first health."""
    first, second = ladder.top
    firsts = [bands_of(health, 0, ladder.weak) for health in range(first + 1)]
    seconds = [bands_of(0, health, ladder.weak) for health in range(second + 1)]
    return np.add.outer(seconds, firsts)


class _Raw(NamedTuple):
    nodes: Array
    moves: Array
    edges: Array
    roots: Array
    marks: Array
    order: Array
    renumbered: Array


@kernel
def _arrange(raw: _Raw, nodes: Array, groups: Array, bands: Array) -> tuple[int, int, int, int]:
    hardest = _mark_landings(raw)
    # The first search finds the order of play within a round, the second the groups.
    _search(raw, False)
    for node in range(len(raw.nodes)):
        raw.order[raw.marks[node].group] = node
    group_count = _search(raw, True)
    pool, group_heads = _lay_out(raw, group_count, nodes, groups, bands)
    _give_slots(raw, bands)
    for node in range(len(raw.nodes)):
        _point_at_slots(raw, node, groups)
        placed = nodes[raw.marks[node].seen]
        placed.slot, placed.head_number = raw.marks[node].slot, raw.nodes[node].head_number
    for root in raw.roots:
        root.slot = raw.marks[root.slot].slot
    return group_count, pool, group_heads, hardest


@routine
def _mark_landings(raw: _Raw) -> int:
    """Note how far a wound can come to each node. Returns the hardest to the second health."""
    for mark in raw.marks:
        mark.reach = _LOCAL
    for root in raw.roots:
        raw.marks[root.slot].reach = _NEAR
    hardest = 0
    for move in raw.moves:
        reach = _FAR if move.victim else _NEAR
        for wound in range(move.first_wound, move.end_edge):
            edge = raw.edges[wound]
            for node in (edge.to, edge.to_weak, move.fatal):
                raw.marks[node].reach = min(raw.marks[node].reach, reach)
            hardest = max(hardest, edge.damage * (reach == _FAR))
    return hardest


@routine
def _search(raw: _Raw, through_heads: bool) -> int:
    """Tarjan's search over quiet edges. It numbers each group after all that it leads to."""
    for mark in raw.marks:
        mark.seen, mark.group = 0, OUTSIDE
    seen, groups, stack = 0, 0, OUTSIDE
    for start in range(len(raw.nodes)):
        if raw.marks[start].seen:
            continue
        node = start
        raw.marks[node].parent = OUTSIDE
        while node != OUTSIDE:
            mark = raw.marks[node]
            first, end = _edge_span(raw, node)
            if not mark.seen:
                seen += 1
                mark.seen, mark.low, mark.edge, mark.below, stack = seen, seen, first, stack, node
            if mark.edge < end:
                edge = raw.edges[mark.edge]
                mark.edge += 1
                if edge.damage or (raw.nodes[edge.to].new_round and not through_heads):
                    continue
                if not raw.marks[edge.to].seen:
                    raw.marks[edge.to].parent, node = node, int(edge.to)
                elif raw.marks[edge.to].group == OUTSIDE:
                    mark.low = min(mark.low, raw.marks[edge.to].seen)
                continue
            if mark.low == mark.seen:
                while mark.group == OUTSIDE:
                    raw.marks[stack].group, stack = groups, raw.marks[stack].below
                groups += 1
            node = mark.parent
            if node != OUTSIDE:
                raw.marks[node].low = min(raw.marks[node].low, mark.low)
    return groups


@inline
def _edge_span(raw: _Raw, number: int) -> tuple[int, int]:
    node = raw.nodes[number]
    if is_end(node):
        return 0, 0
    return int(raw.moves[node.first_move].first_edge), int(raw.moves[node.end_move - 1].end_edge)


@routine
def _lay_out(
    raw: _Raw, group_count: int, nodes: Array, groups: Array, bands: Array
) -> tuple[int, int]:
    """Copy the nodes out by band, group and order of play. `seen` becomes each one's place."""
    renumbered = raw.renumbered
    # Until a group is renumbered, its entry is its band, made negative to tell the two apart.
    for node in range(len(raw.nodes)):
        renumbered[raw.marks[node].group] = -1 - raw.nodes[node].band
    number = 0
    for band in range(BANDS):
        bands[band].first_group = number
        for found in range(group_count - 1, -1, -1):
            if renumbered[found] == -1 - band:
                renumbered[found] = number
                group = groups[number]
                group.heads, group.end, group.chooses, group.loops = 0, 0, False, False
                number += 1
        bands[band].end_group = number
    for node in range(len(raw.nodes)):
        raw.marks[node].group = renumbered[raw.marks[node].group]
        group = groups[raw.marks[node].group]
        group.end += 1
        group.heads += raw.nodes[node].new_round
        group.chooses |= raw.nodes[node].chooser != NOBODY
    placed = pool = most_heads = 0
    for number in range(group_count):
        group = groups[number]
        size, heads = group.end, group.heads
        group.first, group.end, group.pool = placed, placed, pool
        placed += size
        pool += (size + heads) * (heads + 1) if heads else 0
        most_heads = max(most_heads, heads)
    for new_round in (True, False):
        for rank in range(len(raw.nodes) - 1, -1, -1):
            node = raw.order[rank]
            if raw.nodes[node].new_round == new_round:
                group = groups[raw.marks[node].group]
                raw.marks[node].seen = group.end
                nodes[group.end] = raw.nodes[node]
                group.end += 1
    return pool, most_heads


@routine
def _give_slots(raw: _Raw, bands: Array) -> None:
    for reach in (_FAR, _NEAR, _LOCAL):
        for number in range(len(raw.nodes)):
            node, mark = raw.nodes[number], raw.marks[number]
            if mark.reach == reach:
                band = bands[node.band]
                mark.slot, node.head_number = band.width, band.heads
                band.width += 1
                band.heads += node.new_round
                band.far += reach == _FAR
                band.landing += reach != _LOCAL


@inline
def _point_at_slots(raw: _Raw, number: int, groups: Array) -> None:
    group = raw.marks[number].group
    first, end = _edge_span(raw, number)
    for index in range(first, end):
        edge = raw.edges[index]
        to = raw.marks[edge.to]
        edge.local = to.seen - groups[group].first if to.group == group else OUTSIDE
        groups[group].loops |= edge.local != OUTSIDE and not edge.damage
        edge.to, edge.to_weak = to.slot, raw.marks[edge.to_weak].slot
    for index in range(raw.nodes[number].first_move, raw.nodes[number].end_move):
        raw.moves[index].fatal = raw.marks[raw.moves[index].fatal].slot
