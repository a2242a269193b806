"""What every game's parts must do. A new game is held to this by being in the registry."""

import pickle
from random import Random

import pytest

import buckler
from buckler.dice import Throw
from buckler.engine.play import Decision, End, Lot, Roll, sides_up
from buckler.errors import IllegalError
from buckler.files.shelf import built_in_rules
from buckler.files.starters import fight_starter
from buckler.games import GAMES, game_of


def playable(game):
    for name in built_in_rules(game):
        try:
            yield buckler.parse_fight(fight_starter(name))
        except IllegalError:
            continue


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
@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
def test_a_game_is_a_pure_machine_that_plays_to_an_end(game, seed):
    fights, random, machine = list(playable(game)), Random(seed), game.machine
    assert fights
    for fight in fights:
        assert game_of(fight.rules) == game
        state, log = machine.start(fight)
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


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
def test_a_games_odds_sum_to_one(game):
    for fight in playable(game):
        pairing = game.odds.pairing(fight, 0, 1)
        assert sum(pairing.outcomes.values()) == sum(pairing.damage.values()) == 1
