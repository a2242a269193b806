"""The periods of a fight: runs of rounds in which the same named modifiers hold."""

from typing import Any

import numpy as np

from buckler.engine.play import State, lasting, modifier_terms, total
from buckler.jit import Array

ATTACK, DEFENSE = range(2)


def last_rounds(state: State) -> list[int]:
    """The round with which each period ends, but for the last period, which never does."""
    return sorted({it.last_round for it in state.modifiers if it.last_round is not None})


def steady_round(state: State) -> int:
    """The first round after which no modifier ends."""
    return max([state.round - 1, *last_rounds(state)]) + 1


def in_round(state: Any, round: int) -> Any:
    """The state with the modifiers that will still hold in a later round."""
    return state._replace(round=round, modifiers=lasting(state.modifiers, round, []))


def shifts(state: State) -> Array:
    """What the modifiers add to rolls: by period, fighter, and ATTACK or DEFENSE."""
    ends, fighters = last_rounds(state), range(len(state.bodies))
    added = np.zeros((len(ends) + 1, len(fighters), 2), np.int32)
    for each in state.modifiers:
        added[: None if each.last_round is None else ends.index(each.last_round) + 1] += [
            [total(modifier_terms([each], who, roll)) for roll in ("attack", "defense")]
            for who in fighters
        ]
    return added


def period_by_round(state: State) -> Array:
    """The period of the present round and of each after it, as far as the last period."""
    rounds = np.arange(state.round, steady_round(state) + 1)
    return np.searchsorted(last_rounds(state), rounds).astype(np.uint32)
