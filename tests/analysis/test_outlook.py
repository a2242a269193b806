"""The outlook is quick and labelled whatever the fight's size and overrules."""

from collections import Counter
from math import sqrt
from random import Random

import pytest
from playing_at_random import step_at_random

import buckler
from buckler import limits
from buckler.dice import Throw
from buckler.engine.play import End, Modifier, Word
from buckler.games import game_of

DARK = Modifier("dark", -2, last_round=3)


def started(fight, *modifiers):
    return game_of(fight.rules).start(fight)[0]._replace(modifiers=modifiers)


def crowd(name, times, **fields):
    fight = buckler.load_fight(name)
    copies = [
        it.model_copy(update={"name": f"{it.name} {copy}", **fields})
        for it in fight.fighters
        for copy in range(times)
    ]
    return buckler.Fight(fight.rules, tuple(copies))


@pytest.fixture
def machine_steps(monkeypatch):
    """Counts the answers that are played in Python."""
    steps = []
    for rules in ("tft", "iconoclast"):
        machine = game_of(buckler.load_rules(rules)).machine

        def counted(*given, apply=machine.apply):
            steps.append(1)
            return apply(*given)

        monkeypatch.setattr(machine, "apply", counted)
    return steps


def test_a_timed_modifier_is_sampled_by_the_kernels(machine_steps):
    seen = buckler.outlook(started(buckler.load_fight("wolves"), DARK))
    assert (seen.method, seen.note) == ("sample", None)
    assert seen.fights > 100_000
    assert len(machine_steps) < 2_000


@pytest.mark.parametrize("name", ["duel", "josef-and-bobby"])
def test_a_duel_with_a_timed_modifier_is_exact(name):
    blind = Modifier("blind", -6, fighters=(0,))
    fight = buckler.load_fight(name)
    never, brief, longer, always = (
        buckler.outlook(started(fight, *modifiers))
        for modifiers in ([], *([blind._replace(last_round=it)] for it in (1, 4, None)))
    )
    assert {it.method for it in (brief, longer)} == {"exact"}
    side = fight.sides[0]
    assert always.win[side] < longer.win[side] < brief.win[side] < never.win[side]


@pytest.mark.parametrize("name", ["duel", "josef-and-bobby"])
def test_twenty_against_twenty_compares_every_choice(name):
    state = started(crowd(name, 20), DARK)
    machine = game_of(state.fight.rules).machine
    while not hasattr(machine.pending(state), "options"):
        state = step_at_random(state, Random(1))
    seen = buckler.outlook(state)
    assert seen.fights >= 1_000
    assert len(seen.choices) == 21


def test_the_largest_fight_says_that_it_compares_no_choices(machine_steps):
    state = started(crowd("duel", limits.FIGHTERS // 2), DARK)
    seen = buckler.outlook(step_at_random(state, Random(1)))
    assert (seen.choices, seen.best) == ({}, None)
    assert "too large" in seen.note
    assert seen.fights >= 500
    assert len(machine_steps) < 1_000


def test_a_sample_says_that_nobody_in_it_plays_best():
    assert "default tactics" in buckler.outlook(started(crowd("duel", 6, tactics="best"))).note


GANG = """
rules = "iconoclast"
options = { several_blows = "each" }
[[fighters]]
name = "Cade"
pa = 30
combat = 60
trauma = 14
weapon = { multiplier = 9 }
riposte = true
tactics = "absorb"
[[fighters]]
name = "Thug"
count = 3
side = "Thugs"
pa = 40
combat = 5
trauma = 10
weapon = { multiplier = 2 }
tactics = "absorb"
first_beat = 2
"""
BLOWS = [it for _ in range(3) for it in ("attack:Cade", Throw(30))] + ["wait"]


@pytest.mark.parametrize(
    "answers",
    [
        [("deflect", Word(modifier=-60))],
        [("dodge", Word(cost=6)), Throw(50), Throw(50)],
        ["deflect", Throw(50), Throw(9)],
        ["deflect", Throw(50), Throw(50), Throw(50)],
        ["deflect", Throw(50), Throw(50), Throw(50), Throw(40)],
    ],
    ids=["modifier", "cost", "between rolls", "riposte", "after the riposte"],
)
def test_a_sample_from_the_middle_of_a_reaction_agrees_with_the_machine(answers):
    state, random, fights = started(buckler.parse_fight(GANG)), Random(1), 600
    machine = game_of(state.fight.rules).machine
    for answer in [*BLOWS, *answers]:
        state = machine.apply(state, *answer if type(answer) is tuple else [answer])[0]
    winners = Counter()
    for _ in range(fights):
        later = state
        while not isinstance(end := machine.pending(later), End):
            later = step_at_random(later, random)
        winners[end.winner] += 1
    for side, win in buckler.outlook(state, method="sample").win.items():
        assert abs(winners[side] / fights - win) < 4 * sqrt(win * (1 - win) / fights) + 0.002


def test_a_sample_says_how_many_fights_it_cut_off():
    fight = buckler.revise(buckler.load_fight("duel"), changes={"Ragnar.st": 9000, "Wulf.st": 9000})
    assert "100% had no winner after 1,000 rounds" in buckler.outlook(fight).note


def test_the_outlook_of_a_fight_is_from_its_start():
    assert buckler.outlook("duel").win == pytest.approx(
        buckler.analyze(buckler.load_fight("duel")).win
    )


@pytest.mark.parametrize("bad", [{"method": "exact"}, {"seed": -1}, {"state": (1, None)}])
def test_bad_arguments_are_named(bad):
    with pytest.raises(buckler.IllegalError, match=next(iter(bad))):
        buckler.outlook(**{"state": "duel"} | bad)
