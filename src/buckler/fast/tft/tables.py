"""TFT's rules as tables for the kernels, worked out by the functions that the machine calls."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple, get_args

import numpy as np

from buckler.dice import Dice
from buckler.engine.play import modifier_terms, total
from buckler.engine.targeting import CODES
from buckler.fast import periods
from buckler.games.tft.conditions import NO_LIMIT
from buckler.games.tft.exchange import (
    MULTIPLIERS,
    OUTCOMES,
    Level,
    Procedure,
    attack_ways,
    level_ways,
    procedure,
)
from buckler.games.tft.schema import Kind
from buckler.games.tft.stance import (
    Action,
    Arms,
    Stance,
    after_action,
    after_fumble,
    after_wound,
    allowed_actions,
    arms,
    weapons,
)
from buckler.games.tft.state import State
from buckler.jit import Array, record_type

ACTIONS: tuple[Action, ...] = get_args(Action)
ATTACK, WAIT = ACTIONS.index("attack"), ACTIONS.index("wait")
BLOCK, DROP, BREAK = (OUTCOMES.index(name) for name in ("block", "drop", "break"))
OUTCOME_COUNT = len(OUTCOMES)
MULTIPLIER = np.array([MULTIPLIERS.get(outcome, 0) for outcome in OUTCOMES])

LOWEST_DX, HIGHEST_DX = 2, 19
"""Beyond these, more or less DX changes no roll."""
NO_GUARD, DEFENDED = HIGHEST_DX + 1, HIGHEST_DX + 2
"""In place of a defense DX."""
_MOST_ACTIONS = 3

# What indexes another table is unsigned, which spares numba's check for negative indices.
SHEET = record_type(
    "i4 side targeting dx shield_attack shield_defense shield_stops stops",
    "i4 attack_bonus defense_bonus stun_at fall_at",
    "u4 first_stance end_stance",
    "? has_shield charge best",
)
WEAPON = record_type(
    "u4 kind",
    "i4 dice sides add",
    ("spread", "i4", 2),  # where its totals start in `spreads`, without and with a charge
    "? ranged melee pole parries",
)
STANCE = record_type(
    "u1 hand",
    "? stunned prone",
    ("choices", "u1", 2),  # this and `actions`: after and during the approach
    ("actions", "u1", (2, _MOST_ACTIONS)),
    ("acted", "u2", len(ACTIONS)),  # this and the rest: the stance that follows
    ("attacked", "u2", len(OUTCOMES)),
    ("wounded", "u2", (2, 2)),
)


class Tables(NamedTuple):
    """`weapons` is by fighter and hand; `odds` by kind of weapon, attack DX, guard and outcome."""

    sheets: Array
    weapons: Array
    stances: Array
    spreads: Array
    odds: Array
    approach: int
    out_at: int
    blocking: bool
    block_spares_roll: bool
    parry_dx: int
    repeat_block: int
    blocks_per_round: int
    first_round: int
    periods: Array
    shifts: Array


def tables(states: Sequence[State], with_best: bool) -> tuple[Tables, list[dict[Stance, int]]]:
    """The tables for a fight from any of these states, and each fighter's stances by number."""
    state = min(states, key=lambda each: each.round)
    steady = periods.in_round(state, periods.steady_round(state)).modifiers
    fight, rules = state.fight, state.fight.rules
    sheets, held, stances, numbers = [], [], [], []
    spreads: dict[Dice, int] = {}
    kinds: dict[Kind, int] = {}
    stance_count = spread_size = 0
    for who, fighter in enumerate(fight.fighters):
        best = with_best and fighter.tactics == "best"
        starts = tuple(dict.fromkeys(each.bodies[who].stance for each in states))
        rows, numbered = _stances(arms(rules, fighter), starts, best, fight.approach > 0)
        armor, shield = rules.armor.get(fighter.armor), rules.shields.get(fighter.shield)
        sheets.append(
            (
                fight.sides.index(fighter.side),
                CODES[fighter.targeting],
                fighter.dx + (armor.dx if armor else 0),
                *((shield.attack, shield.defense, shield.stops) if shield else (0, 0, 0)),
                fighter.stops + (armor.stops if armor else 0),
                fighter.attack_bonus + total(modifier_terms(steady, who, "attack")),
                fighter.defense_bonus + total(modifier_terms(steady, who, "defense")),
                *(fighter.stun_at, fighter.fall_at, stance_count, stance_count + len(rows)),
                *(shield is not None, fighter.charge, best),
            )
        )
        stances.append(rows.data)
        numbers.append(numbered)
        stance_count += len(rows)
        for weapon in weapons(rules, fighter):
            number, sides, add = weapon.damage
            both = Dice(number, sides), Dice(number + fighter.charge, sides)
            for dice in both:
                if dice not in spreads:
                    spreads[dice] = spread_size
                    spread_size += len(_spread(dice))
            kind = kinds.setdefault("sword" if weapon.melee else weapon.kind, len(kinds))
            held.append(
                (
                    *(
                        kind,
                        number,
                        sides,
                        add + fighter.damage_bonus,
                        [spreads[it] for it in both],
                    ),
                    *(weapon.kind == "ranged", weapon.melee, weapon.kind == "pole"),
                    rules.parries(weapon),
                )
            )
    options, exchange = rules.options, procedure(rules)
    built = Tables(
        np.array(sheets, SHEET),
        np.array(held, WEAPON).reshape(len(sheets), -1),
        np.frombuffer(bytearray().join(stances), STANCE),
        np.concatenate([_spread(dice) for dice in spreads]),
        np.array([_odds(exchange, kind) for kind in kinds]),
        fight.approach,
        options.out_at,
        rules.defense != "stock",
        exchange.stops_attack(Level.SUCCESS),
        options.parry_dx,
        options.repeat_block,
        NO_LIMIT if options.blocks_per_round is None else options.blocks_per_round,
        state.round,
        periods.period_by_round(state),
        periods.shifts(state),
    )
    return built, numbers


@lru_cache(maxsize=256)
def _spread(dice: Dice) -> Array:
    return np.array([ways / dice.ways for _, ways in dice.totals()])


@lru_cache(maxsize=64)
def _odds(rules: Procedure, kind: Kind) -> Array:
    dxs = range(HIGHEST_DX + 1)
    guards = [*((level, False) for level in Level), (None, False), (None, rules.defense == "stock")]
    place = {outcome: number for number, outcome in enumerate(OUTCOMES)}
    rows = []
    for dx in dxs:
        for guard, defended in guards:
            row = [0] * len(OUTCOMES)
            for outcome, ways in attack_ways(rules, dx, guard, kind, defended):
                row[place[outcome]] += ways
            rows += row
    by_level = np.array(rows, float).reshape(len(dxs), len(guards), -1)
    by_level /= by_level.sum(axis=-1, keepdims=True)
    levels = np.array([level_ways(rules.grading, dx) for dx in dxs]) / rules.grading.dice.ways
    by_dx = np.einsum("dl,alo->ado", levels, by_level[:, : len(Level)])
    return np.concatenate([by_dx, by_level[:, len(Level) :]], axis=1)


@lru_cache(maxsize=256)
def _stances(
    arms: Arms, starts: tuple[Stance, ...], best: bool, approach: bool
) -> tuple[Array, dict[Stance, int]]:
    """Every stance that a fighter can come to, with what leads from each to each."""
    found = list(starts)
    numbers = {stance: number for number, stance in enumerate(found)}

    def number_of(stance: Stance) -> int:
        if numbers.setdefault(stance, len(found)) == len(found):
            found.append(stance)
        return numbers[stance]

    rows = []
    for stance in found:
        here, choices, actions = numbers[stance], [], []
        acted, attacked = [here] * len(ACTIONS), [here] * len(OUTCOMES)
        acted[WAIT] = number_of(after_action(arms, stance, "wait"))
        for approaching in (False, approach):
            allowed = (allowed_actions(arms, stance, approaching) or ["wait"])[
                : None if best else 1
            ]
            choices.append(len(allowed))
            actions.append([*map(ACTIONS.index, allowed), *[WAIT] * _MOST_ACTIONS][:_MOST_ACTIONS])
            for action in allowed:
                acted[ACTIONS.index(action)] = number_of(after_action(arms, stance, action))
        if ATTACK in actions[0] + actions[1]:
            attacked = [acted[ATTACK]] * len(OUTCOMES)
            for fumble in () if arms.natural[stance.hand] else (DROP, BREAK):
                attacked[fumble] = number_of(after_fumble(found[acted[ATTACK]], OUTCOMES[fumble]))
        both = (False, True)
        wounded = [
            [number_of(after_wound(stance, stuns, fells)) for fells in both] for stuns in both
        ]
        rows.append(
            (stance.hand, stance.stunned, stance.prone, choices, actions, acted, attacked, wounded)
        )
    return np.array(rows, STANCE), numbers
