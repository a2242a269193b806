"""The kernel that builds the exact solver's graph for a TFT duel or small party."""

from typing import NamedTuple

from buckler.games.crowd import NO_FOE
from buckler.games.targeting import RANDOM, SPREAD, appeal
from buckler.games.tft import moments, turn
from buckler.games.tft.conditions import WEAK_AT, first_reaches
from buckler.games.tft.exchange import damage_through
from buckler.games.tft.moments import ACT, DRAFT, LOT, ROUND, STRIKE, Moments, draft_from
from buckler.games.tft.tables import ATTACK, BREAK, DROP, MULTIPLIER, NO_GUARD, WAIT, Tables
from buckler.jit import Array, expanded, inline, kernel, routine
from buckler.jit.sampling import BREAKS, DROPS, ROLLS
from buckler.ladder.graph import FIRST_SIDE, NOBODY, bands_of


class Building(NamedTuple):
    """The graph's arrays, and `spread`: scratch for one attack's chance of each damage."""

    nodes: Array
    moves: Array
    edges: Array
    counts: Array
    spread: Array


@kernel
def explore(tables: Tables, known: Moments, graph: Building, starts: Array, roots: Array) -> None:
    """Number the `starts`, rows of `known.words`, into `roots`; then expand all they lead to."""
    used = known.used[0]
    for start in range(len(starts)):
        for word in range(starts.shape[1]):
            known.words[DRAFT, word] = starts[start, word]
        roots[start] = moments.settle(tables, known)
    room = 4 * (len(graph.spread) + len(tables.sheets) + len(MULTIPLIER))
    number = 0
    while number < used.nodes and not used.full:
        _expand(tables, known, graph, number)
        used.full |= used.edges + room > len(graph.edges) or used.moves + room > len(graph.moves)
        number += 1


@expanded
def _expand(tables: Tables, known: Moments, graph: Building, number: int) -> None:
    node, moment, used = graph.nodes[number], known.moments[number], known.used[0]
    node.first_move, node.hub, node.down = used.moves, moment.phase == ROUND, 0
    for who in range(len(tables.sheets)):
        node.down |= int(not moments.is_up(tables, known, number, who)) << who
    first, second = (known.bodies[number, 0].health, known.bodies[number, 1].health)
    out_at = tables.out_at
    node.band = bands_of(first - out_at, second - out_at, WEAK_AT - out_at) if known.duel else 0
    chooser = moment.actor
    if moment.phase == ROUND or moment.phase == LOT:
        _draw_lots(tables, known, graph, number)
    elif moment.phase == ACT:
        it = turn.actor(tables, moment.actor, known.bodies[number, moment.actor])
        stage = turn.stage(tables, moment.round)
        for choice in range(it.stance.choices[stage]):
            _act(tables, known, graph, number, it.stance.actions[stage, choice])
    elif moment.phase == STRIKE:
        chooser = moment.target
        for defends in range(1 + _may_defend(tables, known, number, chooser)):
            _strike(tables, known, graph, number, int(chooser), defends == 1)
    node.end_move = used.moves
    many = node.end_move - node.first_move > 1
    node.chooser = FIRST_SIDE + tables.sheets[chooser].side if many else NOBODY


@inline
def _open_move(known: Moments, graph: Building) -> int:
    used = known.used[0]
    move = graph.moves[used.moves]
    move.first_edge, move.first_wound, move.end_edge = used.edges, used.edges, used.edges
    move.victim, move.fatal = 0, 0
    used.moves += 1
    return int(used.moves - 1)


@inline
def _add_edge(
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


@expanded
def _draw_lots(tables: Tables, known: Moments, graph: Building, number: int) -> None:
    _open_move(known, graph)
    first, ties = moments.first_to_act(tables, known, number)
    for who in range(first, len(tables.sheets)):
        if moments.rank(tables, known, number, who) == moments.rank(tables, known, number, first):
            draft_from(known, number)
            known.moments[DRAFT].phase, known.moments[DRAFT].actor = ACT, who
            _add_edge(known, graph, moments.number(known), 1.0 / ties, 0.0, 0)


@expanded
def _act(tables: Tables, known: Moments, graph: Building, number: int, action: int) -> None:
    who = int(known.moments[number].actor)
    if action != ATTACK:
        draft_from(known, number)
        it = turn.actor(tables, who, known.bodies[DRAFT, who])
        it.body.stance, it.body.acted = it.stance.acted[action], True
        _open_move(known, graph)
        _add_edge(known, graph, moments.settle(tables, known), 1.0, 0.0, 0)
        return
    target, targets = _aim(tables, known, number, who)
    if targets == 1 and not _may_defend(tables, known, number, target):
        _strike(tables, known, graph, number, target, False)
        return
    _open_move(known, graph)
    for other in range(len(tables.sheets)):
        if other == target or (targets > 1 and moments.is_foe(tables, known, number, who, other)):
            draft_from(known, number)
            known.moments[DRAFT].phase, known.moments[DRAFT].target = STRIKE, other
            _add_edge(known, graph, moments.number(known), 1.0 / targets, 0.0, 0)


@inline
def _aim(tables: Tables, known: Moments, number: int, who: int) -> tuple[int, int]:
    """His target, and among how many he draws it by lot."""
    sheet, kept = tables.sheets[who], known.bodies[number, who].foe
    if sheet.targeting == SPREAD and kept != NO_FOE:
        return int(kept), 1
    target, foes, lowest = 0, 0, 1 << 30
    for other in range(len(tables.sheets)):
        if moments.is_foe(tables, known, number, who, other):
            claims = 0
            for comrade, his in enumerate(tables.sheets):
                claims += his.side == sheet.side and known.bodies[number, comrade].foe == other
            foes += 1
            rank = appeal(sheet.targeting, known.bodies[number, other].health, claims)
            if rank < lowest:
                target, lowest = other, rank
    return target, foes if sheet.targeting == RANDOM else 1


@inline
def _may_defend(tables: Tables, known: Moments, number: int, target: int) -> bool:
    who = known.moments[number].actor
    it = turn.actor(tables, who, known.bodies[number, who])
    foe = turn.actor(tables, target, known.bodies[number, target])
    return bool(foe.sheet.best) and not foe.body.acted and turn.can_defend(tables, it, foe)


@inline
def _draft_attack(tables: Tables, known: Moments, number: int, target: int, defends: bool) -> int:
    """Draft the moment at which the dice are thrown. Returns the attacker."""
    draft_from(known, number)
    who, body = known.moments[number].actor, known.bodies[DRAFT, target]
    if defends:
        body.stance = turn.actor(tables, target, body).stance.acted[WAIT]
        body.acted, body.defending = True, True
    return int(who)


@routine
def _after_attack(
    tables: Tables,
    known: Moments,
    number: int,
    target: int,
    defends: bool,
    outcome: int,
    damage: int,
    health: int,
) -> int:
    """The node that follows an outcome which does `damage` and leaves the target `health`."""
    who = _draft_attack(tables, known, number, target, defends)
    it = turn.actor(tables, who, known.bodies[DRAFT, who])
    foe = turn.actor(tables, target, known.bodies[DRAFT, target])
    foe.body.blocks += turn.exchange(tables, it, foe).guard < NO_GUARD
    it.body.stance, it.body.acted = it.stance.attacked[outcome], True
    it.body.foe = target if it.sheet.targeting == SPREAD else NO_FOE
    turn.wound(foe, damage)
    foe.body.health = health
    return moments.settle(tables, known)


@routine
def _strike(
    tables: Tables, known: Moments, graph: Building, number: int, target: int, defends: bool
) -> None:
    who = _draft_attack(tables, known, number, target, defends)
    it = turn.actor(tables, who, known.bodies[DRAFT, who])
    foe = turn.actor(tables, target, known.bodies[DRAFT, target])
    blow, health = turn.exchange(tables, it, foe), int(foe.body.health)
    odds, lethal = tables.odds[blow.kind, blow.dx, blow.guard], health - tables.out_at
    charge = int(turn.charges(tables, it, known.moments[number].round))
    dice, taken = it.weapon.dice + charge, foe.body.taken
    for damage in range(lethal + 1):
        graph.spread[damage] = 0.0
    plain = quiet_rolls = hit_rolls = 0.0
    for outcome in range(len(MULTIPLIER)):
        if MULTIPLIER[outcome]:
            hit_rolls = turn.rolls(tables, blow, outcome)
            for step in range(dice * (it.weapon.sides - 1) + 1):
                damage = damage_through(
                    dice + step + it.weapon.add, MULTIPLIER[outcome], blow.stops
                )
                graph.spread[min(damage, lethal)] += (
                    odds[outcome] * tables.spreads[it.weapon.spread[charge] + step]
                )
        elif outcome != DROP and outcome != BREAK:
            plain += odds[outcome]
            quiet_rolls += odds[outcome] * turn.rolls(tables, blow, outcome)
    move = graph.moves[_open_move(known, graph)]
    quiet, quiet_rolls = plain + graph.spread[0], quiet_rolls + graph.spread[0] * hit_rolls
    for outcome, count, chance in (
        (0, ROLLS, quiet),
        (DROP, DROPS, odds[DROP]),
        (BREAK, BREAKS, odds[BREAK]),
    ):
        if chance > 0.0:
            to = _after_attack(tables, known, number, target, defends, outcome, 0, health)
            edge = _add_edge(known, graph, to, chance, turn.rolls(tables, blow, outcome), 0)
            graph.counts[edge, count] = 1.0 if outcome else quiet_rolls / quiet
    # In a duel, wounds that stun and fell alike lead to the same nodes; the ladder takes the health.
    severity, hale, weak = -1, 0, 0
    for damage in range(1, lethal + 1):
        if not graph.spread[damage]:
            continue
        if not known.duel:
            to = _after_attack(tables, known, number, target, defends, 0, damage, health - damage)
            _add_edge(known, graph, to, graph.spread[damage], hit_rolls, 0)
            continue
        stuns, fells = (
            first_reaches(taken, damage, foe.sheet.stun_at),
            first_reaches(taken, damage, foe.sheet.fall_at),
        )
        if severity < 0:
            move.victim = target
            move.fatal = hale = weak = _after_attack(
                tables, known, number, target, defends, 0, 0, 0
            )
        if damage < lethal and severity != stuns + 2 * fells:
            hale = _after_attack(tables, known, number, target, defends, 0, damage, health - damage)
            weak = _after_attack(tables, known, number, target, defends, 0, damage, WEAK_AT)
        severity = stuns + 2 * fells
        graph.edges[
            _add_edge(known, graph, hale, graph.spread[damage], hit_rolls, damage)
        ].to_weak = weak
    for edge in range(int(move.end_edge) - 2, int(move.first_wound) - 1, -1):
        graph.edges[edge].tail += graph.edges[edge + 1].tail
