"""The kernel that builds the exact solver's graph: it lists every way on from each step."""

from typing import NamedTuple

from buckler.fast.tft.moments import Moments, load, remember
from buckler.fast.tft.records import NONE, Tables
from buckler.fast.tft.step import AIM, END, FORK, LOT, Fight, spread_of, step, through
from buckler.jit import Array, Record, expanded, inline, kernel, record_type, wide
from buckler.solver.model import FIRST_SIDE, NOBODY, bands_of

WAY = record_type("f8 chance", "i4 way damage")
_HALE, _LOW, _DOWN = range(3)


class Building(NamedTuple):
    """The graph's arrays; and scratch for one node's `ways`, each with its `tallies` of counts."""

    nodes: Array
    moves: Array
    edges: Array
    counts: Array
    ways: Array
    tallies: Array


@kernel
def explore(tables: Tables, fight: Fight, known: Moments, graph: Building, roots: int) -> None:
    """Expand all that the first so many moments lead to."""
    used, number = known.used[0], 0
    while number < used.nodes and not used.full:
        _expand(tables, fight, known, graph, number, number < roots)
        room = len(graph.ways)
        used.full |= used.edges + room > len(graph.edges) or used.moves + room > len(graph.moves)
        number += 1


@expanded
def _expand(
    tables: Tables, fight: Fight, known: Moments, graph: Building, number: int, root: bool
) -> None:
    node, now, fighters = graph.nodes[number], known.nows[number], known.fighters[number]
    used, members = known.used[0], fight.crowd.first
    node.first_move, node.hub, node.down, node.chooser = used.moves, now.new_round, 0, NOBODY
    for who, fighter in enumerate(fighters):
        node.down |= (fighter.health <= 0) << who
    node.band = bands_of(fighters[0].health, fighters[1].health, tables.low_health) * known.duel
    by_chance = now.phase == LOT or now.phase == AIM
    by_dice = now.phase == FORK and not tables.forks[now.fork].chosen
    victim = count = 0
    if now.phase == END:
        pass
    elif root or (node.hub and not by_chance and not by_dice):
        # Nobody chooses at a hub, so the choice has a node of its own.
        count = _add_way(graph, 0, 1.0, NONE)
    elif by_dice:
        count, victim = _list_branches(tables, graph, now, fighters)
    else:
        first = wide(tables.forks[now.fork].first) if now.phase == FORK else 0
        for way in range(_ways(tables, now)):
            foe = now.phase != AIM or (
                fighters[way].health > 0 and members[way].side != members[now.attacker].side
            )
            count = _add_way(graph, count, 1.0, first + way) if foe else count
        for way in graph.ways[: count * by_chance]:
            way.chance = 1.0 / count
        if not by_chance:
            node.chooser = (
                FIRST_SIDE + members[now.attacker if now.phase < AIM else now.defender].side
            )
    for place in range(count):
        if place == 0 or node.chooser != NOBODY:
            move = graph.moves[used.moves]
            move.first_edge, move.first_wound, move.end_edge = used.edges, used.edges, used.edges
            move.victim, move.fatal = victim * known.duel, 0
            used.moves += 1
        _add_edge(tables, fight, known, graph, number, place, victim)
    node.end_move = used.moves


@inline
def _ways(tables: Tables, now: Record) -> int:
    return int(
        tables.forks[now.fork].end - tables.forks[now.fork].first if now.phase == FORK else now.ways
    )


@inline
def _add_way(graph: Building, count: int, chance: float, way: int) -> int:
    it = graph.ways[count]
    it.chance, it.way, it.damage = chance, way, 0
    for each in range(graph.tallies.shape[1]):
        graph.tallies[count, each] = 0.0
    return count + 1


@inline
def _list_branches(
    tables: Tables, graph: Building, now: Record, fighters: Array
) -> tuple[int, int]:
    """A way for each branch that wounds nobody, then one for each damage. Also gives the victim."""
    fork, count, quiet, victim = tables.forks[now.fork], 0, 0, 0
    for wounding in (False, True):
        quiet = count
        for number in range(fork.first, fork.end):
            branch, chance = tables.branches[number], tables.chances[now.chances + number]
            if not chance or (branch.wound != NONE) != wounding:
                continue
            first, end, lethal, stopped = 0, 1, 0, tables.spreads[0, 0, 0]
            if wounding:
                victim, stopped = (
                    wide(now.defender if branch.on else now.attacker),
                    spread_of(tables, now, branch),
                )
                first, end = wide(stopped.first), wide(stopped.first + stopped.count)
                lethal = wide(fighters[victim].health)
            for each in range(first, end):
                place, share = count, chance
                if wounding:
                    damage = through(stopped, tables.amounts[each].amount, now.stops[branch.on])
                    place, share = quiet + min(damage, lethal), chance * tables.amounts[each].chance
                while count <= place:
                    count = _add_way(graph, count, 0.0, number)
                    graph.ways[count - 1].damage = (count - 1 - quiet) * wounding
                graph.ways[place].chance += share
                for kind in range(graph.tallies.shape[1]):
                    graph.tallies[place, kind] += share * tables.counts[number, kind]
    return count, victim


@inline
def _add_edge(
    tables: Tables,
    fight: Fight,
    known: Moments,
    graph: Building,
    number: int,
    place: int,
    victim: int,
) -> None:
    """Follow one of a node's ways. In a duel, a wound leads to a node for each band of health."""
    way, used = graph.ways[place], known.used[0]
    if not way.chance:
        return
    move, edge, before = (
        graph.moves[used.moves - 1],
        graph.edges[used.edges],
        known.fighters[number, victim],
    )
    edge.chance, edge.damage = way.chance, way.damage * known.duel
    left, first_wound = before.health - way.damage, move.first_wound == move.end_edge
    milder = graph.edges[used.edges - 1]
    if (
        edge.damage
        and not first_wound
        and (left <= 0 or _is_like(tables, known, milder, before, victim, way.damage))
    ):
        edge.to, edge.to_weak = milder.to, milder.to_weak
    else:
        for band in range(_HALE, _DOWN + 1 if edge.damage else _HALE + 1):
            if (band == _LOW and left <= tables.low_health) or (band == _DOWN and not first_wound):
                continue
            health = (left, tables.low_health, 0)[band] + way.damage
            load(tables, fight, known, number, victim, health)
            step(tables, fight, None, way.way, way.damage)
            node = remember(tables, fight, known)
            edge.to = node if band == _HALE else edge.to
            edge.to_weak = node if band <= _LOW else edge.to_weak
            move.fatal = node if band == _DOWN else move.fatal
    _keep_edge(known, graph, move, place)


@inline
def _is_like(
    tables: Tables, known: Moments, milder: Record, before: Record, victim: int, damage: int
) -> bool:
    """Whether a wound leads where a milder one does: it reaches no more, and is not remembered."""
    less, more, spent = before.taken + milder.damage, before.taken + damage, True
    for threshold in tables.thresholds[victim]:
        if less < threshold <= more:
            return False
        spent &= threshold <= less
    taken = known.fighters[milder.to, victim].taken + known.fighters[milder.to_weak, victim].taken
    return spent or not taken


@inline
def _keep_edge(known: Moments, graph: Building, move: Record, place: int) -> None:
    """Keep the edge that has just been written, as part of an earlier one if it can be."""
    used = known.used[0]
    edge, into = graph.edges[used.edges], wide(used.edges)
    if not graph.ways[place].damage:
        for earlier in range(move.first_edge, move.end_edge):
            into = wide(earlier) if graph.edges[earlier].to == edge.to else into
    share, edge.tail = 1.0, edge.chance
    if into == used.edges:
        used.edges += 1
        move.end_edge = used.edges
        move.first_wound += edge.damage == 0
        for earlier in range(move.first_wound, into):
            graph.edges[earlier].tail += edge.chance
    else:
        graph.edges[into].chance += edge.chance
        share = edge.chance / graph.edges[into].chance
    for kind in range(graph.tallies.shape[1]):
        earlier_mean = graph.counts[into, kind] * (1.0 - share) if share < 1.0 else 0.0
        graph.counts[into, kind] = (
            earlier_mean + graph.tallies[place, kind] / graph.edges[into].chance
        )
