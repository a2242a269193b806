"""How analysis is asked to work, checked before any is done."""

import secrets
from collections.abc import Callable
from concurrent.futures import Executor
from typing import NamedTuple, TypeVar, cast, get_args

from buckler import limits
from buckler.analysis.fight.results import Method, Progress
from buckler.engine.schema import BaseRules, Fight
from buckler.errors import IllegalError
from buckler.files.arguments import expect, number_of, optional_whole, wrong
from buckler.games import game_of
from buckler.words import find, quoted, unknown

N = TypeVar("N", bound=float | None)


class Request(NamedTuple):
    """The keywords of `analyze`."""

    method: Method
    fights: int | None
    seed: int | None
    threads: int | None
    precision: float


def read_request(
    method: str, fights: object, seed: object, threads: object, precision: object
) -> Request:
    precision = 0.1 if precision is None else precision
    return Request(
        cast(Method, read_choice("method", method, get_args(Method))),
        _within("fights", optional_whole("fights", fights), 1, limits.FIGHTS),
        _within("seed", optional_whole("seed", seed), 0, 2**64 - 1),
        read_threads(threads),
        _within("precision", number_of("precision", precision), limits.PRECISION, 50),
    )


def read_choice(name: str, word: str, known: tuple[str, ...]) -> str:
    if found := find(expect(name, word, str, " or ".join(known)), known):
        return found
    raise IllegalError(unknown(name, word, known))


def read_threads(threads: object) -> int | None:
    return _within("threads", optional_whole("threads", threads), 1, limits.THREADS)


def check_progress(progress: Progress | None) -> None:
    expect("progress", progress, Callable | None, "a function that is told the share done")


def check_executor(executor: Executor | None) -> None:
    if executor is not None and not hasattr(executor, "submit"):
        raise wrong("executor", executor, "an Executor, as `with cluster(address) as ...` gives")


def require_same_game(fight: Fight, rules: BaseRules) -> None:
    if rules.game != fight.rules.game:
        game, ours = game_of(rules).title, game_of(fight.rules).title
        raise IllegalError(f"{rules.name} is rules for {game}, but this is a fight of {ours}")


def new_seed() -> int:
    """A seed that is short enough to type again."""
    return secrets.randbelow(1_000_000)


def _within(name: str, value: N, least: float, most: float) -> N:
    if value is not None and not least <= value <= most:
        raise IllegalError(f"--{name} must be from {least} to {most:,}, not {quoted(value)}")
    return value
