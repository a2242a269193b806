"""Playing a state machine with nobody at the table."""

from random import Random
from typing import Any

from buckler.engine.play import Answer, Decision, End, Lot, State
from buckler.games import game_of


def step_at_random(state: State, random: Random) -> Any:
    """The next state, with dice rolled and fighters left to their habits."""
    game = game_of(state.fight.rules)
    asked = game.machine.pending(state)
    assert not isinstance(asked, End)
    answer: Answer
    if isinstance(asked, Decision):
        answer = random.choice(game.tactics.habit(state, asked))
    else:
        answer = (
            random.choice(asked.fighters) if isinstance(asked, Lot) else asked.dice.roll(random)
        )
    return game.machine.apply(state, answer)[0]
