"""The solver's graph made by enumerating a state machine: for any game, but only tiny fights."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from math import prod
from typing import Any, NamedTuple

from buckler.engine.play import Answer, Decision, End, Lot, Pending, Roll, State
from buckler.games import Game, game_of
from buckler.solver.budget import Budget, Progress, too_large
from buckler.solver.model import (
    FIRST_SIDE,
    MOST_FIGHTERS,
    NOBODY,
    Branch,
    Graph,
    Move,
    Node,
    explore,
)

_ANSWERS_A_SECOND = 25_000
_ANSWERS_A_RUNG = 50_000
_LONGEST_SECONDS = 60
Answers = list[tuple[Answer, float]]


def chances(asked: Roll | Lot) -> Answers:
    """Every answer that chance can give, with its chance."""
    if isinstance(asked, Lot):
        return evenly(asked.fighters)
    return [(throw, ways / asked.dice.ways) for throw, ways in asked.outcomes()]


def evenly(answers: Sequence[Answer]) -> Answers:
    return [(answer, 1 / len(answers)) for answer in answers]


def ways_on(game: Game, state: State, asked: Pending) -> list[Answers]:
    """The answers to a prompt, with their chances: once, or once for each play that `best` has."""
    if isinstance(asked, End):
        return []
    if not isinstance(asked, Decision):
        return [chances(asked)]
    if state.fight.fighters[asked.fighter].tactics == "best":
        return [evenly(play) for play in game.tactics.plays(state, asked)]
    return [evenly(game.tactics.habit(state, asked))]


def down_bits(state: State) -> int:
    return sum(1 << who for who in range(len(state.bodies)) if not state.up(who))


class _Key(NamedTuple):
    """A state, after so many `new_rounds` start: a lockout can swallow a whole round."""

    state: Any
    new_rounds: int = 0


def enumerated_graph(
    states: Sequence[State], seconds: float, progress: Progress | None = None
) -> Graph:
    fight = states[0].fight
    game, budget = game_of(fight.rules), Budget(min(seconds, _LONGEST_SECONDS), progress)
    most_answers = budget.expected * _ANSWERS_A_SECOND
    rungs = prod(body.health for who, body in enumerate(states[0].bodies) if states[0].up(who))
    if len(fight.fighters) > MOST_FIGHTERS or rungs * _ANSWERS_A_RUNG > most_answers:
        raise too_large()
    timed = [each.last_round or 0 for each in states[0].modifiers]
    last_round = max(fight.approach + 1, states[0].round, *timed) + 1

    def branches(state: Any, asked: Pending, answers: Answers) -> Iterator[Branch]:
        merged: defaultdict[tuple[_Key, int, int], float] = defaultdict(float)
        for answer, chance in answers:
            after, events = game.machine.apply(state, answer)
            kinds = [event.kind for event in events]
            key = _Key(
                after._replace(round=min(after.round, last_round)), after.round - state.round
            )
            merged[key, kinds.count("drop"), kinds.count("break")] += chance
        for (key, drops, breaks), chance in merged.items():
            yield Branch(0, chance, key, isinstance(asked, Roll), drops, breaks)

    def expand(key: _Key) -> Node:
        if key.new_rounds:
            return Node(
                [Move([Branch(0, 1.0, _Key(key.state, key.new_rounds - 1))])],
                hub=True,
                down=down_bits(key.state),
            )
        asked = game.machine.pending(key.state)
        ways = ways_on(game, key.state, asked)
        budget.spend(sum(map(len, ways)) / _ANSWERS_A_SECOND)
        if not ways:
            return Node(down=down_bits(key.state))
        chooser = NOBODY
        if len(ways) > 1 and isinstance(asked, Decision):
            chooser = FIRST_SIDE + fight.sides.index(fight.fighters[asked.fighter].side)
        return Node([Move(list(branches(key.state, asked, it))) for it in ways], chooser=chooser)

    return explore([_Key(state) for state in states], expand, budget)[0]
