"""The state machine enumerated, the exact solver and the sampler agree on generated fights."""

import os
from math import sqrt
from random import Random

import pytest
from generated import FIXED, iconoclast_fights, tft_fights
from hypothesis import given, reject, settings
from hypothesis import strategies as st
from oracle import Oracle, TooBig
from playing_at_random import step_at_random

import buckler
from buckler.analysis.fight import exact
from buckler.analysis.fight.outlook import outlook
from buckler.engine.play import End, Modifier
from buckler.games import game_of
from buckler.solver.derive import enumerated_graph
from buckler.solver.solver import Solver

# For a deeper search: BUCKLER_EXAMPLES=100 BUCKLER_ANSWERS=99000 pytest tests/analysis
EXAMPLES = settings(max_examples=int(os.environ.get("BUCKLER_EXAMPLES", 10)))
FEWER = settings(max_examples=EXAMPLES.max_examples // 3)
MEANS = ("mean_rounds", "mean_rolls", "mean_drops", "mean_breaks")
FIGHTS = 20_000

FIXED_FIGHTS = {
    "tft duel": tft_fights(),
    "tft party": tft_fights("ABB", health=3, lean=True),
    "tft three sides": tft_fights("ABC", health=2, lean=True),
    "iconoclast duel": iconoclast_fights(),
}
BEST_FIGHTS = {
    "tft duel": tft_fights(health=4, tactics=("best", "best", "standard")),
    "tft party": tft_fights("ABB", health=2, tactics=("best", "standard"), lean=True),
    "iconoclast duel": iconoclast_fights(tactics=("best", "best", "best", *FIXED)),
}
DUELS = st.one_of(tft_fights(health=9), iconoclast_fights(health=30, scale=3))


def oracle_for(fight, start=None):
    try:
        return Oracle(fight, start)
    except TooBig:
        reject()


def assert_figures(result, expected):
    for name, value in expected.items():
        assert getattr(result, name) == pytest.approx(
            value, rel=1e-7 * (name in MEANS), abs=1e-9
        ), name


def assert_sample_agrees(sample, truth):
    """Within five standard errors, and whatever the limit of rounds left undecided."""

    def near(share, chance):
        error = 5 * sqrt(max(0, chance * (1 - chance)) / FIGHTS) + 3 / FIGHTS
        return abs(share - chance) <= error + sample.unfinished

    assert all(near(sample.win[side], truth.win[side]) for side in truth.win)
    assert all(near(sample.down[name], truth.down[name]) for name in truth.down)
    assert near(sample.draw, truth.draw)
    assert near(sample.stalemate, truth.stalemate)
    if truth.stalemate < 0.5 and not sample.unfinished:
        assert abs(sample.mean_rounds - truth.mean_rounds) <= 3 * sample.rounds_error + 1e-3
        for name in MEANS[1:]:
            assert getattr(sample, name) == pytest.approx(getattr(truth, name), rel=0.06, abs=0.02)


@pytest.mark.parametrize("kind", FIXED_FIGHTS)
@EXAMPLES
@given(data=st.data())
def test_solver_agrees_with_the_machine(kind, data):
    fight = data.draw(FIXED_FIGHTS[kind])
    oracle, result = oracle_for(fight), buckler.analyze(fight, method="exact")
    assert_figures(result, oracle.figures())
    rounds = result.ends_in[:40]
    assert rounds == pytest.approx(oracle.ends_in(len(rounds)), abs=1e-9)
    assert sum(result.win.values()) + result.draw + result.stalemate == pytest.approx(1, abs=1e-12)


@pytest.mark.parametrize("kind", BEST_FIGHTS)
@EXAMPLES
@given(data=st.data())
def test_best_agrees_with_the_machine(kind, data):
    fight = data.draw(BEST_FIGHTS[kind])
    try:
        score = oracle_for(fight).score()
    except TooBig:
        reject()
    assert buckler.analyze(fight).score["A"] == pytest.approx(score, abs=1e-9)
    assert exact.score(fight) == pytest.approx(score, abs=1e-7)


@pytest.mark.parametrize("kind", [*FIXED_FIGHTS, "larger duel", "best"])
@EXAMPLES
@given(data=st.data())
def test_sampler_agrees_with_the_solver(kind, data):
    others = {"larger duel": DUELS, "best": st.one_of(*BEST_FIGHTS.values())}
    fight = data.draw((FIXED_FIGHTS | others)[kind])
    sample = buckler.analyze(fight, method="sample", fights=FIGHTS, seed=1, threads=1)
    assert_sample_agrees(sample, buckler.analyze(fight, method="exact"))


@FEWER
@given(st.sampled_from(["ABB", "ABC"]).flatmap(lambda it: iconoclast_fights(it, health=1)))
def test_iconoclast_parties_agree(fight):
    expected = oracle_for(fight).figures()
    start = game_of(fight.rules).start(fight)[0]
    solved = exact.exact_analysis(fight, Solver(enumerated_graph([start], 60), 3))
    assert_figures(solved, expected)
    sample = buckler.analyze(fight, method="sample", fights=FIGHTS, seed=1, threads=1)
    assert_sample_agrees(sample, solved)


MODIFIERS = st.builds(
    Modifier,
    st.just("dark"),
    st.sampled_from([-6, -2, 4]),
    st.sampled_from(["all", "attack", "defense"]),
    st.sampled_from([(), (0,), (1,)]),
    st.sampled_from([1, 2, None]),
)


@pytest.mark.parametrize("kind", ["tft duel", "tft party", "iconoclast duel"])
@EXAMPLES
@given(st.data(), st.lists(MODIFIERS, max_size=2), st.integers(0, 12), st.integers(0, 99))
def test_outlook_from_mid_fight_agrees_with_the_machine(kind, data, modifiers, steps, seed):
    fight = data.draw(FIXED_FIGHTS[kind])
    machine, random = game_of(fight.rules).machine, Random(seed)
    state = game_of(fight.rules).start(fight)[0]._replace(modifiers=tuple(modifiers))
    for _ in range(steps):
        if not isinstance(machine.pending(state), End):
            state = step_at_random(state, random)
    expected = oracle_for(fight, state).figures()["win"]
    solved, sampled = outlook(state), outlook(state, method="sample")
    assert (solved.method, sampled.method) == ("exact", "sample")
    assert solved.win == pytest.approx(expected, abs=1e-9)
    error = 2.5 / sqrt(sampled.fights)
    for side, win in sampled.win.items():
        # A sample that cuts fights off says so, and may only fall short.
        assert -error < expected[side] - win < (1 if sampled.note else error)


@EXAMPLES
@given(DUELS, st.booleans())
def test_mirror_duels_are_even(fight, best):
    one = fight.fighters[0].model_copy(update={"tactics": "best"} if best else {})
    mirror = buckler.Fight(fight.rules, (one, one.model_copy(update={"name": "B", "side": "B"})))
    assert buckler.analyze(mirror, method="exact").score["A"] == pytest.approx(0.5, abs=1e-9)


@EXAMPLES
@given(DUELS)
def test_best_never_scores_below_a_fixed_tactic(fight):
    best = buckler.analyze(buckler.revise(fight, changes={"A.tactics": "best"})).score["A"]
    for tactics in FIXED if fight.rules.game == "iconoclast" else ["standard"]:
        assert best >= exact.score(buckler.revise(fight, changes={"A.tactics": tactics})) - 1e-9
