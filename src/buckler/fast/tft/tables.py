"""Putting a fight's tables together, from its rules' exchanges and its fighters' rows."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

import numpy as np

from buckler.dice import Dice
from buckler.fast import periods
from buckler.fast.tft.conditions import Setting, condition
from buckler.fast.tft.fighters import Entrant, Rows, rows_of
from buckler.fast.tft.forks import Forks, amounts_of, forks_of
from buckler.fast.tft.records import GUARD, OPPONENT, PLAY, ROUND, SPREAD, Tables
from buckler.games.tft.actions import Stage
from buckler.games.tft.body import Body, weapons
from buckler.games.tft.combatant import WEAK_AT, stage_in, threat_of
from buckler.games.tft.defenses import blocks_that_matter, guard_changes
from buckler.games.tft.effects import out_of_danger, thresholds
from buckler.games.tft.exchange import HIGHEST_DX, LOWEST_DX, procedure
from buckler.games.tft.schema import Fighter, Rules
from buckler.games.tft.state import State
from buckler.jit import Array
from buckler.jit.sampling import CHANCE

_LABELS = ("name", "side", "targeting", "hits")


class Cast(NamedTuple):
    """What leads from the states of a fight to the tables' numbers, and back, by fighter."""

    first_round: int
    down_at: int
    entrants: list[Entrant]
    rows: list[Rows]
    firsts: list[int]

    def number(self, who: int, body: Body) -> int:
        own = condition(body, self.entrants[who].setting.most_blocks)
        low = body.health <= WEAK_AT
        return self.firsts[who] + 2 * self.rows[who].conditions.numbers[own] + low

    def body(self, who: int, number: int) -> Body:
        return self.rows[who].conditions.bodies[(number - self.firsts[who]) // 2]


def tables(states: Sequence[State], solved: bool) -> tuple[Tables, Cast]:
    """The tables for a fight from any of these states. Unless it is `solved`, nobody chooses."""
    state = min(states, key=lambda each: each.round)
    sheets, down_at = state.fight.fighters, state.fight.rules.options.out_at
    forks, shifts = forks_of(procedure(state.fight.rules), not solved), periods.shifts(state)
    stages, rounds = _rounds(state)
    entrants = list(_entrants(states, forks, stages, shifts, solved))
    places = {it: place for place, it in enumerate(dict.fromkeys(entrants))}
    rows, his = list(map(rows_of, places)), [places[it] for it in entrants]
    firsts = list(accumulate((len(it.guards) for it in rows), initial=0))
    dice = list(dict.fromkeys(each for it in rows for each in it.dice)) or [Dice(1)]
    plays = _joined([it.plays for it in rows], PLAY, rows, dice)
    ranks = sorted({-rank for it in rows for rank in it.initiatives})
    plays["queue"] = np.searchsorted(ranks, -plays["queue"].view(np.int32))
    sums = np.array([[it.damage for it in thresholds(sheet)] for sheet in sheets], np.int32)
    shared = len(forks.changes) + 1 + sums.shape[1]
    built = Tables(
        np.concatenate(
            [it.conditions.changed[:, :shared] + firsts[n] for n, it in enumerate(rows)]
        ),
        sums.view([("damage", "i4", sums.shape[1:])])[:, 0],
        plays,
        _joined([it.guards for it in rows], GUARD, rows, dice),
        *forks[:5],
        *_wounds(forks, dice, drawn=not solved),
        rounds,
        shifts,
        LOWEST_DX,
        HIGHEST_DX,
        low_health=WEAK_AT - down_at,
        idle=len(ranks) - 1,
        out_of_danger=len(forks.changes),
        strikes_back=forks.counters or bool((plays["aim"] == OPPONENT).any()),
    )
    by_fighter = [rows[it] for it in his], [firsts[it] for it in his]
    return built, Cast(state.round, down_at, entrants, *by_fighter)


def _entrants(
    states: Sequence[State], forks: Forks, stages: tuple[Stage, ...], shifts: Array, solved: bool
) -> Iterator[Entrant]:
    sheets, rules = states[0].fight.fighters, states[0].fight.rules
    threats = tuple(sorted({threat_of(it) for sheet in sheets for it in weapons(rules, sheet)}))
    comrades, widest = Counter(it.side for it in sheets), np.abs(shifts).max(axis=(0, 2)).tolist()
    for who, sheet in enumerate(sheets):
        bodies, best = {it.bodies[who] for it in states}, solved and sheet.tactics == "best"
        # The last block of a round bears on none after it.
        blocks = max(it.blocks for it in bodies) + len(sheets) - comrades[sheet.side] - 1
        blocks = min(blocks, blocks_that_matter(states[0].combatant(who), widest[who]))
        wounded = ((it.change,) for it in thresholds(sheet))
        changes = (*forks.changes, (out_of_danger,), *wounded, *guard_changes(rules, best))
        starts = tuple(sorted({condition(it, blocks) for it in bodies}))
        setting, numbers = Setting(changes, stages, blocks, best), _numbers(rules, sheet)
        yield Entrant(numbers, setting, starts, threats, forks.counters, rules, sheet)


def _rounds(state: State) -> tuple[tuple[Stage, ...], Array]:
    """The stages to come, and the stage and period of each round until all are alike."""
    by_round = periods.period_by_round(state).tolist() if state.modifiers else [0]
    count = max(len(by_round), state.fight.approach + 3 - state.round)
    stages = [stage_in(state.fight, state.round + later) for later in range(count)]
    rounds = [(it, by_round[min(later, len(by_round) - 1)]) for later, it in enumerate(stages)]
    while rounds[-2:-1] == rounds[-1:]:
        rounds.pop()
    distinct = tuple(dict.fromkeys(stages))
    return distinct, np.array([(distinct.index(it), period) for it, period in rounds], ROUND)


def _numbers(rules: Rules, sheet: Fighter) -> tuple[object, ...]:
    """All that a fighter's rows can depend on, besides its Setting."""
    own = (value for name, value in vars(sheet).items() if name not in _LABELS)
    worn = rules.shields.get(sheet.shield), rules.armor.get(sheet.armor)
    return rules.defense, rules.options, *weapons(rules, sheet), *worn, *own


def _joined(parts: list[Array], kind: Any, rows: list[Rows], dice: list[Dice]) -> Array:
    """The fighters' own rows as one table, with the fight's numbers for conditions and dice."""
    after, thrown = kind.names.index("after"), kind.names.index("dice")
    choices, first, joined = np.arange(max(part.shape[2] for part in parts)), 0, []
    for part, it in zip(parts, rows, strict=True):
        joined.append(part := part.take(choices, axis=2, mode="clip"))
        part[..., after] += first
        part[..., thrown] = np.array([*map(dice.index, it.dice), 0]).take(part[..., thrown])
        first += len(it.guards)
    return np.ascontiguousarray(np.concatenate(joined).transpose(1, 2, 0, 3)).view(kind)[..., 0]


def _wounds(forks: Forks, dice: list[Dice], drawn: bool) -> tuple[Array, Array]:
    amounts = [amounts_of(wound, it, drawn) for wound in forks.wounds[1:] for it in dice]
    spans = [(0, 0)] * len(dice) + list(pairwise(accumulate(map(len, amounts), initial=0)))
    spreads = np.array([(first, end - first, True) for first, end in spans], SPREAD)
    joined = np.frombuffer(bytearray().join(it.data for it in amounts), CHANCE)
    return spreads.repeat(len(dice)).reshape(-1, len(dice), len(dice)), joined
