"""What every game must do. A new one is held to this by being in the registry and in SHEETS."""

import inspect
import os
import pickle
import subprocess
import sys
from pathlib import Path
from random import Random

import pytest
from toy import CUDGELS

import buckler
from buckler.dice import Throw
from buckler.engine.part import Part
from buckler.engine.play import Decision, End, Lot, Roll, sides_up
from buckler.errors import IllegalError
from buckler.files.catalog import built_in_rules
from buckler.files.starters import fight_starter
from buckler.files.writing import fight_text, rules_text, toml_text
from buckler.games import GAMES, game_of
from buckler.table import Store

# Small enough for any way of solving, and with a choice for the defender.
SHEETS = {
    "tft": {"st": 12, "hits": 8, "dx": 11, "weapon": "broadsword"},
    "iconoclast": {"pa": 35, "combat": 25, "trauma": 9, "weapon": {"multiplier": 2}},
    "cudgels": {"grit": 3, "skill": 4},
}


@pytest.fixture(params=[*GAMES.values(), CUDGELS], ids=lambda game: game.name)
def game(request, monkeypatch):
    monkeypatch.setitem(GAMES, request.param.name, request.param)
    return request.param


def duel_text(name, **ann):
    fighters = [SHEETS[name] | {"name": "Ann"} | ann, SHEETS[name] | {"name": "Bob"}]
    return toml_text({"rules": name, "fighters": fighters})


def duel(game, **ann):
    return buckler.parse_fight(duel_text(game.name, **ann))


def playable(game):
    yield duel(game)
    for name in built_in_rules(game):
        try:
            yield buckler.parse_fight(fight_starter(name))
        except IllegalError:
            continue


def standing(encounter):
    return encounter.position()[1], encounter.log()


def play_out(encounter):
    """Take the first option and roll the dice, with a look from each seat at every prompt."""
    while (pending := encounter.document()["pending"])["kind"] != "end":
        view = encounter.player_view(["Ann"])
        assert ["health" in it for it in view["fighters"]] == [True, False]
        assert (view["pending"]["kind"] == "waiting") == (pending["fighter"] != "Ann")
        encounter.answer(pending["options"][0]["id"] if "options" in pending else "")
    return pending["winner"]


def answer_to(game, state, asked, random):
    if isinstance(asked, Lot):
        assert len(asked.fighters) > 1
        return random.choice(asked.fighters)
    assert state.up(asked.fighter)
    if isinstance(asked, Roll):
        assert sum(ways for _, ways in asked.outcomes()) == asked.dice.ways
        return asked.dice.roll(random)
    assert isinstance(asked, Decision) and len(set(asked.options)) == len(asked.options) > 1
    plays = game.tactics.plays(state, asked)
    assert game.tactics.habit(state, asked) in plays
    assert {option for play in plays for option in play} <= set(asked.options)
    return random.choice(random.choice(plays))


@pytest.mark.parametrize("seed", range(5))
def test_a_game_is_a_pure_machine_that_plays_to_an_end(game, seed):
    fights, random, machine = list(playable(game)), Random(seed), game.machine
    assert fights
    for fight in fights:
        assert game_of(fight.rules) == game
        state, log = game.start(fight)
        while not isinstance(asked := machine.pending(state), End):
            assert state.round < 1_000
            assert machine.settle(state, []) == state
            for wrong in ("no such option", Throw(0), -1):
                with pytest.raises(IllegalError):
                    machine.apply(state, wrong)
            answer, copy = answer_to(game, state, asked, random), pickle.loads(pickle.dumps(state))
            assert hash(copy) == hash(state)
            state, events = machine.apply(state, answer)
            assert machine.apply(copy, answer) == (state, events)
            assert events or answer == "take"
            log += events
        assert sides_up(state) == {asked.winner} - {None}
        assert [event.kind for event in log].index("end") == len(log) - 1
        with pytest.raises(IllegalError, match="over"):
            machine.apply(state, "wait")


def test_its_own_parts_take_the_arguments_of_the_plain_ones(game):
    for part in (it for it in vars(game).values() if isinstance(it, Part)):
        for name, plain in inspect.getmembers(type(part), inspect.isfunction):
            if not name.startswith("_"):
                arguments = list(inspect.signature(plain).parameters)[1:]
                inspect.signature(getattr(part, name)).bind(*arguments)


def test_its_files_are_written_as_they_are_read(game):
    for fight in playable(game):
        assert buckler.parse_fight(fight_text(fight)).fighters == fight.fighters
        assert (
            buckler.parse_rules(rules_text(fight.rules, whole=True)).options == fight.rules.options
        )
    with pytest.raises(buckler.FileError, match='did you mean "tactics"'):
        duel(game, tactic="best")


def test_its_odds_sum_to_one(game):
    for fight in playable(game):
        for pairing in buckler.fight_odds(fight).pairings:
            assert sum(pairing.outcomes.values()) == sum(pairing.damage.values()) == 1
            assert pairing.mean_damage > 0


def test_it_is_played_undone_and_exported_at_the_table(game):
    with Store() as store:
        encounter = store.create(duel(game), seed=1)
        opening = standing(encounter)
        assert encounter.document()["pending"]["options"][0]["odds"]["mean_damage"] > 0
        assert play_out(encounter) in ("Ann", "Bob")
        ended = standing(encounter)
        copy = store.import_(store.export(encounter.id))
        assert standing(copy) == ended
        while copy.document()["can_undo"]:
            copy.undo()
        assert standing(copy) == opening
        while copy.document()["can_redo"]:
            copy.redo()
        assert standing(copy) == ended
        assert store.again(encounter.id).document()["pending"]["kind"] == "decision"


def test_a_referee_overrules_it(game):
    with Store() as store:
        encounter = store.create(duel(game), seed=1)
        for overrule in (
            {"do": "add", "fighter": SHEETS[game.name] | {"name": "Cat", "side": "Ann"}},
            {"do": "set", "fighter": "Ann", "fields": {"health": 1}},
            {"do": "heal", "fighters": "Ann", "amount": 2},
            {"do": "damage", "fighters": "Ann", "dice": "1", "armor": False},
            {"do": "modifier", "name": "fog", "amount": -1},
            {"do": "sight", "fighters": "Cat", "sight": "hidden"},
            {"do": "remove", "fighters": "Bob"},
        ):
            encounter.overrule(overrule)
        state = store.import_(store.export(encounter.id)).document()
    assert [(it["name"], it["sight"]) for it in state["fighters"]] == [
        ("Ann", "seen"),
        ("Cat", "hidden"),
    ]
    assert state["fighters"][0]["health"] == 2
    assert [it["name"] for it in state["modifiers"]] == ["fog"]
    assert state["pending"]["winner"] == "Ann"


@pytest.mark.parametrize("ann", [{}, {"tactics": "best"}], ids=["habit", "best"])
def test_a_sample_agrees_with_the_exact_answer(game, ann):
    exact = buckler.analyze(duel(game, **ann), method="exact")
    sampled = buckler.analyze(duel(game, **ann), method="sample", fights=20_000, seed=1)
    assert sum(exact.win.values()) + exact.draw + exact.stalemate == pytest.approx(1)
    assert sampled.win == pytest.approx(exact.win, abs=0.015)
    assert sampled.down == pytest.approx(exact.down, abs=0.015)
    assert sampled.mean_rounds == pytest.approx(exact.mean_rounds, rel=0.03)
    assert sampled.mean_rolls == pytest.approx(exact.mean_rolls, rel=0.03)


def test_no_habit_beats_best(game):
    best, *habits = (
        buckler.analyze(duel(game, tactics=it), method="exact").score["Ann"]
        for it in ("best", *game.lab.HABITS)
    )
    assert best >= max(habits) - 1e-12


_WITHOUT_NUMBA = """
import sys
sys.modules["numba"] = sys.modules["llvmlite"] = None
import buckler
from buckler.cli.app import run
from buckler.games import GAMES
from buckler.table import Store
from games.test_conformance import CUDGELS, duel, play_out

GAMES[CUDGELS.name] = CUDGELS
with Store() as store:
    for game in GAMES.values():
        encounter = store.create(duel(game), seed=1, auto=["Bob"])
        play_out(encounter)
        store.import_(store.export(encounter.id)).undo()
        print(game.name, len(buckler.fight_odds(duel(game)).pairings))
run(["odds", "--rules", "tft-block", "--attack", "12", "--defense", "11"])
"""


def test_the_table_and_the_odds_need_no_numba():
    paths = [str(Path(__file__).parent.parent), *sys.path]
    done = subprocess.run(
        [sys.executable, "-c", _WITHOUT_NUMBA],
        env=os.environ | {"PYTHONPATH": os.pathsep.join(paths)},
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == 0, done.stderr
    assert done.stdout.splitlines()[: len(SHEETS)] == [f"{name} 2" for name in SHEETS]
    assert "The attack lands" in done.stdout
