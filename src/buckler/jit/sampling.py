"""What every sampling kernel shares: a stream of random numbers, and the tally that it fills."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from buckler import limits
from buckler.jit import Array, inline

DRAW, STALEMATE, UNFINISHED = -3, -2, -1
"""Verdicts that are no side's win. They index `Tally.verdicts` from its end."""
ROLLS, DROPS, BREAKS = range(3)
MOST_ROUNDS = limits.ROUNDS
QUIET_ROUNDS = 16
"""After so many rounds in which nobody was hurt, a kernel asks whether anybody can be."""

_STEP = np.uint64(0x9E3779B97F4A7C15)
_MIX_1, _MIX_2 = np.uint64(0xBF58476D1CE4E5B9), np.uint64(0x94D049BB133111EB)


class Tally(NamedTuple):
    """Counts over sampled fights. `rounds` and `counts` are of the fights that ended."""

    verdicts: Array
    down: Array
    rounds: Array
    counts: Array


class Run(NamedTuple):
    """One block of fights: its random `stream`, the present fight's `counts`, and a stop signal."""

    fights: int
    stream: Array
    counts: Array
    stop: Array
    tally: Tally


Sampler = Callable[[Run], None]


def new_tally(sides: int, fighters: int) -> Tally:
    sizes = (sides + 3, fighters, MOST_ROUNDS + 1)
    verdicts, down, rounds = (np.zeros(size, np.int64) for size in sizes)
    return Tally(verdicts, down, rounds, np.zeros(3))


@inline
def uniform(stream: Array) -> float:
    """The next number in [0, 1), by the SplitMix64 generator."""
    stream[0] += _STEP
    bits = stream[0]
    bits = (bits ^ (bits >> np.uint64(30))) * _MIX_1
    bits = (bits ^ (bits >> np.uint64(27))) * _MIX_2
    bits ^= bits >> np.uint64(31)
    return float(np.int64(bits >> np.uint64(11))) * 2.0**-53


@inline
def below(stream: Array, count: int) -> int:
    """One of 0 to `count` - 1, each as likely."""
    return int(uniform(stream) * count)


@inline
def record(run: Run, verdict: int, rounds: int) -> None:
    """Close the books on one fight."""
    run.tally.verdicts[verdict] += 1
    ended = verdict != STALEMATE and verdict != UNFINISHED
    run.tally.rounds[rounds] += ended
    for count in range(len(run.counts)):
        run.tally.counts[count] += run.counts[count] * ended
        run.counts[count] = 0
