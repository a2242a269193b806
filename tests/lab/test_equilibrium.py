import numpy as np
import pytest

from buckler.analysis.studies.equilibrium import equilibrium


def game(edges):
    upper = np.triu(edges, 1)
    return 0.5 + upper - upper.T


def test_a_lopsided_rock_paper_scissors():
    # Each pick's share is in proportion to the stake between the other two.
    mix = equilibrium(game(np.array([[0, 0.1, -0.2], [0, 0, 0.3], [0, 0, 0]])))
    assert mix == pytest.approx([3 / 6, 2 / 6, 1 / 6])


def test_the_best_on_average_need_not_survive():
    edges = np.zeros((4, 4))
    edges[0, 1:] = -0.01, 0.45, 0.45
    edges[1, 2:] = 0.01
    assert game(edges).mean(axis=1).argmax() == 0
    assert equilibrium(game(edges)).tolist() == [0, 1, 0, 0]


@pytest.mark.parametrize(("size", "strength"), [(2, 0), (60, 0), (1900, 0.2)])
def test_nothing_beats_the_mix(size, strength):
    random = np.random.default_rng(size)
    power = random.uniform(0, strength, size)
    scores = game(power[:, None] - power + random.uniform(-0.02, 0.02, (size, size)))
    mix = equilibrium(scores)
    assert mix.min() >= 0
    assert mix.sum() == pytest.approx(1)
    assert (scores @ mix).max() <= 0.5 + 1e-7
