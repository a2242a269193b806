"""What every sampling kernel shares: a stream of random numbers, and the tally that it fills."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from buckler import limits
from buckler.jit import Array, inline

DRAW, STALEMATE, UNFINISHED = -3, -2, -1
"""Verdicts that are no side's win. They index `Tally.verdicts` from its end."""
ROLLS, DROPS, BREAKS = range(3)
MOST_ROUNDS = limits.ROUNDS
QUIET_ROUNDS = 16
"""After so many rounds in which nobody was hurt, a kernel asks whether anybody can be."""

_CACHE_LINE = 128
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


def private(shape: int | tuple[int, ...], kind: Any) -> Array:
    """Zeroed scratch for one thread, padded so that it shares no cache line with another's."""
    size = int(np.prod(shape)) * np.dtype(kind).itemsize
    return (
        np.zeros(size + 2 * _CACHE_LINE, np.uint8)[_CACHE_LINE : _CACHE_LINE + size]
        .view(kind)
        .reshape(shape)
    )


def private_like(array: Array) -> Array:
    return private(array.shape, array.dtype)


def new_tally(sides: int, fighters: int) -> Tally:
    sizes = (sides + 3, fighters, MOST_ROUNDS + 1)
    verdicts, down, rounds = (private(size, np.int64) for size in sizes)
    return Tally(verdicts, down, rounds, private(3, float))


def new_run(fights: int, seed: np.random.SeedSequence, stop: Array, tally: Tally) -> Run:
    stream = private(1, np.uint64)
    stream[:] = seed.generate_state(1, np.uint64)
    return Run(fights, stream, private(3, float), stop, tally)


@inline
def _bits(stream: Array) -> Any:
    """The next 64 bits of the SplitMix64 generator."""
    stream[0] += _STEP
    bits = stream[0]
    bits = (bits ^ (bits >> np.uint64(30))) * _MIX_1
    bits = (bits ^ (bits >> np.uint64(27))) * _MIX_2
    return bits ^ (bits >> np.uint64(31))


@inline
def uniform(stream: Array) -> float:
    """A number in [0, 1)."""
    return float(np.int64(_bits(stream) >> np.uint64(11))) * 2.0**-53


@inline
def below(stream: Array, count: int) -> int:
    """One of 0 to `count` - 1, each as likely to within 2**-48. `count` is under 2**15."""
    return int(np.int64((_bits(stream) >> np.uint64(16)) * np.uint64(count) >> np.uint64(48)))


@inline
def record(run: Run, verdict: int, rounds: int) -> None:
    """Close the books on one fight."""
    run.tally.verdicts[verdict] += 1
    ended = verdict != STALEMATE and verdict != UNFINISHED
    run.tally.rounds[rounds] += ended
    for count in range(len(run.counts)):
        run.tally.counts[count] += run.counts[count] * ended
        run.counts[count] = 0
