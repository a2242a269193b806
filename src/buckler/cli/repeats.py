"""Flags that are given more than once, of which the parser keeps the last without a word."""

from collections.abc import Sequence
from typing import Any

from buckler import limits
from buckler.cli.shared import warn
from buckler.errors import TooLargeError
from buckler.words import quoted


def check_repeats(command: Any, arguments: Sequence[str]) -> None:
    """Warn of each value that a later one overrides, and keep lists to their limit."""
    given: dict[Any, list[str]] = {}
    words = iter(arguments)
    for word in words:
        if word == "--":
            break
        if inner := getattr(command, "commands", {}).get(word):
            command = inner
        flag, equals, value = word.partition("=")
        for option in command.params:
            if flag.startswith("-") and flag in option.opts and not option.is_flag:
                given.setdefault(option, []).append(value if equals else next(words, ""))
    for option, values in given.items():
        if len(values) > limits.REPEATS:
            raise TooLargeError(
                f"{option.opts[0]} is given {len(values):,} times; the limit is {limits.REPEATS}"
            )
        if not option.multiple and len(set(values)) > 1:
            warn(
                f"{option.opts[0]} takes one value, so only the last, {quoted(values[-1])}, is used"
            )
