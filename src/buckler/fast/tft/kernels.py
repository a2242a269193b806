"""Setting up TFT's kernels for a fight."""

from collections.abc import Sequence
from functools import partial
from math import prod

import numpy as np

from buckler import limits
from buckler.engine.schema import Fight
from buckler.fast import crowd
from buckler.fast.tft import moments
from buckler.fast.tft.explore import explore
from buckler.fast.tft.moments import COUNTS, MOMENT, Moments
from buckler.fast.tft.sample import POSTURE, Melee, sample
from buckler.fast.tft.strike import Building
from buckler.fast.tft.tables import ACTIONS, Tables, tables
from buckler.fast.tft.turn import BODY
from buckler.games.tft import conditions
from buckler.games.tft import state as machine_state
from buckler.games.tft.schema import Fighter, Rules, require_playable
from buckler.games.tft.stance import Stance, weapon_name
from buckler.games.tft.state import State
from buckler.jit import Array
from buckler.jit.sampling import Run, Sampler, private, private_like
from buckler.solver.budget import Progress, too_large
from buckler.solver.model import EDGE, MOST_FIGHTERS, MOVE, NODE, Choice, Graph, Root

Numbers = list[dict[Stance, int]]

_PARTY_NODES_A_SECOND = 500_000
_DUEL_NODES_A_SECOND = 9_000_000
_HEALTH_A_DESCENT = 8
_EDGES_A_NODE = 12
_BYTES_A_NODE = 1_000
_MOST_NODES = 1 << (limits.EXACT_BYTES // _BYTES_A_NODE).bit_length() - 1
_LAST_ROUND = 2**15 - 2


def first_state(fight: Fight[Rules, Fighter]) -> State:
    require_playable(fight.rules)
    return machine_state.first_state(fight)


def can_solve(state: State) -> bool:
    return not (state.attack or state.check or state.actor is not None)


can_sample = can_solve


def graph(states: Sequence[State], seconds: float, progress: Progress | None) -> Graph:
    fight, out_at = states[0].fight, states[0].fight.rules.options.out_at
    if len(fight.fighters) > MOST_FIGHTERS:
        raise too_large()
    rules, numbers = tables(states, with_best=True)
    healths = [
        [body.health if state.up(who) else out_at for who, body in enumerate(state.bodies)]
        for state in states
    ]
    top, duel = list(map(max, zip(*healths, strict=True))), len(fight.fighters) == 2
    rounds = len(rules.periods)
    expected, most = _expected_nodes([it - out_at for it in top], numbers, rounds, seconds)
    last_round = fight.approach + 1 + any(fighter.charge for fighter in fight.fighters)
    if rounds > 1:
        last_round = max(last_round, rules.first_round + rounds - 1)
    if last_round > _LAST_ROUND:
        raise too_large()
    rules = rules._replace(first_round=min(rules.first_round, last_round))
    starts = np.zeros((len(states), 1 + 2 * len(top)), np.uint64)
    for row, state in zip(starts, states, strict=True):
        row[:1].view(MOMENT)[0] = (min(state.round, last_round), 0, 0, 0)
        row[1:].view(BODY)[:] = _bodies(state, numbers)
    capacity = min(_MOST_NODES, 1 << int(min(most, 2 * expected) + len(states)).bit_length())
    roots = np.empty(len(states), np.int64)
    while True:
        if progress:
            progress(capacity / (capacity + most))
        known, built = _room(capacity, top, last_round, duel)
        explore(rules, known, built, starts, roots)
        nodes, moves, edges, full = known.used[0].item()
        if not full:
            break
        if capacity >= most:
            raise too_large()
        capacity *= 2
    rungs = [(each[0] - out_at, each[1] - out_at) if duel else (0, 0) for each in healths]
    return Graph(
        *(built.nodes[:nodes], built.moves[:moves], built.edges[:edges], built.counts[:edges]),
        list(map(Root, roots.tolist(), rungs)),
        conditions.WEAK_AT - out_at,
        describe=partial(_describe, fight, rules, known, numbers),
        kept=known.words.nbytes + known.index.nbytes,
    )


def _expected_nodes(
    healths: list[int], numbers: Numbers, rounds: int, seconds: float
) -> tuple[float, int]:
    """A guess at the graph's size, and the most that it may have. Refuses what is too slow."""
    rungs = prod(max(1, health) for health in healths)
    # Few of a fighter's stances are reached together with any one of another's.
    on_a_rung = prod(max(1.0, len(stances) / 4) for stances in numbers) * 3 * len(numbers) * rounds
    if len(numbers) == 2:
        descents = 1 + min(healths) / _HEALTH_A_DESCENT
        if rungs * on_a_rung * descents > seconds * _DUEL_NODES_A_SECOND:
            raise too_large()
        return 4 * on_a_rung, _MOST_NODES
    most = min(_MOST_NODES, int(seconds * _PARTY_NODES_A_SECOND))
    if rungs * on_a_rung > 2 * most:
        raise too_large()
    return rungs * on_a_rung, most


def samplers(states: Sequence[State]) -> list[Sampler]:
    rules, numbers = tables(states, with_best=False)
    ranks = {
        conditions.initiative(sheet["dx"] + sheet["shield_attack"] + stun + wound, charges)
        for sheet in rules.sheets
        for stun in map(conditions.stun_penalty, (False, True))
        for wound in map(conditions.wound_penalty, (conditions.WEAK_AT, conditions.WEAK_AT + 1))
        for charges in (False, sheet["charge"])
    }
    falling, reaches, odds = (
        np.array(sorted(ranks, reverse=True), np.int64),
        _reaches(rules),
        rules.odds.cumsum(axis=-1),
    )

    def run_block(state: State, bodies: Array, members: Array, run: Run) -> None:
        melee = Melee(
            state.round,
            bodies,
            private_like(bodies),
            private((len(rules.stances), 2), POSTURE),
            crowd.new_crowd(members, state.fight.sides),
            falling,
            private((len(ranks), len(bodies) + 1), np.uint32),
            private(len(ranks), np.uint32),
            private(len(ranks) // 64 + 1, np.int64),
            odds,
            reaches,
        )
        sample(rules, melee, run)

    return [
        partial(run_block, it, np.array(_bodies(it, numbers), BODY), crowd.members(it))
        for it in states
    ]


def _bodies(state: State, numbers: Numbers) -> list[tuple[int, ...]]:
    return [
        (
            body.health if state.up(who) else 0,
            min(body.taken, max(sheet.stun_at, sheet.fall_at)),
            numbers[who][body.stance],
            crowd.NO_FOE if body.foe is None else body.foe,
            *(body.blocks, body.acted, body.defending),
        )
        for who, (sheet, body) in enumerate(zip(state.fight.fighters, state.bodies, strict=True))
    ]


def _room(nodes: int, top: list[int], last_round: int, duel: bool) -> tuple[Moments, Building]:
    words = np.empty((nodes + 2, 1 + 2 * len(top)), np.uint64)
    views = words[:, 0].view(MOMENT), words[:, 1:].view(BODY)
    index, used = np.zeros(2 * nodes, np.int32), np.zeros(1, COUNTS)
    spare = 8 * (max(top) + 32)
    edges = nodes * _EDGES_A_NODE + spare
    built = Building(
        np.empty(nodes, NODE), np.empty(2 * nodes + spare, MOVE), np.empty(edges, EDGE),
        np.empty((edges, 3)), np.empty(max(top) + 1),
    )  # fmt: skip
    return Moments(words, *views, index, used, np.array(top), last_round, duel), built


def _reaches(rules: Tables) -> Array:
    """For each stance, those of the same fighter that he can come to unhurt, after the approach."""
    spans = rules.sheets[["first_stance", "end_stance"]].tolist()
    reaches = np.zeros((len(rules.stances), max(end - first for first, end in spans)), bool)
    for first, end in spans:
        stances, own = rules.stances[first:end], np.arange(end - first)
        steps = np.eye(len(own), dtype=bool)
        steps[own, stances["acted"][own, stances["actions"][:, 0, 0]]] = True
        steps[own[:, None], stances["attacked"]] = True
        for _ in range(len(own).bit_length()):
            steps = steps @ steps
        reaches[first:end, : len(own)] = steps
    return reaches


def _describe(
    fight: Fight[Rules, Fighter], rules: Tables, known: Moments, numbers: Numbers, node: int
) -> Choice:
    round, phase, actor, target = known.moments[node].item()
    who = actor if phase == moments.ACT else target
    other = 1 - who if known.duel else actor
    own, foe = (list(numbers[each])[known.bodies[node, each]["stance"]] for each in (who, other))
    options: tuple[str, ...] = ("take", "defend")
    if phase == moments.ACT:
        row = rules.stances[rules.sheets[who]["first_stance"] + numbers[who][own]]
        stage = int(conditions.approaching(round, fight.approach))
        options = tuple(
            ACTIONS[action] for action in row["actions"][stage, : row["choices"][stage]]
        )
    situation: dict[str, int | str | bool] = {
        "purpose": "action" if phase == moments.ACT else "defend",
        "weapon": weapon_name(fight.fighters[who], own.hand),
        "main": own.main,
        "backup": own.backup,
        "reload": own.reload,
        "stunned": own.stunned,
        "foe_weapon": weapon_name(fight.fighters[other], foe.hand),
        "foe_stunned": foe.stunned,
        "foe_prone": foe.prone,
    }
    return Choice(who, who, situation, options)
