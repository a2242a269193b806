"""What a sweep varies: reading `Ragnar.dx=8..16`, and the fight at each point."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice, product
from math import prod
from pathlib import Path

from buckler import limits
from buckler.errors import FileError, IllegalError, Problem, TooLargeError, UnreadableError
from buckler.files.fields import lookup
from buckler.files.fight import revise
from buckler.files.rules import dump, named_rules
from buckler.games import game_of
from buckler.games.schema import Fight, read_name, read_whole
from buckler.words import find, fold, plain_signs, printable, quoted, unknown

Value = int | bool | str
Values = Mapping[str, Value]
Axes = dict[str, tuple[Value, ...]]
Vary = str | Sequence[str] | Mapping[str, str | Iterable[Value]]
"""`"Ragnar.dx=8..16"`, a list of two such, or `{"Ragnar.dx": range(8, 17)}`."""

_RANGE = re.compile(r"([^.:]*)\.{2,3}([^.:]*?)(?:(?::|step)([^.:]*))?", re.IGNORECASE)
_EXAMPLE = "Ragnar.dx=8..16, Ragnar.dx=8..16:2 or criticals=doubles,triples"


def read_axes(vary: Vary) -> Axes:
    """The values of each of one or two fields."""
    if isinstance(vary, Mapping):
        stated = list(vary.items())
    else:
        texts = [vary] if isinstance(vary, str) else vary
        stated = [text.rpartition("=")[::2] for text in texts]
    if not 1 <= len(stated) <= 2:
        raise IllegalError(f"a sweep takes one or two of --vary, as in {_EXAMPLE}")
    axes: Axes = {}
    for field, values in stated:
        if not field.strip():
            raise UnreadableError(f"--vary {quoted(values)}: write FIELD=VALUES, as in {_EXAMPLE}")
        if any(_same(field, other) for other in axes):
            raise IllegalError(f"--vary {quoted(field)} is given twice")
        listed = _listed(field, values) if isinstance(values, str) else map(_value, values)
        axes[field.strip()] = taken = tuple(islice(listed, limits.SWEEP_POINTS + 1))
        if not taken:
            raise UnreadableError(f"--vary {quoted(field)} has no values")
        if len({fold(value) if isinstance(value, str) else value for value in taken}) < len(taken):
            raise IllegalError(f"--vary {quoted(field)} has the same value twice")
    if prod(map(len, axes.values())) > limits.SWEEP_POINTS:
        raise TooLargeError(
            f"the sweep passes the limit of {limits.SWEEP_POINTS:,} points; "
            f"narrow it, or take steps, as in 10..900:10"
        )
    return axes


def grid(axes: Axes) -> list[Values]:
    """Every point, with the last field changing fastest."""
    return [dict(zip(axes, values, strict=True)) for values in product(*axes.values())]


def describe(values: Values) -> str:
    """A point in words: `Ragnar.dx = 8, criticals = triples`."""
    return ", ".join(
        f"{field} = {value if isinstance(value, str) else quoted(value)}"
        for field, value in values.items()
    )


def fight_at(fight: Fight, values: Values) -> Fight | str:
    """The fight at one point, or why it is illegal there. A word that we lack is an error."""
    origin = fight.origin or revise(fight).origin
    assert origin
    rules, changes = None, dict[str, Value]()
    for field, value in values.items():
        if fold(field) == "rules":
            rules = str(value)
        elif field.startswith("*."):
            for table in lookup(origin.document, "fighters"):
                changes.setdefault(read_name(lookup(table, "name")) + field[1:], value)
        else:
            changes[field] = value
    try:
        # A fight that came from no folder, as over HTTP, can name rules but never a path.
        named = rules and named_rules(rules, origin.folder and Path(), Problem("", "rules", ""))
        revised = revise(fight, rules=named or None, changes=changes)
    except FileError as error:
        causes = (problem._replace(file="", line=None) for problem in error.problems)
        cause = "; ".join(map(str, islice(causes, 3)))
        if any(problem.cause.startswith("unknown") for problem in error.problems):
            raise refusal(values, cause) from None
        return cause
    game_of(revised.rules).schema.require_playable(revised.rules)
    if revised.sides != fight.sides:
        raise refusal(values, "a sweep cannot change the sides")
    return revised


def check_gear(fight: Fight, field: str) -> None:
    """A file may add gear by naming it, but in a sweep a new name is a slip."""
    table, *keys = field.split(".")
    known = lookup(dump(fight.rules), table)
    if isinstance(known, dict) and len(keys) > 1 and not find(keys[0], known):
        raise IllegalError(f"--vary {quoted(field)}: {unknown('name', keys[0], known)}")


def refusal(values: Values, cause: str) -> IllegalError:
    return IllegalError(f"--vary {printable(describe(values))[:300]}: {cause}")


def _same(field: str, other: str) -> bool:
    return fold(field).removeprefix("options.") == fold(other).removeprefix("options.")


def _listed(field: str, text: str) -> Iterator[Value]:
    for item in map(str.strip, text.split(",")):
        plain = plain_signs(item)
        span = _RANGE.fullmatch(plain) if len(plain) < 100 and fold(field) != "rules" else None
        try:
            if span:
                first, last, step = (read_whole(end.strip()) for end in span.groups("1"))
                if not step:
                    raise ValueError("cannot have a step of 0")
                down = last < first
                yield from range(first, last + (-1 if down else 1), abs(step) * (-1) ** down)
            elif not item:
                raise ValueError("has an empty value")
            elif re.fullmatch(r"\d+ ?- ?\d+", plain):
                raise ValueError(f"needs two dots for a range, not {quoted(item)}")
            else:
                yield _value(item.strip("\"'"))
        except ValueError as error:
            raise UnreadableError(f"--vary {quoted(field)} {error}; write {_EXAMPLE}") from None


def _value(value: object) -> Value:
    text = str(value).strip()
    if text.lower() in ("true", "false"):
        return text.lower() == "true"
    try:
        return read_whole(text)
    except ValueError:
        return text
