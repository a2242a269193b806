"""How a fight stands from any moment of it, and what each choice there is worth."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import sqrt
from random import Random
from typing import Any, Literal, NamedTuple

import numpy as np

from buckler import limits
from buckler.analysis import exact, sample
from buckler.analysis.enumeration import Answers, evenly, ways_on
from buckler.analysis.results import Z95, wilson
from buckler.errors import IllegalError, TooLargeError
from buckler.games import game_of
from buckler.games.play import Decision, End, Lot, State
from buckler.games.schema import Document
from buckler.jit import Array
from buckler.jit.sampling import DRAW

_EXACT_SECONDS = 2.0
_BEST_SECONDS = 30.0
_MOST_ANSWERS = 30_000
_SAMPLED_FIGHTERS = 1_500_000
_PLAYED_ANSWERS = 100_000
_MOST_SET_UP_FIGHTERS = 16_000
_TIE = 1e-13


@dataclass(frozen=True)
class Outlook:
    """Each side's chance to win from here, if everyone keeps to his tactics.

    `choices` has, for each option of a pending Decision, the deciding side's `win` and `score`.
    `close` says that a sample cannot tell the `best` option from the next.
    """

    method: Literal["exact", "sample"]
    win: Mapping[str, float]
    choices: Mapping[str, Mapping[str, float]]
    best: str | None
    close: bool = False
    fights: int | None = None
    seed: int | None = None

    def to_json(self) -> Document:
        fights = self.fights
        return {
            "method": self.method,
            "win": dict(self.win),
            "fights": fights,
            "seed": self.seed,
            "interval": {
                side: list(wilson(win, fights)) for side, win in self.win.items() if fights
            },
            "choices": {option: dict(worth) for option, worth in self.choices.items()},
            "best": self.best,
            "close": self.close,
        }


def outlook(state: State, *, seed: int = 0) -> Outlook:
    """The outlook from any state of a game's machine: exact if that is quick, else sampled."""
    game = game_of(state.fight.rules)
    asked = game.machine.pending(state)
    options = [it for it in asked.options if it != "other"] if isinstance(asked, Decision) else []
    starts = [game.machine.apply(state, option)[0] for option in options] or [state]
    fights = None
    try:
        wins, solved = _Tree(starts).exact_wins(_EXACT_SECONDS), True
    except (TooLargeError, IllegalError):
        (wins, fights), solved = _sampled_wins(starts, seed), False
    now, choices, best, close = wins[0], {}, None, False
    if isinstance(asked, Decision):
        sheet = state.fight.fighters[asked.fighter]
        side = state.fight.sides.index(sheet.side)
        scores = wins[:, side] + (1 - wins.sum(axis=1)) / 2
        ranked = np.argsort(-scores.round(12), kind="stable")
        best = options[ranked[0]]
        choices = {
            it: {"win": float(wins[n, side]), "score": float(scores[n])}
            for n, it in enumerate(options)
        }
        if fights and len(options) > 1:
            first, second = scores[ranked[:2]]
            close = bool(
                first - second <= Z95 * sqrt((first * (1 - first) + second * (1 - second)) / fights)
            )
        plays = [[options.index(it) for it in play] for play in game.tactics.plays(state, asked)]
        usual = [options.index(it) for it in game.tactics.habit(state, asked)]
        if sheet.tactics == "best" and solved:
            usual = max(plays, key=lambda play: scores[play].mean())
        now = wins[usual].mean(axis=0)
    win = dict(zip(state.fight.sides, np.clip(now, 0, 1).tolist(), strict=True))
    return Outlook(
        "exact" if solved else "sample", win, choices, best, close, fights, seed if fights else None
    )


def best_choice(state: State) -> tuple[str, ...]:
    """The play of tactics `best` at the pending Decision. TooLargeError if it cannot be solved."""
    game, fight = game_of(state.fight.rules), state.fight
    asked = game.machine.pending(state)
    assert isinstance(asked, Decision)
    plays = game.tactics.plays(state, asked)
    if len(plays) == 1:
        return plays[0]
    if len(fight.sides) != 2:
        raise TooLargeError('tactics "best" needs exactly two sides')
    tree = _Tree([game.machine.apply(state, option)[0] for play in plays for option in play])
    values = iter(tree.values(_BEST_SECONDS))
    sign = 1 if fight.fighters[asked.fighter].side == fight.sides[0] else -1
    return plays[
        _first_best([sign * sum(next(values) for _ in play) / len(play) for play in plays])
    ]


def _first_best(worths: Sequence[float]) -> int:
    return next(place for place, worth in enumerate(worths) if worth >= max(worths) - _TIE)


class _Fork(NamedTuple):
    """The states that each of a prompt's ways leads to. `sign` is that of the side that picks."""

    ways: list[dict[Any, float]]
    sign: int


class _Tree:
    """All that can happen from some states until the kernels can take over, or the fight ends."""

    def __init__(self, starts: Sequence[State], best: bool = True) -> None:
        self.starts, self.fight = starts, starts[0].fight
        self.game = game = game_of(self.fight.rules)
        self.forks: dict[Any, _Fork] = {}
        self.rests: dict[Any, int] = {}
        self.ends: dict[Any, Array] = {}
        self.taken: dict[Any, int] = {}
        waiting, answered = list(starts), 0
        while waiting:
            state = waiting.pop()
            if state in self.forks or state in self.rests or state in self.ends:
                continue
            asked = game.machine.pending(state)
            if isinstance(asked, End):
                self.ends[state] = np.array(
                    [side == asked.winner for side in self.fight.sides], float
                )
            elif game.machine.at_rest(state):
                self.rests[state] = len(self.rests)
            else:
                ways, sign = ways_on(game, state, asked), 1
                if isinstance(asked, Decision):
                    ways = ways if best else [evenly(game.tactics.habit(state, asked))]
                    sign = (
                        1 if self.fight.fighters[asked.fighter].side == self.fight.sides[0] else -1
                    )
                answered += sum(map(len, ways)) * (1 + len(state.bodies) // 8)
                if answered > _MOST_ANSWERS:
                    raise TooLargeError("this fight is too large to solve exactly from here")
                self.forks[state] = _Fork([self._after(state, answers) for answers in ways], sign)
                waiting.extend(after for way in self.forks[state].ways for after in way)

    def _after(self, state: State, answers: Answers) -> dict[Any, float]:
        after: defaultdict[Any, float] = defaultdict(float)
        for answer, chance in answers:
            after[self.game.machine.apply(state, answer)[0]] += chance
        return after

    def values(self, seconds: float) -> list[float]:
        """What each start is worth to the first side. Settles which way `best` takes at each fork."""
        worth = {state: float(wins[0] - wins[1:].sum()) / 2 for state, wins in self.ends.items()}
        if self.rests:
            self.solver = exact.solver_from(list(self.rests), seconds)
            at_rest = self.solver.values(exact.payoffs(self.fight), self.solver.optimizes)
            worth |= zip(self.rests, at_rest.tolist(), strict=True)

        def value(state: Any) -> float:
            if state not in worth:
                ways, sign = self.forks[state]
                means = [
                    sum(chance * value(after) for after, chance in way.items()) for way in ways
                ]
                self.taken[state] = _first_best([sign * mean for mean in means])
                worth[state] = means[self.taken[state]]
            return worth[state]

        return [value(start) for start in self.starts]

    def leaves(self) -> list[dict[Any, float]]:
        """For each start, the chance of each state at which the tree stops."""
        found: dict[Any, dict[Any, float]] = {}

        def below(state: Any) -> dict[Any, float]:
            if state not in self.forks:
                return {state: 1.0}
            if state not in found:
                found[state] = merged = defaultdict(float)
                for after, chance in self.forks[state].ways[self.taken.get(state, 0)].items():
                    for leaf, share in below(after).items():
                        merged[leaf] += chance * share
            return found[state]

        return [below(start) for start in self.starts]

    def exact_wins(self, seconds: float) -> Array:
        """Each side's chance to win, by start."""
        self.values(seconds)
        wins = dict(self.ends)
        if self.rests:
            winners = exact.verdicts(self.fight)
            by_side = [
                self.solver.values((winners == side) * 1.0) for side in range(len(self.fight.sides))
            ]
            wins |= zip(self.rests, np.array(by_side).T, strict=True)
        return np.array(
            [sum(chance * wins[leaf] for leaf, chance in it.items()) for it in self.leaves()]
        )


def _sampled_wins(starts: Sequence[State], seed: int) -> tuple[Array, int]:
    """Each side's share of wins by start, and the fights that each share is of."""
    fight = starts[0].fight
    try:
        tree = _Tree(starts, best=False)
    except TooLargeError:
        return _played_wins(starts, seed)
    if len(tree.rests) * len(fight.fighters) > _MOST_SET_UP_FIGHTERS:
        return _played_wins(starts, seed)
    fights = max(1000, _SAMPLED_FIGHTERS // (len(fight.fighters) * len(starts)))
    random, wins = np.random.default_rng(seed), np.zeros((len(starts), len(fight.sides)))
    for row, leaves in zip(wins, tree.leaves(), strict=True):
        weights = np.array(list(leaves.values()))
        for leaf, count in zip(
            leaves, random.multinomial(fights, weights / weights.sum()).tolist(), strict=True
        ):
            if leaf in tree.ends:
                row += count * tree.ends[leaf]
            elif count:
                sampler = tree.game.kernels.sampler(leaf)
                row += sample.tally_fights(
                    fight, sampler, int(random.integers(2**63)), count
                ).verdicts[:DRAW]
    return wins / fights, fights


def _played_wins(starts: Sequence[State], seed: int) -> tuple[Array, int]:
    """The same by playing the machine itself, which knows timed modifiers but is far slower."""
    fight = starts[0].fight
    game, random = game_of(fight.rules), Random(seed)
    wins, fights, answered = np.zeros((len(starts), len(fight.sides))), 0, 0
    while answered * (1 + len(fight.fighters) // 8) < _PLAYED_ANSWERS or not fights:
        fights += 1
        for row, state in zip(wins, starts, strict=True):
            last_round = state.round + limits.ROUNDS
            while (
                not isinstance(asked := game.machine.pending(state), End)
                and state.round < last_round
            ):
                answered += 1
                if isinstance(asked, Decision):
                    state = game.machine.apply(
                        state, random.choice(game.tactics.habit(state, asked))
                    )[0]
                elif isinstance(asked, Lot):
                    state = game.machine.apply(state, random.choice(asked.fighters))[0]
                else:
                    state = game.machine.apply(state, asked.dice.roll(random))[0]
            if isinstance(asked, End) and asked.winner is not None:
                row[fight.sides.index(asked.winner)] += 1
    return wins / fights, fights
