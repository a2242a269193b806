"""The kernels of TFT obey its tables: a wrong table is caught, and a new effect compiles none."""

from dataclasses import replace

import numpy as np
import pytest
from agreement import (
    a_start,
    assert_fast_path_agrees,
    assert_sampler_agrees,
    assert_solver_agrees,
    assert_turns_agree,
    derived,
    solves,
    some_turns,
)
from generated import FULL_SIZE, OUTCOMES, TINY, drawn, seeded, showing, start_of, tft_fight
from mirror import MIRROR

import buckler
from buckler.fast.tft import path
from buckler.games.tft.effects import ATTACKER, DEFENDER, EFFECTS, Effect, fall, stun
from buckler.games.tft.schema import Matrix


def nobody_is_stunned(tables):
    changed = tables.changed.copy()
    changed[:, -tables.thresholds["damage"].shape[1]] = np.arange(len(changed))
    return tables._replace(changed=changed)


def nothing_stops_damage(tables):
    guards = tables.guards.copy()
    guards["stops"] = 0
    return tables._replace(guards=guards)


def the_slowest_goes_first(tables):
    plays, queues = tables.plays.copy(), tables.plays["queue"]
    plays["queue"] = np.where(queues == tables.idle, queues, tables.idle - 1 - queues)
    return tables._replace(plays=plays)


def _tiny_duels(compare):
    for random, fight in drawn(TINY, "tft duels"):
        if solves(state := a_start(random, fight)):
            yield compare, (state, derived(state))


def _full_size_duels():
    for random, fight in drawn(FULL_SIZE, "tft duels"):
        yield assert_turns_agree, (some_turns(random, fight),)


COMPARISONS = {
    "solver": lambda: _tiny_duels(assert_solver_agrees),
    "sampler": lambda: _tiny_duels(assert_sampler_agrees),
    "turn by turn": _full_size_duels,
}


@pytest.mark.parametrize("comparison", COMPARISONS)
@pytest.mark.parametrize(
    "broken", [nobody_is_stunned, nothing_stops_damage, the_slowest_goes_first]
)
def test_a_broken_rule_in_the_tables_is_caught(broken, comparison, monkeypatch):
    fill = path.tables

    def fill_wrongly(*arguments, **named):
        tables, *rest = fill(*arguments, **named)
        return broken(tables), *rest

    for compare, arguments in COMPARISONS[comparison]():
        with monkeypatch.context() as patched:
            patched.setattr(path, "tables", fill_wrongly)
            try:
                compare(*arguments)
            except AssertionError:
                break
    else:
        pytest.fail("no generated fight shows the fault")
    # With the tables as the rules fill them, the same fight passes.
    compare(*arguments)


NEW_EFFECTS = {
    "counter": Effect("{defender} strikes back.", ATTACKER, times=1),
    "defender fall": Effect("{defender} is thrown.", DEFENDER, fall),
    "defender stun": Effect("{defender} reels.", DEFENDER, stun),
    "disarm": Effect("{defender} is disarmed.", DEFENDER, EFFECTS["drop"].change),
    "attacker fall": Effect("{attacker} trips.", ATTACKER, fall),
    "attacker stun": Effect("{attacker} is winded.", ATTACKER, stun),
}
CELLS = {
    "a wound on the attacker": ["counter", "block, counter"],
    "a change": ["defender fall", "defender stun", "disarm", "attacker fall", "attacker stun"],
    "a change and a wound": ["defender fall, hit", "hit, disarm", "drop, hit", "counter, break"],
    "several wounds": ["hit, counter", "counter, hit", "hit, hit", "hit, counter, double, drop"],
}


def with_cells(random, fight, cells):
    """The fight under a matrix, about half of which is drawn from `cells`."""
    rows = {
        level: tuple(random.choice(random.choice([cells, OUTCOMES])) for _ in range(4))
        for level in Matrix.model_fields
    }
    changes = {"defense": "matrix", "matrix": Matrix.model_construct(**rows)}
    return replace(fight, rules=fight.rules.model_copy(update=changes))


@pytest.fixture
def _new_effects_and_no_compiling(monkeypatch):
    for method in ("exact", "sample"):
        buckler.analyze(MIRROR, method=method, fights=100)
    buckler.analyze(
        buckler.revise(MIRROR, changes={"A.tactics": "best"}), method="sample", fights=100
    )
    for name, effect in NEW_EFFECTS.items():
        monkeypatch.setitem(EFFECTS, name, effect)
    before = [len(kernel.signatures) for kernel in (path.explore, path.sample)]
    yield
    assert [len(kernel.signatures) for kernel in (path.explore, path.sample)] == before


@pytest.mark.usefixtures("_new_effects_and_no_compiling")
@pytest.mark.parametrize("cells", CELLS)
def test_new_effects_agree_with_the_derived_graph(cells):
    for random in seeded(cells, 10):
        sides, tiny = random.choice([("AB", 5), ("AB", 4), ("AB", 3), ("ABB", 1)])
        fight = with_cells(random, tft_fight(random, sides, tiny), CELLS[cells])
        with showing(state := a_start(random, fight)):
            assert_fast_path_agrees(state)


@pytest.mark.usefixtures("_new_effects_and_no_compiling")
@pytest.mark.parametrize("cells", CELLS)
def test_new_effects_agree_with_the_machine_in_full_size_fights(cells):
    for random in seeded(cells, 6):
        sides, health = random.choice([("AB", 9), ("AB", 6), ("ABB", 3)])
        fight = tft_fight(random, sides, health=health, tactics=("best", "standard", "standard"))
        with showing(start_of(fight := with_cells(random, fight, CELLS[cells]))):
            assert_turns_agree(some_turns(random, fight))
