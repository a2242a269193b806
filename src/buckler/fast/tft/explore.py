"""The kernel that builds the exact solver's graph for a TFT duel or small party."""

from buckler.engine.targeting import RANDOM, SPREAD, appeal
from buckler.fast.crowd import NO_FOE
from buckler.fast.tft import moments, turn
from buckler.fast.tft.moments import ACT, DRAFT, LOT, ROUND, STRIKE, Moments, draft_from
from buckler.fast.tft.strike import Building, add_edge, open_move, strike
from buckler.fast.tft.tables import ATTACK, OUTCOME_COUNT, Tables
from buckler.games.tft.conditions import WEAK_AT
from buckler.jit import Array, expanded, inline, kernel
from buckler.solver.model import FIRST_SIDE, NOBODY, bands_of


@kernel
def explore(tables: Tables, known: Moments, graph: Building, starts: Array, roots: Array) -> None:
    """Number the `starts`, rows of `known.words`, into `roots`; then expand all they lead to."""
    used = known.used[0]
    for start in range(len(starts)):
        for word in range(starts.shape[1]):
            known.words[DRAFT, word] = starts[start, word]
        roots[start] = moments.settle(tables, known)
    room = 4 * (len(graph.spread) + len(tables.sheets) + OUTCOME_COUNT)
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
    phase, chooser = moment.phase, moment.actor
    if phase == ROUND:
        # With no tie and no choice, the first action needs no node of its own.
        ties = moments.first_to_act(tables, known, number)[1]
        phase = ACT if ties == 1 and not tables.sheets[chooser].best else LOT
    if phase == LOT:
        _draw_lots(tables, known, graph, number)
    elif phase == ACT:
        it = turn.actor(tables, chooser, known.bodies[number, chooser])
        stage = turn.stage(tables, moment.round)
        for choice in range(it.stance.choices[stage]):
            _act(tables, known, graph, number, it.stance.actions[stage, choice])
    elif phase == STRIKE:
        chooser = moment.target
        for defends in range(1 + _may_defend(tables, known, number, chooser)):
            strike(tables, known, graph, number, chooser, defends == 1)
    node.end_move = used.moves
    many = node.end_move - node.first_move > 1
    node.chooser = FIRST_SIDE + tables.sheets[chooser].side if many else NOBODY


@expanded
def _draw_lots(tables: Tables, known: Moments, graph: Building, number: int) -> None:
    open_move(known, graph)
    first, ties = moments.first_to_act(tables, known, number)
    for who in range(first, len(tables.sheets)):
        if moments.rank(tables, known, number, who) == moments.rank(tables, known, number, first):
            draft_from(known, number, DRAFT)
            known.moments[DRAFT].phase, known.moments[DRAFT].actor = ACT, who
            add_edge(known, graph, moments.number(known), 1.0 / ties, 0.0, 0)


@expanded
def _act(tables: Tables, known: Moments, graph: Building, number: int, action: int) -> None:
    who = int(known.moments[number].actor)
    if action != ATTACK:
        draft_from(known, number, DRAFT)
        it = turn.actor(tables, who, known.bodies[DRAFT, who])
        it.body.stance, it.body.acted = it.stance.acted[action], True
        open_move(known, graph)
        add_edge(known, graph, moments.settle(tables, known), 1.0, 0.0, 0)
        return
    target, targets = _aim(tables, known, number, who)
    if targets == 1 and not _may_defend(tables, known, number, target):
        strike(tables, known, graph, number, target, False)
        return
    open_move(known, graph)
    for other in range(len(tables.sheets)):
        if other == target or (targets > 1 and moments.is_foe(tables, known, number, who, other)):
            draft_from(known, number, DRAFT)
            known.moments[DRAFT].phase, known.moments[DRAFT].target = STRIKE, other
            add_edge(known, graph, moments.number(known), 1.0 / targets, 0.0, 0)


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
    return (
        bool(foe.sheet.best)
        and not foe.body.acted
        and turn.can_defend(tables, foe, it.weapon.ranged)
    )
