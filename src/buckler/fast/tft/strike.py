"""In the exact solver's graph, the move that one TFT attack is: its edges and where they lead."""

from typing import NamedTuple

from buckler.engine.targeting import SPREAD
from buckler.fast.crowd import NO_FOE
from buckler.fast.periods import ATTACK, DEFENSE
from buckler.fast.tft import moments, turn
from buckler.fast.tft.moments import DRAFT, THROWN, Moments, draft_from
from buckler.fast.tft.tables import BREAK, DROP, MULTIPLIER, NO_GUARD, OUTCOME_COUNT, WAIT, Tables
from buckler.fast.tft.turn import Actor, Exchange
from buckler.games.tft.conditions import WEAK_AT, first_reaches
from buckler.games.tft.exchange import damage_through
from buckler.jit import Array, Record, expanded, inline, routine
from buckler.jit.sampling import BREAKS, DROPS, ROLLS

_NO_FUMBLE = 0


class Building(NamedTuple):
    """The graph's arrays, and `spread`: scratch for one attack's chance of each damage."""

    nodes: Array
    moves: Array
    edges: Array
    counts: Array
    spread: Array


@inline
def open_move(known: Moments, graph: Building) -> int:
    used = known.used[0]
    move = graph.moves[used.moves]
    move.first_edge, move.first_wound, move.end_edge = used.edges, used.edges, used.edges
    move.victim, move.fatal = 0, 0
    used.moves += 1
    return int(used.moves - 1)


@inline
def add_edge(
    known: Moments, graph: Building, to: int, chance: float, rolls: float, damage: int
) -> int:
    """Add an edge to the latest move, and return its number."""
    used = known.used[0]
    move, number = graph.moves[used.moves - 1], int(used.edges)
    edge = graph.edges[number]
    edge.chance, edge.tail, edge.to, edge.to_weak, edge.damage = chance, chance, to, to, damage
    graph.counts[number, ROLLS], graph.counts[number, DROPS], graph.counts[number, BREAKS] = (
        rolls,
        0.0,
        0.0,
    )
    used.edges += 1
    move.end_edge = used.edges
    move.first_wound += damage == 0
    return number


@routine
def strike(
    tables: Tables, known: Moments, graph: Building, number: int, target: int, defends: bool
) -> None:
    """Add the move in which the actor of node `number` attacks."""
    who = known.moments[number].actor
    draft_from(known, number, THROWN)
    it = turn.actor(tables, who, known.bodies[THROWN, who])
    body = known.bodies[THROWN, target]
    if defends:
        body.stance = turn.actor(tables, target, body).stance.acted[WAIT]
        body.acted, body.defending = True, True
    foe = turn.actor(tables, target, body)
    round = known.moments[number].round
    attack, defense = (
        turn.shift(tables, round, who, ATTACK),
        turn.shift(tables, round, target, DEFENSE),
    )
    blow = turn.exchange(tables, it, foe, attack, defense)
    body.blocks += blow.guard < NO_GUARD
    it.body.acted, it.body.foe = True, target if it.sheet.targeting == SPREAD else NO_FOE
    move = graph.moves[open_move(known, graph)]
    charge = turn.charges(tables, it, round)
    _add_edges(tables, known, graph, it, blow, charge, body.health - tables.out_at)
    _lead_on(tables, known, graph, move, it, foe, who, target)
    if known.duel:
        move.victim = target
        for edge in range(move.end_edge - 2, move.first_wound - 1, -1):
            graph.edges[edge].tail += graph.edges[edge + 1].tail
    else:
        for edge in range(move.first_wound, move.end_edge):
            graph.edges[edge].damage = 0
        move.first_wound = move.end_edge


@expanded
def _add_edges(
    tables: Tables,
    known: Moments,
    graph: Building,
    it: Actor,
    blow: Exchange,
    charge: bool,
    lethal: int,
) -> None:
    """An edge for each fumble and each damage. For now, `to` holds its fumble."""
    odds, dice = tables.odds[blow.kind, blow.dx, blow.guard], it.weapon.dice + charge
    for damage in range(lethal + 1):
        graph.spread[damage] = 0.0
    plain = quiet_rolls = hit_rolls = 0.0
    for outcome in range(OUTCOME_COUNT):
        if MULTIPLIER[outcome]:
            hit_rolls = turn.rolls(tables, blow.guard, outcome)
            for step in range(dice * (it.weapon.sides - 1) + 1):
                damage = damage_through(
                    dice + step + it.weapon.add, MULTIPLIER[outcome], blow.stops
                )
                chance = tables.spreads[it.weapon.spread[int(charge)] + step]
                graph.spread[min(damage, lethal)] += odds[outcome] * chance
        elif outcome != DROP and outcome != BREAK:
            plain += odds[outcome]
            quiet_rolls += odds[outcome] * turn.rolls(tables, blow.guard, outcome)
        elif odds[outcome]:
            edge = add_edge(
                known, graph, outcome, odds[outcome], turn.rolls(tables, blow.guard, outcome), 0
            )
            graph.counts[edge, DROPS if outcome == DROP else BREAKS] = 1.0
    quiet_rolls += graph.spread[0] * hit_rolls
    graph.spread[0] += plain
    for damage in range(lethal + 1):
        if graph.spread[damage]:
            rolls = hit_rolls if damage else quiet_rolls / graph.spread[0]
            add_edge(known, graph, _NO_FUMBLE, graph.spread[damage], rolls, damage)


@expanded
def _lead_on(
    tables: Tables,
    known: Moments,
    graph: Building,
    move: Record,
    it: Actor,
    foe: Actor,
    who: int,
    target: int,
) -> None:
    """Point each edge at its node. In a duel, a wound has one for a hale victim, one for a weak
    and one for a fallen; and wounds that stun and fell alike share them."""
    severity, health, taken = -1, foe.body.health, foe.body.taken
    for index in range(move.first_edge, move.end_edge):
        edge, cases = graph.edges[index], 1
        fumble, left = edge.to, health - edge.damage
        if known.duel and edge.damage:
            milder, severity = severity, int(first_reaches(taken, edge.damage, foe.sheet.stun_at))
            severity += 2 * first_reaches(taken, edge.damage, foe.sheet.fall_at)
            if milder >= 0 and (milder == severity or left <= tables.out_at):
                edge.to, edge.to_weak = graph.edges[index - 1].to, graph.edges[index - 1].to_weak
                continue
            cases = 2 if milder >= 0 else 3
        for case in range(cases):
            if case == 1 and left <= WEAK_AT:
                continue
            draft_from(known, THROWN, DRAFT)
            known.bodies[DRAFT, who].stance = it.stance.attacked[fumble]
            victim = Actor(foe.sheet, known.bodies[DRAFT, target], foe.stance, foe.weapon)
            turn.wound(victim, edge.damage)
            victim.body.health = (left, WEAK_AT, 0)[case]
            node = moments.settle(tables, known)
            edge.to = node if case == 0 else edge.to
            edge.to_weak = node if case <= 1 else edge.to_weak
            move.fatal = node if case == 2 else move.fatal
