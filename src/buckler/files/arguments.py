"""What a caller in Python hands over, as the plain value that it means, or refused in words."""

import os
from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal
from numbers import Real
from pathlib import Path
from typing import Any, TypeVar

from buckler.engine.schema import BaseRules, Fight, plain_value, read_flag, read_whole
from buckler.errors import IllegalError
from buckler.words import quoted

T = TypeVar("T")

FightLike = str | os.PathLike[str] | Fight
"""A fight by path, an example by name, or a fight already loaded."""


def fight_of(fight: FightLike) -> Fight:
    # Late, since reading a fight checks its own arguments here.
    from buckler.files.fight import load_fight

    if isinstance(fight, str | os.PathLike):
        return load_fight(fight)
    return expect("fight", fight, Fight, "a fight, its file or an example's name")


def expect(name: str, value: T, kind: Any, wanted: str) -> T:
    """`value`, if it is an instance of `kind`, which `wanted` puts in words."""
    if not isinstance(value, kind):
        raise wrong(name, value, wanted)
    return value


def table_of(name: str, table: Mapping[str, Any] | None) -> Mapping[str, Any]:
    """A caller's `options` or `changes`, which must be keyed by text."""
    if table is None:
        return {}
    for key in expect(name, table, Mapping, 'a table, such as {"out_at": 1}'):
        expect(f"each key of {name}", key, str, "text")
    return table


def content_of(text: str | bytes, file: str, folder: Path | None) -> tuple[str, Path | None]:
    """The name and folder of a file whose content a caller gives."""
    expect("text", text, str | bytes, "a file's content")
    return path_of("file", file), None if folder is None else Path(path_of("folder", folder))


def path_of(name: str, path: str | os.PathLike[str]) -> str:
    return os.fspath(expect(name, path, str | os.PathLike, "a name or a path"))


def whole_of(name: str, value: object) -> int:
    """A whole number, also as numpy's or as `1e4`."""
    try:
        return read_whole(value)
    except ValueError:
        raise wrong(name, value, "a whole number") from None


def optional_whole(name: str, value: object) -> int | None:
    return None if value is None else whole_of(name, value)


def number_of(name: str, value: object) -> float:
    number = plain_value(value)
    if isinstance(number, bool) or not isinstance(number, Real | Decimal):
        raise wrong(name, value, "a number")
    return number if isinstance(number, int) else float(number)


def flag_of(name: str, value: object) -> bool:
    try:
        return value is not None and read_flag(str(plain_value(value)))
    except ValueError:
        raise wrong(name, value, "True or False") from None


def each_of(value: Any) -> Iterator[Any]:
    """The items of a list, range, array or generator; or a lone value, as the only item."""
    lone = isinstance(value, str | bytes | Mapping | BaseRules) or getattr(value, "ndim", 1) == 0
    return iter(value if isinstance(value, Iterable) and not lone else [value])


def wrong(name: str, value: object, wanted: str) -> IllegalError:
    return IllegalError(f"{name} must be {wanted}, not {_in_words(value)}")


def _in_words(value: object) -> str:
    if isinstance(value, BaseRules):
        return f"the rules {quoted(value.name)}"
    if isinstance(value, Fight):
        return "a fight"
    if value is None or isinstance(value, str | bytes | Real | list | tuple | dict | os.PathLike):
        return quoted(value)
    kind = type(value).__name__
    if kind.startswith("_"):
        return "what was given"
    return f"{'an' if kind[0].lower() in 'aeiou' else 'a'} {kind}"
