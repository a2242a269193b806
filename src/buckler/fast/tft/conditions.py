"""A fighter as an automaton: every condition that the rules can bring him to, and what leads there.

None of his numbers matters here, so fighters with like arms share the work.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from buckler.games.tft import tactics
from buckler.games.tft.actions import ACTIONS, Stage, after_action
from buckler.games.tft.body import Arms, Body, Change
from buckler.games.tft.combatant import WEAK_AT, bearing
from buckler.jit import Array

Changes = tuple[tuple[Change, ...], ...]
Turn = tuple[Stage, int, bool]
"""What an action's numbers depend on: the stage, the number of his bearing, and if it attacks."""


class Setting(NamedTuple):
    """What his fight can bring. He has choices only if he plays `best`."""

    changes: Changes
    stages: tuple[Stage, ...]
    most_blocks: int
    best: bool


class Conditions(NamedTuple):
    """The lists are of the hale. In the arrays each of their numbers is doubled, and is followed by
    one for low health.

    `plays`, by condition, stage and choice, has a play's count, the condition after it, and its
    place in `turns`. The first of those stands for no turn.
    """

    bodies: list[Body]
    numbers: dict[Body, int]
    changed: Array
    plays: Array
    turns: list[Turn | None]
    bearing_of: Array
    bearings: list[Body]


def condition(body: Body, most_blocks: int) -> Body:
    blocks = min(body.blocks, most_blocks)
    return body._replace(health=WEAK_AT + 1, blocks=blocks, taken=0, foe=None, gone=False)


@lru_cache(maxsize=256)
def conditions_of(arms: Arms, setting: Setting, starts: tuple[Body, ...]) -> Conditions:
    bodies, numbers = list(starts), {body: number for number, body in enumerate(starts)}
    arms = arms._replace(most_blocks=setting.most_blocks)
    bearings: dict[Body, int] = {}
    turns: dict[Turn | None, int] = {None: 0}

    def number_of(body: Body) -> int:
        if (number := numbers.setdefault(body, len(bodies))) == len(bodies):
            bodies.append(body)
        return number

    changed, bearing_of, plays = [], [], list[list[tuple[int, ...]]]()
    for number, body in enumerate(bodies):
        for changes in setting.changes:
            after = body
            for change in changes:
                after = change(arms, after)
            changed.append(number if after is body else number_of(after))
        bearing_of.append(his := bearings.setdefault(bearing(body, setting.best), len(bearings)))
        for stage in setting.stages:
            names = tactics.actions(arms, body, stage, setting.best)
            plays.append(
                [
                    (
                        len(names),
                        number_of(after_action(arms, body, name)),
                        turns.setdefault((stage, his, ACTIONS[name].attacks), len(turns)),
                    )
                    for name in names
                ]
                or [(0, number, 0)]
            )
    by_condition = _with_low(padded(plays, len(setting.stages)))
    by_condition[..., 0] //= 2
    return Conditions(
        bodies,
        numbers,
        _with_low(np.array(changed, np.uint32).reshape(len(bodies), -1)),
        by_condition,
        list(turns),
        _with_low(np.array(bearing_of)),
        list(bearings),
    )


def _with_low(numbers: Array) -> Array:
    """Rows of numbers for the hale, each followed by its row for low health."""
    doubled = np.repeat(2 * numbers, 2, axis=0)
    doubled[1::2] += 1
    return doubled


def padded(choices: list[list[tuple[int, ...]]], columns: int) -> Array:
    """Whole numbers by row, column, choice and field. The first choice fills any gaps."""
    most = max(map(len, choices))
    rows = [row for each in choices for row in each + each[:1] * (most - len(each))]
    flat = np.array([number for row in rows for number in row], np.int32)
    return flat.reshape(-1, columns, most, len(rows[0]))
