"""The mix of builds that no build beats, when both players pick at once and pick to win."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

_TOLERANCE = 1e-9
_NEWCOMERS = 8


def equilibrium(scores: Floats) -> Floats:
    """Each build's share of the picks, where `scores[i, j]` is i's score against j.

    Few builds matter, so the linear program is solved for a few, and again with those added that
    beat its answer, until none does (the double oracle method).
    """
    pool = np.array([scores.mean(axis=1).argmax()])
    while True:
        mix = np.zeros(len(scores))
        mix[pool] = _solve(scores[np.ix_(pool, pool)])
        edge = scores @ mix - 0.5
        edge[pool] = 0
        best = np.argsort(-edge, kind="stable")[: max(_NEWCOMERS, len(pool) // 2)]
        beaters = best[edge[best] > _TOLERANCE]
        if not len(beaters):
            return mix
        pool = np.concatenate([pool, beaters])


def _solve(scores: Floats) -> Floats:
    """Minimize the best score that any reply has: the variables are the shares, then that."""
    from scipy.optimize import linprog

    size = len(scores)
    solved = linprog(
        c=np.append(np.zeros(size), 1),
        A_ub=np.column_stack([scores - 0.5, -np.ones(size)]),
        b_ub=np.zeros(size),
        A_eq=[np.append(np.ones(size), 0)],
        b_eq=[1],
        bounds=[(0, None)] * size + [(None, None)],
        method="highs-ds",
    )
    assert solved.success, solved.message
    shares: Floats = np.where(solved.x[:size] > _TOLERANCE, solved.x[:size], 0)
    return shares / float(shares.sum())
