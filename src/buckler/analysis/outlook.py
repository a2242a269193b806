"""How a fight stands from any moment of it, and what each choice there is worth."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from math import sqrt
from random import Random
from typing import Literal

import numpy as np

from buckler import limits
from buckler.analysis import sample
from buckler.analysis.playing import step_at_random
from buckler.analysis.results import Z95, wilson
from buckler.analysis.tree import Tree, first_best
from buckler.errors import IllegalError, TooLargeError
from buckler.games import game_of
from buckler.games.play import Decision, End, State
from buckler.games.schema import Document
from buckler.jit import Array
from buckler.jit.sampling import DRAW

_EXACT_SECONDS = 2.0
_BEST_SECONDS = 30.0
_SAMPLED_FIGHTERS = 1_500_000
_PLAYED_ANSWERS = 100_000
_MOST_SET_UP_FIGHTERS = 16_000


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


def outlook(state: State, *, seed: int = 0, method: Literal["auto", "sample"] = "auto") -> Outlook:
    """The outlook from any state of a game's machine: exact if that is quick, else sampled."""
    game = game_of(state.fight.rules)
    asked = game.machine.pending(state)
    options = [it for it in asked.options if it != "other"] if isinstance(asked, Decision) else []
    starts = [game.machine.apply(state, option)[0] for option in options] or [state]
    wins, fights = None, None
    if method == "auto":
        with suppress(TooLargeError, IllegalError):
            wins = Tree(starts).exact_wins(_EXACT_SECONDS)
    solved = wins is not None
    if wins is None:
        wins, fights = _sampled_wins(starts, seed)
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
    tree = Tree([game.machine.apply(state, option)[0] for play in plays for option in play])
    values = iter(tree.values(_BEST_SECONDS))
    sign = 1 if fight.fighters[asked.fighter].side == fight.sides[0] else -1
    return plays[first_best([sign * sum(next(values) for _ in play) / len(play) for play in plays])]


def _sampled_wins(starts: Sequence[State], seed: int) -> tuple[Array, int]:
    """Each side's share of wins by start, and the fights that each share is of."""
    fight = starts[0].fight
    try:
        tree = Tree(starts, best=False)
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
                state = step_at_random(state, random)
            if isinstance(asked, End) and asked.winner is not None:
                row[fight.sides.index(asked.winner)] += 1
    return wins / fights, fights
