"""Sampled answers about whole fights, the same on any number of threads."""

from collections import deque
from collections.abc import Generator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import closing
from itertools import islice
from math import ceil, sqrt

import numpy as np

from buckler import limits
from buckler.analysis.fight.results import Z95, Analysis, Progress, wilson
from buckler.engine.schema import Fight
from buckler.jit.sampling import (
    DRAW,
    STALEMATE,
    UNFINISHED,
    Sampler,
    Tally,
    new_run,
    new_tally,
    private,
)
from buckler.solver.solver import percentile

_FIGHTERS_A_BLOCK = 1 << 16
_WAKE_SECONDS = 0.1


def fights_for(precision: float) -> int:
    """The most fights that it can take to know a chance to so many points."""
    return ceil((Z95 * 50 / precision) ** 2)


def tally_fights(
    fight: Fight,
    sampler: Sampler,
    seed: int,
    fights: int,
    precision: float | None,
    threads: int,
    progress: Progress,
) -> Tally:
    """Sample so many `fights`, or fewer if each side's chance has the `precision` by then."""
    total = new_tally(len(fight.sides), len(fight.fighters))
    share = 0.0
    with closing(_blocks(fight, sampler, seed, fights, threads)) as blocks:
        for tally in blocks:
            if tally is not None:
                for sums, part in zip(total, tally, strict=True):
                    sums += part
                done = int(total.verdicts.sum())
                share = done / fights
                if precision is not None:
                    bounds = (wilson(wins / done, done) for wins in total.verdicts[:DRAW].tolist())
                    reached = max(high - low for low, high in bounds) * 50
                    share = max(share, (precision / reached) ** 2)
            if share >= 1:
                break
            progress(share)
    return total


def sampled_analysis(fight: Fight, tally: Tally, seed: int, notes: tuple[str, ...]) -> Analysis:
    fights, ended = int(tally.verdicts.sum()), int(tally.rounds.sum())
    chances, by_round = (tally.verdicts / fights).tolist(), tally.rounds[1:]
    mean = error = None
    if ended:
        rounds = np.arange(1, len(by_round) + 1)
        mean = float((rounds * by_round).sum() / ended)
        error = Z95 * sqrt(((rounds - mean) ** 2 * by_round).sum()) / ended
    rolls, drops, breaks = (tally.counts / ended).tolist() if ended else [None] * 3
    if chances[UNFINISHED]:
        notes += (f"Fights still going after {limits.ROUNDS:,} rounds count as unfinished.",)
    return Analysis(
        fight,
        "sample",
        dict(zip(fight.sides, chances, strict=False)),
        draw=chances[DRAW],
        stalemate=chances[STALEMATE],
        unfinished=chances[UNFINISHED],
        down={
            fighter.name: int(down) / fights
            for fighter, down in zip(fight.fighters, tally.down, strict=True)
        },
        mean_rounds=mean,
        median_rounds=percentile(by_round, 0.5 * ended),
        p90_rounds=percentile(by_round, 0.9 * ended),
        mean_rolls=rolls,
        mean_drops=drops,
        mean_breaks=breaks,
        ends_in=tuple((np.trim_zeros(by_round, "b") / fights).tolist()),
        fights=fights,
        seed=seed,
        rounds_error=error,
        notes=notes,
    )


def _blocks(
    fight: Fight, sampler: Sampler, seed: int, fights: int, threads: int
) -> Generator[Tally | None, None, None]:
    """Each block's tally in order, and None now and then while waiting.

    A block has a stream of its own, so it does not matter which thread runs it.
    """
    size, stop = max(1, _FIGHTERS_A_BLOCK // len(fight.fighters)), private(1, bool)

    def run_block(start: int) -> Tally:
        tally = new_tally(len(fight.sides), len(fight.fighters))
        stream = np.random.SeedSequence(seed, spawn_key=(start // size,))
        sampler(new_run(min(size, fights - start), stream, stop, tally))
        return tally

    starts = iter(range(0, fights, size))
    running: deque[Future[Tally]] = deque()
    pool = ThreadPoolExecutor(threads)
    try:
        while True:
            running.extend(
                pool.submit(run_block, start)
                for start in islice(starts, 2 * threads - len(running))
            )
            if not running:
                return
            yield running.popleft().result() if wait([running[0]], _WAKE_SECONDS).done else None
    finally:
        stop[0] = True
        pool.shutdown(wait=False, cancel_futures=True)
