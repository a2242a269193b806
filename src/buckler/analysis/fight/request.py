"""How analysis is asked to work, checked before any is done."""

import os
import secrets
from collections.abc import Callable
from typing import NamedTuple, TypeVar, cast, get_args

from buckler import limits
from buckler.analysis.fight.results import Method, Progress
from buckler.engine.schema import BaseRules, Fight
from buckler.errors import IllegalError
from buckler.files.arguments import expect, number_of, optional_whole, whole_of
from buckler.games import game_of
from buckler.words import find, quoted, unknown

N = TypeVar("N", bound=float | None)


class Request(NamedTuple):
    """The keywords of `analyze` that bear on its result."""

    method: Method
    fights: int | None
    seed: int
    precision: float


def read_request(method: str, fights: object, seed: object, precision: object) -> Request:
    """Without a seed, it gets one that is short enough to type again."""
    precision = 0.1 if precision is None else precision
    seed = secrets.randbelow(1_000_000) if seed is None else seed
    return Request(
        cast(Method, read_choice("method", method, get_args(Method))),
        _within("fights", optional_whole("fights", fights), 1, limits.FIGHTS),
        _within("seed", whole_of("seed", seed), 0, 2**64 - 1),
        _within("precision", number_of("precision", precision), limits.PRECISION, 50),
    )


def read_choice(name: str, word: str, known: tuple[str, ...]) -> str:
    if found := find(expect(name, word, str, " or ".join(known)), known):
        return found
    raise IllegalError(unknown(name, word, known))


def read_threads(threads: object) -> int:
    return _within("threads", optional_whole("threads", threads), 1, limits.THREADS) or cores()


def cores() -> int:
    usable = os.sched_getaffinity(0) if hasattr(os, "sched_getaffinity") else None
    return min(limits.THREADS, len(usable) if usable else os.cpu_count() or 1)


def read_progress(progress: Progress | None) -> Progress:
    expect("progress", progress, Callable | None, "a function that is told the share done")
    return (lambda share: None) if progress is None else progress


def part(progress: Progress, done: float, whole: float, size: float = 1) -> Progress:
    """The Progress of `size` more items, when so many of the `whole` are `done`."""
    return lambda share: progress((done + share * size) / whole)


def require_same_game(fight: Fight, rules: BaseRules) -> None:
    if rules.game != fight.rules.game:
        game, ours = game_of(rules).title, game_of(fight.rules).title
        raise IllegalError(f"{rules.name} is rules for {game}, but this is a fight of {ours}")


def _within(name: str, value: N, least: float, most: float) -> N:
    if value is not None and not least <= value <= most:
        raise IllegalError(f"--{name} must be from {least} to {most:,}, not {quoted(value)}")
    return value
